"""The sum of a state's single pieces, and of the excesses of some sets of them that share no piece."""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import I64, U8, Array, I64x2, States, U16x2
from .few_pieces import NO_WAY
from .heuristics import DEAD_END
from .jit import count_bits, i64, inline, kernel, short_loop, u64
from .matching import Roster, list_held

MOST_IN_A_SET = 4
DEADLOCK = 255
CONFLICT = np.dtype([("pieces", "u8"), ("excess", "i8")])  # a bit for each piece of the state


class Tables(NamedTuple):
    binomials: I64x2  # [place, piece]. A sorted set's index is their sum
    singles: U16x2  # [mover, piece]
    first: I64  # [size - 2] -> where those sets begin; and one past the end
    excesses: Annotated[Array, np.uint8, 2]  # [mover, set]
    discounts: int  # the most that the singles and sets have added, for their targets


class Scratch(NamedTuple):
    held: I64
    conflicts: Annotated[Array, CONFLICT, 1]  # the last is a spare


@inline
def _note_sets(excesses: U8, first: int, others: int, stop: int, found: int, scratch: Scratch) -> int:
    """Each piece before `stop`, with the same `others`. Returns how many conflicts there are now; or -1."""
    for piece in range(stop if found >= 0 else 0):
        short_loop()
        excess = excesses[u64(first + scratch.held[piece])]
        if excess == DEADLOCK:
            return -1
        if excess:
            conflict = scratch.conflicts[u64(found)]
            conflict.pieces, conflict.excess = others | u64(1) << u64(piece), excess
            found = min(found + 1, len(scratch.conflicts) - 1)
    return found


@inline
def _list_conflicts(tables: Tables, excesses: U8, count: int, scratch: Scratch) -> int:
    """The small sets go first, since they are the likeliest to be dead. -1 if one is."""
    binomials, held, largest, found = tables.binomials, scratch.held, len(tables.first), i64(0)
    for second in range(1, count):
        found = _note_sets(
            excesses, binomials[1, held[second]], u64(1) << u64(second), second, found, scratch
        )
    for third in range(2, count if largest > 2 and found >= 0 else 0):
        for second in range(1, third):
            first = tables.first[1] + binomials[2, held[third]] + binomials[1, held[second]]
            others = u64(1) << u64(third) | u64(1) << u64(second)
            found = _note_sets(excesses, first, others, second, found, scratch)
    for fourth in range(3, count if largest > 3 and found >= 0 else 0):
        for third in range(2, fourth):
            upper = tables.first[2] + binomials[3, held[fourth]] + binomials[2, held[third]]
            for second in range(1, third):
                others = u64(1) << u64(fourth) | u64(1) << u64(third) | u64(1) << u64(second)
                found = _note_sets(
                    excesses, upper + binomials[1, held[second]], others, second, found, scratch
                )
    return found


@inline
def _packed_greedily(found: int, scratch: Scratch) -> int:
    """Take the conflict with the most excess for each piece, drop those that share a piece, and so on."""
    total, conflicts = i64(0), scratch.conflicts
    while found:
        best, pieces, excess = i64(0), u64(0), i64(0)
        for index in range(found):
            each = conflicts[index]
            merit = (each.excess * 12 // i64(count_bits(each.pieces))) << 8 | each.excess
            if merit > best:
                best, pieces, excess = merit, each.pieces, each.excess
        total, kept = total + excess, u64(0)
        for index in range(found):
            short_loop()
            conflicts[kept].pieces, conflicts[kept].excess = conflicts[index].pieces, conflicts[index].excess
            kept += u64(not conflicts[kept].pieces & pieces)
        found = i64(kept)
    return total


@kernel
def conflict_estimates(roster: Roster, tables: Tables, states: States, scratch: Scratch, out: I64) -> None:
    for index in range(len(states)):
        count, mover = list_held(roster, states[index], scratch.held)
        total, is_dead = -tables.discounts, False
        for piece in range(count):
            short_loop()
            single = tables.singles[mover, u64(scratch.held[piece])]
            total, is_dead = total + single, is_dead | (single == NO_WAY)
        found = -1 if is_dead else _list_conflicts(tables, tables.excesses[mover], count, scratch)
        out[index] = DEAD_END if found < 0 else max(0, total + _packed_greedily(found, scratch))
