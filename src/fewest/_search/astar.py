"""A* (Hart, Nilsson and Raphael, 1968): cheapest estimate first. With no bound it is Dijkstra's search.

A state is expanded again if a cheaper way to it turns up, so a bound need not be consistent. Unless any
solution will do, the search goes on through every estimate that ties with the cheapest goal, so every state
of every shortest path is known.
"""

from __future__ import annotations

import math
from typing import Any

from .._runtime.run import Run
from .._spaces.space import Estimator, Space
from .options import Options
from .outcome import Exhaustive, Handover, Outcome, none_within, unreachable
from .paths import Paths, Solutions


class AStar(Exhaustive):
    method = "astar"

    def __init__(self, space: Space, start: Any, bound: Estimator | None, options: Options, run: Run) -> None:
        self._space, self._start, self._run = space, start, run
        self._limit, self._takes_any = options.max_moves, options.takes_any
        self.queue, self._bound = space.queue(start, bound.estimates if bound else None, run), bound
        run.progress.start_bound = max(run.progress.start_bound, (self.queue.least or 0) // space.cost_unit)

    @property
    def using(self) -> tuple[str, ...]:
        return self.queue.store, *self._space.using, *(self._bound.names if self._bound else ())

    @property
    def next_size(self) -> float:
        return self.queue.size

    @property
    def next_expansions(self) -> int:
        return 0  # a step is a small part of the search so far

    def adopt(self, bound: Estimator) -> None:
        """Go on with a stronger bound. All that was expanded is kept."""
        self.queue.reorder(bound.estimates)
        self._bound = bound
        self._run.progress.start_bound = int(bound.estimates(self._space.pack([self._start]))[0])

    def step(self) -> Outcome | Handover | None:
        queue, progress = self.queue, self._run.progress
        least, cheapest = queue.least, queue.cheapest_goal
        ceiling = math.inf if self._limit is None else self._limit
        if cheapest is not None:
            ceiling = min(ceiling, cheapest - self._takes_any)
        if least is None or least > ceiling:
            return self._outcome()

        # Some state of a shortest path waits at its true cost, so no solution is cheaper than the least.
        progress.prove(least // self._space.cost_unit)
        progress.depth, progress.positions = progress.lower_bound, queue.size
        self._run.budget.check()
        queue.expand(ceiling)
        return Handover.VAST_COSTS if queue.overflowed else None

    def _outcome(self) -> Outcome:
        if (total := self.queue.cheapest_goal) is not None:
            return Solutions(
                Paths(self._space, self.queue.mark_paths(total), self._run.budget), self._start, total
            )
        return unreachable() if self.queue.least is None else none_within(self._limit)
