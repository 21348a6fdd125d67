"""Meet in the middle: breadth-first search from the start and from the goals, growing the smaller side.

Sides grow by whole layers, so they first meet at the least distance, and in their newest layers. Where the
goals cannot be listed or the moves reversed, the forward side goes alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from .._derive.packing import Array, StateSet
from .budget import Budget
from .layers import HashedLayers, KeptLayers
from .outcome import Outcome, beyond, unreachable
from .paths import Paths, TunedSolutions
from .space import Space


class Bidirectional:
    def __init__(
        self,
        space: Space,
        start: Any,
        forward: KeptLayers,
        backward: KeptLayers | None,
        limit: int | None,
        budget: Budget,
    ) -> None:
        self._space, self._start, self._limit, self._budget = space, start, limit, budget
        self._forward, self._backward = forward, backward
        self.grows_backward_only = False

    @classmethod
    def in_memory(cls, space: Space, start: Any, limit: int | None, budget: Budget) -> Bidirectional:
        forward, backward = HashedLayers(space, space.forward, space.pack([start]), budget), None
        if space.backward is not None and (goals := space.goal_states(start)) is not None:
            backward = HashedLayers(space, space.backward, goals, budget)
        return cls(space, start, forward, backward, limit, budget)

    @property
    def _smaller(self) -> KeptLayers:
        if self._backward is None:
            return self._forward
        is_smaller = self._backward.sizes[-1] < self._forward.sizes[-1]
        return self._backward if is_smaller or self.grows_backward_only else self._forward

    @property
    def next_size(self) -> float:
        return self._smaller.next_total

    def step(self) -> Outcome | None:
        """Look for a meeting, and failing that add a layer."""
        length = self._forward.depth + (self._backward.depth if self._backward else 0)
        if len(met := self._meeting()):
            return self._solutions(met, length)
        self._budget.prove(length + 1)
        if not self._smaller.sizes[-1]:
            return unreachable()
        if length == self._limit:
            return beyond(length)
        self._smaller.grow()
        return None

    def _meeting(self) -> StateSet:
        if self._backward is None:
            pieces = self._forward.pieces(self._forward.depth)
            return self._gathered(piece[self._space.is_goal(piece)] for piece in pieces)
        small, large = sorted([self._forward, self._backward], key=lambda side: side.sizes[-1])
        return self._gathered(piece[large.holds(piece, large.depth)] for piece in small.pieces(small.depth))

    def _gathered(self, pieces: Iterable[Array]) -> StateSet:
        gathered = [np.empty((0, self._space.words), np.uint64)]
        for piece in pieces:
            self._budget.check()
            gathered.append(piece)
        return StateSet(np.concatenate(gathered))

    def _solutions(self, met: StateSet, length: int) -> TunedSolutions:
        corridor = [met]  # the forward side's states on shortest paths, from the meeting back to the start
        for depth in reversed(range(self._forward.depth)):
            corridor.append(self._gathered(self._leading_to(corridor[-1], depth)))
        behind = length - self._forward.depth

        def finishes(states: Array, left: Array) -> Array:
            rest = int(left.max(initial=0))  # every move costs 1, so all have the same left
            if rest < behind and self._backward is not None:
                return self._backward.holds(states, rest)
            return corridor[rest - behind].holds(states)

        return TunedSolutions(Paths(self._space, finishes, self._budget), self._start, length)

    def _leading_to(self, targets: StateSet, depth: int) -> Iterator[Array]:
        """The states of a forward layer that have a move to one of the targets."""
        space = self._space
        if space.backward is not None:
            before = self._gathered(
                space.canonical(moves.states) for moves in space.backward(targets.states)
            ).states
            yield before[self._forward.holds(before, depth)]
            return
        for piece in self._forward.pieces(depth):
            for moves in space.forward(piece):
                yield piece[moves.parents[targets.holds(space.canonical(moves.states))]]
