"""Narrowing each site's domain to what can ever stand there, which shrinks states and drops dead rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from .._model.checkpoints import with_checks
from .._model.goal import Clause, Pattern
from .._model.guards import Guard, State
from .._model.rules import Domains, Rule, Rules, rules_within
from .pieces import components


def domains_of(states: Iterable[State]) -> Domains:
    return tuple(map(frozenset, zip(*states, strict=True)))


def closure(rules: Sequence[Rule], seeds: Domains) -> Domains:
    """Domains that hold every state reachable from the seeds: let each site keep all it ever held."""
    # Sites that an unguarded rule only shuffles come to hold the same symbols, so they share one set.
    shuffles, others = list[Rule](), list[Rule]()
    for rule in with_checks(rules):
        is_shuffle = rule.only_permutes and not any(carry.mapping for carry in rule.carries)
        (shuffles if is_shuffle else others).append(rule)
    groups = components(range(len(seeds)), (carry[:2] for rule in shuffles for carry in rule.carries))
    group_of = {site: group for group, sites in enumerate(groups) for site in sites}
    shared = [set[int]().union(*(seeds[site] for site in sites)) for sites in groups]
    domains, readers = [shared[group_of[site]] for site in range(len(seeds))], [list[Rule]() for _ in groups]
    for rule in with_checks(others):
        for site in {*(site for site, _ in rule.guard), *(carry.source for carry in rule.carries)}:
            readers[group_of[site]].append(rule)
    pending = {id(rule): rule for rule in others}
    while pending:
        batch, pending = pending.values(), {}
        for group in {group_of[site] for rule in with_checks(batch) for site in _widen(domains, rule)}:
            pending.update((id(rule), rule) for rule in readers[group])
    distinct: dict[frozenset[int], frozenset[int]] = {}
    final = [distinct.setdefault(each, each) for each in map(frozenset, shared)]
    return tuple(final[group_of[site]] for site in range(len(seeds)))


def _widen(domains: list[set[int]], rule: Rule) -> list[int]:
    """Add what the rule can produce, and return the sites that gained."""
    if any(allowed.isdisjoint(domains[site]) for site, allowed in rule.guard):
        return []
    guard = dict(rule.guard)
    produced = [(site, frozenset([symbol])) for site, symbol in rule.writes]
    for carry in rule.carries:
        held = frozenset(domains[carry.source])
        produced.append((carry.site, carry.images(held & guard.get(carry.source, held))))
    gains = [(site, symbols) for site, symbols in produced if not symbols <= domains[site]]
    for site, symbols in gains:
        domains[site] |= symbols
    return [site for site, _ in gains]


def restricted(rules: Rules, domains: Domains) -> Rules:
    """The rules within these domains, less those that do nothing or repeat an earlier one."""
    distinct: dict[object, Rule] = {}
    for rule in rules_within(rules.rules, domains):
        if rule.writes or rule.carries:
            distinct.setdefault((rule.behaviour, rule.cost), rule)
    avoid = (guard_within(guard, domains) for guard in rules.avoid)
    possible = tuple(dict.fromkeys(guard for guard in avoid if guard is not None))
    return replace(rules, domains=domains, rules=tuple(distinct.values()), avoid=possible)


def guard_within(guard: Guard, domains: Domains) -> Guard | None:
    simple = Rule(guard, (), ()).within(domains)
    return None if simple is None else simple.guard


def pattern_within(pattern: Pattern, domains: Domains) -> Pattern | None:
    """None if it cannot hold there."""
    clauses = []
    for clause in pattern.clauses:
        guards = (guard_within(guard, domains) for guard in clause.guards)
        clauses.append(
            Clause(tuple(guard for guard in guards if guard is not None), clause.least, clause.most)
        )
    guard = guard_within(pattern.guard, domains)
    if guard is None or any(clause.least > len(clause.guards) for clause in clauses):
        return None
    return Pattern(guard, pattern.counts, tuple(clauses))


def is_within(state: State, domains: Domains) -> bool:
    return all(map(frozenset.__contains__, domains, state))
