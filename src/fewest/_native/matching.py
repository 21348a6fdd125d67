"""Bounds that read a state as its pieces: their cheapest matching with targets, and dead sets of a few."""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import I32, I64, U8, U32, Array, I64x2, States
from .cells import Board, Layout, clear, spread
from .few_pieces import NO_WAY
from .heuristics import DEAD_END
from .jit import i64, inline, kernel, short_loop, u64

UNCOUNTED = -1
_HOPELESS = 1 << 24  # more than any sum of real distances
_UNSEEN = 1 << 40


class Roster(NamedTuple):
    """How a board's atoms are numbered in the tables."""

    layout: Layout
    pieces: I32  # [atom] -> its number, or UNCOUNTED
    movers: U32  # [atom] -> the mover's number; 0 for any other


class Matching(NamedTuple):
    distances: Annotated[Array, np.uint16, 3]  # [mover, piece, target]
    first_target: U32  # [pattern], and one past the end
    targets: U32
    fills_targets: int  # each of a pattern's targets needs a piece; else each piece needs one of its targets


class Scratch(NamedTuple):
    board: Board
    held: I64  # the numbers of the counted pieces, and then a 0
    costs: I64x2  # [row, column]
    row_prices: I64
    column_prices: I64
    row_in: I64  # [column] -> the row that has it, or -1
    slack: I64  # [column]
    came_from: I64
    is_done: U8
    is_placed: U8  # [row]


class Deadlocks(NamedTuple):
    offsets: I64x2  # [place, number] for the mover and four pieces; an unused place takes number 0
    size: int
    is_dead: U8


@inline
def _list_held(roster: Roster, state: Array, scratch: Scratch) -> tuple[int, int]:
    """Returns how many counted pieces there are, and the mover's number."""
    pieces, count, mover = spread(roster.layout, state, scratch.board), u64(0), u64(0)
    for index in range(pieces):
        short_loop()
        atom = scratch.board.pieces[index]
        scratch.held[count] = roster.pieces[atom]
        count, mover = count + u64(roster.pieces[atom] != UNCOUNTED), mover + u64(roster.movers[atom])
    scratch.held[count] = 0
    clear(roster.layout, scratch.board, pieces)
    return i64(count), mover


@inline
def _place_greedily(rows: int, columns: int, scratch: Scratch) -> int:
    """Give each row a cheapest column that is still free. The sum of those costs is a first bound."""
    total = 0
    for column in range(columns):
        short_loop()
        scratch.row_in[column], scratch.column_prices[column] = -1, 0
    for row in range(rows):
        costs, best = scratch.costs[row], 0
        for column in range(columns):  # the least cost, then a free column, then which
            short_loop()
            key = costs[column] << 9 | i64(scratch.row_in[column] >= 0) << 8 | column
            best = min(best, key) if column else key
        scratch.row_prices[row], scratch.is_placed[row] = best >> 9, not best & 256
        if not best & 256:
            scratch.row_in[u64(best & 255)] = row
        total += best >> 9
    return total


@inline
def _place(row: int, columns: int, scratch: Scratch) -> int:
    """Place one more row along a shortest augmenting path (Kuhn, 1955). Returns what that adds."""
    for column in range(columns):
        short_loop()
        scratch.slack[column], scratch.is_done[column] = _UNSEEN, 0
    reached, nearest, distance = row, -1, i64(0)
    while reached >= 0:
        base = distance - scratch.row_prices[u64(reached)]
        costs = scratch.costs[u64(reached)]
        last = nearest
        distance = _UNSEEN
        for column in range(columns):
            if scratch.is_done[column]:
                continue
            slack = base + costs[column] - scratch.column_prices[column]
            if slack < scratch.slack[column]:
                scratch.slack[column], scratch.came_from[column] = slack, last
            if scratch.slack[column] < distance:
                distance, nearest = scratch.slack[column], column
        scratch.is_done[u64(nearest)], reached = 1, scratch.row_in[u64(nearest)]

    # Reprice what the search passed, so that the path is tight, and then shift the rows along it.
    scratch.row_prices[row] += distance
    for column in range(columns):
        if scratch.is_done[column] and column != nearest:
            scratch.row_prices[u64(scratch.row_in[column])] += distance - scratch.slack[column]
            scratch.column_prices[column] -= distance - scratch.slack[column]
    while nearest >= 0:
        previous = scratch.came_from[u64(nearest)]
        scratch.row_in[u64(nearest)] = scratch.row_in[u64(previous)] if previous >= 0 else row
        nearest = previous
    return distance


@inline
def _cheapest_matching(
    matching: Matching, targets: U32, count: int, mover: int, to_beat: int, scratch: Scratch
) -> int:
    rows, columns = (len(targets), count) if matching.fills_targets else (count, len(targets))
    if rows > columns:
        return _HOPELESS
    for piece in range(count):
        distances = matching.distances[mover, u64(scratch.held[piece])]
        for target in range(len(targets)):
            short_loop()
            way = distances[targets[target]]
            row, column = (target, piece) if matching.fills_targets else (piece, target)
            scratch.costs[row, column] = _HOPELESS if way == NO_WAY else way
    total = _place_greedily(rows, columns, scratch)
    for row in range(rows):
        if total < to_beat and not scratch.is_placed[row]:
            total += _place(row, columns, scratch)
    return total


@kernel
def matching_estimates(
    roster: Roster, matching: Matching, states: States, scratch: Scratch, out: I64
) -> None:
    for index in range(len(states)):
        count, mover = _list_held(roster, states[index], scratch)
        least = i64(_HOPELESS)
        for pattern in range(len(matching.first_target) - 1):
            targets = matching.targets[matching.first_target[pattern] : matching.first_target[pattern + 1]]
            least = min(least, _cheapest_matching(matching, targets, count, mover, least, scratch))
        out[index] = DEAD_END if least == _HOPELESS else least


@inline
def _has_deadlock(sets: Deadlocks, held: I64, count: int, mover: int) -> bool:
    """Every choice of `size` pieces. A place that is not used stays on the 0 after the last piece."""
    offsets, is_dead = sets.offsets, u64(0)
    for fourth in range(3 if sets.size > 3 else count, count + (sets.size <= 3)):
        for third in range(2 if sets.size > 2 else fourth, fourth + (sets.size <= 2)):
            upper = offsets[0, mover] + offsets[4, u64(held[fourth])] + offsets[3, u64(held[third])]
            for second in range(1, third):
                slab = u64(upper + offsets[2, u64(held[second])])
                for first in range(second):
                    short_loop()
                    is_dead |= u64(sets.is_dead[slab + u64(held[first])])
            if is_dead:
                return True
    return False


@kernel
def mark_deadlocks(roster: Roster, sets: Deadlocks, states: States, scratch: Scratch, out: I64) -> None:
    for index in range(len(states)):
        count, mover = _list_held(roster, states[index], scratch)
        out[index] = DEAD_END if _has_deadlock(sets, scratch.held, count, mover) else 0
