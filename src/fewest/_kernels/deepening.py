"""One iteration of IDA*: depth first, in move order, within a bound on the total cost.

Every thread walks the same top of the tree and draws tickets for the subtrees below it. The lowest ticket
that finds a goal wins, so the answer does not depend on the threads.
"""

from __future__ import annotations

from typing import NamedTuple

from .._derive.machine import GoalTest, Machine, Tallies
from .._derive.packing import Array
from .jit import fetch_add, fetch_min, i64, inline, kernel, load_shared, prefetch, short_loop, u64
from .moves import any_passes, apply_rule, is_goal, list_passing, tally

NEVER = 1 << 61
DEAD_END = 1 << 54  # the bound where even an abstraction has no way to a goal
STRANDED = 1 << 46  # the share of a piece that cannot get home; real shares sum to less
NEXT_TICKET, WINNING_TICKET, SHARED_CELLS = 0, 8, 16  # a cache line apart


class Lookups(NamedTuple):
    """Pattern databases, each entered by a (row, column) that small tables carry through the moves."""

    first_lookup: Array  # [group], and one past the end; a group's look-ups add up
    layout: Array  # [lookup] -> offsets in `steps`, `shuffles` and `distances`; width; shuffle count
    rule_as: Array  # [lookup, rule]: the rule as the look-up's symmetry sees it
    steps: Array  # [row * rules + rule] -> row, shuffle
    shuffles: Array  # [column * shuffle count + shuffle] -> column
    distances: Array  # [row * width + column]
    cost_of: Array  # [distance]


class Problem(NamedTuple):
    machine: Machine
    costs: Array  # [rule]
    successors: Array  # [rule] -> the rules worth trying next; the last row has them all
    goal: GoalTest
    travel: Tallies
    together: int
    lookups: Lookups


class Stack(NamedTuple):
    """One entry for each depth. The caller fills in the root: its state, and its places as child 0."""

    states: Array
    spent: Array
    cursor: Array  # [depth] -> next child, number of children
    rules: Array  # [depth, child]
    alive: Array  # [depth, n] -> child
    estimates: Array  # [depth, child]
    places: Array  # [depth, child, lookup] -> row, column
    ranks: Array  # [child, lookup]
    visits: Array  # [depth] -> the nodes expanded there
    path: Array
    scratch: Array


@inline
def _move_places(lookups: Lookups, lookup: int, rule: int, before: Array, after: Array) -> int:
    """Carry one look-up through a move, and return its index in the distances."""
    layout = lookups.layout[lookup]
    step = lookups.steps[
        layout[0] + before[lookup, 0] * u64(lookups.rule_as.shape[1]) + lookups.rule_as[lookup, rule]
    ]
    row, column = step[0], lookups.shuffles[layout[1] + before[lookup, 1] * layout[4] + step[1]]
    after[lookup, 0], after[lookup, 1] = row, column
    return layout[2] + row * layout[3] + column


@inline
def _fetch_steps(lookups: Lookups, places: Array, rules: Array, count: int) -> None:
    """Ask early for the rows of `steps` that these moves will need; a few moves span them all."""
    for lookup in range(len(lookups.layout) if count else 0):
        row = lookups.layout[lookup, 0] + places[lookup, 0] * u64(lookups.rule_as.shape[1])
        for index in (0, count // 2, count - 1):
            prefetch(lookups.steps, u64(2) * (row + lookups.rule_as[lookup, rules[index]]))


@inline
def _list_children(
    problem: Problem, stack: Stack, depth: int, places: Array, wanted: Array, slack: int
) -> int:
    """List the moves whose bounds fit in the slack. Returns the least amount by which one did not."""
    lookups, rules, alive, estimates = (
        problem.lookups,
        stack.rules[depth],
        stack.alive[depth],
        stack.estimates[depth],
    )
    count, overshoot = (
        list_passing(problem.machine.guards, stack.states[depth], wanted, rules, 0, stack.states.shape[1]),
        NEVER,
    )
    _fetch_steps(lookups, places, rules, count)
    for child in range(count):
        short_loop()
        alive[child], estimates[child] = child, 0
    for group in range(len(lookups.first_lookup) - 1):
        members = range(lookups.first_lookup[group], lookups.first_lookup[group + 1])
        for child in alive[:count]:  # all siblings' entries are fetched at once
            for lookup in members:
                rank = _move_places(lookups, lookup, rules[child], places, stack.places[depth + 1, child])
                stack.ranks[child, lookup] = rank
                prefetch(lookups.distances, rank)
        kept = 0
        for child in alive[:count]:
            estimate = 0
            for lookup in members:
                short_loop()
                estimate += lookups.cost_of[lookups.distances[stack.ranks[child, lookup]]]
            excess = problem.costs[rules[child]] + estimate - slack
            overshoot = min(overshoot, excess if excess > 0 else NEVER)
            alive[u64(kept)], estimates[child] = child, max(estimates[child], estimate)
            kept += excess <= 0
        count = kept
    stack.cursor[depth, 0], stack.cursor[depth, 1] = 0, count
    return overshoot


@inline
def _travel_bound(problem: Problem, state: Array) -> int:
    if not len(problem.travel.values):
        return 0
    total = tally(problem.travel, 0, state)
    return DEAD_END if total >= STRANDED else (total + problem.together - 1) // problem.together


@kernel
def deepen(problem: Problem, stack: Stack, bound: int, split: int, shared: Array) -> tuple[int, int, int]:
    """Search below a root that is not a goal, sharing out the subtrees at depth `split`.

    Returns the ticket that found a goal (or NEVER), the length of `stack.path`, and the least amount by
    which a bound was passed.
    """
    machine, last_row = problem.machine, len(problem.successors) - 1
    depth, subtrees, ticket, overshoot = i64(0), 0, -1, NEVER
    child, previous, is_new = u64(0), last_row, True
    while depth >= 0 and load_shared(shared, WINNING_TICKET) >= ticket:
        if is_new:
            wanted, slack = problem.successors[min(previous, last_row)], bound - stack.spent[depth]
            overshoot = min(
                overshoot, _list_children(problem, stack, depth, stack.places[depth, child], wanted, slack)
            )
            stack.visits[depth] += 1
            is_new = False
        cursor = stack.cursor[depth]
        if cursor[0] == cursor[1]:
            depth -= 1
            continue
        child = u64(stack.alive[depth, cursor[0]])
        cursor[0] += 1
        rule, state = u64(stack.rules[depth, child]), stack.states[depth + 1]
        apply_rule(machine.effects, rule, stack.states[depth], state, len(state))
        spent = stack.spent[depth] + problem.costs[rule]
        estimate = max(stack.estimates[depth, child], _travel_bound(problem, state))
        if spent + estimate > bound:
            overshoot = min(overshoot, spent + estimate - bound)
            continue
        if any_passes(machine.avoid, state, len(state)):
            continue
        stack.path[depth] = rule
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
        stack.spent[depth] = spent
    return NEVER, 0, overshoot
