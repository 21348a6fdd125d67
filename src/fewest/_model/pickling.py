"""Sending puzzles and tables to other processes. No file ever holds these bytes."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Generic, TypeVar

T = TypeVar("T")


def by_value(parts: object) -> bytes:
    """The usual pickle refuses a lambda or an inner function, and puzzles are full of both."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, part: object) -> Any:
            return NotImplemented if _is_a_named_class(part) else super().reducer_override(part)

    Pickler(sent := io.BytesIO()).dump(parts)
    return sent.getvalue()


def _is_a_named_class(part: object) -> bool:
    """Such a class is pickled by name, as a start's is. A copy's instances would not equal that start."""
    return (
        isinstance(part, type) and getattr(sys.modules.get(part.__module__), part.__qualname__, None) is part
    )


def from_value(sent: bytes) -> Any:
    import pickle

    return pickle.loads(sent)


class Remembered(Generic[T]):
    """A function with a cache of so many results, which is left behind when it is sent."""

    def __init__(self, function: Callable[[Any], T], size: int) -> None:
        self._given, self._cached = (function, size), lru_cache(maxsize=size)(function)

    def __call__(self, argument: Any) -> T:
        return self._cached(argument)

    def __reduce__(self) -> tuple[Any, ...]:
        return Remembered, self._given
