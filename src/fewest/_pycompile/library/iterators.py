"""Ranges, and the built-ins and itertools that go through items."""

from __future__ import annotations

import functools
import itertools
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from ..refusal import SORT_IT
from .core import (
    append,
    as_index,
    built,
    count_a_turn,
    each_part,
    gathered,
    is_float,
    is_only,
    is_unordered,
    item,
    iterated,
    put,
    refuse,
    stands_in_for,
)
from .sequences import Slice

_NOT_GIVEN = object()
_NOT_A_SEQUENCE = Exception(
    "reversed() of this, or zip() with this after its first argument,", "write list() round it"
)
_ORDERED_SUM = Exception("a sum of more than ints over a set", SORT_IT)
_MIXED_SUM = Exception("a sum of floats with a start, or with other numbers,", "add them up in a loop")
_SUM_KEEPS_ERRORS = sys.version_info >= (3, 12)


@dataclass(frozen=True, eq=False)
class Range:
    stands_for: ClassVar[type] = range
    start: int
    stop: int
    step: int

    def __iter__(self) -> Iterator[int]:
        number = self.start
        while number < self.stop if self.step > 0 else number > self.stop:
            yield number
            number += self.step

    def __len__(self) -> int:
        return max(0, -((self.start - self.stop) // self.step))

    def __contains__(self, number: Any) -> Any:
        number = as_index(number)
        is_within = self.start <= number < self.stop if self.step > 0 else self.stop < number <= self.start
        return is_within and (number - self.start) % self.step == 0

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, Slice):
            first, step, count = index.within(len(self))
            start = self.start + first * self.step
            return Range(start, start + count * step * self.step, step * self.step)
        index = as_index(index)
        assert -len(self) <= index < len(self)
        return self.start + self.step * (index + len(self) if index < 0 else index)


@stands_in_for(range)
def range_(first: int, stop: Any = _NOT_GIVEN, step: int = 1, /) -> Range:
    assert step != 0
    if stop is _NOT_GIVEN:
        return Range(0, as_index(first), 1)
    return Range(as_index(first), as_index(stop), as_index(step))


# Going through items


@stands_in_for(iter)
def iter_(items: Any, /) -> Iterator[Any]:
    return (each for each in items)


@stands_in_for(next)
def next_(items: Any, default: Any = _NOT_GIVEN, /) -> Any:
    assert isinstance(items, Iterator)
    for each in items:
        return each
    assert default is not _NOT_GIVEN
    return default


@stands_in_for(enumerate)
def enumerate_(items: Any, /, start: int = 0) -> Iterator[tuple[int, Any]]:
    start = as_index(start)
    for each in items:
        yield start, each
        start += 1


@stands_in_for(reversed)
def reversed_(items: Any, /) -> Iterator[Any]:
    return (items[place] for place in range(len(_indexed(items)) - 1, -1, -1))


@stands_in_for(zip)
def zip_(items: Any, /, *others: Any, strict: bool = False) -> Iterator[Any]:
    """Only the first can be lazy, since a generator's code is written round its consumer's."""
    rows, place = each_part(_indexed, others), 0
    for each in items:
        if any(each_part(lambda row: place >= len(row), rows)):  # noqa: B023
            assert not strict
            return
        yield (each, *each_part(lambda row: row[place], rows))  # noqa: B023
        place += 1
    assert not strict or all(each_part(lambda row: place == len(row), rows))


def _indexed(items: Any) -> Any:
    return items if isinstance(items, (tuple, list, str, range)) else refuse(_NOT_A_SEQUENCE)


@stands_in_for(map)
def map_(function: Any, items: Any, /, *others: Any) -> Iterator[Any]:
    if others:
        return (function(*row) for row in zip(items, *others))  # noqa: B905
    return (function(each) for each in items)


@stands_in_for(filter)
def filter_(function: Any, items: Any, /) -> Iterator[Any]:
    return (each for each in items if (each if function is None else function(each)))


# Summing them up. Of a set, every member is looked at, so that no order could raise an error that this misses


def _in_any_order(items: Any) -> Any:
    items = iterated(items)
    return gathered(items) if is_unordered(items) else items


@stands_in_for(any)
def any_(items: Any, /) -> bool:
    for each in _in_any_order(items):  # noqa: SIM110
        if each:
            return True
    return False


@stands_in_for(all)
def all_(items: Any, /) -> bool:
    for each in _in_any_order(items):  # noqa: SIM110
        if not each:
            return False
    return True


@stands_in_for(sum)
def sum_(items: Any, /, start: Any = 0) -> Any:
    """From 3.12 on, Python keeps what each sum of floats loses (Neumaier's method)."""
    items, total, lost = iterated(items), start, 0.0
    for each in _in_any_order(items):
        before, total = total, total + each
        if is_unordered(items) and not is_only(total, int):
            refuse(_ORDERED_SUM)
        if _SUM_KEEPS_ERRORS and is_float(total):
            if not is_only(each, float) or not is_only(start, int) or start:
                refuse(_MIXED_SUM)
            if abs(total) < math.inf:
                lost += (before - total) + each if abs(before) >= abs(each) else (each - total) + before
    return total + lost if _SUM_KEEPS_ERRORS and is_float(total) and lost else total


@stands_in_for(min)
def min_(*values: Any, key: Any = None, default: Any = _NOT_GIVEN) -> Any:
    if len(values) == 2 and key is None:
        return values[1] if values[1] < values[0] else values[0]
    return _best(values, key, default, lambda rank, best: rank < best)


@stands_in_for(max)
def max_(*values: Any, key: Any = None, default: Any = _NOT_GIVEN) -> Any:
    if len(values) == 2 and key is None:
        return values[1] if values[1] > values[0] else values[0]
    return _best(values, key, default, lambda rank, best: rank > best)


def _best(values: Any, key: Any, default: Any, beats: Any) -> Any:
    items, best = iterated(values[0] if len(values) == 1 else values), None
    for each in sorted(items) if key is None and is_unordered(items) else items:
        rank = each if key is None else key(each)
        if best is None or beats(rank, best[0]):
            best = rank, each
    if best is not None:
        return best[1]
    assert default is not _NOT_GIVEN
    return default


@stands_in_for(functools.reduce)
def reduce(function: Any, items: Any, initial: Any = _NOT_GIVEN, /) -> Any:
    so_far = None if initial is _NOT_GIVEN else (initial,)
    for each in items:
        so_far = (each,) if so_far is None else (function(so_far[0], each),)
    assert so_far is not None
    return so_far[0]


# itertools


@stands_in_for(itertools.count)
def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    assert is_only(start, int) and is_only(step, int)
    while True:
        count_a_turn()
        yield start
        start += step


@stands_in_for(itertools.chain)
def chain(*parts: Any) -> Iterator[Any]:
    return from_iterable(parts)


def from_iterable(items: Any) -> Iterator[Any]:
    for part in items:
        yield from part


@stands_in_for(itertools.pairwise)
def pairwise(items: Any, /) -> Iterator[Any]:
    last = None
    for each in items:
        if last is not None:
            yield last[0], each
        last = (each,)


@stands_in_for(itertools.accumulate)
def accumulate(items: Any, /) -> Iterator[Any]:
    last = None
    for each in items:
        last = (each if last is None else last[0] + each,)
        yield last[0]


@stands_in_for(itertools.takewhile)
def takewhile(holds: Any, items: Any, /) -> Iterator[Any]:
    for each in items:
        if not holds(each):
            return
        yield each


@stands_in_for(itertools.product)
def product(*pools: Any, repeat: int = 1) -> Iterator[Any]:
    kept = each_part(lambda pool: pool if isinstance(pool, (tuple, str, range)) else list(pool), pools)
    return _product(kept, kept, repeat - 1)


def _product(pools: Any, every: Any, repeats: int) -> Iterator[Any]:
    if pools:
        for first in pools[0]:
            for rest in _product(pools[1:], every, repeats):
                yield (first, *rest)
    elif repeats > 0:
        yield from _product(every, every, repeats - 1)
    else:
        assert repeats == 0
        yield ()


@stands_in_for(itertools.combinations)
def combinations(items: Any, /, r: int) -> Iterator[Any]:
    return _combinations(list(items), as_index(r))


def _combinations(pool: Any, r: int) -> Iterator[Any]:
    places = built([], r, lambda place: place)
    while r <= len(pool):
        yield _picked(pool, places, r)
        last = r - 1
        while last >= 0 and item(places, last) == last + len(pool) - r:
            last -= 1
        if last < 0:
            return
        following = item(places, last) + 1 - last
        for place in range(last, r):
            put(places, place, following + place)


@stands_in_for(itertools.permutations)
def permutations(items: Any, /, r: Any = None) -> Iterator[Any]:
    pool = list(items)
    return _permutations(pool, len(pool) if r is None else as_index(r))


def _permutations(pool: Any, size: int) -> Iterator[Any]:
    assert size >= 0
    places: list[int] = []
    candidate = 0
    while size <= len(pool):
        count_a_turn()
        if len(places) == size:
            yield _picked(pool, places, size)
        elif candidate < len(pool):
            if candidate not in places:
                append(places, candidate)
                candidate = -1
            candidate += 1
            continue
        if not places:
            return
        candidate = places.pop() + 1


def _picked(pool: Any, places: Any, size: int) -> Any:
    return built((), size, lambda place: item(pool, item(places, place)))
