"""A game as *operators*, for abstractions to read. They can copy each of its moves, at no more than its cost.

A move keeps its condition. Each consequence becomes free operators, which apply one place at a time.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, product
from math import prod
from typing import NamedTuple

from .._model.checkpoints import with_checks
from .._model.game import Consequence, Game
from .._model.goal import Pattern
from .._model.guards import Guard, SymbolSet
from .._model.rules import Carry, Rule, only
from .games import MOST_WRITTEN_OUT, Jot, jots_of

KEPT, CARRIED_OVER = -1, -2  # in place of a symbol that is written
_MOST_CASES = 16  # of one rule


class Strand(NamedTuple):
    """What an operator does to one site, and with what that held."""

    site: int
    held: SymbolSet
    written: int = KEPT
    carries: tuple[Carry, ...] = ()  # from here
    perhaps: tuple[Jot, ...] = ()  # each may happen instead

    def sums(self, weight: Callable[[int, int], int]) -> set[tuple[int, int]]:
        """Its share of a sum of weights over the atoms of a state: each pair of one before and one after."""
        pairs = set()
        for symbol in self.held:
            carried = sum(weight(carry.site, carry.image(symbol)) for carry in self.carries)
            left = [symbol if self.written == KEPT else self.written]
            left += [jot.symbol for jot in self.perhaps if symbol in jot.held]
            pairs |= {(weight(self.site, symbol), carried + weight(self.site, each)) for each in left}
        return pairs


class Operator(NamedTuple):
    strands: list[Strand]
    cost: int
    when: Pattern | None = None


class Operators:
    def __init__(self, game: Game, *, has_pieces: bool) -> None:
        """Where pieces travel, a move is split by the symbols that it changes, which says more of each."""
        self.domains, self.has_pieces = game.domains, has_pieces
        self.moves: list[Operator] = []
        self.free: list[Operator] = []
        #: No move ends where one of these holds: a consequence would go on, or the position is forbidden.
        self.restless = [each.guard for each in game.avoid if not each.counts and not each.clauses]
        after = game.after
        if game.signal is None:
            self._add_moves(game)
        else:
            self._add_moves_with_effects(game, game.signal)
            after = after[1:]
        for consequence in after:
            self.restless += self._add_steps(consequence)
        for action in game.actions:
            if action.everywhere:
                self._add_steps(action.everywhere)

    def _add_moves(self, game: Game) -> None:
        for action in with_checks(game.actions):
            for rule in game.written_out(action):
                cases = self._cases(rule) if self.has_pieces else [rule]
                self.moves += [Operator(self._strands(case), rule.cost, action.when) for case in cases]

    def _add_moves_with_effects(self, game: Game, signal: int) -> None:
        """Each move takes over the rules of the first consequence that only its signal sets off."""
        effects = defaultdict[int, list[Rule]](list)
        for whole in with_checks(game.after[0].rules):
            rule, signals = _without(whole, signal), dict(whole.guard)[signal]
            if len(signals) == len(self.domains[signal]) - 1:  # any move's
                self.free += [Operator([Strand(*jot)], 0) for jot in jots_of(rule, self.domains)]
            else:
                effects[only(signals)].append(rule)
        most = min(_MOST_CASES, MOST_WRITTEN_OUT // max(1, len(game.actions)))
        for rule in with_checks(game.move_rules):
            self.moves += self._decided(_without(rule, signal), effects[dict(rule.writes)[signal]], most)

    def _decided(self, move: Rule, effects: list[Rule], most: int) -> Iterator[Operator]:
        """Up to so many cases of a move. An effect whose guard is still open there may or may not happen."""
        guard = dict(move.guard)

        def held(site: int) -> SymbolSet:
            return guard.get(site, self.domains[site])

        possible = [each for each in effects if all(allowed & held(site) for site, allowed in each.guard)]
        still_open = Counter(test for each in possible for test in each.guard if held(test[0]) - test[1])
        if still_open and most > 1:
            (((site, allowed), _),) = still_open.most_common(1)
            for part in held(site) & allowed, held(site) - allowed:
                case = move._replace(guard=tuple((guard | {site: part}).items()))
                yield from self._decided(case, possible, most // 2)
            return
        writes, perhaps = dict(move.writes), list[Jot]()
        for effect in possible:
            if still_open.keys().isdisjoint(effect.guard) and writes.keys().isdisjoint(effect.changed_sites):
                writes.update(effect.writes)
            else:
                perhaps += jots_of(effect, self.domains)
        yield Operator(self._strands(move._replace(writes=tuple(writes.items())), perhaps), move.cost)

    def _add_steps(self, consequence: Consequence) -> list[Guard]:
        """Returns the guards under which it surely changes something.

        A round is its places one after another, if each guard also allows what an earlier place may have
        written in the same round.
        """
        earlier = defaultdict[tuple[int, int], dict[int, list[Guard]]](dict)  # by atom, and what replaces it
        sure = []
        for rule in with_checks(chain(*map(self._cases, consequence.rules))):
            guard, jots = dict(rule.guard), list(jots_of(rule, self.domains))
            widened = tuple((site, _widened(site, guard, earlier)) for site in guard)
            if not rule.carries and all(len(guard.get(site, ())) == 1 for site in rule.changed_sites):
                self.free.append(Operator(self._strands(rule._replace(guard=widened)), 0))
                sure.append(rule.guard)
            else:
                self.free.append(Operator(self._strands(Rule(widened, (), ()), jots), 0))
            for site, held, new in jots:
                for symbol in held:
                    earlier[site, symbol].setdefault(new, []).append(rule.guard)
        return sure

    def _cases(self, rule: Rule) -> Iterator[Rule]:
        """One for each choice of symbols on the sites that it changes or carries from, if those are few."""
        guard = dict(rule.guard)
        sites = {*rule.changed_sites, *(carry.source for carry in rule.carries)}
        choices = {site: guard.get(site, self.domains[site]) & self.domains[site] for site in sites}
        if prod(map(len, choices.values())) > _MOST_CASES:
            choices = {}
        for symbols in product(*choices.values()):
            pinned = {site: frozenset([symbol]) for site, symbol in zip(choices, symbols, strict=True)}
            case = rule._replace(guard=tuple((guard | pinned).items())).within(self.domains)
            if case is not None and (case.writes or case.carries):
                yield case

    def _strands(self, rule: Rule, perhaps: Iterable[Jot] = ()) -> list[Strand]:
        strands = {site: Strand(site, allowed) for site, allowed in rule.guard}

        def on(site: int) -> Strand:
            return strands.get(site) or Strand(site, self.domains[site])

        for site, symbol in rule.writes:
            strands[site] = Strand(site, on(site).held, symbol)
        for carry in rule.carries:
            strands[carry.site] = on(carry.site)._replace(written=CARRIED_OVER)
            strands[carry.source] = on(carry.source)._replace(carries=(*on(carry.source).carries, carry))
        for jot in perhaps:
            strands[jot.site] = on(jot.site)._replace(perhaps=(*on(jot.site).perhaps, jot))
        return list(strands.values())


def _without(rule: Rule, site: int) -> Rule:
    guard = tuple(test for test in rule.guard if test[0] != site)
    return rule._replace(guard=guard, writes=tuple(write for write in rule.writes if write[0] != site))


def _widened(
    site: int, guard: dict[int, SymbolSet], earlier: dict[tuple[int, int], dict[int, list[Guard]]]
) -> SymbolSet:
    """What the guard allows on the site, and what a rule that can hold beside it may make of that."""

    def can_hold_too(other: Guard) -> bool:
        return all(allowed & guard.get(each, allowed) for each, allowed in other)

    rewrites = (rewrite for symbol in guard[site] for rewrite in earlier.get((site, symbol), {}).items())
    return guard[site].union(
        new for new, guards in rewrites if new not in guard[site] and any(map(can_hold_too, guards))
    )
