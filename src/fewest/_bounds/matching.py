"""The cheapest matching of pieces with targets, where each pair costs the piece's way there.

No two pieces end on one site, and each pays for its own moves. With several patterns the least counts.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np

from .._compile.cells import Cells
from .._kernels import matching as kernels
from .._kernels.arrays import Array
from .._kernels.bounds import DEAD_END
from .._kernels.jit import fixed
from .._runtime.run import Run
from .bound import Aim, Bound
from .ways import MOST_MATCHED


class MatchingBound(Bound):
    name = "matching"
    reads_cells = True

    @classmethod
    def offers(cls, aim: Aim, sizes: Sequence[int]) -> list[Self]:
        return [cls(aim)] if aim.ways else []

    def build(self, run: Run) -> bool:
        ways, cells = self.aim.ways, self.aim.cells
        assert ways is not None and cells is not None
        self._pieces, self._cells = ways.pieces, cells
        self._roster = fixed(ways.roster(cells, range(len(ways.pieces.atoms))))
        first_target = np.cumsum([0, *map(len, ways.patterns)]).astype(np.uint32)
        targets = np.array([target for pattern in ways.patterns for target in pattern], np.uint32)
        self._matching = fixed(kernels.Matching(ways.costs, first_target, targets, ways.fills_targets))
        return True

    def estimates(self, states: Array) -> Array:
        totals = np.empty(len(states), np.int64)
        kernels.matching_bounds(self._roster, self._matching, states, scratch_for(self._cells), totals)
        if self._pieces.worth == self._pieces.parts:
            return totals
        return np.where(totals == DEAD_END, DEAD_END, self._pieces.as_costs(totals).clip(0, DEAD_END - 1))


def scratch_for(cells: Cells) -> kernels.Scratch:
    held, row_prices, column_prices, row_in, slack, came_from = np.empty((6, MOST_MATCHED + 1), np.int64)
    is_done, is_placed = np.empty((2, MOST_MATCHED), np.uint8)
    costs = np.empty((MOST_MATCHED, MOST_MATCHED), np.int64)
    return kernels.Scratch(
        cells.board(), held, costs, row_prices, column_prices, row_in, slack, came_from, is_done, is_placed
    )
