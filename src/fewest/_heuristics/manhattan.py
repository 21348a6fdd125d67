"""The Manhattan distance: the sum of each piece's cheapest way to a target, with the board to itself.

It is admissible because a move takes at most `together` counted pieces along, each by one step.
"""

from __future__ import annotations

import numpy as np

from .._encoding.machine import probe_of
from .._encoding.program import Program
from .._model.guards import State
from .._native import heuristics as kernels
from .._native.arrays import Array
from .._native.heuristics import FAR, STRANDED, Journeys
from .._native.moves import PROBE
from .._runtime.run import Run
from .between_pairs import numbered_atoms
from .forms import Form, Shares, compile_sums
from .heuristic import Heuristic, HeuristicTask

_GREATEST_SHARE = 1 << 31  # so that no sum of them comes to STRANDED


class ManhattanDistance(Heuristic):
    name = "travel"

    def __init__(self, task: HeuristicTask, shares: Shares) -> None:
        super().__init__(task)
        self._shares, self._sums = shares, compile_sums([shares], task.program)

    def form(self) -> Form:
        return Form(shares=[self._shares])

    def estimates(self, states: Array) -> Array:
        estimates = np.empty(len(states), np.int64)
        kernels.summed_estimates(self._sums, states, estimates)
        return estimates


def manhattan_distance(task: HeuristicTask) -> ManhattanDistance | None:
    if task.cells is not None or not (moves := task.analysis.piece_moves).atoms:
        return None
    costs = moves.costs_to_goal(task.goal, task.analysis.structure.census(task.start))
    shares = dict.fromkeys(moves.atoms, STRANDED)
    shares.update((atom, min(cost, _GREATEST_SHARE)) for atom, cost in costs.items())
    if not any(shares.values()):
        return None
    return ManhattanDistance(task, Shares(lambda site, symbol: shares.get((site, symbol), 0), moves.together))


def manhattan_between_pairs(program: Program, _like: State, _run: Run) -> Journeys | None:
    """The distance between each two places of a piece, from which a kernel makes the sum for any goal."""
    if not (numbers := numbered_atoms(program)):
        return None
    moves, fields = program.analysis.piece_moves, program.packing.fields
    counted = np.zeros(len(numbers), np.int32)
    to_atom = np.full((len(numbers), len(numbers)), FAR, np.int32)
    for target in moves.atoms:
        costs = moves.costs_to([target])
        counted[numbers[target]] = 1
        to_atom[numbers[target], [numbers[atom] for atom in costs]] = list(costs.values())
    probes = [probe_of(field, numbers[site, field.symbols[0]]) for site, field in enumerate(fields)]
    distances = np.ascontiguousarray([to_atom, to_atom.T])
    return Journeys(np.array(probes, PROBE), counted, distances)
