"""Arithmetic that gives what Python gives, or else gives up."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

from .classes import is_number_class
from .code import GREATEST, LEAST, Code, Word
from .kinds import BOOL, FLOAT, Kind, Number
from .refusal import RefusalError
from .values import Value, number, present, whole

Operator = Callable[..., Any]

LEAVE_NUMPY = "write int() or float() round NumPy's numbers"
_TOO_LARGE = "a number does not fit in 64 bits"
_TOO_ROUGH = "an int beside floats is past 2**53"
_EXACT = 1 << 53  # floats hold every int up to this
_CHECKED: dict[Operator, str] = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_BITWISE: dict[Operator, str] = {operator.and_: "and", operator.or_: "or", operator.xor: "xor"}
_RELATIONS: dict[Operator, tuple[str, str]] = {
    operator.eq: ("eq", "oeq"),
    operator.lt: ("slt", "olt"),
    operator.le: ("sle", "ole"),
    operator.gt: ("sgt", "ogt"),
    operator.ge: ("sge", "oge"),
}


def compared(code: Code, relation: Operator, a: Value, b: Value) -> Word:
    for_ints, for_floats = _RELATIONS[relation]
    if not a.is_float and not b.is_float:
        return code.compare(for_ints, a.word, b.word)
    return code.widened(code.emit(f"fcmp {for_floats} double {double(code, a)}, {double(code, b)}"))


def truth_kind(a: Kind, b: Kind) -> Number:
    """Of comparing the two. NumPy's numbers give its own truth values, which add up in another way."""
    if any(isinstance(each, Number) and each.is_numpys for each in (a, b)):
        return Number(frozenset([bool, sys.modules["numpy"].bool_]))
    return BOOL


def is_truth_class(cls: type) -> bool:
    return cls.__name__ == "bool"  # NumPy's too


@cache
def result_kind(operation: Operator, *operands: Number) -> Number:
    """Python and NumPy are asked what each mixture of types gives.

    NumPy gives Python's number, within its type's range, except that it adds truth values as `or` does, and
    has powers of its own.
    """
    mixtures = product(*(each.types for each in operands))
    try:
        kind = Number(frozenset(type(operation(*(cls(1) for cls in classes))) for classes in mixtures))
    except TypeError:
        kind = Number(frozenset([object]))
    has_truths = operation not in _BITWISE and any(map(is_truth_class, kind.types))
    if (
        has_truths
        or (kind.is_numpys and operation is operator.pow)
        or not all(map(is_number_class, kind.types))
    ):
        instead = LEAVE_NUMPY if any(each.is_numpys for each in operands) else "work with ints"
        raise RefusalError(f"this operator, on {' and '.join(map(str, operands))},", instead)
    return kind


def unary(code: Code, operation: Operator, value: Value) -> Value:
    assert isinstance(value.kind, Number)
    result_kind(operation, Number(frozenset(int if each is bool else each for each in value.kind.types)))
    if operation is operator.invert:
        return arithmetic(code, operator.sub, whole(-1), value)
    return arithmetic(code, operator.mul, value, whole(-1 if operation is operator.neg else 1))


def arithmetic(code: Code, operation: Operator, a: Value, b: Value) -> Value:
    """Powers need a loop, so the library does them."""
    assert isinstance(a.kind, Number) and isinstance(b.kind, Number)
    kind = result_kind(operation, a.kind, b.kind)
    if kind.is_float:
        if operation not in _CHECKED and operation is not operator.truediv:
            raise RefusalError("// or % on a float", "make it an int first")
        if (a.kind.is_numpys or b.kind.is_numpys) and kind.may_be_whole:
            raise RefusalError("a NumPy number that is now whole and now a float", LEAVE_NUMPY)
        return Value(kind, _of_floats(code, operation, a, b, kind.may_be_whole).words)
    if operation in _BITWISE:
        word = code.apply(_BITWISE[operation], a.word, b.word)
    elif operation in _CHECKED:
        word = _checked(code, operation, a.word, b.word)
    elif operation in (operator.floordiv, operator.mod):
        word = _divided(code, a.word, b.word)[operation is operator.mod]
    else:
        word = _shifted(code, operation, a.word, b.word)
    _keep_within(code, kind.types, a.word, b.word, word)
    return Value(kind, (word,))


def _keep_within(code: Code, types: frozenset[type], *words: Word) -> None:
    """Outside its range, one of NumPy's narrow ints would wrap round, or raise an error."""
    for cls in sorted(types - {bool, int, float}, key=repr):
        if issubclass(cls, (numpy := sys.modules["numpy"]).integer) and (span := numpy.iinfo(cls)).bits < 64:
            for word in words:
                fits = code.compare("ule", code.apply("sub", word, span.min), span.max - span.min)
                code.require(
                    fits, code.limit(f"a number does not fit in NumPy's {cls.__name__}; {LEAVE_NUMPY}")
                )


def _checked(code: Code, operation: Operator, a: Word, b: Word) -> Word:
    if isinstance(a, int) and isinstance(b, int) and LEAST <= (result := operation(a, b)) <= GREATEST:
        return int(result)
    both = code.call("{i64, i1}", f"llvm.s{_CHECKED[operation]}.with.overflow.i64", "i64", a, b)
    overflowed = code.emit(f"extractvalue {{i64, i1}} {both}, 1")
    code.require(code.widened(code.emit(f"xor i1 {overflowed}, true")), code.limit(_TOO_LARGE))
    return code.emit(f"extractvalue {{i64, i1}} {both}, 0")


def _divided(code: Code, a: Word, b: Word) -> tuple[Word, Word]:
    """Python rounds down, where the machine rounds towards zero."""
    if isinstance(b, int) and b > 0:
        if isinstance(a, int):
            return divmod(a, b)
        if b.bit_count() == 1:
            return code.apply("ashr", a, b.bit_length() - 1), code.apply("and", a, b - 1)
    else:
        code.require(code.compare("ne", b, 0))
        code.require(code.compare("ne", a, LEAST), code.limit(_TOO_LARGE))
    quotient, remainder = code.apply("sdiv", a, b), code.apply("srem", a, b)
    signs_differ = code.compare("slt", code.apply("xor", remainder, b), 0)
    is_over = code.apply("and", signs_differ, code.compare("ne", remainder, 0))
    return code.apply("sub", quotient, is_over), code.apply("add", remainder, code.select(is_over, b, 0))


def _shifted(code: Code, operation: Operator, a: Word, by: Word) -> Word:
    code.require(code.compare("sge", by, 0))
    if operation is operator.rshift:
        return code.apply("ashr", a, code.select(code.compare("slt", by, 64), by, 63))
    code.require(code.compare("slt", by, 64), code.limit(_TOO_LARGE))
    if isinstance(a, int) and isinstance(by, int) and LEAST <= a << by <= GREATEST:
        return a << by
    shifted = code.apply("shl", a, by)
    code.require(code.compare("eq", code.apply("ashr", shifted, by), a), code.limit(_TOO_LARGE))
    return shifted


def _of_floats(code: Code, operation: Operator, a: Value, b: Value, may_be_whole: bool) -> Value:
    if operation is operator.truediv:
        code.require(code.negated(compared(code, operator.eq, b, whole(0))))
    result = code.emit(f"f{_CHECKED.get(operation, 'div')} double {double(code, a)}, {double(code, b)}")
    if may_be_whole:  # two ints would not round. Below 2**53, or at infinity, neither does this
        size = code.call("double", "llvm.fabs.f64", "double", result)
        is_small = code.widened(code.emit(f"fcmp olt double {size}, {float(_EXACT)}"))
        is_infinite = code.widened(code.emit(f"fcmp oeq double {size}, 0x7FF0000000000000"))
        code.require(code.apply("or", is_small, is_infinite), code.limit(_TOO_ROUGH))
    return real(code, result)


def double(code: Code, value: Value) -> str:
    if value.is_float:
        return code.emit(f"bitcast i64 {value.word} to double")
    if isinstance(value.word, int) and float(value.word) == value.word:
        return double(code, number(float(value.word)))
    code.require(
        code.compare("ule", code.apply("add", value.word, _EXACT), 2 * _EXACT), code.limit(_TOO_ROUGH)
    )
    return code.emit(f"sitofp i64 {value.word} to double")


def real(code: Code, register: str) -> Value:
    code.require(code.widened(code.emit(f"fcmp ord double {register}, 0.0")), code.limit("a float is NaN"))
    return Value(FLOAT, (code.emit(f"bitcast double {register} to i64"),))


def truncated(code: Code, value: Value) -> Value:
    if value.is_whole:
        return whole(value.word)
    size = code.call("double", "llvm.fabs.f64", "double", double(code, value))
    code.require(
        code.widened(code.emit(f"fcmp olt double {size}, {float(1 << 63):.1f}")), code.limit(_TOO_LARGE)
    )
    return whole(code.emit(f"fptosi double {double(code, value)} to i64"))


def as_index(code: Code, value: Value) -> Value:
    """As `operator.index` gives it."""
    value = present(code, value)
    types = value.kind.types - {bool} if isinstance(value.kind, Number) else ()
    if not value.is_whole or any(map(is_truth_class, types)):
        raise RefusalError(f"{value.kind} in the place of an int", "make it an int")
    return whole(value.word)
