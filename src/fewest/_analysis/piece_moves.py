"""The smallest abstractions: how far one piece must travel, with every other piece ignored.

A rule moves at most `together` counted pieces, so their distances summed and divided by that never
overestimate. The filler, such as a blank, is not counted: that is what keeps `together` at 1.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator

from .._model.checkpoints import with_checks
from .._model.goal import Goal, Pattern
from .pieces import Structure

Atom = tuple[int, int]  # a symbol on a site


class PieceMoves:
    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        rules = structure.rules
        self._arrivals: dict[Atom, list[tuple[Atom, int]]] = {
            (site, symbol): []
            for site, domain in enumerate(with_checks(rules.domains))
            for symbol in domain
            if len(domain) > 1 and self._is_counted(site, symbol)
        }
        self.together = 1
        for rule, flow in zip(with_checks(rules.rules), structure.flows, strict=True):
            guard, movers = dict(rule.guard), set()
            for move in flow.moves:
                for symbol in guard.get(move.source, rules.domains[move.source]):
                    if (move.source, symbol) in self._arrivals:
                        self._arrivals[move.site, move.image(symbol)].append(
                            ((move.source, symbol), rule.cost)
                        )
                        movers.add(move.source)
            self.together = max(self.together, len(movers))

    def _is_counted(self, site: int, symbol: int) -> bool:
        piece, filler = self._structure.piece_at[site][symbol], self._structure.filler
        return piece in self._structure.conserved and filler not in self._structure.pieces[piece].symbols

    @property
    def atoms(self) -> list[Atom]:
        return list(self._arrivals)

    def costs_to(self, targets: Iterable[Atom]) -> dict[Atom, int]:
        """The least cost from each counted atom to any target; those that reach none are left out."""
        costs: dict[Atom, int] = {}
        queue = sorted((0, atom) for atom in targets if atom in self._arrivals)
        while queue:
            cost, atom = heapq.heappop(queue)
            if atom not in costs:
                costs[atom] = cost
                for before, step in self._arrivals[atom]:
                    if before not in costs:
                        heapq.heappush(queue, (cost + step, before))
        return costs

    def costs_to_goal(self, goal: Goal, census: Counter[int]) -> dict[Atom, int]:
        patterns = goal.as_patterns
        return self.costs_to(atom for each in patterns for atom in homes_in(each, self._structure, census))


def homes_in(pattern: Pattern, structure: Structure, census: Counter[int]) -> Iterator[Atom]:
    """Where pieces may end. One whose places the pattern names in full cannot end on an open site."""
    allowed = pattern.choices(structure.rules.domains)
    pieces = [{structure.piece_at[site][symbol] for symbol in each} for site, each in enumerate(allowed)]
    named = Counter(min(each) for each in pieces if len(each) == 1)
    for site, symbols in enumerate(allowed):
        for symbol in symbols:
            piece = structure.piece_at[site][symbol]
            if len(pieces[site]) == 1 or named[piece] < census[piece]:
                yield site, symbol


def atoms_of_goals(goal: Goal, structure: Structure, census: Counter[int]) -> set[Atom]:
    """All that some goal may have. Conserved pieces that have only as many homes as they need fill them."""
    atoms = set[Atom]()
    for pattern in with_checks(goal.as_patterns):
        allowed = enumerate(pattern.choices(structure.rules.domains))
        homes = {(site, s): structure.piece_at[site][s] for site, symbols in allowed for s in symbols}
        sites_of: dict[int, set[int]] = {}
        for (site, _), piece in homes.items():
            sites_of.setdefault(piece, set()).add(site)
        full = [piece for piece in structure.conserved if len(sites_of.get(piece, ())) == census[piece]]
        owners = {site: piece for piece in full for site in sites_of.get(piece, ())}
        atoms.update(atom for atom, piece in homes.items() if owners.get(atom[0], piece) == piece)
    return atoms
