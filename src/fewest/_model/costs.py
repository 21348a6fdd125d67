"""What a function's move may cost, and how far a sum of floats can be trusted."""

from __future__ import annotations

import math
from numbers import Number
from typing import Any

from .errors import InputError, quoted

Cost = Any  # an int, a float, a Fraction or a Decimal
ROUNDING = 1e-12  # of a total: more than floats lose over thousands of moves
_EXACT_STEP = 2.0**-10  # floats that are multiples of this add up without rounding
_VAST = 1e300  # near the greatest float


def checked_cost(value: Any, what: str = "a cost") -> Cost:
    """NumPy's numbers become Python's, whose sums never wrap round."""
    number = value.item() if getattr(value, "ndim", None) == 0 else value
    if not isinstance(number, Number) or isinstance(number, complex) or not number >= 0:  # type: ignore[operator]
        raise InputError(f"{what} must be a number that is not negative, not {quoted(value)}")
    return int(number) if isinstance(number, int) else number


def checked_limit(value: Any, what: str) -> Cost:
    return math.inf if value is None else checked_cost(value, what)


def is_rounded(total: Cost) -> bool:
    return type(total) is float and total % _EXACT_STEP != 0


def with_rounding(total: Cost) -> Cost:
    """The most that an estimate of this total can come to, when its terms are added in another order."""
    return total * (1 + ROUNDING) if type(total) is float else total


def without_rounding(estimate: Cost) -> Cost:
    """The least that a total can be, given an estimate that may have been rounded up."""
    return estimate * (1 - ROUNDING) if is_rounded(estimate) else estimate


def ceiling_for(limit: Cost) -> float:
    """No path within the limit has a higher estimate. Estimates may be floats, whatever the limit is."""
    return float(limit) * (1 + ROUNDING) if limit < _VAST else math.inf
