"""A* (Hart, Nilsson and Raphael, 1968) on the packed states of a rule puzzle, in batches.

A state is expanded again if a cheaper way to it turns up, so a bound need not be consistent. Once the least
cost is proved, the estimates that tie with it hold the other shortest paths. Any one solution needs none of
those, and a count needs all. The first in move order needs all only if they are few; else see `dives.py`.
"""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from .._kernels.bounds import DEAD_END
from .._model.costs import Cost
from .._model.errors import InputError
from .._runtime.run import Run
from .._spaces.layers.layers import BYTES_PER_STATE
from .._spaces.packed import PackedSpace
from .._spaces.queue import PackedQueue
from .._spaces.space import Batch, Estimates, Estimator, Numbers, Space
from .dives import first_path
from .options import Options
from .outcome import Exhaustive, Handover, Outcome, beyond, unreachable
from .paths import Paths, Solutions

_FEW_TIES, _TIES_PER_STATE = 2_000, 1  # states to expand; or else so many for each that came before


class AStar(Exhaustive):
    method = "astar"

    def __init__(
        self, space: PackedSpace, start: Any, bound: Estimator | None, options: Options, run: Run
    ) -> None:
        self.space, self._start, self._options, self._run, self._bound = space, start, options, run, bound
        estimates = None if bound is None else _weighed(bound, space)
        self.queue = PackedQueue(
            space, space.canonical(space.pack([start])), estimates, run, wants_ties=not options.takes_any
        )
        self._gives_up_at = math.inf
        run.progress.start_bound = max(run.progress.start_bound, (self.queue.least or 0) // space.cost_unit)

    @property
    def using(self) -> tuple[str, ...]:
        return self.queue.store, *self.space.using, *(self._bound.names if self._bound else ())

    @property
    def next_size(self) -> float:
        return self.queue.size

    @property
    def next_expansions(self) -> int:
        return 0  # a step is a small part of the search so far

    def adopt(self, bound: Estimator) -> None:
        """Go on with a stronger bound. All that was expanded is kept."""
        self.queue.reorder(_weighed(bound, self.space))
        self._bound = bound
        if (estimate := int(bound.estimates(self.space.pack([self._start]))[0])) < DEAD_END:
            self._run.progress.start_bound = estimate

    def step(self) -> Outcome | Handover | None:
        queue, progress = self.queue, self._run.progress
        least, cheapest = queue.least, queue.cheapest_goal
        ceiling = _heaviest(self._options.limit, self.space)
        if cheapest is not None:
            ceiling = min(ceiling, cheapest - self._options.takes_any)
        if least is None or least > ceiling:
            return self._outcome()
        if least == cheapest and self._ties_are_many():
            return self._first_by_dives(cheapest)

        # Some state of a shortest path waits at its true cost, so no solution is cheaper than the least.
        self.proved = least // self.space.cost_unit
        progress.prove(self.proved)
        progress.depth, progress.positions = progress.lower_bound, queue.size
        self._run.budget.check()
        queue.expand(ceiling)
        return Handover.VAST_COSTS if queue.overflowed else None

    def _ties_are_many(self) -> bool:
        if self._options.wants_ties or self._bound is None:
            return False
        expanded = self.queue.expanded
        self._gives_up_at = min(self._gives_up_at, expanded + max(_FEW_TIES, _TIES_PER_STATE * expanded))
        return expanded >= self._gives_up_at

    def _first_by_dives(self, total: int) -> Solutions:
        first = first_path(self.space, self._start, total, self.queue, self._run)
        self._run.progress.using += ("dives",)
        return Solutions(Paths(self.space, None, self._run.budget), (self._start,), total, first)

    def _outcome(self) -> Outcome:
        if (total := self.queue.cheapest_goal) is None:
            return unreachable() if self.queue.least is None else beyond(self._options)
        space: Space = self.space
        finishes = self.queue.mark_paths(total)
        if self._options.wants_ties:
            space, finishes = space.move_by_move(finishes)
        return Solutions(Paths(space, finishes, self._run.budget), (self._start,), total)


def packed_distances(space: PackedSpace, starts: list[Any], most: float, run: Run) -> dict[Any, int]:
    """The least cost of each state from any of the starts, up to the most."""
    queue = PackedQueue(space, space.pack(starts), None, run, wants_ties=False)
    ceiling = _heaviest(most, space)
    while queue.least is not None and queue.least <= ceiling:
        run.budget.check()
        queue.expand(ceiling)
        if queue.overflowed:
            raise InputError("the costs add up to more than 64 bits can hold; give a max_cost")
    run.budget.reserve(BYTES_PER_STATE * queue.size)
    return queue.totals()


def _heaviest(most: Cost, space: Space) -> float:
    """The greatest weight of a path that costs at most so much, however many of its moves are free."""
    return math.inf if most == math.inf else (int(most) + 1) * space.cost_unit - 1


def _weighed(bound: Estimator, space: Space) -> Estimates:
    return bound.estimates if space.cost_unit == 1 else partial(_in_weights, bound, space.cost_unit)


def _in_weights(bound: Estimator, unit: int, states: Batch) -> Numbers:
    bounds = bound.estimates(states)
    weights = bounds.clip(0, DEAD_END // unit - 1) * unit
    weights[bounds >= DEAD_END] = DEAD_END
    return weights
