"""The frames of a scene as lines of coloured text."""

from __future__ import annotations

from collections.abc import Iterable

from rich.console import Console
from rich.style import Style
from rich.text import Text

from .._model.notation.drawing import WALL, with_thin_walls
from .colours import ACCENT, GOAL, GREY
from .figures.cube import FACES
from .figures.graph_layout import LATTICE_ROW, graph_points
from .figures.layout import net_points, row_points
from .figures.towers import discs_on, pegs_in, sizes_in
from .looks import Look
from .scene import CUBE_SIDES, Scene
from .wording import printable, shortened, width_of

Place = tuple[int, int, int]  # a row, a column of characters, and a site
_SOLID = ("tile", "lamp", "player", "box", "wall")


class TextBoards:
    def __init__(self, scene: Scene, console: Console) -> None:
        self._scene, self._board, self._width = scene, scene.board, console.width
        self._glyphs = dict(
            zip(("floor", "peg", "target"), ".o+" if console.options.ascii_only else "·●◎", strict=True)
        )
        self._has_axes = scene.site_name is not None and scene.style == "sites" and scene.board.kind == "grid"
        self._names = self._site_names()
        texts = [self._text(symbol) for symbol in scene.looks]
        self._cell = (
            max([1, *map(width_of, texts), *(width_of(name) - 1 for name in self._names.values())]) + 2
        )
        self._places = self._placed(max(1, console.width // self._cell))

    def lines(self, index: int) -> list[Text]:
        scene = self._scene
        if scene.style == "text":
            return list(map(Text, scene.cells(index)))
        if scene.style == "sets":
            return self._sets(index)
        if scene.style == "stack":
            return self._stack(index)
        if scene.style == "pegs":
            return self._pegs(index)
        return self._sites(index) if self._board.thin_walls is None else self._between_walls(index)

    def swatch(self, symbol: str | None) -> Text:
        """None stands for a site where the goal wants a piece."""
        return Text(f"<{self._glyphs['floor']}>", GOAL) if symbol is None else Text(*self._site(symbol))

    def _text(self, symbol: str) -> str:
        look = self._scene.looks[symbol]
        if look.mark not in (None, symbol):
            return printable(symbol)
        if look.shape == "peg" or not look.label:
            return self._glyphs.get(look.shape) or (WALL if look.shape == "wall" else printable(symbol))
        return printable(look.label)

    def _site(self, symbol: str, *, is_changed: bool = False, is_wanted: bool = False) -> tuple[str, Style]:
        """Whatever the colours, [] shows a change, () a piece on a mark, and <> where the goal wants one."""
        look, text = self._scene.looks[symbol], self._text(symbol)
        if look.shape in _SOLID:
            style = Style(
                color=GREY if look.shape == "wall" else look.ink, bgcolor=look.fill, bold=is_changed
            )
        else:
            style = Style(color=ACCENT if is_changed else GOAL if is_wanted else look.fill, bold=is_changed)
        is_on_a_mark = look.mark not in (None, symbol)
        left, right = "[]" if is_changed else "()" if is_on_a_mark else "<>" if is_wanted else "  "
        return left + " " * (self._cell - 2 - width_of(text)) + text + right, style

    def _sets(self, index: int) -> list[Text]:
        cells, changed = self._scene.cells(index), set(self._scene.changed(index))
        lines, first, across = [], 0, max(1, min(12, self._width // self._cell))
        for name, size in self._scene.legend.sets:
            tiles = [
                self._site(cells[site], is_changed=site in changed) for site in range(first, first + size)
            ]
            lines += [Text(printable(name), GREY)]
            lines += [Text.assemble(*tiles[start : start + across]) for start in range(0, size, across)]
            first += size
        return lines

    def _sites(self, index: int) -> list[Text]:
        cells, changed, wanted = self._scene.cells(index), set(self._scene.changed(index)), self._scene.wanted
        rows = self._places[-1][0] + 1
        lines, above = [Text() for _ in range(rows)], [Text(style=GREY) for _ in range(rows)]
        for row, column, site in self._places:
            if site < len(cells):
                drawn = self._site(cells[site], is_changed=site in changed, is_wanted=site in wanted)
                lines[row].append(" " * (column - lines[row].cell_len)).append(*drawn)
            if site in self._names:
                name = self._names[site]
                above[row].append(
                    " " * (column + self._cell - 1 - width_of(name) - above[row].cell_len) + name
                )
        if self._has_axes:
            columns = "".join(f"{number:>{self._cell - 1}} " for number in range(1, self._board.columns + 1))
            return _beside_names([Text(columns, GREY), *lines], ["c", *map(str, range(1, rows + 1))], "r")
        return [line for pair in zip(above, lines, strict=True) for line in (pair if pair[0] else pair[1:])]

    def _between_walls(self, index: int) -> list[Text]:
        cells, board, changed = self._scene.cells(index), self._board, set(self._scene.changed(index))
        glyphs = [
            self._glyphs["floor"] if self._scene.looks[cell].shape == "floor" else cell for cell in cells
        ]
        lines = [Text(line, GREY) for line in with_thin_walls(glyphs, board)]
        for site, symbol in enumerate(cells):
            row, column = divmod(site, board.columns)
            _, style = self._site(symbol, is_changed=site in changed)
            lines[2 * row + 1].stylize(style, 2 * column + 1, 2 * column + 2)
        if not self._has_axes:
            return lines
        numbers = [f"{number:{len(str(board.columns))}}" for number in range(1, board.columns + 1)]
        digits = [Text(" " + " ".join(place), GREY) for place in zip(*numbers, strict=True)]
        names = [str(line // 2 + 1) * (line % 2) for line in range(len(lines))]
        return _beside_names(digits + lines, [*[""] * (len(digits) - 1), "c", *names], "r")

    def _stack(self, index: int) -> list[Text]:
        """The part that was flipped has a bar beside it."""
        scene, ranks = self._scene, sizes_in(self._scene)
        widths = self._slab_widths(max(ranks.values(), default=0) + 1, self._width - 8)
        flipped = max(scene.changed(index), default=-1)
        lines = [
            Text.assemble(
                ("|" if site <= flipped else " ", f"bold {ACCENT}"),
                _slab(scene.looks[cell], widths[ranks[cell]], widths[-1])
                if cell in ranks
                else cell.center(widths[-1]),
            )
            for site, cell in enumerate(scene.cells(index))
        ]
        return _beside_names(lines, map(str, range(1, len(lines) + 1))) if scene.site_name else lines

    def _pegs(self, index: int) -> list[Text]:
        scene, pegs, discs = self._scene, pegs_in(self._scene), self._board.sites
        widths = self._slab_widths(discs, self._width // max(1, len(pegs)) - 1)
        placed = {(peg, under): disc for disc, peg, under in discs_on(scene.cells(index))}

        def part(peg: str, under: int) -> Text:
            if (disc := placed.get((peg, under))) is None:
                return Text("|".center(widths[-1]), GREY)
            return _slab(
                scene.looks[str(disc + 1)], widths[disc], widths[-1], is_changed=disc in scene.changed(index)
            )

        lines = [Text(" ").join(part(peg, under) for peg in pegs) for under in reversed(range(discs))]
        return [*lines, Text(" ".join(printable(peg).center(widths[-1], "=") for peg in pegs), GREY)]

    def _slab_widths(self, sizes: int, room: int) -> list[int]:
        """Odd numbers, which grow by two where there is room."""
        least = self._cell | 1
        growth = min(1.0, max(0, room - least) / 2 / sizes)
        return [least + 2 * round(rank * growth) for rank in range(sizes)]

    def _site_names(self) -> dict[int, str]:
        """What stands above some sites."""
        scene, name = self._scene, self._scene.site_name
        if scene.style == "cube":
            side = CUBE_SIDES[self._board.sites]
            return {number * side**2 + (side - 1) // 2: face for number, face in enumerate(FACES)}
        if name is None or scene.style != "sites" or self._board.kind == "grid":
            return {}
        return {site: shortened(name(site), 9) for site in range(self._board.sites)}

    def _placed(self, fitting: int) -> list[Place]:
        """In reading order."""
        board = self._board
        if self._scene.style == "cube":
            points = net_points(board.sites, gap=0)
        elif board.kind == "graph" and (lattice := self._triangular_lattice(fitting)):
            points = lattice
        elif board.kind == "hypercube":
            points = row_points(board.sites, min(fitting, 1 << board.sites.bit_length() // 2))
        else:
            points = row_points(board.sites, board.columns or fitting)
        return sorted((round(p.imag), round(p.real * self._cell), site) for site, p in enumerate(points))

    def _triangular_lattice(self, fitting: int) -> list[complex] | None:
        """Staggered rows, for the one kind of graph that is clear without its edges."""
        board = self._board
        if len(board.edges) <= board.sites:
            return None
        points = graph_points(board.sites, board.edges)
        halves = [complex(2 * point.real, point.imag / LATTICE_ROW) for point in points]
        snapped = [complex(round(point.real), round(point.imag)) for point in halves]
        if any(abs(a - b) > 0.1 for a, b in zip(halves, snapped, strict=True)):
            return None
        half = (self._cell + 1) // 2 / self._cell  # a whole number of characters
        points = [complex(point.real * half, point.imag) for point in snapped]
        return points if all(point.real + 1 <= fitting for point in points) else None


def _slab(look: Look, width: int, room: int, *, is_changed: bool = False) -> Text:
    """A bar with marked ends, so that its size shows whatever the colours."""
    left, right = "[]" if is_changed else "()"
    body = left + printable(look.label).center(width - 2) + right
    margin = " " * ((room - width) // 2)
    return Text.assemble(margin, (body, Style(color=look.ink, bgcolor=look.fill, bold=is_changed)), margin)


def _beside_names(lines: list[Text], names: Iterable[str], prefix: str = "") -> list[Text]:
    """Numbers get the prefix."""
    written = [prefix + name if name.isdecimal() else name for name in names]
    width = max(map(len, written))
    return [Text.assemble((name.rjust(width), GREY), line) for name, line in zip(written, lines, strict=True)]
