"""One level in hand: its start, and all that the solver has found out about it so far."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, NamedTuple

from ..._frontends.puzzle import Start
from ..._model.costs import Cost
from ..._model.errors import FewestError, InputError, OutOfBudgetError, in_brief, why_stopped
from ..._model.question import Question
from ..._model.rule_question import RuleQuestion
from ..._planner.levels import SmallLevels
from ..._planner.planner import Planner
from ..._runtime.run import Run
from ..._search.options import Options
from ..._view.report import ReportedLevel
from ..answers import Attempt, unanswered, worded
from ..arguments import pose
from ..report import Report
from ..results import Result
from ..small_levels import LevelsAsData
from .solver import Store
from .source import Rules


class Outlook(NamedTuple):
    """From one position."""

    status: str  # as a result's
    cost: Cost | None = None  # or the lower bound, if the budget ran out
    moves: int | None = None
    onward: Any = None  # the next state of a shortest solution
    reason: str | None = None


def message_of(error: Exception) -> str:
    if isinstance(error, InputError):
        return error.with_flags
    return str(error) if isinstance(error, FewestError) else in_brief(error)


@dataclass(eq=False)
class PlayedLevel:
    rules: Rules
    source: Start
    draft: Any = None  # its start, if it has been painted
    earlier: PlayedLevel | None = None  # the same under the rules before the last save
    outlooks: dict[Any, Outlook] = field(default_factory=dict)  # by state
    par: Outlook | None = None
    facts: ReportedLevel | None = None

    @property
    def start(self) -> Any:
        return self.source.position if self.draft is None else self.draft

    @cached_property
    def posed(self) -> Question | str:
        """Or why it cannot be."""
        try:
            if isinstance(self.start, InputError):
                raise self.start
            return pose(self.rules.puzzle, self.start, self.rules.goal, self.rules.variant)
        except Exception as error:  # a user's own function may raise anything
            return message_of(error)

    @property
    def question(self) -> Question:
        assert isinstance(self.posed, Question)
        return self.posed

    # Each of these three searches, and gives what stores its findings.

    def solving(self, state: Any, shown: Any, run: Run) -> Store:
        """Every position on the solution gets its outlook."""
        return partial(self.outlooks.update, self._outlooks_from(state, shown, run))

    def finding_par(self, run: Run) -> Store:
        if isinstance(self.posed, str):
            return partial(setattr, self, "par", Outlook("invalid", reason=self.posed))
        start = self.question.start
        found = {start: self.outlooks[start]} if start in self.outlooks else {}
        found = found or self._outlooks_from(start, self.question.show(start), run)

        def store() -> None:
            self.par = found[start]
            if self.par.status != "out_of_budget":  # a player may allow it longer
                self.outlooks.update(found)

        return store

    def examining(self, run: Run) -> Store:
        """Its number of solutions, and the rules that it does without."""
        report = Report(*self.rules, Options(), run)
        try:
            with run.budget.in_force():
                report.add([_searched(self.question, Options(first=False), run)])
                report.examine()
        except Exception as error:
            report.add([unanswered(message_of(error))])
        return partial(setattr, self, "facts", report.levels[0])

    def _outlooks_from(self, state: Any, shown: Any, run: Run) -> dict[Any, Outlook]:
        try:
            with run.budget.in_force():
                result = self._solved(state, shown, run)
                if result:
                    return self._along(state, result)
                return {state: Outlook(result.status, result.lower_bound, reason=result.reason)}
        except (OutOfBudgetError, MemoryError) as error:
            return {state: Outlook("out_of_budget", run.progress.lower_bound, reason=why_stopped(error))}
        except Exception as error:  # such as rules that never settle
            return {state: Outlook("invalid", reason=message_of(error))}

    def _solved(self, state: Any, shown: Any, run: Run) -> Result:
        # Any solution but the first might have more free moves than it needs.
        options, small = Options(first=self.question.has_free_moves), None
        if isinstance(self.question, RuleQuestion):
            small = LevelsAsData(*self.rules, SmallLevels(options, run)).answer(shown)
        return _searched(self.question.starting_at(state), options, run) if small is None else small

    def _along(self, state: Any, result: Result) -> dict[Any, Outlook]:
        """The rest of a shortest solution is a shortest one."""
        question, left = self.question, result.cost
        states = [state, *map(question.read, result.path[1:])]
        found = {states[-1]: Outlook("solved", 0, 0)}
        for made, (before, after) in enumerate(pairwise(states)):
            found[before] = Outlook("solved", left, result.length - made, after)
            costs = (step.cost for step in question.steps(before) if step.state == after)
            left -= min(costs) if question.has_costs or result.cost != result.length else 1
        return found


def _searched(question: Question, options: Options, run: Run) -> Result:
    with Planner(options, run) as planner:
        return next(worded([Attempt(question, planner.solve(question))], planner))
