"""Symmetric images of states. A symmetry is a rule with no guard; number 0 is the identity."""

from __future__ import annotations

from .arrays import I64, Array, States
from .jit import inline, short_loop, u64, vector_kernel
from .moves import Effects, comes_before, copy_state, same_state


@inline
def _apply_to_all(symmetries: Effects, symmetry: int, states: Array, images: Array) -> None:
    """A probe at a time, so that its table stays in the fastest cache. Symmetries write every field."""
    for word in range(states.shape[1]):
        for index in range(len(states)):
            images[index, word] = 0
    for number in range(symmetries.first_probe[symmetry], symmetries.first_probe[symmetry + 1]):
        probe = symmetries.probes[number]
        table, word, target = symmetries.images[probe.offset :], u64(probe.word), u64(probe.target)
        shift, bits = u64(probe.shift), u64(probe.bits)
        for index in range(len(states)):
            short_loop()
            images[index, target] |= table[(states[index, word] >> shift) & bits]


@inline
def _batches(states: States, images: States) -> int:
    return (len(states) + len(images) - 1) // len(images)


@vector_kernel
def canonicalize(symmetries: Effects, states: States, least: States, images: States) -> None:
    """Lower `least`, which comes in as a copy of the states, to the least of each one's images."""
    for batch in range(_batches(states, images)):
        first = batch * len(images)
        some, their_least = states[first : first + len(images)], least[first : first + len(images)]
        for symmetry in range(1, len(symmetries.first_probe) - 1):
            _apply_to_all(symmetries, symmetry, some, images)
            if states.shape[1] == 1:  # no branch to mispredict
                for index in range(len(some)):
                    their_least[index, 0] = min(their_least[index, 0], images[index, 0])
                continue
            for index in range(len(some)):
                if comes_before(images[index], their_least[index]):
                    copy_state(images[index], their_least[index], states.shape[1])


@vector_kernel
def count_images(symmetries: Effects, states: States, images: States, fixing: I64) -> int:
    """How many positions these canonical states stand for: the group's order over how many fix each."""
    total, order = 0, len(symmetries.first_probe) - 1
    for batch in range(_batches(states, images)):
        some = states[batch * len(images) :][: len(images)]
        for index in range(len(some)):
            fixing[index] = 1
        for symmetry in range(1, order):
            _apply_to_all(symmetries, symmetry, some, images)
            for index in range(len(some)):
                fixing[index] += same_state(images[index], some[index], states.shape[1])
        for index in range(len(some)):
            total += order if fixing[index] == 1 else order // fixing[index]
    return total
