"""Beam search (Lowerre, 1976), for a question whose shortest solution cannot have fewer moves than are known.

Each layer keeps only its best states, and the beam widens until one of that length is found. So it proves
nothing, but what it finds is shortest. The best states are those whose symbols the most rules could change:
they have not yet stranded anything in a corner.
"""

from __future__ import annotations

import numpy as np

from .._model.guards import State
from .._model.rules import Rules
from .._native.arrays import Array, sort_keys
from .._runtime import thresholds
from .._runtime.pausing import Pausable
from .._runtime.run import Run
from .._successors.cells import CellSpace
from .._successors.rules import RuleSpace
from .paths import Paths, Solutions
from .search import Ending, Handover, Search

_BYTES_PER_MOVE, _BYTES_PER_SITE = 60, 8  # of a layer, while it is chosen


class Beam(Search):
    method = "beam"

    def __init__(
        self, space: RuleSpace | CellSpace, rules: Rules, start: State, length: int, run: Run
    ) -> None:
        """Every move costs 1. The `rules` only rank states, so they may be a relaxation."""
        super().__init__(run)
        self._space, self._start, self._length = space, start, length
        self._changers = np.zeros((len(rules.domains), len(rules.symbols)), np.int32)  # [site, symbol]
        for rule in rules.rules:
            guard = dict(rule.guard)
            for site in rule.changed_sites:
                self._changers[site, list(guard.get(site, rules.domains[site]))] += 1
        self._dice, self._has_cut = np.random.default_rng(0), True

    @property
    def using(self) -> tuple[str, ...]:
        return self._space.using

    def _search(self) -> Pausable[Ending]:
        self._run.progress.start_bound, width = self._length, thresholds.FIRST_BEAM
        while self._has_cut:
            self._has_cut = False
            if (labels := (yield from self._dive(width))) is not None:
                return Solutions(Paths(self._space, None, self._run), [self._start], self._length, labels)
            width *= thresholds.BEAM_GROWTH
        return Handover.OUTGROWN

    def _dive(self, width: int) -> Pausable[list[int] | None]:
        states, arrivals = self._space.pack([self._start]), list[tuple[Array, Array]]()
        for _ in range(self._length):
            if not (batches := [each for each in self._space.forward(states) if len(each.states)]):
                return None
            after, sites = np.concatenate([each.states for each in batches]), len(self._changers)
            self._run.progress.count(
                len(states), thresholds.BATCH + thresholds.BEAM_SITE * sites * len(after)
            )
            self._run.budget.reserve(len(after) * (_BYTES_PER_MOVE + _BYTES_PER_SITE * sites))
            kept = self._best(after, width)
            parents, labels = zip(*((each.parents, each.numbers) for each in batches), strict=True)
            arrivals.append((np.concatenate(parents)[kept], np.concatenate(labels)[kept]))
            states = after[kept]
            self._run.budget.check()
            yield
        if not (is_goal := self._space.is_goal(states)).any():
            return None
        place, path = int(is_goal.argmax()), []
        for parent_of, label_of in reversed(arrivals):
            path.append(int(label_of[place]))
            place = int(parent_of[place])
        return path[::-1]

    def _best(self, states: Array, width: int) -> Array:
        """The places of up to so many distinct ones. Goals go first, and ties are broken by chance."""
        distinct = np.unique(sort_keys(states), return_index=True)[1]
        if len(distinct) <= width:
            return distinct
        self._has_cut, states = True, states[distinct]
        symbols = self._space.packing.unpack_array(states)
        scores = self._changers[np.arange(len(self._changers)), symbols].sum(axis=1) + self._dice.random(
            len(states)
        )
        scores[self._space.is_goal(states)] = np.inf
        return distinct[np.argpartition(-scores, width)[:width]]
