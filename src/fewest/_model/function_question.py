"""A question about a puzzle given as a function from a state to the next states."""

from __future__ import annotations

import math
import operator
import os
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Literal

from .errors import InputError, quoted
from .pictured import GoalDescription, shown_as_grid
from .question import OMITTED, AnyOf, Question, Step

Neighbors = Callable[[Any], Iterable[Any]]
LowerBound = Callable[[Any], Any]
Key = Callable[[Any], Hashable]
Predicate = Callable[[Any], Any]
Show = Callable[[Any], Any]
Compiled = bool | Literal["auto"]


def hashable(state: Any, what: str = "a state") -> Any:
    try:
        hash(state)
    except TypeError:
        several = "; for several, give fewest.any_of(...)" * (what == "a goal")
        raise InputError(f"{what} must be hashable, like a tuple; {quoted(state)} is not{several}") from None
    return state


@dataclass(frozen=True, eq=False)
class Functions:
    """What a user gave to `from_function`."""

    neighbors: Neighbors
    predecessors: Neighbors | None
    weighted: bool
    compiled: Compiled
    key: Key | None
    show: Show | None
    identity: bytes = field(default_factory=partial(os.urandom, 16))  # it survives a trip to another process

    def key_of(self, state: Any) -> Hashable:
        return state if self.key is None else hashable(self.key(state), "a key")  # type: ignore[no-any-return]

    def keys_of(self, states: Iterable[Any]) -> list[Hashable]:
        """Not by `map`, which would take a StopIteration from the key for the end of the states."""
        return [self.key_of(state) for state in states]


@dataclass(frozen=True, eq=False)
class FunctionQuestion(Question):
    """States of one key are alike in everything: as goals, and as positions to avoid."""

    functions: Functions
    start: Any  # OMITTED if there is none
    goal: Any  # a state, an `AnyOf` of states or a predicate. The state None is always in an `AnyOf`
    avoid: frozenset[Any]  # keys
    counts_moves: bool
    lower_bound: LowerBound | None
    has_own_goal: bool  # the puzzle's
    other_starts: tuple[Any, ...] = ()
    avoid_test: Predicate | None = None  # true of the states to avoid, besides those with the keys

    @property
    def has_start(self) -> bool:
        return self.start is not OMITTED

    @property
    def starts(self) -> tuple[Any, ...]:
        given = (self.start, *self.other_starts) if self.has_start else ()
        return tuple(start for start in given if not self.forbids(start))

    @property
    def kin(self) -> Hashable:
        return self.functions.identity, self.avoid, self.avoid_test, self.has_costs

    @property
    def has_costs(self) -> bool:
        """Whether costs are declared. A `Step` may still turn out to have one."""
        return self.functions.weighted and not self.counts_moves

    @property
    def has_goal_state(self) -> bool:
        return len(self.goal_states or ()) == 1

    @property
    def goal_state(self) -> Any:
        goals = self.goal_states or ()
        return goals[0] if len(goals) == 1 else None

    @property
    def goal_states(self) -> tuple[Any, ...] | None:
        """None for a predicate."""
        if isinstance(self.goal, AnyOf):
            return self.goal.positions
        return None if self.goal is None or callable(self.goal) else (self.goal,)

    @cached_property
    def goal_test(self) -> Predicate:
        """The quickest that there is, since a search calls it for every state."""
        if callable(self.goal):
            return self.goal  # type: ignore[no-any-return]
        key, goals = self.functions.key, frozenset(self.functions.keys_of(self.goal_states or ()))
        if key is not None:
            return lambda state: key(state) in goals
        return partial(operator.eq, *goals) if len(goals) == 1 else goals.__contains__

    def is_goal(self, state: Any) -> bool:
        return bool(self.goal_test(state))

    def forbids(self, state: Any) -> bool:
        if self.functions.key_of(state) in self.avoid:
            return True
        return self.avoid_test is not None and bool(self.avoid_test(state))

    def steps(self, state: Any) -> Iterator[Step]:
        return self.steps_by(self.functions.neighbors, state)

    def steps_by(self, function: Neighbors, state: Any) -> Iterator[Step]:
        if not isinstance(neighbors := function(state), Iterable):
            name = getattr(function, "__name__", "the function")
            raise InputError(f"{name} must yield or return the next states, but it gave {quoted(neighbors)}")
        for found in neighbors:
            step = found if type(found) is Step else self._step(found)
            if step.cost != math.inf and not self.forbids(hashable(step.state)):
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
        return replace(self, start=state, other_starts=())

    def goal_descriptions(self) -> list[GoalDescription]:
        return [GoalDescription(str(state), position=state) for state in self.goal_states or ()]

    def painter(self) -> Callable[[Any], Any]:
        show = self.functions.show
        return (lambda state: state) if show is None else lambda state: shown_as_grid(show(state))
