"""Cheapest-first search over a hash table of each state's least cost so far.

arrival   | cost so far | state ... | parent ... |
"""

from __future__ import annotations

from typing import NamedTuple

from .arrays import I64, U32, U64, Array, States, U64x2
from .hashing import AHEAD, Share, find, home_of, is_owned, shift_of, visit
from .jit import i64, inline, kernel, prefetch, u64
from .moves import copy_state

SPENT, STATE = range(2)


class Offers(NamedTuple):
    """Moves, with the cost from the start at which each arrives."""

    states: States
    totals: I64
    parents: U32  # among the origins
    origins: States
    ignored: int  # the low bits of a total, where a difference in them alone is not worth a second expansion


class Sorted(NamedTuple):
    better: U64x2  # arrivals
    ties: U64x2  # empty if they are not wanted
    own: U32  # scratch: this thread's offers
    own_states: States
    homes: U64


@inline
def _write(offers: Offers, offer: int, arrival: Array, words: int) -> None:
    arrival[SPENT] = offers.totals[offer]
    copy_state(offers.states[offer], arrival[STATE:], words)
    copy_state(offers.origins[offers.parents[offer]], arrival[STATE + words :], words)


@inline
def _offer(cells: U64, offers: Offers, share: Share, out: Sorted, words: int) -> tuple[int, int, int]:
    owned, shift = u64(0), shift_of(cells, words)
    # Gather this thread's offers, without a branch: one that is not its own is overwritten.
    for offer in range(len(offers.states)):
        state = offers.states[offer]
        home, is_own = home_of(state, shift, words), is_owned(state, share, words)
        out.own[owned], out.homes[owned] = offer, home
        copy_state(state, out.own_states[owned], words)
        owned += u64(is_own)

    added = better = ties = i64(0)
    for index in range(i64(owned)):
        cell, offer = visit(cells, out.own_states, out.homes, index, words), u64(out.own[index])
        stored, total = cells[cell + u64(words)], u64(offers.totals[offer])
        if total | u64(offers.ignored) < stored - u64(1):  # a free slot wraps round to the greatest
            copy_state(out.own_states[index], cells[cell:], words)
            cells[cell + u64(words)] = total + u64(1)
            _write(offers, offer, out.better[u64(better)], words)
            added, better = added + (stored == 0), better + 1
        elif len(out.ties) and total == stored - u64(1):
            _write(offers, offer, out.ties[u64(ties)], words)
            ties += 1
    return added, better, ties


@kernel
def offer(cells: U64, offers: Offers, share: Share, out: Sorted) -> tuple[int, int, int]:
    """Keep each state's least cost. Returns how many states are new, and how many offers beat it or tie."""
    if offers.states.shape[1] == 1:
        return _offer(cells, offers, share, out, i64(1))
    return _offer(cells, offers, share, out, offers.states.shape[1])


@kernel
def spread_marks(cells: U64, arrivals: U64x2, mark: int) -> int:
    """Latest first: if a state is marked at an arrival's cost, mark its parent. Returns how many are new."""
    words, count = (arrivals.shape[1] - STATE) // 2, 0
    shift = shift_of(cells, words)
    for index in range(len(arrivals) - 1, -1, -1):
        later = arrivals[max(index - AHEAD, 0), STATE:]
        prefetch(cells, home_of(later, shift, words) * u64(words + 1))
        state, parent = arrivals[index, STATE:], arrivals[index, STATE + words :]
        cell = find(cells, home_of(state, shift, words), state, words) + u64(words)
        if cells[cell] == arrivals[index, SPENT] + u64(mark + 1):
            cell = find(cells, home_of(parent, shift, words), parent, words) + u64(words)
            count += not cells[cell] & u64(mark)
            cells[cell] |= u64(mark)
    return count
