"""What the search for one answer has done and proved so far."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import asdict, dataclass

from .._model.costs import Cost
from .budget import Gauge

#: Hears the depth, the positions, a way to read the bytes in use, and the seconds left at this depth.
Watcher = Callable[[int, int, Gauge, float | None], None]
WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@dataclass(frozen=True, slots=True)
class Stats:
    """How an answer was found. `using` names the stores and heuristics of the method that found it."""

    method: str
    expanded: int = 0
    start_bound: Cost = 0
    seconds: float = 0.0
    using: tuple[str, ...] = ()
    reason: str | None = None  # why a function that was to be compiled ran as plain Python

    def __repr__(self) -> str:
        shown = (f"{name}={value!r}" for name, value in asdict(self).items() if value is not None)
        return f"Stats({', '.join(shown)})"


NO_SEARCH = Stats("none")


class Progress:
    def __init__(self) -> None:
        self.restart()

    def restart(self, earlier: Stats = NO_SEARCH) -> None:
        """Turn to another question, with the work that was done for it earlier."""
        self.method, self.using, self.reason = earlier.method, earlier.using, earlier.reason
        self.expanded, self.start_bound = earlier.expanded, earlier.start_bound
        self.work = 0.0  # counted, at the prices in `thresholds.py`
        self.lower_bound: Cost = 0
        self.depth = self.positions = 0
        self.seconds_left: float | None = None  # a guess, for this depth
        self.layers = [1]  # the sizes that an exploration has finished
        self._began = time.perf_counter() - earlier.seconds

    def count(self, expanded: int, work: float) -> None:
        self.expanded += expanded
        self.work += work

    def prove(self, lower_bound: Cost) -> None:
        self.lower_bound = max(self.lower_bound, lower_bound)

    def stats(self) -> Stats:
        seconds = round(time.perf_counter() - self._began, 6)
        return Stats(self.method, self.expanded, self.start_bound, seconds, self.using, self.reason)

    def report(self, bytes_in_use: Gauge) -> None:
        if (watcher := WATCHER.get()) is not None:
            watcher(self.depth, self.positions, bytes_in_use, self.seconds_left)
