"""A sorted set of packed states."""

from __future__ import annotations

import numpy as np

from .._native.arrays import Array, sort_keys, sorted_distinct


class StateSet:
    """Distinct states in order, so that each has an index."""

    def __init__(self, states: Array, *, is_sorted: bool = False) -> None:
        self.states = states if is_sorted else sorted_distinct(states)
        self._keys = sort_keys(self.states)

    def __len__(self) -> int:
        return len(self.states)

    def indices(self, states: Array) -> Array:
        """-1 for a state that is not in the set."""
        if not len(self):
            return np.full(len(states), -1)
        keys = sort_keys(states)
        found = np.searchsorted(self._keys, keys)
        return np.where(self._keys.take(found, mode="clip") == keys, found, -1)

    def holds(self, states: Array) -> Array:
        return self.indices(states) >= 0
