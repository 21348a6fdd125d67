"""A frontier at each end, with balanced keys: BAE* (Sadhukhan, 2013).

A state waits with the key `2g + ahead - behind`: twice its cost from its own end, plus the estimate to the
other end, less the estimate back to its own. Under consistent heuristics no move lowers a key, and the two
keys of a state on a cheapest path add up to twice its cost. So half the sum of the two least keys is a lower
bound, and each side has to make up only half of what the heuristic misses.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._model.costs import Cost
from ..._native.arrays import Array
from ..._native.heuristics import DEAD_END
from ..._runtime.pausing import Pausable
from ..._runtime.run import Run
from ..._successors.packed import PackedSpace
from ..._successors.space import Estimates
from .buckets import BucketQueue
from .frontier import Frontier, PathTest


class Ends(NamedTuple):
    """Both heuristics are consistent, and say the same of all states that one canonical state stands for."""

    goals: Array
    to_goal: Estimates
    from_start: Estimates
    name: str


class TwoEndedFrontier(Frontier):
    """For a space that goes backward, and in which no move is free."""

    has_heuristic = has_whole_costs = True

    def __init__(
        self, space: PackedSpace, starts: Sequence[Any], ends: Ends, run: Run, *, takes_any: bool
    ) -> None:
        self._space, self._takes_any = space, takes_any
        self.using = ("hashed", *space.using, ends.name, "both_ends")
        self._forward = BucketQueue(
            space,
            space.canonical(space.pack(starts)),
            partial(_difference, ends.to_goal, ends.from_start),
            run,
            wants_ties=not takes_any,
            pace=2,
        )
        self._backward = BucketQueue(
            space,
            space.distinct(space.canonical(ends.goals)).states,
            partial(_difference, ends.from_start, ends.to_goal),
            run,
            wants_ties=False,
            pace=2,
            is_backward=True,
        )
        self._cheapest_meeting: Cost = math.inf
        self._note_turn()

    @property
    def size(self) -> int:
        return self._forward.size + self._backward.size

    @property
    def least(self) -> Cost:
        return min(self._lower_bound, self._cheapest_meeting)

    @property
    def _lower_bound(self) -> Cost:
        """On any path with a state that neither side has expanded."""
        forward, backward = self._forward.least, self._backward.least
        return math.inf if forward is None or backward is None else (forward + backward + 1) // 2

    def expand(self, ceiling: Cost) -> bool:
        if self._lower_bound > ceiling or self._lower_bound == math.inf or self.has_overflowed:
            return False
        side, other = sorted([self._forward, self._backward], key=lambda queue: queue.size)
        # Of two neighbours that opposite sides expand, the later finds itself in the other's table.
        for arrivals in side.expand(math.inf):
            self._cheapest_meeting = min(self._cheapest_meeting, other.cheapest_through(arrivals))
        self.has_overflowed = side.overflowed
        self._note_turn()
        return True

    def _note_turn(self) -> None:
        if self._cheapest_meeting <= self._lower_bound:
            self.cheapest_goal = self._cheapest_meeting
        else:
            self.reached = max(self.reached, self._lower_bound)

    def path_test(self) -> Pausable[PathTest]:
        """Past the ties, each cheapest path is expanded forward up to a state whose cost to go is known."""
        total, backward = int(self.cheapest_goal), self._backward
        while not self._takes_any and self.expand(total):
            yield
        is_marked = self._forward.mark_paths(total, backward)

        def finishes(states: Array, left: Array) -> Array:
            return np.asarray(is_marked(states, left) | (backward.spent_on(states) == left))

        return PathTest(self._space, finishes, None, total)


def _difference(ahead: Estimates, behind: Estimates, states: Array) -> Array:
    estimates = ahead(states)
    return np.where(estimates < DEAD_END, estimates - behind(states), DEAD_END)
