"""What a search may spend, and what it has proved so far."""

from __future__ import annotations

import math
import os
import re
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from .._model.errors import InputError, OutOfBudgetError, quoted
from .._model.limits import parse_size, whole_number, within_limit

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

T = TypeVar("T")
Watcher = Callable[[int, int, int], None]  # depth, positions, bytes
POLL_SECONDS = 0.02
_INTERPRETER_BYTES = 64 << 20
_MOST_THREADS = 1024


class OutOfMemoryError(OutOfBudgetError):
    """A method that needs less memory may still succeed."""


class Budget:
    interrupted: ClassVar[threading.Event] = threading.Event()  # the command line sets this on Ctrl-C
    watcher: ClassVar[Watcher | None] = None

    def __init__(
        self, threads: int | None = None, memory: int | str | None = None, timeout: float | None = None
    ) -> None:
        self.threads = _usable_cores() if threads is None else whole_number(threads, "threads")
        within_limit(self.threads, _MOST_THREADS, "threads")
        self._given_memory = None if memory is None else parse_size(memory)
        if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
            raise InputError(f"the timeout must be a positive number of seconds, not {quoted(timeout)}")
        self._deadline = math.inf if timeout is None else time.monotonic() + timeout
        self._next_look = time.monotonic() + POLL_SECONDS
        if memory is not None:
            self._used()  # measured now, so that loading Numba counts against the budget
        self.lower_bound = 0
        self.progress = (0, 0)  # depth, positions

    def prove(self, lower_bound: int) -> None:
        self.lower_bound = max(self.lower_bound, lower_bound)

    def check(self) -> None:
        """Raise if the search must stop. Cheap enough to call often."""
        if self.interrupted.is_set():
            raise OutOfBudgetError("interrupted")
        if (now := time.monotonic()) > self._deadline:
            raise OutOfBudgetError("time ran out")
        if now > self._next_look:
            self._next_look = now + POLL_SECONDS
            self.reserve(0)
            if Budget.watcher is not None:
                Budget.watcher(*self.progress, self._used())

    def reserve(self, size: float) -> None:
        """Call before allocating."""
        if size > self.room():
            raise OutOfMemoryError(f"memory ran out: the budget is {self.memory / (1 << 20):,.0f} MiB")

    def room(self) -> int:
        return self.memory - self._used()

    @cached_property
    def memory(self) -> int:
        return self._given_memory or int(0.8 * _free_memory()) + self._used()

    def _used(self) -> int:
        return int(self._process.memory_info().rss) - self._hosts_share

    @cached_property
    def _hosts_share(self) -> int:
        """What a host program held before the search is not the search's to pay for."""
        return max(0, int(self._process.memory_info().rss) - _INTERPRETER_BYTES)

    @cached_property
    def _process(self) -> Any:
        import psutil

        return psutil.Process()

    @cached_property
    def pool(self) -> ThreadPoolExecutor:
        from concurrent.futures import ThreadPoolExecutor

        return ThreadPoolExecutor(self.threads, "fewest")

    def share(self, task: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
        """Run a short task on each item, on all threads."""
        items = list(items)
        if self.threads > 1 and len(items) > 1:
            return self.gather([self.pool.submit(task, item) for item in items])
        results = []
        for item in items:
            self.check()
            results.append(task(item))
        return results

    def gather(self, futures: list[Future[T]]) -> list[T]:
        """The futures' results. However this ends, none is left running."""
        from concurrent.futures import FIRST_EXCEPTION, wait

        try:
            while True:
                done, waiting = wait(futures, POLL_SECONDS, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                self.check()
                if not waiting:
                    return [future.result() for future in futures]
        finally:
            wait([future for future in futures if not future.cancel()])


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _free_memory() -> int:
    import psutil

    return min([int(psutil.virtual_memory().available), *container_room(Path("/"))])


def container_room(root: Path) -> list[int]:
    """What is left under each memory limit of the control groups that hold this process."""
    top, rooms = root / "sys/fs/cgroup", []
    folders = {top, top / "memory"}
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            own = Path(line.split(":", 2)[-1].lstrip("/"))
            folders.update(base / part for base in (top, top / "memory") for part in (own, *own.parents))
    for folder in folders:
        for name, held in (("memory.max", "anon"), ("memory.limit_in_bytes", "total_rss")):
            with suppress(OSError, ValueError):
                rooms.append(int((folder / name).read_text()))
                if match := re.search(rf"^{held} (\d+)", (folder / "memory.stat").read_text(), re.MULTILINE):
                    rooms[-1] -= int(match[1])
    return rooms
