"""Matching and applying compiled rules. `_derive.machine` draws the tables."""

from __future__ import annotations

from .._derive.machine import BLOCK_RULES, Effects, GoalTest, Guards, Machine, Tallies
from .._derive.packing import Array
from .jit import inline, kernel, lowest_bit, u64


@inline
def entry(probes: Array, probe: int, state: Array) -> int:
    return probes[probe, 3] + ((state[probes[probe, 0]] >> probes[probe, 1]) & probes[probe, 2])


@inline
def passing_in_block(guards: Guards, block: int, state: Array, wanted: Array) -> tuple[int, int, int, int]:
    a, b, c, d = wanted[block, 0], wanted[block, 1], wanted[block, 2], wanted[block, 3]
    for probe in range(guards.first_probe[block], guards.first_probe[block + 1]):
        passing = guards.passing[entry(guards.probes, probe, state)]
        a, b, c, d = a & passing[0], b & passing[1], c & passing[2], d & passing[3]
    return a, b, c, d


@inline
def _list_bits(bits: int, first: int, out: Array, count: int) -> int:
    while bits:
        out[u64(count)] = u64(first) + lowest_bit(bits)
        bits &= bits - u64(1)
        count += 1
    return count


@inline
def list_passing(guards: Guards, state: Array, wanted: Array, out: Array, count: int) -> int:
    """Append the `wanted` guards that hold to `out`, in order, and return its new length."""
    for block in range(len(wanted)):
        a, b, c, d = passing_in_block(guards, block, state, wanted)
        first = block * BLOCK_RULES
        count = _list_bits(a, first, out, count)
        count = _list_bits(b, first + 64, out, count)
        count = _list_bits(c, first + 128, out, count)
        count = _list_bits(d, first + 192, out, count)
    return count


@inline
def any_passes(guards: Guards, state: Array) -> bool:
    for block in range(len(guards.everything)):
        a, b, c, d = passing_in_block(guards, block, state, guards.everything)
        if a | b | c | d:
            return True
    return False


@inline
def apply_rule(effects: Effects, rule: int, state: Array, out: Array) -> None:
    probes, first, last = effects.probes, effects.first_probe[rule], effects.first_probe[rule + u64(1)]
    if len(state) == 1:  # the usual case stays in a register
        word = state[0]
        result = word & effects.kept[rule, 0] | effects.written[rule, 0]
        for probe in range(first, last):
            result |= effects.images[probes[probe, 3] + ((word >> probes[probe, 1]) & probes[probe, 2])]
        out[0] = result
        return
    for index in range(len(state)):
        out[index] = state[index] & effects.kept[rule, index] | effects.written[rule, index]
    for probe in range(first, last):
        out[probes[probe, 4]] |= effects.images[entry(probes, probe, state)]


@inline
def tally(tallies: Tallies, which: int, state: Array) -> int:
    total = 0
    for probe in range(len(tallies.probes)):
        total += tallies.values[which, entry(tallies.probes, probe, state)]
    return total


@inline
def is_goal(test: GoalTest, state: Array, scratch: Array) -> bool:
    for index in range(list_passing(test.guards, state, test.guards.everything, scratch, 0)):
        required, met = test.required[scratch[index]], True
        for which in range(len(required)):
            met &= required[which] < 0 or required[which] == tally(test.tallies, which, state)
        if met:
            return True
    return False


@inline
def same_state(a: Array, b: Array, words: int) -> bool:
    index = 0
    while a[index] == b[index]:
        index += 1
        if index == words:
            return True
    return False


@inline
def comes_before(a: Array, b: Array) -> bool:
    for index in range(len(a)):
        if a[index] != b[index]:
            return a[index] < b[index]
    return False


@inline
def copy_state(source: Array, target: Array, words: int) -> None:
    target[0] = source[0]
    for index in range(1, words):
        target[index] = source[index]


@kernel
def expand(
    machine: Machine, states: Array, first: int, out: Array, parents: Array, rules: Array
) -> tuple[int, int]:
    """List the moves from `states[first:]` until `out` is full. Returns where it stopped, and how many."""
    count = 0
    for index in range(first, len(states)):
        if count + len(machine.effects.kept) > len(out):
            return index, count
        state = states[index]
        for candidate in range(
            count, list_passing(machine.guards, state, machine.guards.everything, rules, count)
        ):
            rule, slot = rules[u64(candidate)], u64(count)
            apply_rule(machine.effects, u64(rule), state, out[slot])
            rules[slot], parents[slot] = rule, index
            count += not any_passes(machine.avoid, out[slot])
    return len(states), count


@kernel
def mark_goals(test: GoalTest, states: Array, scratch: Array, out: Array) -> None:
    for index in range(len(states)):
        out[index] = is_goal(test, states[index], scratch)


@kernel
def canonicalize(symmetries: Effects, states: Array, out: Array, image: Array) -> None:
    """Replace each state by the least of its images. Symmetry 0 is the identity."""
    for index in range(len(states)):
        state, least = states[index], out[index]
        copy_state(state, least, len(state))
        for symmetry in range(1, len(symmetries.kept)):
            apply_rule(symmetries, u64(symmetry), state, image)
            if len(state) == 1:  # no branch to mispredict
                least[0] = min(least[0], image[0])
            elif comes_before(image, least):
                copy_state(image, least, len(state))


@kernel
def count_images(symmetries: Effects, states: Array, image: Array) -> int:
    """How many positions these canonical states stand for."""
    total = 0
    for index in range(len(states)):
        fixing = 1
        for symmetry in range(1, len(symmetries.kept)):
            apply_rule(symmetries, u64(symmetry), states[index], image)
            fixing += same_state(image, states[index], len(image))
        total += len(symmetries.kept) if fixing == 1 else len(symmetries.kept) // fixing
    return total


@kernel
def mark_first_arrivals(states: Array, parents: Array, out: Array) -> None:
    """Two moves from one parent to the same position count once. Siblings are adjacent."""
    for index in range(len(states)):
        out[index], sibling = True, index - 1
        while sibling >= 0 and parents[sibling] == parents[index]:
            out[index] &= not same_state(states[sibling], states[index], states.shape[1])
            sibling -= 1
