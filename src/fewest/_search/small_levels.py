"""Small levels of one open game, each solved or surveyed inside a kernel. An object serves one thread."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._encoding.open_game import thin_walls_by_site
from .._model.board import ThinWalls
from .._model.design import Span
from .._model.levels import OpenLevel, Played
from .._native import level_graph as graph
from .._native import level_solve as kernels
from .._native import level_survey
from .._native.arrays import Array
from .._native.jit import fixed
from .._runtime import thresholds
from .._runtime.budget import Budget
from .._stores.level_arrays import CompiledGame, new_pairs, new_placings, new_workspace, own_rules

_MOVES_PER_STATE = 8  # that a level is allowed
_STEPS_PER_CALL = 4 * kernels.LONGEST


class Candidate(NamedTuple):
    symbols: bytes
    thin_walls: ThinWalls | None
    ranks: None = None


class LevelAnswer(NamedTuple):
    status: int  # as in `_native/level_solve.py`
    cost: int
    ways: int | None  # None if there are too many to count here
    expanded: int
    moves_made: int
    start_bound: int
    played: Played | None


class Surveyed(NamedTuple):
    status: int
    cost: int
    suits: bool  # it is unique and needs the rules, as far as those were wanted
    has_every_placing: bool
    moves_made: int


class LevelSearch:
    def __init__(self, game: CompiledGame, most_states: int) -> None:
        self.game, self._most_states = game, most_states
        self._rules, space = fixed(own_rules(game)), new_workspace(game, most_states)
        self._space, self._pairs = fixed(space), fixed(new_pairs(game, space, most_states))
        self._placings, self._made = fixed(new_placings(game)), space.board.now["made"].data

    def solve(
        self,
        given: Sequence[OpenLevel | Candidate],
        limit: float,
        budget: Budget,
        *,
        takes_any: bool,
    ) -> list[LevelAnswer]:
        game, answers = self.game, list[LevelAnswer]()
        asked = kernels.Asked(
            game.heaviest(limit),
            takes_any,
            thresholds.WORTH_LEVEL_PAIRS,
            _MOVES_PER_STATE * self._most_states,
        )
        walls = [thin_walls_by_site(each.thin_walls, game.sites, game.columns) for each in given]
        levels = kernels.Levels(
            symbols=_as_rows([each.symbols for each in given], game.sites),
            thin_walls=_as_rows(walls, game.sites),
            ranks=_as_rows(
                [(each.ranks or b"").ljust(game.sites + 1, b"\0") for each in given], game.sites + 1
            ),
            answers=np.zeros(len(given), kernels.ANSWER),
            steps=np.empty(_STEPS_PER_CALL, kernels.STEP),
            positions=np.empty((_STEPS_PER_CALL, game.sites), np.uint8),
        )
        while len(answers) < len(given):
            budget.check_between_questions()
            stop = kernels.solve_levels(self._rules, asked, len(answers), levels, self._space, self._pairs)
            answers += [self._answer(levels, *each) for each in levels.answers[len(answers) : stop].tolist()]
        return answers

    def survey(
        self, symbols: bytearray, wanted: level_survey.Wanted, distance: Span | None, salt: int
    ) -> Surveyed:
        """The symbols become those of the start that is nearest to the distance, or else the farthest."""
        game, (least, most) = self.game, distance or (math.inf, math.inf)
        aim = level_survey.Aim(game.heaviest(least - 1) + 1, game.heaviest(most), salt)
        status, total, suits, has_every_placing = level_survey.survey(
            self._rules, wanted, aim, np.frombuffer(symbols, np.uint8), self._space, self._placings
        )
        return Surveyed(status, total // game.unit, bool(suits), bool(has_every_placing), self._made[0])

    def _answer(
        self,
        levels: kernels.Levels,
        status: int,
        total: int,
        ways: int,
        length: int,
        first: int,
        *counts: int,
    ) -> LevelAnswer:
        (expanded, made, at_start), unit, played = counts, self.game.unit, None
        if status == kernels.SOLVED:
            positions = levels.positions[first : first + length + 1].tobytes()
            played = Played(levels.steps[first : first + length].tolist(), positions)
        counted = ways if ways < graph.MOST_WAYS else None
        return LevelAnswer(status, total // unit, counted, expanded, made, at_start // unit, played)


def _as_rows(rows: Sequence[bytes | bytearray], width: int) -> Array:
    return np.frombuffer(bytearray().join(rows), np.uint8).reshape(-1, width)
