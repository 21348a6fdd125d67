"""Proofs that no goal can be reached, and the derived structure, in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from .._model.checkpoints import with_checks
from .._model.goal import Goal, Pattern
from .._model.guards import State
from .._model.pictured import Stuck
from .._model.rules import only
from .analysis import Analysis
from .invariants import Invariant
from .narrowing import is_within
from .pieces import Structure

SiteNames = Callable[[int], str]
_MOST_GOAL_STATES = 64


def why_unreachable(analysis: Analysis, start: State, goal: Goal, name: SiteNames) -> str | None:
    """A reason why no goal can be reached, if one is known. The rules must be narrowed to hold the start."""
    prover = _Prover(analysis, start, name)
    reasons = []
    for reason in chain(
        map(prover.against_state, with_checks(goal.states)), map(prover.against_pattern, goal.patterns)
    ):
        if reason is None:
            return None
        reasons.append(reason)
    return reasons[0] if reasons else "no position on this board and its ground fits the goal"


class _Prover:
    def __init__(self, analysis: Analysis, start: State, name: SiteNames) -> None:
        self.analysis, self.structure, self.rules = analysis, analysis.structure, analysis.rules
        self.start, self.name, self.census = start, name, analysis.structure.census(start)

    def against_state(self, goal: State) -> str | None:
        if not is_within(goal, self.rules.domains):
            return self._out_of_reach([frozenset([symbol]) for symbol in goal])
        if self.rules.forbids(goal):
            return "the goal is a forbidden position"
        census = self.structure.census(goal)
        if census != self.census and (reason := self._miscount(census, census)):
            return reason
        for invariant in self.analysis.invariants(self.start):
            if invariant.value(self.structure, self.start) != invariant.value(self.structure, goal):
                what = describe_invariant(self.structure, invariant, self.name)
                return f"no move changes {what}, and the start and the goal differ in it"
        return None

    def against_pattern(self, pattern: Pattern) -> str | None:
        guard = dict(pattern.guard)
        wanted = [guard.get(site, domain) for site, domain in enumerate(self.rules.domains)]
        if reason := self._out_of_reach(wanted):
            return reason
        possible = [
            {pieces[symbol] for symbol in symbols & domain}
            for pieces, symbols, domain in zip(
                self.structure.piece_at, wanted, self.rules.domains, strict=True
            )
        ]
        least = Counter(min(pieces) for pieces in possible if len(pieces) == 1)
        most = Counter(piece for pieces in possible for piece in pieces)
        if reason := self._miscount(least, most) or self._against_counts(pattern):
            return reason
        # With nothing to hold against a state that has the start's pieces, one such state settles it.
        cap = _MOST_GOAL_STATES if self.rules.avoid or self.analysis.invariants(self.start) else 1
        states = self.analysis.goal_states(Goal(patterns=(pattern,)), self.start, cap)
        reasons = [self.against_state(state) for state in states or ()]
        if states is None or None in reasons:
            return None
        return reasons[0] if reasons else "no allowed position with the start's pieces fits the goal"

    def _out_of_reach(self, wanted: Sequence[frozenset[int]]) -> str | None:
        anywhere = frozenset().union(*set(self.rules.domains))
        for symbols in filter(anywhere.isdisjoint, wanted):
            return f"the start has no {self.rules.symbols[min(symbols)]}, and from it no move makes one"
        for site, (symbols, domain) in enumerate(zip(wanted, self.rules.domains, strict=True)):
            if symbols.isdisjoint(domain):
                reason = f"no moves can bring {self.rules.symbols[min(symbols)]} to site {self.name(site)}"
                if len(domain) > 1:
                    return reason
                return Stuck.at(site, self.rules.symbols[only(domain)], reason)
        return None

    def _miscount(self, least: Counter[int], most: Counter[int]) -> str | None:
        for piece in sorted(self.census.keys() | least.keys()):
            have = self.census[piece]
            if have < least[piece] and piece not in self.structure.may_grow:
                change, need = "raises", least[piece]
            elif have > most[piece] and piece not in self.structure.may_shrink:
                change, need = "lowers", most[piece]
            else:
                continue
            orbit, symbols = self.structure.pieces[piece]
            where = _where(self.structure, [orbit], self.name)
            what = f"the count of {self.rules.symbols[symbols[0]]}{where}"
            return f"no move that can be made {change} {what}: the start has {have} and the goal {need}"
        return None

    def _against_counts(self, pattern: Pattern) -> str | None:
        for symbol, need in pattern.counts:
            pieces = {orbit.piece_of[symbol] for orbit in self.structure.orbits if symbol in orbit.piece_of}
            have = sum(self.census[piece] for piece in pieces)
            plain = all(len(self.structure.pieces[piece].symbols) == 1 for piece in pieces)
            too_few = have < need and pieces.isdisjoint(self.structure.may_grow)
            if too_few or (plain and have > need and pieces.isdisjoint(self.structure.may_shrink)):
                return f"no moves take the count of {self.rules.symbols[symbol]} from {have} to {need}"
        return None


def describe_invariant(structure: Structure, invariant: Invariant, name: SiteNames) -> str:
    def orbits(kind: str) -> list[int]:
        return [feature.subject for feature, _ in invariant.terms if feature.kind == kind]

    parts = []
    if parities := orbits("parity"):
        parts.append(f"the parity of the arrangement{_where(structure, parities, name)}")
    if twists := orbits("twist"):
        weighted = len({weight for feature, weight in invariant.terms if feature.kind == "twist"}) > 1
        total = "a weighted sum" if weighted else "the sum"
        parts.append(f"{total} of the twists{_where(structure, twists, name)} modulo {invariant.modulus}")
    if places := orbits("place"):
        blank = structure.rules.symbols[structure.pieces[places[0]].symbols[0]]
        parts.append(f"the colour of the site that holds {blank}")
    return " combined with ".join(parts)


def _where(structure: Structure, orbits: Iterable[int], name: SiteNames) -> str:
    sites = sorted(site for orbit in orbits for site in structure.orbits[orbit].sites)
    changing = sum(len(domain) > 1 for domain in structure.rules.domains)
    return "" if len(sites) >= changing else f" on {describe_sites(sites, name)}"


def describe_sites(sites: Sequence[int], name: SiteNames) -> str:
    if len(sites) == 1:
        return f"site {name(sites[0])}"
    if sites[-1] - sites[0] == len(sites) - 1:
        return f"sites {name(sites[0])} to {name(sites[-1])}"
    return f"sites {' '.join(map(name, sites[:16]))}{' ...' * (len(sites) > 16)}"
