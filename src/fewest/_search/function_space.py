"""A user's function, compiled, as a space for the tuned searches."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

from .._derive.packing import Array, StateSet
from .._kernels import function as kernels
from .._model.errors import InputError, quoted
from .._model.function_puzzle import FunctionQuestion, Neighbors
from .._model.puzzle import Step
from .space import Moves, Space, batch_length

_RUN_PLAIN = "to run it as plain Python, leave out compiled=True"
_FAR = 2.0**60
_MOST_UNCHECKED = 1 << 18  # moves


class FunctionSpace(Space):
    def __init__(self, question: FunctionQuestion) -> None:
        self._question, self._puzzle = question, question.puzzle
        self._unfiltered = replace(question, avoid=frozenset())
        self._model = question.goal_state if question.start is None else question.start
        self._length = len(self._model) if isinstance(self._model, tuple) else None
        self.words = self._length or 1
        self._unchecked, self._check_every, self._branching = 0, 1.0, 64
        self._goal = None if question.goal_state is None else self.pack([question.goal_state])
        self._avoid = StateSet(self.pack(question.avoid))
        self.backward = self._backward if self._puzzle._predecessors else None
        self.lower_bounds = question.lower_bound and partial(self._bounds, question.lower_bound)
        self._expander(self._puzzle._neighbors)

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

    def forward(self, states: Array) -> Iterator[Moves]:
        return self._expand(self._puzzle._neighbors, states)

    def _backward(self, states: Array) -> Iterator[Moves]:
        assert self._puzzle._predecessors is not None
        return self._expand(self._puzzle._predecessors, states)

    def _expand(self, function: Neighbors, states: Array) -> Iterator[Moves]:
        expander, first, room = (
            self._expander(function),
            0,
            min(64 + self._branching * len(states), batch_length(self.words)),
        )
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
            moves = Moves._make(buffer[:count] for buffer in buffers)
            self._spot_check(function, states, stop - 1, moves)
            yield moves.where(~self._avoid.holds(moves.states)) if len(self._avoid) else moves
            first = stop

    def _buffers(self, room: int) -> tuple[Array, ...]:
        return (
            np.empty((room, self.words), np.uint64),
            *np.empty((2, room), np.uint32),
            np.empty(room, np.int64),
        )

    def _spot_check(self, function: Neighbors, states: Array, parent: int, moves: Moves) -> None:
        """Compiled integers wrap round where Python's grow, so now and then compare the two on one state."""
        self._unchecked += len(moves.states)
        if self._puzzle._weighted and moves.costs is not None and moves.costs.min(initial=1) < 1:
            parent = int(moves.parents[moves.costs.argmin()])  # the plain function will name the bad cost
        elif self._unchecked < self._check_every:
            return
        self._unchecked, self._check_every = 0, min(self._check_every * 1.1, _MOST_UNCHECKED)
        (state,) = self.unpack(states[parent : parent + 1])
        first, last = np.searchsorted(moves.parents, np.array([parent, parent + 1], np.uint32))
        steps = list(self._unfiltered.steps_by(function, state))
        same = [step.state for step in steps] == self.unpack(moves.states[first:last])
        if not same or (
            self._question.has_costs and [s.cost for s in steps] != self.costs(moves)[first:last].tolist()
        ):
            raise _disagreement(state)

    def costs(self, moves: Moves) -> Array:
        return (
            moves.costs
            if self._question.has_costs and moves.costs is not None
            else np.ones(len(moves.states), np.int64)
        )

    def is_goal(self, states: Array) -> Array:
        if callable(self._question.goal):
            return self._evaluate(self._question.goal, states).astype(bool)
        return np.asarray((states == self._goal).all(axis=1))

    def goal_states(self, start: Any) -> Array | None:
        return None if self._goal is None else self._goal[~self._avoid.holds(self._goal)]

    def _bounds(self, function: Callable[[Any], Any], states: Array) -> Array:
        bounds = self._evaluate(function, states).clip(0, _FAR)
        # Past 2**53 the conversion to a float may have rounded up.
        return np.ceil(np.where(bounds < 2.0**53, bounds, bounds * (1 - 2.0**-50))).astype(np.int64)

    def steps(self, start: Any, numbers: Sequence[int]) -> list[Step]:
        steps, state = [], start
        for number in numbers:
            step = next(islice(self._unfiltered.steps(state), number, None), None)
            if step is None or self._question.forbids(step.state):
                raise _disagreement(state)
            steps.append(step)
            state = step.state
        if not self._question.is_goal(state):
            raise _disagreement(state)
        return steps

    def _evaluate(self, function: Callable[[Any], Any], states: Array) -> Array:
        values = np.empty(len(states))
        build = lambda compiled: kernels.evaluator(compiled, self._length)  # noqa: E731
        self._kernel(function, build, lambda: (np.empty(0),))(states, values)
        return values

    def _expander(self, function: Neighbors) -> Any:
        build = lambda compiled: kernels.expander(compiled, self._length, self._puzzle._weighted)  # noqa: E731
        return self._kernel(function, build, lambda: (0, *self._buffers(0)))

    def _kernel(
        self, function: Any, build: Callable[[Any], Any], arguments: Callable[[], tuple[Any, ...]]
    ) -> Any:
        """Compile once for each puzzle, by a call with no states."""
        if (key := (function, self._length)) not in self._puzzle._kernels:
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    kernel = build(kernels.compiled(function, self._length))
                    kernel(np.empty((0, self.words), np.uint64), *arguments())
            except Exception as error:
                raise _refusal(function, error) from None
            self._puzzle._kernels[key] = kernel
        return self._puzzle._kernels[key]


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
