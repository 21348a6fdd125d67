"""Sets, and the index of a dict. Members keep their order of coming, and open addressing finds them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from .core import (
    address_of,
    append,
    changeable,
    code_of,
    each_part,
    expect,
    gathered,
    has_parts,
    has_tables,
    is_float,
    is_number,
    item,
    members_in_turn,
    mixed,
    put,
    refuse,
    stands_in_for,
    truncated,
    zero,
)

_FEWEST_SLOTS = 8
_LAZY = Exception("this method of a set, with an iterator,", "write set() round the iterator")


def hashed(seed: int, value: Any) -> Any:
    """Equal values get the same hash, whatever their kinds."""
    if value is None:
        return seed
    if is_number(value):
        return mixed(seed, (truncated(value) if abs(value) < 2.0**62 else 0) if is_float(value) else value)
    if isinstance(value, str):
        for letter in value:
            seed = mixed(seed, code_of(letter))
        return seed
    if isinstance(value, Set):
        assert value.is_frozen
        return mixed(seed, sum(each >> 24 for each in value.index.hashes))
    assert isinstance(value, tuple) or (has_parts(value) and not isinstance(value, (list, dict)))
    for each in each_part(lambda part: part, value) if has_parts(value) else value:
        seed = hashed(seed, each)
    return seed


@dataclass(frozen=True, eq=False)
class Index:
    stands_for: ClassVar[type] = object
    members: Any
    hashes: Any
    slots: Any  # each a member's place plus 1, or 0. At least half are free

    def find(self, wanted: Any) -> Any:
        """The member's place, or -1."""
        return item(self.slots, self._slot_of(wanted, hashed(1, wanted))) - 1

    def add(self, member: Any) -> Any:
        """Its place."""
        expect(changeable(self.members), member)
        slot = self._slot_of(member, code := hashed(1, member))
        if place := item(self.slots, slot):
            return place - 1
        append(self.members, member)
        append(self.hashes, code)
        put(self.slots, slot, len(self.members))
        if 2 * len(self.members) > len(self.slots):
            zero(self.slots, 4 * len(self.slots))
            self.fill_slots()
        return len(self.members) - 1

    def drop(self, place: int) -> None:
        del self.members[place], self.hashes[place]
        zero(self.slots, len(self.slots))
        self.fill_slots()

    def copy(self) -> Index:
        return Index(self.members.copy(), self.hashes.copy(), self.slots.copy())

    def places(self) -> Iterator[int]:
        """Python raises an error if a dict's keys change during a loop. Each drop moves the slots."""
        return self._places(len(self.members), address_of(self.slots))

    def _places(self, count: int, slots: int) -> Iterator[int]:
        for place in range(count + 1):
            assert len(self.members) == count and address_of(self.slots) == slots
            if place < count:
                yield place

    def fill_slots(self) -> None:
        slots, last = self.slots, len(self.slots) - 1
        for place in range(len(self.hashes)):
            slot = item(self.hashes, place) & last
            while item(slots, slot):
                slot = slot + 1 & last
            put(slots, slot, place + 1)

    def _slot_of(self, wanted: Any, code: int) -> int:
        slot = code & len(self.slots) - 1
        while (number := item(self.slots, slot)) and item(self.members, number - 1) != wanted:
            slot = slot + 1 & len(self.slots) - 1
        return slot


def empty_index() -> Index:
    index = Index([], [], [])
    zero(index.slots, _FEWEST_SLOTS)
    return index


@dataclass(frozen=True, eq=False)
class Set:
    stands_for: ClassVar[type] = set
    index: Index
    is_frozen: bool

    def __len__(self) -> int:
        return len(self.index.members)

    def __iter__(self) -> Any:
        return members_in_turn(self.index.members)

    def __contains__(self, member: Any) -> Any:
        return self.index.find(member) >= 0

    def __le__(self, other: Set) -> bool:
        return all(each in other for each in self.index.members)

    def __lt__(self, other: Set) -> bool:
        return len(self) < len(other) and self <= other

    def __ge__(self, other: Set) -> bool:
        return other <= self

    def __gt__(self, other: Set) -> bool:
        return other < self

    def __or__(self, other: Set) -> Set:
        assert isinstance(other, Set)
        return self.union(other)

    def __and__(self, other: Set) -> Set:
        assert isinstance(other, Set)
        if len(other) < len(self):
            return _set_of((each for each in other.index.members if each in self), self.is_frozen)
        return _set_of((each for each in self.index.members if each in other), self.is_frozen)

    def __sub__(self, other: Set) -> Set:
        assert isinstance(other, Set)
        return _set_of((each for each in self.index.members if each not in other), self.is_frozen)

    def __xor__(self, other: Set) -> Set:
        return (self - other) | (other - self)

    def __ior__(self, other: Set) -> Set:
        return self._become(self | other)

    def __iand__(self, other: Set) -> Set:
        return self._become(self & other)

    def __isub__(self, other: Set) -> Set:
        return self._become(self - other)

    def __ixor__(self, other: Set) -> Set:
        return self._become(self ^ other)

    def _become(self, other: Set) -> Set:
        if self.is_frozen:
            return other
        mine, new = self.index, other.index
        mine.members[:], mine.hashes[:], mine.slots[:] = new.members, new.hashes, new.slots
        return self

    def union(self, items: Any, /) -> Set:
        made = self.copy()
        for each in _members(items):
            made.index.add(each)
        return made

    def symmetric_difference(self, items: Any, /) -> Any:
        return self ^ _as_set(items)

    def intersection(self, items: Any, /) -> Any:
        return self & _as_set(items)

    def difference(self, items: Any, /) -> Any:
        return self - _as_set(items)

    def issubset(self, items: Any, /) -> Any:
        return self <= _as_set(items)

    def issuperset(self, items: Any, /) -> Any:
        return self >= _as_set(items)

    def isdisjoint(self, items: Any, /) -> bool:
        if isinstance(items, Set) and len(self) < len(items):
            return not any(each in items for each in self.index.members)
        return not any(each in self for each in _members(items))

    def copy(self) -> Set:
        return Set(self.index.copy(), self.is_frozen)

    def add(self, member: Any, /) -> None:
        assert not self.is_frozen
        self.index.add(member)

    def update(self, items: Any, /) -> None:
        assert not self.is_frozen
        for each in _members(items):
            self.index.add(each)

    def discard(self, member: Any, /) -> None:
        assert not self.is_frozen
        if (place := self.index.find(member)) >= 0:
            self.index.drop(place)

    def remove(self, member: Any, /) -> None:
        assert member in self
        self.discard(member)

    @staticmethod
    def model(members: set[Any] | frozenset[Any]) -> Set:
        return Set(blank_index(list(members)), isinstance(members, frozenset))


def _members(items: Any) -> Any:
    """For a caller to whom their order makes no difference."""
    return items.index.members if isinstance(items, Set) else items


def _as_set(items: Any) -> Any:
    """How much of an iterator Python would take differs between its versions."""
    if isinstance(items, Iterator):
        refuse(_LAZY)
    return items if isinstance(items, Set) else set(items)


def _set_of(items: Any, is_frozen: bool) -> Set:
    if isinstance(items, Set):
        return Set(items.index.copy(), is_frozen)
    index = empty_index()
    for each in items:
        index.add(each)
    return Set(index, is_frozen)


@stands_in_for(set)
def set_(items: Any = (), /) -> Set:
    return _set_of(gathered(items) if isinstance(items, Iterator) else items, False)


@stands_in_for(frozenset)
def frozenset_(items: Any = (), /) -> Set:
    return Set(set_(items).index, True)


# Tables from outside. Python lays each model out, and compiled code then fills in its index.


def blank_index(members: list[Any]) -> Index:
    return Index(members, [0] * len(members), [0] * (2 << len(members).bit_length()))


def fill_indexes(value: Any) -> None:
    if not has_tables(value) or value is None:
        return
    if isinstance(value, Index):
        fill_indexes(value.members)
        for place, member in enumerate(value.members):
            put(value.hashes, place, hashed(1, member))
        value.fill_slots()
    elif has_parts(value):
        each_part(fill_indexes, value)
    else:
        for each in value:
            fill_indexes(each)
