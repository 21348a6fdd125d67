"""An open-addressing table from whole states to numbers.

    slot   | word 0 | ... | word n-1 | number + 1 |      0 in the last cell: the slot is free

The top bits of the hash pick the slot, and probing wraps within a region. So threads that own different
values of the top byte never touch the same slot, and need no locks.
"""

from __future__ import annotations

import numpy as np

from .._derive.packing import Array
from .jit import i64, inline, kernel, lowest_bit, prefetch, short_loop, u64
from .moves import copy_state, same_state

REGION = 4096
SHAREABLE = 256 * REGION  # from this size on, no region spans two top bytes
_AHEAD = 24
_ODD, _OTHER_ODD = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93)


@inline
def hash_of(state: Array, words: int) -> int:
    """Work folders are partitioned by this, so it is part of their format."""
    mixed = state[0] * _ODD
    for index in range(1, words):
        short_loop()
        mixed = (mixed ^ (mixed >> u64(32)) ^ state[index]) * _ODD
    return (mixed ^ (mixed >> u64(32))) * _OTHER_ODD


@inline
def _home(slots: Array, state: Array, words: int) -> int:
    return hash_of(state, words) >> (u64(64) - lowest_bit(u64(len(slots))))


@inline
def _slot_of(slots: Array, state: Array, words: int) -> int:
    """The slot that holds the state, or the free one where it belongs."""
    slot = _home(slots, state, words)
    while slots[slot, words] and not same_state(slots[slot], state, words):
        slot = slot & ~u64(REGION - 1) | (slot + u64(1)) & u64(REGION - 1)
    return slot


@inline
def _visit(slots: Array, states: Array, index: int, count: int, words: int) -> int:
    """The slot of one state in a batch, while that of a later one is on its way from memory."""
    later = states[u64(min(index + _AHEAD, count - 1))]
    prefetch(slots, _home(slots, later, words) * u64(words + 1))
    return _slot_of(slots, states[u64(index)], words)


@inline
def _add_share(
    slots: Array, states: Array, number: int, share: int, shares: int, fresh: Array, words: int
) -> int:
    owned = 0
    for index in range(len(states)):
        copy_state(states[index], fresh[u64(owned)], words)
        owned += (i64(hash_of(states[index], words) >> u64(56)) * shares) >> 8 == share
    added = 0
    for index in range(owned):
        slot = slots[_visit(slots, fresh, index, owned, words)]
        if not slot[words]:
            copy_state(fresh[index], slot, words)
            copy_state(slot, fresh[u64(added)], words)
            slot[words] = number + 1
            added += 1
    return added


@kernel
def add_share(slots: Array, states: Array, number: int, share: int, shares: int, fresh: Array) -> int:
    """Add those of this thread's states that are new, list them in `fresh`, and return how many."""
    if states.shape[1] == 1:  # compiled apart, with its loops over words gone
        return _add_share(slots, states, number, share, shares, fresh, i64(1))
    return _add_share(slots, states, number, share, shares, fresh, states.shape[1])


@kernel
def look_up(slots: Array, states: Array, numbers: Array) -> None:
    """-1 for a state that is absent."""
    words = states.shape[1]
    for index in range(len(states)):
        numbers[index] = i64(slots[_visit(slots, states, index, len(states), words), words]) - 1


@kernel
def lower(slots: Array, states: Array, numbers: Array, improved: Array) -> int:
    """Keep the least number for each state, mark those that set a new least, and return how many were added."""
    words, added = states.shape[1], 0
    for index in range(len(states)):
        slot = slots[_visit(slots, states, index, len(states), words)]
        added += not slot[words]
        improved[index] = not slot[words] or numbers[index] + 1 < i64(slot[words])
        if improved[index]:
            copy_state(states[index], slot, words)
            slot[words] = numbers[index] + 1
    return added


@kernel
def rehash(old: Array, slots: Array) -> None:
    words = old.shape[1] - 1
    for index in range(len(old)):
        if old[index, words]:
            copy_state(old[index], slots[_slot_of(slots, old[index], words)], words + 1)
