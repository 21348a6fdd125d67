"""Layers of any hashable states: a list for each layer, and for each state the place of its parent."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator
from itertools import compress, count
from typing import Any

from ..._model.errors import broken_promise
from ..._model.function_question import Neighbors
from ..._model.question import Step
from ..._model.user_errors import is_from_user_code
from ..._runtime.run import Run
from ..._successors.plain import PlainFunctionSpace, PlainSpace
from ..._successors.space import DistinctStates
from .layers import UNSEEN, KeptLayers, Layers, MemoryLayers

_STATES_PER_STEP = 64  # in a corridor, that takes many layers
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
        while not self._grow_a_little():
            self._run.budget.check()

    def grow_a_step(
        self, most: int | None, other: Layers | None = None, *, stops_at_goal: bool = False
    ) -> None:
        self._run.budget.check()
        quota, last = _STATES_PER_STEP, None if most is None else self.depth + most
        while self._grow_a_little():
            newest, quota = self.newest, quota - self.sizes[-2]
            if not 0 < len(newest) <= quota or self.met_costs or self.depth == last:
                return
            if isinstance(other, PlainLayers) and (self._is_wider_than(other) or other.has_seen_any(newest)):
                return
            if stops_at_goal and any(self.space.is_goal(newest)):
                return

    def _is_wider_than(self, other: PlainLayers) -> bool:
        """Then it is the other's turn. Of equal sides, the forward one grows."""
        return len(self.newest) + self.is_backward > len(other.newest)

    def _grow_a_little(self) -> bool:
        """True if that finished the layer."""
        frontier, first, progress = self._layers[-1], self._expanded, self._run.progress
        parents = frontier[first : first + _STATES_PER_STEP]
        self._expand(parents, first)
        self._expanded += len(parents)
        progress.count(len(parents), len(parents) * self.space.expansion_price())
        self.is_between_layers = self._expanded == len(frontier)
        if self.is_between_layers:
            self._close_layer()
        else:
            progress.depth, progress.positions = len(self._layers), self.total + len(self._next)
        return self.is_between_layers

    def _expansion_price(self) -> float:
        return self.space.expansion_price() if self.is_between_layers else 0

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

    def first_path(
        self, starts: list[Any], met: DistinctStates, backward: KeptLayers | None
    ) -> tuple[Any, list[Step]] | None:
        """By the parents, so that a user's function is not called again. Rules keep no steps here."""
        if not isinstance(self.space, PlainFunctionSpace):
            return None
        index = next(compress(count(), met.holds(self.newest)))
        state, steps = self.newest[index], []
        for depth in range(self.depth, 0, -1):
            steps.append(self._steps.get((depth, index)) or Step(self._layers[depth][index]))
            index = self._parents[depth][index]
        steps.reverse()
        if isinstance(backward, KeyedLayers):
            steps += backward.steps_to_a_seed(state)
        return self._layers[0][index], steps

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

    def has_costs_at_edge(self) -> bool:
        """Where moves undo themselves, the way into the last layer may cost more than the way out."""
        if not self.depth or not self._are_moves_reversible:
            return False
        for state in self.newest:
            self._run.budget.check()
            if any(type(move) is Step and move.cost != 1 for move in self._neighbors()(state)):
                return True
        return False

    def steps_to_a_seed(self, state: Any) -> Iterator[Step]:
        """From a state in the last layer of a backward search, by the first move that gets nearer."""
        for depth in range(self.depth, 0, -1):
            known = self._way_back(state, depth) if self._are_moves_reversible else None
            step = known or self._step_nearer(state, depth)
            yield step
            state = step.state

    @property
    def _are_moves_reversible(self) -> bool:
        return isinstance(self.space, PlainFunctionSpace) and self.space.is_reversible

    def _step_nearer(self, state: Any, depth: int) -> Step:
        for step in self.space.steps_from(state):
            if step.cost == 1 and self.depths([step.state]) == [depth - 1]:
                return step
        raise broken_promise()

    def _way_back(self, state: Any, depth: int) -> Step | None:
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
