"""What a question tells pictures, beyond its positions. None of it bears on an answer."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from .board import Board
from .errors import InputError, quoted
from .limits import MAX_SITES, within_limit
from .notation.alphabet import FLOOR
from .notation.legend import Legend
from .notation.position import Position, position_on

OFF_THE_BOARD = ""  # the cell past the end of a short row
_SHOWN = Legend(floor=FLOOR)


class GoalDescription(NamedTuple):
    """One of a goal's alternatives."""

    text: str  # as it was stated
    phrase: str = ""  # in the legend's words, where the position does not say it all
    position: Any = None  # with `?` where anything will do
    fits_anywhere: bool = False  # the position is a pattern, not the whole board
    targets: frozenset[str] = frozenset()  # symbols that stay where they are, and must be reached


class Stage(NamedTuple):
    """A position that a move passes through, or ends in."""

    position: Any
    consequence: str = ""  # which one led here, if not the move itself


def shown_as_grid(shown: Any) -> Position:
    """What a user's `show` gave: text of several lines, or rows that are each text or a sequence of cells."""
    lines = shown.splitlines() if isinstance(shown, str) else shown
    rows = list(lines) if isinstance(lines, Iterable) else [lines]
    if not all(isinstance(row, Iterable) for row in rows):
        raise InputError(f"show must give rows of text, like ['#.#', '.o.'], not {quoted(shown)}")
    cells = [[str(cell).strip() or FLOOR for cell in row] for row in rows] or [[]]
    width = max(1, *map(len, cells))
    within_limit(len(cells) * width, MAX_SITES, "cells in what show gave")
    padded = (cell for row in cells for cell in row + [OFF_THE_BOARD] * (width - len(row)))
    return position_on(Board("grid", len(cells) * width, width), padded, "shown", _SHOWN)


class Stuck(str):
    """The reason that a level has no solution, where that is a site which never changes."""

    held: str
    site: int

    @classmethod
    def at(cls, site: int, held: str, words: str) -> Stuck:
        reason = cls(words)
        reason.site, reason.held = site, held
        return reason
