"""Sharing work among threads. Kernels release the GIL, so they run side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from .._model.checkpoints import CHECK
from .._model.limits import whole_number, within_limit
from .budget import POLL_SECONDS, Budget
from .host import usable_cores

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

T = TypeVar("T")
_MOST_THREADS = 1024


class Threads:
    def __init__(self, count: int | None, budget: Budget) -> None:
        self.count = usable_cores() if count is None else whole_number(count, "threads")
        within_limit(self.count, _MOST_THREADS, "threads")
        self._budget = budget

    def start_long(self, task: Callable[..., T], *arguments: Any) -> Future[T]:
        """On threads of its own, so that short tasks can go on beside it."""
        return self._long_pool.submit(task, *arguments)

    def share(self, task: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
        """Run a short task on each item, on all threads."""
        items = list(items)
        if self.count > 1 and len(items) > 1:
            return self._gather([self._pool.submit(task, item) for item in items])
        results = []
        for item in items:
            self._budget.check()
            results.append(task(item))
        return results

    def _gather(self, futures: list[Future[T]]) -> list[T]:
        """The futures' results. However this ends, none is left running."""
        from concurrent.futures import FIRST_EXCEPTION, wait

        try:
            while True:
                done, waiting = wait(futures, POLL_SECONDS, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                self._budget.check()
                if not waiting:
                    return [future.result() for future in futures]
        finally:
            wait([future for future in futures if not future.cancel()])

    def _new_pool(self) -> ThreadPoolExecutor:
        from concurrent.futures import ThreadPoolExecutor

        return ThreadPoolExecutor(self.count, "fewest", CHECK.set, (self._budget.check_if_overdue,))

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        return self._new_pool()

    @cached_property
    def _long_pool(self) -> ThreadPoolExecutor:
        return self._new_pool()
