"""Projections of rules onto a *pattern*, which is a few sites; and their distances under any costs.

An abstract state is a number with a digit for each of the pattern's sites, the first one lowest.
What a rule does to one site is a *relation*: the pairs of codes that it may have before and after.
Rules with the same relations on the whole pattern share a *label*, and labels have the transitions.
"""

from __future__ import annotations

from typing import NamedTuple

from .arrays import I32, I64, U16, Array, Bools, I32x2, U16x2
from .heap import Heap, pop, push
from .jit import i64, inline, kernel, u64

NO_WAY = 1 << 62
UNREACHED = -1  # from the start
MOST_SITES = 12  # of a pattern
_OF_A_LABEL = MOST_SITES  # the column of `Bench.relations` that has the rule's label
_HASH = 0x9E3779B97F4A7C15


class Relations(NamedTuple):
    """Of all rules. The relation with a site's own number leaves it as it is, whatever it holds."""

    sizes: I32  # [site]: how many codes it has
    start: U16  # [site]
    first_touch: I32  # [site], and one past the end
    touching: I32  # [touch] -> rule. A site's touches begin with the rules that may change it
    touch_relations: I32  # [touch]
    changing: I32  # [site]: how many those are
    first_pair: I32  # [relation], and one past the end
    before: U16  # [pair]
    after: U16  # [pair]
    goals: I32x2  # [goal, site] -> the relation that leaves just the allowed codes as they are


class Graph(NamedTuple):
    """One projection, with only the transitions that the start can lead to."""

    rules: I32  # that may change the pattern
    rule_labels: I32  # of each of those
    first_arrival: I32  # [state], and one past the end
    sources: I32  # [transition], in the order of their targets
    labels: I32  # [transition]
    is_goal: Bools  # [state]
    is_reached: Bools  # [state]


class Bench(NamedTuple):
    """Scratch space."""

    relations: I32x2  # [rule, place in the pattern]
    is_listed: Bools  # [rule]. All are false between calls
    slots: I32  # a hash table from relations to the first rule that has them
    listed: I32x2  # [transition] -> source, target, label
    onward: I32  # [transition] -> target, in the order of their sources
    first_departure: I32  # [state], and one past the end
    stack: I32  # [state]
    digits: I32  # [place in the pattern] -> pair
    label_costs: I64
    heap: Heap


# Projecting


@inline
def _gather(all_rules: Relations, pattern: I32, bench: Bench, rules: I32) -> int:
    """List the rules that may change the pattern, each with its relations there."""
    count = 0
    for site in pattern:
        first = all_rules.first_touch[site]
        for rule in all_rules.touching[first : first + all_rules.changing[site]]:
            if not bench.is_listed[rule]:
                bench.is_listed[rule], rules[count] = True, rule
                count += 1
                for place in range(len(pattern)):
                    bench.relations[rule, place] = pattern[place]
    for place in range(len(pattern)):
        site = pattern[place]
        for touch in range(all_rules.first_touch[site], all_rules.first_touch[site + 1]):
            bench.relations[all_rules.touching[touch], place] = all_rules.touch_relations[touch]
    for index in range(count):
        bench.is_listed[rules[index]] = False
    return count


@inline
def _first_alike(rule: int, places: int, slots: I32, relations: I32x2) -> int:
    code = u64(0)
    for place in range(places):
        code = (code + u64(relations[rule, place])) * u64(_HASH)
    slot = i64(code >> u64(36)) & (len(slots) - 1)
    while slots[slot] >= 0:
        is_alike = True
        for place in range(places):
            is_alike &= relations[slots[slot], place] == relations[rule, place]
        if is_alike:
            return i64(slots[slot])
        slot = (slot + 1) & (len(slots) - 1)
    slots[slot] = rule
    return i64(rule)


@inline
def _list_pairs(
    all_rules: Relations, pattern: I32, relations: Array, label: int, out: I32x2, first: int
) -> int:
    """Append the product of one relation for each site. Returns the new length, or -1 if there is no room."""
    stop, stride = first + 1, 1
    if stop > len(out):
        return -1
    out[first, 0], out[first, 1], out[first, 2] = 0, 0, label
    for place in range(len(pattern)):
        lowest, length = all_rules.first_pair[relations[place]], stop - first
        pairs = all_rules.first_pair[relations[place] + 1] - lowest
        stop = first + pairs * length
        if stop > len(out):
            return -1
        for pair in range(pairs - 1, -1, -1):  # the first block is the model, so it changes last
            before, after = all_rules.before[lowest + pair] * stride, all_rules.after[lowest + pair] * stride
            for index in range(length):
                model, row = u64(first + index), u64(first + pair * length + index)
                out[row, 0], out[row, 1], out[row, 2] = out[model, 0] + before, out[model, 1] + after, label
        stride *= all_rules.sizes[pattern[place]]
    return stop


@inline
def _to_offsets(counts: I32) -> None:
    """Each count becomes the end of its range, to be counted down as the range is filled."""
    for index in range(1, len(counts)):
        counts[index] += counts[index - 1]


@inline
def _mark_reached(start: int, listed: I32x2, bench: Bench, is_reached: Bools) -> None:
    firsts = bench.first_departure[: len(is_reached) + 1]
    firsts[:] = 0
    is_reached[:] = False
    for index in range(len(listed)):
        firsts[u64(listed[index, 0])] += 1
    _to_offsets(firsts)
    for index in range(len(listed)):
        source = u64(listed[index, 0])
        firsts[source] -= 1
        bench.onward[u64(firsts[source])] = listed[index, 1]
    bench.stack[0], is_reached[start], waiting = start, True, 1
    while waiting:
        waiting -= 1
        state = bench.stack[waiting]
        for target in bench.onward[firsts[state] : firsts[state + 1]]:
            if not is_reached[u64(target)]:
                is_reached[u64(target)], bench.stack[waiting] = True, target
                waiting += 1


@inline
def _sort_by_target(listed: I32x2, is_reached: Bools, graph: Graph) -> int:
    firsts = graph.first_arrival[: len(is_reached) + 1]
    firsts[:] = 0
    for index in range(len(listed)):
        source, target = u64(listed[index, 0]), u64(listed[index, 1])
        firsts[target] += is_reached[source] & (source != target)
    _to_offsets(firsts)
    for index in range(len(listed)):
        source, target = u64(listed[index, 0]), u64(listed[index, 1])
        if is_reached[source] & (source != target):
            firsts[target] -= 1
            graph.sources[u64(firsts[target])], graph.labels[u64(firsts[target])] = source, listed[index, 2]
    return i64(firsts[len(is_reached)])


@inline
def _mark_goals(all_rules: Relations, pattern: I32, bench: Bench, is_goal: Bools) -> None:
    is_goal[:] = False
    for goal in range(len(all_rules.goals)):
        for place in range(len(pattern)):
            bench.digits[place] = all_rules.goals[goal, pattern[place]]
        for index in range(_list_pairs(all_rules, pattern, bench.digits, 0, bench.listed, 0)):
            is_goal[bench.listed[index, 0]] = True


@kernel
def project(all_rules: Relations, pattern: I32, bench: Bench, graph: Graph) -> tuple[int, int, int]:
    """Fill the beginning of the graph's arrays, which have room for every state.

    Returns the numbers of its rules, of its transitions or -1 if they do not fit, and of those first listed.
    """
    states, start = 1, 0
    for site in pattern:
        states, start = states * all_rules.sizes[site], start + states * all_rules.start[site]
    count, width = _gather(all_rules, pattern, bench, graph.rules), 2
    while width < 2 * count:
        width *= 2
    slots, labels, listed = bench.slots[:width], 0, 0
    slots[:] = -1
    for index in range(count):
        rule = graph.rules[index]
        alike = _first_alike(rule, len(pattern), slots, bench.relations)
        if alike == rule:
            bench.relations[rule, _OF_A_LABEL] = labels
            listed = _list_pairs(all_rules, pattern, bench.relations[rule], labels, bench.listed, listed)
            labels += 1
            if listed < 0:
                return count, -1, len(bench.listed)
        graph.rule_labels[index] = bench.relations[alike, _OF_A_LABEL]
    _mark_reached(start, bench.listed[:listed], bench, graph.is_reached[:states])
    transitions = _sort_by_target(bench.listed[:listed], graph.is_reached[:states], graph)
    _mark_goals(all_rules, pattern, bench, graph.is_goal[:states])
    return count, transitions, listed


# Distances, and the costs that they need


@kernel
def measure(graph: Graph, rules: int, costs: I64, bench: Bench, distances: I64) -> None:
    """Dijkstra's search back from the goals. `rules` is how many the graph has, and `costs` are by rule."""
    label_costs, heap, stack = bench.label_costs, bench.heap, bench.stack
    label_costs[:rules] = NO_WAY
    for index in range(rules):
        label = graph.rule_labels[index]
        label_costs[label] = min(label_costs[label], costs[graph.rules[index]])
    queued = waiting = 0  # the stack has states at the distance whose turn it is
    for state in range(len(distances)):
        distances[state] = NO_WAY if graph.is_reached[state] else UNREACHED
        if graph.is_goal[state] and graph.is_reached[state]:
            distances[state], stack[waiting] = 0, state
            waiting += 1
    while waiting or queued:
        if waiting:
            waiting -= 1
            state = i64(stack[waiting])
        else:
            distance, state = i64(heap[0].estimate), pop(heap, queued)
            queued -= 1
            if distance > distances[state]:
                continue
        for transition in range(graph.first_arrival[state], graph.first_arrival[state + 1]):
            source, cost = (
                u64(graph.sources[u64(transition)]),
                label_costs[u64(graph.labels[u64(transition)])],
            )
            if distances[state] + cost < distances[source]:
                distances[source] = distances[state] + cost
                if cost:
                    push(heap, queued, float(distances[source]), i64(source))
                    queued += 1
                else:
                    stack[waiting] = source
                    waiting += 1


@kernel
def saturate(graph: Graph, distances: I64, most: int, bench: Bench, costs: I64) -> None:
    """Cut the distances down to `most`, and take from each rule's cost the least that keeps them true."""
    needed = bench.label_costs
    needed[: len(graph.rules)] = 0
    for state in range(len(distances)):
        if most < distances[state] < NO_WAY:
            distances[state] = most
    for state in range(len(distances)):
        if distances[state] < most:
            for transition in range(graph.first_arrival[state], graph.first_arrival[state + 1]):
                label, source = u64(graph.labels[u64(transition)]), u64(graph.sources[u64(transition)])
                needed[label] = max(needed[label], distances[source] - distances[state])
    for index in range(len(graph.rules)):
        costs[graph.rules[index]] -= needed[graph.rule_labels[index]]


@kernel
def tally_samples(sizes: I32, pattern: I32, samples: U16x2, distances: I64, out: I64) -> tuple[int, int]:
    """Look up each of `samples[site]`. Returns how many are dead ends, and the greatest other distance."""
    dead = greatest = 0
    for sample in range(len(out)):
        state = 0
        for place in range(len(pattern) - 1, -1, -1):
            state = state * sizes[pattern[place]] + samples[pattern[place], sample]
        out[sample] = distance = max(distances[state], 0)
        dead += distance == NO_WAY
        greatest = max(greatest, distance if distance < NO_WAY else 0)
    return dead, greatest
