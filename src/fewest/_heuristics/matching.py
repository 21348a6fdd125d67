"""The cheapest matching of pieces with targets, where each pair costs the piece's distance.

No two pieces end on one site, and each pays for its own moves. With several patterns the least counts.
"""

from __future__ import annotations

import numpy as np

from .._encoding.cells import Cells
from .._native import matching as kernels
from .._native.arrays import Array
from .._native.few_pieces import NO_WAY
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
        self._distances, self._cells = distances, cells
        self._roster = fixed(distances.roster(cells, range(len(distances.pieces.atoms))))
        matching = _matching_of(distances)
        self._matching, self._matched_targets = fixed(matching), matching.targets

    def estimates(self, states: Array) -> Array:
        totals = np.empty(len(states), np.int64)
        kernels.matching_estimates(self._roster, self._matching, states, _new_scratch(), totals)
        return self._distances.pieces.as_costs(totals)

    def prices(self) -> Array:
        """[target]: at these, each piece of the start likes its match best. 0 with several patterns."""
        distances, scratch = self._distances, _new_scratch()
        prices = np.zeros(len(distances.targets), np.int64)
        if len(distances.patterns) == 1:
            start, targets = self._cells.packing.pack([self.task.start]), self._matched_targets
            kernels.matching_estimates(self._roster, self._matching, start, scratch, np.empty(1, np.int64))
            prices[targets] = scratch.column_prices[: len(targets)]
        return prices


def _matching_of(distances: PieceDistances) -> kernels.Matching:
    costs, is_lone = distances.costs, distances.is_lone
    lone_distances = np.zeros((*costs.shape[:2], len(distances.patterns)), np.int32)
    for number, targets in enumerate(distances.patterns if is_lone.any() else ()):
        nearest = costs[:, is_lone][..., targets].min(axis=2, initial=NO_WAY).astype(np.int32)
        lone_distances[:, is_lone, number] = np.where(nearest == NO_WAY, kernels.HOPELESS, nearest)
    is_shared = [not is_lone[list(atoms)].any() for atoms in distances.targets]
    shared = [[target for target in targets if is_shared[target]] for targets in distances.patterns]
    return kernels.Matching(
        lone_distances=lone_distances,
        is_lone=is_lone.view(np.uint8),
        distances=costs,
        first_target=np.cumsum([0, *map(len, shared)]).astype(np.uint32),
        targets=np.array([target for targets in shared for target in targets], np.uint32),
        fills_targets=distances.fills_targets,
    )


def _new_scratch() -> kernels.Scratch:
    held, lone, row_prices, column_prices, row_in, slack, came_from = np.zeros(
        (7, MOST_MATCHED + 1), np.int64
    )
    is_done, is_placed = np.empty((2, MOST_MATCHED), np.uint8)
    costs = np.empty((MOST_MATCHED, MOST_MATCHED), np.int64)
    return kernels.Scratch(
        held, lone, costs, row_prices, column_prices, row_in, slack, came_from, is_done, is_placed
    )
