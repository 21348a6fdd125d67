"""Hashed layers of plain rules, which go through many narrow layers in one call."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..._model.goal import Goal
from ..._native import narrow as kernels
from ..._native.arrays import Array
from ..._native.moves import Machine
from ..._runtime import thresholds
from ..._successors.rules import RuleSpace
from ..._successors.space import DistinctStates
from .hashed import HashedLayers
from .layers import KeptLayers, Layers

_WIDEST = 4096
_NO_CELLS = np.zeros(0, np.uint64)


class NarrowLayers(HashedLayers):
    """For a space without symmetry."""

    space: RuleSpace

    def adopt_all(self, states: Array, sizes: list[int]) -> None:
        self._table.assign(
            states, np.repeat(np.arange(len(sizes)) + len(self.sizes), np.array(sizes, np.int64))
        )
        self._append_all(states, np.cumsum(sizes).tolist(), 0)

    def grow_a_step(
        self, most: int | None, other: Layers | None = None, *, stops_at_goal: bool = False
    ) -> None:
        widest = _WIDEST if other is None else min(_WIDEST, max(_WIDEST // 16, 2 * other.sizes[-1]))
        if self.depth < thresholds.NARROW_DEPTH or not self._ran(
            most, other, kernels.ANY_DEPTH, stops_at_goal, widest
        ):
            self.grow()

    def first_path(
        self, starts: list[Any], met: DistinctStates, backward: KeptLayers | None
    ) -> tuple[Any, list[int]] | None:
        """A search back from the meeting, inside these layers, gives each state's distance to it."""
        length = self.depth + (backward.depth if backward else 0)
        if len(starts) > 1 or length < thresholds.NARROW_DEPTH or not self.space.goes_backward:
            return None

        def nearer(states: Array) -> Iterator[Array]:
            depth = self.depth - corridor.depth - 1
            return (each[self.depths(each) == depth] for each in self.space.predecessors(states))

        corridor: NarrowLayers = NarrowLayers(self.space, nearer, met.states, True, self._run.aside())
        while left := self.depth - corridor.depth:
            if not corridor._ran(left, self, left, False, _WIDEST):
                corridor.grow()
        state, path = self.space.pack(starts)[0], list[int]()
        for layers in filter(None, (corridor, backward)):
            assert isinstance(layers, NarrowLayers)
            rules = np.empty(layers.depth, np.uint32)
            kernels.descend_layers(layers._side(self.space.program.machine, 0), state, state.copy(), rules)
            path += rules.tolist()
        return starts[0], path

    def _ran(
        self, most: int | None, other: Layers | None, depth: int, stops_at_goal: bool, widest: int
    ) -> bool:
        """False if not even one layer was narrow enough."""
        self._run.budget.check()
        program = self.space.program.backward if self.is_backward else self.space.program
        size, room = self.sizes[-1], 16 + thresholds.NARROW_WORDS // self.space.words
        if size > min(_WIDEST, room // 4):
            return False
        assert program is not None and (other is None or isinstance(other, NarrowLayers))
        goal = self.space.program.goal_test(self.space.goal if stops_at_goal else Goal())
        patterns = np.empty(len(goal.required), np.uint32)
        fence = kernels.Fence(_NO_CELLS if other is None else other._cells(0), depth, goal, patterns, widest)
        states = np.empty((room, self.space.words), np.uint64)
        ends = np.empty(min(room, most or room), np.int64)
        np.concatenate(self._layers[-1], out=states[:size])
        if not (count := kernels.grow_layers(self._side(program.machine, room), fence, states, size, ends)):
            return False
        self._table.size += int(ends[count - 1]) - size
        self._append_all(states[: ends[count - 1]].copy(), ends[:count].tolist(), size)
        expanded = sum(self.sizes[-count - 1 : -1])
        self._run.progress.count(expanded, thresholds.BATCH + expanded * self._expansion_price())
        return True

    def _append_all(self, states: Array, ends: list[int], first: int) -> None:
        for end in ends:
            self._layers.append([states[first:end]] if end > first else [])
            self._note(end - first)
            first = end

    def _side(self, machine: Machine, more: int) -> kernels.Side:
        return kernels.Side(machine, self._cells(more), self.depth, np.empty(machine.rule_count, np.uint32))

    def _cells(self, more: int) -> Array:
        return self._table.lend_cells(self._table.size, more)[0]
