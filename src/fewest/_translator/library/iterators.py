"""Ranges, and the built-ins and itertools that go through items."""

from __future__ import annotations

import functools
import itertools
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from .core import append, built, count_a_turn, each_part, give_up, is_float, item, put, stands_in_for
from .sequences import Slice, in_any_order

_NOT_GIVEN = object()
_ANY_MEMBER = Exception("it takes the first of a set's several members")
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

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, range) and list(self) == list(other)

    def __contains__(self, number: int) -> bool:
        is_within = self.start <= number < self.stop if self.step > 0 else self.stop < number <= self.start
        return is_within and (number - self.start) % self.step == 0

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, Slice):
            first, step, count = index.within(len(self))
            start = self.start + first * self.step
            return Range(start, start + count * step * self.step, step * self.step)
        assert -len(self) <= index < len(self)
        return self.start + self.step * (index + len(self) if index < 0 else index)


@stands_in_for(range)
def range_(first: int, stop: Any = None, step: int = 1) -> Range:
    assert step != 0
    # The operator turns away all but ints.
    return Range(0, first | 0, 1) if stop is None else Range(first | 0, stop | 0, step | 0)


# Going through items


@stands_in_for(iter)
def iter_(items: Any) -> Iterator[Any]:
    if isinstance(items, (set, frozenset)) and len(items) > 1:
        give_up(_ANY_MEMBER)
    yield from items


@stands_in_for(next)
def next_(items: Any, default: Any = _NOT_GIVEN) -> Any:
    for each in items:
        return each
    assert default is not _NOT_GIVEN
    return default


@stands_in_for(enumerate)
def enumerate_(items: Any, start: int = 0) -> Iterator[tuple[int, Any]]:
    for each in items:
        yield start, each
        start += 1


@stands_in_for(reversed)
def reversed_(items: Any) -> Iterator[Any]:
    items = _indexed(items)
    for place in range(len(items) - 1, -1, -1):
        yield items[place]


@stands_in_for(zip)
def zip_(first: Any, *others: Any, strict: bool = False) -> Iterator[Any]:
    rows, place = each_part(_indexed, others), 0
    for each in first:
        if any(each_part(lambda row: place >= len(row), rows)):  # noqa: B023
            assert not strict
            return
        yield (each, *each_part(lambda row: row[place], rows))  # noqa: B023
        place += 1
    assert not strict or all(each_part(lambda row: place == len(row), rows))


def _indexed(items: Any) -> Any:
    return items if isinstance(items, (tuple, list, str, range)) else list(items)


@stands_in_for(map)
def map_(function: Any, items: Any, *others: Any) -> Iterator[Any]:
    if others:
        yield from (function(*row) for row in zip(items, *others))  # noqa: B905
    else:
        yield from (function(each) for each in items)


@stands_in_for(filter)
def filter_(function: Any, items: Any) -> Iterator[Any]:
    for each in items:
        if each if function is None else function(each):
            yield each


# Summing them up


@stands_in_for(any)
def any_(items: Any) -> bool:
    for each in items:  # noqa: SIM110
        if each:
            return True
    return False


@stands_in_for(all)
def all_(items: Any) -> bool:
    for each in items:  # noqa: SIM110
        if not each:
            return False
    return True


@stands_in_for(sum)
def sum_(items: Any, start: Any = 0) -> Any:
    """From 3.12 on, Python keeps what each sum of floats loses (Neumaier's method)."""
    lost = 0.0
    for each in items:
        total = start + each
        if _SUM_KEEPS_ERRORS and is_float(total):
            lost += (start - total) + each if abs(start) >= abs(each) else (each - total) + start
        start = total
    return start + lost if _SUM_KEEPS_ERRORS and is_float(start) and lost and lost - lost == 0 else start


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
    best = None
    for each in values[0] if len(values) == 1 else values:
        rank = each if key is None else key(each)
        if best is None or beats(rank, best[0]):
            best = rank, each
    if best is not None:
        return best[1]
    assert default is not _NOT_GIVEN
    return default


@stands_in_for(functools.reduce)
def reduce(function: Any, items: Any, initial: Any = _NOT_GIVEN) -> Any:
    so_far = None if initial is _NOT_GIVEN else (initial,)
    for each in items:
        so_far = (each,) if so_far is None else (function(so_far[0], each),)
    assert so_far is not None
    return so_far[0]


# itertools


@stands_in_for(itertools.count)
def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        count_a_turn()
        yield start
        start += step


@stands_in_for(itertools.chain)
def chain(*parts: Any) -> Iterator[Any]:
    return from_iterable(parts)


@stands_in_for(itertools.chain.from_iterable)
def from_iterable(parts: Any) -> Iterator[Any]:
    for part in parts:
        yield from part


@stands_in_for(itertools.pairwise)
def pairwise(items: Any) -> Iterator[Any]:
    last = None
    for each in items:
        if last is not None:
            yield last[0], each
        last = (each,)


@stands_in_for(itertools.accumulate)
def accumulate(items: Any) -> Iterator[Any]:
    last = None
    for each in items:
        last = (each if last is None else last[0] + each,)
        yield last[0]


@stands_in_for(itertools.takewhile)
def takewhile(holds: Any, items: Any) -> Iterator[Any]:
    for each in items:
        if not holds(each):
            return
        yield each


@stands_in_for(itertools.product)
def product(*pools: Any, repeat: int = 1) -> Iterator[Any]:
    kept = each_part(
        lambda pool: pool if isinstance(pool, (tuple, str, range)) else in_any_order(pool), pools
    )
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
def combinations(items: Any, r: int) -> Iterator[Any]:
    pool, places = in_any_order(items), built([], r, lambda place: place)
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
def permutations(items: Any, r: Any = None) -> Iterator[Any]:
    pool = in_any_order(items)
    places: list[int] = []
    size, candidate = len(pool) if r is None else r, 0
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
