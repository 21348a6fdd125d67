"""Projections of rules onto a *pattern*, which is a few variables; and their distances under any costs.

An abstract state is a number with a digit for each of the pattern's variables, the first one lowest.
What a rule does to one variable is a *relation*: the pairs of values that it may have before and after.
Rules with the same relations on the whole pattern share a *label*, and labels have the transitions.
"""

from __future__ import annotations

from typing import NamedTuple

from .arrays import I32, I64, U16, Array, Bools, I32x2, U16x2
from .heap import Heap, pop, push
from .jit import i64, inline, kernel, u64

NO_WAY = 1 << 62
UNREACHED = -1  # from the start
MOST_VARIABLES = 20  # of a pattern
_OF_A_LABEL = MOST_VARIABLES + 1  # the column of `Bench.relations` that has the rule's label
_HASH = 0x9E3779B97F4A7C15


class Relations(NamedTuple):
    """The relation with a variable's own number leaves it as it is, whatever its value.

    parties    | moves | free rules | restless guards | goals |

    Where a restless guard holds, only free rules apply and no state is a goal.
    """

    sizes: I32  # [variable]: how many values it has
    start: U16  # [variable]
    first_pair: I32  # [relation], and one past the end
    before: U16  # [pair]
    after: U16  # [pair]
    first_free: int
    first_restless: int
    first_goal: int
    first_use: I32  # [party], and one past the end
    used: I32  # [use] -> variable
    use_relations: I32  # [use]
    first_touch: I32  # [variable], and one past the end
    touching: I32  # [touch] -> rule. A variable's touches begin with the rules that may change it
    touch_relations: I32  # [touch]
    changing: I32  # [variable]: how many those are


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

    relations: I32x2  # [rule, place in the pattern]. The next place says whether the rule is a move
    is_listed: Bools  # [rule]. All are false between calls
    slots: I32  # a hash table from relations to the first rule that has them
    listed: I32x2  # [transition] -> source, target, label
    onward: I32  # [transition] -> target, in the order of their sources
    first_departure: I32  # [state], and one past the end
    stack: I32  # [state]
    digits: I32  # [place in the pattern] -> relation
    is_marked: Bools  # [state]: as restless, or as done
    label_costs: I64
    heap: Heap


# Projecting


@inline
def _gather(all_rules: Relations, pattern: I32, bench: Bench, rules: I32) -> int:
    """List the rules that may change the pattern, each with its relations there."""
    count = 0
    for variable in pattern:
        first = all_rules.first_touch[variable]
        for rule in all_rules.touching[first : first + all_rules.changing[variable]]:
            if not bench.is_listed[rule]:
                bench.is_listed[rule], rules[count] = True, rule
                count += 1
                for place in range(len(pattern)):
                    bench.relations[rule, place] = pattern[place]
                bench.relations[rule, len(pattern)] = rule < all_rules.first_free
    for place in range(len(pattern)):
        variable = pattern[place]
        for touch in range(all_rules.first_touch[variable], all_rules.first_touch[variable + 1]):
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
    """Append the product of one relation for each variable. Returns the new length; -1 if it has no room."""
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
def _mark_holding(all_rules: Relations, party: int, pattern: I32, bench: Bench, marks: Bools) -> int:
    """Mark the states that pass its tests. Returns how many they are.

    A goal's tests outside the pattern are taken to pass, and a restless guard's to fail.
    """
    for place in range(len(pattern)):
        bench.digits[place] = pattern[place]
    for use in range(all_rules.first_use[party], all_rules.first_use[party + 1]):
        is_seen = False
        for place in range(len(pattern)):
            if pattern[place] == all_rules.used[use]:
                bench.digits[place], is_seen = all_rules.use_relations[use], True
        if not is_seen and party < all_rules.first_goal:
            return 0
    count = _list_pairs(all_rules, pattern, bench.digits, 0, bench.listed, 0)
    for index in range(count):
        marks[u64(bench.listed[index, 0])] = True
    return count


@inline
def _mark_states(all_rules: Relations, pattern: I32, bench: Bench, is_goal: Bools) -> tuple[int, int]:
    """Returns how often a state was found restless, and how often a goal."""
    is_restless, restless, goals = bench.is_marked[: len(is_goal)], 0, 0
    is_restless[:] = False
    is_goal[:] = False
    for party in range(all_rules.first_restless, all_rules.first_goal):
        restless += _mark_holding(all_rules, party, pattern, bench, is_restless)
    for party in range(all_rules.first_goal, len(all_rules.first_use) - 1):
        goals += _mark_holding(all_rules, party, pattern, bench, is_goal)
    for state in range(len(is_goal) if restless else 0):
        is_goal[state] &= not is_restless[state]
    return restless, goals


@inline
def _keep_at_rest(bench: Bench, first: int, stop: int) -> int:
    """Drop the listed transitions from restless states, and return the new end."""
    listed, kept = bench.listed, first
    for index in range(first, stop):
        listed[kept, 0], listed[kept, 1] = listed[index, 0], listed[index, 1]
        kept += not bench.is_marked[u64(listed[index, 0])]
    return kept


@kernel
def project(all_rules: Relations, pattern: I32, bench: Bench, graph: Graph) -> tuple[int, int, int]:
    """Fill the beginning of the graph's arrays, which have room for every state.

    Returns the numbers of its rules, of its transitions or -1 if they do not fit, and of all that it listed.
    """
    states, start = 1, 0
    for variable in pattern:
        states, start = states * all_rules.sizes[variable], start + states * all_rules.start[variable]
    restless, goals = _mark_states(all_rules, pattern, bench, graph.is_goal[:states])
    count, width = _gather(all_rules, pattern, bench, graph.rules), 2
    while width < 2 * count:
        width *= 2
    slots, labels, listed = bench.slots[:width], 0, 0
    slots[:] = -1
    for index in range(count):
        rule = graph.rules[index]
        alike = _first_alike(rule, len(pattern) + 1, slots, bench.relations)
        if alike == rule:
            bench.relations[rule, _OF_A_LABEL] = labels
            stop = _list_pairs(all_rules, pattern, bench.relations[rule], labels, bench.listed, listed)
            if stop < 0:
                return count, -1, len(bench.listed)
            listed = _keep_at_rest(bench, listed, stop) if restless and rule < all_rules.first_free else stop
            labels += 1
        graph.rule_labels[index] = bench.relations[alike, _OF_A_LABEL]
    _mark_reached(start, bench.listed[:listed], bench, graph.is_reached[:states])
    transitions = _sort_by_target(bench.listed[:listed], graph.is_reached[:states], graph)
    return count, transitions, listed + restless + goals


# Distances, and the costs that they need


@inline
def _price_labels(graph: Graph, rules: int, costs: I64, label_costs: I64) -> None:
    label_costs[:rules] = NO_WAY
    for index in range(rules):
        label = graph.rule_labels[index]
        label_costs[label] = min(label_costs[label], costs[graph.rules[index]])


@kernel
def measure(graph: Graph, rules: int, costs: I64, bench: Bench, distances: I64) -> None:
    """Dijkstra's search back from the goals. `rules` is how many the graph has, and `costs` are by rule.

    A state waits on the stack if its distance is the one in hand, in the line if it is no less than the last
    there, and else in the heap. So costs of 0 and 1 never need the heap.
    """
    _price_labels(graph, rules, costs, bench.label_costs)
    heap, stack, line, is_done = bench.heap, bench.stack, bench.onward, bench.is_marked
    in_heap = stacked = head = tail = last_in_line = 0
    for state in range(len(distances)):
        distances[state], is_done[state] = NO_WAY if graph.is_reached[state] else UNREACHED, False
        if graph.is_goal[state] and graph.is_reached[state]:
            distances[state], stack[stacked] = 0, state
            stacked += 1
    while stacked or in_heap or head < tail:
        if stacked:
            stacked -= 1
            state = i64(stack[stacked])
        elif head < tail and (not in_heap or distances[line[head]] <= heap[0].estimate):
            state = i64(line[head])
            head += 1
        else:
            state = pop(heap, in_heap)
            in_heap -= 1
        if is_done[state]:
            continue
        is_done[state], here = True, distances[state]
        for transition in range(graph.first_arrival[state], graph.first_arrival[state + 1]):
            source = u64(graph.sources[u64(transition)])
            distance = here + bench.label_costs[u64(graph.labels[u64(transition)])]
            if distance >= distances[source]:
                continue
            distances[source] = distance
            if distance == here:
                stack[stacked] = source
                stacked += 1
            elif distance >= last_in_line:
                line[tail], last_in_line = source, distance
                tail += 1
            else:
                push(heap, in_heap, float(distance), i64(source))
                in_heap += 1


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
    """Look up `samples[variable]`. Returns how many are dead ends, and the greatest other distance."""
    dead = greatest = 0
    for sample in range(len(out)):
        state = 0
        for place in range(len(pattern) - 1, -1, -1):
            state = state * sizes[pattern[place]] + samples[pattern[place], sample]
        out[sample] = distance = max(distances[state], 0)
        dead += distance == NO_WAY
        greatest = max(greatest, distance if distance < NO_WAY else 0)
    return dead, greatest
