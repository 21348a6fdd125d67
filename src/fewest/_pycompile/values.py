"""A value of the program that is being translated: its kind, and the words that hold it."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from typing import Any, NamedTuple

from .code import GREATEST, LEAST, Code, Word
from .kinds import BOOL, INT, NEVER, NOTHING, Kind, Known, Maybe, Number, Record, Unusable
from .refusal import RefusalError


class Value(NamedTuple):
    kind: Kind
    words: tuple[Word, ...] = ()

    @property
    def word(self) -> Word:
        return self.words[0]

    @property
    def parts(self) -> list[Value]:
        assert isinstance(self.kind, Record)
        parts, first = [], 0
        for kind in self.kind.parts:
            parts.append(Value(kind, self.words[first : first + kind.width]))
            first += kind.width
        return parts

    @property
    def thing(self) -> Any:
        return self.kind.thing if isinstance(self.kind, Known) else None

    @property
    def is_float(self) -> bool:
        return isinstance(self.kind, Number) and self.kind.is_float

    @property
    def is_whole(self) -> bool:
        return isinstance(self.kind, Number) and not self.kind.is_float

    @property
    def fixed_int(self) -> int | None:
        return self.word if self.is_whole and isinstance(self.word, int) else None


NONE = Value(NOTHING, (0,))


def whole(word: Word) -> Value:
    return Value(INT, (word,))


def flag(word: Word) -> Value:
    return Value(BOOL, (word,))


def known(thing: Any) -> Value:
    return Value(Known(thing))


def record(parts: Iterable[Value], cls: type = tuple) -> Value:
    listed = list(parts)
    words = tuple(word for part in listed for word in part.words)
    return Value(Record(cls, tuple(part.kind for part in listed)), words)


def number(value: Any) -> Value:
    kind = Number(frozenset([type(value)]))
    if value != value:
        raise not_a_number()
    if kind.is_float:
        return Value(kind, struct.unpack("q", struct.pack("d", value)))
    if not LEAST <= int(value) <= GREATEST:
        raise too_large()
    return Value(kind, (int(value),))


def not_a_number() -> RefusalError:
    """Python takes NaN to equal itself inside a collection, and nowhere else. So no value is ever one."""
    return RefusalError("NaN", "use None or math.inf")


def too_large() -> RefusalError:
    return RefusalError("a number that does not fit in 64 bits", "split it into a tuple of smaller ones")


def present(code: Code, value: Value) -> Value:
    """Ready for use. Python would raise an error on None."""
    if isinstance(value.kind, Maybe):
        code.require(0 if value.kind.inner is NEVER else value.word)
        value = Value(value.kind.inner, value.words[1:])
    if isinstance(value.kind, Unusable):
        raise value.kind.refusal
    return value
