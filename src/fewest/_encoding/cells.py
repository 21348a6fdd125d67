"""Packings, ground rules and conditions as the arrays that `_native/cells.py` draws and reads."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from .._analysis.narrowing import guard_within, pattern_within
from .._model.checkpoints import with_checks
from .._model.goal import Clause, Pattern
from .._model.guards import Guard, SymbolSet
from .._model.rules import Rule, SymbolMap
from .._native import cells as kernels
from .._native.arrays import Array
from .._native.conditions import CLAUSE, Conditions, Verdicts
from .._native.moves import PROBE
from .machine import probe_of
from .packing import Packing
from .piece_list import PieceList


class SymbolTables:
    """Tables with an entry for each symbol, laid end to end, each stored once."""

    def __init__(self, width: int) -> None:
        self._width, self._offsets, self._entries = width, dict[Hashable, int](), list[int]()

    def of_set(self, symbols: SymbolSet) -> int:
        return self._offset(symbols, (symbol in symbols for symbol in range(self._width)))

    def of_constant(self, symbol: int) -> int:
        return self._offset(symbol, (symbol for _ in range(self._width)))

    def of_map(self, mapping: SymbolMap | None) -> int:
        known = mapping or ()
        return self._offset(mapping, (known[s] if s < len(known) else s for s in range(self._width)))

    def joined(self, dtype: Any) -> Array:
        return np.array(self._entries, dtype)

    def _offset(self, key: Hashable, entries: Iterable[int]) -> int:
        if key not in self._offsets:
            self._offsets[key] = len(self._entries)
            self._entries += entries
        return self._offsets[key]


class Cells:
    """One packing of one game, spread out. The outside holds a symbol of its own, after all the others."""

    def __init__(self, packing: Packing | PieceList, symbols: int, background: int) -> None:
        self.packing, self.domains, self.background = packing, packing.domains, background
        self.symbols, self.shift, self.outside_site = symbols + 1, symbols.bit_length(), len(self.domains)
        self.outside = self.atom(self.outside_site, symbols)
        self.atoms = (self.outside_site + 2) << self.shift
        self.changing = [site for site, domain in enumerate(self.domains) if len(domain) > 1]
        self.layout = self._of_pieces(packing) if isinstance(packing, PieceList) else self._of_sites(packing)
        bare = [min(domain) if len(domain) == 1 else background for domain in self.domains]
        self._bare = np.array([*bare, symbols, background], np.uint32)
        self.goal_test = lru_cache(maxsize=8)(lambda goal: self.any_of(goal.as_patterns))

    def atom(self, site: int, symbol: int) -> int:
        return site << self.shift | symbol

    def board(self) -> kernels.Board:
        pieces, changes, order = np.full((3, 2 * len(self._bare)), self.outside, np.uint32)
        return kernels.Board(self._bare.copy(), pieces, changes, order)

    def bare_state(self) -> Array:
        """Packed, with no piece on the board."""
        layout, state = self.layout, np.zeros(self.packing.words, np.uint64)
        atoms = (
            [self.outside] * len(layout.fields)
            if layout.lists_pieces
            else [self.atom(site, self.background) for site in self.changing]
        )
        np.bitwise_or.at(state, layout.fields["word"], layout.codes[atoms] << layout.fields["shift"])
        return state

    def anchors(self, guard: Guard) -> list[int]:
        """Atoms of which one is among the pieces wherever the guard holds."""
        choices = (
            [self.atom(site, symbol) for symbol in held]
            for site, allowed in guard
            if self.background not in (held := allowed & self.domains[site]) and len(self.domains[site]) > 1
        )
        return min(choices, key=len, default=[self.outside])

    def index(self, listings: Sequence[tuple[int, int]], keys: int = 1) -> kernels.Index:
        """From pairs of an atom and a number, for so many sets of atoms end to end."""
        atoms, members = np.array(listings, np.uint32).reshape(-1, 2).T
        first = np.cumsum(np.bincount(atoms + np.int64(1), minlength=keys * self.atoms + 1), dtype=np.uint32)
        return kernels.Index(first, members[np.argsort(atoms, kind="stable")])

    def ground_rules(self, rules: Iterable[Rule]) -> kernels.GroundRules:
        accepts, images = SymbolTables(self.symbols), SymbolTables(self.symbols)
        spans, tests, effects = [(0, 0)], list[tuple[int, int]](), list[tuple[int, int, int]]()
        for rule in with_checks(rules):
            # Most cells hold the background, so a test that it fails ends the matter soonest.
            in_order = sorted(rule.guard, key=lambda test: self.background in test[1])
            tests += [(site, accepts.of_set(allowed)) for site, allowed in in_order]
            effects += [(site, site, images.of_constant(symbol)) for site, symbol in rule.writes]
            effects += [(site, source, images.of_map(mapping)) for site, source, mapping in rule.carries]
            spans.append((len(tests), len(effects)))
        return kernels.GroundRules(
            rules=np.array(spans, kernels.RULE),
            tests=np.array(tests, kernels.TEST),
            effects=np.array(effects, kernels.EFFECT),
            accepts=accepts.joined(np.uint8),
            images=images.joined(np.uint32),
        )

    def any_of(self, patterns: Iterable[Pattern]) -> Conditions:
        """Those that are only a guard become one clause, which takes the same time however many they are."""
        simple = [each for pattern in patterns if (each := pattern_within(pattern, self.domains))]
        guards = tuple(pattern.guard for pattern in simple if not pattern.counts and not pattern.clauses)
        together = [Pattern(clauses=(Clause(guards, 1, len(guards)),))] if guards else []
        return self.conditions(
            together + [pattern for pattern in simple if pattern.counts or pattern.clauses]
        )

    def conditions(self, patterns: Sequence[Pattern]) -> Conditions:
        clauses = [(number, clause) for number, each in enumerate(patterns) for clause in self._clauses(each)]
        guards = [(number, guard) for number, (_, clause) in enumerate(clauses) for guard in clause.guards]
        listings = [
            (atom, number) for number, (_, guard) in enumerate(guards) for atom in self.anchors(guard)
        ]
        most = len(guards) + 1  # any number past that is as good, and may not fit
        return Conditions(
            guards=self.ground_rules(Rule(guard, (), ()) for _, guard in guards),
            anchored=self.index(listings),
            clause_of=np.array([clause for clause, _ in guards], np.uint32),
            clauses=np.array(
                [(min(c.least, most), min(c.most, most), owner) for owner, c in clauses], CLAUSE
            ),
            length=len(patterns),
        )

    def _clauses(self, pattern: Pattern) -> list[Clause]:
        clauses = [Clause((pattern.guard,), 1, 1), *pattern.clauses]
        for symbol, count in pattern.counts:
            guards = (
                guard_within(((site, frozenset([symbol])),), self.domains)
                for site in range(len(self.domains))
            )
            clauses.append(Clause(tuple(guard for guard in guards if guard is not None), count, count))
        return clauses

    def _of_sites(self, packing: Packing) -> kernels.Layout:
        codes, field_of = np.zeros(self.atoms, np.uint64), np.zeros(len(self.domains), np.uint32)
        probes, atoms = [], list[int]()
        for number, site in enumerate(self.changing):
            field = packing.fields[site]
            probes.append(probe_of(field, len(atoms)))
            atoms += (own := [self.atom(site, symbol) for symbol in field.symbols])
            codes[own], field_of[site] = range(len(own)), number
        return self._layout(0, probes, atoms, codes, field_of)

    def _of_pieces(self, packing: PieceList) -> kernels.Layout:
        atoms = packing.atoms[:, 0] << self.shift | packing.atoms[:, 1]
        atoms[packing.none] = self.atom(self.outside_site + 1, self.background)
        codes = np.full(self.atoms, packing.none, np.uint64)
        codes[atoms] = np.arange(len(atoms))
        probes = [probe_of(field, 0) for field in packing.fields.fields]
        return self._layout(1, probes, atoms, codes, np.zeros(0, np.uint32))

    def _layout(
        self, lists_pieces: int, probes: list[Any], atoms: Any, codes: Array, field_of: Array
    ) -> kernels.Layout:
        fields, entries = np.array(probes, PROBE), np.array(atoms, np.uint32)
        return kernels.Layout(
            self.shift, self.background, self.outside, lists_pieces, fields, entries, codes, field_of
        )


def verdicts_for(conditions: Conditions) -> Verdicts:
    """With a last condition that always holds."""
    return Verdicts(np.empty(len(conditions.clauses), np.uint32), np.ones(conditions.length + 1, np.uint8))
