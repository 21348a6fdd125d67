"""A rewrite or a pattern that is not yet placed on a board, and the ground rules that it stands for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product, takewhile
from typing import NamedTuple

from .guards import SymbolSet
from .places import OUTSIDE, Place
from .rules import Carry, Domains, Rule, SymbolMap


class Take(NamedTuple):
    """What cell `source` of the left side holds, changed by `mapping` if there is one."""

    source: int
    mapping: SymbolMap | None = None

    def image(self, symbol: int) -> int:
        return symbol if self.mapping is None else self.mapping[symbol]


class Test(NamedTuple):
    by_mark: tuple[SymbolSet, ...]  # what the cell may hold, for each mark that the ground may have
    takes_outside: bool = False
    tie: Take | None = None  # it must hold this, as when a variable recurs

    @property
    def anywhere(self) -> SymbolSet:
        """What the cell may hold on some ground."""
        return frozenset[int]().union(*self.by_mark)


Effect = int | Take | None  # a symbol to write; or None, which leaves the cell alone


class Runs(NamedTuple):
    """Which term of each side is repeated."""

    left: int
    right: int


class Surface(NamedTuple):
    """What a stencil is laid on: each site's domain, and the mark under it."""

    domains: Domains
    marks: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Stencil:
    tests: tuple[Test, ...]  # row by row
    effects: tuple[Effect, ...]
    runs: Runs | None = None
    rows: int = 1
    _stretched: dict[int, Stencil] = field(default_factory=dict, repr=False)

    @property
    def shortest(self) -> int:
        return len(self.tests) - (self.runs is not None)

    @cached_property
    def overhang(self) -> tuple[int, int]:
        """How many cells may lie outside the board at each end."""
        may_be_outside = [test.takes_outside for test in self.stretched(0).tests]
        before, after = (len(list(takewhile(bool, may_be_outside[::step]))) for step in (1, -1))
        return before, after

    def may_lie_on(self, place: Place) -> bool:
        """As far as the edge of the board goes."""
        outside = [test for site, test in zip(place, self.tests, strict=True) if site == OUTSIDE]
        return len(outside) < len(place) and all(test.takes_outside for test in outside)

    def stretched(self, repeats: int) -> Stencil:
        """With its run written out so many times."""
        if self.runs is None:
            return self
        if repeats not in self._stretched:
            left, right = self.runs

            def moved(take: Take) -> Take:
                return take._replace(source=take.source + (repeats - 1) * (take.source > left))

            tests = [test._replace(tie=test.tie and moved(test.tie)) for test in self.tests]
            effects = [moved(effect) if isinstance(effect, Take) else effect for effect in self.effects]
            tests[left : left + 1] *= repeats
            effects[right : right + 1] *= repeats
            self._stretched[repeats] = Stencil(tuple(tests), tuple(effects))
        return self._stretched[repeats]

    def rules_at(self, place: Place, surface: Surface, like: Rule) -> Iterator[Rule]:
        """In their simplest form, and named and priced `like` that one. The run must be written out."""
        allowed: dict[int, SymbolSet] = {}
        for site, test, effect in zip(place, self.tests, self.effects, strict=True):
            if site == OUTSIDE:
                if not test.takes_outside or effect is not None:
                    return
            elif symbols := test.by_mark[surface.marks[site]] & surface.domains[site]:
                allowed[site] = symbols
            else:
                return
        if not allowed:  # all of it lies outside
            return

        writes, carries = self._effects_at(place)
        for guard in self._untied(allowed, place) if self._ties else [allowed]:
            rule = Rule(
                tuple(guard.items()), writes, carries, like.cost, like.name, like.naming, like.must_change
            )
            if (simple := rule.within(surface.domains)) is not None:
                yield simple

    def in_general(self) -> Rule:
        """On sites 0, 1, ... with any ground and no ties, so it applies wherever a real one does."""
        guard = tuple(enumerate(test.anywhere for test in self.tests))
        return Rule(guard, *self._effects_at(tuple(range(len(self.tests)))))

    def _effects_at(self, place: Place) -> tuple[tuple[tuple[int, int], ...], tuple[Carry, ...]]:
        writes, carries = [], []
        for site, effect in zip(place, self.effects, strict=True):
            if isinstance(effect, Take):
                carries.append(Carry(site, place[effect.source], effect.mapping))
            elif effect is not None:
                writes.append((site, effect))
        return tuple(writes), tuple(carries)

    @cached_property
    def _ties(self) -> list[tuple[int, Take]]:
        return [(cell, test.tie) for cell, test in enumerate(self.tests) if test.tie is not None]

    def _untied(self, allowed: dict[int, SymbolSet], place: Place) -> Iterator[dict[int, SymbolSet]]:
        """A guard for each value of the variables that recur."""
        sources = sorted({place[tie.source] for _, tie in self._ties})
        for values in product(*(sorted(allowed[site]) for site in sources)):
            held = dict(zip(sources, values, strict=True))
            held |= {place[cell]: tie.image(held[place[tie.source]]) for cell, tie in self._ties}
            yield allowed | {site: allowed[site] & {symbol} for site, symbol in held.items()}
