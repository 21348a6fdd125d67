"""A scene in SVG: a backdrop, and for each frame the sprites that stand on it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .graph_layout import extent
from .layout import site_points
from .looks import ACCENT, GREY, Look
from .scene import Scene, Symbols, scene_of
from .shapes import CELL, CHARACTER, box, element, label, moved, number, pair
from .wording import escaped, shortened, width_of

_MARGIN = 6 + 6j
_FONT = 20
_LABEL_WIDTH = 12


class Sprite(NamedTuple):
    """Markup drawn around the origin, and where that origin goes."""

    markup: str
    at: complex


class Figure(ABC):
    size: complex
    backdrop: str

    @abstractmethod
    def pieces(self, step: int) -> list[Sprite]: ...

    def marks(self, step: int) -> list[Sprite]:
        """What shows the move into this frame. It lies under the pieces."""
        return []

    def frame(self, step: int) -> str:
        return self.backdrop + "".join(moved(*sprite) for sprite in self.marks(step) + self.pieces(step))


def figure_of(path: Sequence[Any]) -> Figure:
    scene = scene_of(path)
    return {"sites": _Sites, "cube": _Cube, "blocks": _Blocks, "text": _Text}[scene.style](scene)


class _Sites(Figure):
    """A tile on each site, or a disc where sites are joined by edges."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.round = scene.style == "sites" and scene.board.kind in ("graph", "hypercube")
        longest = max(width_of(shortened(look.label, _LABEL_WIDTH)) for look in scene.looks.values())
        self.cell = complex(max(CELL, longest * CHARACTER * 15 + 16), CELL)
        self.tile = self.cell - (5 + 5j)
        points = site_points(scene)
        self.points = [self._pixels(point) + self.cell / 2 + _MARGIN for point in points]
        self.size = self._pixels(extent(points)) + 2 * _MARGIN
        self.markup = {symbol: self._piece(look) for symbol, look in scene.looks.items()}
        self.backdrop = self._edges() + self._sockets() + self._ground() + self._thin_walls()

    def pieces(self, step: int) -> list[Sprite]:
        placed = zip(self.scene.frames[step], self.points, strict=False)
        return [Sprite(self.markup[symbol], point) for symbol, point in placed if self.markup[symbol]]

    def marks(self, step: int) -> list[Sprite]:
        ring = self._outline(0j, self.tile + (2 + 2j), fill="none", stroke=ACCENT, stroke_width=3)
        return [Sprite(ring, self.points[site]) for site in sorted(self.scene.changed(step))]

    def _pixels(self, point: complex) -> complex:
        return complex(point.real * self.cell.real, point.imag * self.cell.imag)

    def _outline(self, centre: complex, size: complex, **attributes: str | float) -> str:
        radius = size.imag / 2 if self.round else 8 + (size - self.tile).imag / 2
        return box(centre, size, radius, **attributes)

    def _sockets(self) -> str:
        sockets = "".join(self._outline(point, self.tile) for point in self.points)
        return element("g", sockets, fill=GREY, fill_opacity=0.3 if self.round else 0.17)

    def _ground(self) -> str:
        """A ring round each marked site, which shows beside whatever stands there."""
        looks, rings = self.scene.looks, []
        for symbol, point in zip(self.scene.frames[0], self.points, strict=False):
            if (mark := looks[symbol].mark) is not None:
                rings.append(
                    self._outline(point, self.tile, fill="none", stroke=looks[mark].fill, stroke_width=3)
                )
                rings.append(self._label(looks[mark].label, point, looks[mark].fill))
        return "".join(rings)

    def _thin_walls(self) -> str:
        lines = []
        for site, other in sorted(self.scene.board.thin_walls or ()):
            middle = (self.points[site] + self.points[other]) / 2
            half = self.cell.real / 2 if other - site == self.scene.board.columns else self.cell.imag * 0.5j
            lines.append(f"M{pair(middle - half)}L{pair(middle + half)}")
        return (
            element("path", d="".join(lines), stroke=GREY, stroke_width=5, stroke_linecap="round")
            if lines
            else ""
        )

    def _edges(self) -> str:
        if not self.round:
            return ""
        edges = self.scene.board.edges
        lines = "".join(self._edge(self.points[a], self.points[b]) for a, b in edges)
        faint = len(edges) > 2 * len(self.points) and len(edges) > 60
        return element("path", d=lines, stroke=GREY, stroke_width=2, stroke_opacity=0.35 if faint else 0.8)

    def _edge(self, start: complex, end: complex) -> str:
        """A line that stops at the rims, because empty sites are translucent."""
        along = end - start
        rim = along / (abs(complex(along.real / self.tile.real, along.imag / self.tile.imag)) * 2 or 1)
        return f"M{pair(start + rim)}L{pair(end - rim)}"

    def _piece(self, look: Look) -> str:
        if look.role in ("empty", "mark"):
            return ""
        if look.role == "peg":
            return element("circle", r=17, fill=look.fill)
        if look.role == "any":
            return self._label(look.label, 0j, GREY)
        size = self.tile if look.mark is None else self.tile - (8 + 8j)
        return self._outline(0j, size, fill=look.fill) + self._label(look.label, 0j, look.ink)

    def _label(self, text: str, at: complex, ink: str) -> str:
        if not text:
            return ""
        short = shortened(text, _LABEL_WIDTH)
        size = min(_FONT, (self.cell.real - 16) / (CHARACTER * max(width_of(short), 1)))
        written = label(short, at, size, ink, font_weight=600)
        return written if short == text else element("g", element("title", escaped(text)) + written)


class _Cube(_Sites):
    """The unfolded net. A turn changes too many facelets for marks to help."""

    def marks(self, step: int) -> list[Sprite]:
        return []

    def _sockets(self) -> str:
        return element("g", "".join(box(p, self.cell + (3 + 3j), 6) for p in self.points), fill="#22262e")

    def _piece(self, look: Look) -> str:
        return box(0j, self.tile, 6, fill=look.fill) if look.role == "piece" else super()._piece(look)


class _Blocks(_Sites):
    """Neighbouring cells of one letter are one block. A cell is `column + row * 1j`."""

    def pieces(self, step: int) -> list[Sprite]:
        frame, looks = self.scene.frames[step], self.scene.looks
        fixed = [
            Sprite(self.markup[symbol], point)
            for symbol, point in zip(frame, self.points, strict=True)
            if looks[symbol].role in ("wall", "any")
        ]
        return fixed + [
            Sprite(self._block(looks[symbol], cells), self.points[site])
            for symbol, site, cells in self._blocks(frame)
        ]

    def marks(self, step: int) -> list[Sprite]:
        """A halo round each block that moved, and its shadow where it was."""
        before, after = (list(self._blocks(self.scene.frames[index])) for index in (max(step - 1, 0), step))
        return [
            Sprite(self._silhouette(block[2], ACCENT, grow, opacity=opacity), self.points[block[1]])
            for blocks, others, grow, opacity in ((before, set(after), 0, 0.25), (after, set(before), 2.5, 1))
            for block in blocks
            if block not in others
        ]

    def _blocks(self, frame: Symbols) -> Iterator[tuple[str, int, tuple[complex, ...]]]:
        """Each block's letter, its first site, and its cells counted from that site."""
        columns = self.scene.board.columns
        free = {complex(site % columns, site // columns): symbol for site, symbol in enumerate(frame)}
        for site, (first, symbol) in enumerate(list(free.items())):
            if free.pop(first, None) is None or self.scene.looks[symbol].role != "piece":
                continue
            cells = [first]
            for cell in cells:
                for other in (cell + 1, cell + 1j, cell - 1, cell - 1j):
                    if free.get(other) == symbol:
                        del free[other]
                        cells.append(other)
            yield symbol, site, tuple(cell - first for cell in cells)

    def _block(self, look: Look, cells: tuple[complex, ...]) -> str:
        middle = sum(cells) / len(cells)
        columns, rows = {cell.real for cell in cells}, {cell.imag for cell in cells}
        if len(columns) * len(rows) > len(cells):  # the middle of a bent block may lie outside it
            middle = min(cells, key=lambda cell: abs(cell - middle))
        return self._silhouette(cells, look.fill) + self._label(look.label, self._pixels(middle), look.ink)

    def _silhouette(self, cells: tuple[complex, ...], fill: str, grow: float = 0, opacity: float = 1) -> str:
        """Overlapping rectangles, drawn too small and then rounded out by a thick stroke."""
        radius, inside, outline = 9, set(cells), ""
        core = self.tile - 2 * complex(radius, radius)
        for cell in cells:
            for reach in (0j, 1 + 0j, 1j, 1 + 1j):
                if {cell + reach, cell + reach.real, cell + reach.imag * 1j} <= inside:
                    size = core + self._pixels(reach)
                    width, height = number(size.real), number(size.imag)
                    outline += f"M{pair(self._pixels(cell) - core / 2)}h{width}v{height}h-{width}z"
        paint = {"fill": fill, "stroke": fill, "stroke_linejoin": "round"}
        return element("path", d=outline, **paint, stroke_width=2 * (radius + grow), opacity=opacity)


class _Text(Figure):
    """A card that holds the position's text."""

    _COLUMNS, _LINES, _LEADING = 48, 40, 26
    _CARD = Look("piece", fill="#dde6f5")

    def __init__(self, scene: Scene) -> None:
        self.frames = [self._wrapped(lines) for lines in scene.frames]
        columns = max((width_of(line) for lines in self.frames for line in lines), default=0)
        rows = max(1, *map(len, self.frames))
        self.size = complex(max(columns, 2) * CHARACTER * _FONT + 40, rows * self._LEADING + 32)
        self.backdrop = box(self.size / 2, self.size - _MARGIN, 10, fill=self._CARD.fill)

    def pieces(self, step: int) -> list[Sprite]:
        lines = "".join(
            label(line, row * self._LEADING * 1j, _FONT, self._CARD.ink, **{"xml:space": "preserve"})
            for row, line in enumerate(self.frames[step])
        )
        return [Sprite(element("g", lines, font_family="monospace", text_anchor="start"), 20 + 29j)]

    def _wrapped(self, lines: Symbols) -> list[str]:
        width = self._COLUMNS
        rows = [line[first : first + width] for line in lines for first in range(0, len(line) or 1, width)]
        return rows if len(rows) <= self._LINES else [*rows[: self._LINES - 1], "…"]
