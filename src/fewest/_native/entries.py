"""Calling a user's compiled functions, each of which is an *entry*.

An entry takes one packed state, and room for so many rows of a state and a number. It returns how many rows
it gave, or a negative result. Moves give a row each, with the cost. A key, a goal and a bound give one row.
"""

from __future__ import annotations

from typing import NamedTuple

from .arrays import F64, I64, U32, Array, States
from .hashing import find, home_of, shift_of
from .jit import call_entry, i64, inline, kernel

NO_ROOM = -1
MOVES, KEY, GOAL, BOUND = range(4)
GOAL_MARK, AVOID_MARK = 1 << 40, 1 << 41  # in a table of keys, in the place of a node
EXACT_TOTAL = 2.0**53  # floats hold every whole total below this

# Why a search's kernel returned.
PAUSED, DONE, FOUND, FULL, BAILED_OUT, VAST = range(6)


class Entry(NamedTuple):
    address: int  # 0 if there is none
    constants: int


class Entries(NamedTuple):
    moves: Entry
    key: Entry
    goal: Entry
    bound: Entry
    arena: I64
    number: F64  # for an entry that gives just one


@kernel
def apply(
    entry: Entry, arena: I64, states: States, out: States, parents: U32, places: U32, numbers: F64
) -> tuple[int, int, int]:
    """How many of the states it got through, how many rows they gave, and the last result."""
    count = 0
    for index in range(len(states)):
        given = call_entry(entry, arena, states[index], out[count:], numbers[count:], len(numbers) - count)
        if given < 0:
            return index, count, given
        for place in range(given):
            parents[count + place], places[count + place] = index, place
        count += given
    return len(states), count, 0


@inline
def number_for(entries: Entries, entry: Entry, state: Array) -> float:
    """A goal's truth or a heuristic's value: 0 if there is no such entry, and negative if it failed."""
    if not entry.address:
        return 0.0
    result = call_entry(entry, entries.arena, state, state, entries.number, 1)
    return entries.number[0] if result > 0 else float(result)


@inline
def mark_of(cells: Array, key: Array) -> int:
    words = len(key)
    return i64(cells[i64(find(cells, home_of(key, shift_of(cells, words), words), key, words)) + words]) - 1
