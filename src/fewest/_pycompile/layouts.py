"""How states are packed, which is learned from samples. Packed states sort as the states do.

    (3, ("a", "c"))     | 3 | 1 | a | 1 | c | 0 | 0 | 0 ...     most significant bit first
                              ^ a row of varying length has a bit before each item

A shape's `write` runs both in Python and compiled, `read` only compiled, and `read_all` only in Python.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

from .._model.errors import FewestError
from .classes import (
    described,
    field_names,
    fields_of,
    is_bare_tuple,
    is_number_class,
    is_record_class,
    is_text_class,
)
from .code import GREATEST, LEAST
from .library.core import Name, as_record, built, each_part, letter_of, typed
from .numbers import is_truth_class
from .refusal import RefusalError

LONGEST_FIXED = 8  # a longer tuple of like items is a row, whose items share one shape
_MOST_WORDS = 1024
_WHAT_STATES_HOLD = "make it of ints, text, None, tuples, named tuples and frozensets"


class MisfitError(Exception):
    pass


class OtherTypesError(FewestError):
    """Compiled code may put ints of these types in a state, which the samples did not show."""

    def __init__(self, types: frozenset[type]) -> None:
        self.types = types


class Room(NamedTuple):
    """What a shape is to hold beyond its samples."""

    spare: int  # more bits for each int
    longer: int  # doublings of each row's length
    types: frozenset[type]  # of ints


class Bits:
    def __init__(self, words: int, is_strict: bool) -> None:
        """Unless it `is_strict`, a state may be unpacked as one that is only equal to it, as 1 is to True."""
        self.size, self.number, self._is_strict = 64 * words, 0, is_strict

    def is_int_for(self, shape: Whole, value: Any) -> bool:
        return type(value) in shape.types or (not self._is_strict and _is_int_class(type(value)))

    def is_a(self, cls: type, value: Any) -> bool:
        are_tuples = issubclass(cls, tuple) and isinstance(value, tuple)
        return can_stand_for(cls, type(value)) or (are_tuples and not self._is_strict)

    def put(self, at: int, count: int, least: int, number: int) -> None:
        if (field := int(number) - least) >> count:
            raise MisfitError
        self.number |= field << self.size - at - count


class Columns:
    """The same fields, of a whole array of states."""

    def __init__(self, states: Any) -> None:
        self.states = states

    def get(self, at: int, count: int, least: int) -> Any:
        word, offset = divmod(at, 64)
        upper = self.states[:, word] << offset
        if offset + count > 64:
            upper |= self.states[:, word + 1] >> 64 - offset
        return (upper >> 64 - count).view("i8") + least


class Shape(ABC):
    bits: int

    @abstractmethod
    def widened(self, room: Room) -> Shape: ...

    @abstractmethod
    def write(self, bits: Any, at: int, value: Any) -> None: ...

    @abstractmethod
    def read(self, bits: Any, at: int) -> Any: ...

    @abstractmethod
    def read_all(self, columns: Columns, at: int) -> list[Any]: ...


class Unseen(Shape):
    """Of the items of a row that was always empty, or of what was always None."""

    bits = 0

    def widened(self, room: Room) -> Shape:
        return self

    def write(self, bits: Any, at: int, value: Any) -> None:
        raise MisfitError

    def read(self, bits: Any, at: int) -> Any:
        raise MisfitError

    def read_all(self, columns: Columns, at: int) -> list[Any]:
        return [None] * len(columns.states)


class Whole(Shape):
    """An int or a truth value, of any of some types; or a letter."""

    def __init__(self, types: frozenset[type], low: int, high: int, spare: int = 0) -> None:
        self.types, self.is_letter, self._low, self._high = types, str in types, low, high
        self.cls = str if self.is_letter else bool if all(map(is_truth_class, types)) else int
        self.bits = min(64, max(1, (high - low).bit_length()) + spare)
        centred = low - ((1 << self.bits) - 1 - (high - low)) // 2
        self.least = min(max(centred, 0 if low >= 0 else LEAST), GREATEST + 1 - (1 << self.bits))

    def widened(self, room: Room) -> Shape:
        most = {int: 64, str: max(0, 7 - self.bits), bool: 0}[self.cls]
        types = self.types if self.is_letter else self.types | room.types
        return Whole(types, 0 if self.cls is bool else self._low, self._high, min(room.spare, most))

    def write(self, bits: Any, at: int, value: Any) -> None:
        if self.is_letter and isinstance(value, str) and len(value) == 1:
            bits.put(at, self.bits, self.least, ord(value))
        elif not self.is_letter and bits.is_int_for(self, value):
            bits.put(at, self.bits, self.least, value)
        else:
            raise MisfitError

    def read(self, bits: Any, at: int) -> Any:
        number = bits.get(at, self.bits, self.least)
        return letter_of(number) if self.is_letter else typed(self, number)

    def read_all(self, columns: Columns, at: int) -> list[Any]:
        numbers: list[Any] = columns.get(at, self.bits, self.least).tolist()
        return numbers if self.cls is int else list(map(chr if self.cls is str else bool, numbers))


class Optional(Shape):
    def __init__(self, inner: Shape) -> None:
        self.inner, self.bits = inner, 1 + inner.bits

    def widened(self, room: Room) -> Shape:
        return Optional(self.inner.widened(room))

    def write(self, bits: Any, at: int, value: Any) -> None:
        if value is not None:
            bits.put(at, 1, 0, 1)
            self.inner.write(bits, at + 1, value)

    def read(self, bits: Any, at: int) -> Any:
        return self.inner.read(bits, at + 1) if bits.get(at, 1, 0) else None

    def read_all(self, columns: Columns, at: int) -> list[Any]:
        pairs = zip(columns.get(at, 1, 0).tolist(), self.inner.read_all(columns, at + 1), strict=True)
        return [value if is_there else None for is_there, value in pairs]


class _Field:
    def __init__(self, shape: Shape, offset: int, name: Any) -> None:
        self.shape, self.offset, self.name = shape, offset, name


class Fixed(Shape):
    """A tuple, a named tuple or a frozen dataclass."""

    def __init__(self, cls: Any, parts: Sequence[Shape]) -> None:
        self.cls, self.is_tuple, self.bits = cls, issubclass(cls, tuple), sum(part.bits for part in parts)
        names: Any = range(len(parts)) if self.is_tuple else map(Name, field_names(cls))
        self.fields = tuple(map(_Field, parts, accumulate((part.bits for part in parts), initial=0), names))

    def widened(self, room: Room) -> Shape:
        return Fixed(self.cls, [field.shape.widened(room) for field in self.fields])

    def write(self, bits: Any, at: int, value: Any) -> None:
        if not bits.is_a(self.cls, value):
            raise MisfitError
        if self.is_tuple and len(value) != len(self.fields):
            raise MisfitError
        for field in self.fields:
            part = value[field.name] if self.is_tuple else getattr(value, field.name)
            field.shape.write(bits, at + field.offset, part)

    def read(self, bits: Any, at: int) -> Any:
        return as_record(
            self.cls, each_part(lambda field: field.shape.read(bits, at + field.offset), self.fields)
        )

    def read_all(self, columns: Columns, at: int) -> list[Any]:
        parts = [field.shape.read_all(columns, at + field.offset) for field in self.fields]
        if not parts:
            return [self.cls()] * len(columns.states)
        if self.is_tuple:
            return list(zip(*parts, strict=True) if self.cls is tuple else map(self.cls, *parts))
        names = field_names(self.cls)
        return [self.cls(**dict(zip(names, row, strict=True))) for row in zip(*parts, strict=True)]


class Row(Shape):
    """A tuple, a string or a frozenset, of like items."""

    def __init__(self, cls: Any, item: Shape, longest: int, *, is_ragged: bool) -> None:
        self.cls, self.item, self.longest, self.marks = cls, item, longest, int(is_ragged)
        self.stride = self.marks + item.bits
        self.bits = longest * self.stride

    def widened(self, room: Room) -> Shape:
        longest = (self.longest + self.marks) << room.longer if self.marks else self.longest
        return Row(self.cls, self.item.widened(room), longest, is_ragged=bool(self.marks))

    def write(self, bits: Any, at: int, value: Any) -> None:
        if not (bits.is_a(tuple, value) if self.cls is tuple else isinstance(value, self.cls)):
            raise MisfitError
        if len(value) > self.longest or (not self.marks and len(value) < self.longest):
            raise MisfitError
        items = sorted(value) if self.cls is frozenset else value
        for place in range(len(items) if self.marks else self.longest):
            if self.marks:
                bits.put(at + place * self.stride, 1, 0, 1)
            self.item.write(bits, at + place * self.stride + self.marks, items[place])

    def read(self, bits: Any, at: int) -> Any:
        count = 0 if self.marks else self.longest
        while self.marks and count < self.longest and bits.get(at + count * self.stride, 1, 0):
            count += 1
        like, first = "" if self.cls is str else (), at + self.marks
        items = built(like, count, lambda place: self.item.read(bits, first + place * self.stride))
        return frozenset(items) if self.cls is frozenset else items

    def read_all(self, columns: Columns, at: int) -> list[Any]:
        starts = range(at, at + self.bits, self.stride)
        rows: Any = zip(*(self.item.read_all(columns, start + self.marks) for start in starts), strict=True)
        if self.marks:
            lengths: Any = sum(columns.get(start, 1, 0) for start in starts)
            rows = (row[:length] for row, length in zip(rows, lengths.tolist(), strict=True))
        return list(map("".join if self.cls is str else self.cls, rows))


def can_stand_for(cls: type, other: type) -> bool:
    return other is cls or (cls is tuple and is_bare_tuple(other))


def _is_int_class(cls: type) -> bool:
    return is_number_class(cls) and not issubclass(cls, float)


def shape_of(values: Sequence[Any], *, is_in_a_set: bool = False) -> Shape:
    """The tightest that holds them all."""
    types = {str if is_text_class(each) else each for each in set(map(type, values))}
    if not types:
        return Unseen()
    if type(None) in types:
        return Optional(shape_of([value for value in values if value is not None], is_in_a_set=is_in_a_set))
    if all(map(_is_int_class, types)):
        low, high = min(map(int, values)), max(map(int, values))
        if low < LEAST or high > GREATEST:
            raise RefusalError(
                "a state with a number that does not fit in 64 bits", "split it into smaller ones"
            )
        return Whole(frozenset(types), low, high)
    for each in types:
        if not (each in (tuple, str, frozenset) or _is_int_class(each) or is_record_class(each)):
            raise RefusalError(f"a state that holds {described(each)}", _WHAT_STATES_HOLD)
    if len(types) > 1 and not all(map(is_bare_tuple, types)):
        mixture = " or ".join(sorted(map(described, types)))
        raise RefusalError(f"a state in which one place holds {mixture}", "keep each place to one type")
    cls = tuple if len(types) > 1 else types.pop()
    if cls is frozenset and is_in_a_set:  # a set's members are packed in sorted order, and sets have none
        raise RefusalError("a state with a frozenset inside a frozenset", "use sorted tuples")
    if cls in (tuple, str, frozenset):
        return _sequence_shape(cls, values, is_in_a_set or cls is frozenset)
    return Fixed(cls, [shape_of(column, is_in_a_set=is_in_a_set) for column in fields_of(values, cls)])


def _sequence_shape(cls: type, values: Sequence[Any], is_in_a_set: bool) -> Shape:
    lengths = set(map(len, values))
    if cls is str and lengths == {1}:
        return Whole(frozenset([str]), ord(min(values)), ord(max(values)))
    if cls is tuple and len(lengths) == 1:
        parts = [shape_of(column, is_in_a_set=is_in_a_set) for column in zip(*values, strict=True)]
        kinds = {(type(part), getattr(part, "cls", None)) for part in parts}
        is_uneven = any(isinstance(part, Whole) and part.bits > LONGEST_FIXED for part in parts)
        if len(parts) <= LONGEST_FIXED or len(kinds) > 1 or (is_uneven and len(parts) < 32):
            return Fixed(cls, parts)
    items = list(chain.from_iterable(values))
    is_ragged = len(lengths) > 1 or not items
    return Row(cls, shape_of(items, is_in_a_set=is_in_a_set), max(lengths), is_ragged=is_ragged)


class StateLayout:
    def __init__(self, shape: Shape) -> None:
        self.shape, self.words = shape, max(1, -(-shape.bits // 64))

    @classmethod
    def fitting(cls, samples: Sequence[Any], misfits: int, types: frozenset[type]) -> StateLayout:
        """Whatever is left of the last word is shared out. Each earlier misfit asks for more."""
        tightest, least_spare = shape_of(samples), (1 << misfits) - 1
        words, longer = cls(tightest.widened(Room(least_spare, misfits, types))).words, misfits
        # A set of keys, say, grows as the search goes on, and one more word costs less than compiling again.
        if (roomier := cls(tightest.widened(Room(least_spare, misfits + 1, types))).words) <= words + 1:
            words, longer = roomier, misfits + 1
        if words > _MOST_WORDS:
            raise RefusalError(
                f"a state of over {_MOST_WORDS * 64:,} bits", "keep what never changes outside it"
            )
        spares = range(max(64, least_spare), least_spare - 1, -1)
        wider = (tightest.widened(Room(spare, longer, types)) for spare in spares)
        return cls(next(shape for shape in wider if shape.bits <= 64 * words))

    def packed(self, state: Any, *, is_strict: bool = False) -> bytes | None:
        """Big-endian; None if it does not fit."""
        try:
            self.shape.write(bits := Bits(self.words, is_strict), 0, state)
        except (MisfitError, TypeError):
            return None
        return bits.number.to_bytes(8 * self.words)

    def holds(self, states: Sequence[Any]) -> bool:
        """Whether each would be unpacked as just what it is. A state of an unknown class is refused."""
        shape_of(states)
        return all(self.packed(state, is_strict=True) for state in states)

    def unpack(self, states: Any) -> list[Any]:
        return self.shape.read_all(Columns(states), 0)
