"""A deadlock table: the places of a few pieces that cannot all get home, even with the other cells unknown.

The search back from every way that so many pieces can lie in a goal reaches all that can. A state that holds
any other set, with the mover where it stands, is a dead end.
"""

from __future__ import annotations

from functools import partial
from itertools import combinations
from math import comb

import numpy as np

from .._encoding.cells import Cells
from .._native import matching as kernels
from .._native.arrays import Array
from .._native.few_pieces import NO_WAY
from .._native.jit import fixed
from .._runtime.run import Run
from .few_pieces import search_back, with_every_mover
from .heuristic import Candidate, Heuristic, HeuristicTask
from .matching import scratch_for
from .piece_distances import PieceDistances

_SIZES = (2, 3, 4)
_MOST_GOALS = 2_000_000
_EFFORT = 10
_BYTES_PER_ENTRY = 6  # while it is searched


class DeadlockTable(Heuristic):
    name = "dead_sets"
    only_prunes = True

    def __init__(
        self, task: HeuristicTask, cells: Cells, roster: kernels.Roster, sets: kernels.Deadlocks
    ) -> None:
        super().__init__(task)
        self._cells, self._roster, self._sets = cells, fixed(roster), sets

    def estimates(self, states: Array) -> Array:
        estimates = np.empty(len(states), np.int64)
        kernels.mark_deadlocks(self._roster, self._sets, states, scratch_for(self._cells), estimates)
        return estimates


def deadlock_tables(task: HeuristicTask, _most_entries: float) -> list[Candidate]:
    if (
        distances := task.distances
    ) is None or distances.fills_targets:  # then any one piece may end anywhere
        return []
    homes = [sum(len(distances.targets[target]) for target in pattern) for pattern in distances.patterns]
    goals = {size: distances.pieces.movers * sum(comb(count, size) for count in homes) for size in _SIZES}
    return [
        Candidate(partial(_built, task, distances, size), _entries(distances, size), _EFFORT)
        for size in _SIZES
        if size <= distances.piece_count and 0 < goals[size] <= _MOST_GOALS
    ]


def _entries(distances: PieceDistances, size: int) -> int:
    return distances.pieces.movers * comb(len(distances.live), size)


def _built(task: HeuristicTask, distances: PieceDistances, size: int, run: Run) -> DeadlockTable | None:
    """For sets of so many pieces. None if no set is dead."""
    pieces, live, entries = distances.pieces, distances.live, _entries(distances, size)
    run.budget.reserve(_BYTES_PER_ENTRY * entries)
    # A sorted set's index is the sum of binomials: the count of all sets that sort before it.
    numbers = range(max(pieces.movers, len(live)))
    by_place = [[number * comb(len(live), size) for number in numbers]]
    by_place += [[comb(number, place) for number in numbers] for place in range(1, max(_SIZES) + 1)]
    offsets = np.array(by_place, np.int64)
    searched = np.zeros((size + 1, pieces.movers + len(live)), np.int64)
    searched[0, : pieces.movers] = offsets[0, : pieces.movers]
    searched[1:, pieces.movers :] = offsets[1 : size + 1, : len(live)]

    goals = with_every_mover(pieces.movers + _goal_sets(distances, size), pieces.movers)
    is_dead = search_back(pieces.steps(live, is_free=True), searched, entries, goals, run) == NO_WAY
    if task.cells is None or not is_dead.any():
        return None
    sets = kernels.Deadlocks(offsets, size, is_dead.view(np.uint8))
    return DeadlockTable(task, task.cells, distances.roster(task.cells, live), sets)


def _goal_sets(distances: PieceDistances, size: int) -> Array:
    number_of = {atom: number for number, atom in enumerate(distances.live)}
    homes = (
        sorted(number_of[atom] for target in each for atom in distances.targets[target])
        for each in distances.patterns
    )
    return np.array([each for atoms in homes for each in combinations(atoms, size)], np.int64)
