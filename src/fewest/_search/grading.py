"""A candidate's proved par, and whether it is as the designer asked. An object serves one thread."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._model.design import Brief, Span, Template
from .._native.jit import fixed
from .._native.level_solve import OUTGROWN, SOLVED, UNREACHABLE
from .._native.level_survey import Wanted
from .._runtime import thresholds
from .small_levels import LevelSearch


class Grade(NamedTuple):
    cost: int | None  # None if it has no solution, or is too large to prove
    suits: bool  # it is unique and needs the rules, as far as those were asked for
    has_every_placing: bool  # no other start on these walls and marks is better
    moves_made: int


class Grader:
    def __init__(
        self, template: Template, brief: Brief, searches: Sequence[LevelSearch], *, places_pieces: bool
    ) -> None:
        """The searches are those of the game, and then of the game without each needed rule."""
        self._search, *self._searches_without = searches
        self._is_unique = brief.is_unique
        is_open = np.isin(np.arange(template.game.sites), template.open_sites).view(np.uint8)
        needs = np.array([need.is_left_out for need in brief.needs], np.uint8)
        wanted = Wanted(
            is_unique=brief.is_unique,
            needs=needs.reshape(len(brief.needs), len(template.game.actions)),
            is_open=is_open,
            most_placings=thresholds.MOST_PLACINGS if places_pieces else 0,
            most_moves=thresholds.MOST_SURVEY_MOVES,
        )
        self._wanted = fixed(wanted)

    def grade(self, level: bytearray, distance: Span | None, salt: int) -> Grade:
        """The level's pieces are first put in the best places that were seen. The salt breaks ties."""
        status, cost, suits, has_every_placing, made = self._search.survey(
            level, self._wanted, distance, salt
        )
        if status == OUTGROWN:
            return self._grade_as_it_stands(bytes(level), made)
        return Grade(cost if status == SOLVED else None, suits, has_every_placing, made)

    def _grade_as_it_stands(self, level: bytes, made: int) -> Grade:
        (answer,) = self._search.solve([level], [], math.inf, takes_any=not self._is_unique)
        made += answer.moves_made
        if answer.status != SOLVED:
            return Grade(None, False, False, made)
        suits = not self._is_unique or answer.ways == 1
        for search in self._searches_without if suits else ():
            (without,) = search.solve([level], [], math.inf, takes_any=True)
            made += without.moves_made
            suits &= without.status == UNREACHABLE
        return Grade(answer.cost, suits, False, made)
