"""The smallest abstractions: how far one piece must travel, with every other piece ignored.

A rule moves at most `together` counted pieces, so their distances summed and divided by that never
overestimate. The filler, such as a blank, is not counted: that is what keeps `together` at 1.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .._model.goal import Goal, Pattern
from .._model.rules import Rules
from .machine import PROBE
from .packing import Array, Field, packing_of
from .pieces import Structure, structure_of

Atom = tuple[int, int]  # a symbol on a site
FAR = 1 << 16
_MOST_ATOMS = 1024
_ENDS = np.dtype([("before", "u2"), ("after", "u2")])


class Travel:
    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        rules = structure.rules
        self._arrivals: dict[Atom, list[tuple[Atom, int]]] = {
            (site, symbol): []
            for site, domain in enumerate(rules.domains)
            for symbol in domain
            if len(domain) > 1 and self._is_counted(site, symbol)
        }
        self.together = 1
        for rule, flow in zip(rules.rules, structure.flows, strict=True):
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
        return self.costs_to(atom for pattern in goal.as_patterns for atom in self._homes(pattern, census))

    def _homes(self, pattern: Pattern, census: Counter[int]) -> Iterator[Atom]:
        """Where pieces may end. One whose places the pattern names in full cannot end on an open site."""
        guard, structure = dict(pattern.guard), self._structure
        allowed = [domain & guard.get(site, domain) for site, domain in enumerate(structure.rules.domains)]
        pieces = [{structure.piece_at[site][symbol] for symbol in each} for site, each in enumerate(allowed)]
        named = Counter(min(each) for each in pieces if len(each) == 1)
        for site, symbols in enumerate(allowed):
            for symbol in symbols:
                piece = structure.piece_at[site][symbol]
                if len(pieces[site]) == 1 or named[piece] < census[piece]:
                    yield site, symbol


@lru_cache(maxsize=8)
def travel_of(rules: Rules) -> Travel:
    return Travel(structure_of(rules))


class TravelTable(NamedTuple):
    """Distances between all atoms, for questions that each have their own goal."""

    fields: Array  # probes that give the atom on each site
    counted: Array  # [atom] -> 1 or 0
    distances: Array  # [0, a, b]: from b to a; [1, a, b]: from a to b
    together: int


class Strides(NamedTuple):
    """For each rule, the pieces that it moves."""

    first: Array  # [rule], and one past the end
    probes: Array
    ends: Array  # [entry] -> the piece's atom before and after


class Atoms:
    """The atoms, numbered. There are none if the bound is not wanted, or they are too many for it to pay."""

    def __init__(self, rules: Rules, *, is_wanted: bool) -> None:
        self._travel, self._fields = travel_of(rules), packing_of(rules.domains).fields
        atoms = [(site, symbol) for site, field in enumerate(self._fields) for symbol in field.symbols]
        pays = is_wanted and self._travel.atoms and len(atoms) <= _MOST_ATOMS
        self._numbers = {atom: number for number, atom in enumerate(atoms)} if pays else {}
        self._counted = set(self._travel.atoms).intersection(self._numbers)

    def table(self) -> TravelTable:
        numbers = self._numbers
        counted, to_atom = np.zeros(len(numbers), np.int32), np.full((len(numbers),) * 2, FAR, np.int32)
        for target in self._counted:
            costs = self._travel.costs_to([target])
            counted[numbers[target]] = 1
            to_atom[numbers[target], [numbers[atom] for atom in costs]] = list(costs.values())
        fields = [_probe(f, numbers[site, f.symbols[0]]) for site, f in enumerate(self._fields) if numbers]
        distances = np.ascontiguousarray([to_atom, to_atom.T])
        return TravelTable(np.array(fields, PROBE), counted, distances, self._travel.together)

    def strides(self, rules: Rules) -> Strides:
        """For the rules that these atoms came from, or for their reverse."""
        first, probes, ends = [0], [], list[tuple[int, int]]()
        for rule, flow in zip(rules.rules, structure_of(rules).flows, strict=True):
            for move in flow.moves:
                field = self._fields[move.source]
                held = dict(rule.guard).get(move.source, field.symbols)
                pairs = {
                    s: ((move.source, s), (move.site, move.image(s)))
                    for s in held
                    if (move.source, s) in self._counted
                }
                if pairs:
                    probes.append(_probe(field, len(ends)))
                    numbered = {s: (self._numbers[a], self._numbers[b]) for s, (a, b) in pairs.items()}
                    ends += [numbered.get(symbol, (0, 0)) for symbol in field.symbols]
            first.append(len(probes))
        return Strides(np.array(first, np.uint64), np.array(probes, PROBE), np.array(ends, _ENDS))


def _probe(field: Field, offset: int) -> tuple[int, ...]:
    return offset, field.word, 0, field.mask, field.shift
