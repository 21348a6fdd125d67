"""Tuples and lists, and what strings share with them."""

from __future__ import annotations

import sys
from collections import deque
from dataclasses import dataclass
from typing import Any, ClassVar

from ..refusal import SORT_IT
from .core import (
    append,
    as_index,
    built,
    changeable,
    clamped,
    frozen,
    gathered,
    has_tables,
    is_unordered,
    item,
    iterated,
    joined,
    keep,
    listed,
    place_in,
    put,
    refuse,
    stands_in_for,
    view,
)

_IN_SET_ORDER = Exception("a tuple, a list or text in a set's own order", SORT_IT)
_PARTLY_ORDERED = Exception("sorting sets, which have no one order,", "sort tuples of their members")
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
        step = as_index(self.step)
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
        return built(self, len(self) * max(0, as_index(times)), lambda place: item(self, place % len(self)))

    __rmul__ = __mul__

    def index(self: Any, wanted: Any, start: int = 0, stop: int = sys.maxsize, /) -> Any:
        first, _, count = Slice(as_index(start), as_index(stop), None).within(len(self))
        for place in range(first, first + count):
            if item(self, place) == wanted:
                return place
        raise ValueError

    def count(self: Any, wanted: Any, /) -> int:
        return sum(1 for each in self if each == wanted)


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
        length, new = len(self), list(value)
        assert len(self) == length
        rest = new + self[first + count :]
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

    def append(self, value: Any, /) -> None:
        append(changeable(self), value)

    def extend(self, more: Any, /) -> None:
        for each in listed(more) if isinstance(more, list) else more:  # a list may be this one
            append(changeable(self), each)

    def insert(self: Any, index: int, value: Any, /) -> None:
        self[as_index(index) : index] = (value,)

    def pop(self: Any, index: int = -1, /) -> Any:
        value = self[as_index(index)]
        del self[index]
        return value

    def remove(self: Any, value: Any, /) -> None:
        del self[self.index(value)]

    def clear(self) -> None:
        keep(changeable(self), 0, 0)

    def copy(self) -> Any:
        return listed(self)

    def reverse(self: Any) -> None:
        for place in range(len(self) // 2):
            self[place], self[~place] = self[~place], self[place]

    def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
        """While Python works out the keys, the list is empty."""
        values = listed(changeable(self))
        self.clear()
        _sort(values, key, reverse)
        assert not self
        self.extend(values)


def _sort(values: Any, key: Any, reverse: bool) -> None:
    """By insertion, which is stable, and the quickest way for the few items of a state."""
    ranks = values if key is None else [key(each) for each in values]
    if has_tables(ranks):
        refuse(_PARTLY_ORDERED)
    for taken in range(1, len(values)):
        value, rank, place = item(values, taken), item(ranks, taken), taken
        while place and (
            item(ranks, place - 1) < rank if as_index(reverse) else rank < item(ranks, place - 1)
        ):
            put(values, place, item(values, place - 1))
            if key is not None:
                put(ranks, place, item(ranks, place - 1))
            place -= 1
        put(values, place, value)
        put(ranks, place, rank)


@dataclass(frozen=True, eq=False)
class Queue:
    stands_for: ClassVar[type] = deque
    items: Any
    pops: Any  # an item for each so far

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Any:
        return self._each(len(self.items), len(self.pops))

    def _each(self, count: int, pops: int) -> Any:
        """Python raises an error if a deque changes during a loop."""
        for place in range(count + 1):
            assert len(self.items) == count and len(self.pops) == pops
            if place < count:
                yield item(self.items, place)

    def __getitem__(self, index: int) -> Any:
        return self.items[as_index(index)]

    def append(self, value: Any, /) -> None:
        append(self.items, value)

    def appendleft(self, value: Any, /) -> None:
        self.items.insert(0, value)

    def extend(self, more: Any, /) -> None:
        self.items.extend(more)

    def pop(self) -> Any:
        append(self.pops, ())
        return self.items.pop()

    def popleft(self) -> Any:
        append(self.pops, ())
        value = self.items[0]
        keep(self.items, 1, len(self.items) - 1)
        return value


@stands_in_for(deque)
def deque_(items: Any = (), /) -> Queue:
    return Queue(list(items), [])


@stands_in_for(list)
def list_(items: Any = (), /) -> Any:
    items = iterated(items)
    if isinstance(items, (tuple, list, str)):
        return listed(items)
    if is_unordered(items):
        refuse(_IN_SET_ORDER)
    made: list[Any] = []
    for each in items:
        append(made, each)
    return made


@stands_in_for(tuple)
def tuple_(items: Any = (), /) -> Any:
    if isinstance(items, (tuple, list, str)):
        return joined((), items)
    return frozen((), list(items))


@stands_in_for(sorted)
def sorted_(items: Any, /, *, key: Any = None, reverse: bool = False) -> Any:
    """Without a key, only equal items tie, so the order that they came in leaves no trace."""
    made = gathered(items) if key is None else list(items)
    _sort(made, key, reverse)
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
