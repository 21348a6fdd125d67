"""Spaces in plain Python, over any hashable state.

They answer small questions before the kernels are loaded, and run functions that are not compiled.
"""

from __future__ import annotations

import heapq
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, compress
from typing import Any

from .._analysis.analysis import Analysis
from .._analysis.games import GameAnalysis
from .._model.function_question import FunctionQuestion, Neighbors
from .._model.game import AnyRules, Game
from .._model.goal import Goal
from .._model.question import COST_UNIT, Step, weight
from .._model.rule_question import RuleStep
from .._model.rules import State
from .._runtime.budget import Budget
from .._runtime.run import Run
from .layers.layers import MemoryLayers
from .layers.plain import PlainLayers
from .queues.plain import PlainQueue
from .space import DistinctStates, Estimates, Finishes, Moves, Space

_PARENTS_AT_ONCE = 64
_GAME_EFFORT = 8  # how much longer one of its moves takes


class PlainMoves(Moves):
    def __init__(self, moves: list[tuple[int, Step]]) -> None:
        self._moves = moves  # each with its parent's index
        self.states = [step.state for _, step in moves]

    def on_path(self, left: int, finishes: Finishes) -> PlainMoves:
        finishing = finishes(self.states, [left - step.cost for _, step in self._moves])
        kept: dict[tuple[int, Any], tuple[int, Step]] = {}
        for parent, step in compress(self._moves, finishing):
            if step.cost <= left:
                kept.setdefault((parent, step.state), (parent, step))
        return PlainMoves(list(kept.values()))

    def firsts(self) -> PlainMoves:
        kept: dict[int, Step] = {}
        for parent, step in self._moves:
            kept.setdefault(parent, step)
        return PlainMoves(list(kept.items()))

    def labels(self) -> list[Step]:
        return [step for _, step in self._moves]

    def each_cost(self) -> list[int]:
        return [step.cost for _, step in self._moves]

    def carry(self, ways: list[int]) -> Iterator[tuple[int, list[Any], list[int]]]:
        return ((step.cost, [step.state], [ways[parent]]) for parent, step in self._moves)


class _StateSet:
    def __init__(self, states: Iterable[Any]) -> None:
        self._members = dict.fromkeys(states)
        self.states = list(self._members)

    def holds(self, states: list[Any]) -> list[bool]:
        return [state in self._members for state in states]


class PlainSpace(Space):
    counts_moves = False  # if so, a `Step`'s cost means nothing

    @abstractmethod
    def neighbors(self, *, backward: bool) -> Neighbors:
        """The quickest way to a state's neighbours, each a bare state or a `Step`."""

    @abstractmethod
    def steps_from(self, state: Any) -> Iterable[Step]: ...

    @abstractmethod
    def is_one_goal(self, state: Any) -> bool: ...

    def work_after(self, expansions: int) -> float:
        """About how many small states it will have made, after so many more expansions. Only rules count."""
        return 0

    def pack(self, states: Iterable[Any]) -> list[Any]:
        return list(states)

    def unpack(self, states: list[Any]) -> list[Any]:
        return states

    def joined(self, batches: Iterable[list[Any]]) -> list[Any]:
        return list(chain.from_iterable(batches))

    def where(self, states: list[Any], mask: Iterable[bool]) -> list[Any]:
        return list(compress(states, mask))

    def distinct(self, states: list[Any]) -> DistinctStates:
        return _StateSet(states)

    def added_up(self, states: list[Any], numbers: Sequence[list[int]]) -> tuple[list[Any], list[int]]:
        sums = Counter[Any]()
        for state, number in zip(states, chain.from_iterable(numbers), strict=True):
            sums[state] += number
        return list(sums), list(sums.values())

    def least(self, batches: Iterable[list[Any]], count: int) -> list[Any]:
        states = self.joined(batches)
        try:
            return heapq.nsmallest(count, states)
        except TypeError:  # they have no order
            return states[:count]

    def is_goal(self, states: list[Any]) -> list[bool]:
        return list(map(self.is_one_goal, states))

    def forward(self, states: list[Any]) -> Iterator[PlainMoves]:
        for first in range(0, len(states), _PARENTS_AT_ONCE):
            parents = enumerate(states[first : first + _PARENTS_AT_ONCE], first)
            yield PlainMoves([(index, step) for index, state in parents for step in self.steps_from(state)])

    def predecessors(self, states: list[Any]) -> Iterator[list[Any]]:
        behind = self.neighbors(backward=True)
        for state in states:
            yield [found.state if type(found) is Step else found for found in behind(state)]

    def leading_to(self, states: list[Any], targets: DistinctStates, budget: Budget) -> list[Any]:
        found = []
        for state in states:
            budget.check()
            if any(targets.holds([step.state for step in self.steps_from(state)])):
                found.append(state)
        return found

    def steps(self, start: Any, labels: Sequence[Step]) -> list[Step]:
        return list(labels)

    def layers(self, seeds: list[Any], run: Run, *, backward: bool = False) -> PlainLayers:
        return PlainLayers(self, self.neighbors(backward=backward), seeds, backward, run)

    def layers_back_within(self, reachable: MemoryLayers, seeds: list[Any], run: Run) -> PlainLayers:
        arrivals: dict[Any, list[Any]] = {state: [] for state in reachable.states()}
        for state in arrivals:
            run.budget.check()
            for step in self.steps_from(state):
                arrivals[step.state].append(state)
        return PlainLayers(self, arrivals.__getitem__, seeds, True, run)

    def queue(self, start: Any, estimates: Estimates | None, run: Run, *, wants_ties: bool) -> PlainQueue:
        return PlainQueue(self, start, estimates, run)


class PlainRuleSpace(PlainSpace):
    def __init__(self, analysis: Analysis | GameAnalysis, goal: Goal | None) -> None:
        self._analysis, self._goal, rules = analysis, goal or Goal(), analysis.rules
        self._expansions = self._moves = 0
        self._effort = (1 + len(rules.domains) / 32) * (_GAME_EFFORT if isinstance(rules, Game) else 1)
        self.cost_unit = COST_UNIT if rules.has_free_moves else 1

    @property
    def goes_backward(self) -> bool:
        return self._analysis.backward is not None

    @property
    def goes_backward_at_once(self) -> bool:
        return isinstance(self._analysis, Analysis) and self.goes_backward

    def neighbors(self, *, backward: bool) -> Neighbors:
        analysis = self._analysis.backward if backward else self._analysis
        assert analysis is not None
        return partial(self._successors, analysis.rules)

    def steps_from(self, state: State) -> list[Step]:
        rules = self._analysis.rules
        steps: list[Step] = [
            RuleStep(rule, state, after, weight(rule.cost, rules.has_free_moves))
            for rule, after in rules.successors(state)
        ]
        self._expansions, self._moves = self._expansions + 1, self._moves + len(steps)
        return steps

    def work_after(self, expansions: int) -> float:
        branching = (self._moves + 2) / (self._expansions + 1)
        return (self._expansions + expansions) * (1 + branching) * self._effort

    def is_one_goal(self, state: State) -> bool:
        return self._goal.matches(state)

    def goal_states(self, start: State, most: int) -> list[State] | None:
        return self._analysis.goal_states(self._goal, start, most)

    def _successors(self, rules: AnyRules, state: State) -> list[State]:
        states = [after for _, after in rules.successors(state)]
        self._expansions, self._moves = self._expansions + 1, self._moves + len(states)
        return states


class PlainFunctionSpace(PlainSpace):
    def __init__(self, question: FunctionQuestion) -> None:
        self._question, self.counts_moves = question, question.counts_moves

    @property
    def goes_backward(self) -> bool:
        return self._question.functions.predecessors is not None

    def neighbors(self, *, backward: bool) -> Neighbors:
        """The user's own function where it can be, since every layer around it costs time."""
        question, functions = self._question, self._question.functions
        function = functions.predecessors if backward else functions.neighbors
        assert function is not None
        return partial(question.steps_by, function) if question.avoid or functions.weighted else function

    def steps_from(self, state: Any) -> Iterator[Step]:
        return self._question.steps(state)

    def is_one_goal(self, state: Any) -> bool:
        return self._question.is_goal(state)

    def goal_states(self, start: Any, most: int) -> list[Any] | None:
        goals = self._question.goal_states
        return None if goals is None else [goal for goal in goals if not self._question.forbids(goal)]
