"""Positions as users see them, and the splitting of their text into symbols."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

from ..board import Board
from ..errors import InputError, quoted
from ..limits import MAX_NESTING, within_limit
from .drawing import with_thin_walls
from .legend import Legend
from .text import plain_typography

ANY = "?"
SEPARATORS = ",/[](){}"
_PUNCTUATION = ";'\""  # these separate too, unless the puzzle's symbols use them
_ROW_BREAK = re.compile(r"[/\n\])}]")


class Position(tuple[str, ...]):
    """One symbol for each site; `str` gives the text."""

    _board: Board | None = None
    _drawing: str | None = None
    _legend: Legend | None = None

    def __str__(self) -> str:
        if self._drawing == "cube":
            return "".join(self)
        if self._board and self._board.thin_walls is not None:
            return "/".join(with_thin_walls(self, self._board))
        return _template(len(self), self._width) % self

    def __repr__(self) -> str:
        return f"Position({str(self)!r})"

    @property
    def _width(self) -> int:
        return (self._board and self._board.columns) or len(self)

    @property
    def _rows(self) -> list[tuple[str, ...]]:
        return [self[first : first + self._width] for first in range(0, len(self), self._width)]


@lru_cache(maxsize=16)
def _template(sites: int, width: int) -> str:
    return " / ".join(" ".join(["%s"] * min(width, sites - first)) for first in range(0, sites, width))


def position_on(
    board: Board, symbols: Iterable[str], drawing: str | None = None, legend: Legend | None = None
) -> Position:
    position = Position(symbols)
    position._board, position._drawing, position._legend = board, drawing, legend
    return position


def as_text(position: Any, depth: int = 0) -> str:
    """The text of a position given as text or as a sequence of symbols, perhaps nested by rows."""
    if isinstance(position, (str, Position)):
        return plain_typography(str(position))
    if isinstance(position, dict | set | frozenset | bytes) or not hasattr(position, "__iter__"):
        raise InputError(f"a position is text or a sequence of symbols, not {quoted(position)}")
    within_limit(depth, MAX_NESTING, "levels of nesting")
    return " ".join(
        f"{as_text(item, depth + 1)} /"
        if hasattr(item, "__iter__") and not isinstance(item, str)
        else str(item)
        for item in position
    )


@lru_cache(maxsize=64)
def _spacer(used: str) -> dict[int, str]:
    return {ord(mark): " " for mark in SEPARATORS + _PUNCTUATION if mark not in used}


def punctuation_in(symbols: Collection[str]) -> str:
    return "".join(mark for mark in _PUNCTUATION if any(mark in symbol for symbol in symbols))


def split_words(text: str, keep: str = "") -> list[str]:
    """Split at white space and separators, except the punctuation in `keep`."""
    return text.translate(_spacer(keep)).split()


def split_rows(text: str, keep: str = "") -> list[list[str]]:
    """The words of each row. Semicolons end rows only where nothing else does."""
    rows = _ROW_BREAK.split(text.strip().strip("[](){}"))
    if len(rows) == 1 and ";" not in keep:
        rows = text.split(";")
    return [words for row in rows if (words := split_words(row, keep))]


def row_width(rows: Collection[Collection[str]]) -> int:
    widths = [len(row) for row in rows]
    if not widths:
        raise InputError("the position is empty")
    for number, width in enumerate(widths, 1):
        if width != widths[0]:
            raise InputError(f"row {number} has {width} symbols, but row 1 has {widths[0]}")
    return widths[0]
