"""A user's function, compiled, as a packed space. Every move costs 1, and there is no key."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from .._encoding.state_set import StateSet
from .._model.question import Step
from .._native.arrays import Array
from .._pycompile.program import CompiledProgram, disagreement
from .._pycompile.refusal import Role
from .packed import PackedMoves, PackedSpace


class CompiledSpace(PackedSpace):
    using = ("compiled",)

    def __init__(self, program: CompiledProgram) -> None:
        self._program = program
        self._question = program.plan.request.question
        self.words = program.layout.words
        self._goals = StateSet(self.pack(self._question.goal_states or ()))
        self._avoid = StateSet(self.pack(self._question.avoid))

    @property
    def goes_backward(self) -> bool:
        return "predecessors" in self._program.drafts

    def pack(self, states: Iterable[Any]) -> Array:
        return self._program.pack(states)

    def unpack(self, states: Array) -> list[Any]:
        return self._program.layout.unpack(states)

    def forward(self, states: Array) -> Iterator[PackedMoves]:
        return self._expand("moves", states)

    def backward(self, states: Array) -> Iterator[PackedMoves]:
        return self._expand("predecessors", states)

    def _expand(self, role: Role, states: Array) -> Iterator[PackedMoves]:
        for rows in self._program.apply(role, states):
            moves = PackedMoves(rows.states, rows.parents, rows.places)
            self._program.check_now_and_then(len(rows.states), states[rows.parents[-1:]])
            yield moves.where(~self._avoid.holds(moves.states)) if len(self._avoid) else moves

    def is_goal(self, states: Array) -> Array:
        if callable(self._question.goal):
            truths = [rows.numbers for rows in self._program.apply("goal", states)]
            return np.concatenate([np.empty(0), *truths]).astype(bool)
        if len(self._goals) == 1:  # quicker than a search
            return np.asarray((states == self._goals.states).all(axis=1))
        return self._goals.holds(states)

    def goal_states(self, start: Any, most: int) -> Array | None:
        goals = self._goals.states
        return goals[~self._avoid.holds(goals)] if len(goals) else None

    def steps(self, start: Any, labels: Sequence[int]) -> list[Step]:
        steps, state, unfiltered = [], start, replace(self._question, avoid=frozenset())
        for place in labels:
            step = next(islice(unfiltered.steps(state), place, None), None)
            if step is None or self._question.forbids(step.state):
                raise disagreement(state)
            steps.append(step)
            state = step.state
        if not self._question.is_goal(state):
            raise disagreement(state)
        return steps
