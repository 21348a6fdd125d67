"""Writing an open goal out as states, under the conserved counts and up to a cap."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator

from .._model.goal import Goal, Pattern
from .._model.rules import Rules, State
from .narrowing import is_within
from .pieces import structure_of

_TRIES_PER_STATE = 6


def goal_states(rules: Rules, goal: Goal, like: State | None, cap: int) -> list[State] | None:
    """The goal's allowed states that hold the same conserved pieces as `like`; None if they pass the cap."""
    found = dict.fromkeys(state for state in goal.states if is_within(state, rules.domains))
    for pattern in goal.patterns:
        tries = _TRIES_PER_STATE * cap + 4 * len(rules.domains)
        for state in _fillings(rules, pattern, like):
            if (tries := tries - 1) < 0 or len(found) > cap:
                return None
            if state is not None:
                found[state] = None
    return [state for state in found if not rules.forbids(state)]


def _fillings(rules: Rules, pattern: Pattern, like: State | None) -> Iterator[State | None]:
    """Depth first over the sites. Each step that completes no state yields None, so callers can give up."""
    structure, guard = structure_of(rules), dict(pattern.guard)
    options = [sorted(domain & guard.get(site, domain)) for site, domain in enumerate(rules.domains)]
    quota: dict[Hashable, int] = {("symbol", symbol): count for symbol, count in pattern.counts}
    if like is not None:
        census = structure.census(like)
        quota |= {piece: census[piece] for piece in structure.conserved}
    # The quotas that each choice draws on, and how many sites could still meet each quota.
    draws = [
        {s: [key for key in (("symbol", s), structure.piece_at[site][s]) if key in quota] for s in symbols}
        for site, symbols in enumerate(options)
    ]
    offers = [{key for keys in by_symbol.values() for key in keys} for by_symbol in draws]
    supply = Counter(key for keys in offers for key in keys)
    if not all(options) or any(count > supply[key] for key, count in quota.items()):
        return
    order = sorted(range(len(options)), key=lambda site: len(options[site]))
    state = [0] * len(order)

    def choices(site: int) -> Iterator[bool]:
        supply.subtract(offers[site])
        for symbol, keys in draws[site].items():
            if all(quota[key] for key in keys):
                quota.update((key, quota[key] - 1) for key in keys)
                if all(quota[key] <= supply[key] for key in offers[site]):
                    state[site] = symbol
                    yield True
                quota.update((key, quota[key] + 1) for key in keys)
        supply.update(offers[site])

    stack = [choices(order[0])]
    while stack:
        if not next(stack[-1], False):
            stack.pop()
        elif len(stack) == len(order):
            yield tuple(state)
        else:
            stack.append(choices(order[len(stack)]))
            yield None
