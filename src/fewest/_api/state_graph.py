"""Every position within reach and the moves between them, for `explore --graph`."""

from __future__ import annotations

from typing import Any

from .._model.errors import InputError
from .._model.flood import flood
from .._model.function_question import FunctionQuestion
from .._model.limits import MAX_GRAPH_MOVES, MAX_GRAPH_POSITIONS
from .._model.question import Question, costs_in_the_way
from .._planner.distances import reaches_more_than
from .._runtime.run import Run
from .._view.graph_file import GraphNode

_MAPPED_ON_TRUST = 2_000  # positions. Past that the engine counts first, so that a refusal is quick


def graph_of(question: Question, limit: int | None, run: Run) -> list[GraphNode]:
    """In breadth-first order. Where the limit cuts it off, it says of the goal only what is certain."""
    states, nodes, cut_off = _mapped(question, limit, run)
    if question.goal is None:
        return nodes
    sources: list[list[int]] = [[] for _ in nodes]
    for number, node in enumerate(nodes):
        for _, other in node.moves:
            sources[other].append(number)
    to_goal = flood((n for n, state in enumerate(states) if question.is_goal(state)), sources.__getitem__)
    to_edge = flood(cut_off, sources.__getitem__)

    def with_verdict(number: int, node: GraphNode) -> GraphNode:
        distance = to_goal.get(number)
        if distance is None:
            return node._replace(dead_end=None if number in to_edge else True)
        # A way through what was cut off takes at least one move more than reaching the edge.
        is_shortest = number not in to_edge or distance <= to_edge[number] + 1
        return node._replace(to_goal=distance if is_shortest else None, dead_end=False)

    return list(map(with_verdict, range(len(nodes)), nodes))


def _mapped(question: Question, limit: int | None, run: Run) -> tuple[list[Any], list[GraphNode], set[int]]:
    """The states, their nodes, and those that have a move past the limit."""
    key = question.functions.key_of if isinstance(question, FunctionQuestion) else lambda state: state
    queue = [(start, question.show(start), 0) for start in question.starts if not question.forbids(start)]
    numbers = {key(state): number for number, (state, _, _) in enumerate(queue)}
    nodes, cut_off, moves_so_far = list[GraphNode](), set[int](), 0
    for state, shown, distance in queue:
        run.budget.check()
        moves = []
        for step in question.steps(state):
            if step.cost != 1:
                raise costs_in_the_way("explore")
            name, after = question.follow(shown, step)
            reached = key(step.state)
            if reached not in numbers and distance != limit:
                numbers[reached] = len(queue)
                queue.append((step.state, after, distance + 1))
            if (other := numbers.get(reached)) is None:
                cut_off.add(len(nodes))
            else:
                moves.append((name, other))
        nodes.append(GraphNode(str(shown), distance, moves))
        moves_so_far += len(moves)
        is_too_large = len(queue) > MAX_GRAPH_POSITIONS or moves_so_far > MAX_GRAPH_MOVES
        if is_too_large or (
            len(nodes) == _MAPPED_ON_TRUST and reaches_more_than(question, MAX_GRAPH_POSITIONS, limit, run)
        ):
            raise InputError(
                f"a graph holds up to {MAX_GRAPH_POSITIONS:,} positions and {MAX_GRAPH_MOVES:,} moves, "
                "and this has more; cut it off with --max-moves"
            )
    return [state for state, _, _ in queue], nodes, cut_off
