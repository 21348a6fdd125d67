"""Primitives for what an entry takes and gives."""

from __future__ import annotations

from collections.abc import Callable

from .. import operations
from ..code import NO_ROOM, Word
from ..frames import Consumer, Generator
from ..kinds import Number
from ..layouts import OtherTypesError, can_stand_for
from ..translation import Translation
from ..values import Value, flag, known, present, whole
from .scalars import as_float, as_number


def results(t: Translation, function: Value, argument: Value) -> Value:
    def run(consumer: Consumer) -> None:
        t.walkers.call(t, function, [argument], on_return=lambda items: operations.each(t, items, consumer))

    return known(Generator(t, t.new_site("results"), run))


def load_state(t: Translation, words: Value) -> None:
    _fill_bits(t, words, lambda index: t.code.load("%state", index))


def clear_state(t: Translation, words: Value) -> None:
    _fill_bits(t, words, lambda _: 0)


def _fill_bits(t: Translation, words: Value, word_at: Callable[[int], Word]) -> None:
    """A field may straddle two words, so two are always taken, and there is a spare one at the end."""
    count = int(words.word)
    t.bits = t.code.scratch(count + 1)
    for index in range(count + 1):
        t.code.store(word_at(index) if index < count else 0, t.bits, index)


def get_bits(t: Translation, at: Value, count: Value, least: Value) -> Value:
    code, (word, offset) = t.code, _bit_place(t, at)
    upper = code.call(
        "i64",
        "llvm.fshl.i64",
        "i64",
        code.load(t.bits, word),
        code.load(t.bits, code.apply("add", word, 1)),
        offset,
    )
    return whole(code.apply("add", code.apply("lshr", upper, 64 - int(count.word)), least.word))


def put_bits(t: Translation, at: Value, count: Value, least: Value, number: Value) -> None:
    code, (word, offset), spare = t.code, _bit_place(t, at), 64 - int(count.word)
    field = code.apply("sub", present(code, number).word, least.word)
    if spare:
        code.require(code.compare("ule", field, (1 << 64 - spare) - 1))
    upper = code.apply("shl", field, spare)
    halves = code.apply("lshr", upper, offset), code.call("i64", "llvm.fshr.i64", "i64", upper, 0, offset)
    for index, half in zip((word, code.apply("add", word, 1)), halves, strict=True):
        code.store(code.apply("or", code.load(t.bits, index), half), t.bits, index)


def _bit_place(t: Translation, at: Value) -> tuple[Word, Word]:
    if isinstance(at.word, int):
        return divmod(at.word, 64)
    return t.code.apply("lshr", at.word, 6), t.code.apply("and", at.word, 63)


def is_int_for(t: Translation, shape: Value, value: Value) -> Value:
    """What a state holds is read with its shape's types, so those must cover all that is ever put there."""
    value = present(t.code, value)
    if isinstance(value.kind, Number) and value.is_whole and not value.kind.types <= shape.thing.types:
        raise OtherTypesError(value.kind.types - shape.thing.types)
    return flag(int(value.is_whole))


def is_a(t: Translation, cls: Value, value: Value) -> Value:
    value = present(t.code, value)
    return flag(int(value.thing is None and can_stand_for(cls.thing, value.kind.python_type)))


def give(t: Translation, words: Value, number: Value) -> None:
    code, count, number = t.code, int(words.word), as_number(t, number)
    t.has_costs |= number.fixed_int != 1
    t.has_floats |= number.is_float
    t.takes_sets_in_order |= t.set_turn is not None
    row = code.load(t.given)
    code.require(code.compare("slt", row, "%room"), NO_ROOM)
    for index in range(count):
        code.store(
            code.load(t.bits, index), "%states", code.apply("add", code.apply("mul", row, count), index)
        )
    code.store(as_float(t, number).word, "%numbers", row)
    code.store(code.apply("add", row, 1), t.given)
