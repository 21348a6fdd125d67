"""Simulated annealing toward a level as the designer asked for it."""

from __future__ import annotations

from random import Random

from .._model.design import Brief, Design, Span
from .._runtime import thresholds
from .._runtime.budget import Budget
from .grading import Grade, Grader
from .variations import Variations

_HOTTEST, _COLDEST = 0.025, 0.01  # a loss of about this share of the merit is put up with
_FIRST_COOLING, _LONGEST_COOLING = 200, 3200  # tries
_UNSUITED = 0.5  # the share of its merit that a level keeps if it is not unique, or does not need the rules
_IN_VAIN, _RESURVEY = 3, 16  # after so many surveys in vain, only one level in so many gets one
_FAR = 1 << 60


class Chain:
    """It cools again and again, each time for longer, and begins afresh after each level that will do."""

    def __init__(self, variations: Variations, brief: Brief, seed: int, budget: Budget) -> None:
        self._variations, self._brief, self._random, self._budget = variations, brief, Random(seed), budget
        self.found: list[Design] = []  # for the caller to take
        self.tries = self.work = self.longest = 0
        self._unsurveyed = 0  # levels in a row that were too large for a survey
        self._cooling = _FIRST_COOLING
        self._begin_afresh()

    def advance(self, grader: Grader, work: int, bar: int) -> None:
        """When the longest are wanted, only a level that is longer than the bar is of interest."""
        stop = self.work + work
        while self.work < stop:
            self._budget.check()
            if (level := self._candidate()) is None:
                self.work = stop
                return
            grade = self._graded(grader, level, self._brief.distance)
            self._consider(level, grade)
            if self._brief.distance is None:
                self._offer_if_long(grader, level, grade, bar)
            elif self._merit(grade) == 1:
                self.found.append(Design(bytes(level), grade.cost or 0))
                self._begin_afresh()

    def _begin_afresh(self) -> None:
        self._level: bytearray | None = None
        self._age, self._level_merit, self._has_every_placing = 0, 0.0, False

    def _candidate(self) -> bytearray | None:
        if self._level is None:
            return self._variations.fresh(self._random)
        level = self._level.copy()
        self._variations.vary(level, self._random, only_terrain=self._has_every_placing)
        return level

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

    def _consider(self, level: bytearray, grade: Grade) -> None:
        heat = _HOTTEST + (_COLDEST - _HOTTEST) * self._age / self._cooling
        merit = self._merit(grade)
        if merit and merit >= self._level_merit * self._random.random() ** heat:
            self._level, self._level_merit, self._has_every_placing = level, merit, grade.has_every_placing
        self._age += self._level is not None
        if self._age == self._cooling:
            self._cooling = min(2 * self._cooling, _LONGEST_COOLING)
            self._begin_afresh()

    def _offer_if_long(self, grader: Grader, level: bytearray, grade: Grade, bar: int) -> None:
        """Where several are wanted, other starts on the same walls may pass the bar too."""
        if not grade.suits or (grade.cost or 0) <= bar:
            return
        self.found.append(Design(bytes(level), grade.cost or 0))
        if self._brief.how_many > 1:
            other = self._graded(grader, level := level.copy(), Span(bar + 1, _FAR))
            if other.suits and (other.cost or 0) > bar:
                self.found.append(Design(bytes(level), other.cost or 0))
