"""Breadth-first search a layer at a time: what every store of layers offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from typing import Any

from ..._model.question import costs_in_the_way
from ..._runtime.pausing import Pausable
from ..._runtime.run import Run
from ..._successors.space import Batch, DistinctStates, Label, Mask, Numbers, Space

UNSEEN = -1
BYTES_PER_STATE = 200  # in a dict of unpacked states


class Layers(ABC):
    store: str  # its name in the statistics
    met_costs = False  # a function gave a move a cost after all, so the layers are not distances
    is_between_layers = True

    def __init__(self, space: Space, is_backward: bool, run: Run) -> None:
        self.space, self.is_backward, self._run = space, is_backward, run
        self.sizes: list[int] = []  # in positions, symmetric images included
        self.total = 0

    @abstractmethod
    def grow(self) -> None:
        """Add the next layer, which is empty once all is seen."""

    def grow_a_step(
        self, most: int | None, other: Layers | None = None, *, stops_at_goal: bool = False
    ) -> None:
        """Add part of a layer, or up to so many: until one is empty, or meets the other or a goal."""
        self.grow()

    @abstractmethod
    def frontier(self) -> Iterator[Batch]:
        """The deepest layer that is not empty, in pieces."""

    @property
    def depth(self) -> int:
        return len(self.sizes) - 1

    @property
    def using(self) -> tuple[str, ...]:
        return self.store, *self.space.using

    @property
    def is_complete(self) -> bool:
        return not self.sizes[-1]

    @property
    def breadth(self) -> float:
        """How many positions it must expand for another layer."""
        return self.sizes[-1]

    @property
    def next_total(self) -> float:
        """A guess at the number of positions once another layer is added."""
        return self.total + self.sizes[-1] ** 2 / max(1, self.sizes[-2] if self.depth else 1)

    @property
    def next_work(self) -> float:
        """A guess at what the next layer costs."""
        return self.sizes[-1] * self._expansion_price()

    def _expansion_price(self) -> float:
        return 0

    def grow_to(self, limit: int | None, may_go_on: Callable[[], bool] = lambda: True) -> bool:
        """Add layers up to the limit, or until all is seen. False if it was stopped before that."""
        for _ in self.growing_to(limit):
            if self.is_between_layers and not may_go_on():
                return False
        if self.met_costs:
            raise costs_in_the_way("this")
        return True

    def growing_to(self, limit: int | None) -> Pausable[None]:
        """The same, with a pause before each step. It ends early if a move has a cost."""
        progress = self._run.progress
        progress.method, progress.using = "breadth_first", self.using
        while not self.is_complete and self.depth != limit and not self.met_costs:
            yield
            progress.method, progress.using = "breadth_first", self.using  # another may have had a turn
            self.grow_a_step(None if limit is None else limit - self.depth)
            if len(self.sizes) > len(progress.layers):
                progress.layers = self.sizes

    def _note(self, size: int) -> None:
        self.sizes.append(size)
        self.total += size
        self._run.progress.depth, self._run.progress.positions = self.depth, self.total


class Depths(Layers):
    """Layers that can tell how deep any state lies."""

    @abstractmethod
    def depths(self, states: Batch) -> Numbers:
        """UNSEEN for a state that is in no layer."""


class KeptLayers(Layers):
    """Every layer stays at hand, as canonical states, so paths can be recovered."""

    @abstractmethod
    def pieces(self, depth: int) -> Iterator[Batch]: ...

    @abstractmethod
    def holds(self, states: Batch, depth: int) -> Mask: ...

    def possible_parents(self, targets: Batch, depth: int) -> Iterator[Batch]:
        """At least those states of a layer that have a move to one of the targets."""
        return self.pieces(depth)

    def first_path(
        self, starts: list[Any], met: DistinctStates, backward: KeptLayers | None
    ) -> tuple[Any, list[Label]] | None:
        """The first start and path through the states where the sides met, if this store can read it off."""
        return None

    def has_costs_at_edge(self) -> bool:
        """Whether a move out of the last layer has a cost."""
        return False

    def frontier(self) -> Iterator[Batch]:
        return self.pieces(self.depth if self.sizes[-1] else max(0, self.depth - 1))


class MemoryLayers(KeptLayers, Depths):
    @abstractmethod
    def adopt(self, states: Batch) -> None:
        """Add a layer that another store found."""

    def adopt_all(self, states: Batch, sizes: list[int]) -> None:
        """Add several, which lie end to end."""
        for first, stop in pairwise(accumulate(sizes, initial=0)):
            self.adopt(states[first:stop])

    @abstractmethod
    def states(self) -> Batch: ...

    def by_state(self, most: float) -> dict[Any, int]:
        """Each state's depth, up to the most."""
        depths: dict[Any, int] = {}
        for depth in range(int(min(self.depth, most)) + 1):
            for piece in self.pieces(depth):
                self._run.budget.reserve(BYTES_PER_STATE * len(piece))
                self._run.budget.check()
                depths.update(dict.fromkeys(self.space.unpack(piece), depth))
        return depths

    def a_seed(self) -> Any:
        return self.space.unpack(next(self.pieces(0))[:1])[0]
