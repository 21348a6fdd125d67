"""Searching back among packed states that were all reached, even where the moves have no reverse."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..._native.arrays import Array
from ..._runtime.run import Run
from ..._successors.packed import PackedSpace, batch_length
from ..state_table import StateTable
from .hashed import HashedLayers
from .layers import MemoryLayers


def packed_layers_back_within(reachable: MemoryLayers, seeds: Array, run: Run) -> HashedLayers:
    space = reachable.space
    assert isinstance(space, PackedSpace)

    def inside(states: Array) -> Iterator[Array]:
        return (space.where(found, reachable.depths(found) >= 0) for found in space.predecessors(states))

    predecessors = inside if space.goes_backward else _RecordedMoves(space, reachable.states(), run).sources
    return HashedLayers(space, predecessors, seeds, True, run)


class _RecordedMoves:
    """All moves among states that no move leaves, sorted by target:  | target | source |, 32 bits each."""

    def __init__(self, space: PackedSpace, states: Array, run: Run) -> None:
        self._space, self._states = space, states
        self._numbering = StateTable(space.words, run)
        self._numbering.assign(states, np.arange(len(states)))
        pieces = run.threads.share(self._record, range(0, max(1, len(states)), batch_length(space.words)))
        run.budget.reserve(sum(piece.nbytes for piece in pieces))
        self._moves = np.concatenate(pieces)
        self._moves.sort()

    def sources(self, targets: Array) -> Iterator[Array]:
        keys = self._numbering.numbers(targets) << 32
        firsts = np.searchsorted(self._moves, keys)
        counts = np.searchsorted(self._moves, keys + (1 << 32)) - firsts
        # Each target's moves are one run of the array; lay the runs end to end.
        indices = np.arange(counts.sum()) + np.repeat(firsts - (counts.cumsum() - counts), counts)
        yield self._states[self._moves[indices] & 0xFFFFFFFF]

    def _record(self, first: int) -> Array:
        found = [np.empty(0, np.int64)]
        for moves in self._space.forward(self._states[first : first + batch_length(self._space.words)]):
            targets = self._numbering.numbers(self._space.canonical(moves.states))
            found.append(targets << 32 | (moves.parents + np.int64(first)))
        return np.concatenate(found)
