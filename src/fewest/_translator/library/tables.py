"""Sets and dicts. Members stay in the order of their coming, and an open-addressing index finds them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

from .core import (
    append,
    changeable,
    code_of,
    each_part,
    expect,
    give_up,
    has_parts,
    has_tables,
    is_float,
    item,
    mixed,
    note_set_order,
    put,
    stands_in_for,
    truncated,
    zero,
)

_FEWEST_SLOTS = 8
_NOT_GIVEN = object()
_ANY_MEMBER = Exception("it pops one of a set's several members")


def hashed(seed: int, value: Any) -> Any:
    """Equal values get the same hash, whatever their kinds."""
    if value is None:
        return seed
    if isinstance(value, (int, float)):
        return mixed(seed, (truncated(value) if abs(value) < 2.0**62 else 0) if is_float(value) else value)
    if isinstance(value, str):
        for letter in value:
            seed = mixed(seed, code_of(letter))
        return seed
    if isinstance(value, Set):
        assert value.is_frozen
        return mixed(seed, sum(each >> 24 for each in value.index.hashes))
    assert not isinstance(value, (list, dict))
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


def _empty_index() -> Index:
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
        note_set_order(self.index.members)
        return self.index.members

    def __contains__(self, member: Any) -> Any:
        return self.index.find(member) >= 0

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Set) and len(self) == len(other) and self <= other

    def __le__(self, other: Set) -> bool:
        return all(each in other for each in self.index.members)

    def __lt__(self, other: Set) -> bool:
        return len(self) < len(other) and self <= other

    def __ge__(self, other: Set) -> bool:
        return other <= self

    def __gt__(self, other: Set) -> bool:
        return other < self

    def __or__(self, other: Set) -> Set:
        return self.union(other)

    def __and__(self, other: Set) -> Set:
        if len(other) < len(self):
            return _set_of((each for each in other.index.members if each in self), self.is_frozen)
        return _set_of((each for each in self.index.members if each in other), self.is_frozen)

    def __sub__(self, other: Set) -> Set:
        return _set_of((each for each in self.index.members if each not in other), self.is_frozen)

    def __xor__(self, other: Set) -> Set:
        return (self - other) | (other - self)

    def __ior__(self, other: Set) -> Set:
        return self | other if self.is_frozen else self._become(self | other)

    def __iand__(self, other: Set) -> Set:
        return self & other if self.is_frozen else self._become(self & other)

    def __isub__(self, other: Set) -> Set:
        return self - other if self.is_frozen else self._become(self - other)

    def __ixor__(self, other: Set) -> Set:
        return self ^ other if self.is_frozen else self._become(self ^ other)

    def _become(self, other: Set) -> Set:
        mine, new = self.index, other.index
        mine.members[:], mine.hashes[:], mine.slots[:] = new.members, new.hashes, new.slots
        return self

    def union(self, items: Any) -> Set:
        made = self.copy()
        for each in _members(items):
            made.index.add(each)
        return made

    def symmetric_difference(self, items: Any) -> Any:
        return self ^ _as_set(items)

    def intersection(self, items: Any) -> Any:
        return self & _as_set(items)

    def difference(self, items: Any) -> Any:
        return self - _as_set(items)

    def issubset(self, items: Any) -> Any:
        return self <= _as_set(items)

    def issuperset(self, items: Any) -> bool:
        return all(each in self for each in _members(items))

    def isdisjoint(self, items: Any) -> bool:
        if isinstance(items, Set) and len(self) < len(items):
            return not any(each in items for each in self.index.members)
        return not any(each in self for each in _members(items))

    def copy(self) -> Set:
        return Set(self.index.copy(), self.is_frozen)

    def add(self, member: Any) -> None:
        assert not self.is_frozen
        self.index.add(member)

    def update(self, items: Any) -> None:
        for each in _members(items):
            self.add(each)

    def discard(self, member: Any) -> None:
        assert not self.is_frozen
        if (place := self.index.find(member)) >= 0:
            self.index.drop(place)

    def remove(self, member: Any) -> None:
        assert member in self
        self.discard(member)

    def pop(self) -> Any:
        if len(self) > 1:
            give_up(_ANY_MEMBER)
        member = self.index.members[0]
        self.discard(member)
        return member


def _members(items: Any) -> Any:
    return items.index.members if isinstance(items, Set) else items


def _as_set(items: Any) -> Any:
    return items if isinstance(items, Set) else set(items)


def _set_of(items: Any, is_frozen: bool) -> Set:
    if isinstance(items, Set):
        return Set(items.index.copy(), is_frozen)
    index = _empty_index()
    for each in items:
        index.add(each)
    return Set(index, is_frozen)


@stands_in_for(set)
def set_(items: Any = ()) -> Set:
    return _set_of(items, False)


@stands_in_for(frozenset)
def frozenset_(items: Any = ()) -> Set:
    return _set_of(items, True)


@dataclass(frozen=True, eq=False)
class Dict:
    stands_for: ClassVar[type] = dict
    index: Index
    held: Any  # beside the index's members
    default: Any  # what a missing key gives, in a tuple; or None

    def __len__(self) -> int:
        return len(self.held)

    def __iter__(self) -> Any:
        return self.index.members

    def __contains__(self, key: Any) -> Any:
        return self.index.find(key) >= 0

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, Dict) or len(self) != len(other):
            return False
        return all(key in other and other[key] == value for key, value in self.items())

    def __getitem__(self, key: Any) -> Any:
        place = self.index.find(key)
        return self.default[0] if place < 0 else item(self.held, place)

    def __setitem__(self, key: Any, value: Any) -> None:
        expect(self.held, value)
        if (place := self.index.add(key)) < len(self.held):
            put(self.held, place, value)
        else:
            append(self.held, value)

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def get(self, key: Any, default: Any = None) -> Any:
        place = self.index.find(key)
        return default if place < 0 else item(self.held, place)

    def keys(self) -> Any:
        return Keys(self.index, True)

    def values(self) -> Any:
        return View(self.held)

    def items(self) -> Any:
        return View(list(zip(self.index.members, self.held)))  # noqa: B905

    def copy(self) -> Dict:
        return Dict(self.index.copy(), self.held.copy(), self.default)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self, pairs: Any) -> None:
        for key, value in pairs.items() if isinstance(pairs, Dict) else pairs:
            self[key] = value

    def pop(self, key: Any, default: Any = _NOT_GIVEN) -> Any:
        if (place := self.index.find(key)) >= 0:
            self.index.drop(place)
            return self.held.pop(place)
        assert default is not _NOT_GIVEN
        return default


@dataclass(frozen=True, eq=False)
class Keys(Set):
    stands_for: ClassVar[type] = type({}.keys())

    def __iter__(self) -> Any:
        return self.index.members


@dataclass(frozen=True, eq=False)
class View:
    stands_for: ClassVar[type] = type({}.values())
    items: Any

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Any]:
        return self.items  # type: ignore[no-any-return]

    def __eq__(self, other: Any) -> bool:
        raise NotImplementedError  # items compare as sets do, and values never


@stands_in_for(dict)
def dict_(pairs: Any = ()) -> Dict:
    made = Dict(_empty_index(), [], None)
    made.update(pairs)
    return made


# Tables from outside. Python lays them out, and compiled code then fills in each index.


def model_of_set(members: set[Any] | frozenset[Any]) -> Set:
    return Set(_blank_index(list(members)), isinstance(members, frozenset))


def model_of_dict(mapping: dict[Any, Any]) -> Dict:
    factory = int if isinstance(mapping, Counter) else getattr(mapping, "default_factory", None)
    return Dict(_blank_index(list(mapping)), list(mapping.values()), factory and (factory(),))


def _blank_index(members: list[Any]) -> Index:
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
