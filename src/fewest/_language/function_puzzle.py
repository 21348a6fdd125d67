"""Puzzles given as a Python function from a state to the next states."""

from __future__ import annotations

import ast
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from .._model.errors import InputError
from .._model.function_question import FunctionQuestion, Functions, LowerBound, Neighbors, hashable
from .._model.question import COUNT_MOVES
from .puzzle import Puzzle, Variant


@dataclass(eq=False, repr=False)
class FunctionPuzzle(Puzzle):
    name: str
    _functions: Functions
    _start: Any
    _goal: Any
    _lower_bound: LowerBound | None
    _has_drawings = False

    def _pose(self, start: Any, goal: Any, variant: Variant) -> FunctionQuestion:
        variant.chosen_metric(())
        if variant.moves is not None or variant.without:
            option = "--without" if variant.moves is None else "--moves"
            raise InputError(f"{option} needs a rule puzzle; leave the moves out of the function instead")
        start = self._start if start is None else hashable(start)
        goal = self._goal if goal is None else goal
        counts_moves = variant.metric == COUNT_MOVES
        # The user's bound speaks of costs, and of the puzzle's own goal.
        bound_holds = not counts_moves and (self._goal is None or goal == self._goal)
        return FunctionQuestion(
            functions=self._functions,
            start=start,
            goal=goal if callable(goal) else hashable(goal),
            avoid=frozenset(variant.avoid),
            counts_moves=counts_moves,
            lower_bound=self._lower_bound if bound_holds else None,
        )

    def _typed(self, text: str) -> Any:
        """A Python literal, unless the puzzle's states are text."""
        text = text.strip()
        if isinstance(self._start, str) or isinstance(self._goal, str):
            return text
        for literal in (text, ",".join(text.split())):
            try:
                return _frozen(ast.literal_eval(literal))
            except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                continue
        return text

    def _argument(self, text: str) -> Any:
        return self._typed(text)

    def _avoided(self, position: Any) -> Hashable:
        state: Hashable = hashable(position)
        return state


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def from_function(
    neighbors: Neighbors,
    *,
    reversible: bool = False,
    predecessors: Neighbors | None = None,
    weighted: bool = False,
    compiled: bool = False,
    start: Any = None,
    goal: Any = None,
    lower_bound: LowerBound | None = None,
) -> Puzzle:
    """A puzzle whose moves `neighbors(state)` yields or returns.

    Each is a bare state or a `Step`; with `weighted`, a `(state, cost)` pair. Searching from both ends
    needs `reversible` or `predecessors`. `compiled` runs the functions through Numba, for states that
    are an int or a tuple of ints. `goal` is a state or a predicate; `lower_bound` never overestimates.
    """
    if not callable(neighbors) or not all(f is None or callable(f) for f in (predecessors, lower_bound)):
        raise InputError("neighbors, predecessors and lower_bound must be functions")
    functions = Functions(neighbors, predecessors or (neighbors if reversible else None), weighted, compiled)
    name = getattr(neighbors, "__name__", "function")
    return FunctionPuzzle(name, functions, hashable(start), hashable(goal), lower_bound)
