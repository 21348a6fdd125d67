"""A thread that searches beside the player, and drops its search once that is no longer wanted."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from typing import NamedTuple

from ..._runtime.run import Run

Store = Callable[[], None]  # it stores what a search found


class Job(NamedTuple):
    subject: Hashable  # equal for the same search
    work: Callable[[Run], Store]
    seconds: float | None = None


class Solver:
    def __init__(
        self,
        next_job: Callable[[], Job | None],
        changed: threading.Condition,
        new_run: Callable[[float | None], Run],
    ) -> None:
        """`changed` guards all that the jobs are chosen from and stored in."""
        self._next_job, self._changed, self._new_run = next_job, changed, new_run
        self._is_closed = False
        self.job: Job | None = None
        self.run: Run | None = None
        self._thread = threading.Thread(target=self._serve, name="fewest-solver", daemon=True)
        self._thread.start()

    def reconsider(self) -> None:
        """Call it with the lock held, after any change."""
        wanted = None if self._is_closed else self._next_job()
        if self.job is not None and self.run is not None and (wanted and wanted.subject) != self.job.subject:
            self.run.budget.cancel()
        self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self.reconsider()
        self._thread.join(2)  # a user's own function may never return

    def _serve(self) -> None:
        while True:
            with self._changed:
                while not self._is_closed and (job := self._next_job()) is None:
                    self._changed.wait()
                if self._is_closed or job is None:
                    return
                self.job, self.run = job, (run := self._new_run(job.seconds))
            store = job.work(run)
            with self._changed:
                self.job = self.run = None
                if not run.budget.is_cancelled:
                    store()
