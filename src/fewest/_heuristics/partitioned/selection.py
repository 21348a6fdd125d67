"""Choosing patterns: all the small ones in turn (Seipp, 2019), or large ones by counterexamples.

A *pass* keeps a pattern that still says something about a sample of states, under the costs that those before
it have left over. The next pass begins with the whole costs again.
"""

from __future__ import annotations

import random
from collections.abc import Container, Iterator

import numpy as np

from ..._model.checkpoints import CHECK
from ..._native.arrays import Array
from ..._native.flaws import AT_THE_GOAL, NO_FLAW
from ..._native.projection import MOST_VARIABLES, NO_WAY
from ..._runtime import thresholds
from .projector import GREATEST_DISTANCE, Pattern, Projection, Projector
from .relations import VariableRelations

_LEAST_ALLOWED = 10_000  # transitions, for a pattern that is refined


class Pass:
    def __init__(
        self, projector: Projector, known: Container[Pattern], samples: Array, work: float, seed: int
    ) -> None:
        """`samples[variable, sample]`"""
        self.projector, self.known, self.samples, self.work = projector, known, samples, work
        self.dice, self.chosen = random.Random(seed), list[Projection]()
        self._costs, self._until = projector.costs.copy(), projector.work + work
        self._is_alive = np.ones(samples.shape[1], bool)

    def goes_on(self) -> bool:
        CHECK.get()()
        return self.projector.work <= self._until

    def offer(self, draft: Projection) -> None:
        projector, values = self.projector, np.empty(len(self._is_alive), np.int64)
        distances = projector.distances(draft, self._costs)
        dead, greatest = projector.look_up(draft, distances, self.samples, values)
        if greatest or (dead and self._is_alive[values == NO_WAY].any()):
            self._is_alive &= values != NO_WAY
            self.chosen.append(projector.kept(draft))
            projector.saturate(self.chosen[-1], distances, self._costs, GREATEST_DISTANCE)


class PatternSelector:
    def __init__(self, relations: VariableRelations) -> None:
        self._goals, self._sizes = relations.goal_variables, relations.arrays.sizes.tolist()
        goals = set(self._goals)
        # Any other variable would leave every distance as it is, or give no more than two patterns added up
        # (Pommerening, Röger and Helmert, 2013).
        self._joining = [
            causes | companions & goals
            for causes, companions in zip(relations.causes, relations.companions, strict=True)
        ]
        for variable in goals:
            for cause in relations.causes[variable]:
                self._joining[cause].add(variable)

    def smallest_first(self, turn: Pass) -> None:
        fitting: list[Pattern] = []
        for pattern in self._patterns(fitting, turn.dice):
            if not turn.goes_on():
                break
            if pattern in turn.known:
                fitting.append(pattern)
            elif (draft := turn.projector.draft(pattern)) is not None:
                fitting.append(pattern)
                turn.offer(draft)

    def for_each_goal(self, turn: Pass) -> None:
        """A pattern for each of the goal's variables, with what that needs. Such patterns add up well."""
        self._by_counterexamples(turn, 4 * turn.work / max(4, len(self._goals)), AT_THE_GOAL)

    def for_many_goals(self, turn: Pass) -> None:
        """A few large patterns, which see how the goal's variables get in each other's way."""
        self._by_counterexamples(turn, turn.work, NO_FLAW)

    def _by_counterexamples(self, turn: Pass, work_each: float, harmless: int) -> None:
        most, covered = max(_LEAST_ALLOWED, work_each / thresholds.REFINED), set[int]()
        for goal in turn.dice.sample(self._goals, len(self._goals)):
            if goal not in covered and turn.goes_on():
                refined = self._refined(turn, goal, most, harmless)
                covered.update(refined.pattern if refined else ())
                if refined is not None and refined.pattern not in turn.known:
                    turn.offer(refined)

    def _refined(self, turn: Pass, goal: int, most: float, harmless: int) -> Projection | None:
        """Add flaws, up to so many transitions. One at the step `harmless` or later is left alone."""
        projector, dice, refused = turn.projector, turn.dice, set[int]()
        sample = turn.samples[:, dice.randrange(turn.samples.shape[1])]
        best, draft = None, projector.draft((goal,))
        while draft is not None:
            best, draft = projector.kept(draft), None
            steps = projector.flaws(best, sample)
            flaws = np.flatnonzero(steps < harmless).tolist() if len(best.pattern) < MOST_VARIABLES else []
            for flaw in dice.sample(flaws, len(flaws)):
                if flaw not in refused and max(best.transitions, best.states) * self._sizes[flaw] <= most:
                    CHECK.get()()
                    if (draft := projector.draft(tuple(sorted((*best.pattern, flaw))))) is not None:
                        break
                    refused.add(flaw)
        return best

    def _patterns(self, fitting: list[Pattern], dice: random.Random) -> Iterator[Pattern]:
        """The caller lists those that are not too large, and only those grow."""
        yield from ((goal,) for goal in dice.sample(self._goals, len(self._goals)))
        for _ in range(MOST_VARIABLES - 1):
            smaller, seen = dice.sample(fitting, len(fitting)), set[Pattern]()
            fitting.clear()
            for pattern in smaller:
                for added in set[int]().union(*map(self._joining.__getitem__, pattern)).difference(pattern):
                    if (larger := tuple(sorted((*pattern, added)))) not in seen:
                        seen.add(larger)
                        yield larger
