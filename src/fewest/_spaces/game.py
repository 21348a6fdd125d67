"""A game as a space of packed states. These are the calls into the kernels that make its moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from .._analysis.games import GameAnalysis
from .._compile.cells import Cells, verdicts_for
from .._compile.game_machine import compile_game, scratch_for
from .._compile.packing import Packing
from .._compile.piece_list import PieceList, shorter_packing
from .._kernels import game as kernels
from .._kernels.arrays import Array
from .._kernels.cells import Board
from .._kernels.conditions import mark_holding
from .._kernels.settling import UNSETTLED
from .._model.errors import InputError
from .._model.goal import Goal
from .._model.question import COST_UNIT, Step, weight
from .._model.rule_question import RuleStep
from .._model.rules import State
from .packed import Expander, PackedMoves, PackedSpace
from .state_table import batch_length

_USUAL_BRANCHING = 16


class UnsettledError(InputError):
    """A kernel can only say from which packed state. The plain rules then name the move."""

    states: Any = None


class GameProgram:
    """One game on one packing, as the kernels need it."""

    def __init__(self, analysis: GameAnalysis, background: int, most_pieces: int | None) -> None:
        self._analysis, game = analysis, analysis.rules
        self.packing: Packing | PieceList = Packing(game.domains)
        if most_pieces and not analysis.may_add_pieces(background):
            self.packing = shorter_packing(self.packing, background, most_pieces)
        self._lists_pieces = isinstance(self.packing, PieceList)
        self.cells = Cells(self.packing, len(game.symbols), background)
        self.goal_test = lru_cache(maxsize=8)(lambda goal: self.cells.any_of(goal.as_patterns))

    @cached_property
    def forward(self) -> kernels.GameMachine:
        return compile_game(self._analysis.rules, self.cells)

    @cached_property
    def backward(self) -> kernels.GameMachine | None:
        backward = self._analysis.backward
        if backward is None or (self._lists_pieces and backward.may_add_pieces(self.cells.background)):
            return None
        return compile_game(backward.rules, self.cells)


def _programs(analysis: GameAnalysis) -> Callable[[int, int | None], GameProgram]:
    return lru_cache(maxsize=4)(partial(GameProgram, analysis))


class GameSpace(PackedSpace):
    symmetries, is_reversible, goes_backward_at_once = None, False, False
    actions: Sequence[Any] = ()

    def __init__(
        self, analysis: GameAnalysis, goal: Goal | None, start: State, *, by_site: bool = False
    ) -> None:
        """Its states are those that `start` can reach. Stored work is always packed `by_site`."""
        self.analysis, self.goal, game = analysis, goal or Goal(), analysis.rules
        held = Counter(symbol for symbol, domain in zip(start, game.domains, strict=True) if len(domain) > 1)
        background = max(held, key=held.__getitem__, default=0)
        pieces = None if by_site else held.total() - held[background]
        self.program = analysis.extension(_programs)(background, pieces)
        self.packing, self.words = self.program.packing, self.program.packing.words
        self.using = ("piece_lists" if isinstance(self.packing, PieceList) else "cells",)
        self.cost_unit = COST_UNIT if game.has_free_moves else 1

    @property
    def goes_backward(self) -> bool:
        return self.program.backward is not None

    def expander(self, *, backward: bool) -> Expander:
        machine = self.program.backward if backward else self.program.forward
        assert machine is not None
        return partial(expand, machine, self.program.cells.board())

    def forward(self, states: Array) -> Iterator[PackedMoves]:
        try:
            for moves in self.expander(backward=False)(states):
                if self.analysis.rules.has_costs:
                    moves.own_costs = self._weights.take(moves.numbers >> self.program.forward.run_bits)
                yield moves
        except UnsettledError as error:
            list(self.analysis.rules.successors(self.unpack(error.states)[0]))
            raise

    def backward(self, states: Array) -> Iterator[PackedMoves]:
        return self.expander(backward=True)(states)

    def is_goal(self, states: Array) -> Array:
        cells, test, marks = (
            self.program.cells,
            self.program.goal_test(self.goal),
            np.empty(len(states), bool),
        )
        mark_holding(cells.layout, test, states, cells.board(), verdicts_for(test), marks)
        return marks

    def goal_states(self, start: State, most: int) -> Array | None:
        if (states := self.analysis.goal_states(self.goal, start, most)) is None:
            return None
        packing = self.packing  # no move adds a piece to a list, so a goal with more is out of reach
        return self.pack(filter(packing.has_room_for, states) if isinstance(packing, PieceList) else states)

    def pack(self, states: Iterable[State]) -> Array:
        return self.packing.pack(states)

    def unpack(self, states: Array) -> list[State]:
        return self.packing.unpack(states)

    def steps(self, start: State, labels: Sequence[int]) -> list[Step]:
        steps, state = list[Step](), start
        for label in labels:
            rule, after = self.analysis.rules.play(*divmod(label, 1 << self.program.forward.run_bits), state)
            steps.append(RuleStep(rule, state, after, rule.cost))
            state = after
        return steps

    @cached_property
    def _weights(self) -> Array:
        game = self.analysis.rules
        return np.array([weight(rule.cost, game.has_free_moves) for rule in game.move_rules], np.int64)


def expand(machine: kernels.GameMachine, blank: Board, states: Array) -> Iterator[PackedMoves]:
    scratch, words, first = scratch_for(machine, blank), states.shape[1], 0
    room = min(_USUAL_BRANCHING * (len(states) + 4), batch_length(words))
    while first < len(states):
        out = kernels.Output(np.empty((room, words), np.uint64), *np.empty((2, room), np.uint32))
        stop, count = kernels.expand(machine, states, first, scratch, out)
        if count == UNSETTLED:
            error = UnsettledError("the rules never settle")
            error.states = states[stop : stop + 1]
            raise error
        if stop == first:
            room *= 4
        else:
            yield PackedMoves(out.states[:count], out.parents[:count], out.numbers[:count], is_ordered=False)
        first = stop
