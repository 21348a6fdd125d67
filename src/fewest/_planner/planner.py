"""The planner of one call: it takes questions, and hands each to the methods that suit it.

one question    in a loop, the kernel for pairs; a proof; then `rules.py`, `turns.py` or `functions.py`
small levels    inside one kernel, before they are even posed: `levels.py`
many            first what they can share, in `bulk.py`
a whole space   `spaces.py`, for `explore`, tables and `distances`
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from .._model.costs import Cost
from .._model.errors import OutOfBudgetError, why_stopped
from .._model.function_question import FunctionQuestion
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._model.turn_question import TurnQuestion
from .._runtime import thresholds
from .._runtime.budget import OverrunError
from .._runtime.pausing import finished
from .._runtime.progress import Stats
from .._runtime.run import Run
from .._search.bidirectional import Bidirectional
from .._search.options import Options
from .._search.outcome import NoSolution, Outcome, unreachable
from .._search.paths import Route, Solutions
from .._search.search import Ending, Handover
from .._successors.task import Task
from .batch import solve_one_pair
from .bulk import Bulk
from .context import Context, task_of
from .functions import FunctionMethods
from .plain_first import PlainFirst
from .portfolio import InSequence, Stage
from .rules import RuleMethods
from .spaces import WholeSpaces
from .turns import solve_turns

if TYPE_CHECKING:
    from .tables import DistanceTable


class Planner:
    """A work folder stays locked, and a cluster open, until it is closed."""

    def __init__(self, options: Options, run: Run) -> None:
        self.options, self.run = options, run
        self._resources, self._context = ExitStack(), Context()
        self._plain = PlainFirst(options, run)
        self.spaces = WholeSpaces(options, run, self._plain, self._resources)
        self.bulk = Bulk(options, run, self._context, self.spaces)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    # One question

    def solve(self, question: Question) -> Outcome:
        self.options.check(question)
        budget, progress = self.run.budget, self.run.progress
        progress.restart(Stats("proof"))
        try:
            budget.is_answering = True
            budget.check_between_questions()
            ending = self._as_one_of_a_loop(question) or self._searched(question)
            if isinstance(ending, Handover):  # no method has room
                raise budget.out_of_memory()
        except (OutOfBudgetError, MemoryError) as error:
            if isinstance(error, OverrunError):
                self._context.heuristics = None
            return NoSolution("out_of_budget", why_stopped(error), progress.lower_bound)
        finally:
            budget.is_answering = False
        return ending

    def _as_one_of_a_loop(self, question: Question) -> Solutions | None:
        """After several small questions about these rules, try the kernel for pairs first."""
        options = self.options
        if options.method != "auto" or options.work_dir is not None or not self.bulk.suits_pairs(question):
            return None
        assert isinstance(question, RuleQuestion)
        earlier = Context.lasting.of_rules(question.rules)
        if earlier.questions < thresholds.LOOP_QUESTIONS or earlier.work <= thresholds.PLAIN_WORK:
            return None
        Context.lasting.has_paid_for_kernels = True
        if isinstance(
            found := solve_one_pair(task_of(question, ()), options.whole_limit, self.run), Handover
        ):
            earlier.questions = 0  # the next may be no smaller
            return None
        return found

    def _searched(self, question: Question) -> Ending:
        task = task_of(question)
        if (reason := task.why_unreachable()) is not None:
            return unreachable(reason)
        if isinstance(question, FunctionQuestion):
            return FunctionMethods(question, self.options, self.run).solve()
        if isinstance(question, TurnQuestion):
            return solve_turns(question, self._searched, self.options, self.run)
        if self.options.work_dir is not None:
            from .on_disk import DiskSearch

            disk = DiskSearch(task, question.goal, self.options, self.run, self._resources)
            return finished(disk.bidirectional().to_the_end())
        if task.exact and task.exact.structure.has_only_variables:
            task = Task(question, task.exact.relevant_to(task.goal))
        ending = RuleMethods(task, self.options, self._context, self._plain, self.run).solve()
        assert isinstance(question, RuleQuestion)
        earlier = Context.lasting.of_rules(question.rules)
        earlier.questions, earlier.work = earlier.questions + 1, earlier.work + self.run.progress.work
        return ending

    # Many questions

    def solve_all(self, questions: Sequence[Question], table: DistanceTable | None) -> Iterator[Outcome]:
        """In order. While an outcome is in hand, the run's progress is that question's."""
        for question in questions:
            self.options.check(question)
            if table is not None:
                table.check_fit(question)
        batch = self.bulk.settle(questions, table)
        searches, searched = len(questions) - len(batch.settled), 0
        for index, question in enumerate(questions):
            self.run.budget.begin_question()
            if index in batch.settled:
                yield batch.take(index)
            else:
                # Those still to come count for a quarter, as this one may be the hardest.
                searched += 1
                self._context.questions_ahead = 1 + (searches - searched) / (4 * searched)
                yield self.solve(question)

    def solve_any(self, questions: Sequence[Question], table: DistanceTable | None) -> list[Outcome]:
        """For questions that differ in their start. One that cannot be the best may get `beyond_limit`."""
        nearest = self._nearest(questions) if len(questions) > 1 and table is None else None
        return list((self if nearest is None else self._within(nearest)).solve_all(questions, table))

    def _nearest(self, questions: Sequence[Question]) -> int | None:
        """The fewest moves from any of the starts, if a search from all at once can tell."""
        first, starts = questions[0], [each.start for each in questions if not each.forbids(each.start)]
        if (
            not starts
            or not isinstance(first, RuleQuestion)
            or first.has_costs
            or any(each.kin != first.kin for each in questions)
        ):
            return None
        task, options = task_of(first, starts), Options(max_moves=self.options.whole_limit, first=False)
        if task.commutes:
            return None
        # An open goal is written out for one start's pieces, so with several the search runs forward only.
        most_goals = 0 if task.goal.patterns else thresholds.LARGE_GOALS
        self.run.progress.restart()
        allowance, searches = self._plain.allowance, list[Bidirectional]()

        def next_stage(why: Handover) -> Stage | None:
            if why is not Handover.OUTGROWN or len(searches) == 2:
                return None
            earlier = searches[0] if searches else None
            space = task.packed_space() if earlier else task.plain_space()
            searches.append(
                search := Bidirectional.in_memory(space, starts, most_goals, options, earlier, self.run)
            )
            if earlier is None:
                return Stage(search, lambda: self._plain.goes_on(search.next_work, allowance))
            Context.lasting.has_paid_for_kernels = True
            return Stage.up_to(search, thresholds.LARGE_FOR_SEVERAL)

        with suppress(OutOfBudgetError):  # each question will report it
            if isinstance(found := finished(InSequence(next_stage, self.run).to_the_end()), Solutions):
                return int(found.cost)
        return None

    def _within(self, limit: int) -> Planner:
        return self._resources.enter_context(Planner(replace(self.options, max_moves=limit), self.run))

    def routes_within(self, question: Question, most: Cost) -> Iterator[Route]:
        """If too much lies within that cost of the start to map, each distance is searched for."""
        from .._search.near_solutions import NearSolutions, SearchedDistances

        if all(question.forbids(start) for start in question.starts):
            return iter(())
        most = min(most, self.options.limit)
        space = task_of(question).plain_space()
        near = NearSolutions(question, space.problem, self.run)
        has_better = not isinstance(question, FunctionQuestion) or (
            space.goes_backward and not question.has_costs
        )
        remaining = near.mapped(most, thresholds.MOST_MAPPED if has_better else math.inf)
        return near.routes(most, remaining or SearchedDistances(question, most, self._solve_aside).remaining)

    def _solve_aside(self, question: Question, most: Cost) -> Outcome:
        return Planner(Options(self.options.method, first=False, max_cost=most), self.run.aside()).solve(
            question
        )
