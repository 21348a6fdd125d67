"""IDA* (Korf, 1985): depth-first searches under a rising bound, in almost no memory of their own.

Each iteration finds the first solution in move order within its bound. The next bound is the least total
that passed this one. On an unreachable goal that may never end.

Where costs differ, that may add only a few nodes each time. The bound then rises by a further *stride*, as in
IDA*-CR, and a solution is the answer only once no iteration finds a cheaper one.
"""

from __future__ import annotations

import numpy as np

from .._analysis.move_pruning import MovePruner
from .._bounds.best import BestBounds
from .._kernels.arrays import Array
from .._kernels.bounds import DEAD_END
from .._model.guards import State
from .._runtime.run import Run
from .._spaces.rules import RuleSpace
from .iteration import Iteration
from .options import Options
from .outcome import Outcome, beyond, unreachable
from .paths import Paths, Solutions
from .trees import Tree, tree_for

_WORTH_SHARING = 2_000  # nodes
_NODES_PER_TICKET = 2_000  # in the last iteration
_TICKETS_PER_THREAD = (16, 1024)  # the least and the most to aim for
_SLOWEST_NODE = 20e-6  # seconds
_WORTH_RECONSIDERING, _FAR_LONGER = 1, 3  # seconds, and times
_DEEPEST_LATER_CUT = 3  # while solutions are counted: most of those searches are short
_SLOW_GROWTH, _QUICK_GROWTH = 1.5, 4  # at which the stride is doubled, and halved
_GREATEST_GROWTH = 20  # from one iteration to the next, as a guess


class IdaStar:
    """Between iterations the bounds and the pruner may grow. Close it however the search ends."""

    def __init__(
        self,
        space: RuleSpace,
        start: State,
        bounds: BestBounds,
        pruner: MovePruner,
        options: Options,
        run: Run,
    ) -> None:
        self._space, self._start, self._bounds, self._pruner, self._run = space, start, bounds, pruner, run
        self._options, self._takes_any = options, options.takes_any
        # From 0 even if more is proved: the short iterations tell when larger tables are due.
        self._bound, self._cut, self._last_nodes = 0, 0, 0
        self._least = self._stride = 0  # no solution costs less than the first
        self._cheapest: tuple[int, list[int]] | None = None  # the solution in hand, after its cost
        self._iteration: Iteration | None = None
        self._root = space.pack([start])[0]
        self.seconds_ahead = 0.0  # a guess at the next iteration

    @property
    def is_between_iterations(self) -> bool:
        return self._iteration is None

    def step(self) -> Outcome | None:
        """Begin an iteration if none is running, and wait a moment for it."""
        progress = self._run.progress
        progress.method, progress.using = "idastar", self._bounds.current.names
        if self._iteration is None:
            tree = self._tree()
            if self._space.goal.matches(self._start):
                return self._solutions(tree, 0, [])
            if self._least > self._options.limit:
                return beyond(self._options)
            progress.prove(self._least)
            self._iteration = Iteration(tree, self._root, self._bound, self._run, self._cut)
        progress.depth, progress.seconds_left = self._bound, self._iteration.seconds_left()
        progress.positions = progress.expanded + int(self._iteration.expanded().sum())
        self._run.budget.check()
        if not self._iteration.has_ended(takes_any=self._takes_any):
            self._reconsider(self._iteration)
            return None
        ended, self._iteration, progress.seconds_left = self._iteration, None, None
        return self._after(ended)

    def close(self) -> None:
        if self._iteration is not None:
            self._iteration.stop()

    def _reconsider(self, running: Iteration) -> None:
        """If it is young and will last far longer than was guessed, tables may be due. It begins again."""
        left = running.seconds_left() or 0
        if left > max(_WORTH_RECONSIDERING, _FAR_LONGER * max(self.seconds_ahead, 2 * running.seconds)):
            running.stop()
            self._iteration, self.seconds_ahead = None, left

    def _tree(self) -> Tree:
        in_use = self._bounds.current
        if (estimate := in_use.estimate(self._start)) < DEAD_END:
            self._run.progress.start_bound = estimate
        return tree_for(self._space, in_use, self._pruner, self._run.budget)

    def _after(self, ended: Iteration) -> Outcome | None:
        self._learn_from(ended)
        if (moves := ended.moves()) is None:
            if ended.overshoot() >= DEAD_END // 2 and self._cheapest is None:
                return unreachable()  # every branch ran out of moves, or into a dead end
            self._least = ended.tree.next_bound(self._root, self._bound, ended.overshoot())
        elif self._takes_any or ended.tree.keeps_order:
            self._cheapest = int(self._space.program.costs[moves].sum()), moves
        else:
            below = ended.winning_ticket()
            self._iteration = Iteration(ended.tree.in_order(), self._root, self._bound, self._run, 0, below)
            return None
        if self._cheapest is None:
            self._bound = int(min(self._least + self._stride, self._options.limit))
        elif self._cheapest[0] > self._least:
            self._bound = self._cheapest[0] - 1
        else:
            # It came first among all solutions within a bound, so it does among the cheapest.
            return self._solutions(ended.tree, *self._cheapest)
        return None

    def _learn_from(self, ended: Iteration) -> None:
        """Guess how long the next iteration will take, and at what depth to share it out."""
        expanded = ended.expanded()
        nodes = int(expanded.sum())
        seconds = min(ended.seconds, nodes * _SLOWEST_NODE)  # any more was start-up
        self._run.progress.expanded += nodes
        self._bounds.seconds_searched += seconds
        growth = min(_GREATEST_GROWTH, nodes / max(1, self._last_nodes))
        if self._space.analysis.rules.has_costs and not _SLOW_GROWTH <= growth <= _QUICK_GROWTH:
            self._stride = 2 * self._stride + 1 if growth < _SLOW_GROWTH else self._stride // 2
        self.seconds_ahead, self._last_nodes = seconds * growth if nodes > 1000 else 0.0, nodes
        least, most = (each * self._run.threads.count for each in _TICKETS_PER_THREAD)
        enough = min(np.clip(nodes / _NODES_PER_TICKET, least, most), expanded.max() / 4)
        self._cut = max(1, int(np.argmax(expanded >= enough))) if nodes > _WORTH_SHARING else 0

    def _solutions(self, tree: Tree, cost: int, first: list[int]) -> Solutions:
        paths = Paths(self._space, lambda *asked: self._finishes(tree, *asked), self._run.budget)
        return Solutions(paths, (self._start,), cost, first)

    def _finishes(self, tree: Tree, states: Array, left: Array) -> Array:
        """Each state gets an iteration of its own, so the pruning of sequences loses no solution."""
        finishes = self._space.is_goal(states) & (left == 0)
        cut = min(self._cut, _DEEPEST_LATER_CUT)
        for index in np.flatnonzero(left > 0):
            iteration = Iteration(tree, states[index], int(left[index]), self._run, cut)
            try:
                while not iteration.has_ended(takes_any=True):
                    self._run.budget.check()
            finally:
                iteration.stop()
            self._run.progress.expanded += int(iteration.expanded().sum())
            finishes[index] = iteration.moves() is not None
        return np.asarray(finishes)
