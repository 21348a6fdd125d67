"""A question as the plain searches see it: functions from a state to its neighbours."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .._derive.goal_states import goal_states
from .._derive.pieces import structure_of
from .._derive.reversal import reversed_rules
from .._model.errors import InputError
from .._model.function_puzzle import FunctionQuestion, Neighbors
from .._model.puzzle import COUNT_MOVES, Question, Step
from .._model.rule_puzzle import RuleQuestion
from .._model.rules import Rules, State
from .budget import Budget
from .outcome import TooLargeError

ENGINE_BYTES = 128 << 20  # what loading Numba takes
_WORK_BEFORE_LOADING = 120_000  # about half the time that loading takes
_WORK_ONCE_LOADED = 3_000
_MOST_GOAL_STATES = 500


class CostsFoundError(InputError):
    def __init__(self, what: str = "this") -> None:
        super().__init__(f"the moves have costs, but {what} counts moves; add --metric {COUNT_MOVES}")


class Graph:
    forward: Neighbors
    backward: Neighbors | None = None
    lower_bound: Callable[[Any], Any] | None = None

    def __init__(self, question: Question, budget: Budget) -> None:
        self.question, self.budget = question, budget

    def goal_states(self) -> list[Any] | None:
        """None if the goal cannot be listed."""
        goal = self.question.goal_state
        return None if goal is None else [] if self.question.forbids(goal) else [goal]

    def steps(self, state: Any) -> Iterator[Step]:
        self.budget.check()
        return self.question.steps(state)

    def bare(self, neighbor: Any) -> Any:
        """The state of something that `forward` or `backward` gave."""
        return neighbor

    def expect(self, expansions: int) -> None:
        """Hear of work that is about to be done."""


class FunctionGraph(Graph):
    question: FunctionQuestion

    def __init__(self, question: FunctionQuestion, budget: Budget) -> None:
        super().__init__(question, budget)
        self.forward = self._adapted(question.puzzle._neighbors)
        self.backward = question.puzzle._predecessors and self._adapted(question.puzzle._predecessors)
        self.lower_bound = question.lower_bound

    def _adapted(self, function: Neighbors) -> Neighbors:
        """The user's own function where it can be, since every layer around it costs time."""
        if self.question.avoid or self.question.puzzle._weighted:
            return lambda state: self.question.steps_by(function, state)
        return function

    def bare(self, neighbor: Any) -> Any:
        if type(neighbor) is not Step:
            return neighbor
        if neighbor.cost != 1 and not self.question.counts_moves:
            raise CostsFoundError
        return neighbor.state


class RuleGraph(Graph):
    """Gives up, with TooLargeError, once the tuned engine would be quicker."""

    question: RuleQuestion

    def __init__(
        self, question: RuleQuestion, rules: Rules, budget: Budget, allowance: float | None = None
    ) -> None:
        super().__init__(question, budget)
        self._rules, self._work, self._expansions = rules, 0.0, 0
        self._allowance = plain_allowance() if allowance is None else allowance
        self._work_per_state = 1 + len(rules.domains) / 32
        self.forward = lambda state: self._successors(rules, state)
        if (backward := reversed_rules(rules)) is not None:
            self.backward = lambda state: self._successors(backward, state)

    def goal_states(self) -> list[State] | None:
        assert self.question.goal is not None
        return goal_states(self._rules, self.question.goal, self.question.start, _MOST_GOAL_STATES)

    def steps(self, state: State) -> Iterator[Step]:
        steps = list(super().steps(state))
        self._spend(len(steps))
        return iter(steps)

    def expect(self, expansions: int) -> None:
        self._give_up_past(self._work + expansions * self._work / max(1, self._expansions))

    def _successors(self, rules: Rules, state: State) -> Iterable[State]:
        states = [after for _, after in rules.successors(state)]
        self._spend(len(states))
        return states

    def _spend(self, states: int) -> None:
        self._expansions += 1
        self._work += (states + 1) * self._work_per_state
        self._give_up_past(self._work)

    def _give_up_past(self, work: float) -> None:
        if work > self._allowance:
            if engine_is_loaded() or self.budget.room() > ENGINE_BYTES:
                raise TooLargeError
            import logging

            logging.getLogger("fewest").warning("--memory leaves no room for Numba, so this search is slow")
            self._allowance = math.inf


def engine_is_loaded() -> bool:
    return "numba" in sys.modules


def allowance_to_map(rules: Rules, like: State, limit: int | None) -> float:
    """Less, where the pieces have so many arrangements that mapping them all is surely the engine's job."""
    structure = structure_of(rules)
    permutes = all(map(structure.permutes, structure.orbits)) and structure.filler is None
    is_vast = (
        limit is None and permutes and structure.arrangements(structure.census(like)) > _WORK_BEFORE_LOADING
    )
    return plain_allowance() / 8 if is_vast else plain_allowance()


def plain_allowance() -> int:
    return _WORK_ONCE_LOADED if engine_is_loaded() else _WORK_BEFORE_LOADING
