"""Recovering, listing and counting shortest paths, for every tuned search alike.

A search supplies one test, `finishes(states, left)`: does each state reach a goal at exactly that cost?
It is asked only about successors of states on a shortest path, so none can do it for less.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .._derive.packing import Array, first_of_each, sort_keys
from .._kernels.moves import mark_first_arrivals
from .._model.puzzle import Step
from .budget import Budget
from .outcome import Solutions, false_way_back
from .reference_paths import every_path
from .space import Moves, Space

Finishes = Callable[[Array, Array], Array]


class Paths:
    def __init__(self, space: Space, finishes: Finishes, budget: Budget) -> None:
        self.space, self._finishes, self._budget = space, finishes, budget

    def _on_path(self, moves: Moves, rest: Array) -> Array:
        return np.asarray((rest >= 0) & self._finishes(self.space.canonical(moves.states), rest))

    def _onward(self, states: Array, left: Array) -> Iterator[tuple[Moves, Array]]:
        """The moves that stay on a shortest path, and the cost left after each."""
        continued = 0
        for moves in self.space.forward(states):
            self._budget.check()
            rest = left.take(moves.parents) - self.space.costs(moves)
            on_path = self._on_path(moves, rest)
            moves, rest = moves.where(on_path), rest[on_path]
            is_first = np.empty(len(rest), bool)
            mark_first_arrivals(moves.states, moves.parents, is_first)
            continued += int(first_of_each(moves.parents[:, None]).sum())
            yield moves.where(is_first), rest[is_first]
        if continued < len(states):
            raise false_way_back()

    def first_paths(self, starts: Array, totals: Array) -> list[list[int]]:
        """The move numbers of each start's first path. All starts advance together."""
        paths: list[list[int]] = [[] for _ in range(len(starts))]
        states, left = starts.copy(), totals.copy()
        while len(active := np.flatnonzero(left)):
            for moves, rest in self._onward(states[active], left[active]):
                first = first_of_each(moves.parents[:, None])
                owners = active[moves.parents[first]]
                states[owners], left[owners] = moves.states[first], rest[first]
                for owner, number in zip(owners.tolist(), moves.numbers[first].tolist(), strict=True):
                    paths[owner].append(number)
        return paths

    def all_paths(self, start: Array, total: int) -> Iterator[list[int]]:
        def onward(state: Array, left: int) -> list[tuple[int, Array, int]]:
            self._budget.check()
            (moves,) = self.space.forward(state[None])
            rest, distinct = left - self.space.costs(moves), dict[bytes, tuple[int, Array, int]]()
            for index in self._on_path(moves, rest).nonzero()[0].tolist():
                after = moves.states[index]
                distinct.setdefault(after.tobytes(), (int(moves.numbers[index]), after, int(rest[index])))
            if not distinct:
                raise false_way_back()
            return list(distinct.values())

        return every_path(start[0], total, onward)

    def count(self, start: Array, total: int) -> int:
        """Ways flow forward; a canonical state carries those of all its images."""
        arriving = {total: [(start, np.ones(1, np.int64))]}
        while True:
            left = max(arriving)
            states, ways = self._merged(arriving.pop(left))
            if not left:
                return sum(ways.tolist())
            for moves, rest in self._onward(states, np.full(len(states), left)):
                after, carried = self.space.canonical(moves.states), ways.take(moves.parents)
                for value in np.unique(rest).tolist():
                    arriving.setdefault(value, []).append((after[rest == value], carried[rest == value]))

    def _merged(self, arrivals: list[tuple[Array, Array]]) -> tuple[Array, Array]:
        self._budget.reserve(4 * sum(states.nbytes + ways.nbytes for states, ways in arrivals))
        states, ways = map(np.concatenate, zip(*arrivals, strict=True))
        if ways.dtype != object and ways.sum(dtype=float) > 2.0**62:
            ways = ways.astype(object)  # Python's integers never overflow
        order = np.argsort(sort_keys(states))
        firsts = np.flatnonzero(first_of_each(states[order]))
        return states[order[firsts]], np.add.reduceat(ways[order], firsts)


class TunedSolutions(Solutions):
    def __init__(self, paths: Paths, start: Any, total: int, first: list[int] | None = None) -> None:
        self._paths, self._start, self._total, self._first = paths, start, total, first

    def first(self) -> list[Step]:
        return super().first() if self._first is None else self._paths.space.steps(self._start, self._first)

    def every(self) -> Iterator[list[Step]]:
        space = self._paths.space
        for numbers in self._paths.all_paths(space.pack([self._start]), self._total):
            yield space.steps(self._start, numbers)

    def count(self) -> int:
        return self._paths.count(self._paths.space.pack([self._start]), self._total)
