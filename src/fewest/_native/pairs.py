"""Many small bidirectional searches in one call, each with its own start and goal.

Both sides share one small table that stays in the cache. Forward nodes fill the first half of the node
arrays and backward nodes the second, each in order of discovery. So a node is reached first by its first
shortest path in move order, and that path never has two independent moves the wrong way round: the moves
that would are not made.
"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple

import numpy as np

from .arrays import I64, U16, U32, U64, Array, States, U32x2, U64x3, Words
from .hashing import hash_of
from .heuristics import PairTerms, Strides
from .jit import i64, inline, lowest_bit, short_loop, u64, vector_kernel
from .moves import (
    BLOCK,
    Machine,
    any_passes,
    apply_rule,
    copy_state,
    entry,
    list_passing,
    list_tagged,
    same_state,
)
from .pair_heuristics import Scratch, Sight, fit_to_ends, journeys_in, projected_estimate

BEYOND_LIMIT, UNDECIDED = -1, -2
MOVES_AT_ONCE = 128  # and the rest of the last node's
NODE = np.dtype([("key", "i8"), ("slot", "u4"), ("parent", "u4"), ("rule", "u4"), ("depth", "u4")])
EXTENT = np.dtype([("frontier", "i8"), ("free", "i8"), ("depth", "i8"), ("expanded", "i8")])
ANSWER = np.dtype([("length", "i4"), ("expanded", "i4"), ("bound", "i4")])
_GOING_ON = -3


class Side(NamedTuple):
    machine: Machine
    successors: Annotated[Array, BLOCK, 2]  # [rule] -> the rules worth trying next; the last row has all
    strides: Strides
    potential: I64  # [atom] -> its part of a state's key
    extent: Annotated[Array, EXTENT, 1]  # just one; the frontier runs up to the first free node


class Workspace(NamedTuple):
    table: U16  # [slot] -> node; 0 is free
    states: States  # [node]
    nodes: Annotated[Array, NODE, 1]
    moves: U64  # | parent | rule |, 32 bits each
    keys: I64  # beside `moves`
    scratch: Scratch


@inline
def _slot_of(space: Workspace, state: Words, words: int) -> int:
    slot = hash_of(state, words) >> (u64(64) - lowest_bit(u64(len(space.table))))
    while space.table[slot] and not same_state(space.states[space.table[slot]], state, words):
        slot = (slot + u64(1)) & u64(len(space.table) - 1)
    return slot


@inline
def _add(space: Workspace, number: int, slot: int, parent: int, rule: int, depth: int, key: int) -> None:
    space.table[slot], node = number, space.nodes[u64(number)]
    node.slot, node.parent, node.rule, node.depth, node.key = slot, parent, rule, depth, key


@inline
def _list_moves(side: Side, space: Workspace, first: int, stop: int, words: int) -> tuple[int, int]:
    """The moves of a run of nodes, as one flat list. Returns the next node, and how many moves."""
    node, count, any_rule = u64(first), i64(0), u64(len(side.successors) - 1)
    while node < u64(stop) and count < MOVES_AT_ONCE:
        wanted = side.successors[min(u64(space.nodes[node].rule), any_rule)]
        count = list_tagged(
            side.machine.guards, space.states[node], wanted, i64(node) << 32, space.moves, count, words
        )
        node += u64(1)
    return i64(node), count


@inline
def _change(side: Side, probe: Any, state: Words, words: int) -> int:
    """In the key, as one piece moves."""
    ends = side.strides.ends[entry(probe, state, words)]
    return side.potential[ends.after] - side.potential[ends.before]


@inline
def _keep_promising(
    terms: PairTerms, side: Side, sight: Sight, space: Workspace, count: int, left: int, words: int
) -> int:
    """Close up the moves after which the other end may be within `left`, and give each its key."""
    kept = u64(0)
    for index in range(count):
        move = space.moves[index]
        parent, probes = move >> u64(32), side.strides.probes[move & u64(0xFFFFFFFF)]
        key = space.nodes[parent].key + _change(side, probes[0], space.states[parent], words)
        for piece in range(1, terms.together):
            short_loop()
            key += _change(side, probes[piece], space.states[parent], words)
        space.moves[kept], space.keys[kept] = move, key
        can_travel = journeys_in(key) <= left * terms.together
        kept += u64(can_travel & (projected_estimate(terms.projections, sight, key) <= left))
    return i64(kept)


@inline
def _grow(
    terms: PairTerms,
    side: Side,
    sight: Sight,
    space: Workspace,
    limit: int,
    is_last: bool,
    wants_first: bool,
    words: int,
) -> int:
    """Add a layer. If the sides meet, return the forward node where they do."""
    extent, half = side.extent[0], len(space.nodes) // 2
    node, frontier_end, depth = extent.frontier, extent.free, extent.depth + 1
    free, met, is_forward = frontier_end, len(space.nodes), node < half
    extent.expanded += frontier_end - node
    while node < frontier_end:
        node, count = _list_moves(side, space, node, frontier_end, words)
        count = _keep_promising(terms, side, sight, space, count, limit - depth, words)
        if free + count >= (half if is_forward else 2 * half):
            return UNDECIDED
        for index in range(count):
            # Make the child in the first free node, and look for it in the table.
            parent, rule = space.moves[index] >> u64(32), space.moves[index] & u64(0xFFFFFFFF)
            child = space.states[u64(free)]
            apply_rule(side.machine.effects, rule, space.states[parent], child, words)
            slot = _slot_of(space, child, words)
            known = i64(space.table[slot])
            # If the other side has it, they meet. Going backward, the first in move order may come later.
            if known and (known < half) != is_forward:
                if is_forward or not wants_first:
                    return i64(parent) if is_forward else known
                met = min(met, known)
            elif not (known or is_last or any_passes(side.machine.avoid, child, words)):
                _add(space, free, slot, parent, rule, depth, space.keys[index])
                extent.free = free = free + 1
    extent.frontier, extent.depth = frontier_end, depth
    return met if met < len(space.nodes) else _GOING_ON


@inline
def _trace(machine: Machine, space: Workspace, node: int, length: int, path: U32) -> None:
    """Parents give the moves up to a forward node; after it, take the first move that gets nearer."""
    guards, state, depth, ancestor = machine.guards, space.states[0], i64(space.nodes[node].depth), node
    for step in range(depth - 1, -1, -1):
        path[step], ancestor = space.nodes[ancestor].rule, i64(space.nodes[ancestor].parent)
    for step in range(depth, length):
        here = space.states[node]
        for index in range(list_passing(guards, here, guards.everything, space.moves, 0, len(here))):
            apply_rule(machine.effects, space.moves[index], here, state, len(here))
            node = i64(space.table[_slot_of(space, state, len(here))])
            if node >= len(space.nodes) // 2 and space.nodes[node].depth == length - step - 1:
                path[step] = space.moves[index]
                break


@inline
def _plant(side: Side, space: Workspace, node: int, state: Words, key: int) -> None:
    copy_state(state, space.states[node], len(state))
    _add(space, node, _slot_of(space, state, len(state)), u64(0), u64(len(side.successors)), i64(0), key)
    extent = side.extent[0]
    extent.frontier, extent.free, extent.depth, extent.expanded = node, node + 1, 0, 0


@inline
def _free_slots(space: Workspace, first: int, stop: int) -> None:
    """Those of a run of nodes, which is quicker than clearing the table."""
    for node in range(first, stop):
        space.table[space.nodes[u64(node)].slot] = 0


@inline
def _meet(
    terms: PairTerms,
    forward: Side,
    backward: Side,
    ahead: Sight,
    behind: Sight,
    space: Workspace,
    limit: int,
    path: U32,
) -> int:
    """Grow the smaller side until the two meet. Returns the length, BEYOND_LIMIT or UNDECIDED."""
    words = space.states.shape[1]
    for length in range(1, limit + 1):
        forward_size = forward.extent[0].free - forward.extent[0].frontier
        backward_size = backward.extent[0].free - backward.extent[0].frontier
        if not forward_size or not backward_size:
            break
        side, sight = (forward, ahead) if forward_size <= backward_size else (backward, behind)
        if words == 1:
            node = _grow(terms, side, sight, space, limit, length == limit, len(path) > 0, i64(1))
        else:
            node = _grow(terms, side, sight, space, limit, length == limit, len(path) > 0, words)
        if node == UNDECIDED or 0 < len(path) < length:
            return UNDECIDED
        if node != _GOING_ON:
            if len(path):
                _trace(forward.machine, space, node, length, path)
            return length
    return BEYOND_LIMIT


@vector_kernel
def solve_pairs(
    terms: PairTerms,
    forward: Side,
    backward: Side,
    space: Workspace,
    ends: U64x3,
    limit: int,
    answers: Annotated[Array, ANSWER, 1],
    paths: U32x2,
) -> None:
    """Answer each row (start, goal) of `ends`, with its first path if there is room."""
    half = len(space.nodes) // 2
    for index in range(len(ends)):
        start, goal, answer = ends[index, 0], ends[index, 1], answers[index]
        # Fit each side's heuristics to the other end. That alone may settle it.
        ahead, behind = fit_to_ends(terms, ends[index], forward.potential, backward.potential, space.scratch)
        journeys = max(journeys_in(ahead.key), journeys_in(behind.key))
        travelled = (journeys + terms.together - 1) // terms.together
        answer.bound = max(travelled, projected_estimate(terms.projections, ahead, ahead.key))
        if same_state(start, goal, len(start)):
            answer.length = 0
            continue
        if answer.bound > limit:
            answer.length = BEYOND_LIMIT
            continue

        _plant(forward, space, i64(1), start, ahead.key)
        _plant(backward, space, half, goal, behind.key)
        answer.length = _meet(terms, forward, backward, ahead, behind, space, limit, paths[index])
        answer.expanded += forward.extent[0].expanded + backward.extent[0].expanded
        _free_slots(space, i64(1), forward.extent[0].free)
        _free_slots(space, half, backward.extent[0].free)
