"""Piece distances: the least cost of each piece to each target, from wherever the mover stands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .._analysis.analysis import Analysis
from .._analysis.piece_moves import Atom, homes_in
from .._analysis.roles import Roles
from .._encoding.cells import Cells
from .._model.goal import Goal, Pattern
from .._model.guards import State
from .._model.rules import Domains
from .._native import matching as kernels
from .._native.arrays import Array
from .._native.few_pieces import NO_WAY
from .._runtime.run import Run
from .few_pieces import FewPieces, search_back, with_every_mover

Target = tuple[int, ...]  # the numbers of the atoms on one site that will do
MOST_MATCHED = 64  # pieces, and targets of one pattern
_MOST_PATTERNS, _MOST_ENTRIES = 1024, 30_000_000


class PieceDistances(NamedTuple):
    pieces: FewPieces
    patterns: list[list[int]]  # each one's targets
    targets: list[Target]
    fills_targets: bool  # every target needs a piece; or else every piece needs a target
    piece_count: int
    costs: Array  # [mover, atom, target]
    is_lone: Array  # [atom]: there is one such piece, and no other can take its targets

    def from_starts(self, starts: Sequence[State], run: Run) -> PieceDistances:
        """The same for the rules in reverse: from any of these states, which all hold the same pieces."""
        pieces, numbered = self.pieces.reversed(), dict[Target, int]()
        number_of = {atom: number for number, atom in enumerate(pieces.atoms)}
        held = ([number_of[atom] for atom in enumerate(start) if atom in number_of] for start in starts)
        patterns = [[numbered.setdefault((atom,), len(numbered)) for atom in atoms] for atoms in held]
        costs = costs_to(pieces, list(numbered), run)
        return PieceDistances(pieces, patterns, list(numbered), False, self.piece_count, costs, self.is_lone)

    @property
    def live(self) -> list[int]:
        """The atoms that can be on the way to a goal."""
        has_a_way = (self.costs != NO_WAY).any(axis=(0, 2)) | self.fills_targets
        return list(has_a_way.nonzero()[0].tolist())

    def live_domains(self, domains: Domains) -> Domains:
        """Without the atoms that have no way home. A site keeps a choice, so its piece is still listed."""
        dead: list[set[int]] = [set() for _ in domains]
        for number in set(range(len(self.pieces.atoms))).difference(self.live):
            site, symbol = self.pieces.atoms[number]
            dead[site].add(symbol)
        return tuple(
            whole - gone if len(whole) - len(gone) > 1 else whole
            for whole, gone in zip(domains, dead, strict=True)
        )

    def roster(self, cells: Cells, numbers: Iterable[int]) -> kernels.Roster:
        """For the kernels, with these of the atoms numbered from 0."""
        pieces, movers = np.full(cells.atoms, kernels.UNCOUNTED, np.int32), np.zeros(cells.atoms, np.uint32)
        counted = [cells.atom(*self.pieces.atoms[number]) for number in numbers]
        pieces[counted] = range(len(counted))
        movers[[cells.atom(*atom) for atom in self.pieces.mover_atoms]] = range(len(self.pieces.mover_atoms))
        return kernels.Roster(cells.layout, pieces, movers)


def piece_distances(
    analysis: Analysis, roles: Roles, goal: Goal, start: State, run: Run
) -> PieceDistances | None:
    """None if the goal holds no piece to a place, or the tables would be too large."""
    patterns, structure = goal.as_patterns, analysis.structure
    atoms = [atom for atom in roles.atoms if atom[1] != roles.background]
    if not 0 < len(patterns) <= _MOST_PATTERNS or not atoms:
        return None
    census = structure.census(start)
    homes = [set(homes_in(pattern, structure, census)) for pattern in patterns]
    homebound = _homebound(analysis, atoms, homes)
    counted = set(atoms)
    wanted = [_wanted(pattern, analysis.rules.domains, counted) for pattern in patterns]
    fills_targets = min(map(len, wanted)) > sum(atom in homebound for atom in enumerate(start))
    if not fills_targets:
        atoms = [atom for atom in atoms if atom in homebound]
        wanted = [_by_site(each.intersection(atoms)) for each in homes]
    number_of = {atom: number for number, atom in enumerate(atoms)}
    count = sum(atom in number_of for atom in enumerate(start))
    if not 0 < count <= MOST_MATCHED or max(map(len, wanted)) > MOST_MATCHED:
        return None

    numbered: dict[Target, int] = {}
    targets_of = [
        [numbered.setdefault(tuple(map(number_of.__getitem__, target)), len(numbered)) for target in each]
        for each in wanted
    ]
    pieces, columns = FewPieces(structure, roles.mover, atoms), max(len(numbered), len(patterns))
    if pieces.movers * len(atoms) * columns > _MOST_ENTRIES:
        pieces = FewPieces(structure, None, atoms)
    if len(atoms) * columns > _MOST_ENTRIES or not pieces.prepare():
        return None
    targets, kinds = list(numbered), [structure.piece_at[site][symbol] for site, symbol in atoms]
    rivals = {kinds[atom] for each in targets for atom in each if len({kinds[other] for other in each}) > 1}
    is_lone = np.array([not fills_targets and census[kind] == 1 and kind not in rivals for kind in kinds])
    costs = costs_to(pieces, targets, run)
    return PieceDistances(pieces, targets_of, targets, fills_targets, count, costs, is_lone)


def _homebound(analysis: Analysis, atoms: list[Atom], homes: list[set[Atom]]) -> set[Atom]:
    """The atoms of the pieces that every pattern holds to a few of their places."""
    piece_of = {atom: analysis.structure.piece_at[atom[0]][atom[1]] for atom in atoms}
    places = Counter(piece_of.values())
    for each in homes:
        allowed = Counter(piece_of[atom] for atom in each if atom in piece_of)
        places = Counter({p: n for p, n in places.items() if allowed[p] < n and allowed[p] <= MOST_MATCHED})
    return {atom for atom, piece in piece_of.items() if piece in places}


def _wanted(pattern: Pattern, domains: Domains, counted: set[Atom]) -> list[Sequence[Atom]]:
    """For each site that only a counted piece will do for, the atoms that will."""
    choices = (
        [(site, symbol) for symbol in sorted(allowed & domains[site])] for site, allowed in pattern.guard
    )
    return [atoms for atoms in choices if counted.issuperset(atoms)]


def _by_site(atoms: set[Atom]) -> list[Sequence[Atom]]:
    sites: dict[int, list[Atom]] = {}
    for atom in sorted(atoms):
        sites.setdefault(atom[0], []).append(atom)
    return list(sites.values())


def costs_to(pieces: FewPieces, targets: list[Target], run: Run, obstacles: Sequence[int] = ()) -> Array:
    """[mover, atom, target], while other pieces stay on the atoms that are `obstacles`."""
    movers, atoms = pieces.movers, len(pieces.atoms)
    run.budget.reserve(movers * atoms * (2 * len(targets) + 20))
    steps, costs = pieces.steps(range(atoms), obstacles), np.empty((movers, atoms, len(targets)), np.uint16)
    numbers = np.arange(movers + atoms)
    offsets = np.array([numbers * atoms, numbers - movers])
    for index, target in enumerate(targets):
        goals = with_every_mover(movers + np.array(target, np.int64)[:, None], movers)
        costs[..., index] = search_back(steps, offsets, movers * atoms, goals, run).reshape(movers, atoms)
    return costs
