"""What every space of packed states shares. Its batches are arrays, `uint64[n, words]`."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._compile.state_set import StateSet
from .._kernels.arrays import Array, first_of_each, sort_keys, sorted_distinct
from .._kernels.moves import mark_first_arrivals
from .._runtime.budget import Budget
from .._runtime.run import Run
from .layers.hashed import HashedLayers
from .layers.layers import MemoryLayers
from .space import DistinctStates, Finishes, Moves, Space
from .state_table import StateTable, batch_length


@dataclass(slots=True)
class PackedMoves(Moves):
    states: Array
    parents: Array
    numbers: Array  # a rule's number, or a move's place among a function's neighbours
    rule_costs: Array | None = None  # by number
    own_costs: Array | None = None  # by move. With neither, every cost is 1
    #: Where a parent's moves are only together, this gives their order. Only the few on a path are sorted.
    order: Callable[[PackedMoves], Array] | None = None

    @property
    def costs(self) -> Array:
        if self.rule_costs is not None:
            return self.rule_costs.take(self.numbers)
        return np.ones(len(self.states), np.int64) if self.own_costs is None else self.own_costs

    def where(self, mask: Array) -> PackedMoves:
        kept = mask.nonzero()[0]
        return self if len(kept) == len(mask) else self._taking(kept)

    def _taking(self, moves: Array) -> PackedMoves:
        own_costs = None if self.own_costs is None else self.own_costs[moves]
        states, parents, numbers = self.states.take(moves, 0), self.parents[moves], self.numbers[moves]
        return PackedMoves(states, parents, numbers, self.rule_costs, own_costs, self.order)

    def on_path(self, left: int, finishes: Finishes) -> PackedMoves:
        rest = left - self.costs
        moves = self.where((rest >= 0) & finishes(self.states, rest))
        if len(moves.states) < 2:
            return moves
        if self.order is not None:
            moves = moves._taking(self.order(moves))
        is_first = np.empty(len(moves.states), bool)
        mark_first_arrivals(moves.states, moves.parents, is_first)
        return moves.where(is_first)

    def firsts(self) -> PackedMoves:
        return self if len(self.states) < 2 else self.where(first_of_each(self.parents[:, None]))

    def labels(self) -> list[int]:
        return list(self.numbers.tolist())

    def each_cost(self) -> list[int]:
        return list(self.costs.tolist())

    def carry(self, ways: Array) -> Iterator[tuple[int, Array, Array]]:
        costs, carried = self.costs, ways.take(self.parents)
        for cost in sorted_distinct(costs[:, None]).ravel().tolist():
            yield cost, self.states[costs == cost], carried[costs == cost]


def by_number(moves: PackedMoves) -> Array:
    return np.lexsort((moves.numbers, moves.parents))


Expander = Callable[[Array], Iterator[PackedMoves]]  # it can be sent to another process


class PackedSpace(Space):
    words: int
    group_order = 1  # the most positions that one canonical state stands for

    @abstractmethod
    def forward(self, states: Array) -> Iterator[PackedMoves]: ...

    @abstractmethod
    def backward(self, states: Array) -> Iterator[PackedMoves]: ...

    def count_images(self, states: Array) -> int:
        return len(states)

    def images(self, states: Array) -> Array:
        return states

    def joined(self, batches: Iterable[Array]) -> Array:
        return np.concatenate([np.empty((0, self.words), np.uint64), *batches])

    def where(self, states: Array, mask: Array) -> Array:
        return np.compress(mask, states, axis=0)

    def distinct(self, states: Array) -> StateSet:
        return StateSet(states)

    def added_up(self, states: Array, numbers: Sequence[Array]) -> tuple[Array, Array]:
        values = np.concatenate(numbers)
        if values.dtype != object and values.sum(dtype=float) > 2.0**62:
            values = values.astype(object)  # Python's integers never overflow
        order = np.argsort(sort_keys(states))
        firsts = np.flatnonzero(first_of_each(states[order]))
        return states[order[firsts]], np.add.reduceat(values[order], firsts)

    def least(self, batches: Iterable[Array], count: int) -> list[Any]:
        least = self.joined([])
        for batch in batches:
            if len(least) == count:
                batch = batch[batch[:, 0] <= least[-1, 0]]
            least = sorted_distinct(np.concatenate([least, batch]))[:count]
        # A canonical state is the least of its images, so the least positions are images of the least states.
        return self.unpack(self.images(least)[:count])

    def successors(self, states: Array) -> Iterator[Array]:
        return (self.canonical(moves.states) for moves in self.forward(states))

    def predecessors(self, states: Array) -> Iterator[Array]:
        return (self.canonical(moves.states) for moves in self.backward(states))

    def leading_to(self, states: Array, targets: DistinctStates, budget: Budget) -> Array:
        found = []
        for moves in self.forward(states):
            budget.check()
            found.append(states[moves.parents[targets.holds(self.canonical(moves.states))]])
        return self.joined(found)

    def layers(self, seeds: Array, run: Run, *, backward: bool = False) -> HashedLayers:
        return HashedLayers(self, self.predecessors if backward else self.successors, seeds, backward, run)

    def layers_back_within(self, reachable: MemoryLayers, seeds: Array, run: Run) -> HashedLayers:
        def inside(states: Array) -> Iterator[Array]:
            return (self.where(found, reachable.depths(found) >= 0) for found in self.predecessors(states))

        predecessors = inside if self.goes_backward else _RecordedMoves(self, reachable.states(), run).sources
        return HashedLayers(self, predecessors, seeds, True, run)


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
