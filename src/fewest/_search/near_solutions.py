"""Every solution that visits no position twice and costs at most so much, cheapest first.

Unfinished paths wait in order of the least that they can come to. A distance to the goal takes no account of
the positions that a path has used up, so it never says too much, and no solution comes out of turn.
"""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from .._model.costs import Cost, ceiling_for, is_rounded, without_rounding
from .._model.question import Question, Step
from .._runtime.pausing import finished
from .._runtime.run import Run
from .._stores.frontiers.plain import PlainGraph
from .._successors.plain import Problem
from .astar import distances_in
from .outcome import Outcome, settled
from .paths import Route, Solutions

#: The least cost to a goal from a state, reached at some cost. It may be infinite where the two are too much.
Remaining = Callable[[Any, Cost], Cost]


class _Path(NamedTuple):
    least: Cost
    choices: tuple[int, ...]  # the number of each move, which breaks ties
    total: Cost
    steps: tuple[Step, ...]  # the first only names the start


class SearchedDistances:
    """Each is a question of its own, asked when a path gets there."""

    def __init__(self, question: Question, most: Cost, solve: Callable[[Question, Cost], Outcome]) -> None:
        self._question, self._ceiling, self._solve = question, ceiling_for(most), solve
        self._known: dict[Any, Cost] = {}
        self._more_than: dict[Any, Cost] = {}

    def remaining(self, state: Any, spent: Cost) -> Cost:
        left = self._ceiling - float(spent)
        if state not in self._known and left > self._more_than.get(state, -1):
            found = settled(self._solve(self._question.starting_at(state), left))
            if isinstance(found, Solutions):
                self._known[state] = found.cost
            else:
                self._more_than[state] = left if found.status == "beyond_limit" else math.inf
        return self._known.get(state, math.inf)


class NearSolutions:
    def __init__(self, question: Question, problem: Problem, run: Run) -> None:
        self._question, self._run = question, run
        self._steps = cache(lambda state: list(question.steps(state)))
        self._problem = problem._replace(moves=self._steps)

    def mapped(self, most: Cost, most_states: float) -> Remaining | None:
        """The distances of all states that matter. None if there are too many."""
        graph = PlainGraph(self._problem, self._question.starts, self._run)
        while graph.expand(ceiling_for(most)):
            self._run.budget.check()
            if graph.size > most_states:
                return None

        key = self._problem.key or (lambda state: state)
        goals, arrivals = [], defaultdict[Any, list[tuple[Any, Cost]]](list)
        for state in graph.expanded_states():
            self._run.budget.check()
            if self._problem.is_goal(state):
                goals.append(key(state))
            else:
                for step in self._steps(state):
                    arrivals[key(step.state)].append((key(state), step.cost))
        backward = Problem(arrivals.__getitem__, lambda _: (), lambda _: False, gives_pairs=True)
        back = PlainGraph(backward, goals, aside := self._run.aside())
        distances = finished(distances_in(back, math.inf, aside))
        return lambda state, _: distances.get(key(state), math.inf)

    def routes(self, most: Cost, remaining: Remaining) -> Iterator[Route]:
        starts = [Step(start, cost=0) for start in self._question.starts]
        waiting = sorted(self._longer(_Path(0, (), 0, ()), starts, most, remaining))
        while waiting:
            self._run.budget.check()
            path = heapq.heappop(waiting)
            if self._question.is_goal(state := path.steps[-1].state):
                yield Route(path.steps[0].state, list(path.steps[1:]), path.total)
            else:
                for longer in self._longer(path, self._steps(state), most, remaining):
                    heapq.heappush(waiting, longer)

    def _longer(self, path: _Path, steps: list[Step], most: Cost, remaining: Remaining) -> Iterator[_Path]:
        """Of the moves to one state, only the cheapest counts."""
        used, ceiling = {step.state for step in path.steps}, ceiling_for(most)
        for number, step in sorted(enumerate(steps), key=lambda each: each[1].cost):
            total = path.total + step.cost
            if step.state in used or total > most:
                continue
            used.add(step.state)
            least = total + remaining(step.state, total)
            if least == math.inf or least > ceiling:
                continue
            if is_rounded(least) and not self._question.is_goal(step.state):
                least = without_rounding(least)
            yield _Path(least, (*path.choices, number), total, (*path.steps, step))
