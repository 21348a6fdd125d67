"""The options that say how to search, checked against one another and against the question."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass

from .._model.costs import Cost, checked_cost, checked_limit
from .._model.errors import InputError, unknown
from .._model.limits import whole_number
from .._model.question import Question, costs_in_the_way
from .._model.rule_question import RuleQuestion

METHODS = ("auto", "bidirectional", "table", "heuristic")
_MOST_WHOLE = 1 << 62  # no total of packed states gets so far, and kernels take no larger ints


@dataclass(frozen=True)
class Options:
    method: str = "auto"
    max_moves: int | None = None
    work_dir: str | os.PathLike[str] | None = None
    cluster: str | None = None
    count: bool = False
    every: bool = False
    first: bool = True  # if not, any shortest solution will do
    slack: Cost | None = None
    max_cost: Cost = math.inf

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise unknown("method", self.method, METHODS)
        if self.max_moves is not None:
            object.__setattr__(self, "max_moves", whole_number(self.max_moves, "--max-moves", 0))
        object.__setattr__(self, "max_cost", checked_limit(self.max_cost, "--max-cost"))
        if self.every and not self.first:
            raise InputError("--any asks for one solution, so it does not go with --all")
        if self.slack is not None:
            object.__setattr__(self, "slack", checked_cost(self.slack, "--slack"))
            if not self.every:
                raise InputError("--slack says which solutions --all prints, so it needs --all")
        if self.cluster is not None and self.work_dir is None:
            raise InputError("--cluster needs --work-dir, a folder that all workers share")
        if self.work_dir is not None and self.method not in ("auto", "bidirectional"):
            raise InputError(
                f"--work-dir searches breadth first, so it does not go with --method {self.method}"
            )

    @property
    def limit(self) -> Cost:
        """The most that a solution may cost. `max_moves` is a cost too, since it needs every cost to be 1."""
        return self.max_cost if self.is_limited_by_cost or self.max_moves is None else self.max_moves

    @property
    def whole_limit(self) -> int | None:
        """The limit where every cost is a whole number, as in layers and with rules. None if it has none."""
        return math.floor(self.limit) if self.limit < _MOST_WHOLE else None

    @property
    def is_limited_by_cost(self) -> bool:
        """Whether `max_cost` is the tighter limit. Then a function's moves may have any cost."""
        return bool(self.max_cost < (math.inf if self.max_moves is None else self.max_moves))

    @property
    def wants_ties(self) -> bool:
        return self.count or (self.every and self.slack is None)

    @property
    def takes_any(self) -> bool:
        """With slack, the first search is only for the least cost."""
        return (not self.first or self.slack is not None) and not self.wants_ties

    def check(self, question: Question) -> None:
        if question.has_costs and (self.max_moves is not None or self.work_dir is not None):
            raise costs_in_the_way("--work-dir" if self.max_moves is None else "--max-moves")
        if self.work_dir is not None and not isinstance(question, RuleQuestion):
            raise InputError("--work-dir needs a rule puzzle: no other has a fingerprint to resume by")
