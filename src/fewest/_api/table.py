"""table. It imports NumPy only when called."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._frontends.puzzle import Puzzle, Variant
from .._model.errors import InputError, memory_as_budget
from .._model.goal import Goal
from .._model.question import OMITTED, Question, costs_in_the_way
from .._model.user_errors import keeps_user_errors
from .._planner.distances import tabulate
from .._planner.planner import Planner
from .._runtime.run import Run
from .._search.options import Options
from .arguments import Avoid, Moves, ends_of, variant_of, with_goal
from .levels import as_start

if TYPE_CHECKING:
    from .distance_table import Table


@keeps_user_errors
def table(
    puzzle: Puzzle,
    goal: Any = OMITTED,
    *,
    start: Any = OMITTED,
    max_moves: int | None = None,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Avoid = (),
    without: Moves = (),
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
) -> Table:
    """Find every position's distance to the goal, to look up or to solve from.

    Args:
        puzzle: From `load`, `loads`, `from_function` or a `Builder`.
        goal: A position, `any_of` several, a condition or a predicate. By default the puzzle's own.
        start: Cover only what this position reaches. Needed where no search can run back from the goal.
        max_moves: Cut the table off at this distance.
        metric: What counts as one move; "moves" makes every cost 1.
        moves: The names of the only moves to use, for a rule puzzle.
        avoid: Positions never to touch. For a function's puzzle, also predicates, alone or in the list.
        without: The names of moves not to use, for a rule puzzle.
        threads: How many to use. By default one for each core.
        memory: The most to use, in bytes or like "2G". By default most of what is free.
        timeout: The seconds that the whole call may take.

    Returns:
        A `Table`.

    Raises:
        FewestError: The input is bad, the moves have costs, or the budget ran out.

    Example:
        >>> fewest.table(fewest.load("pancake:3")).distance("1 3 2")
        3
    """
    start, goal = ends_of(puzzle, start, goal)
    variant = variant_of(puzzle, metric, moves, avoid, without)
    run = Run.within(threads, memory, timeout)
    with run.budget.in_force(), memory_as_budget():
        return build_table(puzzle, as_start(puzzle, start), goal, variant, max_moves, run)


def build_table(
    puzzle: Puzzle, start: Any, goal: Any, variant: Variant, limit: int | None, run: Run
) -> Table:
    from .distance_table import Table

    question = table_question(puzzle, start, goal, variant)
    from_start = start is not None or is_level(puzzle, question)
    return Table(
        tabulate(question, Planner(Options(max_moves=limit), run), from_start=from_start),
        variant,
        run.progress.stats(),
    )


def table_question(puzzle: Puzzle, start: Any, goal: Any, variant: Variant) -> Question:
    question = with_goal(puzzle._pose(start, goal, variant), puzzle)
    if question.has_costs:
        raise costs_in_the_way("a table")
    if not question.has_start and question.goal == Goal():
        raise InputError("the goal needs marks or walls that only a start can place; give one")
    return question


def is_level(puzzle: Puzzle, question: Question) -> bool:
    """Then the goal alone does not say what pieces there are."""
    return puzzle._has_levels and not question.has_goal_state
