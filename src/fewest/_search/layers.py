"""Breadth-first search a layer at a time: what every store of layers offers, and the store in memory."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from .._derive.packing import Array, sorted_distinct
from .budget import Budget
from .sieve import Sieve
from .space import Expand, Space, batch_length
from .state_table import StateTable

_BATCHES_PER_ROUND = 4  # for each thread
_REPETITIVE = 6  # moves for each new state, from which it pays to drop the known ones early
_WORTH_A_SIEVE = 5_000  # states


class Layers(ABC):
    sizes: list[int]  # in positions, symmetric images included

    @property
    def depth(self) -> int:
        return len(self.sizes) - 1

    @abstractmethod
    def grow(self) -> None: ...

    @abstractmethod
    def frontier(self) -> Iterator[Array]:
        """The deepest layer that is not empty, in pieces."""

    def is_finished(self, limit: int | None) -> bool:
        return not self.sizes[-1] or self.depth == limit

    def exhaust(self, limit: int | None = None) -> None:
        while not self.is_finished(limit):
            self.grow()

    @property
    def next_total(self) -> float:
        """A guess at the number of positions once another layer is added."""
        return sum(self.sizes) + self.sizes[-1] ** 2 / max(1, self.sizes[-2] if self.depth else 1)


class KeptLayers(Layers):
    """Every layer stays at hand, as canonical states, so paths can be recovered."""

    @abstractmethod
    def pieces(self, depth: int) -> Iterator[Array]: ...

    @abstractmethod
    def holds(self, states: Array, depth: int) -> Array: ...

    def frontier(self) -> Iterator[Array]:
        return self.pieces(self.depth if self.sizes[-1] else max(0, self.depth - 1))


class HashedLayers(KeptLayers):
    def __init__(
        self,
        space: Space,
        expand: Expand,
        seeds: Array,
        budget: Budget,
        keep: Callable[[Array], Array] | None = None,
    ) -> None:
        """`keep` confines the search to the states that it marks."""
        self._space, self._expand, self._budget, self._keep = space, expand, budget, keep
        self.table = StateTable(space.words, budget)
        self._layers: list[list[Array]] = []
        self.sizes = []
        self._branching, self._is_repetitive = 64.0, False
        self._sieve: Sieve | None = None
        self._next_sieve_at = _WORTH_A_SIEVE
        self._append(self.table.add([space.canonical(seeds)], 0))

    def pieces(self, depth: int) -> Iterator[Array]:
        return iter(self._layers[depth])

    def depths(self, states: Array) -> Array:
        return self.table.numbers(states)

    def holds(self, states: Array, depth: int) -> Array:
        return np.asarray(self.depths(states) == depth)

    def states(self) -> Array:
        pieces = [piece for layer in self._layers for piece in layer]
        self._budget.reserve(sum(piece.nbytes for piece in pieces))
        return np.concatenate([np.empty((0, self._space.words), np.uint64), *pieces])

    def grow(self) -> None:
        """Each round, all threads expand a slice of the frontier; then each adds its share of the result."""
        waiting, layer, budget = self._layers[-1][::-1], [], self._budget
        if self._branching > _REPETITIVE and self.table.size > self._next_sieve_at:
            self._sieve, self._next_sieve_at = Sieve.fitting(self.states()), 16 * self.table.size
        while waiting:
            length = 1 + int(_BATCHES_PER_ROUND * batch_length(self._space.words) / self._branching)
            states = _take(waiting, length * budget.threads)
            threads = min(budget.threads, 1 + 16 * len(states) // length)
            found = budget.share(
                self._neighbours, np.array_split(states, threads) if threads > 1 else [states]
            )
            added = self.table.add([batch for _, batches in found for batch in batches], len(self.sizes))
            if self._sieve is not None:
                self._sieve.mark(np.concatenate(added))
            moves = sum(count for count, _ in found)
            self._branching = max(1.0, self._branching / 4, moves / len(states))
            self._is_repetitive = moves > _REPETITIVE * sum(map(len, added))
            layer += added
            budget.progress = len(self.sizes), self.table.size
        self._append(layer)

    def _neighbours(self, states: Array) -> tuple[int, list[Array]]:
        """How many moves there are, and the states that they lead to which may be new."""
        count, batches = 0, []
        for moves in self._expand(states):
            count, batch = count + len(moves.states), self._space.canonical(moves.states)
            if self._sieve is not None:
                batch = self._sieve.sifted(batch)
            elif self._is_repetitive:
                batch = batch.take((self.depths(batch) < 0).nonzero()[0], 0)
            batches.append(np.compress(self._keep(batch), batch, axis=0) if self._keep else batch)
        return count, batches

    def _append(self, layer: list[Array]) -> None:
        self._layers.append([piece for piece in layer if len(piece)])
        count = self._space.count_images
        self.sizes.append(sum(self._budget.share(count, layer) if len(layer) > 8 else map(count, layer)))


def _take(pieces: list[Array], wanted: int) -> Array:
    """Remove up to so many states from the end of a list of arrays."""
    taken = []
    while pieces and wanted > 0:
        piece = pieces.pop()
        taken.append(piece[:wanted])
        if len(piece) > wanted:
            pieces.append(piece[wanted:])
        wanted -= len(piece)
    return np.concatenate(taken) if len(taken) > 1 else taken[0]


def least_states(pieces: Iterable[Array], words: int, count: int) -> Array:
    least = np.empty((0, words), np.uint64)
    for piece in pieces:
        if len(least) == count:
            piece = piece[piece[:, 0] <= least[-1, 0]]
        least = sorted_distinct(np.concatenate([least, piece]))[:count]
    return least
