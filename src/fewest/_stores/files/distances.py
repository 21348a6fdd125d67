"""The ways a table holds its distances: listed beside sorted states, indexed by rank, or in a dict."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from ..._encoding.packing import Packing
from ..._encoding.ranking import Ranking
from ..._encoding.state_set import StateSet
from ..._model.function_question import Key
from ..._model.guards import State
from ..._native.arrays import Array

DEAD_END, ABSENT = -1, -2
_CHUNK = 1 << 20


class Distances(ABC):
    layers: list[int]
    is_complete: bool

    @abstractmethod
    def look_up(self, states: list[Any]) -> list[int]:
        """Each state's distance, or DEAD_END if it is held as one, or ABSENT."""

    @abstractmethod
    def at(self, distance: int, picks: Sequence[int] | None = None) -> Iterator[Any]:
        """The states at a distance, in a fixed order; or only those with these ascending numbers in it."""

    @abstractmethod
    def count_dead_ends(self) -> int: ...

    def least(self, distance: int, count: int) -> list[Any]:
        return list(islice(self.at(distance), count))


@dataclass(eq=False)
class MappedDistances(Distances):
    by_state: dict[Any, int]
    layers: list[int]
    is_complete: bool
    key: Key | None

    def look_up(self, states: list[Any]) -> list[int]:
        if self.key is None:
            return [self.by_state.get(state, ABSENT) for state in states]
        return [self._by_key.get(self.key(state), ABSENT) for state in states]

    def at(self, distance: int, picks: Sequence[int] | None = None) -> Iterator[Any]:
        states = self._by_distance.get(distance, [])
        return iter(states) if picks is None else map(states.__getitem__, picks)

    def count_dead_ends(self) -> int:
        return len(self._by_distance.get(DEAD_END, []))

    @cached_property
    def _by_key(self) -> dict[Any, int]:
        assert self.key is not None
        return {self.key(state): distance for state, distance in self.by_state.items()}

    @cached_property
    def _by_distance(self) -> dict[int, list[Any]]:
        groups: dict[int, list[Any]] = {}
        for state, distance in self.by_state.items():
            groups.setdefault(distance, []).append(state)
        return {distance: in_order(states) for distance, states in groups.items()}


def in_order(states: list[Any]) -> list[Any]:
    try:
        return sorted(states)
    except TypeError:
        return sorted(states, key=repr)


class ArrayDistances(Distances):
    """Each state has an index into `stored`, which holds its distance plus 1, or else 0."""

    stored: Array

    @abstractmethod
    def _symbols(self, indices: Array) -> Array: ...

    @abstractmethod
    def distances(self, symbols: Array) -> Array: ...

    def look_up(self, states: list[State]) -> list[int]:
        return list(self.distances(np.array(states)).tolist()) if states else []

    def _chunks_at(self, distance: int) -> Iterator[Array]:
        for first in range(0, len(self.stored), _CHUNK):
            yield first + np.flatnonzero(self.stored[first : first + _CHUNK] == distance + 1)

    def at(self, distance: int, picks: Sequence[int] | None = None) -> Iterator[State]:
        wanted, passed = np.array(picks or [], np.int64), 0
        for indices in self._chunks_at(distance):
            here = slice(*np.searchsorted(wanted, [passed, passed + len(indices)]))
            chosen = indices if picks is None else indices[wanted[here] - passed]
            passed = passed + len(indices)
            for first in range(0, len(chosen), 4096):
                yield from map(tuple, self._symbols(chosen[first : first + 4096]).tolist())


@dataclass(eq=False)
class ListedDistances(ArrayDistances):
    """Dead ends are listed too, where the table covers the positions reachable from a start."""

    packing: Packing
    states: StateSet
    stored: Array
    layers: list[int]
    is_complete: bool

    def _indices(self, symbols: Array) -> Array:
        fitting, indices = self.packing.fits(symbols), np.full(len(symbols), -1)
        indices[fitting] = self.states.indices(self.packing.pack_array(symbols[fitting]))
        return indices

    def _symbols(self, indices: Array) -> Array:
        return self.packing.unpack_array(self.states.states[indices])

    def distances(self, symbols: Array) -> Array:
        indices, distances = self._indices(symbols), np.full(len(symbols), ABSENT)
        distances[indices >= 0] = self.stored[indices[indices >= 0]].astype(np.int64) - 1
        return distances

    def count_dead_ends(self) -> int:
        return len(self.stored) - sum(self.layers)


@dataclass(eq=False)
class RankedDistances(ArrayDistances):
    ranking: Ranking
    stored: Array
    layers: list[int]
    is_complete: bool

    def _symbols(self, indices: Array) -> Array:
        return self.ranking.symbols(indices)

    def distances(self, symbols: Array) -> Array:
        ranks = self.ranking.ranks(symbols)
        stored = np.where(ranks >= 0, self.stored[ranks], 0).astype(np.int64)
        return np.where(stored > 0, stored - 1, ABSENT)

    def count_dead_ends(self) -> int:
        return 0

    def least(self, distance: int, count: int) -> list[State]:
        least = np.empty((0, len(self.ranking.domains)), np.int16)
        for indices in self._chunks_at(distance):
            least = np.concatenate([least, self._symbols(indices)])
            least = least[np.lexsort(least.T[::-1])[:count]]
        return list(map(tuple, least.tolist()))
