"""Tuples and lists, and what strings share with them."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import Any, ClassVar

from .core import (
    append,
    built,
    changeable,
    clamped,
    frozen,
    item,
    joined,
    keep,
    listed,
    place_in,
    put,
    refuse,
    stands_in_for,
    view,
)

_IN_SET_ORDER = Exception("a tuple, a list or text in a set's own order", "write sorted() round the set")
_STEPPED = Exception("changing a slice that has a step", "change each item")


@dataclass(frozen=True, eq=False)
class Slice:
    stands_for: ClassVar[type] = slice
    start: Any
    stop: Any
    step: Any

    def within(self, length: int) -> tuple[int, int, int]:
        """The first place, the step and the count."""
        if self.step is None:
            start = 0 if self.start is None else clamped(self.start, 0, length, length)
            stop = length if self.stop is None else clamped(self.stop, start, length, length)
            return start, 1, stop - start
        step = self.step | 0
        low, high = (0, length) if step > 0 else (-1, length - 1)
        start = (low if step > 0 else high) if self.start is None else clamped(self.start, low, high, length)
        stop = (high if step > 0 else low) if self.stop is None else clamped(self.stop, low, high, length)
        return start, step, max(0, -((start - stop) // step))


class Sequence:
    def __getitem__(self: Any, part: Any) -> Any:
        if not isinstance(part, Slice):
            return item(self, place_in(self, part))
        first, step, count = part.within(len(self))
        if part.step is None:
            return view(self, first, count)
        return built(self, count, lambda place: item(self, first + step * place))

    def __mul__(self: Any, times: int) -> Any:
        return built(self, len(self) * max(0, times), lambda place: item(self, place % len(self)))

    def __rmul__(self, times: int) -> Any:
        return self * times

    def index(self: Any, wanted: Any, start: Any = None, stop: Any = None) -> Any:
        first, _, count = Slice(start, stop, None).within(len(self))
        for place in range(first, first + count):
            if item(self, place) == wanted:
                return place
        raise ValueError

    def count(self: Any, wanted: Any) -> int:
        return sum(each == wanted for each in self)


class Tuple(Sequence):
    def __add__(self, other: Any) -> Any:
        assert isinstance(other, tuple)
        return joined(self, other)


class List(Sequence):
    def __add__(self, other: Any) -> Any:
        assert isinstance(other, list)
        return joined(self, other)

    def __iadd__(self, other: Any) -> Any:
        self.extend(other)
        return self

    def __imul__(self: Any, times: int) -> Any:
        self[:] = self * times
        return self

    def __setitem__(self: Any, index: Any, value: Any) -> None:
        if not isinstance(index, Slice):
            put(changeable(self), place_in(self, index), value)
            return
        if index.step is not None:
            refuse(_STEPPED)
        first, _, count = index.within(len(self))
        rest = list(value) + self[first + count :]
        keep(changeable(self), 0, first)
        for each in rest:
            append(self, each)

    def __delitem__(self: Any, index: Any) -> None:
        if isinstance(index, Slice):
            self[index] = ()
            return
        for place in range(place_in(changeable(self), index) + 1, len(self)):
            put(self, place - 1, item(self, place))
        keep(self, 0, len(self) - 1)

    def append(self, value: Any) -> None:
        append(changeable(self), value)

    def extend(self, more: Any) -> None:
        for each in list(more):
            append(changeable(self), each)

    def insert(self: Any, index: int, value: Any) -> None:
        self[index:index] = (value,)

    def pop(self: Any, index: int = -1) -> Any:
        value = self[index]
        del self[index]
        return value

    def remove(self: Any, value: Any) -> None:
        del self[self.index(value)]

    def clear(self) -> None:
        keep(changeable(self), 0, 0)

    def copy(self) -> Any:
        return listed(self)

    def reverse(self: Any) -> None:
        for place in range(len(self) // 2):
            self[place], self[~place] = self[~place], self[place]

    def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
        """By insertion, which is stable, and the quickest way for the few items of a state."""
        ranks = changeable(self) if key is None else [key(each) for each in changeable(self)]
        for taken in range(1, len(self)):
            value, rank, place = item(self, taken), item(ranks, taken), taken
            while place and (item(ranks, place - 1) < rank if reverse else rank < item(ranks, place - 1)):
                put(self, place, item(self, place - 1))
                if key is not None:
                    put(ranks, place, item(ranks, place - 1))
                place -= 1
            put(self, place, value)
            put(ranks, place, rank)


@dataclass(frozen=True, eq=False)
class Queue:
    stands_for: ClassVar[type] = deque
    items: Any

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Any:
        return self.items

    def __getitem__(self, index: int) -> Any:
        return self.items[index]

    def append(self, value: Any) -> None:
        append(self.items, value)

    def appendleft(self, value: Any) -> None:
        self.items.insert(0, value)

    def extend(self, more: Any) -> None:
        self.items.extend(more)

    def pop(self) -> Any:
        return self.items.pop()

    def popleft(self) -> Any:
        value = self.items[0]
        keep(self.items, 1, len(self.items) - 1)
        return value


@stands_in_for(deque)
def deque_(items: Any = ()) -> Queue:
    return Queue(list(items))


def in_any_order(items: Any) -> Any:
    if isinstance(items, (tuple, list, str)):
        return listed(items)
    made: list[Any] = []
    for each in items:
        append(made, each)
    return made


@stands_in_for(list)
def list_(items: Any = ()) -> Any:
    if isinstance(items, (set, frozenset)):
        refuse(_IN_SET_ORDER)
    return in_any_order(items)


@stands_in_for(tuple)
def tuple_(items: Any = ()) -> Any:
    if isinstance(items, (tuple, list, str)):
        return joined((), items)
    return frozen((), list(items))


@stands_in_for(sorted)
def sorted_(items: Any, *, key: Any = None, reverse: bool = False) -> Any:
    is_set = isinstance(items, (set, frozenset))
    made = in_any_order(items.index.members if is_set and key is None else items)
    made.sort(key=key, reverse=reverse)
    return made


def are_equal(a: Any, b: Any) -> bool:
    return len(a) == len(b) and _first_difference(a, b, len(a)) == len(a)


def in_order(relation: Any, a: Any, b: Any) -> Any:
    shorter = min(len(a), len(b))
    place = _first_difference(a, b, shorter)
    return relation(len(a), len(b)) if place == shorter else relation(item(a, place), item(b, place))


def _first_difference(a: Any, b: Any, stop: int) -> int:
    for place in range(stop):
        if item(a, place) != item(b, place):
            return place
    return stop


def is_among(wanted: Any, items: Any) -> bool:
    return any(each == wanted for each in items)
