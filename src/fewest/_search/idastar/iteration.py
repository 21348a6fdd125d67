"""One depth-first search within a bound, shared out among threads by tickets."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait

import numpy as np

from ..._native.arrays import Array
from ..._native.idastar import (
    END,
    NEVER,
    NEXT_TICKET,
    OUT_OF_LEVELS,
    SHARED_CELLS,
    STOP,
    WINNING_TICKET,
    Tickets,
)
from ..._runtime import thresholds
from ..._runtime.budget import POLL_SECONDS
from ..._runtime.run import Run
from .trees import Tree

WHOLE_TREE = np.array([[END]], np.uint32)  # one ticket
_MOST_TICKETS = 1 << 17
_TICKETS_TO_JUDGE_BY = 8


class Iteration:
    """An iteration starts at once, on threads of its own."""

    def __init__(
        self, tree: Tree, root: Array, bound: int, run: Run, cut: int, below: Array = WHOLE_TREE
    ) -> None:
        """The nodes at depth `cut` are the tickets. With a cut of 0, they are those given."""
        self.tree, self._root, self._bound, self._run = tree, root, bound, run
        self._cut, self._below, self._began = cut, below, time.monotonic()
        self._begin(max(thresholds.USUAL_DEPTH, 2 * cut))

    def _begin(self, most_depth: int) -> None:
        self._most_depth, self._overshoot = most_depth, NEVER
        self._expanded_above: Array | int = 0
        self._tickets = _tickets(self._listed(self._cut) if self._cut else self._below, NEVER)
        threads = max(1, min(self._run.threads.count, len(self._tickets.paths)))
        self._trails = [self.tree.trail(self._bound, most_depth, 1) for _ in range(threads)]
        stacks = [self.tree.stack(self._root, trail) for trail in self._trails]
        start = self._run.threads.start_long
        self._futures = [start(self.tree.search, stack, self._tickets) for stack in stacks]

    def finish(self, *, takes_any: bool, on_poll: Callable[[], None]) -> None:
        """Wait for its end. Threads earlier in move order than a solution go on, unless any will do."""
        try:
            while (
                waiting := [future for future in self._futures if not future.done()] or self._begin_deeper()
            ):
                on_poll()
                wait(waiting, POLL_SECONDS, FIRST_COMPLETED)
                if takes_any and self._tickets.shared[WINNING_TICKET] != NEVER:
                    self._stop()
        finally:
            self._stop()

    def _begin_deeper(self) -> list[Future[tuple[int, int, int]]]:
        """Again, if a path outgrew the stacks."""
        if not self._tickets.shared[OUT_OF_LEVELS]:
            return []
        self._begin(4 * self._most_depth)
        return self._futures

    def _stop(self) -> None:
        self._tickets.shared[WINNING_TICKET] = STOP

    def seconds_left(self) -> float | None:
        """For the progress line only: if the tickets to come take as long as those that are done."""
        done = int(self._tickets.shared[NEXT_TICKET]) - len(self._trails)
        if done < _TICKETS_TO_JUDGE_BY:
            return None
        return (time.monotonic() - self._began) * max(0, len(self._tickets.paths) - done) / done

    def expanded(self) -> Array:
        """[depth] -> nodes"""
        return np.asarray(sum((trail.levels["expanded"] for trail in self._trails), self._expanded_above))

    def moves(self) -> list[int] | None:
        if (winner := self._winner()) is None:
            return None
        path = self._trails[winner].found[0].tolist()
        return self.tree.moves(path[: path.index(END)])

    def winning_ticket(self) -> Array:
        return self._tickets.paths.take([min(future.result()[0] for future in self._futures)], axis=0)

    def overshoot(self) -> int:
        return min(self._overshoot, *(future.result()[2] for future in self._futures))

    def _winner(self) -> int | None:
        tickets = [future.result()[0] for future in self._futures]
        return None if min(tickets) == NEVER else tickets.index(min(tickets))

    def _listed(self, cut: int) -> Array:
        """The paths to that depth; or, if they are too many, to the deepest above it where they are not."""
        trail = self.tree.trail(self._bound, self._most_depth, 0)
        trail = trail._replace(found=np.empty((_MOST_TICKETS, cut + 1), np.uint32))
        _, count, overshoot = self.tree.search(self.tree.stack(self._root, trail), _tickets(WHOLE_TREE, cut))
        if count == _MOST_TICKETS:
            return self._listed(cut - 1)
        self._overshoot, self._expanded_above = overshoot, trail.levels["expanded"]
        return trail.found[:count]


def _tickets(paths: Array, cut: int) -> Tickets:
    shared = np.zeros(SHARED_CELLS, np.int64)
    shared[WINNING_TICKET] = NEVER
    return Tickets(paths, cut, shared)
