"""Rules that a list of guards and effects cannot state, or only at great length.

A `Game` adds runs that stay rays, conditions on the whole position, and consequences. This file is their
meaning; `_native/game.py` does the same on packed states.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from .errors import InputError
from .goal import Pattern
from .guards import Guard, Matcher, State
from .limits import MAX_ROUNDS
from .places import OUTSIDE, Origin
from .rules import Domains, Rule, Rules
from .stencil import Stencil, Surface


@dataclass(frozen=True, eq=False)
class Consequence:
    """Ground rules that apply at all their places at once."""

    name: str
    rules: tuple[Rule, ...]

    def changes(self, state: State) -> dict[int, int]:
        """A place that would change a cell to another symbol than an earlier place did is left out."""
        claimed: dict[int, int] = {}
        for index in self._matcher.passing(state):
            own = self.rules[index].changes(state)
            if all(claimed.get(site, symbol) == symbol for site, symbol in own.items()):
                claimed |= own
        return claimed

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(rule.guard for rule in self.rules)


class Ray(NamedTuple):
    """A stencil with a run, from one origin, at every length."""

    stencil: Stencil
    origin: Origin

    def repeats(self, may_run: Callable[[int], bool]) -> range:
        """The lengths that its run can have, given the sites that it may cover."""
        assert self.stencil.runs is not None
        line, first = self.origin
        longest = len(line) - first - self.stencil.shortest
        for length, site in enumerate(line[first + self.stencil.runs.left :][: max(0, longest)]):
            if site == OUTSIDE or not may_run(site):
                return range(length + 1)
        return range(longest + 1)

    def possible_repeats(self, surface: Surface) -> range:
        assert self.stencil.runs is not None
        run = self.stencil.tests[self.stencil.runs.left].by_mark
        return self.repeats(lambda site: not run[surface.marks[site]].isdisjoint(surface.domains[site]))

    def stops(self, state: State, marks: tuple[int, ...]) -> Iterator[int]:
        """The lengths at which its run, and the terms after that, fit the state."""
        assert self.stencil.runs is not None
        (line, first), head = self.origin, self.stencil.runs.left
        run, *tail = (test.by_mark for test in self.stencil.tests[head:])
        for repeats in self.repeats(lambda site: state[site] in run[marks[site]]):
            placed = zip(line[first + head + repeats :], tail, strict=False)
            if all(site == OUTSIDE or state[site] in allowed[marks[site]] for site, allowed in placed):
                yield repeats

    def head(self, surface: Surface) -> Guard:
        """The tests before its run."""
        assert self.stencil.runs is not None
        placed = zip(self.origin.place(self.stencil.runs.left), self.stencil.tests, strict=False)
        return tuple((site, test.by_mark[surface.marks[site]]) for site, test in placed if site != OUTSIDE)

    def rules(self, repeats: int, surface: Surface, like: Rule) -> Iterator[Rule]:
        place = self.origin.place(self.stencil.shortest + repeats)
        named = like._replace(naming=like.naming and like.naming._replace(place=place))
        return self.stencil.stretched(repeats).rules_at(place, surface, named)


class Action(NamedTuple):
    """A ground rule; or else a ray or a move made `everywhere`, which `rule` only names and prices."""

    rule: Rule
    when: Pattern | None = None
    ray: Ray | None = None
    everywhere: Consequence | None = None


@dataclass(frozen=True, eq=False)
class Game:
    symbols: tuple[str, ...]
    domains: Domains
    marks: tuple[int, ...]
    actions: tuple[Action, ...]  # in move order
    after: tuple[Consequence, ...]
    avoid: tuple[Pattern, ...]
    has_free_moves: bool
    #: Says which move this rule is, from this position.
    name_move: Callable[[Rule, State], str] = field(default=lambda rule, _: rule.name, repr=False)
    #: A site that every move writes, to say which rules of the first consequence are its own effects. Those
    #: all test it, and one clears it. No other rule touches it.
    signal: int | None = None

    @classmethod
    def of(cls, rules: Rules) -> Game:
        return cls(
            symbols=rules.symbols,
            domains=rules.domains,
            marks=(0,) * len(rules.domains),
            actions=tuple(map(Action, rules.rules)),
            after=(),
            avoid=tuple(map(Pattern, rules.avoid)),
            has_free_moves=rules.has_free_moves,
        )

    @cached_property
    def surface(self) -> Surface:
        return Surface(self.domains, self.marks)

    @cached_property
    def move_rules(self) -> tuple[Rule, ...]:
        """What names and prices each action."""
        return tuple(action.rule for action in self.actions)

    @cached_property
    def has_costs(self) -> bool:
        return self.has_free_moves or any(rule.cost != 1 for rule in self.move_rules)

    @cached_property
    def consequences(self) -> tuple[Consequence, ...]:
        """Those that follow each move, and then those that are moves."""
        return self.after + tuple(action.everywhere for action in self.actions if action.everywhere)

    def written_out(self, action: Action) -> Iterator[Rule]:
        """Its ground rules, whatever its condition. A move that is made everywhere has none."""
        if action.ray is not None:
            for repeats in action.ray.possible_repeats(self.surface):
                rules = action.ray.rules(repeats, self.surface, action.rule)
                yield from (rule for rule in rules if rule.writes or rule.carries)
        elif action.everywhere is None:
            yield action.rule

    def forbids(self, state: State) -> bool:
        return any(self.avoid[index].matches(state) for index in self._avoided.passing(state))

    def successors(self, state: State) -> Iterator[tuple[Rule, State]]:
        """The legal moves from a state, in move order, each with the position that it settles in."""
        verdicts: dict[int, bool] = {}  # many actions share a condition
        for index in self._beginnings.passing(state):
            when, ray = self.actions[index].when, self.actions[index].ray
            if when is not None and id(when) not in verdicts:
                verdicts[id(when)] = when.matches(state)
            if verdicts.get(id(when), True):
                for repeats in [0] if ray is None else ray.stops(state, self.marks):
                    yield from self._played(index, repeats, state)

    def play(self, index: int, repeats: int, state: State) -> tuple[Rule, State]:
        """A legal move, given as an action and the length of its run."""
        return next(self._played(index, repeats, state))

    def unfolding(self, rule: Rule, before: State) -> list[tuple[str, State]]:
        """Each state that a legal move passes through, with the consequence that led there, if any."""
        if everywhere := next((action.everywhere for action in self.actions if action.rule is rule), None):
            moved = [state for _, state in self._rounds(before, (everywhere,), rule, before)]
        else:
            moved = [rule.apply(before)]
        return [*(("", state) for state in moved), *self._rounds(moved[-1], self.after, rule, before)]

    def _played(self, index: int, repeats: int, state: State) -> Iterator[tuple[Rule, State]]:
        rule, _, ray, everywhere = self.actions[index]
        for made in [rule] if ray is None else self._ray_rules(index, repeats):
            if not made.applies(state):
                continue
            moved = self._settled(state, (everywhere,), made, state) if everywhere else made.apply(state)
            if moved != state:
                settled = self._settled(moved, self.after, made, state) if self.after else moved
                if not (self.avoid and self.forbids(settled)):
                    yield made, settled

    def _ray_rules(self, index: int, repeats: int) -> list[Rule]:
        if (index, repeats) not in self._written:
            rule, _, ray, _ = self.actions[index]
            assert ray is not None
            self._written[index, repeats] = list(ray.rules(repeats, self.surface, rule))
        return self._written[index, repeats]

    def _settled(self, state: State, order: tuple[Consequence, ...], move: Rule, before: State) -> State:
        settled = state
        for _, settled in self._rounds(state, order, move, before):  # noqa: B007
            pass
        return settled

    def _rounds(
        self, state: State, order: tuple[Consequence, ...], move: Rule, before: State
    ) -> Iterator[tuple[str, State]]:
        """Apply the first that changes anything, until none does."""
        seen = set[State]()
        while True:
            for consequence in order:
                if changes := consequence.changes(state):
                    break
            else:
                return
            if state in seen or len(seen) == MAX_ROUNDS:
                how = "goes round in circles" if state in seen else f"goes on past {MAX_ROUNDS:,} rounds"
                where = self.name_move(move, before)
                raise InputError(f"the rules never settle after {where}: {consequence.name} {how}")
            seen.add(state)
            state = tuple(map(changes.get, range(len(state)), state))
            yield consequence.name, state

    @cached_property
    def _written(self) -> dict[tuple[int, int], list[Rule]]:
        return {}

    @cached_property
    def _beginnings(self) -> Matcher:
        return Matcher(ray.head(self.surface) if ray else rule.guard for rule, _, ray, _ in self.actions)

    @cached_property
    def _avoided(self) -> Matcher:
        return Matcher(pattern.guard for pattern in self.avoid)


AnyRules = Rules | Game
