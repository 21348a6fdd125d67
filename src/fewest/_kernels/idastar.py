"""One iteration of IDA* (Korf, 1985): depth first, in move order, within a bound on the total cost.

Every thread walks the same top of the tree and draws tickets for the subtrees below it. Tickets follow move
order and the lowest that finds a goal wins, so the answer does not depend on the threads.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import I64, U32, Array, I64x2, States, U32x2, U64x2
from .bonds import bound_after, count_missing
from .bounds import PLACE, Terms, carry_place, fetch_steps, keyed_bound, summed_bound
from .jit import fetch_add, fetch_min, i64, inline, kernel, load_shared, prefetch, short_loop, u64
from .moves import BLOCK, GoalTest, Machine, any_passes, apply_rule, is_goal, list_passing

NEVER = 1 << 61
NEXT_TICKET, WINNING_TICKET, SHARED_CELLS = 0, 8, 16  # a cache line apart
FRAME = np.dtype([("spent", "i8"), ("rule", "i8"), ("tried", "i8"), ("children", "i8"), ("visits", "i8")])


class Problem(NamedTuple):
    machine: Machine
    costs: I64  # [rule]
    successors: Annotated[Array, BLOCK, 2]  # [rule] -> the rules worth trying next; the last row has all
    goal: GoalTest
    terms: Terms


class Stack(NamedTuple):
    """The path from the root. The caller fills in the root: its state, and its places as child 0."""

    states: States  # [depth]
    frames: Annotated[Array, FRAME, 1]  # [depth]; `rule` is the move being tried from there
    rules: U32x2  # [depth, child]
    alive: U32x2  # [depth, n] -> a child that the look-ups let through
    estimates: I64x2  # [depth, child]
    places: Annotated[Array, PLACE, 3]  # [depth, child, lookup]
    entries: U64x2  # [child, lookup] -> its index in the distances
    symbols: U32  # [site]: scratch for the bonds
    scratch: U32


@inline
def _keep_by_bonds(problem: Problem, stack: Stack, depth: int, count: int, slack: int) -> tuple[int, int]:
    """Returns how many children fit in the slack, and the least amount by which one did not."""
    bonds, kept, overshoot = problem.terms.bonds, 0, NEVER
    missing = count_missing(bonds, stack.states[depth], stack.symbols)
    for child in range(count):
        rule = u64(stack.rules[depth, child])
        estimate = stack.estimates[depth, child] = bound_after(bonds, rule, missing, stack.symbols)
        excess = problem.costs[rule] + estimate - slack
        overshoot = min(overshoot, excess if excess > 0 else NEVER)
        stack.alive[depth, u64(kept)] = child
        kept += excess <= 0
    return kept, overshoot


@inline
def _list_children(
    problem: Problem, stack: Stack, depth: int, places: Array, wanted: Array, slack: int
) -> int:
    """List the moves whose look-ups fit in the slack. Returns the least amount by which one did not."""
    lookups, state = problem.terms.lookups, stack.states[depth]
    rules, alive, estimates = stack.rules[depth], stack.alive[depth], stack.estimates[depth]
    count = list_passing(problem.machine.guards, state, wanted, rules, 0, len(state))
    fetch_steps(lookups, places, rules, count)
    for child in range(count):
        short_loop()
        alive[child], estimates[child] = child, 0

    overshoot = NEVER
    if len(problem.terms.bonds.fields):
        count, overshoot = _keep_by_bonds(problem, stack, depth, count, slack)
    for group in range(len(lookups.first_lookup) - 1):
        members = range(lookups.first_lookup[group], lookups.first_lookup[group + 1])
        # Ask for all siblings' entries before reading any, so that their cache misses overlap.
        for child in alive[:count]:
            for lookup in members:
                entry = carry_place(lookups, lookup, rules[child], places, stack.places[depth + 1, child])
                stack.entries[child, lookup] = entry
                prefetch(lookups.distances, entry)
        # Add up the group's entries, and keep the children that still fit.
        kept = 0
        for child in alive[:count]:
            estimate = 0
            for lookup in members:
                short_loop()
                estimate += lookups.cost_of[lookups.distances[stack.entries[child, lookup]]]
            excess = problem.costs[rules[child]] + estimate - slack
            overshoot = min(overshoot, excess if excess > 0 else NEVER)
            alive[u64(kept)], estimates[child] = child, max(estimates[child], estimate)
            kept += excess <= 0
        count = kept
    stack.frames[depth].tried, stack.frames[depth].children = 0, count
    return overshoot


@kernel
def deepen(problem: Problem, stack: Stack, bound: int, split: int, shared: I64) -> tuple[int, int, int]:
    """Search below a root that is not a goal, sharing out the subtrees at depth `split`.

    Returns the ticket that found a goal (or NEVER), the length of the path to it in `stack.frames`, and
    the least amount by which the bound was passed.
    """
    machine, any_rule = problem.machine, len(problem.successors) - 1
    depth, subtrees, ticket, overshoot = i64(0), 0, -1, NEVER
    child, previous, is_new = u64(0), any_rule, True
    while depth >= 0 and load_shared(shared, WINNING_TICKET) >= ticket:
        frame = stack.frames[depth]
        # On first reaching a node, list the children that are worth a visit.
        if is_new:
            wanted, places = problem.successors[min(previous, any_rule)], stack.places[depth, child]
            excess = _list_children(problem, stack, depth, places, wanted, bound - frame.spent)
            overshoot, is_new = min(overshoot, excess), False
            frame.visits += 1

        # Back up once they are used up. Else make the move to the next one.
        if frame.tried == frame.children:
            depth -= 1
            continue
        child = u64(stack.alive[depth, frame.tried])
        rule, state = u64(stack.rules[depth, child]), stack.states[depth + 1]
        frame.tried, frame.rule = frame.tried + 1, rule
        apply_rule(machine.effects, rule, stack.states[depth], state, len(state))

        # Drop it if the bounds that read the state itself rule it out, or if it is forbidden.
        spent = frame.spent + problem.costs[rule]
        estimate = max(stack.estimates[depth, child], summed_bound(problem.terms.sums, state))
        if len(problem.terms.keyed.first):
            estimate = max(estimate, keyed_bound(problem.terms.keyed, state))
        if spent + estimate > bound:
            overshoot = min(overshoot, spent + estimate - bound)
            continue
        if any_passes(machine.avoid, state, len(state)):
            continue

        # At the split, or at a goal above it, go on only if this thread holds the subtree's ticket.
        solved = estimate == 0 and is_goal(problem.goal, state, stack.scratch)
        if depth == split or (solved and depth < split):
            if subtrees > ticket:
                ticket = fetch_add(shared, NEXT_TICKET, 1)
            subtrees += 1
            if subtrees - 1 != ticket:
                continue
        if solved:
            fetch_min(shared, WINNING_TICKET, ticket)
            return ticket, depth + 1, overshoot

        depth, previous, is_new = depth + 1, i64(rule), True
        stack.frames[depth].spent = spent
    return NEVER, 0, overshoot
