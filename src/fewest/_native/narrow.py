"""Breadth-first search where layers are many and narrow, so that a call for each would outweigh them.

states   | the frontier | layer 1 | layer 2 | ... | candidates for the next |
"""

from __future__ import annotations

from typing import NamedTuple

from .arrays import I64, U32, U64, States, Words
from .hashing import find, home_of, shift_of
from .jit import i64, inline, kernel, u64
from .moves import GoalTest, Machine, any_passes, apply_rule, copy_state, is_goal, list_passing

ANY_DEPTH = -1


class Side(NamedTuple):
    machine: Machine
    cells: U64  # of the table from state to depth
    depth: int  # of the frontier
    rules: U32  # scratch


class Fence(NamedTuple):
    """A search stops after a layer that meets this table or the goal, or else keeps inside the table."""

    cells: U64  # empty if there is none
    depth: int  # ANY_DEPTH to meet it; else the frontier's depth there, which each layer lowers by one
    goal: GoalTest
    patterns: U32  # scratch; empty if the goal stops nothing
    widest: int  # a wider layer is the last


@inline
def _depth_cell(cells: U64, state: Words) -> int:
    words = len(state)
    return find(cells, home_of(state, shift_of(cells, words), words), state, words) + u64(words)


@inline
def _depth_in(cells: U64, state: Words) -> int:
    return i64(cells[_depth_cell(cells, state)]) - 1 if len(cells) else -1


@inline
def _list_rules(side: Side, state: Words) -> int:
    guards = side.machine.guards
    return list_passing(guards, state, guards.everything, side.rules, 0, len(state))


@inline
def _list_candidates(side: Side, states: States, first: int, stop: int) -> int:
    """Returns where they end: at the end of the array, if they may not all be there."""
    count = stop
    for parent in range(first, stop):
        for rule in side.rules[: _list_rules(side, states[parent])]:
            if count == len(states):
                return count
            child = states[count]
            apply_rule(side.machine.effects, u64(rule), states[parent], child, len(child))
            is_new = _depth_in(side.cells, child) < 0
            count += is_new and not any_passes(side.machine.avoid, child, len(child))
    return count


@kernel
def grow_layers(side: Side, fence: Fence, states: States, stop: int, ends: I64) -> int:
    """Add up to a layer for each of the `ends`, and return how many. None is left half made."""
    first, words = 0, states.shape[1]
    for layer in range(len(ends)):
        listed, count, has_met = _list_candidates(side, states, first, stop), stop, False
        if listed == len(states):
            return layer
        for state in states[stop:listed]:
            cell, fence_depth = _depth_cell(side.cells, state), _depth_in(fence.cells, state)
            if not side.cells[cell] and (fence.depth == ANY_DEPTH or fence_depth == fence.depth - layer - 1):
                copy_state(state, side.cells[cell - u64(words) :], words)
                side.cells[cell] = side.depth + layer + 2
                has_met |= fence.depth == ANY_DEPTH and fence_depth >= 0
                has_met |= len(fence.patterns) > 0 and is_goal(fence.goal, state, fence.patterns)
                copy_state(state, states[count], words)
                count += 1
        first, stop, ends[layer] = stop, count, count
        if has_met or not 0 < stop - first <= fence.widest:
            return layer + 1
    return len(ends)


@kernel
def descend_layers(side: Side, state: Words, child: Words, path: U32) -> None:
    """From a state at the side's depth, take the first move to each depth below. The state goes along."""
    for step in range(len(path)):
        for rule in side.rules[: _list_rules(side, state)]:
            apply_rule(side.machine.effects, u64(rule), state, child, len(state))
            if _depth_in(side.cells, child) == side.depth - step - 1:
                path[step] = rule
                break
        copy_state(child, state, len(state))
