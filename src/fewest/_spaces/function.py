"""A user's function, compiled, as a packed space."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

from .._compile.state_set import StateSet
from .._kernels import function as kernels
from .._kernels.arrays import Array
from .._model.errors import InputError, quoted
from .._model.function_question import FunctionQuestion, Neighbors
from .._model.question import Step
from .packed import PackedMoves, PackedSpace
from .state_table import batch_length

_RUN_PLAIN = "to run it as plain Python, leave out compiled=True"
_MOST_UNCHECKED = 1 << 18  # moves


class FunctionSpace(PackedSpace):
    def __init__(self, question: FunctionQuestion) -> None:
        self._question, self._functions = question, question.functions
        self._unfiltered = replace(question, avoid=frozenset())
        self._model = (question.goal_states or [None])[0] if question.start is None else question.start
        self._length = len(self._model) if isinstance(self._model, tuple) else None
        self.words = self._length or 1
        self._unchecked, self._check_every, self._branching = 0, 1.0, 64
        self._goals = StateSet(self.pack(question.goal_states or ()))
        self._avoid = StateSet(self.pack(question.avoid))
        self._expander(self._functions.neighbors)

    @property
    def goes_backward(self) -> bool:
        return self._functions.predecessors is not None

    def pack(self, states: Iterable[Any]) -> Array:
        rows = [state if isinstance(state, tuple) else (state,) for state in states]
        for row in rows:
            if len(row) != self.words or not all(
                isinstance(n, Integral) and -(2**63) <= int(n) < 2**63 for n in row
            ):
                shape = "a 64-bit int or a tuple of them, all of one length"
                raise InputError(f"a compiled state is {shape}, not {quoted(row)}; {_RUN_PLAIN}")
        return np.array(rows, np.int64).reshape(-1, self.words).view(np.uint64) ^ np.uint64(kernels.SIGN)

    def unpack(self, states: Array) -> list[Any]:
        rows = (states ^ np.uint64(kernels.SIGN)).view(np.int64).tolist()
        return [row[0] if self._length is None else tuple(row) for row in rows]

    def forward(self, states: Array) -> Iterator[PackedMoves]:
        return self._expand(self._functions.neighbors, states)

    def backward(self, states: Array) -> Iterator[PackedMoves]:
        assert self._functions.predecessors is not None
        return self._expand(self._functions.predecessors, states)

    def _expand(self, function: Neighbors, states: Array) -> Iterator[PackedMoves]:
        expander, first = self._expander(function), 0
        room = min(64 + self._branching * len(states), batch_length(self.words))
        while first < len(states):
            buffers = self._buffers(room)
            try:
                stop, count = expander(states, first, *buffers)
            except Exception as error:
                for state in self.unpack(states[first:]):
                    list(function(state))  # the plain function's error names the line
                raise InputError(f"only when compiled, the function fails: {error}; {_RUN_PLAIN}") from None
            if stop == first:
                room *= 4
                continue
            self._branching = 2 + count // (stop - first)
            after, parents, numbers, costs = (buffer[:count] for buffer in buffers)
            moves = PackedMoves(
                after, parents, numbers, own_costs=costs if self._question.has_costs else None
            )
            if self._functions.weighted and costs.min(initial=1) < 1:  # the plain function names the bad cost
                self._compare(function, states, int(parents[costs.argmin()]), moves)
            elif self._is_check_due(count):
                self._compare(function, states, stop - 1, moves)
            yield moves.where(~self._avoid.holds(moves.states)) if len(self._avoid) else moves
            first = stop

    def _buffers(self, room: int) -> tuple[Array, ...]:
        return (
            np.empty((room, self.words), np.uint64),
            *np.empty((2, room), np.uint32),
            np.empty(room, np.int64),
        )

    def _is_check_due(self, moves: int) -> bool:
        """Often at first, and then ever more rarely."""
        self._unchecked += moves
        if self._unchecked < self._check_every:
            return False
        self._unchecked, self._check_every = 0, min(self._check_every * 1.1, _MOST_UNCHECKED)
        return True

    def _compare(self, function: Neighbors, states: Array, parent: int, moves: PackedMoves) -> None:
        """Compiled integers wrap round where Python's grow, so compare the two on one state."""
        (state,) = self.unpack(states[parent : parent + 1])
        own = slice(*np.searchsorted(moves.parents, np.array([parent, parent + 1], np.uint32)))
        plain = [(step.state, step.cost) for step in self._unfiltered.steps_by(function, state)]
        if plain != list(zip(self.unpack(moves.states[own]), moves.costs[own].tolist(), strict=True)):
            raise _disagreement(state)

    def is_goal(self, states: Array) -> Array:
        if callable(self._question.goal):
            return self.evaluate(self._question.goal, states).astype(bool)
        if len(self._goals) == 1:  # quicker than a search
            return np.asarray((states == self._goals.states).all(axis=1))
        return self._goals.holds(states)

    def goal_states(self, start: Any, most: int) -> Array | None:
        goals = self._goals.states
        return goals[~self._avoid.holds(goals)] if len(goals) else None

    def steps(self, start: Any, labels: Sequence[int]) -> list[Step]:
        steps, state = [], start
        for number in labels:
            step = next(islice(self._unfiltered.steps(state), number, None), None)
            if step is None or self._question.forbids(step.state):
                raise _disagreement(state)
            steps.append(step)
            state = step.state
        if not self._question.is_goal(state):
            raise _disagreement(state)
        return steps

    def evaluate(self, function: Callable[[Any], Any], states: Array) -> Array:
        values = np.empty(len(states))
        build = lambda compiled: kernels.evaluator(compiled, self._length)  # noqa: E731
        self._kernel(function, build, lambda: (np.empty(0),))(states, values)
        return values

    def _expander(self, function: Neighbors) -> Any:
        build = lambda compiled: kernels.expander(compiled, self._length, self._functions.weighted)  # noqa: E731
        return self._kernel(function, build, lambda: (0, *self._buffers(0)))

    def _kernel(
        self, function: Any, build: Callable[[Any], Any], arguments: Callable[[], tuple[Any, ...]]
    ) -> Any:
        """Compile once for each puzzle, by a call with no states."""
        if (key := (function, self._length)) not in self._functions.kernels:
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    kernel = build(kernels.compiled(function, self._length))
                    kernel(np.empty((0, self.words), np.uint64), *arguments())
            except Exception as error:
                raise _refusal(function, error) from None
            self._functions.kernels[key] = kernel
        return self._functions.kernels[key]


def _disagreement(state: Any) -> InputError:
    return InputError(
        f"compiled and plain, the function differs at {quoted(state)}: "
        f"a number may not fit in 64 bits; {_RUN_PLAIN}"
    )


def _refusal(function: Any, error: Exception) -> InputError:
    """Numba's long report, cut to its cause and the user's line."""
    report = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    code = getattr(getattr(function, "py_func", function), "__code__", None)
    file, line = (code.co_filename, code.co_firstlineno) if code else (None, None)
    places = re.findall(
        r'File "([^"]+)", line (\d+)|Raised from ([^\n:]+):(\d+)|\(([^\n()]+) \((\d+)\)', report
    )
    own = [
        int(b or d or f)
        for a, b, c, d, e, f in places
        if file and (a or c or e).endswith(file.rpartition("/")[2])
    ]
    noise = ("Failed in", "During:", "File ", "No implementation of function Function(<intrinsic")
    causes = re.findall(r"every state must be like.*", report) or [
        text for text in map(str.strip, report.splitlines()) if text and not text.startswith(noise)
    ]
    cause = (causes or [type(error).__name__])[0][:200].rstrip(".: ")
    name = getattr(function, "__name__", "the function")
    return InputError(
        f"Numba cannot compile {name}: {cause}; {_RUN_PLAIN}", file=file, line=own[0] if own else line
    )
