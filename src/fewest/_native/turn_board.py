"""The board of a turn game, whose tracks and values `_model/turns.py` explains.

Besides its cells it has a bit *plane* for each set of values that anything tests, so that a pattern is
matched at 64 sites at once. A plane's bits follow the sites, down each column:

    planes   | margin | EVERYWHERE | plane 1 | plane 2 | ... | margin |

Every change is logged, so undoing a tick or a turn costs no more than making it did.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import I64, U8, U16, U32, U64, Array
from .jit import i64, inline, short_loop, u64

EMPTY = 0
EVERYWHERE = 0  # the plane that has every site

CHANGE = np.dtype([("cell", "u4"), ("site", "u2"), ("old", "u2")])
_COUNTS = "tick first_tick tick_changes turn_changes marked commands again_line banned"
NOW = np.dtype([(name, "i8") for name in _COUNTS.split()])


class Grid(NamedTuple):
    sites: int
    words: int  # of a plane
    margin: int  # words
    steps: I64  # [direction] -> from a site to the next
    room: U16  # [direction * sites + site] -> how many sites lie from this one to the edge
    across: U16  # [site] -> its place in reading order
    site_across: U16  # the reverse
    first_plane: U32  # [value] -> where its planes begin in `planes_of`
    planes_of: U32


class Board(NamedTuple):
    """One thread's."""

    now: Annotated[Array, NOW, 1]  # just one
    cells: U16  # [track * sites + site]. The checkpoint's tracks come last, with values that no plane has
    planes: U64
    population: U32  # [plane]
    awake: U64  # a bit for each rule, unless it needs a plane that is empty
    sleepers: U64  # [plane * len(awake) + word]: the rules that wait for it
    tick_log: Annotated[Array, CHANGE, 1]  # the objects that this tick has replaced, each cell's first
    turn_log: Annotated[Array, CHANGE, 1]
    written_in: I64  # [cell] -> the last tick that changed it
    rigid: U8  # [layer * sites + site] -> the number of the rigid group that set its movement
    marked: U32  # where that is not 0


@inline
def word_of(grid: Grid, plane: int, word: int) -> int:
    return u64(grid.margin) + u64(plane) * u64(grid.words) + u64(word)


@inline
def has(grid: Grid, board: Board, plane: int, site: int) -> int:
    return board.planes[word_of(grid, plane, u64(site) >> u64(6))] >> (u64(site) & u64(63)) & u64(1)


@inline
def window(grid: Grid, board: Board, plane: int, first: int) -> int:
    """The bits of 64 sites from the first. Those that are off the board mean nothing."""
    bit = u64(i64(word_of(grid, plane, 0) << u64(6)) + first)
    word, shift = bit >> u64(6), bit & u64(63)
    return board.planes[word] >> shift | board.planes[word + u64(1)] << u64(1) << (u64(63) - shift)


@inline
def _wake(board: Board, plane: int) -> None:
    words = u64(len(board.awake))
    for word in range(words):
        short_loop()
        board.awake[word] |= board.sleepers[u64(plane) * words + word]
        board.sleepers[u64(plane) * words + word] = 0


@inline
def sleep(board: Board, rule: int, plane: int) -> None:
    word, bit = u64(rule) >> u64(6), u64(1) << (u64(rule) & u64(63))
    board.awake[word] &= ~bit
    board.sleepers[u64(plane) * u64(len(board.awake)) + word] |= bit


@inline
def put(grid: Grid, board: Board, cell: int, site: int, value: int) -> None:
    """Without logging it."""
    old, word, bit = u64(board.cells[u64(cell)]), u64(site) >> u64(6), u64(1) << (u64(site) & u64(63))
    board.cells[u64(cell)] = value
    for index in range(u64(grid.first_plane[old]), u64(grid.first_plane[old + u64(1)])):
        short_loop()
        plane = u64(grid.planes_of[index])
        board.planes[word_of(grid, plane, word)] ^= bit
        board.population[plane] -= 1
    for index in range(u64(grid.first_plane[u64(value)]), u64(grid.first_plane[u64(value) + u64(1)])):
        short_loop()
        plane = u64(grid.planes_of[index])
        board.planes[word_of(grid, plane, word)] ^= bit
        if not board.population[plane]:
            _wake(board, plane)
        board.population[plane] += 1


@inline
def log(board: Board, cell: int, site: int) -> None:
    """An object that is about to be replaced. Movements need no log, as each tick ends with none."""
    now, last = board.now[0], board.written_in[u64(cell)]
    if last == now.tick:
        return
    change = board.tick_log[u64(now.tick_changes)]
    change.cell, change.site, change.old = cell, site, board.cells[u64(cell)]
    board.written_in[u64(cell)], now.tick_changes = now.tick, now.tick_changes + 1
    if last < now.first_tick:
        change = board.turn_log[u64(now.turn_changes)]
        change.cell, change.site, change.old = cell, site, board.cells[u64(cell)]
        now.turn_changes += 1


@inline
def replace_object(grid: Grid, board: Board, cell: int, site: int, value: int) -> None:
    log(board, cell, site)
    put(grid, board, cell, site, value)


@inline
def begin_turn(board: Board) -> None:
    board.now[0].first_tick, board.now[0].turn_changes = board.now[0].tick + 1, 0


@inline
def begin_tick(board: Board) -> None:
    board.now[0].tick, board.now[0].tick_changes = board.now[0].tick + 1, 0


@inline
def undo_tick(grid: Grid, board: Board) -> None:
    for index in range(board.now[0].tick_changes):
        change = board.tick_log[index]
        put(grid, board, change.cell, change.site, change.old)


@inline
def has_tick_changed(board: Board) -> bool:
    for index in range(board.now[0].tick_changes):
        short_loop()
        if board.cells[board.tick_log[index].cell] != board.tick_log[index].old:
            return True
    return False
