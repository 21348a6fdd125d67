"""Leaving out the rules that change nothing on which the goal depends."""

from __future__ import annotations

from dataclasses import replace

from .._model.checkpoints import with_checks
from .._model.flood import flood
from .._model.goal import Goal
from .._model.rules import Rules


def _causes(rules: Rules) -> list[set[int]]:
    """The causal graph. For each site, those that are read by the rules that change it."""
    causes = [set[int]() for _ in rules.domains]
    for rule in with_checks(rules.rules):
        read = [*(site for site, _ in rule.guard), *(carry.source for carry in rule.carries)]
        for site in rule.changed_sites:
            causes[site].update(read)
    return causes


def relevant_rules(rules: Rules, goal: Goal) -> Rules:
    """A solution stays one when such a move is dropped, and gets shorter. So no shortest solution has one."""
    if goal.states or rules.avoid or any(pattern.counts or pattern.clauses for pattern in goal.patterns):
        return rules
    tested = (site for pattern in goal.patterns for site, _ in pattern.guard)
    relevant = flood(tested, _causes(rules).__getitem__).keys()
    kept = tuple(rule for rule in rules.rules if not relevant.isdisjoint(rule.changed_sites))
    return rules if len(kept) == len(rules.rules) else replace(rules, rules=kept)
