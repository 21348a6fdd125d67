"""What follows from a game's rules. Most of it comes by way of plain rules that stand in for them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from .._model.checkpoints import with_checks
from .._model.game import Action, Consequence, Game
from .._model.goal import Goal
from .._model.guards import State, SymbolSet
from .._model.rules import Domains, Rule, Rules, rules_within
from .._model.stencil import Stencil
from .analysis import Analysis, Extensible
from .narrowing import closure, domains_of, is_within, pattern_within

MOST_WRITTEN_OUT = 20_000  # rules


class Jot(NamedTuple):
    """One site gets a symbol in place of any of these."""

    site: int
    held: SymbolSet
    symbol: int


def as_game(analysis: Analysis | GameAnalysis) -> GameAnalysis:
    return analysis if isinstance(analysis, GameAnalysis) else analysis.extension(_as_game)


def _as_game(analysis: Analysis) -> GameAnalysis:
    return GameAnalysis(Game.of(analysis.rules))


class GameAnalysis(Extensible):
    is_reversible = False  # it is not worked out

    def __init__(self, rules: Game) -> None:
        super().__init__()
        self.rules = rules
        self._narrowed: Callable[[Domains], GameAnalysis] = lru_cache(maxsize=32)(self._narrowed_from)

    def narrowed(self, starts: Iterable[State]) -> GameAnalysis:
        return self._narrowed(domains_of(starts))

    @cached_property
    def fingerprint(self) -> str:
        from .fingerprint import game_fingerprint

        return game_fingerprint(self.rules)

    def is_written_in(self, most_rules: int) -> bool:
        """Whether its moves come to at most so many rules, with each length of each ray apart."""
        return len(self.rules.actions) <= most_rules and self._written_size <= most_rules

    @property
    def has_too_many_rays(self) -> bool:
        return bool(_stencils(self.rules)) and not self.is_written_in(MOST_WRITTEN_OUT)

    @cached_property
    def _written_size(self) -> int:
        surface = self.rules.surface
        return sum(len(ray.possible_repeats(surface)) if ray else 1 for _, _, ray, _ in self.rules.actions)

    @cached_property
    def has_only_rays(self) -> bool:
        """Whether plain rules could say the same, given enough of them."""
        game = self.rules
        has_conditions = any(action.when for action in game.actions)
        return not (
            game.consequences or has_conditions or any(each.counts or each.clauses for each in game.avoid)
        )

    @cached_property
    def exact(self) -> Analysis | None:
        """The same moves as plain rules, if they can be written so."""
        if not self.has_only_rays or not self.is_written_in(MOST_WRITTEN_OUT):
            return None
        game, avoid = self.rules, tuple(pattern.guard for pattern in self.rules.avoid)
        return Analysis(
            Rules(game.symbols, game.domains, tuple(_written_out(game)), avoid, game.has_free_moves)
        )

    @cached_property
    def relaxation(self) -> Analysis:
        """Plain rules that can copy every move, in one step or several, at no more than its cost.

        So what they cannot reach, the game cannot; and their distances are lower bounds.
        """
        return self.exact or self._relaxation(with_rays=not self.has_too_many_rays)

    @cached_property
    def rough_relaxation(self) -> Analysis:
        """The same, but quick to make, since it says nothing of rays."""
        return self._relaxation(with_rays=False)

    @cached_property
    def backward(self) -> GameAnalysis | None:
        if self.exact is None or self.exact.backward is None:
            return None
        return GameAnalysis(Game.of(self.exact.backward.rules))

    def goal_states(self, goal: Goal, like: State | None, cap: int) -> list[State] | None:
        """None for an open goal, since listing it would take the whole relaxation."""
        if goal.patterns:
            return None
        game = self.rules
        return [state for state in goal.states if is_within(state, game.domains) and not game.forbids(state)]

    def may_add_pieces(self, background: int) -> bool:
        """Whether some move may raise the number of sites that hold anything else than this."""
        game = self.rules
        if game.consequences or any(
            _gain(rule, game.domains, background) > 0 for rule in _ground_rules(game)
        ):
            return True
        for stencil in _stencils(game):
            # From as many repeats as there are terms, each further one changes the gain by the same amount.
            shapes = (stencil.stretched(repeats).in_general() for repeats in range(len(stencil.tests) + 2))
            gains = [_gain(rule, (), background) for rule in shapes]
            if max(gains) > 0 or gains[-1] > gains[-2]:
                return True
        return False

    def _relaxation(self, *, with_rays: bool) -> Analysis:
        game = self.rules
        rules = list(_written_out(game) if with_rays else _ground_rules(game))
        jots = {
            jot for each in game.consequences for rule in each.rules for jot in jots_of(rule, game.domains)
        }
        if not with_rays and _stencils(game):
            jots = {
                Jot(site, domain, symbol) for site, domain in enumerate(game.domains) for symbol in domain
            }
        free = (Rule(((site, held),), ((site, symbol),), (), 0) for site, held, symbol in jots)
        rules += sorted(
            (rule for rule in rules_within(free, game.domains) if rule.writes), key=lambda r: r.writes
        )
        return Analysis(Rules(game.symbols, game.domains, tuple(rules), (), game.has_free_moves))

    def _narrowed_from(self, domains: Domains) -> GameAnalysis:
        game = self.rules
        rules = [*_ground_rules(game), *(rule for each in game.consequences for rule in each.rules)]
        while (wider := _with_rays(game, closure(rules, domains))) != domains:
            domains = wider
        return GameAnalysis(_restricted(game, domains))


def _ground_rules(game: Game) -> Iterator[Rule]:
    return (rule for rule, _, ray, everywhere in game.actions if not ray and not everywhere)


def _stencils(game: Game) -> list[Stencil]:
    return list(dict.fromkeys(action.ray.stencil for action in game.actions if action.ray))


def _written_out(game: Game) -> Iterator[Rule]:
    return (rule for action in with_checks(game.actions) for rule in game.written_out(action))


def jots_of(rule: Rule, domains: Domains) -> Iterator[Jot]:
    """Each change that it may make. Any round of a consequence is some of these."""
    guard = dict(rule.guard)
    written = list(rule.writes)
    for carry in rule.carries:
        written += [
            (carry.site, symbol) for symbol in carry.images(guard.get(carry.source, domains[carry.source]))
        ]
    jots = (Jot(site, guard.get(site, domains[site]) - {symbol}, symbol) for site, symbol in written)
    return (jot for jot in jots if jot.held)


def _with_rays(game: Game, domains: Domains) -> Domains:
    """Whatever a ray can write, given all the symbols on the board, may come to stand on any site."""
    present, made = frozenset[int]().union(*domains), set[int]()
    for stencil in _stencils(game):
        tests = stencil.stretched(0).tests
        if all(test.takes_outside or not present.isdisjoint(test.anywhere) for test in tests):
            rule = stencil.stretched(1).in_general()
            made.update(symbol for _, symbol in rule.writes)
            for carry in rule.carries:
                made |= carry.images(dict(rule.guard)[carry.source] & present)
    return tuple(domain | (whole & made) for domain, whole in zip(domains, game.domains, strict=True))


def _gain(rule: Rule, domains: Domains, background: int) -> int:
    """At most how many pieces it adds. A piece that is carried off a site which changes has only moved."""
    guard = dict(rule.guard)

    def may_be_bare(site: int) -> bool:
        return background in (guard[site] if site in guard else domains[site])

    vacated = set(rule.changed_sites)
    gain = sum(symbol != background for _, symbol in rule.writes)
    for carry in rule.carries:
        if carry.source in vacated and (
            not may_be_bare(carry.source) or carry.image(background) == background
        ):
            vacated.remove(carry.source)
        else:
            gain += 1
    return gain - sum(not may_be_bare(site) for site in vacated)


def _restricted(game: Game, domains: Domains) -> Game:
    def effective(rules: Iterable[Rule]) -> tuple[Rule, ...]:
        return tuple(rule for rule in rules_within(rules, domains) if rule.writes or rule.carries)

    def consequence(whole: Consequence) -> Consequence:
        return Consequence(whole.name, effective(whole.rules))

    shared = {id(action.when): action.when for action in game.actions if action.when}
    conditions = {key: pattern_within(when, domains) for key, when in shared.items()}
    actions = []
    for rule, when, ray, everywhere in with_checks(game.actions):
        if when is None or (when := conditions[id(when)]) is not None:
            rules = [rule] if ray or everywhere else effective([rule])
            actions += [Action(each, when, ray, everywhere and consequence(everywhere)) for each in rules]
    avoid = (pattern_within(pattern, domains) for pattern in game.avoid)
    after = tuple(map(consequence, game.after))
    return replace(
        game, domains=domains, actions=tuple(actions), after=after, avoid=tuple(filter(None, avoid))
    )
