"""The report on a pack: what is asked of each level beyond its solution."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from .._frontends.puzzle import Puzzle, Variant
from .._model.errors import OutOfBudgetError
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._model.turn_question import TurnQuestion
from .._planner.planner import Planner
from .._runtime.outputs import PAGE, FileName
from .._runtime.run import Run
from .._search.options import Options
from .._view.report import ReportedLevel, report_page
from .._view.story import Story
from .answers import Attempt, worded
from .arguments import pose, terms_of
from .replay import replay
from .results import Result

_IS_NEEDED = {"solved": False, "unreachable": True, "beyond_limit": True, "out_of_budget": None}


class Report:
    def __init__(self, puzzle: Puzzle, goal: Any, variant: Variant, options: Options, run: Run) -> None:
        self._puzzle, self._goal, self._variant = puzzle, goal, variant
        self._options, self._run = options, run
        self._levels: list[tuple[Result, ReportedLevel]] = []

    @property
    def levels(self) -> list[ReportedLevel]:
        return [level for _, level in self._levels]

    def add(self, results: Iterable[Result]) -> None:
        """In order. Of several solutions to one level, the first stands for all."""
        for result in results:
            question = result._question
            if question is None or not self._levels or self._levels[-1][0]._question is not question:
                rules = (
                    question.move_groups()
                    if result and isinstance(question, RuleQuestion | TurnQuestion)
                    else []
                )
                level = ReportedLevel(
                    title=result.title or "",
                    status=result.status,
                    story=_story_of(result),
                    cost=result.cost if result else result.lower_bound,
                    reason=result.reason,
                    solutions=result.solutions,
                    needs=dict.fromkeys(rules),
                )
                self._levels.append((result, level))

    def examine(self) -> bool:
        """Each further question gets the time of one level. False if the budget left one unanswered."""
        with suppress(OutOfBudgetError, MemoryError):
            for result, level in self._levels:
                for rule in level.needs:
                    level.needs[rule] = self._needs(result, rule)
                if result and level.solutions is None:
                    level.solutions = self._answer(result._question, count=True).solutions
        solved = (level for result, level in self._levels if result)
        return all(level.solutions is not None and None not in level.needs.values() for level in solved)

    def write(self, path: FileName) -> None:
        terms = terms_of(self._goal, self._variant, self._options)
        PAGE.write_text(path, [report_page(self._puzzle.name, self.levels, terms)])

    def _needs(self, result: Result, rule: str) -> bool | None:
        assert isinstance(result._question, RuleQuestion | TurnQuestion)
        self._run.budget.check_between_questions()
        without = self._variant.leaving_out(rule)
        question = pose(self._puzzle, result._question.typed_start, self._goal, without)
        if replay(question, result.moves):
            return False
        return _IS_NEEDED[self._answer(question, count=False).status]

    def _answer(self, question: Question | None, *, count: bool) -> Result:
        assert question is not None
        options = replace(self._options, count=count, every=False, first=False, slack=None)
        self._run.budget.begin_question()
        with Planner(options, self._run) as planner:
            return next(worded([Attempt(question, planner.solve(question))], planner))


def _story_of(result: Result) -> Story | None:
    """With no solution, the start alone."""
    if result:
        return result._story()
    return None if result._question is None else Story.of_question(result._question)
