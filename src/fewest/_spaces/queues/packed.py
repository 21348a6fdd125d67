"""A queue of packed states: a hash table of the best costs, a heap, and a log of how each state was reached.

States leave in batches, so one may be expanded before its cost is final. It is then expanded again.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..._kernels import heap
from ..._kernels.arrays import Array
from ..._kernels.bounds import DEAD_END
from ..._kernels.heap import ARRIVAL_SPENT, ARRIVAL_STATE, ESTIMATE, SPENT, STATE
from ..._runtime.run import Run
from ..space import Estimates, Finishes
from ..state_table import StateTable
from .queue import Queue

if TYPE_CHECKING:
    from ..packed import PackedSpace

_GREATEST_COST = 1 << 59
_ON_PATH = 1 << 61  # added to the cost of a state on a cheapest path
_LARGEST_BATCH, _LARGEST_GUESS = 1 << 15, 1 << 11


class PackedQueue(Queue):
    store = "hashed"

    def __init__(self, space: PackedSpace, start: Any, estimates: Estimates | None, run: Run) -> None:
        self._space, self._estimates, self._run = space, estimates, run
        self._spent = StateTable(space.words, run)
        self._heap, self._waiting = np.empty((1024, STATE + space.words), np.int64), 0
        self._goals: list[Array] = []
        self._arrivals: list[Array] = []  # every move that tied or beat its state's best cost
        self._spent.add([space.pack([start])], 0)
        self._enqueue(np.hstack([np.zeros((1, STATE), np.int64), space.pack([start]).view(np.int64)]))

    @property
    def size(self) -> int:
        return self._spent.size

    @property
    def least(self) -> int | None:
        return int(self._heap[0, ESTIMATE]) if self._waiting else None

    def expand(self, ceiling: float) -> None:
        states, spent = self._take(int(min(ceiling, _ON_PATH)))
        is_goal = self._space.is_goal(states)
        if is_goal.any():
            self.cheapest_goal = int(spent[is_goal].min())  # its estimate, which was at most the ceiling
            self._goals.append(states[is_goal])
            states, spent = states[~is_goal], spent[~is_goal]
        self._run.progress.expanded += len(states)

        dearest, words = int(spent.max(initial=0)), self._space.words
        for moves in self._space.forward(states):
            costs, after = moves.costs, self._space.canonical(moves.states)
            if int(costs.max(initial=0)) + dearest >= _GREATEST_COST:
                self.overflowed = True
                return
            totals = spent.take(moves.parents) + costs
            verdicts = self._spent.lower(after, totals)
            arrivals = np.empty((len(after), ARRIVAL_STATE + 2 * words), np.uint64)
            rows = np.empty((len(after), STATE + words), np.int64)
            arrived, queued = heap.sort_out(verdicts, after, totals, moves.parents, states, arrivals, rows)
            self._arrivals.append(arrivals[:arrived].copy())
            self._enqueue(rows[:queued])

    def reorder(self, estimates: Estimates) -> None:
        self._estimates = estimates
        self._run.budget.reserve(self._waiting * self._heap[0].nbytes)
        waiting, self._waiting = self._heap[: self._waiting].copy(), 0
        waiting[:, ESTIMATE] = waiting[:, SPENT]
        for rows in np.array_split(waiting, 1 + len(waiting) // _LARGEST_BATCH):
            self._run.budget.check()
            self._enqueue(rows)

    def mark_paths(self, total: int) -> Finishes:
        """Mark the cheapest goals; then, dearest first, what arrived at a marked state at its cost."""
        goals, words = np.concatenate(self._goals), self._space.words
        goals = goals[self._spent.numbers(goals) == total]
        self._spent.spread_marks(goals, np.full(len(goals), total - _ON_PATH), goals, _ON_PATH)

        self._run.budget.reserve(2 * sum(part.nbytes for part in self._arrivals))
        arrivals = np.concatenate([np.empty((0, ARRIVAL_STATE + 2 * words), np.uint64), *self._arrivals])
        self._arrivals = []
        order = np.argsort(arrivals[:, ARRIVAL_SPENT])[::-1]
        for some in np.array_split(order, 1 + len(order) // _LARGEST_BATCH):
            self._run.budget.check()
            parts = np.hsplit(arrivals.take(some, 0), [ARRIVAL_STATE, ARRIVAL_STATE + words])
            spent, states, parents = map(np.ascontiguousarray, parts)
            self._spent.spread_marks(states, spent.ravel().view(np.int64), parents, _ON_PATH)
        return lambda states, left: self._spent.numbers(states) == _ON_PATH + total - left

    def _take(self, ceiling: int) -> tuple[Array, Array]:
        """Some of the first states and their costs, less those that a cheaper way has since overtaken."""
        rows = np.empty((min(self._waiting, _LARGEST_BATCH), self._heap.shape[1]), np.int64)
        count = heap.pop(self._heap, self._waiting, min(_LARGEST_GUESS, 16 + self._waiting // 2), rows)
        self._waiting -= count
        affordable = int(rows[:count, ESTIMATE].searchsorted(ceiling, "right"))
        if affordable < count:
            self._push(rows[affordable:count])
        states, spent = _states_of(rows[:affordable]), rows[:affordable, SPENT]
        current = (self._spent.numbers(states) == spent).nonzero()[0]
        return states.take(current, 0), spent.take(current)

    def _enqueue(self, rows: Array) -> None:
        """The rows' estimates come in as their costs so far."""
        if self._estimates is not None:
            bounds = self._estimates(_states_of(rows))
            unit = self._space.cost_unit
            rows[:, ESTIMATE] += np.minimum(bounds, _GREATEST_COST // unit) * unit
            rows = np.compress(bounds < DEAD_END, rows, axis=0)
        self._push(rows)

    def _push(self, rows: Array) -> None:
        if self._waiting + len(rows) > len(self._heap):
            self._run.budget.reserve(2 * (self._heap.nbytes + rows.nbytes))
            larger = np.empty((2 * (self._waiting + len(rows)), rows.shape[1]), np.int64)
            larger[: self._waiting] = self._heap[: self._waiting]
            self._heap = larger
        heap.push(self._heap, self._waiting, rows)
        self._waiting += len(rows)


def _states_of(rows: Array) -> Array:
    return np.ascontiguousarray(rows[:, STATE:]).view(np.uint64)
