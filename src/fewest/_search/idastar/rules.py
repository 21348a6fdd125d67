"""IDA* (Korf, 1985): depth-first searches under a rising bound, in almost no memory of their own.

Each iteration finds the first solution in move order within its bound. The next bound is the least total
that passed this one. On an unreachable goal that may never end.

Where costs differ, that may add only a few nodes each time. The bound then rises by a further *stride*, as in
IDA*-CR, and a solution is the answer only once no iteration finds a cheaper one.
"""

from __future__ import annotations

from functools import cache
from typing import Protocol

import numpy as np

from ..._analysis.move_pruning import MovePruner
from ..._heuristics.maximum import Maximum
from ..._model.guards import State
from ..._native.arrays import Array
from ..._native.heuristics import DEAD_END
from ..._runtime import thresholds
from ..._runtime.pausing import Pausable
from ..._runtime.run import Run
from ..._successors.rules import RuleSpace
from ..options import Options
from ..outcome import beyond, unreachable
from ..paths import Paths, Solutions
from ..search import Ending, Search
from .iteration import WHOLE_TREE, Iteration
from .trees import Tree, tree_for

_NODES_PER_TICKET = 2_000  # in the last iteration
_TICKETS_PER_THREAD = (16, 1024)  # the least and the most to aim for
_DEEPEST_LATER_CUT = 3  # while solutions are counted: most of those searches are short
_SLOW_GROWTH, _QUICK_GROWTH = 1.5, 4  # at which the stride is doubled, and halved
_GREATEST_GROWTH = 20  # from one iteration to the next, as a guess
_NODES_TO_JUDGE_BY = 1000


class Guide(Protocol):
    """What IDA* is steered by. It may improve between iterations."""

    best: Maximum

    @property
    def pruner(self) -> MovePruner: ...

    def count(self, work: float) -> None: ...

    def improve(self, work_ahead: float, run: Run) -> bool: ...


class IdaStar(Search):
    method = "idastar"

    def __init__(self, space: RuleSpace, start: State, guide: Guide, options: Options, run: Run) -> None:
        super().__init__(run)
        self._space, self._start, self._guide, self._options = space, start, guide, options
        self._root = space.pack([start])[0]
        self._branching = sum(len(moves.states) for moves in space.forward(self._root[None]))
        self._stride = self._cut = 0  # the second is the depth of the tickets
        self._last_nodes, self._last_work, self._growth = 0, 0.0, float(_QUICK_GROWTH)
        self._cheapest: tuple[int, list[int]] | None = None  # the cost and moves of the best so far

    @property
    def using(self) -> tuple[str, ...]:
        return self._guide.best.names

    @property
    def next_work(self) -> float:
        return self._last_work * self._growth if self._last_nodes > _NODES_TO_JUDGE_BY else 0

    def _search(self) -> Pausable[Ending]:
        if self._space.goal.matches(self._start):
            return self._solutions(0, [])
        bound = 0  # even if more is proved: the short iterations tell when larger tables are due
        while self.proved <= self._options.limit:
            if self._guide.improve(self.next_work, self._run):
                self._last_nodes = 0  # they say nothing of the growth under another heuristic
            is_exhausted = self._iterate(bound)
            if self._cheapest is None:
                if is_exhausted:
                    return unreachable()
                bound = int(min(self.proved + self._stride, self._options.limit))
            elif self._cheapest[0] > self.proved:
                bound = self._cheapest[0] - 1
            else:
                # It came first among all solutions within a bound, so it does among the cheapest.
                return self._solutions(*self._cheapest)
            yield
        return beyond(self._options)

    def _iterate(self, bound: int) -> bool:
        """Find a solution within the bound, or prove more. True if every branch ended short of the bound."""
        tree, takes_any = self._tree(), self._options.takes_any
        self._run.progress.using, self._run.progress.depth = self.using, bound
        ended = self._iteration(tree, self._root, bound, self._cut, takes_any=takes_any)
        self._learn_from(ended)
        if (moves := ended.moves()) is None:
            is_exhausted = ended.overshoot() >= DEAD_END // 2
            if not is_exhausted or self._cheapest is not None:
                self.proved = tree.next_bound(self._root, bound, ended.overshoot())
                self._run.progress.prove(min(self.proved, self._cheapest[0] if self._cheapest else DEAD_END))
            return is_exhausted
        if not takes_any and not tree.keeps_order:
            below = ended.winning_ticket()
            moves = self._iteration(
                tree.in_order(), self._root, bound, 0, takes_any=False, below=below
            ).moves()
            assert moves is not None
        self._cheapest = int(self._space.program.costs[moves].sum()), moves
        return False

    def _tree(self) -> Tree:
        heuristic = self._guide.best
        if (estimate := heuristic.estimate(self._start)) < DEAD_END:
            self._run.progress.start_bound = estimate
        return tree_for(self._space, heuristic, self._guide.pruner, self._run.budget)

    def _iteration(
        self, tree: Tree, root: Array, bound: int, cut: int, *, takes_any: bool, below: Array = WHOLE_TREE
    ) -> Iteration:
        progress, iteration = self._run.progress, Iteration(tree, root, bound, self._run, cut, below)

        def on_poll() -> None:
            progress.positions = progress.expanded + int(iteration.expanded().sum())
            progress.seconds_left = iteration.seconds_left()
            self._run.budget.check()

        iteration.finish(takes_any=takes_any, on_poll=on_poll)
        progress.seconds_left = None
        self._run.budget.check()
        nodes = int(iteration.expanded().sum())
        progress.count(nodes, thresholds.BATCH + self._work_of(tree, nodes))
        return iteration

    def _work_of(self, tree: Tree, nodes: int) -> float:
        return nodes * (thresholds.TREE_NODE + self._branching * tree.move_price)

    def _learn_from(self, ended: Iteration) -> None:
        """Guess what the next iteration will cost, and at what depth to share it out."""
        expanded = ended.expanded()
        nodes = int(expanded.sum())
        if self._last_nodes:
            self._growth = min(_GREATEST_GROWTH, nodes / self._last_nodes)
        self._last_nodes, self._last_work = nodes, self._work_of(ended.tree, nodes)
        self._guide.count(self._last_work)
        if self._space.analysis.rules.has_costs and not _SLOW_GROWTH <= self._growth <= _QUICK_GROWTH:
            self._stride = 2 * self._stride + 1 if self._growth < _SLOW_GROWTH else self._stride // 2
        least, most = (each * self._run.threads.count for each in _TICKETS_PER_THREAD)
        enough = min(np.clip(nodes / _NODES_PER_TICKET, least, most), expanded.max() / 4)
        self._cut = max(1, int(np.argmax(expanded >= enough))) if nodes > thresholds.WORTH_SHARING else 0

    def _solutions(self, cost: int, first: list[int]) -> Solutions:
        tree, cut = cache(self._tree), min(self._cut, _DEEPEST_LATER_CUT)

        def confirms(state: Array, left: int) -> bool:
            """Each state gets an iteration of its own, so the pruning of sequences loses no solution."""
            if not left:
                return bool(self._space.is_goal(state)[0])
            return self._iteration(tree(), state[0], int(left), cut, takes_any=True).moves() is not None

        return Solutions(Paths(self._space, None, self._run, confirms), (self._start,), cost, first)
