"""Rules whose moves commute: each site is a dial, and each move turns some dials by fixed amounts.

A move may be one rule, or a rule for each thing that its sites can hold.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from .._model.checkpoints import with_checks
from .._model.goal import Goal
from .._model.guards import State, SymbolSet
from .._model.rules import Domains, Rule, Rules

Shift = tuple[tuple[int, int], ...]  # sites in order, each with an amount that is not 0
Target = dict[int, int]  # a reading for each dial that matters
_MOST_TARGETS = 64


class Shifts(NamedTuple):
    readings: list[dict[int, int]]  # by site and symbol
    costs: dict[Shift, int]  # the least at which each can be made, and that in every state
    of_rules: list[Shift | None]  # None for a rule that makes its shift at a greater cost

    def targets(self, goal: Goal) -> list[Target] | None:
        """Just the goal's states, or None if that takes too many."""
        domains, targets = [frozenset(each) for each in self.readings], list[Target]()
        for pattern in goal.as_patterns:
            choices = pattern.choices(domains)
            for symbol, count in pattern.counts:
                holding = [symbol in domain for domain in domains]
                if 0 < count != sum(holding):
                    return None
                choices = [
                    (each & {symbol} if count else each - {symbol}) if can_hold else each
                    for each, can_hold in zip(choices, holding, strict=True)
                ]
            held = {site: each for site, each in enumerate(choices) if each != domains[site]}
            if len(targets) + prod(map(len, held.values())) > _MOST_TARGETS:
                return None
            readings = ([self.readings[site][symbol] for symbol in each] for site, each in held.items())
            targets += [dict(zip(held, each, strict=True)) for each in product(*readings)]
        return targets

    def gap(self, state: State, target: Target) -> dict[int, int]:
        """How far each dial is past the target."""
        return {site: self.readings[site][state[site]] - reading for site, reading in target.items()}


def shifts_of(rules: Rules) -> Shifts | None:
    by_sites: dict[frozenset[int], list[int]] = {}
    for number, rule in enumerate(rules.rules):
        if rules.avoid or any(carry.site != carry.source for carry in rule.carries):
            return None
        by_sites.setdefault(frozenset(rule.changed_sites), []).append(number)
    if not by_sites or not all(
        _covers([rules.rules[n] for n in each], rules.domains) for each in by_sites.values()
    ):
        return None
    readings = _readings(rules)
    cases: dict[tuple[Shift, int], list[Rule]] = {}
    made = []
    for rule in with_checks(rules.rules):
        if (shift := _shift(rule, readings)) is None:
            return None
        cases.setdefault((shift, rule.cost), []).append(rule)
        made.append((shift, rule.cost))
    costs = dict(sorted(cases, key=lambda case: -case[1]))
    if not all(_covers(cases[case], rules.domains) for case in with_checks(costs.items())):
        return None
    return Shifts(readings, costs, [shift if costs[shift] == cost else None for shift, cost in made])


def _covers(rules: Sequence[Rule], domains: Domains) -> bool:
    """Whether in every state one of them applies. Guards that are too many to list are taken not to."""
    guards = [dict(rule.guard) for rule in rules]
    if not all(guards):
        return True
    sites = list(set[int]().union(*guards))
    boxes = [[guard.get(site, domains[site]) for site in sites] for guard in guards]
    states, covered = prod(len(domains[site]) for site in sites), sum(prod(map(len, box)) for box in boxes)
    return states <= covered <= 64 * len(rules) and states == len(
        {each for box in boxes for each in product(*box)}
    )


def _readings(rules: Rules) -> list[dict[int, int]]:
    """In the order of some rule that takes a site round all its symbols; or else in their own."""
    orders = [sorted(domain) for domain in rules.domains]
    for site, mapping in {(carry.site, carry.mapping) for rule in rules.rules for carry in rule.carries}:
        if mapping is not None and len(cycle := list(_cycle(mapping, rules.domains[site]))) == len(
            orders[site]
        ):
            orders[site] = cycle
    return [{symbol: reading for reading, symbol in enumerate(order)} for order in orders]


def _cycle(mapping: Sequence[int], domain: SymbolSet) -> Iterator[int]:
    symbol, unseen = min(domain), set(domain)
    while symbol in unseen:
        unseen.remove(symbol)
        yield symbol
        symbol = mapping[symbol]


def _shift(rule: Rule, readings: list[dict[int, int]]) -> Shift | None:
    """None if it turns some dial by an amount that depends on where that stands."""
    guard, written, shift = dict(rule.guard), dict(rule.writes), []
    carries = {carry.site: carry for carry in rule.carries}
    for site in sorted(rule.changed_sites):
        reading, held = readings[site], guard.get(site, readings[site])
        images = (written[site] if site in written else carries[site].image(symbol) for symbol in held)
        amounts = {
            (reading[new] - reading[old]) % len(reading) for old, new in zip(held, images, strict=True)
        }
        if len(amounts) > 1:
            return None
        shift += [(site, amount) for amount in amounts if amount]
    return tuple(shift)
