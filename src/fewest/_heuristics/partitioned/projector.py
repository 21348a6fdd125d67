"""Making projections, and giving each the share of the costs that it needs."""

from __future__ import annotations

from math import prod
from typing import NamedTuple

import numpy as np

from ..._native import projection as kernels
from ..._native.arrays import Array
from ..._native.heap import WAITING
from ..._native.jit import fixed
from ..._native.projection import Bench, Graph, Relations
from ..._runtime import thresholds

Pattern = tuple[int, ...]  # sites
GREATEST_DISTANCE = (1 << 30) - 1  # so that two of them fit an entry


class Projection(NamedTuple):
    pattern: Pattern
    sites: Array  # the same
    graph: Graph
    rules: int
    states: int
    transitions: int


class Projector:
    """One thread's scratch space. It counts the work that it does."""

    BYTES_PER_TRANSITION = 40

    def __init__(self, relations: Relations, rules: int) -> None:
        self._relations, self._sizes, self.work = fixed(relations), relations.sizes, 0.0
        self._size_list = relations.sizes.tolist()
        self._states = states = thresholds.MOST_ABSTRACT_STATES
        transitions = max(states, thresholds.MOST_ABSTRACT_TRANSITIONS)
        self._draft = Graph(
            *_whole_numbers(rules, rules, states + 1, transitions, transitions), *np.empty((2, states), bool)
        )
        self._fixed_draft = fixed(self._draft)
        slots, onward, firsts, stack, digits = _whole_numbers(
            4 * rules + 2, transitions, states + 1, states, kernels.MOST_SITES
        )
        bench = Bench(
            relations=np.empty((rules, kernels.MOST_SITES + 1), np.int32),
            is_listed=np.zeros(rules, bool),
            slots=slots,
            listed=np.empty((transitions, 3), np.int32),
            onward=onward,
            first_departure=firsts,
            stack=stack,
            digits=digits,
            label_costs=np.empty(rules, np.int64),
            heap=np.empty(transitions + 1, WAITING),
        )
        self._bench = fixed(bench)

    def draft(self, pattern: Pattern) -> Projection | None:
        """It lasts only until the next. None if it is too large."""
        self.work += thresholds.PROJECTION
        states, sites = prod(map(self._size_list.__getitem__, pattern)), np.array(pattern, np.int32)
        if states > self._states:
            return None
        rules, transitions, listed = kernels.project(self._relations, sites, self._bench, self._fixed_draft)
        self.work += thresholds.PROJECTED * (rules * len(pattern) + listed + states)
        return (
            None
            if transitions < 0
            else Projection(pattern, sites, self._fixed_draft, rules, states, transitions)
        )

    def kept(self, draft: Projection) -> Projection:
        rules, states, transitions = draft.rules, draft.states, draft.transitions
        lengths = (rules, rules, states + 1, transitions, transitions, states, states)
        graph = Graph(*(array[:length].copy() for array, length in zip(self._draft, lengths, strict=True)))
        return draft._replace(graph=fixed(graph))

    def distances(self, projection: Projection, costs: Array) -> Array:
        distances = np.empty(projection.states, np.int64)
        kernels.measure(projection.graph, projection.rules, costs, self._bench, distances)
        self.work += thresholds.MEASURING + thresholds.MEASURED * sum(projection[3:])
        return distances

    def saturate(self, projection: Projection, distances: Array, costs: Array, most: int) -> None:
        """Of one that is kept. What is left of the costs may go to other heuristics, and all add up."""
        kernels.saturate(projection.graph, distances, min(most, GREATEST_DISTANCE), self._bench, costs)

    def look_up(
        self, projection: Projection, distances: Array, samples: Array, out: Array
    ) -> tuple[int, int]:
        """How many of the samples are dead ends, and the greatest other distance."""
        return kernels.tally_samples(self._sizes, projection.sites, samples, distances, out)


def _whole_numbers(*lengths: int) -> list[Array]:
    return [np.empty(length, np.int32) for length in lengths]
