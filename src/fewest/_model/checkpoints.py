"""Where long loops that are handed no budget, such as those over all rules, let the one in force end them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
CHECK: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)
_ITEMS_PER_CHECK = 4


def with_checks(items: Iterable[T]) -> Iterator[T]:
    check = CHECK.get()
    for number, item in enumerate(items, 1):
        if not number % _ITEMS_PER_CHECK:
            check()
        yield item
