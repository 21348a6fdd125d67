"""Where a projection's cheapest way fails on a whole state (Rovner, Sievers and Helmert, 2019).

A *flaw* is a variable outside the pattern that keeps a step from applying, or the end from being a goal.
Flaws only choose patterns, so nothing here bears on whether a heuristic is admissible.
"""

from __future__ import annotations

from typing import NamedTuple

from .arrays import I32, I64, U16, Bools
from .jit import i64, inline, kernel, u64
from .projection import NO_WAY, Bench, Graph, Relations

NO_FLAW, AT_THE_GOAL = (1 << 31) - 1, (1 << 31) - 2  # in place of a step
_NO_STEP, _UNSEEN = -1, -2


class Walk(NamedTuple):
    values: U16  # [variable]: of the state so far
    is_in_pattern: Bools  # [variable]
    flaws: I32  # [variable] -> the first step at which it is one


@inline
def _first_steps(graph: Graph, distances: I64, bench: Bench, source: int) -> None:
    """Breadth first back from the goals, along cheapest ways, until the source has its first step.

    `bench.onward[state]` becomes its transition, and `bench.first_departure[state]` where that leads.
    """
    queue, length, head = bench.stack, 0, 0
    for state in range(len(distances)):
        bench.onward[state] = _UNSEEN
        if graph.is_goal[state] and graph.is_reached[state]:
            bench.onward[state], queue[length] = _NO_STEP, state
            length += 1
    while bench.onward[source] == _UNSEEN:
        state = queue[head]
        head += 1
        for transition in range(graph.first_arrival[state], graph.first_arrival[state + 1]):
            earlier, cost = u64(graph.sources[transition]), bench.label_costs[graph.labels[transition]]
            if bench.onward[earlier] == _UNSEEN and distances[earlier] == distances[state] + cost:
                bench.onward[earlier], bench.first_departure[earlier] = transition, state
                queue[length] = earlier
                length += 1


@inline
def _pair_from(all_rules: Relations, use: int, values: U16) -> int:
    """One that begins at the variable's value, or -1."""
    relation, value = all_rules.use_relations[use], values[all_rules.used[use]]
    for pair in range(all_rules.first_pair[relation], all_rules.first_pair[relation + 1]):
        if all_rules.before[pair] == value:
            return pair
    return -1


@inline
def _failures(all_rules: Relations, party: int, walk: Walk) -> int:
    """How many of its variables are flaws. One in the pattern counts for more than all others."""
    count = 0
    for use in range(all_rules.first_use[party], all_rules.first_use[party + 1]):
        if _pair_from(all_rules, use, walk.values) < 0:
            count += len(walk.values) if walk.is_in_pattern[all_rules.used[use]] else 1
    return count


@inline
def _force(all_rules: Relations, party: int, step: int, walk: Walk) -> None:
    """Note its flaws, and apply it all the same."""
    for use in range(all_rules.first_use[party], all_rules.first_use[party + 1]):
        variable, pair = all_rules.used[use], _pair_from(all_rules, use, walk.values)
        if pair < 0:
            walk.flaws[variable] = min(walk.flaws[variable], step)
            pair = i64(all_rules.first_pair[all_rules.use_relations[use]])
        walk.values[variable] = all_rules.after[pair]


@inline
def _note_unrest(all_rules: Relations, step: int, walk: Walk) -> None:
    """A guard that forbids a move here is a flaw, if the pattern sees a part of it."""
    for party in range(all_rules.first_restless, all_rules.first_goal):
        variables, is_seen = (
            all_rules.used[all_rules.first_use[party] : all_rules.first_use[party + 1]],
            False,
        )
        for variable in variables:
            is_seen |= walk.is_in_pattern[variable]
        if is_seen and not _failures(all_rules, party, walk):
            for variable in variables:
                walk.flaws[variable] = min(walk.flaws[variable], step)


@inline
def _best_rule(all_rules: Relations, graph: Graph, rules: int, label: int, walk: Walk) -> int:
    best, fewest = -1, NO_WAY
    for index in range(rules):
        if graph.rule_labels[index] == label and fewest:
            failures = _failures(all_rules, graph.rules[index], walk)
            if failures < fewest:
                best, fewest = i64(graph.rules[index]), failures
    return best


@kernel
def find_flaws(
    all_rules: Relations, pattern: I32, graph: Graph, rules: int, distances: I64, bench: Bench, walk: Walk
) -> int:
    """The distances are those last measured on this bench. Returns the number of steps."""
    state = step = 0
    for place in range(len(pattern) - 1, -1, -1):
        state = state * all_rules.sizes[pattern[place]] + walk.values[pattern[place]]
    if not 0 <= distances[state] < NO_WAY:
        return 0
    _first_steps(graph, distances, bench, state)
    while bench.onward[state] != _NO_STEP:
        rule = _best_rule(all_rules, graph, rules, graph.labels[bench.onward[state]], walk)
        if rule < all_rules.first_free:
            _note_unrest(all_rules, step, walk)
        _force(all_rules, rule, step, walk)
        state = digits = i64(bench.first_departure[state])
        for variable in pattern:
            walk.values[variable] = digits % all_rules.sizes[variable]
            digits //= all_rules.sizes[variable]
        step += 1
    nearest, fewest = 0, NO_WAY
    for goal in range(all_rules.first_goal, len(all_rules.first_use) - 1):
        failures = _failures(all_rules, goal, walk)
        if failures < fewest:
            nearest, fewest = goal, failures
    _force(all_rules, nearest, AT_THE_GOAL, walk)
    return step
