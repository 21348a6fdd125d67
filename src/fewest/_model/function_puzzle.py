"""Puzzles given as a Python function from a state to the next states."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from .errors import InputError, quoted
from .puzzle import COUNT_MOVES, Puzzle, Question, Step, Variant

Neighbors = Callable[[Any], Iterable[Any]]


@dataclass(eq=False, repr=False)
class FunctionPuzzle(Puzzle):
    name: str
    _neighbors: Neighbors
    _predecessors: Neighbors | None
    _weighted: bool
    _compiled: bool
    _start: Any
    _goal: Any
    _lower_bound: Callable[[Any], Any] | None
    _kernels: dict[Any, Any] = field(default_factory=dict)

    def _pose(self, start: Any, goal: Any, variant: Variant) -> FunctionQuestion:
        variant.chosen_metric(())
        if variant.moves is not None:
            raise InputError("--moves needs a rule puzzle; leave the moves out of the function instead")
        return FunctionQuestion(
            self,
            self._start if start is None else self._state(start),
            self._goal if goal is None else goal if callable(goal) else self._state(goal),
            frozenset(map(self._state, variant.avoid)),
            counts_moves=variant.metric == COUNT_MOVES,
        )

    def _state(self, given: Any) -> Any:
        try:
            hash(given)
        except TypeError:
            raise InputError(f"a state must be hashable, like a tuple; {quoted(given)} is not") from None
        return given

    def _state_from_text(self, text: str) -> Any:
        """A state typed on the command line: a Python literal, unless the puzzle's states are text."""
        if isinstance(self._start, str) or isinstance(self._goal, str):
            return text
        for literal in (text.strip(), ",".join(text.split())):
            try:
                return _frozen(ast.literal_eval(literal))
            except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                continue
        return text


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


@dataclass(frozen=True, eq=False)
class FunctionQuestion(Question):
    puzzle: FunctionPuzzle
    start: Any
    goal: Any
    avoid: frozenset[Any]
    counts_moves: bool

    @property
    def has_costs(self) -> bool:
        """Whether costs are declared. A `Step` may still turn out to have one."""
        return self.puzzle._weighted and not self.counts_moves

    @property
    def goal_state(self) -> Any:
        return None if callable(self.goal) else self.goal

    @property
    def lower_bound(self) -> Callable[[Any], Any] | None:
        """The user's bound, where it holds: it speaks of costs, and of the puzzle's own goal."""
        own_goal = self.puzzle._goal is None or self.goal == self.puzzle._goal
        return self.puzzle._lower_bound if own_goal and not self.counts_moves else None

    def is_goal(self, state: Any) -> bool:
        return bool(self.goal(state) if callable(self.goal) else state == self.goal)

    def forbids(self, state: Any) -> bool:
        return state in self.avoid

    def steps(self, state: Any) -> Iterator[Step]:
        return self.steps_by(self.puzzle._neighbors, state)

    def steps_by(self, function: Neighbors, state: Any) -> Iterator[Step]:
        if not isinstance(neighbors := function(state), Iterable):
            name = getattr(function, "__name__", "the function")
            raise InputError(f"{name} must yield or return the next states, but it gave {quoted(neighbors)}")
        for found in neighbors:
            step = found if type(found) is Step else self._step(found)
            if self.puzzle._state(step.state) not in self.avoid:
                yield Step(step.state, step.name) if self.counts_moves else step

    def _step(self, found: Any) -> Step:
        if not self.puzzle._weighted:
            return Step(found)
        if not isinstance(found, tuple | list) or len(found) != 2:
            raise InputError(
                f"with weighted=True the function gives (state, cost) pairs, not {quoted(found)}"
            )
        return Step(found[0], None, found[1])

    def read(self, position: Any) -> Any:
        return self.puzzle._state(position)

    def show(self, state: Any) -> Any:
        return state

    def follow(self, shown: Any, step: Step) -> tuple[str, Any]:
        return "".join(str(step.state).split()) if step.name is None else str(step.name), step.state

    def read_moves(self, text: str) -> list[str]:
        return re.sub(r"\(\S[^()]*\)", lambda state: "".join(state[0].split()), text).split()

    def starting_at(self, state: Any) -> FunctionQuestion:
        return replace(self, start=state)


def from_function(
    neighbors: Neighbors,
    *,
    reversible: bool = False,
    predecessors: Neighbors | None = None,
    weighted: bool = False,
    compiled: bool = False,
    start: Any = None,
    goal: Any = None,
    lower_bound: Callable[[Any], Any] | None = None,
) -> Puzzle:
    """A puzzle whose moves `neighbors(state)` yields or returns.

    Each is a bare state or a `Step`; with `weighted`, a `(state, cost)` pair. Searching from both ends
    needs `reversible` or `predecessors`. `compiled` runs the functions through Numba, for states that
    are an int or a tuple of ints. `goal` is a state or a predicate; `lower_bound` never overestimates.
    """
    if not callable(neighbors) or not all(f is None or callable(f) for f in (predecessors, lower_bound)):
        raise InputError("neighbors, predecessors and lower_bound must be functions")
    backward = predecessors or (neighbors if reversible else None)
    name = getattr(neighbors, "__name__", "function")
    puzzle = FunctionPuzzle(name, neighbors, backward, weighted, compiled, start, goal, lower_bound)
    puzzle._state(start), puzzle._state(goal)
    return puzzle
