"""Solving small levels, many to a call: A* under the pieces' distances, then the first path and the count.

The heuristic is consistent, so a state's total is final when its turn comes. Each state keeps the arrivals
that tie with its total. Those that lead on to a cheapest goal are the shortest paths.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import U8, Array, U8x2
from .jit import i64, inline, kernel, u64
from .level_board import AVOIDED, show, site_under
from .level_distances import summed_shares
from .level_graph import (
    CLOSED,
    MOST_WAYS,
    NONE,
    Graph,
    add_arrival,
    are_equal,
    clear,
    has_room,
    node_of,
    pop,
    prefetch_slots,
    push,
)
from .level_moves import DEAD, GAVE_UP, LevelRules, is_among
from .level_pairs import Pairs, farthest_pair, tabulate_pairs
from .level_space import Workspace, is_goal, moves_from, set_up

SOLVED, UNREACHABLE, BEYOND_LIMIT, OUTGROWN = range(4)  # the last: it is left to the general search
LONGEST = 1024  # moves
_ROOT = 0
_NEVER = -1  # the total of a dead end, which no path can match
ANSWER = np.dtype(
    [
        (name, "i8")
        for name in ["status", "total", "ways", "length", "first_step", "expanded", "made", "at_start"]
    ]
)
#: A step for each position of a path, with the move from it. Another legal move may have the same name.
STEP = np.dtype([("action", "u4"), ("length", "u4"), ("has_namesake", "u4")])


class Asked(NamedTuple):
    ceiling: int  # the greatest weight of a solution
    takes_any: int
    worth_pairs: int  # expansions, after which it begins again with the heuristic of `level_pairs.py`
    most_moves: int  # to make for one level, and about as many for one call


class Levels(NamedTuple):
    symbols: U8x2  # [level, site]
    thin_walls: U8x2  # the same
    ranks: U8x2  # the same, and the outside: a piece takes its rank along, and a lower rank moves first
    answers: Annotated[Array, ANSWER, 1]
    steps: Annotated[Array, STEP, 1]
    positions: U8x2  # [step, site]


@inline
def _summed_bound(distances: int, space: Workspace) -> int:
    together = space.journeys.together
    return distances if together == 1 else (distances + together - 1) // together


@inline
def _arrive(rules: LevelRules, parent: int, index: int, ceiling: int, space: Workspace, pairs: Pairs) -> bool:
    """Take in one of the moves. False if it passes the ceiling."""
    graph, board, move = space.graph, space.board, space.moves.made[u64(index)]
    total = graph.nodes[u64(parent)].total + rules.actions[move.action].weight
    distances, first = graph.nodes[u64(parent)].distances + move.distances, index * board.now[0].words
    bound = _summed_bound(distances, space)
    if total + bound > ceiling:
        return False
    number = node_of(graph, space.moves.states, first, board, True)
    node = graph.nodes[u64(number)]
    if total < node.total:
        if board.now[0].has_pairs:
            bound = max(bound, farthest_pair(rules, space.moves.states, first, pairs))
        if bound == DEAD:
            node.total = _NEVER
            return True
        node.total, node.distances, node.arrival = total, distances, NONE
        push(graph, total + bound, add_arrival(graph, parent, number, move.action, board), board)
    elif total == node.total and graph.arrivals[node.arrival].parent != parent:  # one path, by whichever move
        add_arrival(graph, parent, number, move.action, board)
    return True


@inline
def _begin(rules: LevelRules, space: Workspace) -> int:
    """From the state that the cells hold. Returns its bound."""
    graph, board = space.graph, space.board
    clear(graph, board)
    root = graph.nodes[node_of(graph, board.state, 0, board, True)]
    root.total, root.distances = 0, summed_shares(rules, board.state, 0, board)
    push(graph, 0, add_arrival(graph, NONE, _ROOT, 0, board), board)
    return _summed_bound(root.distances, space)


@inline
def _search(rules: LevelRules, asked: Asked, space: Workspace, pairs: Pairs) -> tuple[int, int]:
    """The status, and how many cheapest goals are now first in `order`."""
    graph, board, moves, now = space.graph, space.board, space.moves, space.board.now[0]
    ceiling, goals, is_whole, may_use_pairs = asked.ceiling, i64(0), True, True
    while now.buckets and graph.keys[now.buckets - 1] <= ceiling:
        if may_use_pairs and now.expanded >= asked.worth_pairs and not goals:
            may_use_pairs, now.has_pairs = False, tabulate_pairs(rules, space, pairs)
            if now.has_pairs:
                show(rules.stencils, graph.states, _ROOT, board)
                _begin(rules, space)
        number = i64(pop(graph, board).node)
        node = graph.nodes[u64(number)]
        if node.flags & CLOSED:
            continue
        node.flags |= CLOSED
        if not node.distances and is_goal(rules, number, space):
            graph.order[goals], goals, ceiling = number, goals + 1, node.total
            if asked.takes_any:
                break
        elif not goals or node.total < ceiling:
            count = moves_from(rules, number, number != _ROOT, space)
            if count == GAVE_UP or now.made > asked.most_moves or not has_room(graph, board, moves):
                return OUTGROWN, 0
            prefetch_slots(graph, count, board, moves)
            for index in range(count):
                if moves.made[index].distances != DEAD:
                    is_whole &= _arrive(rules, number, index, ceiling, space, pairs)
    return SOLVED if goals else UNREACHABLE if is_whole and not now.buckets else BEYOND_LIMIT, goals


@inline
def _mark_paths(graph: Graph, goals: int) -> None:
    """Back from the goals. Each node on a path learns how many of its moves stay on one."""
    taken, count = 0, goals
    while taken < count:
        number, taken = graph.order[taken], taken + 1
        arrival = NONE if number == _ROOT else graph.nodes[number].arrival
        while arrival != NONE:
            parent = graph.arrivals[arrival].parent
            graph.order[count], count = parent, count + (graph.nodes[parent].pending == 0)
            graph.nodes[parent].pending += 1
            arrival = graph.arrivals[arrival].earlier


@inline
def _count_ways(graph: Graph, goals: int) -> None:
    """The same way again. A node passes on its ways once all of them have come in."""
    for goal in range(goals):
        graph.nodes[graph.order[goal]].ways = 1
    taken, count = 0, goals
    while taken < count:
        number, taken = graph.order[taken], taken + 1
        arrival = NONE if number == _ROOT else graph.nodes[number].arrival
        while arrival != NONE:
            parent = graph.nodes[graph.arrivals[arrival].parent]
            parent.ways = min(MOST_WAYS, parent.ways + graph.nodes[number].ways)
            parent.pending -= 1
            graph.order[count], count = graph.arrivals[arrival].parent, count + (parent.pending == 0)
            arrival = graph.arrivals[arrival].earlier


@inline
def _first_move(rules: LevelRules, parent: int, count: int, ranks: U8, space: Workspace) -> tuple[int, int]:
    """Among those that stay on a shortest path: its index, and the node that it leads to."""
    graph, board, moves = space.graph, space.board, space.moves
    first_key, first, first_node = i64(MOST_WAYS), i64(0), i64(0)
    for index in range(count):
        move = moves.made[index]
        number = node_of(graph, moves.states, index * board.now[0].words, board, False)
        if number == NONE or not graph.nodes[number].ways:
            continue
        rank = ranks[site_under(rules.stencils, rules.stencils.placed[move.action], 0, 0, 0)]
        key = i64(rank) << 48 | i64(move.action) << 16 | i64(move.length)
        is_tight = graph.nodes[number].total == graph.nodes[parent].total + rules.actions[move.action].weight
        if is_tight and key < first_key:
            first_key, first, first_node = key, index, number
    return first, first_node


@inline
def _has_namesake(rules: LevelRules, chosen: int, count: int, space: Workspace) -> bool:
    moves, words = space.moves, space.board.now[0].words
    name = rules.actions[moves.made[chosen].action].name
    for index in range(count):
        is_namesake = rules.actions[moves.made[index].action].name == name
        if is_namesake and not are_equal(moves.states, index * words, moves.states, chosen * words, words):
            return True
    return False


@inline
def _follow(
    rules: LevelRules, total: int, ranks: U8, first_step: int, levels: Levels, space: Workspace
) -> int:
    """Write the first shortest path in move order. Returns its length, or GAVE_UP if it is too long."""
    graph, board, moves, number = space.graph, space.board, space.moves, i64(_ROOT)
    for length in range(LONGEST):
        show(rules.stencils, graph.states, number * board.now[0].words, board)
        for site in range(levels.positions.shape[1]):
            levels.positions[first_step + length, site] = board.cells[site]
        if graph.nodes[number].total == total:
            return length
        count = moves_from(rules, number, number != _ROOT, space)
        index, number = _first_move(rules, number, count, ranks, space)
        step, move = levels.steps[first_step + length], moves.made[index]
        step.action, step.length = move.action, move.length
        step.has_namesake = _has_namesake(rules, index, count, space)
        landing = rules.actions[move.action].landing
        if landing >= 0:
            ranks[landing] = ranks[site_under(rules.stencils, rules.stencils.placed[move.action], 0, 0, 0)]
    return GAVE_UP


@inline
def _solve(
    rules: LevelRules,
    asked: Asked,
    level: int,
    first_step: int,
    levels: Levels,
    space: Workspace,
    pairs: Pairs,
) -> int:
    graph, board, answer, now = space.graph, space.board, levels.answers[level], space.board.now[0]
    set_up(rules, levels.symbols[level], levels.thin_walls[level], space)
    if is_among(rules, AVOIDED, board.state, 0, board, space.moves):
        return OUTGROWN
    if summed_shares(rules, board.state, 0, board) == DEAD:
        return UNREACHABLE
    answer.at_start, now.has_pairs = _begin(rules, space), False
    status, goals = _search(rules, asked, space, pairs)
    answer.expanded, answer.made = now.expanded, now.made
    if status != SOLVED:
        return status
    answer.total = graph.nodes[graph.order[0]].total
    _mark_paths(graph, goals)
    _count_ways(graph, goals)
    answer.ways, answer.first_step = graph.nodes[_ROOT].ways, first_step
    answer.length = _follow(rules, answer.total, levels.ranks[level], first_step, levels, space)
    return OUTGROWN if answer.length == GAVE_UP else SOLVED


@kernel
def solve_levels(
    rules: LevelRules, asked: Asked, first: int, levels: Levels, space: Workspace, pairs: Pairs
) -> int:
    """From the first, while the call is short and there is room for a path. Returns where it stopped."""
    steps = made = i64(0)
    for level in range(first, len(levels.symbols)):
        if made > asked.most_moves or steps + LONGEST > len(levels.steps):
            return level
        answer = levels.answers[level]
        answer.status = _solve(rules, asked, level, steps, levels, space, pairs)
        steps, made = steps + (answer.length + 1) * (answer.status == SOLVED), made + answer.made
    return len(levels.symbols)
