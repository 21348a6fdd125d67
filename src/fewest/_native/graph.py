"""The graph of `_stores/frontiers/graph.py`, for a compiled function.

One kernel does each of its tasks a slice at a time. A task picks the next nodes, and they are expanded
together. Kept moves are listed in the order of their making, so a move is tight unless its target has been
improved since:

    targets   | 7 | 9 | END | 9 | 4 | END |        node 9 has `since` = 3, so move 1 is stale
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import F64, U32, U64, Array, States, U32x2, Words
from .entries import (
    AVOID_MARK,
    BAILED_OUT,
    BOUND,
    DONE,
    EXACT_TOTAL,
    FOUND,
    FULL,
    GOAL,
    GOAL_MARK,
    KEY,
    MOVES,
    PAUSED,
    VAST,
    Entries,
    number_for,
)
from .hashing import find, home_of, shift_of
from .heap import Heap, pop, push
from .jit import call_entry, i64, inline, kernel, prefetch, u64
from .moves import copy_state

IN_ORDER, BY_DEPTH, DEPTH_FIRST = range(3)  # the tasks
UNKNOWN, YES, NO = range(3)  # whether tight moves lead from a node to a goal
ROOT, BATCH = 0, 32
END = UNEXPANDED = 0xFFFFFFFF

NODE = np.dtype(
    [
        ("total", "f8"),
        ("bound", "f8"),
        ("first_move", "u4"),
        ("since", "u4"),  # the move that gave it this total
        ("depth", "i4"),  # in tight moves, once those are counted; or -1
        ("is_goal", "?"),
        ("verdict", "u1"),
    ],
    align=True,
)
_COUNTS = "nodes moves waiting batch next height starts expanded goal_depth met_free_move role result"
_LEVELS = "ceiling reached sought cheapest_goal"
NOW = np.dtype([*((name, "i8") for name in _COUNTS.split()), *((name, "f8") for name in _LEVELS.split())])


class Settings(NamedTuple):
    is_uniform: int  # every move costs 1 and there is no heuristic, so nodes come in order
    keeps_moves: int
    keeps_ties: int
    marks_all: int  # every node on a cheapest path gets its verdict, and not just those on the first


class Batch(NamedTuple):
    nodes: U32
    ends: U32  # of each node's moves
    states: States
    keys: States  # the same array, if there is no key
    costs: F64
    homes: U64


class Graph(NamedTuple):
    now: Annotated[Array, NOW, 1]
    settings: Settings
    cells: U64  # from keys to nodes
    nodes: Annotated[Array, NODE, 1]
    states: States
    targets: U32
    heap: Heap
    trail: U32x2  # nodes, each with its next move: a stack, or by depth a queue
    batch: Batch
    culprit: Words  # the state that an entry failed on


@kernel
def work(entries: Entries, graph: Graph, task: int, turns: int) -> int:
    now = graph.now[0]
    for _ in range(turns):
        if not now.batch:
            if task == IN_ORDER:
                status = _pick_in_order(graph, entries.bound.address != 0)
            else:
                status = _pick_by_depth(graph) if task == BY_DEPTH else _pick_depth_first(graph)
            if status != PAUSED:
                return status
        if now.batch:
            status = _list_moves(entries, graph) if _has_room(graph) else FULL
            if status == PAUSED:
                status = _take_moves(entries, graph, task)
            if status != PAUSED:
                return status
    return PAUSED


# Expanding


@inline
def _has_room(graph: Graph) -> bool:
    now, more = graph.now[0], len(graph.batch.costs) + BATCH
    has_nodes = max(now.nodes, now.height) + more <= len(graph.nodes)
    return has_nodes and now.moves + more <= len(graph.targets) and now.waiting + more <= len(graph.heap)


@inline
def _bail_out(graph: Graph, role: int, state: Array, result: int) -> int:
    graph.now[0].role, graph.now[0].result = role, result
    copy_state(state, graph.culprit, len(state))
    return BAILED_OUT


@inline
def _list_moves(entries: Entries, graph: Graph) -> int:
    """Listing changes nothing else, so it can be done again with more room."""
    now, batch, count = graph.now[0], graph.batch, 0
    for index in range(now.batch):
        number = batch.nodes[index]
        node, state = graph.nodes[number], graph.states[number]
        truth = 0.0 if number == ROOT else number_for(entries, entries.goal, state)
        if truth < 0:
            return _bail_out(graph, GOAL, state, int(truth))
        node.is_goal = node.is_goal or truth > 0
        if number == ROOT:
            count = now.starts
        elif not node.is_goal:
            room = len(batch.costs) - count
            given = call_entry(
                entries.moves, entries.arena, state, batch.states[count:], batch.costs[count:], room
            )
            if given < 0:
                return _bail_out(graph, MOVES, state, given)
            count += given
        batch.ends[index] = count

    words = batch.keys.shape[1]
    shift = shift_of(graph.cells, words)
    for move in range(count):
        if entries.key.address:
            given = call_entry(
                entries.key, entries.arena, batch.states[move], batch.keys[move], entries.number, 1
            )
            if given < 0:
                return _bail_out(graph, KEY, batch.states[move], given)
        batch.homes[move] = home_of(batch.keys[move], shift, words)
        prefetch(graph.cells, batch.homes[move] * u64(words + 1))
    return PAUSED


@inline
def _take_moves(entries: Entries, graph: Graph, task: int) -> int:
    now, batch, first, status = graph.now[0], graph.batch, 0, PAUSED
    for index in range(now.batch):
        node = graph.nodes[batch.nodes[index]]
        node.first_move, node.verdict, node.depth = now.moves, UNKNOWN, -1
        if node.is_goal:
            now.cheapest_goal = min(now.cheapest_goal, node.total)
            status = FOUND if task == IN_ORDER else PAUSED
        for move in range(first, batch.ends[index]):
            total = node.total + batch.costs[move]
            if total >= EXACT_TOTAL:
                return VAST
            now.met_free_move |= total == node.total and batch.nodes[index] != ROOT
            if not _arrive(entries, graph, move, total):
                return BAILED_OUT
        _keep(graph, END)
        first = i64(batch.ends[index])
    now.expanded += now.batch
    now.batch = 0
    return status


@inline
def _arrive(entries: Entries, graph: Graph, move: int, total: float) -> bool:
    now, batch, settings = graph.now[0], graph.batch, graph.settings
    words, state = batch.keys.shape[1], batch.states[move]
    cell = i64(find(graph.cells, batch.homes[move], batch.keys[move], words))
    number = i64(graph.cells[cell + words]) - 1
    if number == -1 or number == GOAL_MARK:
        bound = number_for(entries, entries.bound, state)
        if bound < 0:
            _bail_out(graph, BOUND, state, int(bound))
            return False
        graph.nodes[now.nodes].bound, graph.nodes[now.nodes].is_goal = bound, number == GOAL_MARK
        copy_state(batch.keys[move], graph.cells[cell:], words)
        number, graph.cells[cell + words] = now.nodes, now.nodes + 1
        now.nodes += 1
    elif number == AVOID_MARK or (settings.is_uniform and not settings.keeps_ties):
        return True
    elif total >= graph.nodes[number].total:
        if total == graph.nodes[number].total and settings.keeps_ties:
            _keep(graph, number)
        return True

    node = graph.nodes[number]
    node.total = total
    node.first_move = UNEXPANDED
    node.since = now.moves
    node.verdict = UNKNOWN
    node.depth = -1
    copy_state(state, graph.states[number], len(state))
    _keep(graph, number)
    if not settings.is_uniform and node.bound < np.inf:
        push(graph.heap, now.waiting, total + node.bound, number)
        now.waiting += 1
    return True


@inline
def _keep(graph: Graph, target: int) -> None:
    now = graph.now[0]
    graph.targets[now.moves] = target
    now.moves += graph.settings.keeps_moves


# Picking. Each leaves the next nodes in the batch, or none if it only pauses


@inline
def _pick(graph: Graph, number: int) -> None:
    graph.batch.nodes[graph.now[0].batch] = number
    graph.now[0].batch += 1


@inline
def _pick_in_order(graph: Graph, has_bound: bool) -> int:
    """Without a heuristic, no node can improve another of the same total, so they can go together."""
    now, is_uniform = graph.now[0], graph.settings.is_uniform
    while now.batch < (1 if has_bound else BATCH) and (
        now.next < now.nodes if is_uniform else now.waiting > 0
    ):
        estimate = graph.nodes[now.next].total if is_uniform else graph.heap[0].estimate
        if estimate > now.ceiling or (now.batch and estimate != now.reached):
            break
        now.reached = max(now.reached, estimate)
        number = now.next if is_uniform else pop(graph.heap, now.waiting)
        now.next, now.waiting = now.next + is_uniform, now.waiting - (1 - is_uniform)
        if graph.nodes[number].first_move == UNEXPANDED:
            _pick(graph, number)
    return PAUSED if now.batch else DONE


@inline
def _is_tight(graph: Graph, move: int) -> bool:
    """A node that its estimate rules out is as good as not there."""
    target = graph.nodes[graph.targets[move]]
    is_open = target.first_move != UNEXPANDED or target.total + target.bound <= graph.now[0].ceiling
    return move >= target.since and is_open


@inline
def _add_to_trail(graph: Graph, number: int) -> None:
    now = graph.now[0]
    graph.trail[now.height, 0], graph.trail[now.height, 1] = number, graph.nodes[number].first_move
    now.height += 1


@inline
def _pick_by_depth(graph: Graph) -> int:
    """One move of a breadth-first search over tight moves, which ends with the layer of its first goal."""
    now = graph.now[0]
    if now.next == now.height:
        return DONE
    node, move = graph.nodes[graph.trail[now.next, 0]], graph.trail[now.next, 1]
    if move < node.first_move or graph.targets[move] == END:  # the first: it has been improved since
        now.next += 1
        return PAUSED
    if node.depth >= now.goal_depth:
        return DONE
    number = graph.targets[move]
    target = graph.nodes[number]
    if _is_tight(graph, move) and target.first_move == UNEXPANDED:
        _pick(graph, number)
        return PAUSED
    if _is_tight(graph, move) and target.depth < 0:
        target.depth = node.depth + 1
        _add_to_trail(graph, number)
        if target.is_goal and target.total <= now.sought:
            now.goal_depth = target.depth
    graph.trail[now.next, 1] += 1
    return PAUSED


@inline
def _pick_depth_first(graph: Graph) -> int:
    """One move of a depth-first search over tight moves. Once depths are counted, it only goes deeper."""
    now = graph.now[0]
    has_depths = graph.nodes[ROOT].depth == 0
    if not now.height or (now.met_free_move and not has_depths):
        return DONE
    node, move = graph.nodes[graph.trail[now.height - 1, 0]], graph.trail[now.height - 1, 1]
    number = graph.targets[move]
    if number == END or (node.verdict == YES and not graph.settings.marks_all):
        is_finish = node.is_goal and node.total <= now.sought
        node.verdict = YES if is_finish or node.verdict == YES else NO
        now.height -= 1
        return PAUSED
    target = graph.nodes[number]
    if _is_tight(graph, move) and (not has_depths or target.depth == node.depth + 1):
        if target.first_move == UNEXPANDED:
            _pick(graph, number)
            return PAUSED
        if target.verdict == UNKNOWN:
            _add_to_trail(graph, number)
            return PAUSED
        if target.verdict == YES:
            node.verdict = YES
    graph.trail[now.height - 1, 1] += 1
    return PAUSED
