"""A question about a puzzle given as a function from a state to the next states."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from .errors import InputError, quoted
from .question import AnyOf, Question, Step

Neighbors = Callable[[Any], Iterable[Any]]
LowerBound = Callable[[Any], Any]


def hashable(state: Any) -> Any:
    try:
        hash(state)
    except TypeError:
        raise InputError(f"a state must be hashable, like a tuple; {quoted(state)} is not") from None
    return state


@dataclass(frozen=True, eq=False)
class Functions:
    """What a user gave to `from_function`."""

    neighbors: Neighbors
    predecessors: Neighbors | None
    weighted: bool
    compiled: bool
    kernels: dict[Any, Any] = field(default_factory=dict)  # what Numba made of them


@dataclass(frozen=True, eq=False)
class FunctionQuestion(Question):
    functions: Functions
    start: Any
    goal: Any
    avoid: frozenset[Any]
    counts_moves: bool
    lower_bound: LowerBound | None

    @property
    def kin(self) -> Hashable:
        return self.functions, self.avoid, self.has_costs

    @property
    def has_costs(self) -> bool:
        """Whether costs are declared. A `Step` may still turn out to have one."""
        return self.functions.weighted and not self.counts_moves

    @property
    def goal_state(self) -> Any:
        return None if callable(self.goal) or isinstance(self.goal, AnyOf) else self.goal

    @property
    def goal_states(self) -> tuple[Any, ...] | None:
        """None for a predicate."""
        if isinstance(self.goal, AnyOf):
            return self.goal.positions
        return None if self.goal_state is None else (self.goal,)

    def is_goal(self, state: Any) -> bool:
        if isinstance(self.goal, AnyOf):
            return state in self.goal.positions
        return bool(self.goal(state) if callable(self.goal) else state == self.goal)

    def forbids(self, state: Any) -> bool:
        return state in self.avoid

    def steps(self, state: Any) -> Iterator[Step]:
        return self.steps_by(self.functions.neighbors, state)

    def steps_by(self, function: Neighbors, state: Any) -> Iterator[Step]:
        if not isinstance(neighbors := function(state), Iterable):
            name = getattr(function, "__name__", "the function")
            raise InputError(f"{name} must yield or return the next states, but it gave {quoted(neighbors)}")
        for found in neighbors:
            step = found if type(found) is Step else self._step(found)
            if hashable(step.state) not in self.avoid:
                yield Step(step.state, step.name) if self.counts_moves else step

    def _step(self, found: Any) -> Step:
        if not self.functions.weighted:
            return Step(found)
        if not isinstance(found, tuple | list) or len(found) != 2:
            raise InputError(
                f"with weighted=True the function gives (state, cost) pairs, not {quoted(found)}"
            )
        return Step(found[0], None, found[1])

    def read(self, position: Any) -> Any:
        return hashable(position)

    def show(self, state: Any) -> Any:
        return state

    def follow(self, shown: Any, step: Step) -> tuple[str, Any]:
        return "".join(str(step.state).split()) if step.name is None else str(step.name), step.state

    def read_moves(self, text: str) -> list[str]:
        return re.sub(r"\(\S[^()]*\)", lambda state: "".join(state[0].split()), text).split()

    def starting_at(self, state: Any) -> FunctionQuestion:
        return replace(self, start=state)
