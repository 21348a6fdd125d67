"""Cheapest first: Dijkstra's search, or A* where the space has lower bounds.

States leave the queue in batches, so one may be expanded before its cost is final. It is then expanded
again, which also makes the search exact for bounds that are not consistent.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from .._derive.packing import Array
from .._kernels import heap
from .budget import Budget
from .outcome import Outcome, TooLargeError, beyond, unreachable
from .paths import Paths, TunedSolutions
from .space import Space
from .state_table import StateTable

_GREATEST_COST = 1 << 59  # a bound this large stands for infinity
_ON_PATH = 1 << 61  # added to the cost of a state on a cheapest path
_LARGEST_BATCH, _LARGEST_GUESS = 1 << 15, 1 << 11


class BestFirst:
    def __init__(self, space: Space, start: Any, limit: int | None, budget: Budget) -> None:
        self._space, self._start, self._limit, self._budget = space, start, limit, budget
        self._spent = StateTable(space.words, budget)
        self._queue, self._queued = np.empty((1024, space.words + 2), np.int64), 0
        self._ceiling = _GREATEST_COST - 1 if limit is None else min(limit, _GREATEST_COST - 1)
        self._ends: list[Array] = []
        self._arrivals: list[Array] = []  # every move that tied or beat its state's best cost
        self._spent.add([space.pack([start])], 0)
        self._enqueue(np.hstack([np.zeros((1, 2), np.int64), space.pack([start]).view(np.int64)]))

    @property
    def next_size(self) -> float:
        return self._spent.size

    def step(self) -> Outcome | None:
        """Expand one batch. The search ends once no queued state can match the cheapest goal."""
        if not self._queued or self._queue[0, 0] > self._ceiling:
            return self._outcome()
        self._budget.prove(int(self._queue[0, 0]))
        self._budget.progress = self._budget.lower_bound, self._spent.size
        self._budget.check()
        states, spent = self._take()
        is_goal = self._space.is_goal(states)
        if is_goal.any():
            self._ceiling = min(self._ceiling, int(spent[is_goal].min()))
            self._ends.append(states[is_goal])
            states, spent = states[~is_goal], spent[~is_goal]
        self._expand(states, spent)
        return None

    def _take(self) -> tuple[Array, Array]:
        rows = np.empty((min(self._queued, _LARGEST_BATCH), self._queue.shape[1]), np.int64)
        count = heap.pop(self._queue, self._queued, min(_LARGEST_GUESS, 16 + self._queued // 2), rows)
        self._queued -= count
        affordable = int(rows[:count, 0].searchsorted(self._ceiling, "right"))
        if affordable < count:
            self._push(rows[affordable:count])
        states, spent = np.ascontiguousarray(rows[:affordable, 2:]).view(np.uint64), rows[:affordable, 1]
        current = (self._spent.numbers(states) == spent).nonzero()[0]
        return states.take(current, 0), spent.take(current)

    def _expand(self, states: Array, spent: Array) -> None:
        dearest = int(spent.max(initial=0))
        for moves in self._space.forward(states):
            costs, after = self._space.costs(moves), self._space.canonical(moves.states)
            if int(costs.max(initial=0)) + dearest >= _GREATEST_COST:
                raise TooLargeError
            totals = spent.take(moves.parents) + costs
            verdicts = self._spent.lower(after, totals)
            arrivals = np.empty((len(after), 1 + 2 * self._space.words), np.uint64)
            rows = np.empty((len(after), self._queue.shape[1]), np.int64)
            arrived, queued = heap.sort_out(verdicts, after, totals, moves.parents, states, arrivals, rows)
            self._arrivals.append(arrivals[:arrived].copy())
            self._enqueue(rows[:queued])

    def _enqueue(self, rows: Array) -> None:
        if self._space.lower_bounds is not None:
            rows[:, 0] += self._space.lower_bounds(np.ascontiguousarray(rows[:, 2:]).view(np.uint64))
        self._push(rows)

    def _push(self, rows: Array) -> None:
        if self._queued + len(rows) > len(self._queue):
            self._budget.reserve(2 * (self._queue.nbytes + rows.nbytes))
            larger = np.empty((2 * (self._queued + len(rows)), rows.shape[1]), np.int64)
            larger[: self._queued] = self._queue[: self._queued]
            self._queue = larger
        heap.push(self._queue, self._queued, rows)
        self._queued += len(rows)

    def _outcome(self) -> Outcome:
        if not self._ends:
            if self._queued and self._limit is None:
                raise TooLargeError  # an infinite bound, or merely a vast one: plain integers can tell
            return beyond(self._limit) if self._queued and self._limit is not None else unreachable()
        self._mark_cheapest_paths()
        at_goal = self._ceiling + _ON_PATH
        paths = Paths(
            self._space, lambda states, left: self._spent.numbers(states) == at_goal - left, self._budget
        )
        return TunedSolutions(paths, self._start, self._ceiling)

    def _mark_cheapest_paths(self) -> None:
        """Mark the cheapest goals; then, dearest first, what arrived at a marked state at its cost."""
        ends = np.concatenate(self._ends)
        ends = ends[self._spent.numbers(ends) == self._ceiling]
        self._spent.spread_marks(ends, np.full(len(ends), self._ceiling - _ON_PATH), ends, _ON_PATH)
        if self._arrivals:
            self._budget.reserve(2 * sum(part.nbytes for part in self._arrivals))
            arrivals, words, self._arrivals = np.concatenate(self._arrivals), self._space.words, []
            order = np.argsort(arrivals[:, 0])[::-1]
            for some in np.array_split(order, 1 + len(order) // _LARGEST_BATCH):
                self._budget.check()
                spent, states, parents = map(
                    np.ascontiguousarray, np.hsplit(arrivals.take(some, 0), [1, 1 + words])
                )
                self._spent.spread_marks(states, spent.ravel().view(np.int64), parents, _ON_PATH)
