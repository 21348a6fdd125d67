"""A tile on each site, or a disc where sites are joined by edges."""

from __future__ import annotations

from collections.abc import Callable, Collection
from itertools import compress

from ..._model.notation.drawing import WALL
from ..colours import ACCENT, GOAL, GREY, LIGHT
from ..looks import Cells
from ..scene import Scene
from ..shapes import CHARACTER, arrow, box, element, label, moved, number, pair
from ..wording import shortened, width_of
from .figure import Figure, Sprite
from .graph_layout import extent
from .layout import outside_sites, site_points
from .tiles import Tiles

MARGIN = 6 + 6j
_AXES = 38 + 22j  # the room for the names of rows and of columns
_NAME_FONT, _LARGE_GRID_FONT, _LARGE_GRID = 15, 20, 40  # a large grid is shown smaller
_TAG = "#666d7a"
_MOST_MARKED, _MOST_LEAPS = 24, 3
_LONGEST_NAME = 9  # characters
WANTED_LINE = {"fill": "none", "stroke": GOAL, "stroke_width": "3", "stroke_dasharray": "7 5"}
THIN_WALL_LINE = {"stroke": "#6d7482", "stroke_width": "6", "stroke_linecap": "round"}


class Sites(Figure):
    def __init__(self, scene: Scene, margin: complex = MARGIN) -> None:
        super().__init__(scene)
        self.board = board = scene.board
        widths = (width_of(shortened(name, _LONGEST_NAME)) for name in scene.legend.site_labels)
        longest = max(widths, default=0)
        is_round = board.kind in ("graph", "hypercube")
        self.tiles = Tiles(scene.looks, are_round=is_round, least_width=longest * CHARACTER * _NAME_FONT + 14)
        spots = site_points(scene)
        has_names = scene.site_name is not None
        corner = margin + (0 if not has_names else _AXES if board.kind == "grid" else 14j)
        self.points = [corner + self._pixels(spot) + self.tiles.cell / 2 for spot in spots]
        self.size = corner + self._pixels(extent(spots)) + margin
        self.markup = {symbol: self.tiles.piece(symbol) for symbol in scene.looks}
        self._walls = self._lasting_walls()
        if self._walls:
            self.markup[WALL] = ""
        self.backdrop = self._edges() + self._floor() + self._ground() + self._thin_walls() + self._wanted()
        if scene.site_name is not None:
            self.backdrop += self._axes() if board.kind == "grid" else self._site_names(scene.site_name)

    def _pieces(self, cells: Cells) -> list[Sprite]:
        drawn = compress(zip(cells, self.points, strict=False), map(self.markup.__getitem__, cells))
        return [Sprite(self.markup[cell], point, self.scene.looks[cell].piece) for cell, point in drawn]

    def marks(self, index: int) -> list[Sprite]:
        """A ring on each site that changed, or an arrow from it where a piece has left it bare."""
        changed = [self.points[site] for site in self.scene.changed(index)]
        held = (
            {sprite.at for sprite in self.pieces(index) if sprite.piece}
            if len(changed) <= _MOST_MARKED
            else None
        )
        routes = [] if held is None else [route for route in self.routes(index) if route[0] not in held]
        ring = self.tiles.outline(0j, 1, fill="none", stroke=ACCENT, stroke_width=3)
        rings = [Sprite(ring, point) for point in changed if all(point != route[0] for route in routes)]
        steps = (route for route in routes if route not in self._leaps(index))
        return rings + [Sprite(arrow(route, short_by=self.tiles.cell / 2), route[0]) for route in steps]

    def arrows(self, index: int) -> list[Sprite]:
        """A leap is drawn over whatever it passes, from the shadow of the piece that made it."""
        sprites, held = [], {sprite.at for sprite in self.pieces(index) if sprite.piece}
        shadow = self.tiles.outline(0j, -4, fill=ACCENT, fill_opacity=0.3, stroke=ACCENT, stroke_width=3)
        exchange = self._exchange(index)
        for start, *onward in self._leaps(index) or exchange:
            if exchange or start in held:  # it changed places with another
                start += (onward[0] - start) / abs(onward[0] - start) * self.tiles.cell.imag * 0.36
            else:
                sprites.append(Sprite(shadow, start))
            sprites.append(Sprite(arrow([start, *onward], self.tiles.cell * 0.36, has_rim=True), start))
        return sprites

    def _leaps(self, index: int) -> list[list[complex]]:
        """The routes to farther than the next cell, if the move has only a few."""
        routes = self.routes(index) if len(self.scene.changed(index)) <= 2 * _MOST_LEAPS else []
        near = 1.1 * self.tiles.cell.real
        return [route for route in routes if abs(route[-1] - route[0]) > near and len(routes) <= _MOST_LEAPS]

    def _exchange(self, index: int) -> list[list[complex]]:
        """The routes between two sites that swapped what is no piece, such as a lamp."""
        changed = self.scene.changed(index)
        if len(changed) != 2 or self.routes(index):
            return []
        before, after = self.scene.cells(self.scene.since(index)), self.scene.cells(index)
        is_swap = [before[site : site + 1] for site in changed] == [(after[site],) for site in changed[::-1]]
        ends = [self.points[site] for site in changed]
        return [ends, ends[::-1]] if is_swap else []

    def _pixels(self, spot: complex) -> complex:
        return complex(spot.real * self.tiles.cell.real, spot.imag * self.tiles.cell.imag)

    def _lasting_walls(self) -> set[int]:
        """They go into the backdrop, unless a function's `show` moves some."""
        scene = self.scene
        walls = {site for site, cell in enumerate(scene.cells(0)) if cell == WALL}
        changes = ((site, scene.cells(index)) for index in scene.stills for site in scene.changed(index))
        are_lasting = scene.legend.symbols or not any(
            site in walls or cells[site] == WALL for site, cells in changes
        )
        return walls if are_lasting and not scene.looks[WALL].label else set()

    def _floor(self) -> str:
        looks, cells = self.scene.looks, self.scene.cells(0)
        hidden = outside_sites(self.scene) if self._walls else set()
        hidden.update(site for site, cell in enumerate(cells) if looks[cell].shape == "nothing")
        bare = (
            point for site, point in enumerate(self.points) if site not in hidden and site not in self._walls
        )
        floor = looks.get(self.scene.legend.floor or "", looks[WALL])
        is_tinted = floor.shape == "floor" and floor.fill != GREY
        if is_tinted:
            self.markup[self.scene.legend.floor or ""] = ""
        paint = {"fill": floor.fill, "fill_opacity": "0.45"} if is_tinted else self.tiles.socket_paint
        sockets = element("g", "".join(map(self.tiles.outline, bare)), **paint)
        return sockets + element("path", d=self._squares(self._walls - hidden), fill=looks[WALL].fill)

    def _squares(self, sites: Collection[int]) -> str:
        cell = self.tiles.cell
        sides = f"h{number(cell.real)}v{number(cell.imag)}h-{number(cell.real)}z"
        return "".join(f"M{pair(self.points[site] - cell / 2)}{sides}" for site in sorted(sites))

    def _ground(self) -> str:
        marks = (self.scene.looks[cell].mark for cell in self.scene.cells(0))
        placed = zip(marks, self.points, strict=False)
        return "".join(moved(self.tiles.ground(mark), point) for mark, point in placed if mark is not None)

    def _wanted(self) -> str:
        """A dashed outline where each piece must go."""
        looks, wanted = self.scene.looks, self.scene.wanted
        has_kinds = len(set(wanted.values())) > 1
        parts = [
            self.tiles.outline(self.points[site], 1.5, **WANTED_LINE)
            + self.tiles.label(looks[cell].label * has_kinds, GOAL, self.points[site])
            for site, cell in wanted.items()
        ]
        return "".join(parts)

    def _thin_walls(self) -> str:
        if self.board.thin_walls is None:
            return ""
        cell, corner = self.tiles.cell, self.points[0] - self.tiles.cell / 2
        whole = self.points[-1] + cell / 2 - corner
        lines = f"M{pair(corner)}h{number(whole.real)}v{number(whole.imag)}h-{number(whole.real)}z"
        for site, other in sorted(self.board.thin_walls):
            middle = (self.points[site] + self.points[other]) / 2
            half = cell.real / 2 if other - site == self.board.columns else cell.imag * 0.5j
            lines += f"M{pair(middle - half)}L{pair(middle + half)}"
        return element("path", d=lines, fill="none", stroke_linejoin="round", **THIN_WALL_LINE)

    def _edges(self) -> str:
        if not (edges := self.board.edges):
            return ""
        lines = "".join(self._edge(self.points[a], self.points[b]) for a, b in edges)
        faint = len(edges) > 2 * len(self.points) and len(edges) > 60
        return element("path", d=lines, stroke=GREY, stroke_width=2, stroke_opacity=0.35 if faint else 0.8)

    def _edge(self, start: complex, end: complex) -> str:
        """A line that stops at the rims, because empty sites are translucent."""
        along, size = end - start, self.tiles.size
        rim = along / (abs(complex(along.real / size.real, along.imag / size.imag)) * 2 or 1)
        return f"M{pair(start + rim)}L{pair(end - rim)}"

    def _axes(self) -> str:
        """The names of rows and columns, as moves give them."""
        board, half = self.board, self.tiles.cell / 2
        top, side = self.points[: board.columns], self.points[:: board.columns]
        names = [(f"c{n}", point - (half.imag + 13) * 1j) for n, point in enumerate(top, 1)]
        names += [(f"r{n}", point - half.real - 22) for n, point in enumerate(side, 1)]
        font = _LARGE_GRID_FONT if board.sites > _LARGE_GRID else _NAME_FONT
        return "".join(label(text, at, font, GREY) for text, at in names)

    def _site_names(self, name: Callable[[int], str]) -> str:
        """Each on a tag above its site, which hides the edges behind it."""
        tags = ""
        for site, point in enumerate(self.points):
            text, at = shortened(name(site), _LONGEST_NAME), point - (self.tiles.cell.imag / 2 + 8) * 1j
            size = complex(width_of(text) * CHARACTER * _NAME_FONT + 9, _NAME_FONT + 2)
            tags += box(at, size, 6, fill=_TAG) + label(text, at, _NAME_FONT, LIGHT)
        return tags
