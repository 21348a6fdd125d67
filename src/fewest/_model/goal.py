"""Goals: whole positions, and patterns that leave sites open."""

from __future__ import annotations

from typing import NamedTuple

from .rules import Guard, State, holds


class Pattern(NamedTuple):
    """The positions that pass a guard and hold exactly so many of each counted symbol."""

    guard: Guard = ()
    counts: tuple[tuple[int, int], ...] = ()

    def matches(self, state: State) -> bool:
        return holds(self.guard, state) and all(state.count(symbol) == n for symbol, n in self.counts)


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
    def as_patterns(self) -> tuple[Pattern, ...]:
        return (*(Pattern(exactly(state)) for state in self.states), *self.patterns)


def exactly(state: State) -> Guard:
    return tuple((site, frozenset([symbol])) for site, symbol in enumerate(state))
