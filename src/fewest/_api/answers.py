"""Putting a search's outcome into the puzzle's own words."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

from .._model.errors import OutOfBudgetError, why_stopped
from .._model.question import Question
from .._planner.planner import Planner
from .._search.outcome import NoSolution, Outcome
from .._search.paths import Route, Solutions
from .results import Result

_DOUBTS = ("out_of_budget", "beyond_limit", "unreachable")  # the first leaves most open


class Attempt(NamedTuple):
    """With rules, each of several starts is a question of its own, since it may bring its own walls."""

    question: Question
    outcome: Outcome


def worded(attempts: Sequence[Attempt], planner: Planner, title: str | None = None) -> Iterator[Result]:
    """One result, unless all solutions are wanted. Following and counting paths is part of the budget."""
    progress = planner.run.progress
    try:
        best = best_of(attempts)
        if isinstance(outcome := best[0].outcome, Solutions):
            progress.prove(outcome.cost)
            count = sum(solutions_of(each).how_many() for each in best) if planner.options.count else None
            for question, route in _routes(attempts, best, outcome, planner):
                moves = question.names(route.start, route.steps)
                found = Result(
                    status="solved",
                    length=len(moves),
                    cost=route.cost,
                    moves=moves,
                    solutions=count,
                    title=title,
                    stats=progress.stats(),
                )
                yield found._to(question)._with_path_to_come(question.positions, route.start, route.steps)
            return
    except (OutOfBudgetError, MemoryError) as error:
        outcome = NoSolution("out_of_budget", why_stopped(error), progress.lower_bound)
    yield Result(
        status=outcome.status,
        lower_bound=outcome.lower_bound,
        reason=outcome.reason,
        title=title,
        stats=progress.stats(),
    )._to(attempts[0].question)


def unanswered(reason: str, title: str | None = None) -> Result:
    """For a question whose budget ran out before any search."""
    return Result(status="out_of_budget", lower_bound=0, reason=reason, title=title)


def invalid(title: str | None, line: int, cause: str) -> Result:
    """For a level that cannot be read."""
    return Result(status="invalid", title=title, reason=f"line {line}: {cause}")


def best_of(attempts: Sequence[Attempt]) -> Sequence[Attempt]:
    """Those that tie for the shortest solution; or else the one that says why none is proved."""
    if len(attempts) == 1:
        return attempts
    solved = [(each, each.outcome) for each in attempts if isinstance(each.outcome, Solutions)]
    failed = [each.outcome for each in attempts if isinstance(each.outcome, NoSolution)]
    doubt = min(failed, key=lambda each: (_DOUBTS.index(each.status), each.lower_bound or 0), default=None)
    if doubt is not None and (not solved or doubt.status == "out_of_budget"):
        bound = doubt.lower_bound and min([doubt.lower_bound, *(found.cost for _, found in solved)])
        return [Attempt(attempts[0].question, doubt._replace(lower_bound=bound))]
    counts_moves = any(each.question.has_free_moves for each in attempts)
    ranks = [(found.cost, counts_moves and len(found.first().steps)) for _, found in solved]
    least = min(ranks)
    return [each for (each, _), rank in zip(solved, ranks, strict=True) if rank == least]


def solutions_of(attempt: Attempt) -> Solutions:
    assert isinstance(attempt.outcome, Solutions)
    return attempt.outcome


def _routes(
    attempts: Sequence[Attempt], best: Sequence[Attempt], first: Solutions, planner: Planner
) -> Iterator[tuple[Question, Route]]:
    options = planner.options
    if options.slack is not None:
        most = first.cost + options.slack
        near = (zip(repeat(question), planner.routes_within(question, most)) for question, _ in attempts)
        yield from heapq.merge(*near, key=lambda each: each[1].cost)
    elif options.every:
        for each in best:
            yield from zip(repeat(each.question), solutions_of(each).every())
    else:
        yield best[0].question, first.first()
