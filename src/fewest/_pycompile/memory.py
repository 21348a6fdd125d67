"""Sequences in memory, and turning a value into a wider kind.

All that one call makes lies in an *arena*, which is filled from its start and never freed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from .code import Code, Word
from .kinds import LETTER, NEVER, Cell, Kind, ListOf, Maybe, Number, Record, Run, Unusable, items_of
from .numbers import double, real
from .values import Value, record

ARENA_WORDS = 1 << 23
ADDRESS, LENGTH, CAPACITY = range(3)  # in a list's header
UNCHANGEABLE = -1  # the capacity of a list that was made outside
_FULL = f"one call needs over {ARENA_WORDS >> 17} MiB"
_FEW_ITEMS = 8


class Memory:
    def __init__(self, code: Code, arena: Word) -> None:
        self._code, self._free = code, code.scratch(1)
        code.store(arena, self._free)
        self._end = code.apply("add", arena, 8 * ARENA_WORDS)

    def mark(self) -> Word:
        """An address that only what is made from now on lies at or past."""
        return self._code.load(self._free)

    def check_count(self, items: Word) -> None:
        self._code.require(self._code.compare("ult", items, ARENA_WORDS), self._code.limit(_FULL))

    def allocate(self, items: Word, kind: Kind) -> Word:
        code = self._code
        self.check_count(items)
        address = code.load(self._free)
        free = code.apply("add", address, code.apply("mul", items, 8 * kind.width))
        code.require(code.compare("ule", free, self._end), code.limit(_FULL))
        code.store(free, self._free)
        return address

    def read(self, address: Word, index: Word, kind: Kind) -> Value:
        code = self._code
        code.require(int(kind is not NEVER))
        first = code.apply("mul", index, kind.width)
        return Value(kind, tuple(code.load(address, code.apply("add", first, n)) for n in range(kind.width)))

    def write(self, address: Word, index: Word, kind: Kind, value: Value) -> None:
        code = self._code
        first = code.apply("mul", index, kind.width)
        for offset, word in enumerate(self.converted(value, kind).words):
            code.store(word, address, code.apply("add", first, offset))

    # Any sequence

    def length(self, sequence: Value) -> Word:
        kind = sequence.kind
        if isinstance(kind, ListOf):
            return self._code.load(sequence.word, LENGTH)
        if isinstance(kind, Run):
            return 0 if kind.item is NEVER else sequence.words[LENGTH]
        return len(kind.parts) if isinstance(kind, Record) else 1

    def address(self, sequence: Value) -> Word:
        is_list = isinstance(sequence.kind, ListOf)
        return self._code.load(sequence.word, ADDRESS) if is_list else sequence.words[ADDRESS]

    def item(self, sequence: Value, index: Word) -> Value:
        """The index must lie within it."""
        if isinstance(sequence.kind, Record) and isinstance(index, int):
            return sequence.parts[index]
        return self.reader(sequence)(index)

    def reader(self, sequence: Value) -> Callable[[Word], Value]:
        if sequence.kind is LETTER:
            return lambda _: sequence
        kind = items_of(sequence.kind)
        if not isinstance(sequence.kind, Record):
            return lambda index: self.read(self.address(sequence), index, kind)
        copy = self._code.scratch(kind.width * len(sequence.parts))
        self._copy(sequence, copy, 0, kind)
        return lambda index: self.read(copy, index, kind)

    def end_to_end(self, sequences: Sequence[Value], kind: Kind) -> tuple[Word, Word]:
        """The address and the length of a copy of them all."""
        firsts: list[Word] = [0]
        for sequence in sequences:
            firsts.append(self._code.apply("add", self.length(sequence), firsts[-1]))
        address = self.allocate(firsts[-1], kind)
        for sequence, first in zip(sequences, firsts, strict=False):
            self._copy(sequence, address, first, kind)
        return address, firsts[-1]

    def _copy(self, sequence: Value, address: Word, first: Word, kind: Kind) -> None:
        code, length = self._code, self.length(sequence)
        if isinstance(length, int) and (length <= _FEW_ITEMS or isinstance(sequence.kind, Record)):
            for place in range(length):
                self.write(address, code.apply("add", first, place), kind, self.item(sequence, place))
        elif (own := items_of(sequence.kind)) is not NEVER:
            source = self.address(sequence)
            with code.counting(length) as index:
                self.write(address, code.apply("add", index, first), kind, self.read(source, index, own))

    # Lists

    def new_list(self, cell: Cell, address: Word, length: Word) -> Value:
        header = self.allocate(3, LETTER)
        for field, word in (ADDRESS, address), (LENGTH, length), (CAPACITY, length):
            self._code.store(word, header, field)
        return Value(ListOf(cell), (header,))

    def append(self, items: Value, value: Value) -> None:
        assert isinstance(items.kind, ListOf)
        items.kind.cell.widen(value.kind)
        code, header, kind, length = self._code, items.word, items.kind.cell.kind, self.length(items)
        with code.only_if(code.compare("eq", length, code.load(header, CAPACITY))):
            capacity = code.apply("add", code.apply("mul", length, 4), 2 * _FEW_ITEMS)
            self._copy(items, address := self.allocate(capacity, kind), 0, kind)
            code.store(address, header, ADDRESS)
            code.store(capacity, header, CAPACITY)
        self.write(self.address(items), length, kind, value)
        code.store(code.apply("add", length, 1), header, LENGTH)

    # Widening

    def converted(self, value: Value, kind: Kind) -> Value:
        """`kind` covers the value's own."""
        own = value.kind
        if _is_held_alike(own, kind):
            return Value(kind, value.words)
        if own is NEVER or isinstance(kind, Unusable):
            return Value(kind, (0,) * kind.width)
        if isinstance(kind, Maybe):
            # The words of None are zeros, which are safe to convert: no list is ever followed here.
            is_there, inner = (
                (value.word, Value(own.inner, value.words[1:])) if isinstance(own, Maybe) else (1, value)
            )
            return Value(kind, (is_there, *self.converted(inner, kind.inner).words))
        if isinstance(kind, Record):
            return Value(kind, record(map(self.converted, value.parts, kind.parts)).words)
        if isinstance(kind, Run):
            return Value(kind, self.end_to_end([value], kind.item))
        return Value(kind, real(self._code, double(self._code, value)).words)


def _is_held_alike(a: Kind, b: Kind) -> bool:
    if isinstance(a, Number) and isinstance(b, Number):
        return a.is_float == b.is_float
    if isinstance(a, Run) and isinstance(b, Run):
        return _is_held_alike(a.item, b.item)
    return a == b
