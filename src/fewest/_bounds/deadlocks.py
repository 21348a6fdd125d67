"""A deadlock table: the places of a few pieces that cannot all get home, even with the other cells unknown.

The search back from every way that so many pieces can lie in a goal reaches all that can. A state that holds
any other set, with the mover where it stands, is a dead end.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from math import comb
from typing import Self

import numpy as np

from .._kernels import matching as kernels
from .._kernels.arrays import Array
from .._kernels.few_pieces import NO_WAY
from .._kernels.jit import fixed
from .._runtime.run import Run
from .bound import Aim, Bound
from .few_pieces import search_back, with_every_mover
from .matching import scratch_for

_SIZES = (2, 3, 4)
_MOST_GOALS = 2_000_000
_BYTES_PER_ENTRY = 6  # while it is searched


class DeadlockBound(Bound):
    name = "dead_sets"
    reads_cells = has_tables = only_prunes = True
    effort = 10

    def __init__(self, aim: Aim, size: int, live: list[int]) -> None:
        super().__init__(aim)
        assert aim.ways is not None and aim.cells is not None
        self._ways, self._cells, self.size, self._live = aim.ways, aim.cells, size, live
        self.entries = self._ways.pieces.movers * comb(len(live), size)

    @classmethod
    def offers(cls, aim: Aim, sizes: Sequence[int]) -> list[Self]:
        if (ways := aim.ways) is None or ways.fills_targets:  # then any one piece may end anywhere
            return []
        homes = [sum(len(ways.targets[target]) for target in pattern) for pattern in ways.patterns]
        goals = {size: ways.pieces.movers * sum(comb(count, size) for count in homes) for size in _SIZES}
        live = ways.live
        return [
            cls(aim, size, live)
            for size in _SIZES
            if size <= ways.piece_count and 0 < goals[size] <= _MOST_GOALS
        ]

    def build(self, run: Run) -> bool:
        """False if no set is dead."""
        pieces, live = self._ways.pieces, self._live
        run.budget.reserve(_BYTES_PER_ENTRY * self.entries)
        # A sorted set's index is the sum of binomials: the count of all sets that sort before it.
        numbers = range(max(pieces.movers, len(live)))
        by_place = [[number * comb(len(live), self.size) for number in numbers]]
        by_place += [[comb(number, place) for number in numbers] for place in range(1, max(_SIZES) + 1)]
        offsets = np.array(by_place, np.int64)
        searched = np.zeros((self.size + 1, pieces.movers + len(live)), np.int64)
        searched[0, : pieces.movers] = offsets[0, : pieces.movers]
        searched[1:, pieces.movers :] = offsets[1 : self.size + 1, : len(live)]

        goals = with_every_mover(pieces.movers + self._goal_sets(), pieces.movers)
        is_dead = search_back(pieces.steps(live, is_free=True), searched, self.entries, goals, run) == NO_WAY
        self._roster = fixed(self._ways.roster(self._cells, live))
        self._sets = kernels.Deadlocks(offsets, self.size, is_dead.view(np.uint8))
        return bool(is_dead.any())

    def estimates(self, states: Array) -> Array:
        bounds = np.empty(len(states), np.int64)
        kernels.dead_bounds(self._roster, self._sets, states, scratch_for(self._cells), bounds)
        return bounds

    def _goal_sets(self) -> Array:
        number_of, targets = {atom: number for number, atom in enumerate(self._live)}, self._ways.targets
        homes = (
            sorted(number_of[atom] for target in each for atom in targets[target])
            for each in self._ways.patterns
        )
        return np.array([each for atoms in homes for each in combinations(atoms, self.size)], np.int64)
