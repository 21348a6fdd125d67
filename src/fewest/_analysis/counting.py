"""Rules that are *graded*: every move changes the count of some symbol by the same amount.

Then that count says exactly how many moves a solution has, as the pegs do in peg solitaire.
"""

from __future__ import annotations

from .._model.checkpoints import with_checks
from .._model.goal import Goal, Pattern
from .._model.guards import State
from .._model.rules import Domains, Rule, Rules


def moves_by_counting(rules: Rules, start: State, goal: Goal) -> int | None:
    """The cost of every way to the nearest of the goal's patterns. None if no count tells."""
    if (first := next((rule for rule in rules.rules if rule.cost == 1), None)) is None:
        return None
    for symbol in sorted(frozenset[int]().union(*(rules.domains[site] for site in first.changed_sites))):
        if not (step := _change(first, symbol, rules.domains)):
            continue
        if any(_change(rule, symbol, rules.domains) != step * rule.cost for rule in with_checks(rules.rules)):
            continue
        counts = [_count_in(pattern, symbol, rules.domains) for pattern in with_checks(goal.as_patterns)]
        if None not in counts:
            costs = (divmod(count - start.count(symbol), step) for count in counts if count is not None)
            return min((cost for cost, rest in costs if cost >= 0 and not rest), default=None)
    return None


def _change(rule: Rule, symbol: int, domains: Domains) -> int | None:
    """Of the symbol's count. None if it depends on the state."""
    guard, changed = dict(rule.guard), rule.changed_sites
    total = sum(written == symbol for _, written in rule.writes)
    for site in {*changed, *(carry.source for carry in rule.carries)}:
        carries = [carry for carry in rule.carries if carry.source == site]
        changes = {
            sum(carry.image(held) == symbol for carry in carries) - (held == symbol and site in changed)
            for held in guard.get(site, domains[site])
        }
        if len(changes) != 1:
            return None
        total += changes.pop()
    return total


def _count_in(pattern: Pattern, symbol: int, domains: Domains) -> int | None:
    holding = [len(choices) for choices in pattern.choices(domains) if symbol in choices]
    return dict(pattern.counts).get(symbol, len(holding) if set(holding) <= {1} else None)
