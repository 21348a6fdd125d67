"""Distances over a whole space: counting the positions at each, and tabulating them to a goal."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from .._analysis.games import MOST_WRITTEN_OUT
from .._model.errors import InputError, OutOfBudgetError, why_stopped
from .._model.function_question import FunctionQuestion
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._runtime import thresholds
from .._runtime.run import Run
from .._stores.layers.in_memory import layers_back_within, new_layers
from .._stores.layers.layers import Layers, MemoryLayers
from .._successors.task import Task
from .bitmaps import Keep
from .context import exact_analysis, task_of
from .planner import Planner

if TYPE_CHECKING:
    from .tables import Coverage, DistanceTable

FARTHEST = 10  # positions shown


class Survey(NamedTuple):
    sizes: list[int]
    is_complete: bool
    farthest: list[Any]
    dead_ends: int | None = None
    why_stopped: str | None = None


def explore(question: Question, planner: Planner, *, count_dead_ends: bool) -> Survey:
    """From the start. If the budget runs out, the layers that are finished."""
    planner.options.check(question)
    run, dead_ends = planner.run, None
    try:
        keep: Keep = "states" if count_dead_ends else "sizes"
        layers = planner.spaces.reachable(task_of(question), planner.options.max_moves, keep)
        if count_dead_ends and not layers.is_complete:
            raise InputError("--dead-ends needs every reachable position; raise or drop --max-moves")
        if count_dead_ends:
            dead_ends = layers.total - _back_from_goals(layers, None, run).total
        farthest = layers.space.least(layers.frontier(), FARTHEST)
    except (OutOfBudgetError, MemoryError) as error:
        return Survey([size for size in run.progress.layers if size], False, [], None, why_stopped(error))
    return Survey([size for size in layers.sizes if size], layers.is_complete, farthest, dead_ends)


def reaches_more_than(question: Question, most: int, limit: int | None, run: Run) -> bool:
    """False for a function, which the engine counts no quicker than its caller would."""
    if isinstance(question, FunctionQuestion):
        return False
    space = task_of(question).packed_space()
    layers = new_layers(space, space.pack([question.start]), run.aside())
    layers.grow_to(limit, lambda: layers.total <= most)
    return layers.total > most


def tabulate(question: Question, planner: Planner, *, from_start: bool) -> DistanceTable:
    """Back from the goal where it can be listed; else over all that the start can reach."""
    if not from_start and (table := tabulate_back(question, planner)) is not None:
        return table
    if not question.has_start:
        raise InputError(
            "the search cannot run backward from this goal; give a start to cover what it reaches"
        )
    if question.forbids(question.start):
        raise InputError("the start is a forbidden position")
    return tabulate_around(question, list(question.starts), planner)


def tabulate_back(question: Question, planner: Planner) -> DistanceTable | None:
    """None if the goal cannot be listed, or the moves cannot be run backward."""
    from .tables import DistanceTable, kept_distances

    if (listed := _listed_goals(question)) is None:
        return None
    task, goals, coverage = listed
    back = planner.spaces.layers_from(task, goals, planner.options.max_moves, "depths", backward=True)
    return DistanceTable(task.question, kept_distances(task, back, back, planner.run.budget), coverage)


def tabulate_around(question: Question, starts: list[Any], planner: Planner) -> DistanceTable:
    """Over all that these states reach."""
    from .tables import DistanceTable, kept_distances

    task, run = task_of(question, starts), planner.run
    reachable = planner.spaces.layers_from(task, starts, None, "states", backward=False)
    back = _back_from_goals(reachable, planner.options.max_moves, run)
    return DistanceTable(question, kept_distances(task, back, reachable, run.budget), "start")


def _back_from_goals(reachable: Layers, limit: int | None, run: Run) -> MemoryLayers:
    """The distances to the goals among all reachable states. A state that it never meets is a dead end."""
    assert isinstance(reachable, MemoryLayers)
    space, states, aside = reachable.space, reachable.states(), run.aside()
    back = layers_back_within(reachable, space.where(states, space.is_goal(states)), aside)
    back.grow_to(limit)
    run.progress.expanded += aside.progress.expanded
    return back


def _listed_goals(question: Question) -> tuple[Task, list[Any], Coverage] | None:
    """What a search back from the goal needs, and what it will cover. None if there can be no such search."""
    if not isinstance(question, RuleQuestion):
        space = (task := task_of(question)).plain_space()
        goals = space.backward_seeds(None, thresholds.TABLE_GOALS)
        return None if goals is None else (task, goals, "goal")

    if (analysis := exact_analysis(question, MOST_WRITTEN_OUT)) is None:
        return None
    assert question.goal is not None
    like = None
    if question.goal.patterns:  # written out with the pieces of the puzzle's start, or else of its own goal
        like = question.start or ((own := question.own_goal()) and own.single_state)
    if (
        analysis.backward is None
        or (goals := analysis.goal_states(question.goal, like, thresholds.TABLE_GOALS)) is None
    ):
        return None
    if goals:
        analysis = analysis.within(analysis.backward.narrowed(goals).rules.domains)
    return (
        Task(replace(question, start=like or question.start), analysis),
        goals,
        "pieces" if like else "goal",
    )
