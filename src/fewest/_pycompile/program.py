"""A plan whose drafts have become machine code, and the checks that hold it to plain Python."""

from __future__ import annotations

import ctypes
import math
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .._model.errors import quoted
from .._model.question import Step
from .._native import entries as kernels
from .._native.arrays import Array
from .compilation import Plan
from .layouts import StateLayout
from .memory import ARENA_WORDS
from .refusal import BailOutError, Role

ROLES: dict[int, Role] = {
    kernels.MOVES: "moves",
    kernels.KEY: "key",
    kernels.GOAL: "goal",
    kernels.BOUND: "bound",
}
MOST_MOVES = 1 << 22  # from one state
_ENTRY = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 7)
_BATCH_BYTES = 1 << 20
_FIRST_CHECKS = 24
_MOST_UNCHECKED = 1 << 21  # moves
_own = threading.local()


class EntryRows(NamedTuple):
    """What an entry gave for some of a batch of states."""

    states: Array
    parents: Array
    places: Array  # among a parent's rows
    numbers: Array


class CompiledProgram:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.layout, self.key_layout = plan, plan.layout, plan.key_layout
        self.drafts, self._branching = plan.drafts, 64
        self._unchecked, self._check_every = 0, 1.0
        self._unfiltered = replace(plan.request.question, avoid=frozenset())
        for draft in self.drafts.values():
            if not draft.is_prepared:
                draft.is_prepared = True  # once only: a second go would fill each index twice
                _ENTRY(draft.address)(draft.constants, _arena().ctypes.data, 0, 0, 0, -1)
        self._samples = plan.samples[:: 1 + len(plan.samples) // _FIRST_CHECKS]
        if not all(draft.is_checked for draft in self.drafts.values()):
            self.check(self.pack(self._samples))
        for draft in self.drafts.values():
            draft.is_checked = True

    @property
    def has_own_order(self) -> bool:
        """Whether its first path may not be plain Python's. Then all are found, and plain Python chooses."""
        return "key" in self.drafts or any(draft.takes_sets_in_order for draft in self.drafts.values())

    def entries(self) -> kernels.Entries:
        """For this thread."""
        moves, key, goal, bound = map(self._entry, ROLES.values())
        return kernels.Entries(moves, key, goal, bound, _arena(), np.empty(1))

    def _entry(self, role: Role) -> kernels.Entry:
        draft = self.drafts.get(role)
        return kernels.Entry(draft.address, draft.constants) if draft else kernels.Entry(0, 0)

    def pack(self, states: Iterable[Any], layout: StateLayout | None = None) -> Array:
        """Those that do not fit are left out. No search can meet one, for it bails out first."""
        layout = layout or self.layout
        rows = np.frombuffer(b"".join(filter(None, map(layout.packed, states))), ">u8")
        return rows.astype(np.uint64).reshape(-1, layout.words)

    def apply(self, role: Role, states: Array) -> Iterator[EntryRows]:
        words, first = (self.key_layout if role == "key" else self.layout).words, 0
        room = min(64 + self._branching * len(states), max(64, _BATCH_BYTES // (8 * words + 8)))
        while first < len(states):
            parents, places = np.empty((2, room), np.uint32)
            rows = EntryRows(np.empty((room, words), np.uint64), parents, places, np.empty(room))
            done, count, result = kernels.apply(self._entry(role), _arena(), states[first:], *rows)
            if result < kernels.NO_ROOM or (not done and room > MOST_MOVES):
                raise self.bail_out(role, states[first + done], result)
            if done:
                self._branching = 2 + count // done
                rows.parents[:count] += first
                yield EntryRows(*(column[:count] for column in rows))
            first, room = first + done, room if done else 4 * room

    def bail_out(self, role: Role, packed: Array, result: int) -> BailOutError:
        (state,) = self.layout.unpack(packed[None])
        if (limit := self.drafts[role].why_it_failed(result)) is not None:
            return BailOutError(limit)  # no wider layout would help
        return BailOutError(f"compiled code cannot follow it at {quoted(state)}", state, role)

    def check(self, states: Array) -> None:
        """Hold every entry to the user's own function. Where an entry gives up, a search will see to it."""
        for packed, state in zip(states, self.layout.unpack(states), strict=True):
            for role in self.drafts:
                try:
                    (rows,) = self.apply(role, packed[None])
                except BailOutError:
                    continue
                try:
                    expected = self._plain(role, state)
                except Exception:
                    raise disagreement(state, role) from None
                found = self._as_plain(role, rows)
                is_unordered = self.drafts[role].takes_sets_in_order
                if (Counter(found) != Counter(expected)) if is_unordered else (found != expected):
                    raise disagreement(state, role)

    def check_now_and_then(self, moves: int, latest: Array) -> None:
        """After so many more moves: often at first, and then ever more rarely."""
        self._unchecked += moves
        if self._unchecked >= self._check_every:
            self._unchecked, self._check_every = 0, min(self._check_every * 1.3, _MOST_UNCHECKED)
            self.check(latest)

    def loop_turns(self) -> float:
        """How often `while` loops turn for the moves of one sample state, on average."""
        turns = 0
        for packed in self.pack(self._samples):
            with suppress(BailOutError):  # it may be a state that no search expands
                list(self.apply("moves", packed[None]))
                turns += int(_arena()[0])
        return turns / max(1, len(self._samples))

    def _plain(self, role: Role, state: Any) -> list[Any]:
        function = self.plan.request.function(role)
        if role in ("moves", "predecessors"):
            return [Step(step.state, None, step.cost) for step in self._unfiltered.steps_by(function, state)]
        value = function(state)
        return [value if role == "key" else bool(value) if role == "goal" else max(value, 0)]

    def _as_plain(self, role: Role, rows: EntryRows) -> list[Any]:
        if role in ("moves", "predecessors"):
            return [
                Step(state, None, cost)
                for state, cost in zip(self.layout.unpack(rows.states), rows.numbers.tolist(), strict=True)
            ]
        return self.key_layout.unpack(rows.states) if role == "key" else list(rows.numbers.tolist())

    def exact(self, total: float) -> Any:
        """Totals are floats in a kernel, and ints to the user wherever Python's would be."""
        has_floats = any(draft.has_floats for draft in self.drafts.values())
        return float(total) if has_floats or total == math.inf or total % 1 else int(total)


def disagreement(state: Any, role: Role = "moves") -> BailOutError:
    return BailOutError(f"compiled and plain, the function differs at {quoted(state)}", state, role)


def _arena() -> Array:
    """Only the pages that are used take memory."""
    if not hasattr(_own, "arena"):
        _own.arena = np.empty(ARENA_WORDS, np.int64)
    return _own.arena  # type: ignore[no-any-return]
