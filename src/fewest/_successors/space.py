"""A successor generator, as the searches see it. They handle states in batches, and never look in one.

In a plain space a batch is a list of states. In a packed one it is an array, `uint64[n, words]`. A mask has
a truth value, and `Numbers` a number, for each state of a batch.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol

from .._model.question import Question, Step, Steps, weight
from .._runtime.budget import Budget

Batch = Any
Mask = Any
Numbers = Any
Label = Any  # what a space needs to replay a move
Estimates = Callable[[Batch], Numbers]  # a heuristic's
#: Whether each canonical state reaches a goal at exactly the cost beside it, given that none does for less.
Finishes = Callable[[Batch, Numbers], Mask]
Confirms = Callable[[Batch, Any], bool]  # the same for one state, where telling may take a search


class DistinctStates(Protocol):
    states: Batch

    def holds(self, states: Batch) -> Mask: ...


class Moves(ABC):
    """Some of the moves from a batch of parents, in move order. A parent's moves are never split."""

    states: Batch

    @abstractmethod
    def on_path(self, left: int, finishes: Finishes) -> Moves:
        """Those after which a goal costs the rest of `left`. Of a parent's equal moves, the first."""

    @abstractmethod
    def firsts(self) -> Moves:
        """Each parent's first."""

    @abstractmethod
    def labels(self) -> list[Label]: ...

    @abstractmethod
    def each_cost(self) -> list[int]: ...

    @abstractmethod
    def carry(self, ways: Numbers) -> Iterator[tuple[int, Batch, Numbers]]:
        """For each cost, the states that moves of that cost lead to, with their parents' numbers."""


class Space(ABC):
    using: tuple[str, ...] = ()  # for the statistics
    cost_unit = 1  # what a cost of 1 weighs. It is more where some move is free
    may_hide_costs = False  # a function may give a move a cost at any time
    met_steps = False  # it has given a `Step`, which could have had one

    @property
    def goes_backward(self) -> bool:
        return False

    @property
    def goes_backward_at_once(self) -> bool:
        """False too where working out the backward moves may take longer than doing without."""
        return self.goes_backward

    @abstractmethod
    def pack(self, states: Iterable[Any]) -> Batch: ...

    @abstractmethod
    def unpack(self, states: Batch) -> list[Any]: ...

    @abstractmethod
    def joined(self, batches: Iterable[Batch]) -> Batch: ...

    @abstractmethod
    def where(self, states: Batch, mask: Mask) -> Batch: ...

    @abstractmethod
    def distinct(self, states: Batch) -> DistinctStates: ...

    @abstractmethod
    def added_up(self, states: Batch, numbers: Sequence[Numbers]) -> tuple[Batch, Numbers]:
        """Each distinct state with the exact sum of its numbers, which come in pieces."""

    @abstractmethod
    def least(self, batches: Iterable[Batch], count: int) -> list[Any]:
        """The least positions that these states stand for."""

    def slices(self, states: int, threads: int) -> list[slice]:
        """Of a batch of so many states, for threads. Plain Python gains nothing by them."""
        return [slice(None)]

    def canonical(self, states: Batch) -> Batch:
        """One state stands for all of its symmetric images."""
        return states

    def mirror(self, start: Any) -> Callable[[Batch], Batch] | None:
        """Canonical images under a symmetry that reverses the moves, and swaps the start with the goal."""
        return None

    def is_goal(self, states: Batch) -> Mask:
        """By default there is no goal."""
        return [False] * len(states)

    def goal_states(self, start: Any, most: int) -> Batch | None:
        """Those that matter from this start; None if they cannot be listed."""
        return None

    def backward_seeds(self, start: Any, most: int) -> Batch | None:
        """The same, if a search can run back from them."""
        goals = self.goal_states(start, most)
        return goals if goals is not None and self.goes_backward else None

    @abstractmethod
    def forward(self, states: Batch) -> Iterator[Moves]: ...

    @abstractmethod
    def predecessors(self, states: Batch) -> Iterator[Batch]:
        """Canonical, perhaps repeated. Only where the space goes backward."""

    @abstractmethod
    def leading_to(self, states: Batch, targets: DistinctStates, budget: Budget) -> Batch:
        """Those of the states that have a move to a target, perhaps repeated."""

    def weighed_steps(self, question: Question, state: Any) -> Iterable[tuple[Step, Any]]:
        """A state's steps, each with what it weighs here."""
        return ((step, weight(step.cost, self.cost_unit > 1)) for step in question.steps(state))

    @abstractmethod
    def steps(self, start: Any, labels: Sequence[Label]) -> Steps:
        """Replay a path to a goal."""

    def move_by_move(self, finishes: Finishes) -> tuple[Space, Finishes]:
        """Where a move here stands for several real ones: the space of those, and the same test for it."""
        return self, finishes
