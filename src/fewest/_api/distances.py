"""distances."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._language.puzzle import Puzzle
from .._model.costs import Cost, checked_limit
from .._model.errors import InputError, memory_as_budget
from .._model.question import OMITTED
from .._model.user_errors import keeps_user_errors
from .._runtime.run import Run
from .._runtime.watchdog import watched
from .._search.options import Options
from .._search.strategy import Strategy
from .arguments import Avoid, Moves, ends_of, from_each_start, variant_of
from .by_position import by_position


@keeps_user_errors
def distances(
    puzzle: Puzzle,
    start: Any = OMITTED,
    max_cost: Cost | None = None,
    *,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Avoid = (),
    without: Moves = (),
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
) -> Mapping[Any, Cost]:
    """Each position within reach, with its cheapest cost. Raises FewestError if the budget runs out."""
    start, _ = ends_of(puzzle, start, OMITTED)
    variant, most = variant_of(puzzle, metric, moves, avoid, without), checked_limit(max_cost, "max_cost")
    run = Run.within(threads, memory, timeout)
    with watched(run.budget, only_if_given=True), memory_as_budget(), Strategy(Options(), run) as strategy:
        questions = from_each_start(puzzle, start, None, variant)
        if len({question.kin for question in questions}) > 1:
            raise InputError(
                "the starts have different walls or ground, so their positions cannot share a mapping"
            )
        return by_position(questions[0], strategy.maps.distances(questions, most))
