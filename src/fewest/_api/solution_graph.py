"""solution_graph."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._frontends.puzzle import Puzzle
from .._model.costs import Cost
from .._model.errors import memory_as_budget
from .._model.question import OMITTED, Step
from .._model.type_hints import StateT
from .._model.user_errors import keeps_user_errors
from .._planner.planner import Planner
from .._runtime.run import Run
from .._search.options import Options
from .._search.outcome import NoSolution, settled
from .answers import Attempt, best_of, solutions_of
from .arguments import Avoid, Moves, ends_of, pose_each, variant_of


@keeps_user_errors
def solution_graph(
    puzzle: Puzzle[StateT],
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
) -> Mapping[StateT, list[Step[StateT]]]:
    """Find all positions that lie on a shortest solution, without listing the solutions.

    Args:
        puzzle: From `load`, `loads`, `from_function` or a `Builder`.
        start: A position, or `any_of` several. By default the puzzle's own.
        goal: A position, `any_of` several, a condition or a predicate. By default the puzzle's own.
        scramble: In place of a start, the moves that make it from the goal.
        max_moves: Look no farther than so many moves. Every move must cost 1.
        max_cost: Look only for solutions that cost at most this.
        metric: What counts as one move; "moves" makes every cost 1.
        moves: The names of the only moves to use, for a rule puzzle.
        avoid: Positions never to touch. For a function's puzzle, also predicates, alone or in the list.
        without: The names of moves not to use, for a rule puzzle.
        method: "auto", "bidirectional", "table" or "heuristic". The answer is the same with each.
        threads: How many to use. By default one for each core.
        memory: The most to use, in bytes or like "2G". By default most of what is free.
        timeout: The seconds that the whole call may take.

    Returns:
        A mapping from each to its `Step`s that stay on one; a goal has none. Empty if there is no solution.

    Raises:
        FewestError: The input is bad, or the budget ran out.

    Example:
        >>> square = fewest.from_function({"a": ["b", "c"], "b": ["d"], "c": ["d"]})
        >>> graph = fewest.solution_graph(square, "a", "d")
        >>> [step.state for step in graph["a"]], graph["d"]
        (['b', 'c'], [])
    """
    start, goal = ends_of(puzzle, start, goal, scramble)
    variant = variant_of(puzzle, metric, moves, avoid, without)
    options = Options(method, max_moves, every=True, max_cost=max_cost)
    run = Run.within(threads, memory, timeout)
    graph: dict[Any, list[Step]] = {}
    with run.budget.in_force(), memory_as_budget(), Planner(options, run) as planner:
        questions = pose_each(puzzle, start, goal, variant, scramble)
        for attempt in best_of(list(map(Attempt, questions, planner.solve_any(questions, None)))):
            question, outcome = attempt
            if not isinstance(settled(outcome), NoSolution):
                for state, steps in solutions_of(attempt).graph(question).items():
                    shown = question.show(state)
                    graph[shown] = question.shown_steps(shown, steps)
    return graph
