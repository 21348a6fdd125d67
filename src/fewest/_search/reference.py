"""The plain Python searches, over any hashable state.

They answer small questions before Numba is imported, run functions that are not compiled, and are what
the tuned engine is tested against.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

from .outcome import Outcome, beyond, unreachable
from .reference_graph import CostsFoundError, Graph
from .reference_paths import PlainSolutions

_STATES_PER_CHECK = 64


class Wave:
    """Breadth-first search, a layer at a time."""

    def __init__(self, graph: Graph, neighbors: Callable[[Any], Iterable[Any]], seeds: Iterable[Any]) -> None:
        self._graph, self._neighbors = graph, neighbors
        self.layers = [list(dict.fromkeys(seeds))]
        self.seen = set(self.layers[0])

    def depths(self) -> dict[Any, int]:
        return {state: depth for depth, layer in enumerate(self.layers) for state in layer}

    @property
    def depth(self) -> int:
        return len(self.layers) - 1

    @property
    def sizes(self) -> list[int]:
        return [len(layer) for layer in self.layers]

    def grow(self) -> None:
        graph, neighbors, seen = self._graph, self._neighbors, self.seen
        frontier, depth, layer = self.layers[-1], len(self.layers), []
        graph.expect(len(frontier))
        for first in range(0, len(frontier), _STATES_PER_CHECK):
            graph.budget.progress = depth, len(seen)
            graph.budget.check()
            try:
                for state in frontier[first : first + _STATES_PER_CHECK]:
                    for after in neighbors(state):
                        if after not in seen and (after := graph.bare(after)) not in seen:
                            seen.add(after)
                            layer.append(after)
            except TypeError:
                list(graph.question.steps(state))  # names an unhashable state, if that is the cause
                raise
        self.layers.append(layer)

    def exhaust(self, limit: int | None = None) -> Wave:
        while self.layers[-1] and self.depth != limit:
            self.grow()
        return self


def solve(graph: Graph, limit: int | None) -> Outcome:
    if not graph.question.has_costs and graph.lower_bound is None:
        try:
            return meet_in_the_middle(graph, limit)
        except CostsFoundError:
            if limit is not None:
                raise
    return best_first(graph, limit)


def meet_in_the_middle(graph: Graph, limit: int | None) -> Outcome:
    """Grow the smaller side by whole layers, so that the first meeting is at the least distance."""
    question, goals = graph.question, graph.goal_states()
    forward = Wave(graph, graph.forward, [question.start])
    backward = Wave(graph, graph.backward, goals) if graph.backward and goals is not None else None
    for length in count():
        graph.budget.prove(length)
        if backward is None:
            met = [state for state in forward.layers[-1] if question.is_goal(state)]
        else:
            met = [state for state in forward.layers[-1] if state in backward.seen]
        if met:
            break
        side = backward if backward and len(backward.layers[-1]) < len(forward.layers[-1]) else forward
        if not side.layers[-1]:
            return unreachable()
        if length == limit:
            return beyond(limit)
        side.grow()

    spent, remaining = forward.depths(), backward.depths() if backward else dict.fromkeys(met, 0)
    for depth in reversed(range(forward.depth)):
        candidates = forward.layers[depth]
        if graph.backward is not None:
            before = {graph.bare(state) for after in met for state in graph.backward(after)}
            candidates = [state for state in before if spent.get(state) == depth]
        met = _mark(graph, candidates, spent, length, remaining)
    return PlainSolutions(question, length, lambda states: map(remaining.get, states), graph.budget)


def best_first(graph: Graph, limit: int | None) -> Outcome:
    """Dijkstra's search, or A* if there is a bound. It settles every state that a cheapest path can visit."""
    question, estimate, tiebreak = graph.question, graph.lower_bound or (lambda _: 0), count()
    spent, remaining = {question.start: 0}, {}
    queue = [(max(0, estimate(question.start)), next(tiebreak), 0, question.start)]
    total = math.inf if limit is None else limit
    while queue and queue[0][0] <= total and queue[0][0] < math.inf:
        bound, _, cost, state = heapq.heappop(queue)
        if cost > spent[state]:
            continue
        graph.budget.prove(math.ceil(bound))
        graph.budget.progress = graph.budget.lower_bound, len(spent)
        if question.is_goal(state):
            total, remaining[state] = min(total, cost), 0
            continue
        for step in graph.steps(state):
            if (after := cost + step.cost) < spent.get(step.state, math.inf):
                spent[step.state] = after
                heapq.heappush(
                    queue, (after + max(0, estimate(step.state)), next(tiebreak), after, step.state)
                )
    if not remaining:
        return beyond(limit) if limit is not None and queue else unreachable()

    cheapest = int(total)
    settled = [state for state, cost in spent.items() if cost < cheapest]
    _mark(graph, sorted(settled, key=spent.__getitem__, reverse=True), spent, cheapest, remaining)
    return PlainSolutions(question, cheapest, lambda states: map(remaining.get, states), graph.budget)


def _mark(
    graph: Graph, candidates: list[Any], spent: dict[Any, int], total: int, remaining: dict[Any, int]
) -> list[Any]:
    """Note, and return, the candidates that have a move onto a known cheapest path."""
    marked = []
    for state in candidates:
        if any(remaining.get(step.state) == total - spent[state] - step.cost for step in graph.steps(state)):
            remaining[state] = total - spent[state]
            marked.append(state)
    return marked


def distances_within(graph: Graph, reachable: Wave) -> Wave:
    """Search back from the goals among the reachable states, using the moves recorded between them."""
    arrivals: dict[Any, list[Any]] = {state: [] for layer in reachable.layers for state in layer}
    for state in arrivals:
        for step in graph.steps(state):
            arrivals[step.state].append(state)
    return Wave(graph, arrivals.__getitem__, filter(graph.question.is_goal, arrivals))


def from_start(graph: Graph) -> Wave:
    start = graph.question.start
    return Wave(graph, graph.forward, [] if graph.question.forbids(start) else [start])
