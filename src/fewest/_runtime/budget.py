"""The time and memory that a command may spend."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from .._model.checkpoints import CHECK
from .._model.errors import InputError, OutOfBudgetError, quoted
from .._model.limits import parse_size
from .host import free_memory

Gauge = Callable[[], int]
POLL_SECONDS = 0.02
INTERRUPTED = threading.Event()  # the command line sets this on Ctrl-C
_INTERPRETER_BYTES = 64 << 20
_MOST_FORESEEN = 32 << 20  # bytes
_TRUSTED_BYTES, _TRUSTED_SECONDS = 100 << 20, 0.5
_OVERDUE = 0.05  # seconds without a check
_TIME_TO_REPORT = 1.0  # seconds after the budget has said no


class OverrunError(OutOfBudgetError):
    """Raised outside a search's own checks, so whatever was being built must not be used again."""


class OutOfMemoryError(OutOfBudgetError):
    """A method that needs less memory may still succeed."""


def _seconds(given: float | None, what: str) -> float:
    if given is not None and not (isinstance(given, int | float) and given > 0):
        raise InputError(f"{what} must be a positive number of seconds, not {quoted(given)}")
    return math.inf if given is None else given


class Budget:
    def __init__(
        self,
        memory: int | str | None,
        timeout: float | None,
        timeout_each: float | None,
        on_poll: Callable[[Gauge], None],
    ) -> None:
        """Now and then, `on_poll` is called with a way to read the bytes in use."""
        self._given_memory = None if memory is None else parse_size(memory)
        self._deadline = self._last_deadline = time.monotonic() + _seconds(timeout, "the timeout")
        self.has_timeout, self.is_cancelled = timeout is not None, False
        self.is_answering = False  # only then is overdue work held to the time for each question
        self.last_asked, self.last_refused, self._last_used = time.monotonic(), -math.inf, math.inf
        self._seconds_each = _seconds(timeout_each, "--timeout-each")
        self._on_poll, self._next_poll = on_poll, time.monotonic() + POLL_SECONDS
        # Measuring takes longer than a small search, so with no limit given, it is put off for a moment.
        self._on_trust = _TRUSTED_BYTES if memory is None else 0
        self._trusted_until = time.monotonic() + _TRUSTED_SECONDS
        if memory is not None:
            self._used()  # measured now, so that loading the engine counts against the budget

    @property
    def has_time_limit(self) -> bool:
        return self.has_timeout or self._seconds_each < math.inf

    def cancel(self) -> None:
        """From any thread."""
        self.is_cancelled = True

    def begin_question(self) -> None:
        self._deadline = min(self._last_deadline, time.monotonic() + self._seconds_each)

    def check(self) -> None:
        """Raise if the search must stop. Cheap enough to call often."""
        self.last_asked = now = time.monotonic()
        if reason := self._why_late(now, self._deadline):
            self.last_refused = now
            raise OutOfBudgetError(reason)
        if now > self._next_poll:
            self._next_poll = now + POLL_SECONDS
            self.reserve(0)
            self._on_poll(self._used)

    def check_between_questions(self) -> None:
        """Raise if no further one can be begun."""
        if reason := self.why_over():
            self.last_refused = time.monotonic()
            raise OutOfBudgetError(reason)

    def why_over(self) -> str | None:
        """Why no further question can be begun, if that is so."""
        return self._why_late(time.monotonic(), self._last_deadline)

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """For the loops that are handed no budget."""
        entered = CHECK.set(self.check_if_overdue)
        try:
            yield
        finally:
            CHECK.reset(entered)

    @contextmanager
    def sparing(self, size: int) -> Iterator[None]:
        """For a method that has a stand-in: half the time left, and so many bytes unless memory was given."""
        whole = self._memory, self._deadline, self._last_deadline
        self._memory = self._given_memory or min(self._memory, self._used() + size)
        self._deadline = self._last_deadline = (time.monotonic() + self._deadline) / 2
        try:
            yield
        finally:
            self._memory, self._deadline, self._last_deadline = whole

    def check_if_overdue(self) -> None:
        """A search stops best at a check of its own, so this acts only after a while without one."""
        now = time.monotonic()
        if now - self.last_asked < _OVERDUE or now - self.last_refused < _TIME_TO_REPORT:
            return
        if reason := self._overrun(now):
            self.last_refused = now
            raise OverrunError(reason)

    def _overrun(self, now: float) -> str | None:
        """Why work must stop now. Memory is taken to grow as it has since it was last measured."""
        if reason := self._why_late(now, self._deadline if self.is_answering else self._last_deadline):
            return reason
        if (self._on_trust and now < self._trusted_until) or now < self._next_poll:
            return None
        self._next_poll = now + POLL_SECONDS
        before, self._last_used = self._last_used, self._used()
        foreseen = min(max(0, 2 * (self._last_used - before)), _MOST_FORESEEN)
        return str(self.out_of_memory()) if self._last_used + foreseen > self._memory else None

    def _why_late(self, now: float, deadline: float) -> str | None:
        is_interrupted = self.is_cancelled or INTERRUPTED.is_set()
        return "interrupted" if is_interrupted else "time ran out" if now > deadline else None

    def reserve(self, size: float) -> None:
        """Call before allocating."""
        self.last_asked = time.monotonic()
        if not self.has_room(size):
            self.last_refused = self.last_asked
            raise self.out_of_memory()

    def has_room(self, size: float) -> bool:
        if size < self._on_trust and time.monotonic() < self._trusted_until:
            return True
        return size <= self.room()

    def room(self) -> int:
        return self._memory - self._used()

    def out_of_memory(self) -> OutOfMemoryError:
        return OutOfMemoryError(f"memory ran out: the budget is {self._memory / (1 << 20):,.0f} MiB")

    @cached_property
    def _memory(self) -> int:
        return self._given_memory or int(0.8 * free_memory()) + self._used()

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
