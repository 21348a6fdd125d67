"""Rules as what each does to each site alone; and which sites bear on which."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import chain

import numpy as np

from ..._analysis.relevance import causes_of
from ..._model.checkpoints import with_checks
from ..._model.guards import SymbolSet
from ..._model.rules import Rule
from ..._native.arrays import offsets
from ..._native.projection import Relations
from ..heuristic import HeuristicTask


class SiteRelations:
    """A carry from another site may bring any symbol that it could. That only adds ways, so it is sound."""

    def __init__(self, task: HeuristicTask) -> None:
        self._domains, rules = task.analysis.rules.domains, task.analysis.rules.rules
        self._codes = [{symbol: code for code, symbol in enumerate(sorted(each))} for each in self._domains]
        self._numbers: dict[tuple[int, Hashable], int] = {}
        self._pairs: list[list[tuple[int, int]]] = []  # by relation: codes before and after
        sites = range(len(self._domains))
        for site in sites:
            self._keeping(site, self._domains[site])
        self._changes: list[list[tuple[int, int]]] = [[] for _ in sites]  # by site: rule and relation
        self._tests: list[list[tuple[int, int]]] = [[] for _ in sites]
        self.causes = causes_of(task.analysis.rules)
        self.companions = [set[int]() for _ in sites]  # by site: those that its rules also change
        for number, rule in with_checks(enumerate(rules)):
            self._add(number, rule)
        choices = [pattern.choices(self._domains) for pattern in task.goal.as_patterns]
        goals = [list(map(self._keeping, sites, each)) for each in choices if all(each)]
        self.goal_sites = [site for site in sites if any(goal[site] != site for goal in goals)]
        touches = [changes + tests for changes, tests in zip(self._changes, self._tests, strict=True)]
        touching, touch_relations = np.array([*chain(*touches)], np.int32).reshape(-1, 2).T.copy()
        before, after = np.array([*chain(*self._pairs)], np.uint16).T.copy()
        self.arrays = Relations(
            sizes=np.array(list(map(len, self._domains)), np.int32),
            start=np.array(list(map(dict.get, self._codes, task.start)), np.uint16),
            first_touch=offsets(list(map(len, touches))),
            touching=touching,
            touch_relations=touch_relations,
            changing=np.array(list(map(len, self._changes)), np.int32),
            first_pair=offsets(list(map(len, self._pairs))),
            before=before,
            after=after,
            goals=np.array(goals, np.int32).reshape(-1, len(sites)),
        )

    def _add(self, number: int, rule: Rule) -> None:
        tests, domains, changed = dict(rule.guard), self._domains, rule.changed_sites
        for site in changed:
            self.companions[site].update(changed)
        for site, symbol in rule.writes:
            self._changes[site].append((number, self._giving(site, tests.get(site), frozenset([symbol]))))
        for carry in rule.carries:
            site, held = carry.site, tests.get(carry.source, domains[carry.source])
            if carry.source == site:
                pairs = tuple((symbol, carry.image(symbol)) for symbol in held)
                relation = self._number(site, pairs, pairs)
            else:
                relation = self._giving(site, tests.get(site), carry.images(held))
            self._changes[site].append((number, relation))
        for site in tests.keys() - changed:
            self._tests[site].append((number, self._keeping(site, tests[site])))

    def _keeping(self, site: int, allowed: SymbolSet) -> int:
        return self._number(site, (allowed, None), ((symbol, symbol) for symbol in allowed))

    def _giving(self, site: int, allowed: SymbolSet | None, given: SymbolSet) -> int:
        pairs = ((old, new) for old in allowed or self._domains[site] for new in given)
        return self._number(site, (allowed, given), pairs)

    def _number(self, site: int, key: Hashable, pairs: Iterable[tuple[int, int]]) -> int:
        """The pairs are symbols, and are read only if the key is new."""
        if (site, key) not in self._numbers:
            self._numbers[site, key], codes = len(self._pairs), self._codes[site]
            self._pairs.append([(codes[old], codes[new]) for old, new in pairs if {old, new} <= codes.keys()])
        return self._numbers[site, key]
