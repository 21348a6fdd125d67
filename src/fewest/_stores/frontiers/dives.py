"""Whether a state lies on a cheapest path, without expanding every state whose estimate ties with it.

A state that is not on the known path gets a *dive*: a search of its own within what is left. No state is
nearer to a goal than the total less the cost at which A* reached it. So under that heuristic all that a dive
may expand ties, and it goes depth first.
"""

from __future__ import annotations

import numpy as np

from ..._native.arrays import Array
from ..._native.heuristics import DEAD_END
from ..._runtime.run import Run
from ..._successors.packed import PackedSpace
from ..._successors.space import Finishes
from .buckets import BucketQueue


class Dives:
    def __init__(self, space: PackedSpace, total: int, queue: BucketQueue, run: Run) -> None:
        self._space, self._total, self._queue, self._run = space, total, queue, run
        self._known: list[Finishes] = [queue.mark_paths(total)]  # and that of the last dive that met a goal

    def may_finish(self, states: Array, left: Array) -> Array:
        return np.asarray(self._estimates(states) <= left)

    def finishes(self, state: Array, left: int) -> bool:
        if any(known(state, np.array([left]))[0] for known in self._known):
            return True
        dive = BucketQueue(self._space, state, self._estimates, self._run, wants_ties=False)
        while dive.cheapest_goal is None and dive.least is not None and dive.least <= left:
            self._run.budget.check()
            dive.expand(left)
        if dive.cheapest_goal is not None:
            self._known[1:] = [dive.mark_paths(left)]
        elif dive.expanded:
            self._queue.learn_from(dive, self._total - left)
        return dive.cheapest_goal is not None

    def _estimates(self, states: Array) -> Array:
        assert self._queue.estimates is not None
        spent = self._queue.spent_on(states)
        learnt = np.where(spent < 0, 0, np.minimum(self._total - spent, DEAD_END - 1))
        return np.asarray(np.maximum(self._queue.estimates(states), learnt))
