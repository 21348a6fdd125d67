"""A game as a space of packed states. These are the calls into the kernels that make its moves."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from .._analysis.games import GameAnalysis
from .._encoding.cells import Cells
from .._encoding.game_machine import compile_game, scratch_for
from .._encoding.piece_list import PieceList
from .._model.errors import InputError
from .._model.game import Game
from .._model.goal import Goal
from .._model.guards import State
from .._model.question import COST_UNIT, Step, Steps, weight
from .._model.rule_question import RuleStep
from .._native import game as kernels
from .._native.arrays import Array
from .._native.cells import Board
from .._native.settling import UNSETTLED
from .cells import CellSpace
from .packed import Expander, PackedMoves, batch_length, by_number

_USUAL_BRANCHING = 16


class UnsettledError(InputError):
    """A kernel can only say from which packed state. The plain rules then name the move."""

    states: Any = None


def _machines(analysis: GameAnalysis) -> Callable[[Cells], kernels.GameMachine]:
    return lru_cache(maxsize=4)(partial(compile_game, analysis.rules))


def _weights(analysis: GameAnalysis) -> Array:
    game = analysis.rules
    return np.array([weight(rule.cost, game.has_free_moves) for rule in game.move_rules], np.int64)


@dataclass
class _Played:
    """Steps that are made afresh each time, as those of a `RulePath` are."""

    game: Game
    start: State
    moves: list[tuple[int, int]]  # each action, and the length of its run

    def __len__(self) -> int:
        return len(self.moves)

    def __iter__(self) -> Iterator[Step]:
        state = self.start
        for action, run in self.moves:
            rule, after = self.game.play(action, run, state)
            yield RuleStep(rule, state, after, rule.cost)
            state = after


class GameSpace(CellSpace):
    symmetries, is_reversible, goes_backward_at_once = None, False, False
    actions: Sequence[Any] = ()

    def __init__(self, analysis: GameAnalysis, goal: Goal | None, cells: Cells) -> None:
        super().__init__(cells, goal)
        self.analysis = analysis
        self.cost_unit = COST_UNIT if analysis.rules.has_free_moves else 1

    @cached_property
    def goes_backward(self) -> bool:
        backward, is_listed = self.analysis.backward, isinstance(self.packing, PieceList)
        return backward is not None and not (is_listed and backward.may_add_pieces(self.cells.background))

    def expander(self, *, backward: bool) -> Expander:
        analysis = self.analysis.backward if backward else self.analysis
        assert analysis is not None
        return partial(expand, analysis.extension(_machines)(self.cells), self.cells.board())

    def forward(self, states: Array) -> Iterator[PackedMoves]:
        try:
            yield from self._with_costs(self.analysis, self.expander(backward=False)(states))
        except UnsettledError as error:
            list(self.analysis.rules.successors(self.unpack(error.states)[0]))
            raise

    def backward(self, states: Array) -> Iterator[PackedMoves]:
        assert self.analysis.backward is not None
        return self._with_costs(self.analysis.backward, self.expander(backward=True)(states))

    def goal_states(self, start: State, most: int) -> Array | None:
        states = self.analysis.goal_states(self.goal, start, most)
        return None if states is None else self.pack_possible(states)

    def steps(self, start: State, labels: Sequence[int]) -> Steps:
        runs = 1 << self._run_bits(self.analysis)
        return _Played(self.analysis.rules, start, [divmod(label, runs) for label in labels])

    def _with_costs(self, analysis: GameAnalysis, batches: Iterator[PackedMoves]) -> Iterator[PackedMoves]:
        for moves in batches:
            if analysis.rules.has_costs:
                moves.own_costs = analysis.extension(_weights).take(moves.numbers >> self._run_bits(analysis))
            yield moves

    def _run_bits(self, analysis: GameAnalysis) -> int:
        return analysis.extension(_machines)(self.cells).run_bits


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
            yield PackedMoves(out.states[:count], out.parents[:count], out.numbers[:count], order=by_number)
        first = stop
