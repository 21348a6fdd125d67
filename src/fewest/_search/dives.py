"""The first solution in move order, once A* knows a cheapest one, without the rest of its last tie.

From the start, take the first move that can still finish at that cost. A move that comes before the known one
gets a *dive*: a search of its own within what is left. No state is nearer to a goal than the total less the
cost at which A* reached it, so under that bound all that a dive may expand ties, and it goes depth first.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from .._kernels.arrays import Array
from .._kernels.bounds import DEAD_END
from .._runtime.run import Run
from .._spaces.packed import PackedSpace
from .._spaces.queue import PackedQueue
from .._spaces.space import Finishes, Label


def first_path(space: PackedSpace, start: Any, total: int, queue: PackedQueue, run: Run) -> list[Label]:
    diver, path = _Diver(space, total, queue, run), []
    state, left = space.pack([start]), total
    while left:
        (moves,) = space.forward(state)
        hopeful = moves.on_path(left, lambda states, rest: diver.estimates(space.canonical(states)) <= rest)
        for index, (label, cost) in enumerate(zip(hopeful.labels(), hopeful.each_cost(), strict=True)):
            state = hopeful.states[index : index + 1]
            if diver.finishes(space.canonical(state), left - cost):
                path.append(label)
                left -= cost
                break
        else:
            raise AssertionError("a state on a shortest path has a move along one")
    return path


class _Diver:
    def __init__(self, space: PackedSpace, total: int, queue: PackedQueue, run: Run) -> None:
        self._space, self._total, self._queue, self._run = space, total, queue, run
        self._known: list[Finishes] = [queue.mark_paths(total)]  # and that of the last dive that met a goal

    def estimates(self, states: Array) -> Array:
        assert self._queue.estimates is not None
        spent = self._queue.spent_on(states)
        learnt = np.where(spent < 0, 0, np.minimum(self._total - spent, DEAD_END - 1))
        return np.asarray(np.maximum(self._queue.estimates(states), learnt))

    def finishes(self, state: Array, left: int) -> bool:
        if any(known(state, np.array([left]))[0] for known in self._known):
            return True
        dive = PackedQueue(self._space, state, self.estimates, self._run, wants_ties=False)
        while dive.cheapest_goal is None and dive.least is not None and dive.least <= left:
            self._run.budget.check()
            dive.expand(left)
        if dive.cheapest_goal is not None:
            self._known[1:] = [dive.mark_paths(left)]
        elif dive.expanded:
            self._queue.learn_from(dive, self._total - left)
        return dive.cheapest_goal is not None
