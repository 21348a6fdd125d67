"""The rules run backward: from a state to every state that has a move to it."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from itertools import product
from math import prod

from .._model.checkpoints import with_checks
from .._model.guards import SymbolSet
from .._model.rules import Carry, Domains, Rule, Rules, only, rules_within

_MOST_EXTRA_RULES = 20_000


def reversed_rules(rules: Rules) -> Rules | None:
    """None where the moves forget so much that listing what was there would take too many rules."""
    backward: list[Rule] = []
    room = len(rules.rules) + _MOST_EXTRA_RULES
    for rule in with_checks(rules.rules):
        choices = _forgotten(rule, rules.domains)
        if (room := room - prod(map(len, choices.values()))) < 0:
            return None
        for values in product(*map(sorted, choices.values())):
            pinned = {site: frozenset([value]) for site, value in zip(choices, values, strict=True)}
            ground = rule._replace(guard=tuple((dict(rule.guard) | pinned).items()))
            if (simple := ground.within(rules.domains) if pinned else rule) is not None:
                backward.append(_inverse(simple, rules))
    return replace(rules, rules=rules_within(backward, rules.domains))


def undoes_itself(rules: Rules, backward: Rules) -> bool:
    """Whether every rule's inverse is itself a rule."""
    return _behaviours(backward) <= _behaviours(rules)


def _behaviours(rules: Rules) -> set[object]:
    return {behaviour_within(rule, rules.domains) for rule in with_checks(rules.rules)}


def behaviour_within(rule: Rule, domains: Domains) -> object:
    """A key that is equal for rules which do the same, whatever their maps do to symbols that never occur."""
    guard = dict(rule.guard)
    carries = tuple(
        (
            site,
            source,
            mapping and tuple(mapping[held] for held in sorted(guard.get(source, domains[source]))),
        )
        for site, source, mapping in rule.carries
    )
    return rule.guard, rule.writes, carries


def _forgotten(rule: Rule, domains: Domains) -> dict[int, SymbolSet]:
    """The sites to pin to one symbol at a time, so that what is left of the rule is one-to-one."""
    guard, changed = dict(rule.guard), set(rule.changed_sites)
    uses = Counter(carry.source for carry in rule.carries)
    held = {site: guard.get(site, domains[site]) for site in changed | uses.keys()}
    recoverable = {
        carry.source
        for carry in rule.carries
        if carry.source in changed
        and uses[carry.source] == 1
        and len(carry.images(held[carry.source])) == len(held[carry.source])
    }
    return {site: symbols for site, symbols in held.items() if site not in recoverable and len(symbols) > 1}


def _inverse(rule: Rule, rules: Rules) -> Rule:
    before, changed = dict(rule.guard), set(rule.changed_sites)
    after = {site: allowed for site, allowed in rule.guard if site not in changed}
    after.update((site, frozenset([symbol])) for site, symbol in rule.writes)
    carries = []
    for carry in rule.carries:
        held = before.get(carry.source, rules.domains[carry.source])
        after[carry.site] = carry.images(held)
        mapping = carry.mapping and _inverse_map(carry.mapping, held)
        carries.append(Carry(carry.source, carry.site, mapping))
    lost = changed - {carry.source for carry in rule.carries}
    writes = tuple((site, only(before.get(site, rules.domains[site]))) for site in lost)
    return Rule(tuple(after.items()), writes, tuple(carries), rule.cost, rule.name)


@lru_cache(maxsize=1024)
def _inverse_map(mapping: tuple[int, ...], held: SymbolSet) -> tuple[int, ...]:
    undo = {mapping[symbol]: symbol for symbol in held}
    return tuple(undo.get(symbol, symbol) for symbol in range(len(mapping)))
