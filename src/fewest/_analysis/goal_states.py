"""Writing an open goal out as states, under the conserved counts and up to a cap."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from math import factorial, prod

from .._model.checkpoints import with_checks
from .._model.goal import Pattern
from .._model.guards import State
from .pieces import Census, Structure

_TRIES_PER_STATE = 6


def written_out(
    structure: Structure, pattern: Pattern, census: Census | None, cap: int
) -> list[State] | None:
    """The pattern's states that hold these conserved pieces; None if they pass the cap."""
    rules = structure.rules
    found: list[State] = []
    for tries, state in enumerate(_fillings(structure, pattern, census)):
        if state is not None:
            found.append(state)
        if len(found) > cap or tries > _TRIES_PER_STATE * cap + 4 * len(rules.domains):
            return None
        if state is not None and len(found) == 1 and _variations(structure, pattern, state) > cap:
            return None
    return found


def _variations(structure: Structure, pattern: Pattern, state: State) -> int:
    """At least so many states fit, if this one does. Often that passes the cap, and spares listing them."""
    free_choices, alike = 1, dict[object, Counter[int]]()
    for site, symbols in enumerate(with_checks(pattern.choices(structure.rules.domains))):
        # No count bears on some sites' choices; and sites with the same choices can swap what they hold.
        pieces = {structure.piece_at[site][symbol] for symbol in symbols}
        if not pattern.counts and (len(pieces) == 1 or pieces.isdisjoint(structure.conserved)):
            free_choices *= len(symbols)
        else:
            alike.setdefault((structure.orbit_of[site], symbols), Counter())[state[site]] += 1
    orders = (factorial(held.total()) // prod(map(factorial, held.values())) for held in alike.values())
    return free_choices * prod(orders)


def _fillings(structure: Structure, pattern: Pattern, census: Census | None) -> Iterator[State | None]:
    """Depth first over the sites. Each step that completes no state yields None, so callers can give up."""
    options = pattern.choices(structure.rules.domains)
    quota: dict[int, int] = {~symbol: count for symbol, count in pattern.counts}  # by ~symbol, or by piece
    if census is not None:
        quota.update([*((piece, 0) for piece in structure.conserved), *census])
    # The quotas that each choice draws on, and how many sites could still meet each quota.
    draws = [
        [(s, {~s, structure.piece_at[site][s]} & quota.keys()) for s in sorted(symbols)]
        for site, symbols in enumerate(options)
    ]
    offers = [set[int]().union(*(keys for _, keys in choices)) for choices in draws]
    supply = Counter(key for keys in offers for key in keys)
    if not all(options) or any(count > supply[key] for key, count in quota.items()):
        return
    order, state = sorted(range(len(options)), key=lambda site: len(options[site])), [0] * len(options)
    supply_after = {}
    for site in order:
        supply.subtract(offers[site])
        supply_after[site] = [(key, supply[key]) for key in offers[site]]

    def choices(site: int) -> Iterator[bool]:
        urgent = {key for key, later in supply_after[site] if quota[key] > later}
        for symbol, keys in draws[site]:
            if urgent <= keys and all(map(quota.__getitem__, keys)):
                state[site] = symbol
                for key in keys:
                    quota[key] -= 1
                yield True
                for key in keys:
                    quota[key] += 1

    stack = [choices(order[0])]
    while stack:
        if not next(stack[-1], False):
            stack.pop()
        elif len(stack) == len(order):
            yield tuple(state)
        else:
            stack.append(choices(order[len(stack)]))
            yield None
