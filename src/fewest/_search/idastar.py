"""IDA* (Korf, 1985): depth-first searches under a rising bound, in almost no memory of their own.

Each iteration runs in `_kernels/idastar.py` and finds the first solution in move order within its bound. The
next bound is the least total that passed this one. On an unreachable goal that may never end.
"""

from __future__ import annotations

import time
from concurrent.futures import FIRST_COMPLETED, wait

import numpy as np

from .._bounds.best import BestBounds
from .._kernels import idastar as kernels
from .._kernels.arrays import Array
from .._kernels.bounds import DEAD_END, PLACE
from .._model.rules import State
from .._runtime.budget import POLL_SECONDS
from .._runtime.run import Run
from .._spaces.rules import RuleSpace
from .options import Options
from .outcome import Outcome, beyond, unreachable
from .paths import Paths, Solutions

_SUBTREES_PER_THREAD = 128
_WORTH_SHARING = 2_000  # nodes
_SLOWEST_NODE = 20e-6  # seconds
_GREATEST_GROWTH = 20  # from one iteration to the next, as a guess
_STOP = -2  # a winning ticket that no thread can beat


class IdaStar:
    """Between iterations the bounds may grow stronger. Close it however the search ends."""

    def __init__(
        self, space: RuleSpace, start: State, bounds: BestBounds, options: Options, run: Run
    ) -> None:
        self._space, self._start, self._bounds, self._run = space, start, bounds, run
        self._limit, self._takes_any = options.max_moves, options.takes_any
        # From 0 even if more is proved: the short iterations tell when larger tables are due.
        self._bound, self._split, self._last_nodes = 0, 1, 0
        self._iteration: _Iteration | None = None
        self._root = space.pack([start])
        self._note_bounds()
        self.seconds_ahead = 0.0  # a guess at the next iteration

    @property
    def is_between_iterations(self) -> bool:
        return self._iteration is None

    def step(self) -> Outcome | None:
        """Begin an iteration if none is running, and wait a moment for it."""
        if self._in_use is not self._bounds.current:
            self._note_bounds()
        self._run.progress.method, self._run.progress.using = "idastar", self._in_use.names
        if self._iteration is None:
            if self._space.goal.matches(self._start):
                return self._solutions([])
            if self._limit is not None and self._bound > self._limit:
                return beyond(self._limit)
            self._iteration = self._begin()
        self._run.budget.check()
        if not self._iteration.has_ended(takes_any=self._takes_any):
            return None

        ended, self._iteration = self._iteration, None
        self._learn_from(ended)
        if (path := ended.path()) is not None:
            return self._solutions(path)
        if ended.overshoot() >= DEAD_END // 2:  # every branch ran out of moves, or into a dead end
            return unreachable()
        self._bound += ended.overshoot()
        return None

    def close(self) -> None:
        if self._iteration is not None:
            self._iteration.stop()

    def _note_bounds(self) -> None:
        self._in_use = self._bounds.current
        self._places = self._in_use.places(self._root)[0]
        if (estimate := self._in_use.estimate(self._start)) < DEAD_END:
            self._run.progress.start_bound = estimate

    def _begin(self) -> _Iteration:
        progress = self._run.progress
        progress.prove(self._bound)
        progress.depth, progress.positions = self._bound, progress.expanded
        threads = self._run.threads.count if self._last_nodes > _WORTH_SHARING else 1
        return _Iteration(
            self._problem(), self._root[0], self._places, self._bound, self._split, threads, self._run
        )

    def _problem(self) -> kernels.Problem:
        program = self._space.program
        goal = program.goal_test(self._space.goal)
        return kernels.Problem(program.machine, program.costs, program.successors, goal, self._in_use.terms)

    def _learn_from(self, ended: _Iteration) -> None:
        """Guess how long the next iteration will take, and at what depth to share it out."""
        visits = ended.visits()
        nodes = int(visits.sum())
        seconds = min(time.monotonic() - ended.began, nodes * _SLOWEST_NODE)  # any more was start-up
        self._run.progress.expanded += nodes
        self._bounds.seconds_searched += seconds
        growth = min(_GREATEST_GROWTH, nodes / max(1, self._last_nodes))
        self.seconds_ahead, self._last_nodes = seconds * growth if nodes > 1000 else 0.0, nodes
        enough = min(_SUBTREES_PER_THREAD * self._run.threads.count, visits[1:].max() / 4)
        self._split = int(np.argmax(visits[1:] >= enough))

    def _solutions(self, first: list[int]) -> Solutions:
        return Solutions(
            Paths(self._space, self._finishes, self._run.budget), (self._start,), self._bound, first
        )

    def _finishes(self, states: Array, left: Array) -> Array:
        """Each state gets an iteration of its own, so the pruning of pairs of moves loses no solution."""
        finishes = self._space.is_goal(states) & (left == 0)
        undecided, threads = np.flatnonzero(left > 0), self._run.threads.count
        for index, places in zip(undecided, self._in_use.places(states[undecided]), strict=True):
            iteration = _Iteration(
                self._problem(), states[index], places, int(left[index]), 2, threads, self._run
            )
            try:
                while not iteration.has_ended(takes_any=True):
                    self._run.budget.check()
            finally:
                iteration.stop()
            self._run.progress.expanded += int(iteration.visits().sum())
            finishes[index] = iteration.path() is not None
        return np.asarray(finishes)


class _Iteration:
    """One depth-first search within a bound. It starts at once, on threads of its own."""

    def __init__(
        self,
        problem: kernels.Problem,
        root: Array,
        places: Array,
        bound: int,
        split: int,
        threads: int,
        run: Run,
    ) -> None:
        self.began = time.monotonic()
        self._shared = np.zeros(kernels.SHARED_CELLS, np.int64)
        self._shared[kernels.WINNING_TICKET] = kernels.NEVER
        self._stacks = [_stack(problem, root, places, bound, run) for _ in range(threads)]
        self._futures = [
            run.threads.start_long(kernels.deepen, problem, stack, bound, split, self._shared)
            for stack in self._stacks
        ]

    def has_ended(self, *, takes_any: bool) -> bool:
        """Threads that are earlier in move order than a solution go on, unless any will do."""
        waiting = [future for future in self._futures if not future.done()]
        wait(waiting, POLL_SECONDS, FIRST_COMPLETED)
        if takes_any and self._shared[kernels.WINNING_TICKET] != kernels.NEVER:
            self.stop()
        return all(future.done() for future in self._futures)

    def stop(self) -> None:
        self._shared[kernels.WINNING_TICKET] = _STOP

    def path(self) -> list[int] | None:
        tickets, lengths, _ = zip(*(future.result() for future in self._futures), strict=True)
        winner = tickets.index(min(tickets))
        return self._stacks[winner].frames["rule"][: lengths[winner]].tolist() or None

    def overshoot(self) -> int:
        return min(overshoot for _, _, overshoot in (future.result() for future in self._futures))

    def visits(self) -> Array:
        """[depth] -> the nodes expanded there"""
        return np.asarray(np.sum([stack.frames["visits"] for stack in self._stacks], axis=0))


def _stack(problem: kernels.Problem, root: Array, places: Array, bound: int, run: Run) -> kernels.Stack:
    children, lookups = max(1, len(problem.costs)), len(places)
    depths = bound // int(problem.costs.min(initial=kernels.NEVER)) + 3
    if (size := depths * (children * (16 + 8 * lookups) + root.nbytes + kernels.FRAME.itemsize)) > 1 << 24:
        run.budget.reserve(size * run.threads.count)
    stack = kernels.Stack(
        states=np.empty((depths, len(root)), np.uint64),
        frames=np.zeros(depths, kernels.FRAME),
        rules=np.empty((depths, children), np.uint32),
        alive=np.empty((depths, children), np.uint32),
        estimates=np.empty((depths, children), np.int64),
        places=np.empty((depths, children, lookups), PLACE),
        entries=np.empty((children, lookups), np.uint64),
        symbols=np.empty(len(problem.terms.bonds.fields), np.uint32),
        scratch=np.empty(len(problem.goal.required), np.uint32),
    )
    stack.states[0], stack.places[0, 0] = root, places
    return stack
