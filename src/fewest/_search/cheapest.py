"""Dijkstra's search (1959), or A* under a bound, over a graph that keeps its moves. Costs are any numbers.

Once the least cost is known, one depth-first pass along tight moves finds the first solution in move order.
Of the states whose estimates tie with that cost, it expands only those that come before that solution.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from .._model.costs import Cost, ceiling_for, is_rounded, with_rounding, without_rounding
from .._model.function_question import FunctionQuestion
from .._model.question import Question, Step
from .._runtime.budget import Budget
from .._runtime.run import Run
from .._spaces.graphs.graph import ROOT, Graph
from .._spaces.graphs.plain import PlainGraph, Problem
from .jobs import Job, Work, finished
from .options import Options
from .outcome import Exhaustive, Handover, Outcome, beyond, unreachable
from .routes import AllSolved, Route

_FEW_NODES = 500


class CheapestFirst(Exhaustive):
    method = "astar"

    def __init__(self, graph: Graph, options: Options, run: Run, *, has_whole_costs: bool = False) -> None:
        """With whole costs, the lower bound past a limit is the one that every other method gives."""
        self.graph, self._options, self._run = graph, options, run
        self._ceiling, self._has_whole_costs = ceiling_for(options.limit), has_whole_costs
        self._work = self._search()
        if graph.least < math.inf:
            run.progress.start_bound = max(run.progress.start_bound, graph.least)

    @property
    def using(self) -> tuple[str, ...]:
        return self.graph.using

    @property
    def next_size(self) -> float:
        return self.graph.size

    @property
    def next_expansions(self) -> int:
        return 0  # a step is a small part of the search so far

    def step(self) -> Outcome | Handover | None:
        # Some state of a cheapest path waits at its true total, so no solution costs less than an estimate
        # whose turn has come.
        progress, self.proved = self._run.progress, min(self.graph.reached, self.graph.cheapest_goal)
        progress.prove(self.proved)
        progress.depth, progress.positions = int(self.proved), self.graph.size
        self._run.budget.check()
        try:
            next(self._work)
        except StopIteration as end:
            outcome: Outcome = end.value
            return outcome
        return None

    def _search(self) -> Work[Outcome]:
        graph, limit = self.graph, self._options.limit
        if graph.has_bound:
            yield from self._by_passes()
        while graph.cheapest_goal == math.inf and graph.advance(self._ceiling):
            yield
        if graph.cheapest_goal == math.inf:
            return unreachable() if graph.least == math.inf else self._beyond(graph.least)

        # An estimate that was rounded up may hide a path that is cheaper in its last digit.
        is_unsure = graph.has_bound and (is_rounded(graph.cheapest_goal) or graph.cheapest_goal > limit)
        while is_unsure or (self._options.wants_ties and not graph.met_free_move):
            if not graph.advance(with_rounding(graph.cheapest_goal)):
                break
            yield
        if graph.cheapest_goal > limit:
            return beyond(self._options, None if self._has_whole_costs else graph.cheapest_goal)
        graph.aim(graph.cheapest_goal)
        if graph.met_free_move or not (yield from graph.finishes()):
            graph.aim(graph.cheapest_goal)
            yield from graph.keep_fewest_moves()
            yield from graph.finishes()
        return self._solved()

    def _beyond(self, estimate: Cost) -> Outcome:
        least = without_rounding(estimate) if self.graph.has_bound else estimate
        return beyond(self._options, None if self._has_whole_costs else least)

    def _solved(self) -> Outcome:
        assert isinstance(self.graph, PlainGraph)
        return GraphSolutions(self.graph, self._run.budget)

    def _by_passes(self) -> Iterator[None]:
        """Take each estimate in move order, since it may be the last, while the passes cost little."""
        graph, walked = self.graph, 0
        while graph.least <= self._ceiling and graph.least < math.inf and not graph.met_free_move:
            if walked > max(_FEW_NODES, graph.size // 2):
                return
            walked, estimate = walked + graph.size, graph.least
            graph.aim(estimate)
            if (yield from graph.finishes()):
                return
            while graph.cheapest_goal == math.inf and graph.advance(estimate):
                yield
            if graph.cheapest_goal < math.inf:
                return


def among(
    question: FunctionQuestion, keys: set[Any], has_free_moves: bool, options: Options, run: Run
) -> Outcome | Handover:
    """The answer, from another search's word on which states its paths pass through."""
    key_of, aside = question.functions.key_of, run.aside()

    def steps(state: Any) -> list[Step]:
        return [step for step in question.steps(state) if key_of(step.state) in keys]

    problem = Problem(steps, steps, question.goal_test, key=question.functions.key)
    problem = problem._replace(has_free_moves=has_free_moves, keeps_costs=options.every)
    graph = PlainGraph(problem, [start for start in question.starts if key_of(start) in keys], aside.progress)
    return finished(CheapestFirst(graph, options, aside).work())


def distances_in(graph: Graph, most: Cost, run: Run) -> Work[dict[Any, Cost]]:
    run.progress.method, run.progress.using = CheapestFirst.method, graph.using
    while graph.advance(most):
        run.progress.depth, run.progress.positions = int(graph.reached), graph.size
        run.budget.check()
        yield
    return graph.totals(most)


class GraphSolutions(AllSolved):
    def __init__(self, graph: PlainGraph, budget: Budget) -> None:
        self._graph, self._budget = graph, budget

    @property
    def cost(self) -> Cost:
        return self._graph.cheapest_goal

    def every(self) -> Iterator[Route]:
        """Depth first, without recursion, since a path may be very long. The first step is the root's."""
        path: list[Step] = []
        stack = [self._onward(ROOT, None)]
        has_gone_on = True
        while stack:
            if (found := next(stack[-1], None)) is None:
                if has_gone_on:  # only a goal has no way on
                    yield Route(path[0].state, path[1:], self.cost)
                stack.pop()
                has_gone_on = False
            else:
                step, node = found
                path[len(stack) - 1 :] = [step]
                stack.append(self._onward(node, step.state))
                has_gone_on = True

    def how_many(self) -> int:
        """States of one key have as many ways to a goal, so any of them can be counted from."""
        ways: dict[int, int] = {}
        stack: list[tuple[int, Any, list[int] | None]] = [(ROOT, None, None)]
        while stack:
            node, state, following = stack.pop()
            if following is not None:
                ways[node] = sum(map(ways.__getitem__, following)) or 1
            elif node not in ways:
                onward = list(self._onward(node, state))
                stack.append((node, state, [after for _, after in onward]))
                stack += [(after, step.state, None) for step, after in onward]
        return ways[ROOT]

    def graph(self, question: Question) -> dict[Any, list[Step]]:
        found: dict[Any, list[Step]] = {}
        waiting = list(self._onward(ROOT, None))
        for arrival, node in waiting:
            if arrival.state not in found:
                onward = list(self._onward(node, arrival.state))
                found[arrival.state] = [step for step, _ in onward]
                waiting += onward
        return found

    def _onward(self, node: int, state: Any) -> Iterator[tuple[Step, int]]:
        """The moves that stay on a cheapest path. Of those that lead to one state, the first."""
        self._budget.check()
        taken = set()
        for step, after in self._graph.tight_moves(node, state):
            if step.state not in taken and self._finishes(after):
                taken.add(step.state)
                yield step, after

    def _finishes(self, node: int) -> bool:
        job = Job(self._graph.finishes(node))
        while not job.ends_in_a_step():
            self._budget.check()
        return bool(job.result)
