"""Two ways to spare moves and states where any one cheapest solution will do."""

from __future__ import annotations

from typing import NamedTuple

from .arrays import I32, U32, U64, Array, Bools, States, U64x2
from .jit import i64, inline, kernel, lowest_bit, u64
from .moves import Effects, Probes, apply_rule, comes_before, copy_state, entry


class Dependencies(NamedTuple):
    """A *party* is a set of rules, with a bit for each. The goal counts as one more rule, after the last."""

    parties: U64x2
    first_test: I32  # [rule], and one past the end
    tests: I32
    probes: Probes  # [test]. A test's number is also that of the party which can make it pass
    passes: Bools  # [entry]
    first_clash: I32  # [rule], and one past the end
    clashes: I32  # parties that may disable the rule, be disabled by it, or write otherwise where it writes


class Scratch(NamedTuple):
    is_joined: Bools  # [party]
    stubborn: U64  # a bit for each rule
    unseen: U64  # those of them that are yet to be looked at


@inline
def _join(known: Dependencies, party: int, scratch: Scratch) -> None:
    if not scratch.is_joined[party]:
        scratch.is_joined[party] = True
        for word in range(len(scratch.stubborn)):
            scratch.unseen[word] |= known.parties[party, word] & ~scratch.stubborn[word]
            scratch.stubborn[word] |= known.parties[party, word]


@inline
def _failing_test(known: Dependencies, rule: int, state: Array, is_joined: Bools) -> int:
    """If it can, one whose party has joined already. -1 if all pass."""
    failing = -1
    for index in range(known.first_test[rule], known.first_test[rule + 1]):
        test = i64(known.tests[index])
        if not known.passes[entry(known.probes[test], state, len(state))]:
            if is_joined[test]:
                return test
            failing = test if failing < 0 else failing
    return failing


@inline
def _close(known: Dependencies, state: Array, scratch: Scratch) -> None:
    word = 0
    while word < len(scratch.unseen):
        if not scratch.unseen[word]:
            word += 1
            continue
        rule = 64 * word + i64(lowest_bit(scratch.unseen[word]))
        scratch.unseen[word] &= scratch.unseen[word] - u64(1)
        test = _failing_test(known, rule, state, scratch.is_joined)
        if test < 0:
            for index in range(known.first_clash[rule], known.first_clash[rule + 1]):
                _join(known, known.clashes[index], scratch)
            word = 0
        elif not scratch.is_joined[test]:
            _join(known, test, scratch)
            word = 0


@kernel
def mark_stubborn(
    known: Dependencies, states: States, parents: U32, rules: U32, scratch: Scratch, out: Bools
) -> None:
    """Whether each move is in its parent's strong stubborn set. Siblings are adjacent."""
    goal, wanted = len(known.first_test) - 2, -1
    for move in range(len(parents)):
        if move == 0 or parents[move] != parents[move - 1]:
            scratch.is_joined[:] = False
            scratch.stubborn[:] = 0
            scratch.unseen[:] = 0
            wanted = _failing_test(known, goal, states[parents[move]], scratch.is_joined)
            if wanted >= 0:
                _join(known, wanted, scratch)
                _close(known, states[parents[move]], scratch)
        out[move] = wanted < 0 or (scratch.stubborn[rules[move] >> 6] >> u64(rules[move] & 63)) & u64(1)


@kernel
def descend(generators: Effects, states: States, image: U64) -> None:
    """Apply to each state the generators in turn, keeping each image that is less, until none is."""
    count, words = len(generators.first_probe) - 1, states.shape[1]
    for index in range(len(states)):
        generator = idle = 0
        while idle < count:
            apply_rule(generators, u64(generator), states[index], image, words)
            if comes_before(image, states[index]):
                copy_state(image, states[index], words)
                idle = 0
            else:
                generator, idle = generator + 1 if generator + 1 < count else 0, idle + 1
