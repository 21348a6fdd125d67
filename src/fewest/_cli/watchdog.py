"""Holding the command to its budget where nothing checks it, as in reading a puzzle or in a user's own code.

A timer's signal raises the error, as Ctrl-C would. That needs a POSIX system. The library takes no signals.
"""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from .._runtime.budget import POLL_SECONDS, Budget

# An error in the middle of these could leave them broken for the rest of the process.
_DELICATE = {"importlib", "_frozen_importlib", "contextlib", "threading", "subprocess"}
_DELICATE |= {"numba", "llvmlite", "distributed"}
_ENTRANCES = ("fewest._api.", "fewest._cli.")


@contextmanager
def watched(budget: Budget) -> Iterator[None]:
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        with budget.in_force():
            yield
        return

    def tick(_signal: int, frame: FrameType | None) -> None:
        if not _is_delicate(frame):
            budget.check_if_overdue()

    before = signal.signal(signal.SIGALRM, tick)
    try:
        signal.setitimer(signal.ITIMER_REAL, POLL_SECONDS, POLL_SECONDS)
        yield
    finally:
        budget.last_asked = time.monotonic()  # so that no tick strikes here
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def _is_delicate(frame: FrameType | None) -> bool:
    """Only the frames below the command's own count."""
    while frame is not None and not (name := frame.f_globals.get("__name__", "")).startswith(_ENTRANCES):
        if name.partition(".")[0] in _DELICATE or name == __name__:
            return True
        frame = frame.f_back
    return False
