"""Choosing patterns by saturated cost partitioning itself, after Seipp (2019).

A pass takes the patterns from the smallest up. It keeps one that still says something about a sample of
states, under the costs that those before it have left over. The next pass begins with the whole costs again.
"""

from __future__ import annotations

import random
from collections.abc import Container, Iterator

import numpy as np

from ..._model.checkpoints import CHECK
from ..._native.arrays import Array
from ..._native.projection import MOST_SITES, NO_WAY
from .projector import GREATEST_DISTANCE, Pattern, Projection, Projector
from .relations import SiteRelations


class PatternSelector:
    def __init__(self, relations: SiteRelations, costs: Array) -> None:
        self._costs, self._goal_sites = costs, relations.goal_sites
        goal_sites = set(relations.goal_sites)
        # Any other site would leave every distance as it is, or give no more than two patterns added up
        # (Pommerening, Röger and Helmert, 2013).
        self._joining = [
            causes | companions & goal_sites
            for causes, companions in zip(relations.causes, relations.companions, strict=True)
        ]
        for site in goal_sites:
            for cause in relations.causes[site]:
                self._joining[cause].add(site)

    def one_pass(
        self, projector: Projector, known: Container[Pattern], samples: Array, work: float, seed: int
    ) -> list[Projection]:
        costs, values, until = self._costs.copy(), np.empty(samples.shape[1], np.int64), projector.work + work
        chosen, is_alive, fitting = list[Projection](), np.ones(len(values), bool), list[Pattern]()
        for pattern in self._patterns(fitting, random.Random(seed)):
            CHECK.get()()
            if projector.work > until:
                break
            if pattern in known:
                fitting.append(pattern)
            elif (draft := projector.draft(pattern)) is not None:
                fitting.append(pattern)
                distances = projector.distances(draft, costs)
                dead, greatest = projector.look_up(draft, distances, samples, values)
                if greatest or (dead and is_alive[values == NO_WAY].any()):
                    is_alive &= values != NO_WAY
                    chosen.append(projector.kept(draft))
                    projector.saturate(chosen[-1], distances, costs, GREATEST_DISTANCE)
        return chosen

    def _patterns(self, fitting: list[Pattern], dice: random.Random) -> Iterator[Pattern]:
        """The caller lists those that are not too large, and only those grow."""
        yield from ((site,) for site in dice.sample(self._goal_sites, len(self._goal_sites)))
        for _ in range(MOST_SITES - 1):
            smaller, seen = dice.sample(fitting, len(fitting)), set[Pattern]()
            fitting.clear()
            for pattern in smaller:
                for site in set[int]().union(*map(self._joining.__getitem__, pattern)).difference(pattern):
                    if (larger := tuple(sorted((*pattern, site)))) not in seen:
                        seen.add(larger)
                        yield larger
