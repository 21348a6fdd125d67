"""Puzzles given as a Python function from a state to the next states."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ..._model.errors import InputError, quoted
from ..._model.function_question import (
    Compiled,
    FunctionQuestion,
    Functions,
    Key,
    LowerBound,
    Neighbors,
    Show,
    hashable,
)
from ..._model.question import COUNT_MOVES, OMITTED, AnyOf
from ..._model.type_hints import StateT
from ..puzzle import Puzzle, Variant
from .mappings import Graph, as_functions
from .predicates import any_true, is_among

_NONE = AnyOf((None,))  # the state None as a start or a goal, where a bare None means the puzzle's own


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
        start = OMITTED if start is None else start
        start, *others = start.positions if isinstance(start, AnyOf) else [start]
        goal = self._goal if goal is None else goal
        _check_not_several(goal, start)
        has_own_goal = goal == self._goal
        counts_moves = variant.metric == COUNT_MOVES
        # The user's bound speaks of costs, and of the puzzle's own goal.
        bound_holds = not counts_moves and (self._goal is None or has_own_goal)
        avoided = [each for each in variant.avoid if not callable(each)]
        avoid_tests = [each for each in variant.avoid if callable(each)]
        return FunctionQuestion(
            functions=self._functions,
            start=start,
            goal=_one_goal(goal, self._functions),
            avoid=frozenset(self._functions.keys_of(avoided)),
            avoid_test=any_true(avoid_tests) if avoid_tests else None,
            counts_moves=counts_moves,
            lower_bound=self._lower_bound if bound_holds else None,
            has_own_goal=has_own_goal,
            other_starts=tuple(others),
        )

    def _ends(self, start: Any, goal: Any) -> tuple[Any, Any]:
        start = _NONE if start is None and self._start is None else start
        goal = _NONE if goal is None and self._goal is None else goal
        return super()._ends(start, goal)

    def _position(self, position: Any) -> Any:
        return _NONE if position is None else position

    def _typed(self, text: str) -> Any:
        """A Python literal, unless the puzzle's states are text."""
        text = text.strip()
        if isinstance(self._start, str) or isinstance(self._goal, str):
            return text
        for literal in (text, ",".join(text.split())):
            try:
                return self._position(_frozen(ast.literal_eval(literal)))
            except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                continue
        return text

    def _argument(self, text: str) -> Any:
        return self._typed(text)

    def _avoided(self, position: Any) -> Hashable:
        if callable(position) and not isinstance(position, Hashable):
            position = position.__call__  # which can be hashed, though its object cannot
        state: Hashable = hashable(position)
        return state


def _check_not_several(goal: Any, start: Any) -> None:
    """A collection of things like the start, which is itself no such collection."""
    if not isinstance(goal, set | frozenset | list | tuple | range) or not goal:
        return
    if isinstance(start, tuple) and type(goal) is type(start) and type(start) in map(type, start):
        return
    if type(start) is not frozenset and all(type(each) is type(start) for each in islice(goal, 16)):
        raise InputError(
            f"the goal {quoted(goal)} may be one state or several; "
            "give fewest.any_of(goals) for several, or fewest.any_of([goal]) for one"
        )


def _one_goal(goal: Any, functions: Functions) -> Any:
    """Where some of several goals are predicates, they all become one."""
    if not isinstance(goal, AnyOf) or not any(map(callable, goal.positions)):
        return goal if callable(goal) else hashable(goal, "a goal")
    tests = [each for each in goal.positions if callable(each)]
    states = [hashable(each) for each in goal.positions if not callable(each)]
    return any_true([is_among(states, functions), *tests] if states else tests)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def from_function(
    neighbors: Callable[[StateT], Iterable[Any]] | Mapping[StateT, Iterable[Any]],
    *,
    reversible: bool = False,
    predecessors: Neighbors | Graph | None = None,
    weighted: bool = False,
    compiled: Compiled = False,
    start: Any = None,
    goal: Any = None,
    lower_bound: LowerBound | None = None,
    key: Key | None = None,
    show: Show | None = None,
) -> Puzzle[StateT]:
    """Make a puzzle from a function that gives a state's moves, or from a mapping of them.

    A state is anything hashable. An error that one of the functions raises reaches the caller as it is.

    Args:
        neighbors: Gives a state's next states or `Step`s; or maps it to them, or to a dict of their costs.
        reversible: Every move can be undone at the same cost, so a search may run from both ends.
        predecessors: Like `neighbors` for the moves into a state, so a search may run from both ends.
        weighted: The function gives `(state, cost)` pairs, or the mapping's lists hold them.
        compiled: Turn the functions into machine code: at once, or with "auto" once that would repay.
        start: The default start. None is no default; for the state None, give `any_of([None])`.
        goal: The default goal, likewise: a state, a predicate, or `any_of` several.
        lower_bound: Never overestimates a state's cost to the goal, and makes the search A*.
        key: Gives equal values for states that are as good as each other.
        show: Gives a state as rows of text, for pictures.

    Returns:
        A `Puzzle` of the states that `neighbors` takes.

    Raises:
        FewestError: An option is not what it must be, or a key of the mapping has a bad row.

    Example:
        >>> doubling = fewest.from_function(lambda n: [n + 1, 2 * n])
        >>> fewest.solve(doubling, 1, 10).path
        [1, 2, 4, 5, 10]
        >>> roads = fewest.from_function({"a": {"b": 5, "c": 1}, "c": {"b": 1}})
        >>> fewest.solve(roads, "a", "b").cost
        2
    """
    if not all(each is None or callable(each) for each in (lower_bound, key, show)):
        raise InputError("lower_bound, key and show must be functions")
    if isinstance(compiled, str) and compiled != "auto":
        raise InputError(f'compiled is True, False or "auto", not {quoted(compiled)}')
    forward, backward, gives_pairs = as_functions(neighbors, predecessors, weighted)
    if backward is None and reversible:
        backward = forward
    functions = Functions(
        forward, backward, gives_pairs, "auto" if compiled == "auto" else bool(compiled), key, show
    )
    name = getattr(neighbors, "__name__", "function" if callable(neighbors) else "graph")
    return FunctionPuzzle(name, functions, hashable(start), hashable(goal, "a goal"), lower_bound)
