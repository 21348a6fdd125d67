"""A state seen as *variables*, each of which is a sum of codes over the atoms that hold.

kind     its value is                                          is made for
piece    the place and form of a piece, or 0 while it is gone  symbols of which a state never holds two
site     what else the site holds                              each site that has a choice beside those
tally    how many of some tests pass                           each count in a goal or a condition

So a walker on 200 cells is one variable of 201 values, and a key that it may pick up is one of two.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from .._model.checkpoints import with_checks
from .._model.goal import Pattern
from .._model.guards import Guard, State, SymbolSet
from .._model.rules import Domains
from .operators import KEPT, Operators, Strand

_MOST_TRIES = 200  # sets of symbols, for one piece


class Variable(NamedTuple):
    codes: dict[int, dict[int, int]]  # by site and symbol. Any other atom has 0
    size: int
    is_tally: bool = False  # in any other, at most one atom that holds has a code above 0

    def code(self, site: int, symbol: int) -> int:
        return self.codes[site].get(symbol, 0) if site in self.codes else 0

    def value(self, state: State) -> int:
        return sum(codes.get(state[site], 0) for site, codes in self.codes.items())


class Count(NamedTuple):
    """From `least` to `most` of these tests pass."""

    tests: Guard
    least: int
    most: int


def as_counts(pattern: Pattern, domains: Domains) -> tuple[Guard, list[Count]]:
    """They hold wherever the pattern does. Whether a clause's guard on several sites passes is left open."""
    counts = []
    for symbol, count in pattern.counts:
        sites = (site for site, domain in enumerate(domains) if symbol in domain)
        counts.append(Count(tuple((site, frozenset([symbol])) for site in sites), count, count))
    for clause in pattern.clauses:
        tests = dict(guard[0] for guard in clause.guards if len(guard) == 1)
        counts.append(
            Count(tuple(tests.items()), clause.least - len(clause.guards) + len(tests), clause.most)
        )
    guard = {site: allowed & domains[site] for site, allowed in pattern.guard}
    for site, counted in (test for count in counts if not count.most for test in count.tests):
        guard[site] = guard.get(site, domains[site]) - counted
    telling = [each for each in counts if each.most and (each.least > 0 or each.most < len(each.tests))]
    return tuple(guard.items()), telling


class StateVariables:
    """They hold for all that is reached from any state with as many of each symbol as the start has."""

    def __init__(self, operators: Operators, start: State, counts: Iterable[Count]) -> None:
        self._operators, self._domains, self._held = operators, operators.domains, Counter(start)
        self._pieces = self._disjoint_pieces() if operators.has_pieces else []
        self._followed = frozenset[int]().union(*self._pieces)
        self._left_behind = self._most_left_behind() if self._pieces else {}
        sites = map(self._of_site, range(len(self._domains)))
        self.all = [*(each for each in sites if each.size > 1), *map(self._of_piece, self._pieces)]
        tallied = dict.fromkeys(count.tests for count in counts)
        self.tallies = {tests: number for number, tests in enumerate(tallied, len(self.all))}
        self.all += map(self._of_tally, tallied)

    def can_tell(self, guard: Guard) -> bool:
        """Whether it holds wherever each variable alone allows it."""
        return all(self._can_tell(site, allowed) for site, allowed in guard)

    def _can_tell(self, site: int, allowed: SymbolSet) -> bool:
        if not allowed & self._followed or self._left_behind.get(site) in allowed:
            return True
        return any(allowed <= piece for piece in self._pieces)

    def _of_site(self, site: int) -> Variable:
        """A piece counts as what it will leave behind."""
        seen_as = {symbol: symbol for symbol in sorted(self._domains[site])}
        seen_as |= dict.fromkeys(self._followed & self._domains[site], self._left_behind.get(site, -1))
        numbers = {seen: number for number, seen in enumerate(dict.fromkeys(seen_as.values()))}
        return Variable({site: {symbol: numbers[seen] for symbol, seen in seen_as.items()}}, len(numbers))

    def _of_piece(self, symbols: SymbolSet) -> Variable:
        codes: dict[int, dict[int, int]] = {}
        for code, (site, symbol) in enumerate(atoms := self._atoms(symbols), 1):
            codes.setdefault(site, {})[symbol] = code
        return Variable(codes, len(atoms) + 1)

    def _of_tally(self, tests: Guard) -> Variable:
        symbols, most = frozenset[int]().union(*(counted for _, counted in tests)), len(tests)
        if self._gaining(symbols) is None:
            most = min(most, self._count(symbols))
        return Variable({site: dict.fromkeys(counted, 1) for site, counted in tests}, most + 1, True)

    # Finding the pieces, as Helmert (2009) finds invariants

    def _disjoint_pieces(self) -> list[SymbolSet]:
        """The largest first. Those that overlap are joined if they can be."""
        symbols = sorted(frozenset[int]().union(*self._domains))
        found = {piece for symbol in with_checks(symbols) for piece in self._pieces_with(symbol)}
        chosen: list[SymbolSet] = []
        for piece in sorted(found, key=lambda piece: (-len(self._atoms(piece)), sorted(piece))):
            joined = piece.union(*(other for other in chosen if other & piece))
            if self._count(joined) == 1 and self._gaining(joined) is None:
                chosen = [*(other for other in chosen if not other & piece), joined]
        return [piece for piece in chosen if len(dict(self._atoms(piece))) > 1]

    def _pieces_with(self, symbol: int) -> Iterator[SymbolSet]:
        """Where an operator makes one of a set's symbols, one that it uses up must join the set."""
        for symbols in (waiting := [frozenset([symbol])]):
            if self._count(symbols) > 1:
                continue
            if (strands := self._gaining(symbols)) is None:
                yield symbols
            elif len(waiting) < _MOST_TRIES:
                larger = (symbols | each.held for each in strands if len(each.held) == 1)
                waiting += [each for each in larger if each not in waiting]

    def _gaining(self, symbols: SymbolSet) -> tuple[Strand, ...] | None:
        """Some operator that may leave more of these symbols than it found."""

        def gain(strand: Strand) -> int:
            return max(after - before for before, after in strand.sums(lambda _, each: each in symbols))

        return next((shape for shape in with_checks(self._shapes) if sum(map(gain, shape)) > 0), None)

    @cached_property
    def _shapes(self) -> list[tuple[Strand, ...]]:
        """What operators change, wherever they do it."""
        shapes = (
            tuple(
                Strand(0, held, written, tuple(carry._replace(site=0, source=0) for carry in carries), jots)
                for _, held, written, carries, jots in operator.strands
                if written != KEPT or carries or jots
            )
            for operator in with_checks(self._operators.moves + self._operators.free)
        )
        return list(dict.fromkeys(shapes))

    def _most_left_behind(self) -> dict[int, int]:
        """By site: what a piece most often leaves there; or else what the start has most of."""
        strands = (strand for each in self._operators.moves + self._operators.free for strand in each.strands)
        left = Counter((each.site, each.written) for each in strands if each.held <= self._followed)

        def likeliest(site: int) -> int:
            others = sorted(self._domains[site] - self._followed)
            return max(others, key=lambda symbol: (left[site, symbol], self._held[symbol]), default=-1)

        return {site: likeliest(site) for site in range(len(self._domains))}

    def _count(self, symbols: SymbolSet) -> int:
        return sum(self._held[symbol] for symbol in symbols)

    def _atoms(self, symbols: SymbolSet) -> list[tuple[int, int]]:
        return [
            (site, each) for site, domain in enumerate(self._domains) for each in sorted(domain & symbols)
        ]
