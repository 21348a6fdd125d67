"""Slices of a kernel's work that take about the same time, however slow the user's function is."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SLICE_SECONDS = 0.01
_MOST_TURNS = 1 << 20
_CHECKS_SHARE = 50  # the time between checks against plain Python, over the time that one takes


class Pace:
    def __init__(self) -> None:
        self._turns: dict[int, int] = {}  # by task
        self._next_check = 0.0

    @contextmanager
    def slice(self, task: int = 0) -> Iterator[int]:
        turns, began = self._turns.get(task, 4), time.monotonic()
        yield turns
        is_short = time.monotonic() - began < _SLICE_SECONDS
        self._turns[task] = min(2 * turns, _MOST_TURNS) if is_short else max(1, turns // 2)

    def now_and_then(self, check: Callable[[], None]) -> None:
        if (began := time.monotonic()) > self._next_check:
            check()
            self._next_check = began + _CHECKS_SHARE * (time.monotonic() - began)
