"""Saturated cost partitioning (Seipp, Keller and Helmert, 2020), in an order that suits one state.

Each projection in turn is measured under the costs that are left, and uses up only what its distances need.
No rule's cost is spent twice, so the distances add up to a lower bound.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..._model.checkpoints import with_checks
from ..._native.arrays import Array
from ..._native.projection import NO_WAY
from .projector import GREATEST_DISTANCE, Pattern, Projection, Projector

Partition = dict[Pattern, Array]  # tables that add up. Those that are 0 throughout are left out


class Partitioner:
    def __init__(self, costs: Array) -> None:
        self._costs = costs
        self.projections: dict[Pattern, Projection] = {}
        self.dead_ends: Partition = {}  # 1 for a dead end
        self._alone: dict[Pattern, Array] = {}  # each one's distances under the whole costs
        self._wanted: dict[
            Pattern, tuple[Array, Array]
        ] = {}  # the rules whose costs those need, and how much

    def add(self, projection: Projection, projector: Projector) -> None:
        pattern, left = projection.pattern, self._costs.copy()
        self.projections[pattern] = projection
        self._alone[pattern] = distances = projector.distances(projection, left)
        projector.saturate(projection, distances, left, GREATEST_DISTANCE)
        rules = np.flatnonzero(left != self._costs)
        self._wanted[pattern] = rules, (self._costs - left)[rules]
        if (is_dead := distances == NO_WAY).any():
            self.dead_ends[pattern] = is_dead.astype(np.int32)

    def values_alone(self, samples: Array, projector: Projector) -> Array:
        """[projection, sample]"""
        values = np.empty((len(self.projections), samples.shape[1]), np.int64)
        for (pattern, projection), row in zip(self.projections.items(), values, strict=True):
            projector.look_up(projection, self._alone[pattern], samples, row)
        return values

    def stolen_costs(self) -> Array:
        """For each projection, how much of what it wants the others want too."""
        spare = self._costs.copy()
        for rules, wanted in self._wanted.values():
            spare[rules] -= wanted
        return np.array([np.clip(-spare[rules], 0, wanted).sum() for rules, wanted in self._wanted.values()])

    def partition(self, scores: Array, sample: Array, projector: Projector) -> Partition:
        """The highest score goes first. At first each takes only what the sample needs, and then any rest."""
        projections, costs, value = list(self.projections.values()), self._costs.copy(), np.empty(1, np.int64)
        order: Sequence[Projection] = [projections[index] for index in np.argsort(-scores, kind="stable")]
        tables: Partition = {}
        for is_for_sample in (True, False):
            for projection in with_checks(order):
                if not costs[self._wanted[projection.pattern][0]].any():
                    continue
                distances = projector.distances(projection, costs)
                most = projector.look_up(projection, distances, sample, value)[1] if is_for_sample else NO_WAY
                if most:
                    projector.saturate(projection, distances, costs, most)
                    # A state that the start cannot reach gets 0, and a dead end has its own table.
                    if (table := np.where(distances < NO_WAY, distances, 0).clip(0).astype(np.int32)).any():
                        tables[projection.pattern] = table + tables.get(projection.pattern, 0)
        return tables
