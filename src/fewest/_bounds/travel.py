"""The sum of each piece's cheapest way home, as if it had the board to itself: the Manhattan distance.

It is sound because a move takes at most `together` counted pieces along, each by one step of its own way.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np

from .._compile.machine import probe_of
from .._compile.program import Program
from .._kernels.bounds import FAR, STRANDED, Journeys
from .._kernels.moves import PROBE
from .._model.guards import State
from .._runtime.run import Run
from .bound import Aim, Bound, Shares
from .pair_terms import numbered_atoms

_GREATEST_SHARE = 1 << 31  # so that no sum of them comes to STRANDED


class TravelBound(Bound):
    name = "travel"

    @classmethod
    def offers(cls, aim: Aim, sizes: Sequence[int]) -> list[Self]:
        return [cls(aim)] if aim.analysis.travel.atoms else []

    def build(self, run: Run) -> bool:
        analysis = self.aim.analysis
        costs = analysis.travel.costs_to_goal(self.aim.goal, analysis.structure.census(self.aim.start))
        shares = dict.fromkeys(analysis.travel.atoms, STRANDED)
        shares.update((atom, min(cost, _GREATEST_SHARE)) for atom, cost in costs.items())
        self.shares = [Shares(lambda site, symbol: shares.get((site, symbol), 0), analysis.travel.together)]
        return any(shares.values())

    @classmethod
    def between_pairs(cls, program: Program, like: State) -> Journeys | None:
        if not (numbers := numbered_atoms(program)):
            return None
        travel, fields = program.analysis.travel, program.packing.fields
        counted = np.zeros(len(numbers), np.int32)
        to_atom = np.full((len(numbers), len(numbers)), FAR, np.int32)
        for target in travel.atoms:
            costs = travel.costs_to([target])
            counted[numbers[target]] = 1
            to_atom[numbers[target], [numbers[atom] for atom in costs]] = list(costs.values())
        probes = [probe_of(field, numbers[site, field.symbols[0]]) for site, field in enumerate(fields)]
        distances = np.ascontiguousarray([to_atom, to_atom.T])
        return Journeys(np.array(probes, PROBE), counted, distances)
