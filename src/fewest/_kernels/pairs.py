"""Many small bidirectional searches in one call, each with its own start and goal.

Both sides share one small table that stays in the cache. Forward nodes fill the first half of the node
arrays and backward nodes the second, each in order of discovery, which for the forward side is move order.
"""

from __future__ import annotations

from typing import NamedTuple

from .._derive.machine import Machine
from .._derive.packing import Array
from .._derive.travel import FAR, TravelTable
from .hashing import hash_of
from .jit import i64, inline, kernel, lowest_bit, u64
from .moves import any_passes, apply_rule, copy_state, entry, list_passing, same_state

BEYOND_LIMIT, TOO_LARGE = -1, -2
NODE_CELLS = 5
_SLOT, _PARENT, _RULE, _DEPTH, _BOUND = range(NODE_CELLS)
_GOING_ON = -3


class Side(NamedTuple):
    machine: Machine
    changes: Array  # [rule, n] -> the fields that it changes, as probes into `potential`
    potential: Array  # [atom] -> its share of the bound on the moves to the other end
    extent: Array  # first node of the frontier, first free node, depth


class Workspace(NamedTuple):
    table: Array  # [slot] -> node; 0 is free
    states: Array  # [node]
    nodes: Array  # [node, NODE_CELLS]
    rules: Array
    atoms: Array  # [end, n]: the counted atoms of the start and of the goal
    nearest: Array


@inline
def _list_atoms(travel: TravelTable, state: Array, atoms: Array) -> int:
    count = 0
    for field in range(len(travel.fields)):
        atom = entry(travel.fields, field, state)
        atoms[count] = atom
        count += travel.counted[atom]
    return count


@inline
def _set_potential(
    distances: Array, counted: Array, own: Array, targets: Array, nearest: Array, potential: Array
) -> int:
    """Fill `potential` and return the bound at the root, whose atoms are `own`.

    Identical pieces must end on different targets. So a target that is nobody's nearest adds its detour
    to the bound, and refunds it to whichever piece heads there.
    """
    for index in range(len(own)):
        nearest[index] = FAR
        for target in targets:
            nearest[index] = min(nearest[index], distances[target, own[index]])
    for atom in range(len(potential)):
        potential[atom] = FAR * counted[atom]
    bound = 0
    for target in targets:
        detour = FAR
        for index in range(len(own)):
            detour = min(detour, distances[target, own[index]] - nearest[index])
        bound += detour
        for atom in range(len(potential)):
            potential[atom] = min(potential[atom], (distances[target, atom] - detour) * counted[atom])
    for atom in own:
        bound += potential[atom]
    return bound


@inline
def _slot_of(space: Workspace, state: Array, words: int) -> int:
    slot = hash_of(state, words) >> (u64(64) - lowest_bit(u64(len(space.table))))
    while space.table[slot] and not same_state(space.states[space.table[slot]], state, words):
        slot = (slot + u64(1)) & u64(len(space.table) - 1)
    return slot


@inline
def _add(space: Workspace, node: int, slot: int, parent: int, rule: int, depth: int, bound: int) -> None:
    space.table[slot] = node
    cells = space.nodes[u64(node)]
    cells[_SLOT], cells[_PARENT], cells[_RULE], cells[_DEPTH], cells[_BOUND] = (
        slot,
        parent,
        rule,
        depth,
        bound,
    )


@inline
def _grow(side: Side, space: Workspace, allowance: int, is_last: bool, wants_first: bool, words: int) -> int:
    """Add a layer of nodes whose bound is within the allowance. If the sides meet, return the forward node."""
    first, free, depth = side.extent[0], side.extent[1], side.extent[2] + 1
    half = len(space.nodes) // 2
    is_forward, frontier_end, met = first < half, free, len(space.nodes)
    guards, changes, potential = side.machine.guards, side.changes, side.potential
    for parent in range(first, frontier_end):
        state, parent_bound = space.states[u64(parent)], space.nodes[u64(parent), _BOUND]
        count = list_passing(guards, state, guards.everything, space.rules, 0)
        if free + count >= (half if is_forward else 2 * half):
            return TOO_LARGE
        for index in range(count):
            rule, child, bound = u64(space.rules[index]), space.states[u64(free)], parent_bound
            apply_rule(side.machine.effects, rule, state, child)
            for change in range(changes.shape[1]):
                bound += (
                    potential[entry(changes[rule], change, child)]
                    - potential[entry(changes[rule], change, state)]
                )
            if bound > allowance or any_passes(side.machine.avoid, child):
                continue
            slot = _slot_of(space, child, words)
            known = i64(space.table[slot])
            if known and (known < half) != is_forward:
                if is_forward or not wants_first:
                    return parent if is_forward else known
                met = min(met, known)
            elif not known and not is_last:
                _add(space, free, slot, parent, rule, depth, bound)
                free += 1
                side.extent[1] = free
    side.extent[0], side.extent[2] = frontier_end, depth
    return met if met < len(space.nodes) else _GOING_ON


@inline
def _trace(machine: Machine, space: Workspace, node: int, length: int, path: Array) -> None:
    """Parents give the moves up to a forward node; after it, take the first move that gets nearer."""
    ancestor, state = node, space.states[0]
    for step in range(space.nodes[node, _DEPTH] - 1, -1, -1):
        path[step], ancestor = space.nodes[ancestor, _RULE], space.nodes[ancestor, _PARENT]
    for step in range(space.nodes[node, _DEPTH], length):
        here = space.states[node]
        for index in range(list_passing(machine.guards, here, machine.guards.everything, space.rules, 0)):
            apply_rule(machine.effects, u64(space.rules[index]), here, state)
            node = i64(space.table[_slot_of(space, state, len(state))])
            if node >= len(space.nodes) // 2 and space.nodes[node, _DEPTH] == length - step - 1:
                path[step] = space.rules[index]
                break


@inline
def _plant(side: Side, space: Workspace, node: int, state: Array, bound: int) -> None:
    copy_state(state, space.states[node], len(state))
    _add(space, node, _slot_of(space, state, len(state)), 0, 0, 0, bound)
    side.extent[0], side.extent[1], side.extent[2] = node, node + 1, 0


@inline
def _meet(
    forward: Side, backward: Side, space: Workspace, limit: int, together: int, path: Array, words: int
) -> int:
    for length in range(1, limit + 1):
        ahead, behind = forward.extent[1] - forward.extent[0], backward.extent[1] - backward.extent[0]
        if not ahead or not behind:
            break
        side = forward if ahead <= behind else backward
        allowance = (limit - side.extent[2] - 1) * together
        node = _grow(side, space, allowance, length == limit, len(path) > 0, words)
        if node == TOO_LARGE or 0 < len(path) < length:
            return TOO_LARGE
        if node != _GOING_ON:
            if len(path):
                _trace(forward.machine, space, node, length, path)
            return length
    return BEYOND_LIMIT


@kernel
def solve_pairs(
    forward: Side,
    backward: Side,
    travel: TravelTable,
    space: Workspace,
    ends: Array,
    limit: int,
    lengths: Array,
    paths: Array,
) -> None:
    """For each row (start, goal) of `ends` find the length, and the rules of the first path if there is room."""
    half, words = len(space.nodes) // 2, ends.shape[2]
    for index in range(len(ends)):
        start, goal = ends[index, 0], ends[index, 1]
        here = space.atoms[0, : _list_atoms(travel, start, space.atoms[0])]
        there = space.atoms[1, : _list_atoms(travel, goal, space.atoms[1])]
        to_goal = _set_potential(
            travel.distances[0], travel.counted, here, there, space.nearest, forward.potential
        )
        to_start = _set_potential(
            travel.distances[1], travel.counted, there, here, space.nearest, backward.potential
        )
        if same_state(start, goal, words) or max(to_goal, to_start) > limit * travel.together:
            lengths[index] = 0 if same_state(start, goal, words) else BEYOND_LIMIT
            continue
        _plant(forward, space, i64(1), start, to_goal)
        _plant(backward, space, half, goal, to_start)
        lengths[index] = _meet(forward, backward, space, limit, travel.together, paths[index], words)
        for node in range(1, forward.extent[1]):
            space.table[space.nodes[node, _SLOT]] = 0
        for node in range(half, backward.extent[1]):
            space.table[space.nodes[node, _SLOT]] = 0
