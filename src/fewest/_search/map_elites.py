"""MAP-Elites (Mouret and Clune, 2015) toward a level as the designer asked for it.

The best level of each niche is kept, and the most promising of those is varied. Its promise fades with each
try, so the search moves on from a peak without losing it.
"""

from __future__ import annotations

import heapq
from collections.abc import Hashable
from dataclasses import dataclass, field
from random import Random

from .._model.design import Brief, Design, Span
from .._runtime import thresholds
from .._runtime.budget import Budget
from .grading import Grade, Grader
from .variations import Variations

_FADING = 0.997  # of a level's promise, for each variation of it
_MOST_ELITES, _MOST_REMEMBERED = 4000, 50_000  # so that memory stays flat
_UNSUITED = 0.5  # the share of its merit that a level keeps if it is not unique, or does not need the rules
_IN_VAIN, _RESURVEY = 3, 16  # after so many surveys in vain, only one level in so many gets one
_FAR = 1 << 60


@dataclass(order=True, slots=True)
class _Elite:
    priority: float  # its promise, negated for the heap
    merit: float = field(compare=False)
    niche: Hashable = field(compare=False)
    level: bytearray = field(compare=False)
    has_every_placing: bool = field(compare=False)


class _Archive:
    def __init__(self) -> None:
        self._by_niche: dict[Hashable, _Elite] = {}
        self._heap: list[_Elite] = []  # the ousted leave it when they come to the top

    def __len__(self) -> int:
        return len(self._by_niche)

    def offer(self, new: _Elite) -> None:
        old = self._by_niche.get(new.niche)
        if old is not None and old.merit == new.merit:  # so that it drifts along a plateau
            old.level, old.has_every_placing = new.level, new.has_every_placing
        elif old is None or old.merit < new.merit:
            self._by_niche[new.niche] = new
            heapq.heappush(self._heap, new)
        if len(self._heap) > _MOST_ELITES:
            self._heap = sorted(self._by_niche.values())[: _MOST_ELITES // 2]
            self._by_niche = {elite.niche: elite for elite in self._heap}

    def take_turn(self) -> _Elite:
        while self._by_niche[self._heap[0].niche] is not self._heap[0]:
            heapq.heappop(self._heap)
        elite = heapq.heappop(self._heap)
        elite.priority *= _FADING
        heapq.heappush(self._heap, elite)
        return elite


class Population:
    """It begins afresh after each level that will do, so that the next is unlike it."""

    def __init__(self, variations: Variations, brief: Brief, seed: int, budget: Budget) -> None:
        self._variations, self._brief, self._random, self._budget = variations, brief, Random(seed), budget
        self.found: list[Design] = []  # for the caller to take
        self.tries = self.work = self.longest = 0
        self._unsurveyed = 0  # levels in a row that were too large for a survey
        self._archive, self._spent = _Archive(), set[Hashable]()

    def advance(self, grader: Grader, work: int, bar: int) -> None:
        """When the longest are wanted, only a level that is longer than the bar is of interest."""
        stop = self.work + work
        while self.work < stop:
            self._budget.check()
            if (level := self._candidate()) is None:
                self.work = stop
            else:
                self._try(grader, level, bar)

    def _candidate(self) -> bytearray | None:
        if not self._random.randrange(len(self._archive) + 1):
            return self._variations.fresh(self._random)
        parent = self._archive.take_turn()
        level = parent.level.copy()
        self._variations.vary(level, self._random, only_terrain=parent.has_every_placing)
        return level

    def _try(self, grader: Grader, level: bytearray, bar: int) -> None:
        as_it_is, however_placed = bytes(level), self._variations.however_placed(level)
        if as_it_is in self._spent or however_placed in self._spent:
            self.work += thresholds.MOVES_PER_TRY
            return
        grade = self._graded(grader, level, self._brief.distance)
        if merit := self._merit(grade):
            niche = self._variations.niche(level)
            self._archive.offer(_Elite(-merit, merit, niche, level, grade.has_every_placing))
        if self._brief.distance and merit == 1:
            self.found.append(Design(bytes(level), grade.cost or 0))
            self._archive, self._spent = _Archive(), set()
        elif not self._brief.distance and grade.suits and (grade.cost or 0) > bar:
            self.found.append(Design(bytes(level), grade.cost or 0))
            self._offer_another_start(grader, level.copy(), bar)
        else:
            if len(self._spent) == _MOST_REMEMBERED:
                self._spent.clear()
            self._spent.add(however_placed if grade.has_every_placing else as_it_is)

    def _graded(self, grader: Grader, level: bytearray, distance: Span | None) -> Grade:
        surveys = self._unsurveyed < _IN_VAIN or self.tries % _RESURVEY == 0
        grade = grader.grade(level, distance, self._random.getrandbits(30), surveys=surveys)
        self._unsurveyed = 0 if grade.was_surveyed else self._unsurveyed + (grade.cost is not None)
        self.tries += 1
        self.work += grade.moves_made + thresholds.MOVES_PER_TRY
        if grade.suits and grade.cost is not None:
            self.longest = max(self.longest, grade.cost)
        return grade

    def _merit(self, grade: Grade) -> float:
        """From 0, for no solution. With a distance, 1 is a level that will do."""
        if grade.cost is None:
            return 0
        merit: float = grade.cost + 1
        if distance := self._brief.distance:
            merit = min(1, merit / (distance.least + 1), (distance.most + 1) / merit)
        return merit if grade.suits else merit * _UNSUITED

    def _offer_another_start(self, grader: Grader, level: bytearray, bar: int) -> None:
        """Where several are wanted, other starts on the same walls may pass the bar too."""
        if self._brief.how_many > 1:
            other = self._graded(grader, level, Span(bar + 1, _FAR))
            if other.suits and (other.cost or 0) > bar:
                self.found.append(Design(bytes(level), other.cost or 0))
