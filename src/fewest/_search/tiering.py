"""How `compiled="auto"` shares its time between a plain search and getting ready to compile."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import Any

from .._model.errors import FewestError
from .jobs import Job

FIRST_WAIT, WAIT_ONCE_LOADED = 0.5, 0.1  # seconds of plain search, before the first try
SEARCH_PER_SET_UP = 12  # seconds of plain search, for each that goes on setting up
HEAD_START = 0.6  # seconds that setting up may take beyond that share
LEAST_SET_UP = 0.002  # seconds, for a compiled search's arrays and for replaying its answer
SEARCH_PER_LINE, LONGEST_WAIT = 4e-4, 0.8  # seconds of plain search, for each line of LLVM's and for all
BACK_OFF = 4  # how many times longer the searches must have taken, before a failure is tried again


class NoNeedError(FewestError):
    """The plain search has ended."""


class Tiering:
    """The time spent searching plainly and setting up, over all of one puzzle's searches."""

    def __init__(self) -> None:
        self._plain_seconds = self._set_up_seconds = self._since = 0.0
        self._due = WAIT_ONCE_LOADED if "fewest._translator.program" in sys.modules else FIRST_WAIT

    def wait_for_a_try(self, plain: Job[Any]) -> None:
        plain.ends_in_a_step()  # its states are samples, so the function needs no other calls for those
        self._search_until_due(plain)
        self._set_up_seconds += LEAST_SET_UP

    def resume(self) -> None:
        """What went before was not setting up."""
        self._since = time.monotonic()

    def keep_share(self, plain: Job[Any], seconds_ahead: float) -> None:
        """The plain search catches up with the setting up so far, and with what is about to be done."""
        self._set_up_seconds += time.monotonic() - self._since
        self._due = SEARCH_PER_SET_UP * (self._set_up_seconds + seconds_ahead - HEAD_START)
        self._search_until_due(plain)

    def wait_for_llvm(self, plain: Job[Any], lines: int) -> None:
        """Long code takes long to compile, so it needs a longer search to repay it."""
        self._due = max(self._due, min(SEARCH_PER_LINE * lines, LONGEST_WAIT))
        self._search_until_due(plain)

    def back_off(self) -> None:
        self._due = BACK_OFF * self._plain_seconds

    def search_while(self, plain: Job[Any], may_go_on: Callable[[], bool]) -> None:
        began = time.monotonic()
        has_ended = plain.ends_while(may_go_on)
        self.resume()
        self._plain_seconds += self._since - began
        if has_ended:
            raise NoNeedError

    def _search_until_due(self, plain: Job[Any]) -> None:
        deadline = time.monotonic() + self._due - self._plain_seconds
        self.search_while(plain, lambda: time.monotonic() < deadline)
