"""The work that searches for one goal have done since its last table was built, kept in the cache.

Many runs, each too short to pay for a larger table, then pay for it together.
"""

from __future__ import annotations

import numpy as np

from .._analysis.fingerprint import digest, goal_fingerprint, ordered_fingerprint
from .._heuristics.heuristic import HeuristicTask
from .._runtime.threads import Threads
from .._stores.files import cache


class Ledger:
    def __init__(self, task: HeuristicTask, threads: Threads) -> None:
        rules, goal = ordered_fingerprint(task.analysis.rules), goal_fingerprint(task.goal)
        self._key, self._threads = digest(["ledger", rules, goal]), threads
        self.earlier = self._total()  # that of other runs

    def add(self, work: float) -> None:
        self._write(self._total() + int(work))

    def clear(self) -> None:
        if self._total():
            self._write(0)
        self.earlier = 0

    def _total(self) -> int:
        arrays = cache.load(self._key, self._threads)
        return 0 if arrays is None else int(arrays["work"][0])

    def _write(self, work: int) -> None:
        cache.store(self._key, {"work": np.array([work], np.int64)})
