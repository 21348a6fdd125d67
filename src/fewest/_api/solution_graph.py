"""solution_graph."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._language.puzzle import Puzzle
from .._model.costs import Cost
from .._model.errors import memory_as_budget
from .._model.question import OMITTED, Step
from .._model.user_errors import keeps_user_errors
from .._runtime.run import Run
from .._runtime.watchdog import watched
from .._search.options import Options
from .._search.outcome import NoSolution, settled
from .._search.strategy import Strategy
from .answers import Attempt, best_of, with_ties
from .arguments import Avoid, Moves, ends_of, pose_each, variant_of


@keeps_user_errors
def solution_graph(
    puzzle: Puzzle,
    start: Any = OMITTED,
    goal: Any = OMITTED,
    *,
    scramble: Moves | None = None,
    max_moves: int | None = None,
    max_cost: Cost | None = None,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Avoid = (),
    without: Moves = (),
    method: str = "auto",
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
) -> Mapping[Any, list[Step]]:
    """Each position on any shortest solution, with its steps that stay on one. A goal has none.

    It is empty if there is no solution. Raises FewestError if the budget runs out.
    """
    start, goal = ends_of(puzzle, start, goal, scramble)
    variant = variant_of(puzzle, metric, moves, avoid, without)
    options = Options(method, max_moves, every=True, max_cost=max_cost)
    run = Run.within(threads, memory, timeout)
    graph: dict[Any, list[Step]] = {}
    with watched(run.budget, only_if_given=True), memory_as_budget(), Strategy(options, run) as strategy:
        questions = pose_each(puzzle, start, goal, variant, scramble)
        for attempt in best_of(list(map(Attempt, questions, strategy.solve_any(questions, None)))):
            question, outcome = attempt
            if not isinstance(settled(outcome), NoSolution):
                for state, steps in with_ties(attempt).graph(question).items():
                    shown = question.show(state)
                    graph[shown] = question.shown_steps(shown, steps)
    return graph
