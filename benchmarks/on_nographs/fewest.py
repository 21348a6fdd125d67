"""As much of fewest as the timed programs use, on NoGraphs. First on the path, it runs them unchanged."""

from types import SimpleNamespace
from typing import Any

import nographs


def from_function(neighbors: Any, **options: Any) -> SimpleNamespace:
    defaults = {"weighted": False, "reversible": False, "lower_bound": None, "goal": None}
    return SimpleNamespace(neighbors=neighbors, **defaults | options)


def solve(puzzle: SimpleNamespace, start: Any, goal: Any = None) -> SimpleNamespace:
    goal, neighbors = goal or puzzle.goal, puzzle.neighbors
    is_goal = goal if callable(goal) else goal.__eq__

    def moves(state: Any, _traversal: Any) -> Any:
        return neighbors(state)

    def unit_moves(state: Any, _traversal: Any) -> Any:
        return ((after, 1) for after in neighbors(state))

    if puzzle.lower_bound:
        search = nographs.TraversalAStar(moves if puzzle.weighted else unit_moves)
        next(filter(is_goal, search.start_from(puzzle.lower_bound, start)))
        return SimpleNamespace(cost=search.path_length)
    if puzzle.weighted:
        search = nographs.TraversalShortestPaths(moves)
        next(filter(is_goal, search.start_from(start)))
        return SimpleNamespace(cost=search.distance)
    if puzzle.reversible:
        length, _ = nographs.BSearchBreadthFirst((moves, moves)).start_from((start, goal))
        return SimpleNamespace(length=length)
    search = nographs.TraversalBreadthFirst(moves)
    next(filter(is_goal, search.start_from(start)))
    return SimpleNamespace(length=search.depth)
