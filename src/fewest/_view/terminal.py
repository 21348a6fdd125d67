"""Boards and distance tables in colour. Everything is a `Text`, so users' names are never read as markup."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from rich.console import Console
from rich.style import Style
from rich.text import Text

from .._model.notation.drawing import with_thin_walls
from .graph_layout import LATTICE_ROW, graph_points
from .layout import net_points, row_points
from .looks import ACCENT, BLUE, GREY, Look
from .scene import Scene, scene_of
from .wording import captions, printable, width_of

_GAP = 3
_EIGHTHS = " ▏▎▍▌▋▊▉"


def print_position(position: Any) -> None:
    console = Console()
    _print(console, _Boards(scene_of([position]), console).lines(0))


def print_steps(moves: Sequence[str], path: Sequence[Any]) -> None:
    """Each position under the move that made it, as many side by side as fit."""
    console = Console()
    boards = _Boards(scene_of(path), console)
    panels = [
        [Text(printable(caption), "bold"), *boards.lines(step)]
        for step, caption in enumerate(captions(moves))
    ]
    pitch = max(line.cell_len for panel in panels for line in panel) + _GAP
    across = max(1, (console.width + _GAP) // pitch)
    for first in range(0, len(panels), across):
        rows = zip_longest(*panels[first : first + across], fillvalue=Text())
        _print(console, [Text()] * (first > 0) + [_side_by_side(row, pitch) for row in rows])


def print_layers(layers: Sequence[int]) -> None:
    console = Console()
    peak = max([1, *layers])
    width = max(len("positions"), len(f"{peak:,}"))
    room = max(1, min(60, console.width - width - len("distance") - 4))
    lines = [Text(f"distance  {'positions':>{width}}", "bold")]
    for distance, size in enumerate(layers):
        eighths = max(8 * room * size // peak, size > 0)
        bar = "█" * (eighths // 8) + _EIGHTHS[eighths % 8].strip()
        if console.options.ascii_only:
            bar = "#" * len(bar)
        lines.append(Text.assemble(f"{distance:>8}  {size:>{width},}  ", (bar, BLUE)))
    _print(console, lines)


def _print(console: Console, lines: list[Text]) -> None:
    console.print(Text("\n").join(lines), soft_wrap=True)


def _side_by_side(parts: Sequence[Text], pitch: int) -> Text:
    line = Text()
    for index, part in enumerate(parts):
        line.append(" " * (index * pitch - line.cell_len)).append_text(part)
    return line


class _Boards:
    """Draws the frames of a scene as lines of text."""

    def __init__(self, scene: Scene, console: Console) -> None:
        self.scene = scene
        self.dot, self.peg = ".o" if console.options.ascii_only else "·●"
        longest = max((width_of(printable(look.label)) for look in scene.looks.values()), default=0)
        self.cell = max(longest, 1) + 2
        self.places = self._places(max(1, console.width // self.cell))

    def lines(self, step: int) -> list[Text]:
        frame = self.scene.frames[step]
        if self.scene.style == "text":
            return [Text(line) for line in frame]
        if self.scene.board.thin_walls is not None:
            return self._between_walls(step)
        changed = self.scene.changed(step)
        lines = [Text() for _ in range(self.places[-1][0] + 1)]
        for row, column, site in self.places:
            if site < len(frame):
                lines[row].append(" " * (column - lines[row].cell_len))
                lines[row].append(*self._cell(self.scene.looks[frame[site]], site in changed))
        return lines

    def _between_walls(self, step: int) -> list[Text]:
        frame, board, changed = self.scene.frames[step], self.scene.board, self.scene.changed(step)
        lines = [Text(line, GREY) for line in with_thin_walls(frame, board)]
        for site, symbol in enumerate(frame):
            row, column = divmod(site, board.columns)
            _, style = self._cell(self.scene.looks[symbol], site in changed)
            lines[2 * row + 1].stylize(style, 2 * column + 1, 2 * column + 2)
        return lines

    def _cell(self, look: Look, changed: bool) -> tuple[str, Style]:
        """Brackets show a change, and round ones a piece on a mark, whatever the colours."""
        text = {"empty": self.dot, "peg": self.peg, "wall": "#"}.get(look.role) or printable(look.label)
        text = " " * (self.cell - 2 - width_of(text)) + text
        if look.role in ("piece", "wall"):
            style = Style(color=GREY if look.role == "wall" else look.ink, bgcolor=look.fill, bold=changed)
        else:
            style = Style(color=ACCENT if changed else look.fill, bold=changed)
        if changed:
            return f"[{text}]", style
        return f"({text})" if look.mark and look.role != "mark" else f" {text} ", style

    def _places(self, fitting: int) -> list[tuple[int, int, int]]:
        """Each site's row and column, in reading order."""
        board = self.scene.board
        if self.scene.style == "cube":
            points = net_points(board.sites, gap=0)
        elif board.kind == "graph" and (lattice := self._triangular_lattice(fitting)):
            points = lattice
        elif board.kind == "hypercube":
            points = row_points(board.sites, min(fitting, 1 << board.sites.bit_length() // 2))
        else:
            points = row_points(board.sites, board.columns or fitting)
        return sorted((round(p.imag), round(p.real * self.cell), site) for site, p in enumerate(points))

    def _triangular_lattice(self, fitting: int) -> list[complex] | None:
        """Staggered rows, for the one kind of graph that is clear without its edges."""
        board = self.scene.board
        if len(board.edges) <= board.sites:
            return None
        points = graph_points(board.sites, board.edges)
        halves = [complex(2 * point.real, point.imag / LATTICE_ROW) for point in points]
        snapped = [complex(round(point.real), round(point.imag)) for point in halves]
        if any(abs(a - b) > 0.1 for a, b in zip(halves, snapped, strict=True)):
            return None
        half = (self.cell + 1) // 2 / self.cell  # a whole number of characters
        points = [complex(point.real * half, point.imag) for point in snapped]
        return points if all(point.real + 1 <= fitting for point in points) else None
