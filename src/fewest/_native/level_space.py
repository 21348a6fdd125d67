"""All the states that some starts reach on one level, with each one's distance from the goals."""

from __future__ import annotations

from typing import NamedTuple

from .arrays import U8
from .jit import inline
from .level_board import GOALS, Board, cut_lines, lay_out, show
from .level_distances import Journeys, share_out, summed_shares
from .level_graph import (
    CLOSED,
    GOAL,
    MOST_WAYS,
    NONE,
    Graph,
    add_arrival,
    clear,
    has_room,
    node_of,
    pop,
    push,
)
from .level_masks import Masks, list_moves, make_masks
from .level_moves import DEAD, GAVE_UP, LevelRules, Moves, is_among


class Workspace(NamedTuple):
    """One thread's."""

    journeys: Journeys
    board: Board
    moves: Moves
    masks: Masks
    graph: Graph


@inline
def set_up(rules: LevelRules, symbols: U8, thin_walls: U8, space: Workspace) -> None:
    cut_lines(rules.stencils, thin_walls)
    lay_out(rules.stencils, symbols, space.board)
    clear(space.graph, space.board)
    space.board.now[0].made = space.board.now[0].expanded = 0
    share_out(rules, space.journeys, space.board)
    make_masks(rules, space.board, space.moves, space.masks)


@inline
def is_goal(rules: LevelRules, number: int, space: Workspace) -> bool:
    board = space.board
    show(rules.stencils, space.graph.states, number * board.now[0].words, board)
    return is_among(rules, GOALS, board.state, 0, board, space.moves)


@inline
def moves_from(rules: LevelRules, number: int, was_settled: bool, space: Workspace) -> int:
    first = number * space.board.now[0].words
    return list_moves(rules, space.graph.states, first, was_settled, space.board, space.moves, space.masks)


@inline
def explore(rules: LevelRules, is_relaxed: bool, most_moves: int, space: Workspace) -> bool:
    """Keep every move of every state. False if they are too many.

    Play ends at a goal. But in a relaxed space, any state whose pieces may stay is a goal, and play goes on.
    """
    graph, board, moves, now, number = space.graph, space.board, space.moves, space.board.now[0], 0
    while number < now.nodes:
        is_home = not summed_shares(rules, graph.states, number * now.words, board)
        has_ended = is_home and not is_relaxed and is_goal(rules, number, space)
        graph.nodes[number].flags = GOAL * (has_ended or (is_home and is_relaxed))
        count = 0 if has_ended else moves_from(rules, number, True, space)
        if count == GAVE_UP or now.made > most_moves or not has_room(graph, board, moves):
            return False
        for index in range(count):
            if moves.made[index].distances != DEAD:
                after = node_of(graph, moves.states, index * now.words, board, True)
                add_arrival(graph, number, after, moves.made[index].action, board)
        number += 1
    return True


@inline
def _close(rules: LevelRules, number: int, space: Workspace) -> bool:
    """A node's total is final: offer it to its parents. False if the queue is full."""
    graph, node, last_parent = space.graph, space.graph.nodes[number], NONE
    node.flags |= CLOSED
    index = node.arrival
    while index != NONE:
        arrival = graph.arrivals[index]
        parent, total = graph.nodes[arrival.parent], node.total + rules.actions[arrival.action].weight
        if total < parent.total:
            if space.board.now[0].buckets == len(graph.keys):
                return False
            parent.total, parent.ways, last_parent = total, node.ways, arrival.parent
            push(graph, total, index, space.board)
        elif total == parent.total and arrival.parent != last_parent:  # one path, by whichever move
            parent.ways, last_parent = min(MOST_WAYS, parent.ways + node.ways), arrival.parent
        index = arrival.earlier
    return True


@inline
def search_back(rules: LevelRules, space: Workspace) -> bool:
    """Dijkstra's search from the goals, which also counts each state's shortest paths."""
    graph, now, has_room = space.graph, space.board.now[0], True
    for number in range(now.nodes):
        if graph.nodes[number].flags & GOAL:
            graph.nodes[number].total, graph.nodes[number].ways = 0, 1
            has_room &= _close(rules, number, space)
    while now.buckets and has_room:
        number = pop(graph, space.board).parent
        if not graph.nodes[number].flags & CLOSED:
            has_room = _close(rules, number, space)
    return has_room
