"""What the gap heuristic counts: pairs of neighbouring sites that most moves carry along whole.

Such an *adjacency* is good if it holds two symbols that a goal has side by side, in either order that a move
can bring; if not, it is a *gap*. A move that carries one whole, as a reversal does all but those at its ends,
leaves it as good as it was. So a move mends at most as many as it breaks.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from .._model.checkpoints import with_checks
from .._model.goal import Goal
from .._model.rules import Carry, Rule, Rules, SymbolMap

EDGE = -1  # a neighbour beyond the end of a row, such as the plate under a stack. It is its own symbol
Adjacency = tuple[int, int]
Turn = tuple[bool, SymbolMap | None, SymbolMap | None]  # of a carried pair: turned round, and each end's map
_ADJACENCIES_PER_BROKEN = 3  # at least; else the heuristic could not come to much
_MOST_PAIRS = 100_000


class Change(NamedTuple):
    broken: list[Adjacency]
    made: list[tuple[Carry | int, Carry | int]]  # where each end comes from, or the symbol written there


class GoalAdjacencies(NamedTuple):
    adjacencies: list[Adjacency]
    good: set[tuple[int, int]]  # pairs of symbols
    changes: list[Change]  # by rule
    price: Fraction  # the least that mending one costs


class _Trace(NamedTuple):
    adjacencies: list[Adjacency]
    changes: list[Change]
    turns: set[Turn]
    price: Fraction


def adjacencies_of(rules: Rules, goal: Goal, edges: Sequence[Adjacency]) -> GoalAdjacencies | None:
    """The sites in a row, in a ring, or along the board's own edges: whichever promises most."""
    row = list(pairwise(range(len(rules.domains))))
    last = len(rules.domains) - 1
    ends = [[], [(last, EDGE)], [(EDGE, 0)], [(EDGE, 0), (last, EDGE)], [(last, 0)]]
    traces = [_traced(rules, adjacencies) for adjacencies in [*(row + each for each in ends), list(edges)]]
    best = max(filter(None, traces), key=lambda trace: trace.price * len(trace.adjacencies), default=None)
    if best is None or not best.price:
        return None
    good = _good_pairs(rules, goal, best.adjacencies, best.turns)
    return None if good is None else GoalAdjacencies(best.adjacencies, good, best.changes, best.price)


def _traced(rules: Rules, adjacencies: list[Adjacency]) -> _Trace | None:
    at_site: dict[int, list[Adjacency]] = {}
    for adjacency in adjacencies:
        for site in adjacency:
            at_site.setdefault(site, []).append(adjacency)
    changes, turns, prices = [], set[Turn](), []
    for rule in with_checks(rules.rules):
        touched = dict.fromkeys(
            adjacency for site in rule.changed_sites for adjacency in at_site.get(site, ())
        )
        whole, made = set[Adjacency](), list[tuple[Carry | int, Carry | int]]()
        for a, b in _sources(rule, list(touched)):
            if isinstance(a, Carry) and isinstance(b, Carry):
                is_turned = (a.source, b.source) not in touched
                adjacency = (b.source, a.source) if is_turned else (a.source, b.source)
                if adjacency in touched and adjacency not in whole:
                    whole.add(adjacency)
                    turns.add((is_turned, a.mapping, b.mapping))
                    continue
            made.append((a, b))
        if _ADJACENCIES_PER_BROKEN * len(made) > len(adjacencies):
            return None
        changes.append(Change([adjacency for adjacency in touched if adjacency not in whole], made))
        prices += [Fraction(rule.cost, len(made))] if made else []
    return _Trace(adjacencies, changes, turns, min(prices)) if prices else None


def _sources(rule: Rule, adjacencies: list[Adjacency]) -> Iterator[tuple[Carry | int, Carry | int]]:
    source: dict[int, Carry | int] = {carry.site: carry for carry in rule.carries}
    source.update(rule.writes)
    for a, b in adjacencies:
        yield source.get(a, Carry(a, a)), source.get(b, Carry(b, b))


def _good_pairs(
    rules: Rules, goal: Goal, adjacencies: list[Adjacency], turns: set[Turn]
) -> set[tuple[int, int]] | None:
    """Those of the goals, and all that turning makes of them. A map must be one to one to be undone so."""
    if any(mapping and len(set(mapping)) < len(mapping) for _, *maps in turns for mapping in maps):
        return None
    good: set[tuple[int, int]] = set()
    for pattern in goal.as_patterns:
        allowed = [*pattern.choices(rules.domains), {EDGE}]
        for a, b in adjacencies:
            if len(good) + len(allowed[a]) * len(allowed[b]) > _MOST_PAIRS:
                return None
            good.update(product(allowed[a], allowed[b]))
    for pair in (queue := list(good)):
        for is_turned, *maps in turns:
            held = pair[::-1] if is_turned else pair
            a, b = (
                symbol if mapping is None or symbol == EDGE else mapping[symbol]
                for symbol, mapping in zip(held, maps, strict=True)
            )
            if (a, b) not in good:
                good.add((a, b))
                queue.append((a, b))
    return good
