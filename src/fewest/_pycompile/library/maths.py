"""Numbers."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from .core import (
    Name,
    as_float,
    as_index,
    as_pythons,
    count_bits,
    from_c,
    give_up,
    is_float,
    is_number,
    refuse,
    stands_in_for,
    truncated,
)

_POW, _SQRT, _RINT = Name("pow"), Name("llvm.sqrt.f64"), Name("llvm.rint.f64")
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
def bool_(value: Any = False, /) -> bool:
    return not not value  # noqa: SIM208


@stands_in_for(abs, operator.abs)
def abs_(number: Any, /) -> Any:
    if not is_number(number):
        return number.__abs__()
    return -number if number < 0 else +number


@stands_in_for(operator.neg)
def neg(number: Any, /) -> Any:
    return -number


@stands_in_for(float)
def float_(number: Any, /) -> Any:
    if not isinstance(number, str):
        return as_float(number)
    if number == "inf":
        return math.inf
    return -math.inf if number == "-inf" else as_float(int(number))


@stands_in_for(round)
def round_(number: Any, /) -> Any:
    return truncated(from_c(_RINT, number) if is_float(number) else number)


@stands_in_for(math.floor)
def floor(number: Any, /) -> Any:
    return truncated(number) - (as_pythons(number) < truncated(number))


@stands_in_for(math.ceil)
def ceil(number: Any, /) -> Any:
    return truncated(number) + (as_pythons(number) > truncated(number))


@stands_in_for(divmod)
def divmod_(a: Any, b: Any, /) -> Any:
    return a // b, a % b


@stands_in_for(pow)
def pow_(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    assert isinstance(base, int) and isinstance(exp, int) and isinstance(mod, int)
    return _whole_power(base, exp, mod) % mod


def power(base: Any, exponent: Any) -> Any:
    if not is_float(base) and not is_float(exponent):
        return base * base if exponent == 2 else _whole_power(base, exponent, None)
    result = from_c(_POW, base, exponent)
    if not abs(result) < _EXACT:
        give_up(_TOO_ROUGH)
    return result


def _whole_power(base: int, exponent: int, mod: Any) -> Any:
    if exponent < 0:
        give_up(_NEGATIVE_POWER)
    result = 1
    while exponent:
        if exponent & 1:
            result = result * base if mod is None else result * base % mod
        if exponent := exponent >> 1:
            base = base * base if mod is None else base * base % mod
    return result


@stands_in_for(math.sqrt)
def sqrt(number: Any, /) -> Any:
    assert number >= 0
    return from_c(_SQRT, number)


@stands_in_for(math.isqrt)
def isqrt(number: int, /) -> Any:
    root = truncated(sqrt(number))
    return root - (root * root > as_index(number))


@stands_in_for(math.hypot)
def hypot(*sides: Any) -> Any:
    return _length(as_pythons(side) for side in sides)


@stands_in_for(math.dist)
def dist(a: Any, b: Any, /) -> Any:
    return _length(as_pythons(x) - as_pythons(y) for x, y in zip(a, b, strict=True))


def _length(sides: Any) -> Any:
    """Python rounds the true root once, and so does this while the squares add up exactly."""
    squares = sum(side * side for side in sides)
    if is_float(squares):
        refuse(_FLOAT_DISTANCE)
    return sqrt(squares)


@stands_in_for(math.gcd)
def gcd(a: int, b: int, /) -> int:
    divisor: int = as_index(a)
    rest: int = as_index(b)
    while rest:
        divisor, rest = rest, divisor % rest
    return abs(divisor)


@stands_in_for(math.lcm)
def lcm(a: int, b: int, /) -> Any:
    return abs(as_index(a) // gcd(a, b) * as_index(b)) if a and b else 0


@stands_in_for(math.prod)
def prod(items: Any, /, *, start: Any = 1) -> Any:
    for each in items:
        start = start * each
    return start


def _from_the_c_library(name: Name) -> Callable[[Any], Any]:
    def function(number: Any) -> Any:
        result = from_c(name, number)
        assert abs(result) < math.inf
        return result

    return function


for _name in ("exp", "log", "log2", "log10", "sin", "cos", "tan", "atan", "fabs"):
    stands_in_for(getattr(math, _name))(_from_the_c_library(Name(_name)))
