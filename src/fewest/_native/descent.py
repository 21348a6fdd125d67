"""The depth-first walk of `_search/idastar/functions.py`, for a compiled function.

The moves from the states of the path lie end to end, a level for each:

    states   | starts ... | moves from the start in hand ... | ...
    levels     next ^ stop ^        next ^              stop ^
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import F64, U64, Array, States, U32x2
from .entries import (
    AVOID_MARK,
    BAILED_OUT,
    BOUND,
    DONE,
    EXACT_TOTAL,
    FOUND,
    FULL,
    GOAL,
    GOAL_MARK,
    KEY,
    MOVES,
    PAUSED,
    VAST,
    Entries,
    mark_of,
    number_for,
)
from .jit import call_entry, i64, inline, kernel
from .moves import copy_state, same_state

NEXT, STOP = range(2)
_COUNTS = "depth expanded met_free_move role result"
NOW = np.dtype([*((name, "i8") for name in _COUNTS.split()), ("ceiling", "f8"), ("least_cut_off", "f8")])


class Descent(NamedTuple):
    now: Annotated[Array, NOW, 1]
    marks: U64  # the goals and the states to avoid, by key
    levels: U32x2
    keys: States  # of the path
    states: States
    totals: F64


@kernel
def descend(entries: Entries, descent: Descent, turns: int) -> int:
    """Whatever it stops at is the last move that was taken from the deepest level."""
    now, levels = descent.now[0], descent.levels
    for _ in range(turns):
        if now.depth + 1 == len(levels):
            return FULL
        move = levels[now.depth, NEXT]
        if move < levels[now.depth, STOP]:
            levels[now.depth, NEXT] += 1
            status = _try(entries, descent, move)
            if status != PAUSED:
                return status
        elif now.depth:
            now.depth -= 1
        else:
            return DONE
    return PAUSED


@inline
def _bail_out(descent: Descent, role: int, result: int) -> int:
    descent.now[0].role, descent.now[0].result = role, result
    return BAILED_OUT


@inline
def _try(entries: Entries, descent: Descent, move: int) -> int:
    now, state, total = descent.now[0], descent.states[move], descent.totals[move]
    key = descent.keys[now.depth]
    if total >= EXACT_TOTAL:
        return VAST
    if not entries.key.address:
        copy_state(state, key, len(key))
    else:
        result = call_entry(entries.key, entries.arena, state, key, entries.number, 1)
        if result < 0:
            return _bail_out(descent, KEY, result)
    mark = mark_of(descent.marks, key)
    if mark == AVOID_MARK or _is_on_path(descent, key):
        return PAUSED
    bound = number_for(entries, entries.bound, state)
    if bound < 0:
        return _bail_out(descent, BOUND, i64(bound))
    if total + bound > now.ceiling:
        now.least_cut_off = min(now.least_cut_off, total + bound)
        return PAUSED
    truth = number_for(entries, entries.goal, state)
    if truth < 0:
        return _bail_out(descent, GOAL, i64(truth))
    return FOUND if truth > 0 or mark == GOAL_MARK else _open(entries, descent, move)


@inline
def _is_on_path(descent: Descent, key: Array) -> bool:
    depth = descent.now[0].depth - 1
    while depth >= 0 and not same_state(descent.keys[depth], key, len(key)):
        depth -= 1
    return depth >= 0


@inline
def _open(entries: Entries, descent: Descent, move: int) -> int:
    now, states, totals = descent.now[0], descent.states, descent.totals
    first = i64(descent.levels[now.depth, STOP])
    count = call_entry(
        entries.moves, entries.arena, states[move], states[first:], totals[first:], len(totals) - first
    )
    if count < 0:
        return _bail_out(descent, MOVES, count)
    for each in range(first, first + count):
        totals[each] += totals[move]
        now.met_free_move |= totals[each] == totals[move]
    now.depth += 1
    now.expanded += 1
    descent.levels[now.depth, NEXT], descent.levels[now.depth, STOP] = first, first + count
    return PAUSED
