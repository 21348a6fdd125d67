"""Mapping a whole space: which store holds its layers, and which positions are dead ends."""

from __future__ import annotations

from .._derive.packing import Array
from .._derive.pieces import structure_of
from .._model.goal import Goal
from .._model.rules import Rules, State
from .budget import Budget, OutOfMemoryError
from .layers import HashedLayers, Layers
from .outcome import TooLargeError
from .ranked import RankedLayers, rank_count
from .recorded import recorded_backward
from .space import RuleSpace, Space

WORTH_SYMMETRY = 200_000  # positions
_RANKS_PER_HASHED_STATE = 128  # what a bitmap covers in the time that hashing takes for one state
_LEAST_RANKS = 1 << 16


class Survey:
    """Starts with a hash table, and starts over with bitmaps or with symmetry once the space proves large."""

    def __init__(self, outward: Rules, inward: Rules | None, seeds: list[State], budget: Budget) -> None:
        self._outward, self._inward, self._seeds, self._budget = outward, inward, seeds, budget
        self.space = RuleSpace(outward)
        self.layers: Layers = self._hashed()
        self._abandoned: list[int] = []

    @property
    def sizes(self) -> list[int]:
        return max(self.layers.sizes, self._abandoned, key=len)

    def run(self, limit: int | None, *, keep_distances: bool) -> None:
        ranks, may_merge = self._rank_count(), not keep_distances
        while not self.layers.is_finished(limit):
            stored = self.layers.next_total / max(1, len(self.space.actions))
            if ranks is not None and stored * _RANKS_PER_HASHED_STATE > ranks:
                ranks = None
                if self._try_ranks(keep_distances):
                    may_merge = False
            elif may_merge and stored > WORTH_SYMMETRY and (ranks is None or ranks > 1024 * WORTH_SYMMETRY):
                may_merge = False
                self._try_symmetry()
            else:
                self.layers.grow()

    def _hashed(self) -> HashedLayers:
        return HashedLayers(self.space, self.space.forward, self.space.pack(self._seeds), self._budget)

    def _rank_count(self) -> int | None:
        if self._inward is None or not self._seeds:
            return None
        ranks = rank_count(self._inward, self._seeds[0])
        if ranks is None or not _LEAST_RANKS <= ranks <= 2 * self._budget.room():
            return None
        structure = structure_of(self._inward)
        return ranks if len({structure.conserved_census(seed) for seed in self._seeds}) == 1 else None

    def _try_ranks(self, keep_distances: bool) -> bool:
        assert self._inward is not None
        try:
            ranked = RankedLayers(self._inward, self._seeds, self._budget, keep_distances=keep_distances)
        except (TooLargeError, OutOfMemoryError):
            return False
        self._abandoned, self.layers, self.space = self.sizes, ranked, RuleSpace(self._outward)
        return True

    def _try_symmetry(self) -> None:
        space = RuleSpace(self._outward, fixing=(Goal(tuple(self._seeds)),))
        if space.symmetries is not None:
            self._abandoned, self.space = self.sizes, space
            self.layers = self._hashed()


def distances_within(space: Space, reachable: HashedLayers, budget: Budget) -> HashedLayers:
    """A search back from the goals among the reachable states, which never leaves them."""
    states: Array = reachable.states()
    backward = space.backward or recorded_backward(space, states, budget)
    return HashedLayers(
        space, backward, states[space.is_goal(states)], budget, lambda s: reachable.depths(s) >= 0
    )
