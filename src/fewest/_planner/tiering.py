"""How `compiled="auto"` shares its work between a plain search and getting ready to compile.

What a user's function costs is counted too: now and then, a step of the search counts the lines that it runs.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from os.path import dirname
from types import FrameType
from typing import Any, Generic, TypeVar

from .._model.errors import FewestError
from .._model.user_errors import is_own_frame
from .._runtime import thresholds
from .._runtime.pausing import Pausable
from .._runtime.progress import Progress

T = TypeVar("T")
_COUNT_AGAIN = 4  # times as many expansions
_HOT_LOOP = "_expand"  # the name of the method in which a plain store takes a state's moves


class NoNeedError(FewestError):
    """The plain search has ended."""


class PlainTier(Generic[T]):
    """A plain search, a step at a time."""

    result: T

    def __init__(self, steps: Pausable[T], function: Any, progress: Progress) -> None:
        self._steps, self._file, self._progress = steps, _file_of(function), progress
        self._error: Exception | None = None
        self._expanded = self._expanded_when_counted = 0
        self.expansion_price: float = thresholds.PLAIN_EXPANSION

    def step(self) -> float:
        """Its work. Raises NoNeedError at the end. An error comes again at each later step."""
        before = self._progress.expanded
        if self._expanded < _COUNT_AGAIN * self._expanded_when_counted:
            self._advance()
        elif lines := _lines_run(self._advance, self._file):
            expanded = max(1, self._progress.expanded - before)
            self.expansion_price = thresholds.PYTHON_LINE * lines / expanded
            self._expanded_when_counted = self._expanded + expanded
        else:
            self._expanded_when_counted = self._expanded
        self._expanded += self._progress.expanded - before
        return max(1, self._progress.expanded - before) * self.expansion_price

    def has_begun(self) -> bool:
        return self._expanded > 0

    def finish(self) -> T:
        try:
            while True:
                self._advance()
        except NoNeedError:
            return self.result

    def _advance(self) -> None:
        if self._error is not None:
            raise self._error
        try:
            next(self._steps)
        except StopIteration as end:
            self.result, self._error = end.value, NoNeedError()
            raise self._error from None
        except Exception as error:
            self._error = error
            raise


class Tiering:
    """The work spent searching plainly and setting up, over all of one puzzle's searches."""

    def __init__(self, has_paid_for_compiler: bool) -> None:
        self._searched = self._set_up = 0.0
        self._due = thresholds.WAIT_ONCE_LOADED if has_paid_for_compiler else thresholds.FIRST_WAIT

    def wait_for_a_try(self, plain: PlainTier[Any]) -> None:
        while not plain.has_begun():  # its states are samples, so the function needs no other calls for those
            self._searched += plain.step()
        self._search_until(plain, self._due)
        self._set_up += thresholds.LEAST_SET_UP

    def keep_share(self, plain: PlainTier[Any], items: int) -> None:
        """The plain search catches up with the setting up, which is about to take one more step."""
        self._set_up += thresholds.CONSTANT_ITEM * items or thresholds.TRANSLATED_CALL
        self._due = thresholds.SEARCH_PER_SET_UP * (self._set_up - thresholds.FREE_SET_UP)
        self._search_until(plain, self._due)

    def wait_for_llvm(self, plain: PlainTier[Any], lines: int) -> None:
        """Long code takes long to compile, so it needs a longer search to repay it."""
        self._due = max(self._due, min(thresholds.WAIT_PER_LINE * lines, thresholds.LONGEST_WAIT))
        self._search_until(plain, self._due)

    def search_beside_llvm(self, plain: PlainTier[Any], lines: int) -> None:
        self._search_until(plain, self._searched + thresholds.LLVM_START + thresholds.LLVM_LINE * lines)

    def back_off(self) -> None:
        self._due = thresholds.BACK_OFF * self._searched

    def _search_until(self, plain: PlainTier[Any], work: float) -> None:
        while self._searched < work:
            self._searched += plain.step()


def _file_of(function: Any) -> str:
    while isinstance(function, partial):
        function = function.func
    code = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    return str(code.co_filename) if code else ""


def _lines_run(step: Callable[[], None], file: str) -> int:
    """In the hot loop, in that file, and in the files beside it that it calls.

    Other code, such as a finalizer, does not run alike each time. A debugger's hook is put back afterwards.
    """
    lines = 0

    def on_line(_frame: FrameType, _event: str, _value: object) -> Any:
        nonlocal lines
        lines += 1
        return on_line

    def on_call(frame: FrameType, _event: str, _value: object) -> Any:
        if is_own_frame(frame):
            return on_line if frame.f_code.co_name == _HOT_LOOP else None
        own_file, caller = frame.f_code.co_filename, frame.f_back
        is_helper = caller is not None and caller.f_trace is on_line and dirname(own_file) == dirname(file)
        return on_line if own_file == file or is_helper else None

    earlier = sys.gettrace()
    sys.settrace(on_call)
    try:
        step()
    finally:
        sys.settrace(earlier)
    return lines
