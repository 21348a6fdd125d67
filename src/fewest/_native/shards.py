"""Partitioning and subtracting the states of layers that live on disk."""

from __future__ import annotations

from .arrays import I64, Array, States, U8x2
from .hashing import hash_of
from .jit import i64, inline, kernel, u64, vector_kernel
from .moves import comes_before, copy_state, same_state


@inline
def _part_of(state: Array, parts: int) -> int:
    """By the top bits of the hash, so that doubling `parts` splits each part in two."""
    return ((hash_of(state, len(state)) >> u64(32)) * u64(parts)) >> u64(32)


@vector_kernel
def mark_parts(states: States, parts: int, out: I64) -> None:
    for index in range(len(states)):
        out[index] = _part_of(states[index], parts)


@kernel
def partition(states: States, ends: I64, out: States) -> None:
    """Group the states by part. `ends` comes in as zeros, and leaves with where each part ends in `out`."""
    for index in range(len(states)):
        ends[_part_of(states[index], len(ends))] += 1
    start = 0
    for part in range(len(ends)):
        ends[part], start = start, start + ends[part]
    for index in range(len(states)):
        part = _part_of(states[index], len(ends))
        copy_state(states[index], out[u64(ends[part])], states.shape[1])
        ends[part] += 1


@kernel
def subtract(states: States, others: States) -> int:
    """Remove `others` from `states` in place, and return how many are left. Both are sorted and distinct."""
    index = other = kept = i64(0)
    words = states.shape[1]
    while index < len(states):
        state = states[u64(index)]
        if other == len(others):
            is_before, is_same = True, False
        elif words == 1:  # no branch to mispredict
            is_before, is_same = state[0] < others[u64(other), 0], state[0] == others[u64(other), 0]
        else:
            is_before, is_same = comes_before(state, others[other]), same_state(state, others[other], words)
        # Keep the state if it comes first, and step past whichever is less, or past both.
        copy_state(state, states[u64(kept)], words)
        kept += is_before
        index += is_before | is_same
        other += not is_before
    return kept


@vector_kernel
def to_planes(states: States, planes: U8x2) -> int:
    """Spread sorted states over `planes[byte, state]`, without repeats, and return how many there are.

    Word 0 is stored as the gap from the state before, so its high bytes form long runs of zeros.
    """
    count, previous = u64(0), u64(0)
    for index in range(len(states)):
        for word in range(states.shape[1]):
            value = states[index, word] - (u64(0) if word else previous)
            for byte in range(8):
                planes[8 * word + byte, count] = value >> u64(8 * byte)
        count += u64(index == 0 or not same_state(states[index], states[index - 1], states.shape[1]))
        previous = states[index, 0]
    return count


@vector_kernel
def from_planes(planes: U8x2, states: States) -> None:
    for word in range(states.shape[1]):
        for index in range(len(states)):
            value = u64(0)
            for byte in range(8):
                value |= u64(planes[8 * word + byte, index]) << u64(8 * byte)
            states[index, word] = value
    for index in range(1, len(states)):
        states[index, 0] += states[index - 1, 0]
