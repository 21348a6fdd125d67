"""Several heuristics as one. The greatest of admissible heuristics is admissible."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .._model.guards import State
from .._native import heuristics as kernels
from .._native.arrays import Array
from .forms import joined
from .heuristic import Heuristic, HeuristicTask


class Maximum:
    def __init__(self, task: HeuristicTask, members: Sequence[Heuristic]) -> None:
        self._task, self.members = task, members
        self.names = tuple(member.name for member in members)
        self._forms = [form for member in members if (form := member.form()) is not None]
        self._last_places: dict[bytes, Array] = {}
        self._last_estimate: dict[State, int] = {}

    def estimates(self, states: Array) -> Array:
        """The newest goes first, and the dead ends that it finds are spared the rest."""
        greatest = None
        for member in reversed(self.members):
            if greatest is None:
                greatest = member.estimates(states)
            elif len(alive := (greatest < kernels.DEAD_END).nonzero()[0]) == len(states):
                np.maximum(greatest, member.estimates(states), out=greatest)
            else:
                greatest[alive] = np.maximum(greatest[alive], member.estimates(states.take(alive, 0)))
        return np.zeros(len(states), np.int64) if greatest is None else greatest

    def estimate(self, state: State) -> int:
        if state not in self._last_estimate:
            self._last_estimate = {state: int(self.estimates(self._task.packing.pack([state]))[0])}
        return self._last_estimate[state]

    def covers(self, state: State) -> bool:
        return all(member.covers(state) for member in self.members)

    @cached_property
    def terms(self) -> kernels.Terms:
        return joined(self._forms, self._task.program)

    def places(self, state: Array) -> Array:
        """[1, lookup], for one packed state. Every iteration asks for the same, so the last is kept."""
        if (places := next((form.places for form in self._forms if form.places), None)) is None:
            return np.zeros((1, 0), kernels.PLACE)
        if state.tobytes() not in self._last_places:
            self._last_places = {state.tobytes(): places(state[None])}
        return self._last_places[state.tobytes()]
