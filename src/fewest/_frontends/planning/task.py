"""A planning task over variables with finite domains, as SAS+ states it; and its rules in the one model.

Each variable is a site, and each of its values a symbol that no other site has.

Axioms, and conditional effects that look at other sites than their own, make a `Game`. It has one more site,
on which an action only says that it was made. The first consequence then does all effects at once, and clears
what was derived. The others are the axioms' strata: an earlier consequence settles before a later one begins,
which is just their meaning.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from ..._model.checkpoints import with_checks
from ..._model.game import Action, AnyRules, Consequence, Game
from ..._model.guards import Guard, State
from ..._model.limits import within_limit
from ..._model.rules import Carry, Domains, Rule, Rules

Writes = tuple[tuple[int, int], ...]
_MOST_SYMBOLS = 65_000  # each is stored in 16 bits
_MOST_CODES = 100_000_000  # in the tables that pack a state


class Effect(NamedTuple):
    guard: Guard
    site: int
    symbol: int


class Operator(NamedTuple):
    name: str
    guard: Guard
    writes: Writes
    conditional: tuple[Effect, ...]
    cost: int

    @property
    def schema(self) -> str:
        return self.name.strip("()").partition(" ")[0]


@dataclass(eq=False)
class FiniteTask:
    symbols: list[str]  # an atom is in brackets; any other value says what does not hold
    domains: Domains
    start: State  # before anything is derived
    goals: list[Guard]  # of which any will do
    goal_text: str
    operators: list[Operator]
    strata: list[list[Effect]]


def rules_of(task: FiniteTask, operators: list[Operator]) -> tuple[AnyRules, State]:
    """With the start. Any choice of the task's operators gives the same sites and symbols."""
    within_limit(len(task.domains) * len(task.symbols), _MOST_CODES, "variables times values")
    has_free_moves = any(operator.cost == 0 for operator in operators)
    if not task.strata and all(map(_is_plain, task.operators)):
        carry = cache(partial(_as_carry, len(task.symbols), task.domains))
        rules = tuple(_as_rule(operator, carry) for operator in with_checks(operators))
        return Rules(tuple(task.symbols), task.domains, rules, (), has_free_moves), task.start

    turn, idle = len(task.domains), len(task.symbols)  # the further site, and its first symbol
    own = dict.fromkeys((operator.writes, operator.conditional) for operator in task.operators)
    made = {effects: symbol for symbol, effects in enumerate(filter(_is_conditional, own), idle + 2)}
    busy = frozenset(range(idle + 1, idle + 2 + len(made)))
    within_limit(idle + len(busy), _MOST_SYMBOLS, "values and actions with conditional effects")
    actions = []
    for name, guard, writes, conditional, cost in with_checks(operators):
        now = ((turn, made[writes, conditional]),) if conditional else (*writes, (turn, idle + 1))
        actions.append(Action(Rule(guard, now, (), cost, name)))
    derived = {effect.site: effect.symbol for stratum in task.strata for effect in stratum}
    effects = [Rule(((turn, busy),), ((turn, idle),), ())]
    for site, symbol in derived.items():
        effects.append(Rule(((site, frozenset([symbol])), (turn, busy)), ((site, task.start[site]),), ()))
    for (writes, conditional), symbol in made.items():
        effects += _under((turn, frozenset([symbol])), writes, conditional)
    strata = (
        tuple(Rule(guard, ((site, symbol),), ()) for guard, site, symbol in each) for each in task.strata
    )
    game = Game(
        symbols=(*task.symbols, *(f"turn {number}" for number in range(len(busy) + 1))),
        domains=(*task.domains, busy | {idle}),
        marks=(0,) * (turn + 1),
        actions=tuple(actions),
        after=(Consequence("effects", tuple(effects)), *(Consequence("axioms", each) for each in strata)),
        avoid=(),
        has_free_moves=has_free_moves,
        signal=turn,
    )
    _, start = game.unfolding(Rule((), (), ()), (*task.start, idle))[-1]
    return game, start


def _is_plain(operator: Operator) -> bool:
    """Whether each of its conditional effects looks only at its own site, which no other effect writes."""
    written = dict(operator.writes)
    return all(site not in written and set(dict(guard)) <= {site} for guard, site, _ in operator.conditional)


def _as_rule(operator: Operator, carry: Callable[[tuple[Effect, ...]], Carry]) -> Rule:
    by_site: dict[int, tuple[Effect, ...]] = {}
    for effect in operator.conditional:
        by_site[effect.site] = (*by_site.get(effect.site, ()), effect)
    return Rule(
        operator.guard, operator.writes, tuple(map(carry, by_site.values())), operator.cost, operator.name
    )


def _as_carry(symbols: int, domains: Domains, effects: tuple[Effect, ...]) -> Carry:
    """Of effects on one site. The first that changes it wins, as in a consequence."""
    mapping, site = list(range(symbols)), effects[0].site
    for guard, _, symbol in reversed(effects):
        for held in dict(guard).get(site, domains[site]) - {symbol}:
            mapping[held] = symbol
    return Carry(site, site, tuple(mapping))


def _is_conditional(effects: tuple[Writes, tuple[Effect, ...]]) -> bool:
    return bool(effects[1])


def _under(
    test: tuple[int, frozenset[int]], writes: Writes, conditional: tuple[Effect, ...]
) -> Iterator[Rule]:
    if writes:
        yield Rule((test,), writes, ())
    for guard, site, symbol in conditional:
        yield Rule((*guard, test), ((site, symbol),), ())
