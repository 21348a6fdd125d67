"""Drawings: positions with one character a cell, in which a space is floor.

With thin walls, cells stand at odd rows and odd columns, and the characters between them are the walls:

    +-+-+-+
    |a .|.|      on one line:  +-+-+-+/|a .|.|/+ +-+ +/|. . b|/+-+-+-+
    + +-+ +
    |. . b|
    +-+-+-+
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ..board import Board, ThinWalls
from ..errors import InputError, quoted
from ..limits import MAX_SITES, within_limit

WALL = "#"
_UPRIGHT, _LEVEL, _CORNER = "|-+"
_OPEN_MARGIN = re.compile(r"^ +[^ #]|[^ #] +$")


class Drawing(NamedTuple):
    rows: list[str]  # of cells, all of one length
    thin_walls: ThinWalls | None

    @property
    def board(self) -> Board:
        width = len(self.rows[0])
        return Board("grid", len(self.rows) * width, width, thin_walls=self.thin_walls)

    @property
    def text(self) -> str:
        """On one line, so that it is a position for any puzzle."""
        if self.thin_walls is None:
            return " / ".join(map(" ".join, self.rows))
        return "/".join(with_thin_walls("".join(self.rows), self.board))


class Style(NamedTuple):
    """How one puzzle's drawings are read."""

    floor: str = "."
    is_drawn: bool = False  # a position of several lines is a drawing
    has_thin_walls: bool = False

    @classmethod
    def read_keys(cls, floor: str, given_floor: object, walls: object) -> Style:
        if walls not in (None, "between"):
            raise InputError(
                f'walls is "between", for thin walls between cells, not {quoted(walls)}; # needs no key'
            )
        return cls(floor, given_floor is not None or walls is not None, walls is not None)

    def drawing_in(self, text: str, symbols: Collection[str] | None, width: int = 0) -> Drawing | None:
        """None if the position is in the usual notation."""
        if self.is_drawn and "\n" in text.strip():
            return self.read(text, symbols, width)
        if self.has_thin_walls and _UPRIGHT in text:
            return self.read(text.strip().replace("/", "\n"), symbols, width)
        return None

    def read(self, text: str, symbols: Collection[str] | None, width: int = 0) -> Drawing:
        """Rows are filled out to at least `width`. With no `symbols`, any character will do."""
        lines = self._lines(text)
        cells = lines
        if self.has_thin_walls:
            extent = max(len(line.rstrip()) for line in lines) if lines else 0
            cells = [line[1:extent:2] for line in lines[1::2]]
        width = max([width, *map(len, cells)])
        if not cells or not width:
            raise InputError("the drawing is empty")
        within_limit(len(cells) * width, MAX_SITES, "sites")
        rows = [row.replace(" ", self.floor).ljust(width, WALL) for row in cells]
        if symbols is not None:
            _check_cells(rows, symbols)
        return Drawing(rows, frozenset(_walls_in(lines, width)) if self.has_thin_walls else None)

    def _lines(self, text: str) -> list[str]:
        lines = text.strip("\n").split("\n")
        if self.has_thin_walls:  # a line of spaces may be one with no wall in it
            if len(lines) % 2 == 0 and lines[-1].strip():
                raise InputError(
                    f"a drawing with thin walls has an odd number of lines, not {len(lines)}: "
                    "one above each row of cells, and one below the last"
                )
            return lines[: len(lines) - (len(lines) % 2 == 0)]
        filled = [number for number, line in enumerate(lines) if line.strip()]
        lines = lines[filled[0] : filled[-1] + 1] if filled else []
        if "" in lines:
            raise InputError("this holds several levels, or text beside one; give a pack with --levels")
        return self._without_margins(lines)

    def _without_margins(self, lines: list[str]) -> list[str]:
        """Where the floor is spelled out, spaces around the rows are hardly more floor."""
        bare = [line.strip() for line in lines]
        spellings = {self.floor} if self.is_drawn else {self.floor, "o"}
        if bare == lines or " " in (cells := "".join(bare)) or spellings.isdisjoint(cells):
            return lines
        indents = {len(line) - len(line.lstrip()) for line in lines}
        if not self.is_drawn or len(indents) == 1 == len(set(map(len, bare))):
            return bare
        for number, line in enumerate(lines, 1):
            if _OPEN_MARGIN.search(line):
                raise InputError(
                    f"the spaces around row {number} may be floor; delete them, or write {self.floor}"
                )
        return lines


USUAL_STYLE = Style()


def _check_cells(rows: list[str], symbols: Collection[str]) -> None:
    for number, row in enumerate(rows, 1):
        if strange := set(row).difference(symbols):
            column = min(map(row.index, strange))
            known = " ".join(symbol for symbol in dict.fromkeys(symbols) if len(symbol) == 1)
            where = f"row {number}, column {column + 1}"
            raise InputError(f"unknown symbol {quoted(row[column])} in {where}; the symbols are: {known}")


def _walls_in(lines: list[str], width: int) -> Iterator[tuple[int, int]]:
    for number, line in enumerate(lines[1:-1]):
        row, is_between_rows = divmod(number, 2)
        gaps = line[1 : 2 * width : 2] if is_between_rows else line[2 : 2 * width : 2]
        for site, character in enumerate(gaps, row * width):
            if character != " ":
                yield site, site + (width if is_between_rows else 1)


def with_thin_walls(cells: Sequence[str], board: Board) -> Iterator[str]:
    """The lines of the drawing."""
    walls, width = board.thin_walls or frozenset(), board.columns
    border = _CORNER + (_LEVEL + _CORNER) * width
    yield border
    for first in range(0, len(cells), width):
        row = range(first, first + width)
        beside = [_UPRIGHT if (site, site + 1) in walls or site == row[-1] else " " for site in row]
        yield _UPRIGHT + "".join(cells[site] + gap for site, gap in zip(row, beside, strict=True))
        below = (_LEVEL if (site, site + width) in walls else " " for site in row)
        yield border if row.stop == len(cells) else _CORNER + _CORNER.join(below) + _CORNER
