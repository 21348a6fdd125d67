"""A candidate's proved par, and whether it is as the designer asked. An object serves one thread."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._encoding.open_game import thin_walls_by_site
from .._model.design import Brief, Need, Span, Template
from .._native.jit import fixed
from .._native.level_solve import BEYOND_LIMIT, OUTGROWN, SOLVED, UNREACHABLE
from .._native.level_survey import Wanted
from .._runtime import thresholds
from .._runtime.budget import Budget
from .small_levels import Candidate, LevelSearch


class Grade(NamedTuple):
    cost: int | None  # None if it has no solution, or is too large to prove
    suits: bool  # the cost is proved, and it is unique and needs the rules as far as those were asked for
    moves_made: int
    was_surveyed: bool = False
    has_every_placing: bool = False  # no other start on these walls and marks is better


class Grader(ABC):
    @abstractmethod
    def grade(self, level: bytearray, distance: Span | None, salt: int, *, surveys: bool) -> Grade:
        """A survey first puts the level's pieces in the best places that it sees. The salt breaks ties."""


class OpenGrader(Grader):
    def __init__(
        self,
        template: Template,
        brief: Brief,
        needs: Sequence[Need],
        searches: Sequence[LevelSearch],
        budget: Budget,
    ) -> None:
        """The searches are those of the game, and then of the game without each needed rule."""
        self._search, *self._searches_without = searches
        self._is_unique, self._budget = brief.is_unique, budget
        board, self._thin_walls = template.board, template.board.thin_walls
        is_open = np.isin(np.arange(board.sites), template.open_sites).view(np.uint8)
        left_out = np.array([need.is_left_out for need in needs], np.uint8)
        wanted = Wanted(
            is_unique=brief.is_unique,
            needs=left_out.reshape(len(needs), len(self._search.game.rules.actions)),
            is_open=is_open,
            thin_walls=np.array(thin_walls_by_site(board.thin_walls, board.sites, board.columns), np.uint8),
            most_placings=thresholds.MOST_PLACINGS if template.amounts else 0,  # else only moves shift pieces
            most_moves=thresholds.MOST_SURVEY_MOVES,
        )
        self._surveying, self._only_settling = (
            fixed(wanted),
            fixed(wanted._replace(most_placings=0, most_moves=0)),
        )

    def grade(self, level: bytearray, distance: Span | None, salt: int, *, surveys: bool) -> Grade:
        wanted = self._surveying if surveys else self._only_settling
        status, cost, suits, has_every_placing, made = self._search.survey(level, wanted, distance, salt)
        if status == OUTGROWN:
            grade = self._as_it_stands(
                Candidate(bytes(level), self._thin_walls), math.inf if distance is None else distance.most
            )
            return grade._replace(moves_made=grade.moves_made + made)
        return Grade(cost if status == SOLVED else None, suits, made, status == SOLVED, has_every_placing)

    def _as_it_stands(self, level: Candidate, limit: float) -> Grade:
        (answer,) = self._search.solve([level], limit, self._budget, takes_any=not self._is_unique)
        made = answer.moves_made
        if answer.status == BEYOND_LIMIT:
            return Grade(int(limit) + 1, False, made)
        if answer.status != SOLVED:
            return Grade(None, False, made)
        suits = not self._is_unique or answer.ways == 1
        for search in self._searches_without if suits else ():
            (without,) = search.solve([level], math.inf, self._budget, takes_any=True)
            made += without.moves_made
            suits &= without.status == UNREACHABLE
        return Grade(answer.cost, suits, made)
