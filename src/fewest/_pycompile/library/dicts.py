"""Dicts: an index of the keys, and the values in the same order."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .core import (
    append,
    expect,
    give_up,
    item,
    put,
    stands_in_for,
)
from .tables import Index, Set, blank_index, empty_index

_NOT_GIVEN = object()
_ADDS_A_KEY = Exception("it reads a key that a defaultdict lacks, and so changes it; write .get(key, ...)")


@dataclass(frozen=True, eq=False)
class Table:
    """What can be read of any dict."""

    index: Index
    held: Any  # beside the index's members

    def __len__(self) -> int:
        return len(self.held)

    def __iter__(self) -> Any:
        return (item(self.index.members, place) for place in self.index.places())

    def __contains__(self, key: Any) -> Any:
        return self.index.find(key) >= 0

    def __getitem__(self, key: Any) -> Any:
        place = self.index.find(key)
        return self._missing() if place < 0 else item(self.held, place)

    def _missing(self) -> Any:
        raise KeyError

    def get(self, key: Any, default: Any = None, /) -> Any:
        place = self.index.find(key)
        return default if place < 0 else item(self.held, place)

    def keys(self) -> Any:
        return Keys(self)

    def values(self) -> Any:
        return Values(self)

    def items(self) -> Any:
        return Items(self)

    @classmethod
    def model(cls, mapping: dict[Any, Any]) -> Table:
        return cls(blank_index(list(mapping)), list(mapping.values()))


class DefaultDict(Table):
    stands_for = defaultdict

    def _missing(self) -> Any:
        give_up(_ADDS_A_KEY)


class Tally(Table):
    stands_for = Counter

    def _missing(self) -> Any:
        return 0


class Dict(Table):
    stands_for = dict

    def __setitem__(self, key: Any, value: Any) -> None:
        expect(self.held, value)
        if (place := self.index.add(key)) < len(self.held):
            put(self.held, place, value)
        else:
            append(self.held, value)

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def copy(self) -> Dict:
        return Dict(self.index.copy(), self.held.copy())

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self, pairs: Any, /) -> None:
        assert isinstance(pairs, (Table, Items, tuple, list, Iterator))  # Python asks anything else for keys
        for key, value in pairs.items() if isinstance(pairs, Table) else pairs:
            self[key] = value

    def pop(self, key: Any, default: Any = _NOT_GIVEN, /) -> Any:
        if (place := self.index.find(key)) >= 0:
            self.index.drop(place)
            return self.held.pop(place)
        assert default is not _NOT_GIVEN
        return default


@dataclass(frozen=True, eq=False)
class _View:
    table: Table

    def __len__(self) -> int:
        return len(self.table)


class Keys(_View):
    stands_for: type = type({}.keys())

    def __iter__(self) -> Any:
        return iter(self.table)

    def __contains__(self, key: Any) -> bool:
        return key in self.table


class Values(_View):
    stands_for: type = type({}.values())

    def __iter__(self) -> Any:
        return (item(self.table.held, place) for place in self.table.index.places())


class Items(_View):
    stands_for: type = type({}.items())

    def __iter__(self) -> Any:
        members, held = self.table.index.members, self.table.held
        return ((item(members, place), item(held, place)) for place in self.table.index.places())


@stands_in_for(dict)
def dict_(pairs: Any = (), /) -> Dict:
    made = Dict(empty_index(), [])
    made.update(pairs)
    return made


def are_equal(a: Any, b: Any) -> bool:
    """Of two sets, or two dicts."""
    if isinstance(a, Set):
        return len(a) == len(b) and a <= b
    return len(a) == len(b) and all(key in b and b[key] == value for key, value in a.items())
