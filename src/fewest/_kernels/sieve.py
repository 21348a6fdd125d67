"""A bitmap of one-word states that differ only within a window of bits.

Bit n is the state `base ^ (n << shift)`.
"""

from __future__ import annotations

from .._derive.packing import Array
from .jit import inline, kernel, u64


@inline
def _bit_of(state: int, bitmap: Array, base: Array, shift: int) -> tuple[int, bool]:
    """The state's bit, and whether it lies in the window at all."""
    offset = state ^ base[0]
    bit = (offset >> u64(shift)) & u64(64 * len(bitmap) - 1)
    return bit, bit << u64(shift) == offset


@kernel
def mark(states: Array, bitmap: Array, base: Array, shift: int) -> None:
    for index in range(len(states)):
        bit, inside = _bit_of(states[index, 0], bitmap, base, shift)
        bitmap[bit >> u64(6)] |= u64(inside) << (bit & u64(63))


@kernel
def drop_marked(states: Array, bitmap: Array, base: Array, shift: int) -> int:
    """Remove the marked states in place, and return how many are left."""
    kept = u64(0)
    for index in range(len(states)):
        state = states[kept, 0] = states[index, 0]
        bit, inside = _bit_of(state, bitmap, base, shift)
        kept += u64(1) - (u64(inside) & (bitmap[bit >> u64(6)] >> (bit & u64(63))))
    return kept
