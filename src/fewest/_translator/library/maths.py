"""Numbers."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from .core import Name, as_float, count_bits, from_c, give_up, is_float, refuse, stands_in_for, truncated

_POW, _FMOD, _SQRT, _RINT = Name("pow"), Name("fmod"), Name("llvm.sqrt.f64"), Name("llvm.rint.f64")
_EXACT = 2**53
_NEGATIVE_POWER = Exception("an int has a negative power")
_TOO_ROUGH = Exception("a number is past 2**53, where floats skip ints")
_FLOAT_DISTANCE = Exception("hypot or dist of floats", "write math.sqrt(x * x + y * y)")


class Int:
    def bit_count(self: Any) -> Any:
        return count_bits(abs(self))

    def bit_length(self: Any) -> int:
        length = 0
        while abs(self) >> length:
            length += 1
        return length


@stands_in_for(bool)
def bool_(value: Any = False) -> bool:
    return not not value  # noqa: SIM208


@stands_in_for(abs, operator.abs)
def abs_(number: Any) -> Any:
    if not isinstance(number, (int, float)):
        return number.__abs__()
    return -number if number < 0 else number + 0


@stands_in_for(operator.neg)
def neg(number: Any) -> Any:
    return -number


@stands_in_for(float)
def float_(number: Any) -> Any:
    if not isinstance(number, str):
        return as_float(number)
    if number == "inf":
        return math.inf
    return -math.inf if number == "-inf" else as_float(int(number))


@stands_in_for(round)
def round_(number: Any) -> Any:
    return truncated(from_c(_RINT, number) if is_float(number) else number)


@stands_in_for(math.floor)
def floor(number: Any) -> Any:
    return truncated(number) - (number < truncated(number))


@stands_in_for(math.ceil)
def ceil(number: Any) -> Any:
    return truncated(number) + (number > truncated(number))


@stands_in_for(divmod)
def divmod_(a: Any, b: Any) -> Any:
    return a // b, a % b


@stands_in_for(pow)
def pow_(base: Any, exponent: Any, mod: Any = None) -> Any:
    if is_float(base) or is_float(exponent):
        result = from_c(_POW, base, exponent)
        if not abs(result) < _EXACT:
            give_up(_TOO_ROUGH)
        return result
    if exponent < 0:
        give_up(_NEGATIVE_POWER)
    if exponent == 2 and mod is None:
        return base * base
    result = 1
    while exponent:
        if exponent & 1:
            result = result * base if mod is None else result * base % mod
        if exponent := exponent >> 1:
            base = base * base if mod is None else base * base % mod
    return result if mod is None else result % mod


def _float_remainder(a: Any, b: Any) -> Any:
    assert b != 0 and abs(a) < math.inf
    rest = from_c(_FMOD, a, b)
    return (rest + b if rest and (rest < 0) != (b < 0) else rest) if rest else a * 0


def _float_quotient(a: Any, b: Any) -> Any:
    if not abs(a) < _EXACT:
        give_up(_TOO_ROUGH)
    return round((a - a % b) / b) + (a - a)


OPERATORS: dict[Callable[..., Any], Callable[..., Any]] = {
    operator.pow: pow_,
    operator.mod: _float_remainder,
    operator.floordiv: _float_quotient,
}


@stands_in_for(math.sqrt)
def sqrt(number: Any) -> Any:
    assert number >= 0
    return from_c(_SQRT, number)


@stands_in_for(math.isqrt)
def isqrt(number: int) -> Any:
    root = truncated(sqrt(number))
    return root - (root * root > number)


@stands_in_for(math.hypot)
def hypot(*sides: Any) -> Any:
    return _length(sides)


@stands_in_for(math.dist)
def dist(a: Any, b: Any) -> Any:
    return _length(x - y for x, y in zip(a, b, strict=True))


def _length(sides: Any) -> Any:
    """Python rounds the true root once, and so does this while the squares add up exactly."""
    squares = sum(side * side for side in sides)
    if is_float(squares):
        refuse(_FLOAT_DISTANCE)
    return sqrt(squares)


@stands_in_for(math.gcd)
def gcd(a: int, b: int) -> int:
    while b:
        a, b = b, a % b
    return abs(a)


@stands_in_for(math.lcm)
def lcm(a: int, b: int) -> int:
    return abs(a // gcd(a, b) * b) if a and b else 0


@stands_in_for(math.prod)
def prod(items: Any, *, start: Any = 1) -> Any:
    for each in items:
        start *= each
    return start


def _from_the_c_library(name: Name) -> Callable[[Any], Any]:
    def function(number: Any) -> Any:
        result = from_c(name, number)
        assert abs(result) < math.inf
        return result

    return function


for _name in ("exp", "log", "log2", "log10", "sin", "cos", "tan", "atan", "fabs"):
    stands_in_for(getattr(math, _name))(_from_the_c_library(Name(_name)))
