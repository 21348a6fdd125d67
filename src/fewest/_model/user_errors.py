"""Telling the errors of a user's functions from fewest's own, so that they reach the user as they are."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from types import FrameType
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def is_from_user_code(error: BaseException) -> bool:
    """Whether a user's function raised the error. A state's `__hash__` that fails is a bad state instead."""
    entry = error.__traceback__
    while entry is not None and is_own_frame(entry.tb_frame):
        entry = entry.tb_next
    return entry is not None and entry.tb_frame.f_code.co_name != "__hash__"


def as_first_raised(error: BaseException) -> BaseException:
    """The StopIteration that Python made into this error as it left one of fewest's generators, if any."""
    stop = error.__cause__
    if type(error) is not RuntimeError or not isinstance(stop, StopIteration) or stop.__traceback__ is None:
        return error
    return stop if is_own_frame(stop.__traceback__.tb_frame) else error  # the last frame that it left


def keeps_user_errors(call: Callable[P, T]) -> Callable[P, T]:
    """For a public call. Searches are generators, which no StopIteration leaves unchanged."""

    @wraps(call)
    def public(*arguments: P.args, **options: P.kwargs) -> T:
        try:
            return call(*arguments, **options)
        except RuntimeError as error:
            if (original := as_first_raised(error)) is error:
                raise
        raise original  # outside the handler, so that the RuntimeError is not its context

    return public


def is_own_frame(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("fewest.")
