"""Answering questions in order, in bulk where that pays, and wording each outcome as a result."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import TYPE_CHECKING, Literal

from .._model.errors import OutOfBudgetError, why_stopped
from .._model.puzzle import Question, Step
from .._model.result import Result
from .._model.rule_puzzle import RuleQuestion
from .._search.budget import Budget
from .._search.options import Options
from .._search.outcome import Outcome, Solutions
from .._search.solver import Solver

if TYPE_CHECKING:
    from .table import Table

Wanted = Literal["first", "count", "all", "all and count"]
Answers = Generator[Iterator[Result], None, None]
_WORTH_BULK = 16  # questions


def answer(
    questions: Sequence[Question],
    options: Options,
    budget: Budget,
    wanted: Wanted,
    table: Table | None = None,
) -> Answers:
    """For each question its results: one, unless all solutions are wanted."""
    for question in questions:
        options.check(question)
    with ExitStack() as resources:
        solver = Solver(options, budget, resources)
        settled = _in_bulk(questions, solver, table)
        searches, searched = len(questions) - len(settled), 0
        for index, question in enumerate(questions):
            if index in settled:
                yield _results(question, partial(settled.pop, index), wanted, budget)
                continue
            searched += 1
            repeats = 1 + (searches - searched) / (4 * searched)
            yield _results(question, partial(solver.solve, question, repeats), wanted, budget)


def flattened(answers: Answers) -> Iterator[Result]:
    """However this ends, a work folder is unlocked and a cluster closed."""
    with closing(answers):
        for results in answers:
            yield from results


def _in_bulk(questions: Sequence[Question], solver: Solver, table: Table | None) -> dict[int, Outcome]:
    settled: dict[int, Outcome] = {}
    with suppress(OutOfBudgetError, MemoryError):  # each question that is left will report it
        if table is not None:
            from .table_solving import answers

            settled |= answers(table, questions, solver.options.max_moves, solver.budget)
        by_rules: dict[object, dict[int, RuleQuestion]] = {}
        for index, question in enumerate(questions):
            if isinstance(question, RuleQuestion) and not question.has_costs and index not in settled:
                by_rules.setdefault(question.rules, {})[index] = question
        for group in by_rules.values() if solver.options.method != "heuristic" else ():
            if len(group) >= (2 if solver.options.method == "table" else _WORTH_BULK):
                from .._search.batch import Batch

                Batch(group, solver, settled).settle()
    return settled


def _results(
    question: Question, search: Callable[[], Outcome], wanted: Wanted, budget: Budget
) -> Iterator[Result]:
    try:
        budget.lower_bound = 0
        outcome = search()
        if not isinstance(outcome, Solutions):
            yield outcome
            return
        first = outcome.first()
        budget.prove(sum(step.cost for step in first))
        count = outcome.count() if wanted.endswith("count") else None
        for steps in outcome.every() if wanted.startswith("all") else [first]:
            yield _solved(question, steps, count)
    except (OutOfBudgetError, MemoryError) as error:
        yield Result(status="out_of_budget", lower_bound=budget.lower_bound, reason=why_stopped(error))


def _solved(question: Question, steps: list[Step], count: int | None) -> Result:
    moves, path = question.narrate(steps)
    cost = sum(step.cost for step in steps)
    return Result(status="solved", length=len(moves), cost=cost, moves=moves, path=path, solutions=count)
