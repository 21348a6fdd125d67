"""Tables of distances to a goal: what one can tell, and answering questions by walking down it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from .._analysis.fingerprint import goal_fingerprint
from .._analysis.narrowing import is_within
from .._encoding.packing import Packing
from .._encoding.state_set import StateSet
from .._model.errors import InputError
from .._model.function_question import FunctionQuestion
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._native.arrays import Array, sort_keys
from .._runtime.budget import Budget
from .._search.options import Options
from .._search.outcome import Outcome, beyond, unreachable
from .._search.paths import Paths, Solutions
from .._stores.files.distances import ABSENT, Distances, ListedDistances, MappedDistances, RankedDistances
from .._stores.layers.layers import BYTES_PER_STATE, Layers, MemoryLayers
from .._successors.plain import PlainSpace
from .._successors.space import Finishes, Space
from .._successors.task import Task
from .context import analysis_of, relaxation_of

#: Every position; those with the start's pieces; or those reachable from the start.
Coverage = Literal["goal", "pieces", "start"]
UNREACHABLE, PAST_LIMIT, NOT_COVERED = -1, -2, -3
_REPACKED_AT_ONCE = 4096


class DistanceTable(NamedTuple):
    question: Question
    distances: Distances
    coverage: Coverage

    @property
    def depth(self) -> int:
        return len(self.distances.layers) - 1

    @property
    def dead_ends(self) -> int | None:
        """How many, where the table can tell."""
        return (
            self.distances.count_dead_ends()
            if self.distances.is_complete and self.coverage == "start"
            else None
        )

    def check_fit(self, asked: Question) -> None:
        own = self.question
        if isinstance(own, RuleQuestion) and isinstance(asked, RuleQuestion) and own.goal and asked.goal:
            if analysis_of(own.rules).fingerprint != analysis_of(asked.rules).fingerprint:
                raise InputError(
                    "the table was made for other rules: another board, --metric, choice of moves or --avoid"
                )
            is_same_goal = own.goal == asked.goal or goal_fingerprint(own.goal) == goal_fingerprint(
                asked.goal
            )
        elif own.kin != asked.kin:
            raise InputError("the table was made for other rules")
        elif isinstance(own, FunctionQuestion) and isinstance(asked, FunctionQuestion):
            is_same_goal = own.goal == asked.goal or (own.has_own_goal and asked.has_own_goal)
        else:
            is_same_goal = own.goal == asked.goal
        if not is_same_goal:
            raise InputError("the table was made for another goal; give the --goal it was made with")

    def look_up(self, states: list[Any]) -> list[int]:
        """Each state's distance, or the code that says why it has none."""
        found = self.distances.look_up(states)
        return [n if n >= 0 else self.explain(state, n) for state, n in zip(states, found, strict=True)]

    def finishes_in(self, space: Space) -> Finishes:
        return lambda states, left: np.equal(self.distances.look_up(space.unpack(states)), left)

    def explain(self, state: Any, found: int) -> int:
        """A state with no distance is a dead end only if the table covers it, and is complete."""
        if (found == ABSENT and self.coverage == "start") or not self._has_goals_for(state):
            return NOT_COVERED
        return UNREACHABLE if self.distances.is_complete else PAST_LIMIT

    def _has_goals_for(self, state: Any) -> bool:
        """An open goal was written out only within the rules' domains, and perhaps for one set of pieces."""
        question = self.question
        if not isinstance(question, RuleQuestion) or question.goal_state is not None:
            return True
        if not is_within(state, question.rules.domains):
            return False
        if self.coverage != "pieces":
            return True
        census = relaxation_of(question.rules).structure.conserved_census
        return census(state) == census(question.start or ())


def kept_distances(task: Task, back: Layers, covered: Layers, budget: Budget) -> Distances:
    """The depths of a search back from the goals, for all the states that are `covered`."""
    extent = [size for size in back.sizes if size], back.is_complete
    if not isinstance(back, MemoryLayers) or not isinstance(covered, MemoryLayers):
        from .._stores.layers.bitmap import BitmapLayers

        assert isinstance(back, BitmapLayers)
        return RankedDistances(back.ranking, back.stored, *extent)
    states = covered.states()
    depths, is_plain = np.asarray(back.depths(states), np.int64), isinstance(back.space, PlainSpace)
    if task.analysis is None:
        budget.reserve(0 if is_plain else BYTES_PER_STATE * len(states))
        by_state = dict(zip(back.space.unpack(states), depths.tolist(), strict=True))
        key = task.question.functions.key if isinstance(task.question, FunctionQuestion) else None
        return MappedDistances(by_state, *extent, key)
    packing = Packing(task.analysis.rules.domains)
    packed = packing.pack(states) if is_plain else _by_site(states, back.space, packing, budget)
    budget.reserve(2 * packed.nbytes + depths.nbytes)
    order = np.argsort(sort_keys(packed))
    stored = (depths + 1).astype(np.min_scalar_type(len(back.sizes)))[order]
    return ListedDistances(packing, StateSet(packed[order], is_sorted=True), stored, *extent)


def _by_site(states: Array, space: Any, packing: Packing, budget: Budget) -> Array:
    """Table files have a field for each site, however the search packed them."""
    if isinstance(space.packing, Packing):
        return states
    budget.reserve(8 * len(states) * packing.words)
    pieces = np.array_split(states, 1 + len(states) // _REPACKED_AT_ONCE)
    return np.concatenate([packing.pack_array(space.packing.unpack_array(piece)) for piece in pieces])


def read_off(
    paths: Paths,
    starts: Sequence[Any],
    distances: Sequence[int],
    depth: int,
    options: Options,
) -> list[Outcome | None]:
    """The outcome for each start, given its distance or code in a table so deep; None if that cannot tell."""
    limit = options.limit
    past_the_table = beyond(Options(max_moves=depth)) if limit == math.inf and depth >= 0 else None
    lengths = [distance if 0 <= distance <= limit else 0 for distance in distances]
    outcomes: list[Outcome | None] = []
    for start, distance, first in zip(starts, distances, paths.firsts(starts, lengths), strict=True):
        if distance == UNREACHABLE:
            outcomes.append(
                unreachable("the table holds every position that can reach the goal, and not this one")
            )
        elif distance == PAST_LIMIT:
            outcomes.append(beyond(options) if limit < depth + 1 else past_the_table)
        elif distance > limit:
            outcomes.append(beyond(options))
        else:
            outcomes.append(Solutions(paths, (start,), distance, first) if distance >= 0 else None)
    return outcomes
