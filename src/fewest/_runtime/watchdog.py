"""Holding work to a budget where it does not ask: reading, expanding rules, analysis and printing.

Searches ask often, and stop at a point of their choosing. Where nothing has asked for a while, a timer's
signal raises the error instead, as Ctrl-C would. That needs the main thread of a POSIX system.
"""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from .._model.errors import OutOfBudgetError
from .budget import POLL_SECONDS, Budget

_PATIENCE = 0.05  # seconds without a question to the budget
_TIME_TO_REPORT = 1.0  # seconds after the budget has said no
# An error in the middle of these could leave them broken for the rest of the process.
_DELICATE = {"importlib", "_frozen_importlib", "contextlib", "threading", "subprocess"}
_DELICATE |= {"numba", "llvmlite", "distributed"}
_ENTRANCES = ("fewest._api.", "fewest._cli.")


class OverrunError(OutOfBudgetError):
    """It may strike anywhere, so whatever was being built must not be used again."""


@contextmanager
def watched(budget: Budget, *, only_if_given: bool = False) -> Iterator[None]:
    """A host program's own use of the timer comes first."""
    is_wanted = budget.is_given or not only_if_given
    if not is_wanted or not _timer_is_free():
        yield
        return

    def tick(_signal: int, frame: FrameType | None) -> None:
        now = time.monotonic()
        if now - budget.last_asked < _PATIENCE or now - budget.last_refused < _TIME_TO_REPORT:
            return
        if not _is_delicate(frame) and (reason := budget.overrun()):
            budget.last_refused = now
            raise OverrunError(reason)

    signal.signal(signal.SIGALRM, tick)
    try:
        signal.setitimer(signal.ITIMER_REAL, POLL_SECONDS, POLL_SECONDS)
        yield
    finally:
        budget.last_asked = time.monotonic()  # so that no tick strikes here
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


def _timer_is_free() -> bool:
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        return False
    return signal.getsignal(signal.SIGALRM) is signal.SIG_DFL and not signal.getitimer(signal.ITIMER_REAL)[0]


def _is_delicate(frame: FrameType | None) -> bool:
    """Only the frames since the last call into the library count, since a host may call it from anywhere."""
    while frame is not None and not (name := frame.f_globals.get("__name__", "")).startswith(_ENTRANCES):
        if name.partition(".")[0] in _DELICATE or name == __name__:
            return True
        frame = frame.f_back
    return False
