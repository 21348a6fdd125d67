"""The order in which to fill a goal's targets. It only breaks A*'s ties (Pereira and others, 2016).

It is found backward: from the full goal, take away a piece that could have come last, and so on.
"""

from __future__ import annotations

import numpy as np

from .._encoding.cells import Cells
from .._native import matching as kernels
from .._native.arrays import Array
from .._native.few_pieces import NO_WAY
from .._native.jit import fixed
from .._runtime.run import Run
from .heuristic import HeuristicTask
from .piece_distances import MOST_MATCHED, PieceDistances, costs_to


class FillOrder:
    def __init__(self, task: HeuristicTask, distances: PieceDistances, cells: Cells, run: Run) -> None:
        """For a goal with one pattern."""
        order = _order(distances, task, run)
        self._bits, self._count = np.zeros(len(distances.pieces.atoms), np.uint64), len(order)
        for place, target in enumerate(order):
            self._bits[list(distances.targets[target])] = 1 << place
        self._roster = fixed(distances.roster(cells, range(len(distances.pieces.atoms))))

    def ranks(self, states: Array) -> Array:
        """How many targets are left, from the first that is empty."""
        filled, held = np.empty(len(states), np.int64), np.empty(MOST_MATCHED + 1, np.int64)
        kernels.count_filled(self._roster, self._bits, states, held, filled)
        return self._count - filled


def _order(distances: PieceDistances, task: HeuristicTask, run: Run) -> list[int]:
    pieces, start = distances.pieces, set(enumerate(task.start))
    (left,) = map(list, distances.patterns)
    homes = {atom for target in left for atom in distances.targets[target]}
    origins = [number for number, atom in enumerate(pieces.atoms) if atom in start]
    origins = [number for number in origins if number not in homes] or origins
    mover = next((number for number, atom in enumerate(pieces.mover_atoms) if atom in start), 0)
    alone = distances.costs[mover, origins].astype(np.int64)  # [origin, target]

    def detour(target: int) -> int:
        """The least that the others add to a piece's way there."""
        others = [atom for each in left if each != target for atom in distances.targets[each][:1]]
        costs = costs_to(pieces, [distances.targets[target]], run, others)[mover, origins, 0]
        return int((costs - alone[:, target])[costs != NO_WAY].min(initial=NO_WAY))

    left.sort(key=lambda target: int(alone[:, target].sum()))
    taken = []
    while left:
        detours = {}
        for target in left:
            detours[target] = detour(target)
            if not detours[target]:
                break
        taken.append(min(detours, key=detours.__getitem__))
        left.remove(taken[-1])
    return taken[::-1]
