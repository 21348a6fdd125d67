"""Computations that pause now and then, so that another can have a turn."""

from __future__ import annotations

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")
Pausable = Generator[None, None, T]


def finished(computation: Pausable[T]) -> T:
    while True:
        try:
            next(computation)
        except StopIteration as end:
            result: T = end.value
            return result
