"""Abstractions: the same rules over merged symbols. Every path survives, so distances only shrink."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from .._model.checkpoints import with_checks
from .._model.goal import Goal, Pattern
from .._model.guards import Guard, State, SymbolSet
from .._model.rules import Carry, Domains, Rule, Rules
from .pieces import Structure


class Abstraction:
    """For each site, the symbol that stands for each symbol. Sites of one orbit merge alike."""

    def __init__(self, stand_ins: Iterable[dict[int, int]]) -> None:
        self.stand_ins = tuple(stand_ins)

    def state(self, state: State) -> State:
        return tuple(map(dict.__getitem__, self.stand_ins, state))

    def symbols(self, site: int, symbols: Iterable[int]) -> frozenset[int]:
        return frozenset(self.stand_ins[site][symbol] for symbol in symbols if symbol in self.stand_ins[site])

    def guard(self, guard: Guard) -> Guard:
        return tuple((site, self.symbols(site, allowed)) for site, allowed in guard)

    def goal(self, goal: Goal) -> Goal:
        """Counts are dropped, which only widens the goal."""
        return Goal(
            patterns=tuple({Pattern(self.guard(pattern.guard)): None for pattern in goal.as_patterns})
        )

    def rules(self, rules: Rules, *, keep_avoid: bool = False) -> Rules:
        """The rules keep their numbers, even those that now do nothing."""
        domains = tuple(self.symbols(site, domain) for site, domain in enumerate(rules.domains))
        merged = [self._rule(rule, rules.domains).within(domains) for rule in with_checks(rules.rules)]
        assert None not in merged, "the image of a rule that can apply can apply"
        avoid = tuple(map(self.guard, rules.avoid)) if keep_avoid else ()
        return Rules(rules.symbols, domains, tuple(filter(None, merged)), avoid)

    def _rule(self, rule: Rule, domains: Domains) -> Rule:
        writes = tuple((site, self.stand_ins[site][symbol]) for site, symbol in rule.writes)
        guard = dict(rule.guard)
        carries = tuple(
            self._carry(each, guard.get(each.source, domains[each.source])) for each in rule.carries
        )
        return Rule(self.guard(rule.guard), writes, carries, rule.cost, rule.name)

    def _carry(self, carry: Carry, held: SymbolSet) -> Carry:
        if carry.mapping is None:
            return carry
        stand_in = self.stand_ins[carry.site]
        mapping = [stand_in.get(image, image) for image in carry.mapping]
        # A stand-in goes where the symbols that it stands for go. Its own image says nothing, since it may
        # itself never be on this site.
        for symbol in held:
            mapping[stand_in[symbol]] = stand_in[carry.mapping[symbol]]
        return carry._replace(mapping=tuple(mapping))


def telling_apart(structure: Structure, pieces: Collection[int]) -> Abstraction:
    """Keep these pieces, and merge all others in each orbit into one symbol."""
    by_orbit = []
    for orbit in structure.orbits:
        other = min((symbol for symbol, piece in orbit.piece_of.items() if piece not in pieces), default=-1)
        stand_ins = {symbol: symbol if piece in pieces else other for symbol, piece in orbit.piece_of.items()}
        if structure.permutes(orbit) and len(set(orbit.piece_of.values())) == len(stand_ins):
            stand_ins = _renamed(stand_ins, other, structure.filler)
        by_orbit.append(stand_ins)
    return Abstraction(by_orbit[orbit] for orbit in structure.orbit_of)


def _renamed(stand_ins: dict[int, int], other: int, filler: int | None) -> dict[int, int]:
    """Use the first symbols. Then any other choice of pieces gives the same rules, unless these name them."""
    in_use = sorted(set(stand_ins.values()) - {filler}, key=lambda symbol: (symbol == other, symbol))
    names = dict(zip(in_use, sorted(stand_ins.keys() - {filler}), strict=False))
    return {symbol: names.get(stand_in, stand_in) for symbol, stand_in in stand_ins.items()}
