"""Pattern databases with the rules' real costs, over groups of pieces that are each one of a kind.

A move's cost is shared out among the pieces that it moves, so the groups' tables add up (`few_pieces.py`).
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod

import numpy as np

from .._analysis.piece_moves import Atom, homes_in
from .._analysis.roles import roles_of
from .._encoding.machine import Weight, compile_tallies
from .._native import heuristics as kernels
from .._native.arrays import Array
from .._native.few_pieces import MOST_ATOMS, MOST_PLACES
from .._runtime.run import Run
from .few_pieces import FewPieces, search_back
from .forms import Form
from .heuristic import Candidate, Heuristic, HeuristicTask
from .patterns.selection import PatternSelector, can_be_tabled, table_sizes

Group = tuple[int, ...]  # pieces
_MOST_GOALS = 1_000_000
_EFFORT = 20
_BYTES_PER_ENTRY = 20  # while it is searched


class CostedPatterns(Heuristic):
    name = "costed_patterns"

    def __init__(self, task: HeuristicTask, keyed: kernels.Keyed) -> None:
        super().__init__(task)
        self._keyed = keyed

    def form(self) -> Form:
        return Form(keyed=self._keyed)

    def estimates(self, states: Array) -> Array:
        estimates = np.empty(len(states), np.int64)
        kernels.keyed_estimates(self._keyed, states, estimates)
        return estimates


def costed_patterns(task: HeuristicTask, most_entries: float) -> list[Candidate]:
    structure = task.analysis.structure
    if not can_be_tabled(task) or not task.analysis.rules.has_costs:
        return []
    roles, census = roles_of(structure, task.start), structure.census(task.start)
    atoms = [atom for atom in roles.atoms if census[structure.piece_at[atom[0]][atom[1]]] == 1]
    atoms_of: dict[int, list[int]] = {}
    for number, (site, symbol) in enumerate(atoms):
        atoms_of.setdefault(structure.piece_at[site][symbol], []).append(number)
    if len(atoms_of) < 2 or not (pieces := FewPieces(structure, roles.mover, atoms)).prepare():
        return []
    selector, widest = PatternSelector(task.analysis, task.goal, task.start), max(map(len, atoms_of.values()))
    splits = [
        _Split(task, pieces, selector.clusters(list(atoms_of), length), atoms_of)
        for length in range(2, min(MOST_PLACES, len(atoms_of) + 1))
        if pieces.movers + length * widest <= MOST_ATOMS
        and pieces.movers * widest**length <= max(table_sizes(most_entries), default=0)
    ]
    return [Candidate(split.build, split.entries, _EFFORT) for split in splits]


class _Split:
    """One way to share out the pieces among tables."""

    def __init__(
        self, task: HeuristicTask, pieces: FewPieces, groups: Sequence[Group], atoms_of: dict[int, list[int]]
    ) -> None:
        self._task, self._pieces, self._groups, self._atoms_of = task, pieces, groups, atoms_of
        self.entries = sum(map(self._size, groups))

    def build(self, run: Run) -> CostedPatterns | None:
        searched_at_once = run.threads.count * max(map(self._size, self._groups))
        run.budget.reserve(2 * self.entries + _BYTES_PER_ENTRY * searched_at_once)
        structure, pieces = self._task.analysis.structure, self._pieces
        census = structure.census(self._task.start)
        homes = [set(homes_in(each, structure, census)) for each in self._task.goal.as_patterns]
        goals = [self._goals(group, homes) for group in self._groups]
        if any(each is None for each in goals):
            return None

        def table(number: int) -> Array:
            group = self._groups[number]
            steps = pieces.steps([atom for piece in group for atom in self._atoms_of[piece]])
            offsets = np.tile(np.array(list(self._offsets(group).values()), np.int64), (len(group) + 1, 1))
            return search_back(steps, offsets, self._size(group), np.asarray(goals[number]), run)

        tables = run.threads.share(table, range(len(self._groups)))
        weights = [_weight(self._offsets(group)) for group in self._groups]
        keyed = kernels.Keyed(
            keys=compile_tallies(weights, self._task.program.packing),
            first=np.cumsum([0, *map(len, tables[:-1])]),
            costs=np.concatenate(tables),
            worth=pieces.worth,
            parts=pieces.parts,
        )
        return CostedPatterns(self._task, keyed)

    def _size(self, group: Group) -> int:
        return self._pieces.movers * prod(len(self._atoms_of[piece]) for piece in group)

    def _offsets(self, group: Group) -> dict[Atom, int]:
        """What each atom adds to a state's index, in the order of their numbers: a digit for each piece."""
        pieces = self._pieces
        offsets = {atom: digit for digit, atom in enumerate(pieces.mover_atoms or [(-1, -1)])}
        stride = pieces.movers
        for piece in group:
            offsets |= {
                pieces.atoms[atom]: digit * stride for digit, atom in enumerate(self._atoms_of[piece])
            }
            stride *= len(self._atoms_of[piece])
        return offsets

    def _goals(self, group: Group, homes: list[set[Atom]]) -> Array | None:
        pieces, number_of = self._pieces, {atom: number for number, atom in enumerate(self._offsets(group))}
        places = [
            pieces.mover_atoms,
            *([pieces.atoms[atom] for atom in self._atoms_of[piece]] for piece in group),
        ]
        choices = [
            [[number_of[atom] for atom in atoms if atom in each] if atoms else [0] for atoms in places]
            for each in homes
        ]
        if sum(prod(map(len, each)) for each in choices) > _MOST_GOALS:
            return None
        goals = [goal for each in choices for goal in product(*each)]
        return np.array(goals, np.int64).reshape(-1, len(places))


def _weight(offsets: dict[Atom, int]) -> Weight:
    return lambda site, symbol: offsets.get((site, symbol), 0)
