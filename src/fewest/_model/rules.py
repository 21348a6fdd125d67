"""The one model: sites hold symbols, and a rule has a guard and effects.

Sites and symbols are numbers from 0 here; names belong to the notation.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .checkpoints import with_checks
from .guards import Guard, Matcher, State, SymbolSet, holds

Domains = tuple[SymbolSet, ...]
SymbolMap = tuple[int, ...]


def only(symbols: SymbolSet) -> int:
    (symbol,) = symbols
    return symbol


class Carry(NamedTuple):
    """`site` gets what `source` held, changed by `mapping` if there is one."""

    site: int
    source: int
    mapping: SymbolMap | None = None

    def image(self, symbol: int) -> int:
        return symbol if self.mapping is None else self.mapping[symbol]

    def images(self, symbols: SymbolSet) -> SymbolSet:
        return symbols if self.mapping is None else frozenset(map(self.mapping.__getitem__, symbols))


class Naming(NamedTuple):
    """For a move whose name depends on the position."""

    place: tuple[int, ...]  # the sites that it covers, in the pattern's order
    is_letter: bool = False  # then its place is added only where the name alone would be ambiguous
    by_changes: bool = False  # its ends are the first and the last site that it changes


class Rule(NamedTuple):
    """Where the guard holds, all writes and carries happen at once. A move is the rules of one name."""

    guard: Guard
    writes: tuple[tuple[int, int], ...]
    carries: tuple[Carry, ...]
    cost: int = 1
    name: str = ""
    naming: Naming | None = None
    must_change: bool = False  # true of a rewrite. A turn of pieces that look alike is still a move

    def applies(self, state: State) -> bool:
        return holds(self.guard, state)

    def changes(self, state: Sequence[int]) -> dict[int, int]:
        """The new symbol of each site that it would change."""
        written = [*self.writes, *((carry.site, carry.image(state[carry.source])) for carry in self.carries)]
        return {site: symbol for site, symbol in written if symbol != state[site]}

    def apply(self, state: State) -> State:
        after = list(state)
        for site, symbol in self.writes:
            after[site] = symbol
        for site, source, mapping in self.carries:
            after[site] = state[source] if mapping is None else mapping[state[source]]
        return tuple(after)

    @property
    def changed_sites(self) -> list[int]:
        return [site for site, _ in self.writes] + [carry.site for carry in self.carries]

    @property
    def touched_sites(self) -> set[int]:
        tested = (site for site, _ in self.guard)
        return {*tested, *self.changed_sites, *(carry.source for carry in self.carries)}

    @property
    def only_permutes(self) -> bool:
        """The rule is always allowed, and its sites only exchange what they hold, twisted or not."""
        return (
            not self.guard
            and not self.writes
            and {carry.source for carry in self.carries} == {*self.changed_sites}
        )

    @property
    def behaviour(self) -> tuple[Guard, tuple[tuple[int, int], ...], tuple[Carry, ...]]:
        """What the rule does, whatever it is called and costs."""
        return self.guard, self.writes, self.carries

    def within(self, domains: Sequence[SymbolSet]) -> Rule | None:
        """The simplest form of this rule for states inside `domains`; None if it cannot apply there."""
        allowed = {site: each if each is domains[site] else each & domains[site] for site, each in self.guard}
        for carry in self.carries:
            sources, room = allowed.get(carry.source, domains[carry.source]), domains[carry.site]
            if (images := carry.images(sources)) is not room and not images <= room:
                sources = frozenset(symbol for symbol in sources if carry.image(symbol) in room)
            allowed[carry.source] = sources
        if not all(allowed.values()) or any(symbol not in domains[site] for site, symbol in self.writes):
            return None

        writes, carries = list(self.writes), []
        for carry in self.carries:
            sources = allowed[carry.source]
            if carry.mapping is not None and all(carry.mapping[symbol] == symbol for symbol in sources):
                carry = carry._replace(mapping=None)
            if len(images := carry.images(sources)) == 1:
                writes.append((carry.site, only(images)))
            elif carry.site != carry.source or carry.mapping is not None:
                carries.append(carry)
        return Rule(
            tuple(sorted(test for test in allowed.items() if len(test[1]) < len(domains[test[0]]))),
            tuple(sorted(put for put in writes if allowed.get(put[0], domains[put[0]]) != {put[1]})),
            tuple(sorted(carries)),
            self.cost,
            self.name,
            self.naming,
            self.must_change,
        )


def rules_within(rules: Iterable[Rule], domains: Domains) -> tuple[Rule, ...]:
    return tuple(simple for rule in with_checks(rules) if (simple := rule.within(domains)) is not None)


@dataclass(frozen=True, eq=False)
class Rules:
    """A state space: what each site may hold, the rules in move order, and the forbidden positions."""

    symbols: tuple[str, ...]
    domains: Domains
    rules: tuple[Rule, ...]
    avoid: tuple[Guard, ...] = ()
    has_free_moves: bool = False  # as the puzzle states them, even if none of those fits this board

    @property
    def move_rules(self) -> tuple[Rule, ...]:
        return self.rules

    @cached_property
    def has_costs(self) -> bool:
        return self.has_free_moves or any(rule.cost != 1 for rule in self.rules)

    def forbids(self, state: State) -> bool:
        return any(holds(guard, state) for guard in self.avoid)

    def successors(self, state: State) -> Iterator[tuple[Rule, State]]:
        """The legal moves from a state, in move order."""
        for index in self._matcher.passing(state):
            rule = self.rules[index]
            after = rule.apply(state)
            if not (self.avoid and self.forbids(after)):
                yield rule, after

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(rule.guard for rule in self.rules)
