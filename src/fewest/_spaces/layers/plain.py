"""Layers of any hashable states: a list for each layer, and for each state the place of its parent."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from ..._model.function_question import Neighbors
from ..._model.question import Step
from ..._model.user_errors import is_from_user_code
from ..._runtime.run import Run
from .layers import UNSEEN, MemoryLayers

if TYPE_CHECKING:
    from ..plain import PlainSpace

_STATES_PER_CHECK = 64
Place = tuple[int, int]  # a depth, and an index into that layer


class PlainLayers(MemoryLayers):
    """A layer is in the order of its states' first paths, and a state's parent lies on its first path."""

    store = "plain"
    space: PlainSpace

    def __init__(
        self,
        space: PlainSpace,
        neighbors: Callable[[], Neighbors],
        seeds: list[Any],
        is_backward: bool,
        run: Run,
    ) -> None:
        """`neighbors` gives the function to use for the next few states."""
        super().__init__(space, is_backward, run)
        self._neighbors = neighbors
        self._layers: list[list[Any]] = []
        self._parents: list[array[int]] = []
        self._steps: dict[Place, Step] = {}  # where a state arrived by one
        self._seen: set[Any] = set()
        self._depths: dict[Any, int] = {}  # filled only on demand, since a set is quicker to search with
        self._depths_filled = 0
        self._next, self._next_parents, self._expanded = list[Any](), array("I"), 0
        self.adopt(seeds)

    @property
    def newest(self) -> list[Any]:
        return self._layers[-1]

    def adopt(self, states: list[Any]) -> None:
        for state in states:
            self._meet(state, state, 0)
        self._close_layer()

    def grow(self) -> None:
        while not self.grow_a_little():
            self._run.progress.depth = len(self._layers)
            self._run.progress.positions = self.total + len(self._next)
            self._run.budget.check()
        self._run.budget.check()

    def growing_to(self, depth: float) -> Iterator[None]:
        """Grow to that depth, pausing often. Stops early if a move has a cost."""
        progress = self._run.progress
        while not self.is_complete and self.depth + 1 <= depth and not self.met_costs:
            progress.method, progress.using = "breadth_first", self.using
            if self.grow_a_little() and len(self.sizes) > len(progress.layers):
                progress.layers = self.sizes
            progress.positions = self.total + len(self._next)
            self._run.budget.check()
            yield

    def grow_a_little(self) -> bool:
        """True if that finished the layer."""
        frontier, first = self._layers[-1], self._expanded
        parents = frontier[first : first + _STATES_PER_CHECK]
        self._expand(parents, first)
        self._expanded += len(parents)
        self._run.progress.expanded += len(parents)
        if self._expanded < len(frontier):
            return False
        self._close_layer()
        return True

    def pieces(self, depth: int) -> Iterator[list[Any]]:
        yield self._layers[depth]

    def depths(self, states: list[Any]) -> list[int]:
        for depth in range(self._depths_filled, len(self._layers)):
            self._depths.update(dict.fromkeys(self._layers[depth], depth))
        self._depths_filled = len(self._layers)
        return [self._depths.get(state, UNSEEN) for state in states]

    def holds(self, states: list[Any], depth: int) -> list[bool]:
        if not self.has_seen_any(states):
            return [False] * len(states)
        return [found == depth for found in self.depths(states)]

    def has_seen_any(self, states: list[Any]) -> bool:
        return not self._seen.isdisjoint(states)

    def states(self) -> list[Any]:
        return self.space.joined(self._layers)

    def first_path(self, index: int) -> tuple[Any, list[Step]]:
        """The seed, and the steps from it to this state of the newest layer."""
        steps = []
        for depth in range(self.depth, 0, -1):
            steps.append(self._steps.get((depth, index)) or Step(self._layers[depth][index]))
            index = self._parents[depth][index]
        return self._layers[0][index], steps[::-1]

    def _expand(self, parents: list[Any], first: int) -> None:
        neighbors, seen, layer, arrivals = self._neighbors(), self._seen, self._next, self._next_parents
        try:
            for index, state in enumerate(parents, first):
                for after in neighbors(state):
                    if type(after) is Step:
                        self._meet(self._bare(after), after, index)
                    elif after not in seen:
                        seen.add(after)
                        layer.append(after)
                        arrivals.append(index)
        except TypeError as error:
            self._name_a_bad_move(state, error)
            raise

    def _name_a_bad_move(self, state: Any, error: TypeError) -> None:
        """Make the state's moves again with every check, in case one is unhashable."""
        if not is_from_user_code(error):
            list(self.space.steps_from(state))

    def _meet(self, state: Any, move: Any, parent: int) -> None:
        if state not in self._seen:
            self._seen.add(state)
            self._add(state, move, parent)

    def _bare(self, step: Step) -> Any:
        self.space.met_steps = True
        if step.cost != 1:
            self.met_costs = True
        return step.state

    def _add(self, state: Any, move: Any, parent: int) -> None:
        if move is not state:
            self._steps[len(self._layers), len(self._next)] = move
        self._next.append(state)
        self._next_parents.append(parent)

    def _close_layer(self) -> None:
        self._layers.append(self._next)
        self._parents.append(self._next_parents)
        self._note(len(self._next))
        self._next, self._next_parents, self._expanded = [], array("I"), 0


class KeyedLayers(PlainLayers):
    """They hold the first state of each key, and each state's first move to the layer before."""

    def __init__(
        self,
        space: PlainSpace,
        neighbors: Callable[[], Neighbors],
        seeds: list[Any],
        is_backward: bool,
        run: Run,
    ) -> None:
        self._ways_back: list[list[Any]] = []  # beside the layers that were expanded
        self._originals: dict[Any, Any] = {}  # the layer before, so that a way back is no second copy
        super().__init__(space, neighbors, seeds, is_backward, run)

    def adopt(self, states: list[Any]) -> None:
        for state, key in zip(states, self.space.keys_of(states), strict=True):
            if key not in self._depths:
                self._depths[key] = len(self._layers)
                self._add(state, state, 0)
        self._close_layer()

    def depths(self, states: list[Any]) -> list[int]:
        return [self._depths.get(key, UNSEEN) for key in self.space.keys_of(states)]

    def has_seen_any(self, states: list[Any]) -> bool:
        return not self._depths.keys().isdisjoint(self.space.keys_of(states))

    def way_back(self, state: Any, depth: int) -> Step | None:
        """None unless this very state was expanded, and has such a move."""
        try:
            move = self._ways_back[depth][self._layers[depth].index(state)]
        except (IndexError, ValueError):
            return None
        return move if move is None or type(move) is Step else Step(move)

    def _expand(self, parents: list[Any], first: int) -> None:
        neighbors, key, depths, depth = self._neighbors(), self.space.key, self._depths, self.depth
        layer, arrivals = self._next, self._next_parents
        if not first:
            self._ways_back.append([])
            self._originals = {state: state for state in self._layers[depth - 1]} if key is None else {}
        ways_back = self._ways_back[depth]
        try:
            for index, state in enumerate(parents, first):
                way_back = None
                for move in neighbors(state):
                    after = self._bare(move) if type(move) is Step else move
                    name = after if key is None else key(after)
                    known = depths.get(name)
                    if known is None:
                        depths[name] = depth + 1
                        if move is not after:
                            self._steps[depth + 1, len(layer)] = move
                        layer.append(after)
                        arrivals.append(index)
                    elif known < depth and way_back is None:
                        way_back = self._as_way_back(move)
                ways_back.append(way_back)
        except TypeError as error:
            self._name_a_bad_move(state, error)
            raise

    def _as_way_back(self, move: Any) -> Any:
        if move is None:
            return Step(None)  # a bare None means no way
        return move if type(move) is Step or not self._originals else self._originals.get(move, move)
