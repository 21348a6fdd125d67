"""distances."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._frontends.puzzle import Puzzle
from .._model.costs import Cost, checked_limit
from .._model.errors import InputError, memory_as_budget
from .._model.question import OMITTED
from .._model.type_hints import StateT
from .._model.user_errors import keeps_user_errors
from .._planner.planner import Planner
from .._runtime.run import Run
from .._search.options import Options
from .arguments import Avoid, Moves, ends_of, from_each_start, variant_of
from .by_position import by_position


@keeps_user_errors
def distances(
    puzzle: Puzzle[StateT],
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
) -> Mapping[StateT, Cost]:
    """Find the least cost from the start to every position within reach.

    Args:
        puzzle: From `load`, `loads`, `from_function` or a `Builder`.
        start: A position, or `any_of` several. By default the puzzle's own.
        max_cost: Leave out the positions that cost more than this.
        metric: What counts as one move; "moves" makes every cost 1.
        moves: The names of the only moves to use, for a rule puzzle.
        avoid: Positions never to touch. For a function's puzzle, also predicates, alone or in the list.
        without: The names of moves not to use, for a rule puzzle.
        threads: How many to use. By default one for each core.
        memory: The most to use, in bytes or like "2G". By default most of what is free.
        timeout: The seconds that the whole call may take.

    Returns:
        A mapping from each position to its cost.

    Raises:
        FewestError: The input is bad, or the budget ran out.

    Example:
        >>> roads = fewest.from_function({"a": {"b": 5, "c": 1}, "c": {"b": 1}})
        >>> fewest.distances(roads, "a") == {"a": 0, "c": 1, "b": 2}
        True
    """
    start, _ = ends_of(puzzle, start, OMITTED)
    variant, most = variant_of(puzzle, metric, moves, avoid, without), checked_limit(max_cost, "max_cost")
    run = Run.within(threads, memory, timeout)
    with run.budget.in_force(), memory_as_budget(), Planner(Options(), run) as planner:
        questions = from_each_start(puzzle, start, None, variant)
        if len({question.kin for question in questions}) > 1:
            raise InputError(
                "the starts have different walls or ground, so their positions cannot share a mapping"
            )
        return by_position(questions[0], planner.spaces.distances(questions, most))
