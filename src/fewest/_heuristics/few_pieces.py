"""Tables over a few pieces and the mover, searched back from the goal with the rules' real costs.

Every other cell is unknown, and passes any test. So each real path is a path of any few of its pieces.
A move's cost is shared equally among the counted pieces that it moves, so tables over different ones add up.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from math import gcd, lcm

import numpy as np

from .._analysis.piece_moves import Atom
from .._analysis.pieces import Flow, Structure
from .._model.rules import Rule
from .._native import few_pieces as kernels
from .._native.arrays import Array
from .._native.cells import Index
from .._native.few_pieces import BLOCKED, NO_WAY
from .._native.heuristics import DEAD_END
from .._runtime.run import Run

_MOST_CELLS = 30_000_000  # of the table of what each rule does to each atom
_MOST_PARTS, _GREATEST_SHARE = 60, 255  # costs are kept in 16 bits
_STATES_PER_CALL = 1 << 20


class FewPieces:
    """The mover's atoms are numbered first, and then the pieces'."""

    def __init__(self, structure: Structure, mover: int | None, atoms: Sequence[Atom]) -> None:
        domains = structure.rules.domains
        self._structure, self._mover, self.atoms = structure, mover, atoms
        sites = [site for site, domain in enumerate(domains) if mover in domain and len(domain) > 1]
        self.mover_atoms = [] if mover is None else [(site, mover) for site in sites]
        self.movers = max(1, len(sites))
        self._mover_at = {site: number for number, site in enumerate(sites)}
        self._on_site: list[dict[int, int]] = [{} for _ in domains]
        for number, (site, symbol) in enumerate(atoms, self.movers):
            self._on_site[site][symbol] = number
        self.worth, self.parts = 1, 1  # a table's unit is `worth` over `parts` of a cost of 1

    def prepare(self) -> bool:
        """False if the tables would be too large, or if some rule forgets which piece it moved."""
        rules, width = self._structure.rules.rules, self.movers + len(self.atoms)
        if not self.atoms or width >= BLOCKED or len(rules) * width > _MOST_CELLS:
            return False
        self._before = np.tile(np.arange(width, dtype=np.uint16), (len(rules), 1))
        self._before[:, : len(self.mover_atoms)] = BLOCKED
        entries, moved = [], []
        for number, (rule, flow) in enumerate(zip(rules, self._structure.flows, strict=True)):
            if (found := self._undone(rule, flow)) is None:
                return False
            entries += [(number, after, before) for after, before in found[0].items()]
            moved.append(found[1])
        numbers, afters, befores = np.array(entries, np.int64).reshape(-1, 3).T
        self._before[numbers, afters] = befores

        self.parts = min(lcm(*filter(None, moved)), _MOST_PARTS)
        shares = [count and rule.cost * self.parts // count for rule, count in zip(rules, moved, strict=True)]
        self.worth = max(gcd(*shares), -(-max(shares, default=0) // _GREATEST_SHARE), 1)
        self._shares = np.array([share // self.worth for share in shares], np.int64)
        return True

    def reversed(self) -> FewPieces:
        """The same with every rule undone, once it is prepared."""
        undone, (rules, afters) = copy(self), np.nonzero(self._before != BLOCKED)
        undone._before = np.full_like(self._before, BLOCKED)
        undone._before[rules, self._before[rules, afters]] = afters
        return undone

    def as_costs(self, totals: Array) -> Array:
        """Costs are whole, so a total is rounded up."""
        if self.worth == self.parts:
            return totals
        costs = -(-totals * self.worth // self.parts)
        return np.where(totals == DEAD_END, DEAD_END, costs.clip(0, DEAD_END - 1))

    def steps(self, pieces: Sequence[int], obstacles: Sequence[int] = ()) -> kernels.Steps:
        """For these atoms, numbered in this order. No rule may bring a piece to them from the others.

        Rules that would move the `obstacles`, or that those block, are left out.
        """
        standing = self.movers + np.array(obstacles, np.int64)
        possible = (self._before[:, standing] == standing).all(axis=1)
        columns = [*range(self.movers), *(self.movers + piece for piece in pieces)]
        renumbered = np.full(BLOCKED + 1, BLOCKED, np.uint16)
        renumbered[columns] = np.arange(len(columns))
        before = renumbered[self._before[possible][:, columns]]
        is_moved = (before != np.arange(len(columns))) & (before != BLOCKED)
        shares = self._shares[possible] * is_moved[:, self.movers :].any(axis=1)

        distinct = {
            (row.tobytes(), share): rule
            for rule, (row, share) in enumerate(zip(before, shares.tolist(), strict=True))
        }
        kept = np.fromiter(distinct.values(), np.int64)
        is_moved = is_moved[kept]
        is_moved[is_moved[:, : self.movers].any(axis=1), self.movers :] = False
        atoms, rules = np.nonzero(is_moved.T)
        first = np.searchsorted(atoms, np.arange(len(columns) + 1)).astype(np.uint32)
        return kernels.Steps(
            np.ascontiguousarray(before[kept]), shares[kept], Index(first, rules.astype(np.uint32))
        )

    def _undone(self, rule: Rule, flow: Flow) -> tuple[dict[int, int], int] | None:
        """The earlier atom of each that the rule changes, and how many counted pieces it may move."""
        guard, on_site, domains = dict(rule.guard), self._on_site, self._structure.rules.domains
        before = {
            n: BLOCKED for site, allowed in rule.guard for s, n in on_site[site].items() if s not in allowed
        }
        before |= {number: BLOCKED for site in rule.changed_sites for number in on_site[site].values()}
        origin = next((site for site, held in flow.pinned.items() if held == self._mover), None)
        landing, moved = origin, 0
        for move in flow.moves:
            landing = move.site if move.source == origin else landing
            symbols = on_site[move.source].keys() & guard.get(move.source, domains[move.source])
            images = {
                on_site[move.site][move.image(symbol)]: on_site[move.source][symbol] for symbol in symbols
            }
            if len(images) < len(symbols):
                return None
            before |= images
            moved += bool(images)
        if origin is not None and landing is not None:
            before[self._mover_at[landing]] = self._mover_at[origin]
        return before, moved


def search_back(
    steps: kernels.Steps, offsets: Array, size: int, goals: Array, run: Run, costs: Array | None = None
) -> Array:
    """The cost of each state in a table of that size. `goals[state, place]` are atoms, at these costs."""
    places, bits = len(offsets), min(16, 64 // len(offsets))
    every = offsets[np.arange(places), goals].sum(axis=1)
    indices, first = np.unique(every, return_index=True)
    table = kernels.Table(offsets, np.full(size, NO_WAY, np.uint16))
    atoms, earlier = np.empty((2, places), np.uint32)
    ring = np.empty(1 << size.bit_length(), np.uint64)
    queue = kernels.Queue(ring, np.zeros(size, np.uint8), bits, atoms, earlier)
    np.minimum.at(table.costs, every, np.uint16(0) if costs is None else costs.astype(np.uint16))
    queue.is_waiting[indices] = 1
    shifts = np.arange(0, places * bits, bits, dtype=np.uint64)
    ring[: len(first)] = (goals[first].astype(np.uint64) << shifts).sum(axis=1)
    ends = 0, len(first)
    while ends[0] != ends[1]:
        run.budget.check()
        ends = kernels.search_back(steps, table, queue, *ends, _STATES_PER_CALL)
    return table.costs


def with_every_mover(goals: Array, movers: int) -> Array:
    """`goals[state, piece]`, with each of the mover's atoms before them."""
    return np.column_stack([np.tile(np.arange(movers), len(goals)), np.repeat(goals, movers, axis=0)])
