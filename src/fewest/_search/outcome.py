"""What a search for a goal comes back with."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import Enum, auto
from typing import Literal, NamedTuple

from .._model.costs import Cost
from .._model.errors import OutOfBudgetError
from .._runtime.budget import OutOfMemoryError
from .._runtime.run import Run
from .jobs import Work
from .options import Options
from .routes import Solved


class NoSolution(NamedTuple):
    status: Literal["unreachable", "beyond_limit", "out_of_budget"]
    reason: str
    lower_bound: Cost | None = None


Outcome = Solved | NoSolution


class Handover(Enum):
    """Why a search stopped short of an outcome, so that another may take the question."""

    OUTGROWN = auto()  # it passed the size that the strategy allowed it, and can go on
    NO_ROOM = auto()
    MET_COSTS = auto()  # a function gave a move a cost after all
    VAST_COSTS = auto()  # totals do not fit in 64 bits


class Exhaustive(ABC):
    """A search that remembers every state, so it ends on an unreachable goal too."""

    method: str  # its name in the statistics
    proved: Cost = 0  # that no solution costs less
    _run: Run

    @property
    @abstractmethod
    def using(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def next_size(self) -> float:
        """About how many positions it will hold after the next step."""

    @property
    @abstractmethod
    def next_expansions(self) -> int:
        """About how many states that step will expand."""

    @abstractmethod
    def step(self) -> Outcome | Handover | None:
        """None while there is more to do."""

    def noted_step(self) -> Outcome | Handover | None:
        self._run.progress.method, self._run.progress.using = self.method, self.using
        return self.step()

    def work(self) -> Work[Outcome | Handover]:
        while (found := self.noted_step()) is None:
            yield
        return found

    def advance(self, may_go_on: Callable[[], bool] = lambda: True) -> Outcome | Handover:
        try:
            while may_go_on():
                if (found := self.noted_step()) is not None:
                    return found
        except OutOfMemoryError:
            return Handover.NO_ROOM
        return Handover.OUTGROWN

    def advance_to(self, size: float) -> Outcome | Handover:
        return self.advance(lambda: self.next_size < size)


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
