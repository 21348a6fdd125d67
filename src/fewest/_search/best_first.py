"""Cheapest first: Dijkstra's search, or A* where the space has lower bounds.

States leave the queue in batches, so one may be expanded before its cost is final. It is then expanded
again, which also makes the search exact for bounds that are not consistent.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from .._derive.packing import Array, sorted_distinct
from .._kernels import heap
from .budget import Budget
from .outcome import Outcome, TooLargeError, beyond, unreachable
from .paths import Paths, TunedSolutions
from .recorded import recorded_backward
from .space import Space
from .state_table import StateTable

_GREATEST_COST = 1 << 59  # a bound this large stands for infinity
_LARGEST_BATCH, _LARGEST_GUESS = 1 << 15, 1 << 11


class BestFirst:
    def __init__(self, space: Space, start: Any, limit: int | None, budget: Budget) -> None:
        self._space, self._start, self._limit, self._budget = space, start, limit, budget
        self._spent = StateTable(space.words, budget)
        self._queue, self._queued = np.empty((1024, space.words + 2), np.int64), 0
        self._ceiling = _GREATEST_COST - 1 if limit is None else min(limit, _GREATEST_COST - 1)
        self._ends: list[Array] = []
        self._offer(space.pack([start]), np.zeros(1, np.int64))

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
        for moves in self._space.forward(states):
            costs = self._space.costs(moves)
            if len(costs) and int(costs.max()) + int(spent.max()) >= _GREATEST_COST:
                raise TooLargeError
            self._offer(self._space.canonical(moves.states), spent.take(moves.parents) + costs)
        return None

    def _take(self) -> tuple[Array, Array]:
        rows = np.empty((min(self._queued, _LARGEST_BATCH), self._queue.shape[1]), np.int64)
        count = heap.pop(self._queue, self._queued, min(_LARGEST_GUESS, 16 + self._queued // 4), rows)
        self._queued -= count
        rows = rows[:count]
        states, spent = np.ascontiguousarray(rows[:, 2:]).view(np.uint64), rows[:, 1]
        if len(later := rows[rows[:, 0] > self._ceiling]):
            self._push(later)
        current = (self._spent.numbers(states) == spent) & (rows[:, 0] <= self._ceiling)
        return np.compress(current, states, axis=0), spent[current]

    def _offer(self, states: Array, spent: Array) -> None:
        improved = np.flatnonzero(self._spent.lower(states, spent))
        states, spent = states.take(improved, axis=0), spent.take(improved)
        self._push(np.column_stack([spent + self._space.lower_bounds(states), spent, states.view(np.int64)]))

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
        ends = np.concatenate(self._ends)
        remaining = self._corridor(ends[self._spent.numbers(ends) == self._ceiling])
        paths = Paths(self._space, lambda states, left: remaining.numbers(states) == left, self._budget)
        return TunedSolutions(paths, self._start, self._ceiling)

    def _corridor(self, ends: Array) -> StateTable:
        """The cost left from each state on a cheapest path, found by walking back from the ends."""
        space, remaining = self._space, StateTable(self._space.words, self._budget)
        backward = space.backward or recorded_backward(space, *self._spent.contents(), self._budget)
        marked = ends[remaining.lower(ends, np.zeros(len(ends), np.int64))]
        while len(marked):
            before = sorted_distinct(
                np.concatenate([space.canonical(moves.states) for moves in backward(marked)])
            )
            before = before[(self._spent.numbers(before) >= 0) & (remaining.numbers(before) < 0)]
            left, on_path = self._ceiling - self._spent.numbers(before), np.zeros(len(before), bool)
            for moves in space.forward(before):
                self._budget.check()
                rest = remaining.numbers(space.canonical(moves.states))
                on_path[moves.parents[(rest >= 0) & (rest + space.costs(moves) == left[moves.parents])]] = (
                    True
                )
            marked = before[on_path]
            remaining.lower(marked, left[on_path])
        return remaining
