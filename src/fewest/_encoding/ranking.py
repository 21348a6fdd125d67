"""A collision-free rank for every state: `row * width + column`.

The *row* is the state with some detail blanked out; the *column* is that detail, site by site:

    state    3 7 1 5 2 6 4          row    * 7 * 5 * 6 *      one of the rows that the rules can reach
                                    column 3   1   2   4      one of the 4! orders of the hidden pieces

A move takes a row to one other row and shuffles all of its columns alike. So a search needs no arithmetic
on states at all, only two small tables, and works through a row while it is in the cache.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import factorial, prod
from typing import NamedTuple

import numpy as np

from .._analysis.abstraction import Abstraction
from .._analysis.pieces import Structure
from .._model.rules import Domains, Rule, Rules
from .._native.arrays import Array
from .._runtime import thresholds
from .packing import Packing
from .state_set import StateSet

_GREATEST_WIDTH = 50_000  # columns are numbered in 16 bits
_USUAL_ROWS = 200_000
_MOST_HOLES = 12


class Split(NamedTuple):
    """What goes in the row and what in the column."""

    rows: Abstraction
    column_values: tuple[dict[int, int], ...]  # by site, then by symbol; only for hidden symbols
    columns: Array  # [column, hole], in order
    fixed_sites: tuple[int, ...] | None  # the holes, if they are sites; None if they travel with pieces


def choose_split(structure: Structure, census: Counter[int], in_rows: frozenset[int] = frozenset()) -> Split:
    """Hide pieces that no rule tells apart, or else sites that exchange nothing with the rest.

    The pieces `in_rows` are never hidden.
    """
    states = structure.arrangements(census)
    width = thresholds.USUAL_WIDTH if states < thresholds.USUAL_WIDTH * _USUAL_ROWS else _GREATEST_WIDTH
    candidates = _anonymous_pieces(structure, [piece for piece in census if piece not in in_rows])
    splits = [_piece_split(structure, census, pieces, width) for pieces in candidates]
    return max([*splits, _site_split(structure, in_rows, width)], key=lambda split: len(split.columns))


def _anonymous_pieces(structure: Structure, among: list[int]) -> Iterator[list[int]]:
    """Sets of pieces that every guard and domain treats alike, and that no rule writes by name."""
    rules = structure.rules
    tests = {(structure.orbit_of[site], domain) for site, domain in enumerate(rules.domains)}
    for guard in (*rules.avoid, *(rule.guard for rule in rules.rules)):
        tests.update((structure.orbit_of[site], allowed) for site, allowed in guard)
    written = {structure.piece_at[site][symbol] for rule in rules.rules for site, symbol in rule.writes}
    alike: dict[object, list[int]] = {}
    for piece in sorted(structure.conserved.intersection(among) - written):
        orbit, symbols = structure.pieces[piece]
        if structure.orbits[orbit].twists:
            verdicts = tuple(
                symbol in allowed for where, allowed in tests if where == orbit for symbol in symbols
            )
            alike.setdefault((orbit, len(symbols), verdicts), []).append(piece)
    return (pieces for pieces in alike.values() if len(pieces) > 1)


def _piece_split(structure: Structure, census: Counter[int], candidates: list[int], width: int) -> Split:
    hidden: list[int] = []
    for piece in sorted(candidates, key=census.__getitem__):
        counts = [census[each] for each in (*hidden, piece)]
        if sum(counts) <= _MOST_HOLES and factorial(sum(counts)) // prod(map(factorial, counts)) <= width:
            hidden.append(piece)
    stand_in, value_of = {}, {}
    for value, piece in enumerate(hidden):
        for symbol, first in zip(
            structure.pieces[piece].symbols, structure.pieces[hidden[0]].symbols, strict=True
        ):
            stand_in[symbol], value_of[symbol] = first, value
    inside = [orbit == structure.pieces[candidates[0]].orbit for orbit in structure.orbit_of]
    rows = (
        {symbol: stand_in.get(symbol, symbol) if here else symbol for symbol in pieces}
        for here, pieces in zip(inside, structure.piece_at, strict=True)
    )
    values = tuple(value_of if here else {} for here in inside)
    return Split(Abstraction(rows), values, _orders([census[piece] for piece in hidden]), None)


def _orders(counts: list[int]) -> Array:
    """Every order of a multiset, sorted."""
    orders, left = np.zeros((1, 0), np.uint16), np.array([counts], np.int8)
    for _ in range(sum(counts)):
        prefix, value = np.nonzero(left)
        orders, left = np.column_stack([orders[prefix], value.astype(np.uint16)]), left[prefix]
        left[np.arange(len(left)), value] -= 1
    return orders


def _site_split(structure: Structure, in_rows: frozenset[int], width: int) -> Split:
    domains, sites = structure.rules.domains, list[int]()
    for orbit in structure.orbits if not structure.rules.avoid else ():
        changing = [site for site in orbit.sites if len(domains[site]) > 1]
        fits = prod(len(domains[site]) for site in sites + changing) <= width
        if fits and in_rows.isdisjoint(orbit.piece_of.values()):
            sites = sorted(sites + changing)
    rows = (
        dict.fromkeys(pieces, min(pieces)) if site in sites else {symbol: symbol for symbol in pieces}
        for site, pieces in enumerate(structure.piece_at)
    )
    values = tuple(
        {symbol: code for code, symbol in enumerate(sorted(domain))} if site in sites else {}
        for site, domain in enumerate(domains)
    )
    shape = [len(domains[site]) for site in sites]
    columns = np.indices(shape, np.uint16).reshape(len(sites), prod(shape)).T
    return Split(Abstraction(rows), values, columns, tuple(sites))


@dataclass(frozen=True)
class Ranking:
    """Plain arrays, so that a table file can hold its own ranking."""

    domains: Domains
    row_symbols: Array  # [site, symbol]
    column_values: Array  # [site, symbol], or -1
    rows: StateSet
    columns: Array

    @classmethod
    def of(cls, rules: Rules, split: Split, rows: StateSet) -> Ranking:
        row_symbols, values = (
            np.full((len(rules.domains), len(rules.symbols)), -1, np.int16) for _ in range(2)
        )
        for site, domain in enumerate(rules.domains):
            for symbol in domain:
                row_symbols[site, symbol] = split.rows.stand_ins[site][symbol]
                values[site, symbol] = split.column_values[site].get(symbol, -1)
        return cls(rules.domains, row_symbols, values, rows, split.columns)

    @property
    def width(self) -> int:
        return len(self.columns)

    def __len__(self) -> int:
        return len(self.rows) * self.width

    def ranks(self, symbols: Array) -> Array:
        """The rank of each row of symbols, or -1 for a state that has none."""
        sites, ranks = np.arange(symbols.shape[1]), np.full(len(symbols), -1)
        row_symbols, values = self.row_symbols[sites, symbols], self.column_values[sites, symbols]
        valid = (row_symbols >= 0).all(axis=1) & ((values >= 0).sum(axis=1) == self.columns.shape[1])
        rows = self.rows.indices(self._row_packing.pack_array(row_symbols[valid]))
        values = values[valid]
        columns = self.column_indices(values[values >= 0].reshape(len(values), self.columns.shape[1]))
        ranks[valid] = np.where((rows >= 0) & (columns >= 0), rows * self.width + columns, -1)
        return ranks

    def symbols(self, ranks: Array) -> Array:
        rows, columns = np.divmod(ranks, self.width)
        row_symbols = self._row_packing.unpack_array(self.rows.states[rows])
        values = np.full(row_symbols.shape, -1)
        values[self.is_hole[np.arange(len(self.domains)), row_symbols]] = self.columns[columns].ravel()
        return np.asarray(self._symbol_of[np.arange(len(self.domains)), row_symbols, values])

    def rows_holding(self, wanted: Array) -> Array:
        """[site, row] -> whether its symbol there is one of `wanted[site, row symbol]`"""
        return self._row_packing.holding(self.rows.states, wanted)

    @cached_property
    def is_hole(self) -> Array:
        """[site, row symbol]"""
        return np.asarray(self._symbol_of[:, :, -1] < 0)

    def column_indices(self, values: Array) -> Array:
        return self._column_codes.indices((values @ self._radices)[:, None])

    @cached_property
    def _radices(self) -> Array:
        bases = self.columns.max(axis=0, initial=0).astype(np.int64) + 1
        return np.cumprod([1, *bases[::-1]])[-2::-1] if len(bases) else bases

    @cached_property
    def _column_codes(self) -> StateSet:
        return StateSet((self.columns @ self._radices)[:, None], is_sorted=True)

    @cached_property
    def _row_packing(self) -> Packing:
        return Packing(tuple(frozenset(row[row >= 0].tolist()) for row in self.row_symbols))

    @cached_property
    def _symbol_of(self) -> Array:
        """[site, row symbol, column value or -1]"""
        table = np.full((*self.row_symbols.shape, self.column_values.max() + 2), -1, np.int16)
        sites, symbols = np.nonzero(self.row_symbols >= 0)
        table[sites, self.row_symbols[sites, symbols], self.column_values[sites, symbols]] = symbols
        return table


class Shuffles:
    """The distinct things that rules do to columns, as maps. Number 0 changes nothing."""

    def __init__(self, ranking: Ranking, split: Split) -> None:
        self._ranking, self._split = ranking, split
        self._numbers: dict[bytes, int] = {}
        self.maps: list[Array] = []  # `width` stands for an illegal move
        self._number(np.arange(ranking.width))
        self._by_order: dict[bytes, int] = {}
        if split.fixed_sites is None:
            self._holes = ranking.rows_holding(ranking.is_hole)
            # [site, row] -> | the holes up to this site | whether it is one |
            self._marks = self._holes.astype(np.uint8)
            for site in range(1, len(self._marks)):
                self._marks[site] += self._marks[site - 1]
            self._marks = self._marks << 1 | self._holes

    def numbers(self, rule: Rule, rows: Array) -> Array:
        """What the rule does to the columns of each of these rows."""
        if self._split.fixed_sites is not None:
            return np.full(len(rows), self._number(self._rewritten(rule, self._split.fixed_sites)))
        kinds, examples = self._alike_on(rule.touched_sites, rows)
        before = self._holes[:, examples].T
        sources = np.arange(before.shape[1])
        sources[[carry.site for carry in rule.carries]] = [carry.source for carry in rule.carries]
        after = before[:, sources]
        after[:, [site for site, _ in rule.writes]] = False
        orders = (before.cumsum(axis=1, dtype=np.int8) - 1)[:, sources][after].reshape(len(before), -1)
        keys = orders @ (_MOST_HOLES ** np.arange(orders.shape[1]))
        _, first, order_of = np.unique(keys, return_index=True, return_inverse=True)
        return np.array([self._reordering(order) for order in orders[first]])[order_of][kinds]

    def _alike_on(self, sites: Iterable[int], rows: Array) -> tuple[Array, Array]:
        """Sort rows into kinds by their marks on these sites, and give a row of each kind.

        Holes on the other sites keep their order, so a rule does the same to all rows of a kind.
        """
        kinds = np.zeros(len(rows), np.int64)
        for site in sites:
            kinds = kinds * 2 * (_MOST_HOLES + 1) + self._marks[site].take(rows)
            kinds = ((np.bincount(kinds) > 0).cumsum() - 1).take(kinds)
        examples = np.empty(kinds.max() + 1, rows.dtype)
        examples[kinds] = rows
        return kinds, examples

    def _reordering(self, order: Array) -> int:
        if (key := order.tobytes()) not in self._by_order:
            self._by_order[key] = self._number(self._ranking.column_indices(self._ranking.columns[:, order]))
        return self._by_order[key]

    def _rewritten(self, rule: Rule, sites: tuple[int, ...]) -> Array:
        ranking, hole = self._ranking, {site: index for index, site in enumerate(sites)}
        held = {
            site: np.array(sorted(ranking.domains[site]))[ranking.columns[:, hole[site]]] for site in sites
        }
        legal, after = np.ones(ranking.width, bool), ranking.columns.astype(np.int64)
        for site, allowed in rule.guard:
            if site in hole:
                legal &= np.isin(held[site], list(allowed))
        for site, symbol in rule.writes:
            if site in hole:
                after[:, hole[site]] = ranking.column_values[site, symbol]
        for site, source, mapping in rule.carries:
            if site in hole:
                symbols = held[source] if mapping is None else np.array(mapping)[held[source]]
                after[:, hole[site]] = ranking.column_values[site, symbols]
        return np.where(legal, ranking.column_indices(after), ranking.width)

    def _number(self, mapping: Array) -> int:
        mapping = mapping.astype(np.uint16)
        number = self._numbers.setdefault(mapping.tobytes(), len(self.maps))
        if number == len(self.maps):
            self.maps.append(mapping)
        return number


def can_be_ranked(rules: Rules) -> bool:
    return (
        len(rules.rules) <= thresholds.MOST_RANKED_RULES
        and len(rules.domains) <= thresholds.MOST_RANKED_SITES
    )
