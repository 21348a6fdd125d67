"""Primitives on numbers and letters."""

from __future__ import annotations

from .. import numbers
from ..kinds import FLOAT, LETTER, Number
from ..refusal import RefusalError
from ..translation import Translation
from ..values import Value, present, whole

_ODD = 0x9E3779B97F4A7C15 - (1 << 64)


def code_of(t: Translation, letter: Value) -> Value:
    return whole(letter.word)


def letter_of(t: Translation, code: Value) -> Value:
    return Value(LETTER, present(t.code, code).words)


def mixed(t: Translation, seed: Value, number: Value) -> Value:
    product = t.code.apply("mul", t.code.apply("xor", seed.word, present(t.code, number).word), _ODD)
    return whole(t.code.apply("xor", product, t.code.apply("lshr", product, 32)))


def count_bits(t: Translation, number: Value) -> Value:
    return whole(t.code.call("i64", "llvm.ctpop.i64", "i64", number.word))


def truncated(t: Translation, number: Value) -> Value:
    return numbers.truncated(t.code, as_number(t, number))


def as_float(t: Translation, number: Value) -> Value:
    return t.memory.converted(as_number(t, number), FLOAT)


def as_index(t: Translation, number: Value) -> Value:
    return numbers.as_index(t.code, number)


def as_pythons(t: Translation, number: Value) -> Value:
    number = as_number(t, number)
    assert isinstance(number.kind, Number)
    types = frozenset(float if issubclass(each, float) else int for each in number.kind.types)
    return Value(Number(types), number.words)


def typed(t: Translation, like: Value, number: Value) -> Value:
    return Value(like.kind if like.thing is None else Number(like.thing.types), number.words)


def from_c(t: Translation, function: Value, *arguments: Value) -> Value:
    doubles = [numbers.double(t.code, as_number(t, each)) for each in arguments]
    return numbers.real(t.code, t.code.call("double", function.thing, "double", *doubles))


def as_number(t: Translation, value: Value) -> Value:
    if not isinstance((value := present(t.code, value)).kind, Number):
        raise RefusalError(f"{value.kind} in the place of a number", "use ints and floats")
    return value
