"""Arithmetic that gives what Python gives, or else gives up."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from .code import GREATEST, LEAST, Code, Word
from .kinds import BOOL, FLOAT, INT, Number
from .refusal import RefusalError
from .values import Value, number, whole

Operator = Callable[..., Any]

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


def arithmetic(code: Code, operation: Operator, a: Value, b: Value) -> Value | None:
    """None for what the library does."""
    if operation is operator.truediv:
        code.require(code.negated(compared(code, operator.eq, b, whole(0))))
        return real(code, code.emit(f"fdiv double {double(code, a)}, {double(code, b)}"))
    if a.is_float or b.is_float:
        return _of_floats(code, operation, a, b) if operation in _CHECKED else None
    if operation in _BITWISE:
        kind = BOOL if a.kind == b.kind == BOOL else INT
        return Value(kind, (code.apply(_BITWISE[operation], a.word, b.word),))
    if operation in _CHECKED:
        return whole(_checked(code, operation, a.word, b.word))
    if operation in (operator.floordiv, operator.mod):
        return whole(_divided(code, a.word, b.word)[operation is operator.mod])
    if operation in (operator.lshift, operator.rshift):
        return whole(_shifted(code, operation, a.word, b.word))
    return None


def inverted(code: Code, value: Value) -> Value:
    if value.kind != INT:
        raise RefusalError(f"~ on what may be {BOOL}", "write not")
    return whole(code.apply("xor", value.word, -1))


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


def _of_floats(code: Code, operation: Operator, a: Value, b: Value) -> Value:
    result = code.emit(f"f{_CHECKED[operation]} double {double(code, a)}, {double(code, b)}")
    if FLOAT in (a.kind, b.kind):
        return real(code, result)
    # Python may have two ints here, and would not round. Below 2**53, or at infinity, neither does this.
    size = code.call("double", "llvm.fabs.f64", "double", result)
    is_small = code.widened(code.emit(f"fcmp olt double {size}, {float(_EXACT)}"))
    is_infinite = code.widened(code.emit(f"fcmp oeq double {size}, 0x7FF0000000000000"))
    code.require(code.apply("or", is_small, is_infinite), code.limit(_TOO_ROUGH))
    return Value(Number(frozenset([int, float])), real(code, result).words)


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
    return Value(FLOAT, (code.emit(f"bitcast double {register} to i64"),))


def truncated(code: Code, value: Value) -> Value:
    if value.is_whole:
        return whole(value.word)
    size = code.call("double", "llvm.fabs.f64", "double", double(code, value))
    code.require(
        code.widened(code.emit(f"fcmp olt double {size}, {float(1 << 63):.1f}")), code.limit(_TOO_LARGE)
    )
    return whole(code.emit(f"fptosi double {double(code, value)} to i64"))
