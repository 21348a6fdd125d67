"""Iterative deepening (IDA*): depth-first searches under a rising bound, in almost no memory of their own."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np

from .._derive.packing import Array
from .._kernels import deepening as kernels
from .._model.rules import State
from .bounds import Bounds
from .budget import POLL_SECONDS, Budget
from .outcome import Outcome, beyond, unreachable
from .paths import Paths, TunedSolutions

_SUBTREES_PER_THREAD = 128
_WORTH_SHARING = 2_000  # nodes
_SLOWEST_NODE = 20e-6  # seconds
_STOP = -2


class Iteration(NamedTuple):
    path: list[int] | None
    overshoot: int
    visits: Array  # [depth]

    @property
    def nodes(self) -> int:
        return int(self.visits.sum())

    def split(self, threads: int) -> int:
        """The first depth with enough subtrees to share out evenly."""
        enough = min(_SUBTREES_PER_THREAD * threads, self.visits[1:].max() / 4)
        return int(np.argmax(self.visits[1:] >= enough))


class Deepening:
    def __init__(self, bounds: Bounds, budget: Budget) -> None:
        self._bounds, self._budget = bounds, budget
        self._pool = ThreadPoolExecutor(budget.threads, "fewest-deepening")
        self.nodes = 0

    def solve(
        self, start: State, limit: int | None, repeats: float, meanwhile: Callable[[], Outcome | None]
    ) -> Outcome:
        """The tables may serve `repeats` such searches. `meanwhile` may settle the question first."""
        space, budget = self._bounds.space, self._budget
        if space.goal is not None and space.goal.matches(start):
            return self._solutions(start, 0, [])
        # From 0 even if more is proved: the short iterations tell when larger tables are due.
        bound, split, last_nodes, expected = 0, 1, 0, 0.0
        places = self._bounds.patterns.places([start])[0]
        while limit is None or bound <= limit:
            budget.prove(bound)
            budget.progress = bound, self.nodes
            if self._bounds.prepare_for(expected, repeats):
                places = self._bounds.patterns.places([start])[0]
            began, threads = time.monotonic(), budget.threads if last_nodes > _WORTH_SHARING else 1
            found = self._iterate(space.pack([start])[0], places, bound, split, threads, meanwhile)
            if not isinstance(found, Iteration):
                return found
            seconds = min(time.monotonic() - began, found.nodes * _SLOWEST_NODE)  # the rest was compiling
            self._bounds.spend(seconds)
            if found.path is not None:
                return self._solutions(start, bound, found.path)
            if found.overshoot >= kernels.DEAD_END // 2:
                return unreachable()
            if (outcome := meanwhile()) is not None:
                return outcome
            expected = seconds * min(20, found.nodes / max(1, last_nodes)) if found.nodes > 1000 else 0.0
            bound, last_nodes, split = bound + found.overshoot, found.nodes, found.split(budget.threads)
        return beyond(limit)

    def _solutions(self, start: State, total: int, first: list[int]) -> TunedSolutions:
        return TunedSolutions(Paths(self._bounds.space, self._finishes, self._budget), start, total, first)

    def _finishes(self, states: Array, left: Array) -> Array:
        space = self._bounds.space
        finishes = space.is_goal(states) & (left == 0)
        if len(open_ones := np.flatnonzero(left > 0)):
            places = self._bounds.patterns.places(space.unpack(states[open_ones]))
            for index, place in zip(open_ones, places, strict=True):
                found = self._iterate(
                    states[index], place, int(left[index]), 2, self._budget.threads, lambda: None
                )
                finishes[index] = isinstance(found, Iteration) and found.path is not None
        return np.asarray(finishes)

    def _iterate(
        self,
        root: Array,
        places: Array,
        bound: int,
        split: int,
        threads: int,
        meanwhile: Callable[[], Outcome | None],
    ) -> Iteration | Outcome:
        problem, shared = self._bounds.problem, np.zeros(kernels.SHARED_CELLS, np.int64)
        shared[kernels.WINNING_TICKET] = kernels.NEVER
        stacks = [self._stack(root, places, bound) for _ in range(threads)]
        futures = [
            self._pool.submit(kernels.deepen, problem, stack, bound, split, shared) for stack in stacks
        ]
        try:
            while wait(futures, POLL_SECONDS).not_done:
                self._budget.check()
                if (outcome := meanwhile()) is not None:
                    return outcome
        finally:
            shared[kernels.WINNING_TICKET] = _STOP
        self._budget.check()
        tickets, lengths, overshoots = zip(*(future.result() for future in futures), strict=True)
        visits = np.sum([stack.visits for stack in stacks], axis=0)
        self.nodes += int(visits.sum())
        winner = tickets.index(min(tickets))
        path = stacks[winner].path[: lengths[winner]].tolist() if lengths[winner] else None
        return Iteration(path, min(overshoots), visits)

    def _stack(self, root: Array, places: Array, bound: int) -> kernels.Stack:
        problem = self._bounds.problem
        children, lookups = max(1, len(problem.costs)), len(places)
        depths = bound // int(problem.costs.min(initial=kernels.NEVER)) + 3
        if (size := depths * (children * (16 + 8 * lookups) + 8 * len(root) + 32)) > 1 << 24:
            self._budget.reserve(size * self._budget.threads)
        stack = kernels.Stack(
            np.empty((depths, len(root)), np.uint64),
            np.zeros(depths, np.int64),
            np.empty((depths, 2), np.int64),
            np.empty((depths, children), np.uint32),
            np.empty((depths, children), np.uint32),
            np.empty((depths, children), np.int64),
            np.empty((depths, children, lookups, 2), np.uint32),
            np.empty((children, lookups), np.uint64),
            np.zeros(depths, np.int64),
            np.empty(depths, np.uint32),
            np.empty(len(problem.goal.required), np.uint32),
        )
        stack.states[0], stack.places[0, 0] = root, places
        return stack
