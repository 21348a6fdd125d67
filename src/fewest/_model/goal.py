"""Goals and conditions: whole positions, and patterns that leave sites open."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .guards import Guard, Matcher, State, SymbolSet, holds


@dataclass(frozen=True)
class Clause:
    """Of these guards, from `least` to `most` hold. That states "somewhere", "nowhere" and "so many"."""

    guards: tuple[Guard, ...]
    least: int
    most: int

    def holds(self, state: State) -> bool:
        return self.least <= len(self._matcher.passing(state)) <= self.most

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.guards)


class Pattern(NamedTuple):
    """The positions that pass a guard, hold exactly so many of each counted symbol, and meet the clauses.

    Only a `Game`'s engine reads clauses. An analysis that leaves them out sees a wider goal.
    """

    guard: Guard = ()
    counts: tuple[tuple[int, int], ...] = ()
    clauses: tuple[Clause, ...] = ()

    def matches(self, state: State) -> bool:
        if not holds(self.guard, state) or any(state.count(symbol) != n for symbol, n in self.counts):
            return False
        return not self.clauses or all(clause.holds(state) for clause in self.clauses)

    def choices(self, domains: Sequence[SymbolSet]) -> list[SymbolSet]:
        """What its guard lets each site hold."""
        guard = dict(self.guard)
        return [domain & guard.get(site, domain) for site, domain in enumerate(domains)]


class Goal(NamedTuple):
    """Any one of these states or patterns will do."""

    states: tuple[State, ...] = ()
    patterns: tuple[Pattern, ...] = ()

    def matches(self, state: State) -> bool:
        return state in self.states or any(pattern.matches(state) for pattern in self.patterns)

    @property
    def single_state(self) -> State | None:
        return self.states[0] if len(self.states) == 1 and not self.patterns else None

    @property
    def has_clauses(self) -> bool:
        return any(pattern.clauses for pattern in self.patterns)

    @property
    def as_patterns(self) -> tuple[Pattern, ...]:
        return (*(Pattern(exactly(state)) for state in self.states), *self.patterns)


def exactly(state: State) -> Guard:
    return tuple((site, frozenset([symbol])) for site, symbol in enumerate(state))
