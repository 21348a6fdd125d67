"""Cutting a kernel's turns into slices, so that the budget is heard however slow a user's function is.

The clock sets only the length of a slice. A search sees whole steps, which always have the same turns.
"""

from __future__ import annotations

import time
from collections.abc import Iterator

from .._runtime.budget import Budget

_TURNS_PER_STEP = 1 << 15
_SLICE_SECONDS = 0.01


class Slices:
    def __init__(self, budget: Budget) -> None:
        self._budget, self._turns = budget, 4

    def of_a_step(self) -> Iterator[int]:
        left = _TURNS_PER_STEP
        while left:
            turns, began = min(self._turns, left), time.monotonic()
            yield turns
            is_short = time.monotonic() - began < _SLICE_SECONDS
            self._turns = min(2 * self._turns, _TURNS_PER_STEP) if is_short else max(1, turns // 2)
            left -= turns
            self._budget.check()
