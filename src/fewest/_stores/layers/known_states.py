"""Dropping known states early, while each thread still has them in its cache."""

from __future__ import annotations

import numpy as np

from ..._native import known_states as kernels
from ..._native.arrays import Array

_MOST_BITS, _SPARE_BITS = 27, 2


class KnownStates:
    """For states that are small numbers, a bit each: far quicker to test than the hash table.

    It only ever drops states that it was told of, so a poor choice of window costs time and nothing else.
    """

    def __init__(self, known: Array, shift: int, bits: int) -> None:
        self._window = kernels.Window(np.zeros(1 << max(0, bits - 6), np.uint64), known[0].copy(), shift)
        self.mark(known)

    @classmethod
    def fitting(cls, known: Array) -> KnownStates | None:
        """None unless these states differ only within a narrow window of bits."""
        varying = int(np.bitwise_or.reduce(known[:, 0] ^ known[0, 0]))
        shift = (varying & -varying).bit_length() - 1
        bits = varying.bit_length() - shift
        if known.shape[1] > 1 or not varying or bits > _MOST_BITS:
            return None
        return cls(known, shift, min(bits + _SPARE_BITS, _MOST_BITS))

    def mark(self, states: Array) -> None:
        kernels.mark(states, self._window)

    def dropped_from(self, states: Array) -> Array:
        return states[: kernels.drop_marked(states, self._window)]
