"""The cheapest matching of pieces with targets, where each pair costs the piece's distance.

No two pieces end on one site, and each pays for its own moves. With several patterns the least counts.
"""

from __future__ import annotations

import numpy as np

from .._encoding.cells import Cells
from .._native import matching as kernels
from .._native.arrays import Array
from .._native.heuristics import DEAD_END
from .._native.jit import fixed
from .heuristic import Heuristic, HeuristicTask
from .piece_distances import MOST_MATCHED, PieceDistances


def matching_heuristic(task: HeuristicTask) -> MatchingHeuristic | None:
    return (
        None
        if task.distances is None or task.cells is None
        else MatchingHeuristic(task, task.distances, task.cells)
    )


class MatchingHeuristic(Heuristic):
    name = "matching"

    def __init__(self, task: HeuristicTask, distances: PieceDistances, cells: Cells) -> None:
        super().__init__(task)
        self._pieces, self._cells = distances.pieces, cells
        self._roster = fixed(distances.roster(cells, range(len(distances.pieces.atoms))))
        first_target = np.cumsum([0, *map(len, distances.patterns)]).astype(np.uint32)
        targets = np.array([target for pattern in distances.patterns for target in pattern], np.uint32)
        self._matching = fixed(
            kernels.Matching(distances.costs, first_target, targets, distances.fills_targets)
        )

    def estimates(self, states: Array) -> Array:
        totals = np.empty(len(states), np.int64)
        kernels.matching_estimates(self._roster, self._matching, states, scratch_for(self._cells), totals)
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
