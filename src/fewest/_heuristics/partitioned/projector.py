"""Making projections, and giving each the share of the costs that it needs."""

from __future__ import annotations

from math import prod
from typing import NamedTuple

import numpy as np

from ..._native import projection as kernels
from ..._native.arrays import Array
from ..._native.flaws import NO_FLAW, Walk, find_flaws
from ..._native.heap import WAITING
from ..._native.jit import fixed
from ..._native.projection import Bench, Graph, Relations
from ..._runtime import thresholds

Pattern = tuple[int, ...]  # variables
GREATEST_DISTANCE = (1 << 30) - 1  # so that two of them fit an entry


class Projection(NamedTuple):
    pattern: Pattern
    variables: Array  # the same
    graph: Graph
    rules: int
    states: int
    transitions: int


class Projector:
    """One thread's scratch space. It counts the work that it does."""

    BYTES_PER_TRANSITION = 56

    def __init__(self, relations: Relations, costs: Array, transitions: int) -> None:
        """For projections of up to so many transitions."""
        self._relations, self._sizes, self.costs, self.work = fixed(relations), relations.sizes, costs, 0.0
        self._size_list, rules = relations.sizes.tolist(), len(costs)
        self._guards = relations.first_goal - relations.first_restless
        self._states = states = min(transitions, thresholds.MOST_ABSTRACT_STATES)
        self._draft = Graph(
            *_whole_numbers(rules, rules, states + 1, transitions, transitions), *np.empty((2, states), bool)
        )
        self._fixed_draft = fixed(self._draft)
        slots, onward, firsts, stack, digits = _whole_numbers(
            4 * rules + 2, transitions, states + 1, states, kernels.MOST_VARIABLES
        )
        bench = Bench(
            relations=np.empty((rules, kernels.MOST_VARIABLES + 2), np.int32),
            is_listed=np.zeros(rules, bool),
            slots=slots,
            listed=np.empty((transitions, 3), np.int32),
            onward=onward,
            first_departure=firsts,
            stack=stack,
            digits=digits,
            is_marked=np.empty(states, bool),
            label_costs=np.empty(rules, np.int64),
            heap=np.empty(transitions + 1, WAITING),
        )
        self._bench = fixed(bench)

    def draft(self, pattern: Pattern) -> Projection | None:
        """It lasts only until the next. None if it is too large."""
        self.work += thresholds.PROJECTION
        states, variables = prod(map(self._size_list.__getitem__, pattern)), np.array(pattern, np.int32)
        if states > self._states:
            return None
        rules, transitions, listed = kernels.project(
            self._relations, variables, self._bench, self._fixed_draft
        )
        self.work += thresholds.PROJECTED * (rules * len(pattern) + listed + states + self._guards)
        return (
            None
            if transitions < 0
            else Projection(pattern, variables, self._fixed_draft, rules, states, transitions)
        )

    def kept(self, draft: Projection) -> Projection:
        if draft.graph is not self._fixed_draft:
            return draft
        rules, states, transitions = draft.rules, draft.states, draft.transitions
        lengths = (rules, rules, states + 1, transitions, transitions, states, states)
        graph = Graph(*(array[:length].copy() for array, length in zip(self._draft, lengths, strict=True)))
        return draft._replace(graph=fixed(graph))

    def distances(self, projection: Projection, costs: Array) -> Array:
        distances = np.empty(projection.states, np.int64)
        kernels.measure(projection.graph, projection.rules, costs, self._bench, distances)
        self.work += thresholds.MEASURING + thresholds.MEASURED * sum(projection[3:])
        return distances

    def flaws(self, projection: Projection, sample: Array) -> Array:
        """For each variable, the step at which it first spoils a cheapest abstract way from the sample."""
        pattern, graph, count = projection.variables, projection.graph, len(sample)
        walk = Walk(sample.copy(), np.zeros(count, bool), np.full(count, NO_FLAW, np.int32))
        walk.is_in_pattern[pattern] = True
        distances = self.distances(projection, self.costs)
        steps = find_flaws(self._relations, pattern, graph, projection.rules, distances, self._bench, walk)
        walk.flaws[pattern] = NO_FLAW
        looked_at = projection.transitions + steps * (projection.rules + self._guards)
        self.work += thresholds.PROJECTION + thresholds.MEASURED * looked_at / 2
        return walk.flaws

    def saturate(self, projection: Projection, distances: Array, costs: Array, most: int) -> None:
        """Of one that is kept. What is left of the costs may go to other heuristics, and all add up."""
        kernels.saturate(projection.graph, distances, min(most, GREATEST_DISTANCE), self._bench, costs)

    def look_up(
        self, projection: Projection, distances: Array, samples: Array, out: Array
    ) -> tuple[int, int]:
        """How many of the samples are dead ends, and the greatest other distance."""
        return kernels.tally_samples(self._sizes, projection.variables, samples, distances, out)


def _whole_numbers(*lengths: int) -> list[Array]:
    return [np.empty(length, np.int32) for length in lengths]
