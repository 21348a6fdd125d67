"""A state space as the tuned searches see it: batches of packed states, `uint64[n, words]`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .._derive.goal_states import goal_states
from .._derive.machine import Effects, GoalTest, Machine, compile_goal, compile_symmetries, machine_of
from .._derive.packing import Array, packing_of, sorted_distinct
from .._derive.reversal import reversed_rules
from .._derive.symmetry import symmetries_of
from .._kernels import moves as kernels
from .._kernels import symmetry
from .._model.goal import Goal
from .._model.puzzle import Step
from .._model.rules import Rules, State

BATCH_BYTES = 1 << 20  # of states in one batch of moves; it stays in the cache
_MOST_GOAL_STATES = 20_000


class Moves(NamedTuple):
    """Some of the moves from a batch of states, in move order. A state's moves are never split."""

    states: Array
    parents: Array
    numbers: Array
    costs: Array | None = None  # only where the space cannot tell them from the numbers

    def where(self, kept: Array) -> Moves:
        index = np.flatnonzero(kept)
        return Moves._make(None if part is None else part.take(index, axis=0) for part in self)


Expand = Callable[[Array], Iterator[Moves]]


class Space(ABC):
    words: int
    backward: Expand | None
    lower_bounds: Callable[[Array], Array] | None = None

    @abstractmethod
    def forward(self, states: Array) -> Iterator[Moves]: ...

    @abstractmethod
    def costs(self, moves: Moves) -> Array: ...

    @abstractmethod
    def is_goal(self, states: Array) -> Array: ...

    @abstractmethod
    def goal_states(self, start: Any) -> Array | None:
        """Those that matter from this start; None if they cannot be listed."""

    @abstractmethod
    def pack(self, states: Iterable[Any]) -> Array: ...

    @abstractmethod
    def unpack(self, states: Array) -> list[Any]: ...

    @abstractmethod
    def steps(self, start: Any, numbers: Sequence[int]) -> list[Step]:
        """Replay numbered moves in plain Python."""

    def canonical(self, states: Array) -> Array:
        """One state stands for all of its symmetric images."""
        return states

    def count_images(self, states: Array) -> int:
        return len(states)

    def images(self, states: Array) -> Array:
        return states


def batch_length(words: int) -> int:
    return max(64, BATCH_BYTES // (8 * words + 8))


def expand(machine: Machine, states: Array) -> Iterator[Moves]:
    rules, first = machine.rule_count, 0
    room = min(len(states) * rules, batch_length(states.shape[1])) + rules
    while first < len(states):
        out, (parents, numbers) = np.empty((room, states.shape[1]), np.uint64), np.empty((2, room), np.uint32)
        first, count = kernels.expand(machine, states, first, out, parents, numbers)
        yield Moves(out[:count], parents[:count], numbers[:count])


def canonical(symmetries: Effects | None, states: Array) -> Array:
    if symmetries is None:
        return states
    least = states.copy()
    symmetry.canonicalize(symmetries, states, least, _image_room(states))
    return least


def count_images(symmetries: Effects | None, states: Array) -> int:
    if symmetries is None:
        return len(states)
    images = _image_room(states)
    return symmetry.count_images(symmetries, states, images, np.empty(len(images), np.int64))


def _image_room(states: Array) -> Array:
    return np.empty((max(16, 1024 // states.shape[1]), states.shape[1]), np.uint64)


class RuleSpace(Space):
    def __init__(
        self, rules: Rules, goal: Goal | None = None, fixing: tuple[Goal, ...] | None = None
    ) -> None:
        """With `fixing`, states are merged under the symmetries that keep each of those goals."""
        self.rules, self.goal, self.packing = rules, goal, packing_of(rules.domains)
        self.words = self.packing.words
        self.machine = machine_of(rules)
        self.reversed = reversed_rules(rules)
        self.backward = None if self.reversed is None else self._backward
        self.actions = [] if fixing is None else [each.action for each in symmetries_of(rules, fixing)]
        self.symmetries = compile_symmetries(self.actions, self.packing) if len(self.actions) > 1 else None

    def forward(self, states: Array) -> Iterator[Moves]:
        return expand(self.machine, states)

    def _backward(self, states: Array) -> Iterator[Moves]:
        return expand(machine_of(self.reversed), states)

    @cached_property
    def rule_costs(self) -> Array:
        return np.array([rule.cost for rule in self.rules.rules], np.int64)

    def costs(self, moves: Moves) -> Array:
        return self.rule_costs.take(moves.numbers)

    @cached_property
    def goal_test(self) -> GoalTest:
        return compile_goal(self.goal or Goal(), self.packing)

    def is_goal(self, states: Array) -> Array:
        marks = np.empty(len(states), bool)
        kernels.mark_goals(self.goal_test, states, np.empty(len(self.goal_test.required), np.uint32), marks)
        return marks

    def goal_states(self, start: State) -> Array | None:
        states = goal_states(self.rules, self.goal or Goal(), start, _MOST_GOAL_STATES // self.words)
        return None if states is None else self.pack(states)

    def pack(self, states: Iterable[State]) -> Array:
        return self.packing.pack(states)

    def unpack(self, states: Array) -> list[State]:
        return self.packing.unpack(states)

    def steps(self, start: State, numbers: Sequence[int]) -> list[Step]:
        steps, state = [], start
        for rule in map(self.rules.rules.__getitem__, numbers):
            state = rule.apply(state)
            steps.append(Step(state, rule.name, rule.cost))
        return steps

    def canonical(self, states: Array) -> Array:
        return canonical(self.symmetries, states)

    def count_images(self, states: Array) -> int:
        return count_images(self.symmetries, states)

    def images(self, states: Array) -> Array:
        images = self.pack(action.apply(state) for state in self.unpack(states) for action in self.actions)
        return sorted_distinct(np.concatenate([states, images]))
