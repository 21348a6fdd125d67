"""Pairs of positions under moves that only shuffle the sites, whatever those hold.

Renaming the pieces then changes no solution. Name each piece of a start for its site, and every question
begins from the same state, so one search answers them all.

    start  c a b d        0 1 2 3
    goal   d c a b   =>   3 0 1 2      a *shuffle*: for each site, where its piece began
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import repeat

from .._model.game import AnyRules
from .._model.rules import Rules
from .._runtime.run import Run

_STATES_PER_CHECK = 1024
_MOST_SYMBOLS = 250  # each is a byte, and so is each site


def only_shuffles(rules: AnyRules) -> bool:
    if not isinstance(rules, Rules) or rules.avoid or rules.has_costs:
        return False
    if len(rules.symbols) > _MOST_SYMBOLS or len({rule.name for rule in rules.rules}) < len(rules.rules):
        return False
    return not any(
        rule.guard or rule.writes or any(carry.mapping for carry in rule.carries) for rule in rules.rules
    )


def shuffles_between(starts: Iterable[bytes], goals: Iterable[bytes], sites: int) -> list[bytes]:
    """Each start holds no symbol twice, and its goal holds the same ones."""
    renamings = map(bytes.maketrans, starts, repeat(bytes(range(sites))))
    return list(map(bytes.translate, goals, renamings))


def first_paths(
    rules: Rules, wanted: Collection[bytes], most_states: int, limit: int | None, run: Run
) -> dict[bytes, tuple[str, ...]]:
    """The moves to the nearest shuffles. Breadth first in move order meets each by its first path."""
    sites = range(len(rules.domains))
    moves = [(bytes(rule.apply(tuple(sites))), (rule.name,)) for rule in rules.rules]
    paths = {bytes(sites): tuple[str, ...]()}
    layer, depth, padding = list(paths.items()), 0, bytes(256 - len(sites))
    unmet = len(wanted) - (bytes(sites) in wanted)
    while layer and unmet and len(paths) < most_states and depth != limit:
        following = []
        for first in range(0, len(layer), _STATES_PER_CHECK):
            run.budget.check()
            for state, path in layer[first : first + _STATES_PER_CHECK]:
                held = state + padding
                for sources, name in moves:
                    if (after := sources.translate(held)) not in paths:
                        paths[after] = longer = path + name
                        following.append((after, longer))
                        unmet -= after in wanted
        run.progress.expanded += len(layer)
        layer, depth = following, depth + 1
    return paths
