"""The positions of a level that hold the same pieces as one of them, wherever those stand."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, pairwise, product
from math import factorial, prod
from typing import Any

from .._model.game import AnyRules, Game
from .._model.guards import State
from .._model.places import OUTSIDE
from .._model.rules import Rules
from .analysis import Analysis
from .games import GameAnalysis
from .narrowing import is_within
from .pieces import Structure, components


class Rearrangements:
    """A piece stays in its part of the board, at any twist. Sites that nothing travels to are one part."""

    def __init__(
        self, analysis: Analysis | GameAnalysis, like: State, *, only_conserved: bool = False
    ) -> None:
        """With `only_conserved`, whatever plain rules can change on a site is drawn afresh too."""
        self._only_conserved = only_conserved
        self._rules = rules = analysis.rules
        self._like = like
        self._twists: dict[tuple[int, int], tuple[int, ...]] = {}  # by site and symbol
        regions = (
            self._orbits(analysis.structure) if isinstance(analysis, Analysis) else _regions(analysis.rules)
        )
        lone = [site for site, *others in regions if not others and len(rules.domains[site]) > 1]
        self.parts = [part for part in [*regions, lone] if len(part) > 1]
        if only_conserved:
            self.parts = regions
        self._fixed = sorted(set(range(len(like))).difference(*self.parts))
        self._census = self._census_of(like)

    def __contains__(self, state: Any) -> bool:
        """One that consequences would change at once is left out."""
        rules = self._rules
        if not is_within(state, rules.domains) or self._census_of(state) != self._census:
            return False
        is_settled = isinstance(rules, Rules) or not any(each.changes(state) for each in rules.after)
        return is_settled and not rules.forbids(state)

    def listed(self, most: int) -> list[State] | None:
        """None if there may be more."""
        held = [Counter(self._like[site] for site in part) for part in self.parts]
        orders = (factorial(each.total()) // prod(map(factorial, each.values())) for each in held)
        if self._twists or prod(orders) > most:
            return None
        sites = list(chain(*self.parts))
        states = (self._with(sites, list(chain(*each))) for each in product(*map(_orders, held)))
        return [state for state in states if state in self]

    def shuffled(self, generator: random.Random) -> State:
        """Uniformly; but it may not be one of them."""
        sources = [source for part in self.parts for source in generator.sample(part, len(part))]
        return self._with(
            list(chain(*self.parts)), [generator.choice(self._piece(self._like, s)) for s in sources]
        )

    def _orbits(self, structure: Structure) -> list[list[int]]:
        for orbit in structure.orbits:
            loose = tuple(
                symbol for symbol, piece in orbit.piece_of.items() if piece not in structure.conserved
            )
            for symbol, piece in (
                orbit.piece_of.items() if len(orbit.sites) > 1 or self._only_conserved else ()
            ):
                twists = (
                    loose if self._only_conserved and symbol in loose else structure.pieces[piece].symbols
                )
                if len(twists) > 1:
                    self._twists |= {(site, symbol): twists for site in orbit.sites}
        return [list(orbit.sites) for orbit in structure.orbits]

    def _piece(self, state: State, site: int) -> tuple[int, ...]:
        return self._twists.get((site, state[site])) or (state[site],)

    def _census_of(self, state: State) -> list[object]:
        return [
            [state[site] for site in self._fixed],
            *(sorted(self._piece(state, s) for s in p) for p in self.parts),
        ]

    def _with(self, sites: Sequence[int], symbols: Sequence[int]) -> State:
        state = list(self._like)
        for site, symbol in zip(sites, symbols, strict=True):
            state[site] = symbol
        return tuple(state)


def mover_in(rules: AnyRules, floor: int) -> int | None:
    """The one piece that every move needs, if there is just one."""
    game = rules if isinstance(rules, Game) else Game.of(rules)
    needs = []
    for rule, _, ray, _ in game.actions:
        tests = (
            [test.anywhere for test in ray.stencil.stretched(0).tests] if ray else dict(rule.guard).values()
        )
        needs.append({min(symbols) for symbols in tests if len(symbols) == 1} - {floor})
    shared = set.intersection(*needs) if needs else set()
    return shared.pop() if len(shared) == 1 else None


def _regions(game: Game) -> list[list[int]]:
    """Sites that change together, or lie on one ray with no wall between them."""
    rules = [*game.move_rules, *(rule for each in game.consequences for rule in each.rules)]
    lines = {action.ray.origin.line for action in game.actions if action.ray}
    links = chain.from_iterable(map(pairwise, [*(rule.changed_sites for rule in rules), *lines]))
    open_links = (
        link for link in links if all(site != OUTSIDE and len(game.domains[site]) > 1 for site in link)
    )
    return components(range(len(game.domains)), open_links)


def _orders(held: Counter[int]) -> Iterator[list[int]]:
    """Each different order of these symbols."""
    (commonest, _), *others = held.most_common()

    def placed(order: list[int], free: list[int], left: list[tuple[int, int]]) -> Iterator[list[int]]:
        if not left:
            yield order
            return
        (symbol, count), *rest = left
        for chosen in combinations(free, count):
            filled = [symbol if index in chosen else old for index, old in enumerate(order)]
            yield from placed(filled, [index for index in free if index not in chosen] if rest else [], rest)

    return placed([commonest] * held.total(), list(range(held.total())), others)
