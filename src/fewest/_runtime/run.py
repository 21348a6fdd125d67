"""The budget, the threads and the progress of one command, handed down together."""

from __future__ import annotations

from typing import NamedTuple

from .budget import Budget
from .progress import Progress
from .threads import Threads


class Run(NamedTuple):
    budget: Budget
    threads: Threads
    progress: Progress

    @classmethod
    def within(
        cls,
        threads: int | None = None,
        memory: int | str | None = None,
        timeout: float | None = None,
        timeout_each: float | None = None,
    ) -> Run:
        progress = Progress()
        budget = Budget(memory, timeout, timeout_each, progress.report)
        return cls(budget, Threads(threads, budget), progress)

    def aside(self) -> Run:
        """For a search of another space, such as an abstraction, which proves nothing about the question."""
        return self._replace(progress=Progress())
