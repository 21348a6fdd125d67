"""explore."""

from __future__ import annotations

import os
from typing import Any

from .._language.puzzle import Puzzle, Variant
from .._model.errors import InputError, OutOfBudgetError
from .._model.question import OMITTED, Question, costs_in_the_way
from .._model.user_errors import keeps_user_errors
from .._runtime.run import Run
from .._runtime.watchdog import watched
from .._search import distances
from .._search.options import Options
from .._search.strategy import Strategy
from .arguments import Avoid, Moves, ends_of, variant_of, with_goal
from .files import FileName, check_writable, write_text
from .levels import as_start
from .results import Exploration


@keeps_user_errors
def explore(
    puzzle: Puzzle,
    start: Any = OMITTED,
    *,
    goal: Any = OMITTED,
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
) -> Exploration:
    """How many positions lie at each distance from the start, or from the goal if there is no start.

    `graph` is written with the positions and their moves, as `.dot` or `.graphml`.
    """
    start, goal = ends_of(puzzle, start, goal)
    variant = variant_of(puzzle, metric, moves, avoid, without)
    options = Options(max_moves=max_moves, work_dir=work_dir, cluster=cluster)
    run = Run.within(threads, memory, timeout)
    try:
        with watched(run.budget, only_if_given=True):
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
    with Strategy(options, run) as strategy:
        survey = distances.explore(question, strategy, count_dead_ends=dead_ends)
    return Exploration(
        layers=survey.sizes,
        complete=survey.is_complete,
        farthest=list(map(question.show, survey.farthest)),
        dead_ends=survey.dead_ends,
        reason=survey.why_stopped,
        stats=run.progress.stats(),
    )


def _write_graph(path: FileName, name: str, question: Question, limit: int | None, run: Run) -> None:
    from .._view.graph_file import graph_writer
    from .state_graph import graph_of

    lines = graph_writer(os.fspath(path))
    check_writable(path)
    write_text(path, lines(name, graph_of(question, limit, run)))
