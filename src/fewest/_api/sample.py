"""sample: positions at a given distance from the goal, or from which it cannot be reached."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .._analysis.analysis import Analysis
from .._analysis.games import MOST_WRITTEN_OUT
from .._analysis.narrowing import is_within
from .._analysis.pieces import Structure
from .._analysis.proofs import why_unreachable
from .._language.puzzle import Puzzle, Variant
from .._model.errors import InputError
from .._model.goal import Goal, Pattern
from .._model.limits import whole_number
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._model.rules import State
from .._runtime.budget import Budget
from .._runtime.run import Run
from .._runtime.watchdog import watched
from .._search.task import plain_analysis
from .arguments import Moves, variant_of, with_goal
from .levels import as_start
from .table import build_table

if TYPE_CHECKING:
    from .._search.tables import DistanceTable

_MOST_LISTED, _MOST_TABLED = 50_000, 1 << 28  # positions
_BYTES_PER_PICK = 200
_TRIES = 2_000  # for each position wanted


class Sample(NamedTuple):
    positions: Iterable[Any]
    distance: int | None
    is_exhaustive: bool = True  # if there are fewer positions than were wanted, no others exist
    is_from_start: bool = False  # only what the start reaches was looked at


def sample(
    puzzle: Puzzle,
    start: Any = None,
    *,
    distance: int | Literal["max", "unreachable"],
    count: int = 1,
    seed: int | None = None,
    goal: Any = None,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Iterable[Any] = (),
    without: Moves = (),
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
) -> list[Any]:
    """Up to `count` different positions, drawn uniformly from those exactly that far from the goal."""
    variant, run = variant_of(puzzle, metric, moves, avoid, without), Run.within(threads, memory, timeout)
    start, count = as_start(puzzle, start), whole_number(count, "the count")
    with watched(run.budget, only_if_given=True):
        return list(draw(puzzle, start, goal, variant, distance, count, seed, run).positions)


def draw(
    puzzle: Puzzle,
    start: Any,
    goal: Any,
    variant: Variant,
    distance: object,
    count: int,
    seed: int | None,
    run: Run,
) -> Sample:
    import numpy as np

    from .._storage.distances import DEAD_END

    generator = random.Random(seed)
    limit = (
        None
        if distance in ("max", "unreachable")
        else whole_number(distance, "a distance other than max or unreachable", 0)
    )

    def table() -> DistanceTable:
        return build_table(puzzle, start, goal, variant, limit, run)._table

    if distance == "unreachable" and start is None:
        question = with_goal(puzzle._pose(None, goal, variant), puzzle)
        if isinstance(question, RuleQuestion) and question.goal_state is not None:
            analysis = plain_analysis(question, MOST_WRITTEN_OUT)
            if analysis is not None:
                return _unsolvable(question, analysis, table, count, generator, run.budget)
        start = question.start
        if start is None:
            raise InputError("give a start, and the sample is drawn from the dead ends that it can reach")
        return draw(puzzle, question.show(start), goal, variant, distance, count, seed, run)

    built = table()
    layers = built.distances.layers
    if distance == "unreachable":
        layer, size = DEAD_END, built.dead_ends or 0
    else:
        layer = max(0, built.depth) if limit is None else limit
        size = layers[layer] if layer < len(layers) else 0
    run.budget.reserve(min(count, size) * _bytes_to_hold(built.question))
    picks = generator.sample(range(size), min(count, size))
    in_order = np.sort(picks).tolist()
    states = dict(zip(in_order, built.distances.at(layer, in_order) if picks else (), strict=True))
    positions = (built.question.show(states.pop(pick)) for pick in picks)
    return Sample(positions, None if layer == DEAD_END else layer, True, built.coverage == "start")


def _bytes_to_hold(question: Question) -> int:
    return _BYTES_PER_PICK + (8 * len(question.rules.domains) if isinstance(question, RuleQuestion) else 0)


def _unsolvable(
    question: RuleQuestion,
    analysis: Analysis,
    table: Callable[[], DistanceTable],
    count: int,
    generator: random.Random,
    budget: Budget,
) -> Sample:
    """Among the positions that hold the goal's pieces. Where no table fits, only those with a proof."""
    from .._search.tables import UNREACHABLE

    rules, goal, target = question.rules, question.goal, question.goal_state
    assert goal is not None and target is not None
    structure = analysis.structure
    arrangements, is_exhaustive = structure.arrangements(structure.census(target)), False
    if arrangements > _MOST_TABLED:
        name = question.spelling.site_name

        def is_unsolvable(states: list[State]) -> list[bool]:
            return [
                why_unreachable(analysis.narrowed([state]), state, goal, name) is not None for state in states
            ]
    else:
        built = table()
        if sum(built.distances.layers) == arrangements:
            return Sample([], None)
        is_exhaustive = True

        def is_unsolvable(states: list[State]) -> list[bool]:
            return [found == UNREACHABLE for found in built.look_up(states)]

    listed = analysis.goal_states(Goal(patterns=(Pattern(),)), target, _MOST_LISTED)
    candidates = (
        _shuffles(structure, target, generator)
        if listed is None
        else iter(generator.sample(listed, len(listed)))
    )
    found: dict[State, None] = {}
    for _ in range(len(listed) if listed else count + _TRIES // 16):
        budget.check()
        states = [state for state in islice(candidates, 16) if not rules.forbids(state)]
        found.update(
            (state, None) for state, verdict in zip(states, is_unsolvable(states), strict=True) if verdict
        )
        if len(found) >= count:
            break
    return Sample(list(map(question.show, islice(found, count))), None, is_exhaustive and listed is not None)


def _shuffles(structure: Structure, like: State, generator: random.Random) -> Iterator[State]:
    """Uniformly: conserved pieces anywhere in their orbits, with any twist, and anything elsewhere."""
    while True:
        state = list(like)
        for orbit in structure.orbits:
            loose = [symbol for symbol, piece in orbit.piece_of.items() if piece not in structure.conserved]
            for site, source in zip(
                orbit.sites, generator.sample(orbit.sites, len(orbit.sites)), strict=True
            ):
                piece = orbit.piece_of[like[source]]
                state[site] = generator.choice(
                    structure.pieces[piece].symbols if piece in structure.conserved else loose
                )
        if is_within(tuple(state), structure.rules.domains):
            yield tuple(state)
