"""explore."""

from __future__ import annotations

from typing import Any

from .._frontends.puzzle import Puzzle, Variant
from .._model.errors import InputError, OutOfBudgetError
from .._model.question import OMITTED, Question, costs_in_the_way
from .._model.type_hints import StateT
from .._model.user_errors import keeps_user_errors
from .._planner import distances
from .._planner.planner import Planner
from .._runtime.outputs import GRAPHS, FileName, checked_suffix
from .._runtime.run import Run
from .._search.options import Options
from .arguments import Avoid, Moves, ends_of, variant_of, with_goal
from .levels import as_start, start_of
from .results import Exploration


@keeps_user_errors
def explore(
    puzzle: Puzzle[StateT],
    start: Any = OMITTED,
    *,
    goal: Any = OMITTED,
    levels: FileName | None = None,
    level: int | None = None,
    max_moves: int | None = None,
    dead_ends: bool = False,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Avoid = (),
    without: Moves = (),
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
    work_dir: FileName | None = None,
    cluster: str | None = None,
    graph: FileName | None = None,
) -> Exploration[StateT]:
    """Count the positions at each distance from the start.

    Args:
        puzzle: From `load`, `loads`, `from_function` or a `Builder`.
        start: A position. By default the puzzle's own, or else the goal.
        goal: A position, `any_of` several, a condition or a predicate. By default the puzzle's own.
        levels: The path of a pack, to take the level from.
        level: In place of a start, the number of a level of that pack, or of a PuzzleScript game.
        max_moves: Look no farther than so many moves.
        dead_ends: Also count the positions from which no goal can be reached.
        metric: What counts as one move; "moves" makes every cost 1.
        moves: The names of the only moves to use, for a rule puzzle.
        avoid: Positions never to touch. For a function's puzzle, also predicates, alone or in the list.
        without: The names of moves not to use, for a rule puzzle.
        threads: How many to use. By default one for each core.
        memory: The most to use, in bytes or like "2G". By default most of what is free.
        timeout: The seconds that the whole call may take.
        work_dir: A folder to keep a rule puzzle's layers in, and to resume from.
        cluster: The address of a Dask scheduler, or "local". It needs `work_dir`.
        graph: A `.dot` or `.graphml` file to write the positions and their moves to.

    Returns:
        An `Exploration`. If the budget runs out, it has the layers that were finished, and a `reason`.

    Raises:
        FewestError: The input is bad, or the moves have costs.

    Example:
        >>> fewest.explore(fewest.load("pancake:3")).layers
        [1, 2, 2, 1]
    """
    start, goal = ends_of(puzzle, start, goal)
    start = start_of(puzzle, start, levels, level)
    variant = variant_of(puzzle, metric, moves, avoid, without)
    options = Options(max_moves=max_moves, work_dir=work_dir, cluster=cluster)
    run = Run.within(threads, memory, timeout)
    try:
        with run.budget.in_force():
            return surveyed(puzzle, start, goal, variant, options, dead_ends, graph, run)
    except OutOfBudgetError as error:
        return unexplored(str(error))


def unexplored(reason: str) -> Exploration:
    return Exploration(layers=[1], complete=False, farthest=[], reason=reason)


def surveyed(
    puzzle: Puzzle,
    start: Any,
    goal: Any,
    variant: Variant,
    options: Options,
    dead_ends: bool,
    graph: FileName | None,
    run: Run,
) -> Exploration:
    question = puzzle._pose(as_start(puzzle, start), goal, variant)
    if not question.has_start:
        if not question.has_goal_state:
            raise InputError(f"{puzzle.name} has no start, and no single goal, to explore from; give a start")
        question = question.starting_at(question.goal_state)
    if question.has_costs:
        raise costs_in_the_way("explore")
    if dead_ends and options.work_dir is not None:
        raise InputError("--dead-ends works in memory, so it does not go with --work-dir")
    if dead_ends:
        with_goal(question, puzzle)
    if graph is not None:
        _write_graph(graph, puzzle.name, question, options.max_moves, run)
    with Planner(options, run) as planner:
        survey = distances.explore(question, planner, count_dead_ends=dead_ends)
    return Exploration(
        layers=survey.sizes,
        complete=survey.is_complete,
        farthest=list(map(question.show, survey.farthest)),
        dead_ends=survey.dead_ends,
        reason=survey.why_stopped,
        stats=run.progress.stats(),
    )


def _write_graph(path: FileName, name: str, question: Question, limit: int | None, run: Run) -> None:
    from .._view.graph_file import graph_lines
    from .state_graph import graph_of

    suffix = checked_suffix(path, GRAPHS, "a graph")
    GRAPHS[suffix].write_text(path, graph_lines(name, graph_of(question, limit, run), suffix))
