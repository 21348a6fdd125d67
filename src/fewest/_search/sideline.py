"""A little exhaustive search beside IDA*, which alone may never end on an unreachable goal."""

from __future__ import annotations

import math
import time
from collections.abc import Callable

from .._runtime.budget import OutOfMemoryError
from .._runtime.progress import WATCHER
from .._runtime.run import Run
from .outcome import Exhaustive, Handover, Outcome

_ROOM_PER_STATE = 256  # bytes: far more than it takes, so that IDA*'s tables come first


class Sideline:
    def __init__(self, begin: Callable[[], Exhaustive], delay: float, rate: float, run: Run) -> None:
        """After `delay` seconds, it may hold `rate` more states for each second."""
        self._begin, self._since, self._rate, self._budget = begin, time.monotonic() + delay, rate, run.budget
        self._search: Exhaustive | None = None

    def step(self) -> Outcome | None:
        """Catch up with the clock."""
        if (allowed := (time.monotonic() - self._since) * self._rate) <= 0:
            return None
        found: Outcome | Handover
        watching = WATCHER.set(None)  # its depths would be taken for those of IDA*
        try:
            self._search = self._search or self._begin()
            found = self._search.advance_to(min(allowed, self._budget.room() / _ROOM_PER_STATE))
        except OutOfMemoryError:
            found = Handover.NO_ROOM
        finally:
            WATCHER.reset(watching)
        if not isinstance(found, Handover):
            return found
        if found is not Handover.OUTGROWN:
            self._search, self._since = None, math.inf
        return None
