"""Where a pattern fits on a board: its directions, the lines that they trace, and its places."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from .board import Board, as_list, as_pair
from .errors import InputError, quoted, unknown

Place = tuple[int, ...]
Direction = tuple[int, int]  # rows down, columns right
Directions = str | Sequence[Sequence[int]]

OUTSIDE = -1  # in a place: beyond the edge, or beyond a thin wall
NOWHERE = (0, 0)  # the direction of a pattern that has none
ORTHOGONAL = ((-1, 0), (1, 0), (0, -1), (0, 1))
_DIAGONAL = ((-1, -1), (-1, 1), (1, -1), (1, 1))
_NAMED = {
    "orthogonal": ORTHOGONAL,
    "diagonal": _DIAGONAL,
    "all": ORTHOGONAL + _DIAGONAL,
    "knight": ((-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)),
}


class Origin(NamedTuple):
    """A pattern's first cell: an index into a line that is padded with OUTSIDE at both ends."""

    line: Place
    first: int

    def place(self, length: int) -> Place:
        return self.line[self.first : self.first + length]


def read_directions(directions: Directions) -> tuple[Direction, ...]:
    if isinstance(directions, str):
        if directions not in _NAMED:
            for step in ORTHOGONAL:
                if directions == direction_name(step):
                    raise InputError(
                        f"write {directions} as a step of [rows, columns]: directions = [{list(step)}]"
                    )
            error = unknown("directions", directions, _NAMED)
            raise InputError(f"{error} (or give steps of [rows, columns]: [[0, 1]] is right)")
        return _NAMED[directions]
    steps = []
    for step in as_list(directions, "a name or a list of [rows, columns] steps"):
        down, right = as_pair(step, "each step in brackets of its own, like [[1, 0]]")
        if not (type(down) is type(right) is int and (down or right)):
            raise InputError(f"a step is two whole numbers, not both 0; found {quoted(step)}")
        steps.append((down, right))
    return tuple(dict.fromkeys(steps))


def direction_name(direction: Direction) -> str:
    """Such as `down`, `up-left` or `down2-right`."""
    axes = zip(direction, [("up", "down"), ("left", "right")], strict=True)
    return "-".join(f"{words[n > 0]}{abs(n) if abs(n) > 1 else ''}" for n, words in axes if n)


@lru_cache(maxsize=64)
def origins(board: Board, direction: Direction, before: int, after: int) -> tuple[Origin, ...]:
    """In reading order, for a pattern that may stick out so many cells before a line and after it."""
    down, right = direction
    found = []
    for sites in _lines(board, direction):
        line = (OUTSIDE,) * before + sites + (OUTSIDE,) * after
        row, column = divmod(sites[0], board.columns)
        for steps in range(-before, len(sites)):
            found.append(((row + steps * down, column + steps * right, -steps), Origin(line, before + steps)))
    return tuple(origin for _, origin in sorted(found))


def _lines(board: Board, direction: Direction) -> Iterator[Place]:
    """Each runs from an edge or a thin wall to the next."""
    following = {site: _neighbour(board, site, direction) for site in range(board.sites)}
    for site in following.keys() - following.values():
        line = []
        while site != OUTSIDE:
            line.append(site)
            site = following[site]
        yield tuple(line)


def _neighbour(board: Board, site: int, direction: Direction) -> int:
    row, column = divmod(site, board.columns)
    other = _site_at(board, row + direction[0], column + direction[1])
    is_walled_off = board.thin_walls and (min(site, other), max(site, other)) in board.thin_walls
    return OUTSIDE if is_walled_off else other


def _site_at(board: Board, row: int, column: int) -> int:
    is_inside = 0 <= row < board.rows and 0 <= column < board.columns
    return row * board.columns + column if is_inside else OUTSIDE


def rectangles(board: Board, direction: Direction, height: int, width: int, margin: int) -> Iterator[Place]:
    """A pattern with rows is written for the direction right, and turned. It may stick out by `margin`."""
    down, right = direction
    offsets = [
        (along * down + across * right, along * right - across * down)
        for across in range(height)
        for along in range(width)
    ]
    for row in range(-margin, board.rows + margin):
        for column in range(-margin, board.columns + margin):
            yield tuple(_site_at(board, row + rows, column + columns) for rows, columns in offsets)
