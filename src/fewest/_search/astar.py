"""A* (Hart, Nilsson and Raphael, 1968); with no heuristic, Dijkstra's search (1959). It runs on any frontier.

The heuristic must be admissible. It need not be consistent, since a state is expanded again if a cheaper way
to it turns up. Costs are any numbers that are not negative. Of the cheapest paths, those with the fewest
moves count where some move is free, and they are listed in move order.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from .._model.costs import Cost, ceiling_for, is_rounded, with_rounding, without_rounding
from .._model.errors import InputError
from .._model.function_question import FunctionQuestion
from .._runtime.pausing import Pausable, finished
from .._runtime.run import Run
from .._stores.frontiers.frontier import Frontier, OneEndedFrontier
from .._stores.frontiers.plain import graph_among
from .options import Options
from .outcome import NoSolution, beyond, unreachable
from .paths import Paths, Solutions
from .search import Ending, Handover, Search


class AStar(Search):
    #: Hears the work of each step before a goal is found, and may give the frontier a better heuristic.
    after_step: Callable[[float], None] | None = None

    def __init__(self, frontier: Frontier, starts: Sequence[Any], options: Options, run: Run) -> None:
        super().__init__(run)
        self.frontier, self._starts, self._options = frontier, starts, options
        self.method = "breadth_first" if frontier.is_uniform else "astar"
        if frontier.least < math.inf:
            run.progress.start_bound = max(run.progress.start_bound, frontier.least)

    @property
    def using(self) -> tuple[str, ...]:
        return self.frontier.using

    @property
    def next_size(self) -> float:
        return self.frontier.size

    def step(self) -> Ending | None:
        # Some state of a cheapest path waits at its true cost, so no solution costs less than an estimate
        # whose turn has come.
        frontier, progress = self.frontier, self._run.progress
        self._prove(min(frontier.reached, frontier.cheapest_goal))
        progress.depth, progress.positions = int(self.proved), frontier.size
        self._run.budget.check()
        work, ending = progress.work, super().step()
        if ending is None and self.after_step is not None and frontier.cheapest_goal == math.inf:
            self.after_step(progress.work - work)
            self._prove(frontier.reached)
        return Handover.VAST_COSTS if frontier.has_overflowed else ending

    def _search(self) -> Pausable[Ending]:
        frontier, options = self.frontier, self._options
        ceiling = options.limit if frontier.has_whole_costs else ceiling_for(options.limit)
        yield from frontier.probe(ceiling)
        while frontier.cheapest_goal == math.inf and frontier.expand(ceiling):
            yield
        if frontier.cheapest_goal == math.inf:
            least = without_rounding(frontier.least) if frontier.has_heuristic else frontier.least
            return unreachable() if least == math.inf else self._beyond(least)

        while self._needs_ties() and frontier.expand(with_rounding(frontier.cheapest_goal)):
            yield
        if frontier.cheapest_goal > options.limit:
            return self._beyond(frontier.cheapest_goal)
        test = yield from frontier.path_test()
        paths = Paths(test.space, test.finishes, self._run, test.confirms)
        return Solutions(paths, self._starts, test.total, cost=frontier.cheapest_goal)

    def _needs_ties(self) -> bool:
        frontier, cheapest = self.frontier, self.frontier.cheapest_goal
        # An estimate that was rounded up may hide a path that is cheaper in its last digit.
        if frontier.has_heuristic and (is_rounded(cheapest) or cheapest > self._options.limit):
            return True
        return (self._options.wants_ties or frontier.needs_all_ties) and not frontier.met_free_move

    def _beyond(self, least: Cost) -> NoSolution:
        """With whole costs, the lower bound is the one that every other method gives."""
        return beyond(self._options, None if self.frontier.has_whole_costs else least)


def among(
    question: FunctionQuestion, keys: set[Any], has_free_moves: bool, options: Options, run: Run
) -> Ending:
    """Plain A*, held to the keys of the states on the best paths that another search found."""
    graph = graph_among(question, keys, run, has_free_moves=has_free_moves, keeps_costs=options.every)
    return finished(AStar(graph, question.starts, options, run.aside()).to_the_end())


def distances_in(frontier: OneEndedFrontier, most: Cost, run: Run) -> Pausable[dict[Any, Cost]]:
    """The least cost of each state, up to the most. The frontier has no goal."""
    yield from expanding_to(frontier, most, run)
    return frontier.totals(most)


def expanding_to(frontier: Frontier, most: Cost, run: Run) -> Pausable[None]:
    run.progress.method, run.progress.using = "astar", frontier.using
    while frontier.expand(most):
        run.progress.depth, run.progress.positions = int(frontier.reached), frontier.size
        run.budget.check()
        yield
    if frontier.has_overflowed:
        raise InputError("the costs add up to more than 64 bits can hold; give a max_cost")
