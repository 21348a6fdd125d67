"""All that a translation read outside the function, so that a later search can tell if it changed."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, compress
from operator import is_not
from types import FunctionType, MethodType
from typing import Any

from .classes import is_library

_ALIKE_IF_EQUAL = int, float, str, bytes, MethodType


class Reads:
    def __init__(self) -> None:
        self._reads: dict[Hashable, tuple[Callable[[], Iterable[Any]], list[Any]]] = {}

    def watch(self, owner: object, what: str, read: Callable[[], Iterable[Any]]) -> list[Any]:
        """What `read` gave the first time. It must keep the owner alive, whose id names the read."""
        if (key := (id(owner), what)) not in self._reads:
            self._reads[key] = read, list(read())
        return self._reads[key][1]

    def watch_class(self, cls: type) -> None:
        if not is_library(cls):
            self.watch(cls, "(members)", lambda: chain(cls.__mro__, *map(entries_of, map(vars, cls.__mro__))))

    def watch_class_of(self, thing: object) -> None:
        if not is_library(type(thing)):
            self.watch(thing, "(class)", lambda: [type(thing)])
            self.watch_class(type(thing))

    def watch_function(self, function: FunctionType) -> None:
        """Reloading a module, as IPython's %autoreload does, changes these in place."""

        def parts() -> Iterable[Any]:
            yield from (function.__code__, function.__globals__, function.__closure__, function.__defaults__)
            yield from entries_of(function.__kwdefaults__ or {})

        if not is_library(function):
            self.watch(function, "(parts)", parts)

    def are_current(self) -> bool:
        try:
            return all(are_same(list(read()), before) for read, before in self._reads.values())
        except Exception:  # it could be read before, so it has changed
            return False


def entries_of(mapping: Any) -> Iterable[Any]:
    return chain(mapping.keys(), mapping.values())


def are_same(now: Sequence[Any], before: Sequence[Any]) -> bool:
    """Being equal is not enough: True equals 1, and a user's class may say anything."""
    others = compress(zip(now, before, strict=False), map(is_not, now, before))
    return len(now) == len(before) and all(
        type(a) is type(b) and type(a) in _ALIKE_IF_EQUAL and a == b for a, b in others
    )
