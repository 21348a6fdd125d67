"""What a search for a goal comes back with."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

from .._model.costs import Cost
from .._model.errors import OutOfBudgetError
from .options import Options
from .paths import Solutions


class NoSolution(NamedTuple):
    status: Literal["unreachable", "beyond_limit", "out_of_budget"]
    reason: str
    lower_bound: Cost | None = None


Outcome = Solutions | NoSolution


def settled(outcome: Outcome) -> Outcome:
    """For work that cannot go on without the answer."""
    if isinstance(outcome, NoSolution) and outcome.status == "out_of_budget":
        raise OutOfBudgetError(outcome.reason)
    return outcome


def unreachable(reason: str = "the search ran out of positions without meeting a goal") -> NoSolution:
    return NoSolution("unreachable", reason)


def beyond(options: Options, lower_bound: Cost | None = None) -> NoSolution:
    """No solution is within the limit. A search whose costs may be fractions must give the lower bound."""
    next_whole = math.floor(options.limit) + 1
    if not options.is_limited_by_cost:
        return NoSolution("beyond_limit", f"no solution within {options.limit} moves", next_whole)
    reason = f"no solution costs {options.limit} or less"
    return NoSolution("beyond_limit", reason, next_whole if lower_bound is None else lower_bound)


def none_within(options: Options) -> NoSolution:
    """For a search of whole costs that looked at everything within its limit, if it had one."""
    return unreachable() if options.whole_limit is None else beyond(options)
