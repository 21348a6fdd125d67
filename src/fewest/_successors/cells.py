"""What the spaces that are played on cells share: their packing, and the test for a goal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

import numpy as np

from .._analysis.games import GameAnalysis
from .._analysis.narrowing import is_within
from .._encoding.cells import Cells, verdicts_for
from .._encoding.packing import Packing
from .._encoding.piece_list import PieceList, shorter_packing
from .._model.goal import Goal
from .._model.guards import State
from .._native.arrays import Array
from .._native.cells import Layout
from .._native.conditions import Conditions, mark_holding
from .._native.jit import fixed
from .._runtime import thresholds
from .packed import PackedSpace


def cells_for(
    analysis: GameAnalysis, start: State, background: int | None = None, *, by_site: bool = False
) -> Cells:
    """For the states that `start` can reach. The background is by default what most sites hold."""
    domains = analysis.rules.domains
    held = Counter(symbol for symbol, domain in zip(start, domains, strict=True) if len(domain) > 1)
    if background is None:
        background = max(held, key=held.__getitem__, default=0)
    return analysis.extension(_cells_by_pieces)(background, 0 if by_site else held.total() - held[background])


def _cells_by_pieces(analysis: GameAnalysis) -> Callable[[int, int], Cells]:
    @lru_cache(maxsize=4)
    def cells(background: int, most_pieces: int) -> Cells:
        by_site = Packing(analysis.rules.domains)
        may_list = most_pieces and not analysis.may_add_pieces(background)
        packing = shorter_packing(by_site, background, most_pieces) if may_list else by_site
        return Cells(packing, len(analysis.rules.symbols), background)

    return cells


class CellSpace(PackedSpace):
    _bare_move_price = thresholds.CELL_MOVE

    def __init__(self, cells: Cells, goal: Goal | None) -> None:
        self.cells, self.goal = cells, goal or Goal()
        self.packing, self.words = cells.packing, cells.packing.words
        self.using = ("piece_lists" if isinstance(self.packing, PieceList) else "cells",)

    def pack(self, states: Iterable[State]) -> Array:
        return self.packing.pack(states)

    def pack_possible(self, states: Iterable[State]) -> Array:
        """Without those that no move can reach: outside the domains, or with too many pieces to list."""
        possible = (state for state in states if is_within(state, self.cells.domains))
        return self.pack(
            filter(self.packing.has_room_for, possible) if isinstance(self.packing, PieceList) else possible
        )

    def unpack(self, states: Array) -> list[State]:
        return self.packing.unpack(states)

    def is_goal(self, states: Array) -> Array:
        test, marks = self._goal_test, np.empty(len(states), bool)
        mark_holding(*self._fixed, states, self.cells.board(), verdicts_for(test), marks)
        return marks

    @cached_property
    def _goal_test(self) -> Conditions:
        return self.cells.goal_test(self.goal)

    @cached_property
    def _fixed(self) -> tuple[Layout, Conditions]:
        return fixed(self.cells.layout), fixed(self._goal_test)
