"""A turn game as a space of packed states. These are the calls into the kernel that plays its turns."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from .._encoding.turn_arrays import new_atoms, new_grid, new_workspace
from .._encoding.turn_machine import TurnMachine
from .._model.turn_question import Pressed, TurnQuestion, TurnState
from .._model.turns import KEYS, MOST_TICKS, TurnGame
from .._native import turns as kernels
from .._native.arrays import Array
from .._native.jit import fixed
from .._native.turn_play import Game
from .._runtime import thresholds
from .packed import PackedMoves, TooNarrowError, WideningSpace, batch_length


@lru_cache(maxsize=16)
def _machine_of(game: TurnGame) -> tuple[TurnMachine, Game]:
    return (machine := TurnMachine(game)), fixed(machine.game)


class Turns:
    """The turns of one level, on any thread. Its states widen as more atoms turn out to change."""

    def __init__(
        self, game: TurnGame, like: TurnState, cells: bytes, on_unsettled: Callable[[int], None]
    ) -> None:
        """States are packed as their differences from these cells."""
        self._like, self._on_unsettled, self.words = like, on_unsettled, 1
        self._machine, self._game = _machine_of(game)
        self._grid = new_grid(self._machine, like.rows, like.columns)
        self._objects = len(game.layers) * self._grid.sites  # cells
        self._atoms = new_atoms(self._machine, self._grid, self._as_tracks(cells))
        self._fixed = fixed(self._grid), fixed(self._atoms)
        self._own = threading.local()  # each thread's workspace

    def widen(self) -> None:
        self.words = max(self.words + 1, -(-int(self._atoms.used[0]) * 9 // 8 // 64))

    def pack(self, cells: bytes, is_won: bool) -> Array:
        grid, atoms = self._fixed
        while not kernels.pack(atoms, grid, self._as_tracks(cells), state := np.zeros(self.words, np.uint64)):
            self.widen()
        state[0] |= np.uint64(is_won)
        return state

    def unpack(self, state: Array) -> TurnState:
        bits = np.unpackbits(state.astype("<u8").view(np.uint8), bitorder="little").nonzero()[0]
        atoms, tracks = self._atoms.each[bits[bits > 0]], self._atoms.first_board.copy()
        np.bitwise_xor.at(
            tracks, atoms["cell"], atoms["value"]
        )  # a cell loses its first object, gains another, or both
        saved = tracks[2 * self._objects :]
        saved[saved > 0] -= self._machine.source.values
        cells = tracks[: self._objects].tobytes() + saved.tobytes()
        return replace(self._like, cells=cells, is_won=bool(state[0] & np.uint64(1)))

    def expand(self, states: Array, asked: kernels.Asked) -> Iterator[tuple[PackedMoves, bool]]:
        """With whether all those turns settled."""
        if not hasattr(self._own, "space"):
            self._own.space = fixed(new_workspace(self._machine, self._grid, self._atoms))
        first, words = 0, states.shape[1]
        room = min(len(asked.keys) * len(states), batch_length(words))
        while first < len(states):
            out = kernels.Output(np.empty((room, words), np.uint64), *np.empty((2, room), np.uint32))
            first, count, line = kernels.expand(
                self._game, *self._fixed, asked, states, first, self._own.space, out
            )
            if count == kernels.TOO_NARROW:
                raise TooNarrowError
            if line:
                self._on_unsettled(line)
            yield PackedMoves(out.states[:count], out.parents[:count], out.keys[:count]), not line

    def _as_tracks(self, cells: bytes) -> Array:
        """The movements' tracks, which are empty, come between the board and the checkpoint."""
        objects, saved = np.split(np.frombuffer(cells, np.uint16), [self._objects])
        shifted = np.where(saved, saved + self._machine.source.values, saved)
        return np.concatenate([objects, np.zeros_like(objects), shifted])


class TurnPlayer:
    """One turn at a time, with every object."""

    def __init__(self, game: TurnGame, like: TurnState, on_unsettled: Callable[[int], None]) -> None:
        self._make = partial(Turns, game, like, like.cells, on_unsettled)
        self._turns: Turns | None = None

    def after(self, state: TurnState, key: int, most_ticks: int = MOST_TICKS) -> TurnState | None:
        turns = self._turns = self._turns or self._make()
        asked = kernels.Asked(np.array([key], np.uint8), most_ticks, most_ticks < MOST_TICKS)
        while True:
            try:
                ((moves, has_settled),) = turns.expand(turns.pack(state.cells, state.is_won)[None], asked)
            except TooNarrowError:
                turns.widen()
            else:
                return (
                    None if not has_settled else turns.unpack(moves.states[0]) if len(moves.states) else state
                )


class TurnSpace(WideningSpace):
    """One board stands for all that are alike."""

    using = ("turns",)
    _bare_move_price = thresholds.CELL_MOVE

    def __init__(self, question: TurnQuestion) -> None:
        self._question, game, start = question, question.rules.merged, question.start
        self._turns = Turns(game, start, start.merged, question.on_unsettled)
        self._asked = kernels.Asked(np.array(game.keys, np.uint8), MOST_TICKS, False)

    @property
    def words(self) -> int:  # type: ignore[override]
        return self._turns.words

    def widen(self) -> None:
        self._turns.widen()

    def pack(self, states: Iterable[TurnState]) -> Array:
        rows = [self._turns.pack(state.merged, state.is_won) for state in states]
        return self.joined(np.pad(row, (0, self.words - len(row)))[None] for row in rows)

    def unpack(self, states: Array) -> list[TurnState]:
        return list(map(self._turns.unpack, states))

    def is_goal(self, states: Array) -> Array:
        return np.asarray(states[:, 0] & np.uint64(1), bool)

    def forward(self, states: Array) -> Iterator[PackedMoves]:
        return (moves for moves, _ in self._turns.expand(states, self._asked))

    def steps(self, start: TurnState, labels: Sequence[int]) -> Pressed:
        return Pressed(self._question, start, [KEYS[key] for key in labels])
