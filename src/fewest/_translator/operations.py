"""What operators mean for each kind. Whatever needs a loop is handed to the library."""

from __future__ import annotations

import operator
from functools import reduce

from . import attributes, calls, numbers
from .code import Word
from .frames import Consumer, Generator
from .kinds import (
    BOOL,
    LETTER,
    NEVER,
    NOTHING,
    Known,
    Maybe,
    Number,
    Record,
    Unusable,
    is_sequence,
    loose_join,
)
from .library import iterators, maths, sequences
from .numbers import Operator
from .refusal import WORK_OUT_BEFORE, RefusalError
from .translation import Translation
from .values import NONE, Value, flag, known, present, record, whole

RELATIONS = operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge
_MOST_SPREAD = 64


def truth(t: Translation, value: Value) -> Word:
    if isinstance(value.kind, Maybe):
        return t.either(value.word, lambda: flag(truth(t, present(t.code, value))), lambda: flag(0)).word
    if (value := present(t.code, value)).is_whole:
        return t.code.compare("ne", value.word, 0)
    if value.is_float:
        return t.code.negated(numbers.compared(t.code, operator.eq, value, whole(0)))
    for name in ("__bool__", "__len__"):
        if attributes.has_method(value, name):
            return truth(t, attributes.method(t, value, name))
    if isinstance(value.kind, Known) and hasattr(value.thing, "__bool__") | hasattr(value.thing, "__len__"):
        raise RefusalError(f"the truth of {value.kind}", WORK_OUT_BEFORE)
    return t.code.compare("ne", t.memory.length(value), 0) if is_sequence(value.kind) else 1


# Comparing


def identical(t: Translation, a: Value, b: Value) -> Word:
    """Of None, truth values and functions there is only one each, so for them it is equality."""
    kinds = [each.kind.inner if isinstance(each.kind, Maybe) else each.kind for each in (a, b)]
    if NEVER in kinds or kinds == [BOOL, BOOL] or any(isinstance(kind, Known) for kind in kinds):
        return _equal(t, a, b) if NEVER in kinds or BOOL in kinds else int(a.kind == b.kind)
    raise RefusalError(f"`is` between {a.kind} and {b.kind}", "write ==")


def compared(t: Translation, relation: Operator, a: Value, b: Value) -> Word:
    if relation in (operator.eq, operator.ne):
        return _equal(t, a, b) if relation is operator.eq else t.code.negated(_equal(t, a, b))
    a, b = present(t.code, a), present(t.code, b)
    if _are_scalars(a, b):
        return numbers.compared(t.code, relation, a, b)
    if attributes.has_method(a, name := f"__{relation.__name__}__"):
        return truth(t, attributes.method(t, a, name, b))
    if not _are_like_sequences(a, b):
        raise RefusalError(f"putting {a.kind} and {b.kind} in order", "compare numbers, text or tuples")
    if isinstance(a.kind, Record) and isinstance(b.kind, Record):
        return _in_order(t, relation, a.parts, b.parts).word
    return calls.library(t, sequences.in_order, known(relation), a, b).word


def _in_order(t: Translation, relation: Operator, a: list[Value], b: list[Value]) -> Value:
    if not a or not b:
        return flag(int(relation(len(a), len(b))))
    if len(a) == len(b) == 1:
        return flag(compared(t, relation, a[0], b[0]))
    return t.either(
        _equal(t, a[0], b[0]),
        lambda: _in_order(t, relation, a[1:], b[1:]),
        lambda: flag(compared(t, relation, a[0], b[0])),
    )


def _equal(t: Translation, a: Value, b: Value) -> Word:
    code = t.code
    if isinstance(a.kind, Maybe) or isinstance(b.kind, Maybe):
        has_a, has_b = (each.word if isinstance(each.kind, Maybe) else 1 for each in (a, b))
        has_both = 0 if NOTHING in (a.kind, b.kind) else code.apply("and", has_a, has_b)
        return t.either(
            has_both,
            lambda: flag(_equal(t, present(code, a), present(code, b))),
            lambda: flag(code.compare("eq", has_a, has_b)),
        ).word
    a, b = present(code, a), present(code, b)
    if _are_scalars(a, b):
        return numbers.compared(code, operator.eq, a, b)
    if isinstance(a.kind, Known) or isinstance(b.kind, Known):
        raise RefusalError(f"comparing {a.kind} with {b.kind}", "use numbers, text or tuples")
    for one, other in (b, a), (a, b):
        if attributes.has_method(one, "__eq__"):
            return truth(t, attributes.method(t, one, "__eq__", other))
    are_alike = _are_like_sequences(a, b)
    if not isinstance(a.kind, Record) or not isinstance(b.kind, Record):
        return calls.library(t, sequences.are_equal, a, b).word if are_alike else 0
    if not (are_alike or a.kind.cls is b.kind.cls) or len(a.parts) != len(b.parts):
        return 0
    equalities = [_equal(t, mine, other) for mine, other in zip(a.parts, b.parts, strict=True)]
    return reduce(lambda x, y: code.apply("and", x, y), equalities) if equalities else 1


def _are_scalars(a: Value, b: Value) -> bool:
    return (isinstance(a.kind, Number) and isinstance(b.kind, Number)) or a.kind is b.kind is LETTER


def _are_like_sequences(a: Value, b: Value) -> bool:
    types = a.kind.python_type, b.kind.python_type
    are_alike = any(issubclass(types[0], cls) and issubclass(types[1], cls) for cls in (tuple, list, str))
    return are_alike and is_sequence(a.kind) and is_sequence(b.kind)


def contains(t: Translation, items: Value, item: Value) -> Word:
    items = present(t.code, items)
    if attributes.has_method(items, "__contains__"):
        return truth(t, attributes.method(t, items, "__contains__", item))
    if not isinstance(items.kind, Record) or not is_sequence(items.kind):
        return calls.library(t, sequences.is_among, item, items).word
    found: Word = 0
    for part in items.parts:
        found = t.code.apply("or", _equal(t, part, item), found)
    return found


# Arithmetic


def binary(t: Translation, operation: Operator, a: Value, b: Value) -> Value:
    a, b, name = present(t.code, a), present(t.code, b), operation.__name__.strip("_")
    if isinstance(a.kind, Number) and isinstance(b.kind, Number):
        if (result := numbers.arithmetic(t.code, operation, a, b)) is not None:
            return result
        if operation in maths.OPERATORS:
            return calls.library(t, maths.OPERATORS[operation], a, b)
    elif attributes.has_method(a, f"__{name}__"):
        return attributes.method(t, a, f"__{name}__", b)
    elif attributes.has_method(b, f"__r{name}__"):
        return attributes.method(t, b, f"__r{name}__", a)
    raise RefusalError(f"this operator, on {a.kind} and {b.kind},", "work with ints and tuples")


def in_place(t: Translation, operation: Operator, a: Value, b: Value) -> Value:
    a, name = present(t.code, a), f"__i{operation.__name__.strip('_')}__"
    return attributes.method(t, a, name, b) if attributes.has_method(a, name) else binary(t, operation, a, b)


# Items


def subscript(t: Translation, items: Value, index: Value) -> Value:
    code, items = t.code, present(t.code, items)
    if not is_sequence(items.kind) or not (index := present(code, index)).is_whole:
        if isinstance(items.kind, Record) and (part := _fixed_slice(index)) is not None:
            return record(items.parts[part], list if items.kind.cls is list else tuple)
        return attributes.method(t, items, "__getitem__", index)
    return t.memory.item(items, place_in(t, items, index).word)


def place_in(t: Translation, items: Value, index: Value) -> Value:
    """A negative index counts from the end."""
    code, length, index = t.code, t.memory.length(items), present(t.code, index)
    if not index.is_whole:
        raise RefusalError(f"an index that may be {index.kind}", "make it an int")
    place = code.apply("add", index.word, code.select(code.compare("slt", index.word, 0), length, 0))
    code.require(code.compare("ult", place, length))
    return whole(place)


def _fixed_slice(index: Value) -> slice | None:
    if not isinstance(index.kind, Record) or index.kind.cls is not sequences.Slice:
        return None
    is_fixed = all(end == NONE or end.fixed_int is not None for end in index.parts)
    return slice(*(end.fixed_int for end in index.parts)) if is_fixed and index.parts[2] != whole(0) else None


def each(t: Translation, items: Value, consumer: Consumer) -> None:
    items = present(t.code, items)
    if isinstance(items.thing, Generator):
        items.thing.feed(consumer)
    elif isinstance(items.kind, Record) and items.kind.cls is iterators.Range and items.words[2] == 1:
        t.counting(lambda: items.words[1], lambda number: consumer(whole(number)), start=items.words[0])
    elif not is_sequence(items.kind):
        each(t, attributes.method(t, items, "__iter__"), consumer)
    elif items.kind is LETTER:
        consumer(items)
    elif isinstance(items.kind, Record) and _must_be_unrolled(items.kind):
        for part in items.parts:
            with t.inside(t.new_site("turn")):
                consumer(part)
    else:
        read = t.memory.reader(items)
        t.counting(lambda: t.memory.length(items), lambda index: consumer(read(index)))


def _must_be_unrolled(kind: Record) -> bool:
    if len(kind.parts) < 2 or not kind.can_be_stored:
        return True
    shared = reduce(loose_join, kind.parts)
    is_mixed = isinstance(shared, Number) and float in shared.types and int in shared.types
    return is_mixed or isinstance(shared, Unusable)


def unpacked(t: Translation, items: Value, count: int, star: int | None) -> list[Value]:
    """For so many targets, of which one may take the rest."""
    code, items = t.code, present(t.code, items)
    if not is_sequence(items.kind):
        items = calls.library(t, sequences.list_, items)
    if star is None:
        code.require(code.compare("eq", t.memory.length(items), count))
        return [t.memory.item(items, place) for place in range(count)]
    code.require(code.compare("sge", t.memory.length(items), count - 1))
    ends = [whole(star), whole(star + 1 - count) if star + 1 < count else NONE, NONE]
    rest = calls.library(t, sequences.list_, subscript(t, items, record(ends, sequences.Slice)))
    places = [place if place < star else place - count for place in range(count)]
    return [rest if n == star else subscript(t, items, whole(place)) for n, place in enumerate(places)]


def spread(t: Translation, items: Value) -> list[Value]:
    """For a star in a call."""
    items = present(t.code, items)
    length = t.memory.length(items) if is_sequence(items.kind) else None
    if not isinstance(length, int) or length > _MOST_SPREAD:
        raise RefusalError("* in a call, before items whose number may vary,", "write out each argument")
    return unpacked(t, items, length, None)
