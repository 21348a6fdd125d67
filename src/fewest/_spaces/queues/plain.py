"""A queue of any hashable states: a dict of the best costs, and `heapq`."""

from __future__ import annotations

import heapq
import math
from itertools import count
from typing import TYPE_CHECKING, Any

from ..._runtime.run import Run
from ..space import Estimates, Finishes
from .queue import Queue

if TYPE_CHECKING:
    from ..plain import PlainSpace

_STATES_AT_ONCE = 32


class PlainQueue(Queue):
    store = "plain"

    def __init__(self, space: PlainSpace, start: Any, estimates: Estimates | None, run: Run) -> None:
        self._space, self._estimates, self._run = space, estimates, run
        self._spent, self._goals, self._order = {start: 0}, list[Any](), count()
        self._heap: list[tuple[int, int, int, Any]] = []  # estimate, order of arrival, cost so far, state
        self._push([start])

    @property
    def size(self) -> int:
        return len(self._spent)

    @property
    def least(self) -> int | None:
        return self._heap[0][0] if self._heap else None

    def expand(self, ceiling: float) -> None:
        heap, spent, space = self._heap, self._spent, self._space
        for _ in range(_STATES_AT_ONCE):
            if not heap or heap[0][0] > ceiling:
                return
            _, _, cost, state = heapq.heappop(heap)
            if cost > spent[state]:  # a cheaper way there has been found since
                continue
            if space.is_one_goal(state):
                self._goals.append(state)
                self.cheapest_goal = cost  # its estimate, which was at most the ceiling
                return
            self._run.budget.check()
            self._run.progress.expanded += 1
            improved = []
            for step in space.steps_from(state):
                if (after := cost + step.cost) < spent.get(step.state, math.inf):
                    spent[step.state] = after
                    improved.append(step.state)
            self._push(improved)

    def mark_paths(self, total: int) -> Finishes:
        """Dearest first: a state is on a path if it has a move to one that is, at just the right cost."""
        spent = self._spent
        left = {goal: 0 for goal in self._goals if spent[goal] == total}
        nearer = [state for state, cost in spent.items() if cost < total]
        for state in sorted(nearer, key=spent.__getitem__, reverse=True):
            self._run.budget.check()
            rest = total - spent[state]
            if any(left.get(step.state) == rest - step.cost for step in self._space.steps_from(state)):
                left[state] = rest
        return lambda states, costs: [
            left.get(state) == cost for state, cost in zip(states, costs, strict=True)
        ]

    def _push(self, states: list[Any]) -> None:
        bounds = [0] * len(states) if self._estimates is None else self._estimates(states)
        for state, bound in zip(states, bounds, strict=True):
            if bound != math.inf:
                cost = self._spent[state]
                heapq.heappush(self._heap, (cost + bound, next(self._order), cost, state))
