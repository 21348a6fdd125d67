"""Pairs of moves that the first shortest solution never contains, found by composing the rules."""

from __future__ import annotations

from functools import lru_cache, reduce
from operator import or_

from .._model.checkpoints import with_checks
from .._model.rules import Carry, Domains, Rule, Rules
from .reversal import behaviour_within

_MOST_RULES = 2048
_MOST_COMPOSITIONS = 20_000


def ordered_successors(rules: Rules) -> list[int]:
    """For each rule, a bit for each rule but the earlier ones that have nothing to do with it.

    Those could go first, and reach the same state, unless the state between is forbidden.
    """
    if len(rules.rules) > _MOST_RULES:
        return []
    everything = (1 << len(rules.rules)) - 1
    if rules.avoid:
        return [everything] * len(rules.rules)
    return [entangled | everything >> index << index for index, entangled in enumerate(_entangled(rules))]


def _entangled(rules: Rules) -> list[int]:
    """For each rule, a bit for each rule that changes a site it touches, or touches one it changes."""
    touching, changing = [0] * len(rules.domains), [0] * len(rules.domains)
    for index, rule in enumerate(rules.rules):
        for site in rule.touched_sites:
            touching[site] |= 1 << index
        for site in rule.changed_sites:
            changing[site] |= 1 << index
    return [
        reduce(
            or_,
            [*map(touching.__getitem__, rule.changed_sites), *map(changing.__getitem__, rule.touched_sites)],
            0,
        )
        for rule in rules.rules
    ]


def useful_successors(rules: Rules) -> list[int]:
    """For each rule, a bit for each rule worth trying after it. Empty if there are too many rules to tell.

    A pair is dropped if another sequence does the same wherever it applies, and is cheaper or comes
    earlier in move order. With forbidden positions only shorter sequences count: they visit nothing new.
    """
    if not (successors := ordered_successors(rules)):
        return []
    sequences: dict[tuple[int, ...], Rule] = {(): Rule((), (), (), 0)}
    sequences |= {(index,): rule for index, rule in enumerate(rules.rules)}
    for a, (first, entangled) in enumerate(zip(with_checks(rules.rules), _entangled(rules), strict=True)):
        while entangled and len(sequences) < _MOST_COMPOSITIONS:
            b = (entangled & -entangled).bit_length() - 1
            entangled &= entangled - 1
            if both := _composed(first, rules.rules[b], rules.domains):
                sequences[a, b] = both

    rivals: dict[object, list[Rule]] = {}
    for sequence, rule in sorted(sequences.items(), key=lambda item: (item[1].cost, item[0])):
        better = rivals.setdefault(behaviour_within(rule._replace(guard=()), rules.domains), [])
        if len(sequence) == 2 and any(_applies_wherever(other, rule) for other in better):
            successors[sequence[0]] &= ~(1 << sequence[1])
        elif len(sequence) < 2 or not rules.avoid:
            better.append(rule)
    return successors


def _applies_wherever(rule: Rule, other: Rule) -> bool:
    guard = dict(other.guard)
    return all(site in guard and guard[site] <= allowed for site, allowed in rule.guard)


def _composed(first: Rule, second: Rule, domains: Domains) -> Rule | None:
    """One rule that does both; None if the second can never follow the first."""
    guard, writes = dict(first.guard), dict(first.writes)
    carries = {carry.site: carry for carry in first.carries}
    for site, allowed in second.guard:
        if site not in writes:
            carry = carries.get(site, Carry(site, site))
            held = guard.get(carry.source, domains[carry.source])
            guard[carry.source] = frozenset(symbol for symbol in held if carry.image(symbol) in allowed)
        elif writes[site] not in allowed:
            return None

    overwritten = set(second.changed_sites)
    both_writes = [write for write in first.writes if write[0] not in overwritten] + list(second.writes)
    both_carries = [carry for carry in first.carries if carry.site not in overwritten]
    for carry in second.carries:
        if carry.source in writes:
            both_writes.append((carry.site, carry.image(writes[carry.source])))
        else:
            earlier = carries.get(carry.source, Carry(carry.source, carry.source))
            both_carries.append(Carry(carry.site, earlier.source, _chained(earlier.mapping, carry.mapping)))
    both = Rule(tuple(guard.items()), tuple(both_writes), tuple(both_carries), first.cost + second.cost)
    return both.within(domains)


@lru_cache(maxsize=1024)
def _chained(first: tuple[int, ...] | None, second: tuple[int, ...] | None) -> tuple[int, ...] | None:
    return tuple(second[symbol] for symbol in first) if first and second else first or second
