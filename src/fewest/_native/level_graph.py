"""The states of one small level: a hash table, the moves that arrive at each, and a queue of those moves.

Nothing is allocated or cleared beyond what a level uses, so the next can begin in a microsecond.
"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple

import numpy as np

from .arrays import I64, U32, U64, Array
from .jit import i64, inline, prefetch, short_loop, u64
from .level_board import Board
from .level_moves import Moves

NONE = 0xFFFFFFFF
_FIRST_SLOTS, _GROWTH = 1 << 10, 4
_MIXER = np.uint64(0x9E3779B97F4A7C15)

#: `total` is the least cost from the start; or, in a survey, to a goal. `ways` counts the paths of that cost.
NODE = np.dtype(
    [
        ("total", "i8"),
        ("distances", "i8"),
        ("ways", "i8"),
        ("arrival", "u4"),
        ("pending", "u2"),
        ("flags", "u2"),
    ]
)
#: `earlier` is the node's arrival before this, and `below` the next in this one's bucket.
ARRIVAL = np.dtype([(name, "u4") for name in ("parent", "node", "action", "earlier", "below")])
CLOSED, GOAL, MARKED = 1, 2, 4  # flags
MOST_WAYS = 1 << 61  # stands for any more


class Graph(NamedTuple):
    nodes: Annotated[Array, NODE, 1]
    states: U64  # end to end
    slots: U64  # | the hash's upper half | node + 1 |, or 0
    arrivals: Annotated[Array, ARRIVAL, 1]
    keys: I64  # [bucket], falling, so that the least is last
    tops: U32  # [bucket] -> arrival
    order: U32  # nodes


@inline
def clear(graph: Graph, board: Board) -> None:
    now = board.now[0]
    now.nodes = now.arrivals = now.buckets = 0
    _rehash(graph, board, _FIRST_SLOTS)


@inline
def has_room(graph: Graph, board: Board, moves: Moves) -> bool:
    """For all the moves of one more state."""
    now, most = board.now[0], len(moves.made)
    has_nodes = now.nodes + most <= len(graph.nodes)
    return has_nodes and now.arrivals + most <= len(graph.arrivals) and now.buckets + most <= len(graph.keys)


@inline
def _hash(states: U64, first: int, words: int) -> int:
    mixed = u64(0)
    for word in range(words):
        short_loop()
        mixed = (mixed ^ states[u64(first + word)]) * _MIXER
        mixed ^= mixed >> u64(32)
    return mixed * _MIXER


@inline
def _rehash(graph: Graph, board: Board, slots: int) -> None:
    now = board.now[0]
    now.slots = slots
    for slot in range(slots):
        graph.slots[slot] = 0
    for node in range(now.nodes):
        tag = _hash(graph.states, node * now.words, now.words) >> u64(32)
        slot = tag & u64(slots - 1)
        while graph.slots[slot]:
            slot = (slot + u64(1)) & u64(slots - 1)
        graph.slots[slot] = tag << u64(32) | u64(node + 1)


@inline
def are_equal(states: U64, first: int, others: U64, other_first: int, words: int) -> bool:
    difference = u64(0)
    for word in range(words):
        short_loop()
        difference |= states[u64(first + word)] ^ others[u64(other_first + word)]
    return not difference


@inline
def prefetch_slots(graph: Graph, count: int, board: Board, moves: Moves) -> None:
    now = board.now[0]
    for index in range(count):
        short_loop()
        prefetch(
            graph.slots, _hash(moves.states, index * now.words, now.words) >> u64(32) & u64(now.slots - 1)
        )


@inline
def node_of(graph: Graph, states: U64, first: int, board: Board, may_add: bool) -> int:
    """That of the state that begins at `states[first]`. NONE if it is new and may not be added."""
    now = board.now[0]
    tag, mask = _hash(states, first, now.words) >> u64(32), u64(now.slots - 1)
    slot = tag & mask
    while graph.slots[slot]:
        number = i64(graph.slots[slot] & u64(NONE)) - 1
        if graph.slots[slot] >> u64(32) == tag and are_equal(
            states, first, graph.states, number * now.words, now.words
        ):
            return number
        slot = (slot + u64(1)) & mask
    if not may_add:
        return NONE
    number, node = now.nodes, graph.nodes[u64(now.nodes)]
    node.total, node.ways, node.arrival, node.pending, node.flags = MOST_WAYS, 0, NONE, 0, 0
    for word in range(now.words):
        short_loop()
        graph.states[u64(number * now.words + word)] = states[u64(first + word)]
    graph.slots[slot], now.nodes = tag << u64(32) | u64(number + 1), number + 1
    if 2 * now.nodes > now.slots and _GROWTH * now.slots <= len(graph.slots):
        _rehash(graph, board, _GROWTH * now.slots)
    return number


@inline
def add_arrival(graph: Graph, parent: int, number: int, action: int, board: Board) -> int:
    now, node = board.now[0], graph.nodes[u64(number)]
    arrival = graph.arrivals[u64(now.arrivals)]
    arrival.parent, arrival.node, arrival.action, arrival.earlier = parent, number, action, node.arrival
    node.arrival, now.arrivals = now.arrivals, now.arrivals + 1
    return now.arrivals - 1


@inline
def push(graph: Graph, key: int, arrival: int, board: Board) -> None:
    """Few keys wait at once, and the new one is nearly always among the least."""
    now = board.now[0]
    bucket = now.buckets
    while bucket and graph.keys[bucket - 1] < key:
        bucket -= 1
    if not bucket or graph.keys[bucket - 1] != key:
        for later in range(now.buckets, bucket, -1):
            graph.keys[later], graph.tops[later] = graph.keys[later - 1], graph.tops[later - 1]
        graph.keys[bucket], graph.tops[bucket] = key, NONE
        now.buckets, bucket = now.buckets + 1, bucket + 1
    graph.arrivals[u64(arrival)].below, graph.tops[bucket - 1] = graph.tops[bucket - 1], arrival


@inline
def pop(graph: Graph, board: Board) -> Any:
    """The latest arrival with the least key."""
    last = board.now[0].buckets - 1
    arrival = graph.arrivals[graph.tops[last]]
    graph.tops[last] = arrival.below
    board.now[0].buckets -= arrival.below == NONE
    return arrival
