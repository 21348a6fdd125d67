"""What operators mean for each kind. Whatever needs a loop is handed to the library."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from functools import partial, reduce

from . import attributes, numbers
from .classes import ORDERINGS, is_library, special_methods
from .code import Word
from .frames import Consumer, Generator
from .kinds import (
    BOOL,
    INT,
    LETTER,
    NOTHING,
    Known,
    Maybe,
    Number,
    Record,
    Unusable,
    inner_kind,
    is_sequence,
    loose_join,
)
from .library import dicts, iterators, maths, sequences
from .numbers import Operator
from .refusal import WORK_OUT_BEFORE, RefusalError
from .translation import Translation
from .values import NONE, Value, flag, known, present, record, whole

OPERATORS: dict[type[ast.AST], Operator] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.matmul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
RELATIONS = operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge
_MOST_SPREAD = 64


def truth(t: Translation, value: Value) -> Word:
    if isinstance(value.kind, Maybe):
        return t.either(value.word, lambda: flag(truth(t, present(t.code, value))), lambda: flag(0)).word
    if (value := present(t.code, value)).is_whole:
        return t.code.compare("ne", value.word, 0)
    if value.is_float:
        return t.code.negated(numbers.compared(t.code, operator.eq, value, whole(0)))
    if attributes.is_opaque(value) or attributes.has_method(t, value, "__bool__"):
        raise RefusalError(f"the truth of {value.kind}", WORK_OUT_BEFORE)
    has_length = is_sequence(value.kind) or attributes.has_method(t, value, "__len__")
    return t.code.compare("ne", length(t, value).word, 0) if has_length else 1


def length(t: Translation, items: Value) -> Value:
    if is_sequence((items := present(t.code, items)).kind):
        return whole(t.memory.length(items))
    count = numbers.as_index(t.code, attributes.method(t, items, "__len__"))
    t.code.require(t.code.compare("sge", count.word, 0))
    return count


# Comparing


def identical(t: Translation, a: Value, b: Value) -> Word:
    """Compiled data has no identity, but of None, a truth value and an outside object there is only one."""

    def both(a: Value, b: Value) -> Word:
        if isinstance(a.kind, Known) or isinstance(b.kind, Known):
            return int(a.kind == b.kind)
        if not a.kind == b.kind == BOOL:
            raise RefusalError(f"`is` between {a.kind} and {b.kind}", "write ==")
        return t.code.compare("eq", a.word, b.word)

    return _alike(t, a, b, both)


def _alike(t: Translation, a: Value, b: Value, both: Callable[[Value, Value], Word]) -> Word:
    """None is only like None. `both` compares the two where neither is."""
    code = t.code
    a, b = (each if isinstance(each.kind, Maybe) else present(code, each) for each in (a, b))
    has_a, has_b = (each.word if isinstance(each.kind, Maybe) else 1 for each in (a, b))
    has_both = 0 if NOTHING in (a.kind, b.kind) else code.apply("and", has_a, has_b)
    return t.either(
        has_both,
        lambda: flag(both(present(code, a), present(code, b))),
        lambda: flag(code.compare("eq", has_a, has_b)),
    ).word


def compared(t: Translation, relation: Operator, a: Value, b: Value) -> Value:
    truth_kind = numbers.truth_kind(inner_kind(a.kind), inner_kind(b.kind))
    if relation in (operator.eq, operator.ne):
        are_equal = _equal(t, a, b)
        return Value(truth_kind, (are_equal if relation is operator.eq else t.code.negated(are_equal),))
    a, b = present(t.code, a), present(t.code, b)
    if _are_scalars(a, b):
        return Value(truth_kind, (numbers.compared(t.code, relation, a, b),))
    if a.kind.python_type is b.kind.python_type is set:
        return attributes.method(t, a, f"__{relation.__name__}__", b)
    classes = {a.kind.python_type, b.kind.python_type} - {tuple, list, str}
    if not _are_like_sequences(a, b) or any(special_methods(cls) & ORDERINGS for cls in classes):
        raise RefusalError(f"putting {a.kind} and {b.kind} in order", "compare numbers, text or tuples")
    if isinstance(a.kind, Record) and isinstance(b.kind, Record):
        return _in_order(t, relation, a.parts, b.parts)
    return t.library(sequences.in_order, known(relation), a, b)


def _in_order(t: Translation, relation: Operator, a: list[Value], b: list[Value]) -> Value:
    if not a or not b:
        return flag(int(relation(len(a), len(b))))
    if len(a) == len(b) == 1 and a[0].kind == b[0].kind == INT:
        return compared(t, relation, a[0], b[0])
    return t.either(
        _equal(t, a[0], b[0]),
        lambda: _in_order(t, relation, a[1:], b[1:]),
        lambda: compared(t, relation, a[0], b[0]),
    )


def _equal(t: Translation, a: Value, b: Value) -> Word:
    for kind in map(inner_kind, (a.kind, b.kind)):
        is_a_model = isinstance(kind, Record) and is_library(kind.cls)
        if isinstance(kind, Known) or (is_a_model and kind.python_type not in (set, dict)):
            raise RefusalError(f"comparing {kind}", "compare numbers, text, tuples, lists, sets and dicts")
    return _alike(t, a, b, partial(_equal_data, t))


def _equal_data(t: Translation, a: Value, b: Value) -> Word:
    if _are_scalars(a, b):
        return numbers.compared(t.code, operator.eq, a, b)
    if numbers.truth_kind(a.kind, b.kind) != BOOL:  # NumPy would compare its number with each item
        raise RefusalError(f"comparing {a.kind} with {b.kind}", numbers.LEAVE_NUMPY)
    if a.kind.python_type is b.kind.python_type in (set, dict):
        return truth(t, t.library(dicts.are_equal, a, b))
    are_alike = _are_like_sequences(a, b)
    if not isinstance(a.kind, Record) or not isinstance(b.kind, Record):
        return t.library(sequences.are_equal, a, b).word if are_alike else 0
    if not (are_alike or a.kind.cls is b.kind.cls) or len(a.parts) != len(b.parts):
        return 0
    equalities = [_equal(t, mine, other) for mine, other in zip(a.parts, b.parts, strict=True)]
    return reduce(partial(t.code.apply, "and"), equalities) if equalities else 1


def _are_scalars(a: Value, b: Value) -> bool:
    return (isinstance(a.kind, Number) and isinstance(b.kind, Number)) or a.kind is b.kind is LETTER


def _are_like_sequences(a: Value, b: Value) -> bool:
    types = a.kind.python_type, b.kind.python_type
    are_alike = any(issubclass(types[0], cls) and issubclass(types[1], cls) for cls in (tuple, list, str))
    return are_alike and is_sequence(a.kind) and is_sequence(b.kind)


def contains(t: Translation, items: Value, item: Value) -> Word:
    items = present(t.code, items)
    if attributes.has_method(t, items, "__contains__"):
        return truth(t, attributes.method(t, items, "__contains__", item))
    if not isinstance(items.kind, Record) or not is_sequence(items.kind):
        return t.library(sequences.is_among, item, items).word
    found: Word = 0
    for part in items.parts:
        found = t.code.apply("or", _equal(t, part, item), found)
    return found


# Arithmetic


def unary(t: Translation, operation: Operator, value: Value) -> Value:
    if not isinstance((value := present(t.code, value)).kind, Number):
        return attributes.method(t, value, f"__{operation.__name__}__")
    return numbers.unary(t.code, operation, value)


def binary(t: Translation, operation: Operator, a: Value, b: Value) -> Value:
    a, b, name = present(t.code, a), present(t.code, b), operation.__name__.strip("_")
    if isinstance(a.kind, Number) and isinstance(b.kind, Number):
        if operation is not operator.pow:
            return numbers.arithmetic(t.code, operation, a, b)
        kind = numbers.result_kind(operation, a.kind, b.kind)
        return Value(kind, t.library(maths.power, a, b).words)
    if isinstance(a.kind, Number):
        if not a.kind.is_numpys and attributes.has_method(t, b, f"__r{name}__"):
            return attributes.method(t, b, f"__r{name}__", a)
    elif attributes.has_method(t, a, f"__{name}__") and _goes_first(t, a, b, name):
        return attributes.method(t, a, f"__{name}__", b)
    raise RefusalError(f"this operator, on {a.kind} and {b.kind},", "work with ints and tuples")


def in_place(t: Translation, operation: Operator, a: Value, b: Value) -> Value:
    a, b, name = present(t.code, a), present(t.code, b), operation.__name__.strip("_")
    if attributes.has_method(t, a, f"__i{name}__") and _goes_first(t, a, b, name):
        return attributes.method(t, a, f"__i{name}__", b)
    return binary(t, operation, a, b)


def _goes_first(t: Translation, a: Value, b: Value, name: str) -> bool:
    """Whether Python surely asks the left operand. One of another class may answer first, reflected."""
    may_answer = attributes.is_opaque(b) or attributes.has_method(t, b, f"__r{name}__")
    return a.kind.python_type is b.kind.python_type or not may_answer


# Items


def subscript(t: Translation, items: Value, index: Value) -> Value:
    code, items = t.code, present(t.code, items)
    if not is_sequence(items.kind) or not (index := present(code, index)).is_whole:
        if isinstance(items.kind, Record) and is_sequence(items.kind) and (part := _fixed_slice(index)):
            return record(items.parts[part], list if items.kind.cls is list else tuple)
        return attributes.method(t, items, "__getitem__", index)
    return t.memory.item(items, place_in(t, items, index).word)


def place_in(t: Translation, items: Value, index: Value) -> Value:
    """A negative index counts from the end."""
    code, length, index = t.code, t.memory.length(items), numbers.as_index(t.code, index)
    place = code.apply("add", index.word, code.select(code.compare("slt", index.word, 0), length, 0))
    code.require(code.compare("ult", place, length))
    return whole(place)


def _fixed_slice(index: Value) -> slice | None:
    if not isinstance(index.kind, Record) or index.kind.cls is not sequences.Slice:
        return None
    is_fixed = all(end == NONE or (end.kind == INT and end.fixed_int is not None) for end in index.parts)
    return slice(*(end.fixed_int for end in index.parts)) if is_fixed and index.parts[2] != whole(0) else None


def iterated(t: Translation, items: Value) -> Value:
    """What `iter` makes of it, except that a sequence or a range stays as it is."""
    items = present(t.code, items)
    if is_sequence(items.kind) or items.kind.python_type is range or isinstance(items.thing, Generator):
        return items
    iterator = attributes.method(t, items, "__iter__")
    if isinstance(items.kind, Known) and not isinstance(iterator.thing, Generator):
        raise RefusalError(f"a loop over {items.kind}", "let its __iter__ yield")
    return iterator


def each(t: Translation, items: Value, consumer: Consumer) -> None:
    items = iterated(t, items)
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
    is_mixed = isinstance(shared, Number) and len(shared.types) > 1
    return is_mixed or isinstance(shared, Unusable)


def unpacked(t: Translation, items: Value, count: int, star: int | None) -> list[Value]:
    """For so many targets, of which one may take the rest."""
    code, items = t.code, present(t.code, items)
    if not is_sequence(items.kind):
        items = t.library(sequences.list_, items)
    if star is None:
        code.require(code.compare("eq", t.memory.length(items), count))
        return [t.memory.item(items, place) for place in range(count)]
    code.require(code.compare("sge", t.memory.length(items), count - 1))
    ends = [whole(star), whole(star + 1 - count) if star + 1 < count else NONE, NONE]
    rest = t.library(sequences.list_, subscript(t, items, record(ends, sequences.Slice)))
    places = [place if place < star else place - count for place in range(count)]
    return [rest if n == star else subscript(t, items, whole(place)) for n, place in enumerate(places)]


def spread(t: Translation, items: Value) -> list[Value]:
    """For a star in a call."""
    items = present(t.code, items)
    length = t.memory.length(items) if is_sequence(items.kind) else None
    if not isinstance(length, int) or length > _MOST_SPREAD:
        raise RefusalError("* in a call, before items whose number may vary,", "write out each argument")
    return unpacked(t, items, length, None)
