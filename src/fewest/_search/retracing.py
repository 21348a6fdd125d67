"""Meeting in the middle for a plain function, whose first solution is retraced from what the layers kept."""

from __future__ import annotations

from itertools import compress, count
from typing import Any

from .._model.function_question import FunctionQuestion
from .._model.question import Step
from .._runtime.run import Run
from .._spaces.layers.plain import KeyedLayers, PlainLayers
from .._spaces.plain import PlainFunctionSpace
from .bidirectional import Bidirectional
from .options import Options
from .outcome import Handover, Outcome, beyond
from .paths import broken_promise
from .routes import OneRoute, Route

_LEAST_STATES = 64  # to expand in a step. In a corridor that takes many layers


class Retracing(Bidirectional):
    forward: PlainLayers
    backward: KeyedLayers | None
    _space: PlainFunctionSpace

    def __init__(self, question: FunctionQuestion, options: Options, run: Run) -> None:
        space = PlainFunctionSpace(question, remembers_all=options.wants_ties)
        goals = space.backward_seeds(None, 0)
        backward = None if goals is None else space.layers(goals, run, backward=True)
        super().__init__(question.starts, space.layers(list(question.starts), run), backward, options, run)
        self.space, self._is_goal = space, question.goal_test
        self._only_backward = options.method == "table"
        if self._limit is not None and options.is_limited_by_cost:
            self._limit += 1  # the last layer within the limit may have moves that cost less than 1

    def states(self) -> list[Any]:
        return self.forward.states() + (self.backward.states() if self.backward else [])

    def step(self) -> Outcome | Handover | None:
        self._run.budget.check()
        if not self._has_begun:
            return super().step()
        forward, backward, began = self.forward, self.backward, self._run.progress.expanded
        while self._run.progress.expanded < began + _LEAST_STATES:
            side = self._next_side
            if not side.grow_a_little():
                return None
            if side.met_costs:
                return Handover.MET_COSTS
            if backward is None:
                has_met = self._first_goal() is not None
            else:
                has_met = (backward if side is forward else forward).has_seen_any(side.newest)
            is_past_max_cost = self._length == self._limit and self._options.is_limited_by_cost
            if ((has_met and self._space.met_steps) or is_past_max_cost) and self._hides_costs():
                return Handover.MET_COSTS
            if has_met:
                return beyond(self._options) if self._length > self._options.limit else self._look()
            if not side.newest or self._length == self._limit:
                break
        return self._no_meeting()

    def _hides_costs(self) -> bool:
        """The backward side has only undone the moves out of its last layer, and they may cost less."""
        if self.backward is None or not self.backward.depth or not self._space.is_reversible:
            return False
        for state in self.backward.newest:
            self._run.budget.check()
            moves = self._space.neighbors(backward=True)(state)
            if any(type(move) is Step and move.cost != 1 for move in moves):
                return True
        return False

    @property
    def _next_side(self) -> PlainLayers:
        backward = self.backward
        if backward is not None and (self._only_backward or len(backward.newest) < len(self.forward.newest)):
            return backward
        return self.forward

    def _look(self) -> Outcome | None:
        """A layer is in the order of its first paths, so its first meeting lies on the first of all."""
        if self._wants_ties:
            return super()._look()
        newest, backward = self.forward.newest, self.backward
        if backward is None:
            index = self._first_goal()
        else:
            index = next(compress(count(), backward.holds(newest, backward.depth)), None)
        if index is None:
            return self._no_meeting()
        start, steps = self.forward.first_path(index)
        state = newest[index]
        for depth in range(backward.depth if backward else 0, 0, -1):
            steps.append(self._step_back(state, depth))
            state = steps[-1].state
        return OneRoute(Route(start, steps, len(steps)))

    def _first_goal(self) -> int | None:
        """Its index in the newest layer. `map` would hide a StopIteration from the user's goal."""
        is_goal, newest = self._is_goal, self.forward.newest
        for state in newest:
            if is_goal(state):
                return newest.index(state)
        return None

    def _step_back(self, state: Any, depth: int) -> Step:
        assert self.backward is not None
        if self._space.is_reversible and (known := self.backward.way_back(state, depth)) is not None:
            return known
        for step in self._space.steps_from(state):
            if step.cost == 1 and self.backward.depths([step.state]) == [depth - 1]:
                return step
        raise broken_promise()
