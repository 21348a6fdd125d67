"""A bitmap of one-word states that differ only within a window of bits.

Bit n is the state `base[0] ^ (n << shift)`.
"""

from __future__ import annotations

from typing import NamedTuple

from .arrays import U64, States, Words
from .jit import inline, kernel, u64


class Window(NamedTuple):
    bitmap: U64
    base: Words
    shift: int


@inline
def _bit_of(state: int, window: Window) -> tuple[int, bool]:
    """The state's bit, and whether it lies in the window at all."""
    offset = state ^ window.base[0]
    bit = (offset >> u64(window.shift)) & u64(64 * len(window.bitmap) - 1)
    return bit, bit << u64(window.shift) == offset


@kernel
def mark(states: States, window: Window) -> None:
    for index in range(len(states)):
        bit, inside = _bit_of(states[index, 0], window)
        window.bitmap[bit >> u64(6)] |= u64(inside) << (bit & u64(63))


@kernel
def drop_marked(states: States, window: Window) -> int:
    """Remove the marked states in place, and return how many are left."""
    kept = u64(0)
    for index in range(len(states)):
        state = states[kept, 0] = states[index, 0]
        bit, inside = _bit_of(state, window)
        kept += u64(1) - (u64(inside) & (window.bitmap[bit >> u64(6)] >> (bit & u64(63))))
    return kept
