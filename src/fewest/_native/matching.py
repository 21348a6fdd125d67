"""The cheapest matching of a state's pieces with targets, by the Hungarian method."""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import I32, I64, U8, U32, U64, Array, I64x2, States
from .cells import Layout
from .few_pieces import NO_WAY
from .heuristics import DEAD_END
from .jit import count_bits, i64, inline, kernel, short_loop, u64
from .moves import entry

UNCOUNTED = -1
HOPELESS = 1 << 24  # more than any sum of real distances
_UNSEEN = 1 << 40


class Roster(NamedTuple):
    """How a board's atoms are numbered in the tables."""

    layout: Layout
    pieces: I32  # [atom] -> its number, or UNCOUNTED
    movers: U32  # [atom] -> the mover's number; 0 for any other


class Matching(NamedTuple):
    """A *lone* piece shares no target with another, so it needs no matching."""

    lone_distances: Annotated[Array, np.int32, 3]  # [mover, piece, pattern]; 0 for the other pieces
    is_lone: U8  # [piece]
    distances: Annotated[Array, np.uint16, 3]  # [mover, piece, target]
    first_target: U32  # [pattern], and one past the end
    targets: U32  # of the other pieces
    fills_targets: int  # each of a pattern's targets needs a piece; else each piece needs one of its targets


class Scratch(NamedTuple):
    held: I64  # the numbers of the counted pieces
    lone: I64
    costs: I64x2  # [row, column]
    row_prices: I64
    column_prices: I64
    row_in: I64  # [column] -> the row that has it, or -1
    slack: I64  # [column]
    came_from: I64
    is_done: U8
    is_placed: U8  # [row]


@inline
def list_held(roster: Roster, state: Array, held: I64) -> tuple[int, int]:
    """Returns how many counted pieces there are, and the mover's number."""
    layout, count, mover = roster.layout, u64(0), u64(0)
    for field in range(len(layout.fields)):
        short_loop()
        atom = layout.atoms[entry(layout.fields[field], state, len(state))]
        held[count] = roster.pieces[atom]
        count, mover = count + u64(roster.pieces[atom] != UNCOUNTED), mover + u64(roster.movers[atom])
    return i64(count), mover


@inline
def _place_greedily(rows: int, columns: int, scratch: Scratch) -> int:
    """Give each row a cheapest column that is still free. The sum of all prices is a first bound.

    If every column is taken, any prices will do to begin with. Those of the last state leave little to mend.
    """
    total = 0
    for column in range(columns):
        short_loop()
        scratch.row_in[column] = -1
        scratch.column_prices[column] *= rows == columns
        total += scratch.column_prices[column]
    for row in range(rows):
        costs, best = scratch.costs[row], 0
        for column in range(columns):  # the least cost, then a free column, then which
            short_loop()
            key = (
                costs[column] - scratch.column_prices[column] << 9
                | i64(scratch.row_in[column] >= 0) << 8
                | column
            )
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
        return HOPELESS
    for piece in range(count):
        distances = matching.distances[mover, u64(scratch.held[piece])]
        for target in range(len(targets)):
            short_loop()
            way = distances[targets[target]]
            row, column = (target, piece) if matching.fills_targets else (piece, target)
            scratch.costs[row, column] = HOPELESS if way == NO_WAY else way
    total = _place_greedily(rows, columns, scratch)
    for row in range(rows):
        if total < to_beat and not scratch.is_placed[row]:
            total += _place(row, columns, scratch)
    return total


@inline
def _set_lone_apart(matching: Matching, count: int, scratch: Scratch) -> int:
    """Returns how many other pieces are left."""
    others = u64(0)
    for index in range(count):
        short_loop()
        piece = scratch.held[others] = scratch.lone[u64(index) - others] = scratch.held[index]
        others += u64(not matching.is_lone[u64(piece)])
    return i64(others)


@kernel
def matching_estimates(
    roster: Roster, matching: Matching, states: States, scratch: Scratch, out: I64
) -> None:
    first = matching.first_target
    for index in range(len(states)):
        count, mover = list_held(roster, states[index], scratch.held)
        others, least = _set_lone_apart(matching, count, scratch), i64(HOPELESS)
        for pattern in range(len(first) - 1):
            total = i64(0)
            for piece in range(count - others):
                short_loop()
                total += matching.lone_distances[mover, u64(scratch.lone[piece]), pattern]
            if (others or matching.fills_targets) and total < least:
                targets = matching.targets[first[pattern] : first[pattern + 1]]
                total += _cheapest_matching(matching, targets, others, mover, least - total, scratch)
            least = min(least, total)
        out[index] = DEAD_END if least == HOPELESS else least
        for column in range(len(scratch.column_prices) if least == HOPELESS else 0):
            scratch.column_prices[column] = 0  # they may be vast by now


@kernel
def count_filled(roster: Roster, bits: U64, states: States, held: I64, out: I64) -> None:
    """`bits[piece]` is that of the target it fills. Counts the targets before the first that is empty."""
    for index in range(len(states)):
        count, filled = list_held(roster, states[index], held)[0], u64(0)
        for piece in range(count):
            short_loop()
            filled |= bits[u64(held[piece])]
        out[index] = count_bits(filled & ~(filled + u64(1)))
