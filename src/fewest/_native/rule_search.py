"""Growing a level of IDA* for any rules, on packed states.

A batch's moves are *tried* against the cheap bounds and the look-ups first. Only those that pass are made.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import I64, U32, Array, U64x3
from .gaps import bound_after, count_missing
from .heuristics import PLACE, Terms, keyed_estimate, moved_lookup, step_index, summed_estimate, take_step
from .idastar import BATCH, FORBIDDEN, NEVER, Histories, Tickets, Trail, descend, history_after
from .jit import i64, inline, kernel, prefetch, short_loop, u64
from .moves import BLOCK, GoalTest, Guards, Machine, any_passes, apply_rule, is_goal, list_passing

TRY = np.dtype([("left", "i8"), ("estimate", "i8"), ("parent", "u4"), ("rule", "u4"), ("history", "u8")])
# What a move does to a group of look-ups. `index` is in the steps at first, and then in the distances.
CHANGE = np.dtype([("total", "i8"), ("index", "u8"), ("lookup", "u8"), ("place", PLACE)])


class Problem(NamedTuple):
    machine: Machine
    costs: I64  # [rule]
    successors: Annotated[Array, BLOCK, 2]  # [rule] -> the rules worth trying next; the last row has all
    later_guards: Guards  # below the root. They test nothing if the successors are just the legal moves
    histories: Histories
    goal: GoalTest
    terms: Terms


class Stack(NamedTuple):
    trail: Trail
    states: U64x3  # [depth, slot]
    places: Annotated[Array, PLACE, 3]  # [depth, slot, lookup]
    totals: Annotated[Array, np.int64, 3]  # [depth, slot, group]
    tries: Annotated[Array, TRY, 1]
    changes: Annotated[Array, CHANGE, 2]  # [group, try]
    alive: U32  # the tries that have passed so far
    rules: U32  # scratch, as are these two
    symbols: U32
    patterns: U32


@inline
def _list_tries(problem: Problem, stack: Stack, depth: int) -> tuple[int, int]:
    """Returns how many there are, and the least amount by which the gaps ruled one out."""
    level, adjacencies, any_rule = (
        stack.trail.levels[depth],
        problem.terms.adjacencies,
        len(problem.successors) - 1,
    )
    guards = problem.later_guards if depth else problem.machine.guards
    count, tried, overshoot = 0, 0, NEVER
    while tried < BATCH and level.taken < level.count and not stack.trail.nodes[depth, level.taken].is_goal:
        parent = u64(level.taken)
        node, state = stack.trail.nodes[depth, parent], stack.states[depth, parent]
        wanted = problem.successors[u64(min(i64(node.rule), any_rule))]
        missing = count_missing(adjacencies, state, stack.symbols) if len(adjacencies.fields) else 0
        for index in range(list_passing(guards, state, wanted, stack.rules, 0, len(state))):
            short_loop()
            rule, this = u64(stack.rules[index]), stack.tries[u64(count)]
            this.parent, this.rule, this.left = parent, rule, node.left - problem.costs[rule]
            this.history = history_after(problem.histories, depth, node.history, rule)
            this.estimate = (
                bound_after(adjacencies, rule, missing, stack.symbols) if len(adjacencies.fields) else 0
            )
            excess = this.estimate - this.left
            overshoot = min(overshoot, excess if excess > 0 else NEVER)
            stack.alive[u64(count)] = count
            count += (excess <= 0) & (this.history != FORBIDDEN)
        level.taken, tried = level.taken + 1, max(count, tried + 1)
    return count, overshoot


@inline
def _look_up(problem: Problem, stack: Stack, depth: int, group: int, count: int) -> tuple[int, int]:
    """Keep the tries that this group lets through. Each loop asks for the memory that the next will read."""
    lookups, changes, places = problem.terms.lookups, stack.changes[group], stack.places[depth]
    for index in stack.alive[:count]:
        this, change = stack.tries[index], changes[index]
        change.lookup = lookup = moved_lookup(lookups, group, this.rule, stack.states[depth, this.parent])
        change.index = step_index(lookups, lookup, this.rule, places[this.parent, lookup])
        prefetch(lookups.steps, change.index)
    for index in stack.alive[:count]:
        change = changes[index]
        before = places[stack.tries[index].parent, change.lookup]
        change.index = take_step(lookups, change.lookup, change.index, before, change.place)
        change.total = (
            stack.totals[depth, stack.tries[index].parent, group] - lookups.cost_of[before.distance]
        )
        prefetch(lookups.distances, change.index)
    kept, overshoot = 0, NEVER
    for index in stack.alive[:count]:
        this, change = stack.tries[index], changes[index]
        change.place.distance = lookups.distances[change.index]
        change.total += lookups.cost_of[change.place.distance]
        this.estimate, excess = max(this.estimate, change.total), change.total - this.left
        overshoot = min(overshoot, excess if excess > 0 else NEVER)
        stack.alive[u64(kept)] = index
        kept += excess <= 0
    return kept, overshoot


@inline
def _hand_down_places(stack: Stack, depth: int, index: int, slot: int) -> None:
    before, after = stack.places[depth, stack.tries[index].parent], stack.places[depth + 1, slot]
    for lookup in range(len(before)):
        short_loop()
        after[lookup] = before[lookup]
    for group in range(len(stack.changes)):
        short_loop()
        change = stack.changes[group, index]
        after[change.lookup], stack.totals[depth + 1, slot, group] = change.place, change.total


@inline
def _make_moves(problem: Problem, stack: Stack, depth: int, count: int) -> int:
    """Drop a child if the heuristics that read the state itself rule it out, or if it is forbidden."""
    machine, terms, made, overshoot = problem.machine, problem.terms, u64(0), NEVER
    for index in stack.alive[:count]:
        this, state = stack.tries[index], stack.states[depth + 1, made]
        apply_rule(machine.effects, u64(this.rule), stack.states[depth, this.parent], state, len(state))
        estimate = max(this.estimate, summed_estimate(terms.sums, state))
        if len(terms.keyed.first):
            estimate = max(estimate, keyed_estimate(terms.keyed, state))
        if estimate > this.left:
            overshoot = min(overshoot, estimate - this.left)
        elif not any_passes(machine.avoid, state, len(state)):
            node = stack.trail.nodes[depth + 1, made]
            node.left, node.parent, node.rule, node.history = this.left, this.parent, this.rule, this.history
            node.is_goal = estimate == 0 and is_goal(problem.goal, state, stack.patterns)
            prefetch(problem.histories.following, this.history * u64(problem.histories.following.shape[1]))
            _hand_down_places(stack, depth, index, made)
            made += u64(1)
    stack.trail.levels[depth + 1].count = made
    return overshoot


@inline
def _grow(problem: Problem, stack: Stack, depth: int, _is_free: bool) -> int:
    count, overshoot = _list_tries(problem, stack, depth)
    for group in range(len(stack.changes)):
        count, excess = _look_up(problem, stack, depth, group, count)
        overshoot = min(overshoot, excess)
    return min(overshoot, _make_moves(problem, stack, depth, count))


@kernel
def deepen_by_rules(problem: Problem, stack: Stack, tickets: Tickets) -> tuple[int, int, int]:
    return descend(_grow, problem, stack, tickets)
