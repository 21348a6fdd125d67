"""Hashed layers of a turn game, whose states may widen, and whose moves are dear and have no reverse.

So that a path can be found without making every move again, each move leaves a *trace*: its parent, and 16
bits of a hash of where it leads.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..._native.arrays import Array
from ..._runtime.run import Run
from ..._successors.packed import TooNarrowError, WideningSpace
from ..state_table import StateTable
from .hashed import HashedLayers

_ODD = 0x9E3779B97F4A7C15
_WORTH_A_THREAD = 256  # states


class _Traces(NamedTuple):
    states: Array
    parents: Array
    digests: Array


class TurnLayers(HashedLayers):
    space: WideningSpace

    def __init__(self, space: WideningSpace, seeds: Array, run: Run) -> None:
        self._traces = defaultdict[int, list[_Traces]](list)  # by depth
        super().__init__(space, space.successors, seeds, False, run)

    def grow(self) -> None:
        waiting, layer = self._layers[-1][::-1], list[Array]()
        while waiting:
            before, traced = waiting.copy(), len(traces := self._traces[self.depth])
            try:
                layer += self._round(waiting)
            except TooNarrowError:
                del traces[traced:]
                waiting = before
                self._widen(waiting, layer)
        self._layers[-1] = [each.states for each in self._traces[self.depth]]  # the same states, held once
        self._append(layer)

    def possible_parents(self, targets: Array, depth: int) -> Iterator[Array]:
        is_wanted = np.zeros(1 << 16, bool)
        is_wanted[_digests(targets)] = True
        found = (
            states[np.unique(parents[is_wanted[digests]])] for states, parents, digests in self._traces[depth]
        )
        yield self.space.joined(found)

    def _worth_a_thread(self, slice_length: int) -> int:
        return _WORTH_A_THREAD

    def _expand(self, states: Array) -> tuple[int, list[Array]]:
        moves = list(self.space.forward(states))
        parents = np.concatenate([each.parents for each in moves])
        digests = np.concatenate([_digests(each.states) for each in moves])
        self._traces[self.depth].append(_Traces(states.copy(), parents, digests))
        return len(parents), [each.states for each in moves]

    def _widen(self, waiting: list[Array], growing: list[Array]) -> None:
        self.space.widen()
        self._table = StateTable(self.space.words, self._run)
        for depth, traces in self._traces.items():
            traces[:] = (each._replace(states=self._widened(each.states)) for each in traces)
            if depth < self.depth:
                self._layers[depth] = [each.states for each in traces]
        for pieces in (self._layers[-1], waiting, growing):
            pieces[:] = map(self._widened, pieces)
        for depth, layer in enumerate([*self._layers, growing]):
            self._table.add(layer, depth)

    def _widened(self, states: Array) -> Array:
        self._run.budget.reserve(8 * self.space.words * len(states))
        return np.hstack([states, np.zeros((len(states), self.space.words - states.shape[1]), np.uint64)])


def _digests(states: Array) -> Array:
    """Words of zeros make no difference."""
    weights = np.cumprod(np.full(states.shape[1], _ODD, np.uint64))
    return np.asarray((states ^ states >> np.uint64(32)) @ weights >> np.uint64(48), np.uint16)
