"""Spaces in plain Python, over any hashable state.

They answer small questions before the kernels are loaded, and run functions that are not compiled. A user's
function is never given to `map` or `filter`, whose caller would take its StopIteration for their end.
"""

from __future__ import annotations

import heapq
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, compress
from typing import Any, NamedTuple

from .._analysis.analysis import Analysis
from .._analysis.games import GameAnalysis
from .._model.function_question import FunctionQuestion, Key, LowerBound, Neighbors
from .._model.game import AnyRules, Game
from .._model.goal import Goal
from .._model.guards import State
from .._model.question import Question, Step
from .._model.rule_question import RuleStep
from .._runtime import thresholds
from .._runtime.budget import Budget
from .space import DistinctStates, Finishes, Moves, Space

_PARENTS_AT_ONCE = 64
_MOST_REMEMBERED = 20_000  # states


class Problem(NamedTuple):
    """What a best-first search needs of a plain space, as bare functions for its hot loop."""

    moves: Neighbors  # each a `Step`, or else a bare state or a pair
    steps: Callable[[Any], Iterable[Step]]  # the same, checked
    is_goal: Callable[[Any], Any]
    gives_pairs: bool = False
    key: Key | None = None
    heuristic: LowerBound | None = None
    has_free_moves: bool = False
    has_whole_costs: bool = False
    keeps_costs: bool = False  # otherwise a path's steps have differences of totals, which may be rounded
    expansion_price: Callable[[], float] = lambda: thresholds.PLAIN_EXPANSION


class _Move(NamedTuple):
    parent: int
    step: Step
    weight: Any


class PlainMoves(Moves):
    def __init__(self, moves: Iterable[_Move]) -> None:
        self._moves = list(moves)
        self.states = [move.step.state for move in self._moves]

    def on_path(self, left: int, finishes: Finishes) -> PlainMoves:
        finishing = finishes(self.states, [left - move.weight for move in self._moves])
        kept: dict[tuple[int, Any, Any], _Move] = {}
        for move in compress(self._moves, finishing):
            if move.weight <= left:
                kept.setdefault((move.parent, move.step.state, move.weight), move)
        return PlainMoves(kept.values())

    def firsts(self) -> PlainMoves:
        kept: dict[int, _Move] = {}
        for move in self._moves:
            kept.setdefault(move.parent, move)
        return PlainMoves(kept.values())

    def labels(self) -> list[Step]:
        return [move.step for move in self._moves]

    def each_cost(self) -> list[int]:
        return [move.weight for move in self._moves]

    def carry(self, ways: list[int]) -> Iterator[tuple[int, list[Any], list[int]]]:
        return ((move.weight, [move.step.state], [ways[move.parent]]) for move in self._moves)


class _StateSet:
    def __init__(self, states: list[Any], keys_of: Callable[[list[Any]], Iterable[Any]]) -> None:
        self._members, self._keys_of = dict(zip(keys_of(states), states, strict=True)), keys_of
        self.states = list(self._members.values())

    def holds(self, states: list[Any]) -> list[bool]:
        return [key in self._members for key in self._keys_of(states)]


class PlainSpace(Space):
    key: Key | None = None  # one state stands for all that have its key

    @abstractmethod
    def steps_from(self, state: Any) -> Iterable[Step]: ...

    def neighbors(self, *, backward: bool) -> Neighbors:
        """The quickest way to a state's neighbours, each a bare state or a `Step`."""
        return self.steps_from

    @property
    def problem(self) -> Problem:
        return Problem(self.steps_from, self.steps_from, lambda state: self.is_goal([state])[0])

    def expansion_price(self) -> float:
        return thresholds.PLAIN_EXPANSION

    def keys_of(self, states: list[Any]) -> Iterable[Any]:
        key = self.key
        return states if key is None else [key(state) for state in states]

    def pack(self, states: Iterable[Any]) -> list[Any]:
        return list(states)

    def unpack(self, states: list[Any]) -> list[Any]:
        return states

    def joined(self, batches: Iterable[list[Any]]) -> list[Any]:
        return list(chain.from_iterable(batches))

    def where(self, states: list[Any], mask: Iterable[bool]) -> list[Any]:
        return list(compress(states, mask))

    def distinct(self, states: list[Any]) -> DistinctStates:
        return _StateSet(states, self.keys_of)

    def added_up(self, states: list[Any], numbers: Sequence[list[int]]) -> tuple[list[Any], list[int]]:
        sums, standing_for = Counter[Any](), dict[Any, Any]()
        for state, key, number in zip(
            states, self.keys_of(states), chain.from_iterable(numbers), strict=True
        ):
            sums[standing_for.setdefault(key, state)] += number
        return list(sums), list(sums.values())

    def least(self, batches: Iterable[list[Any]], count: int) -> list[Any]:
        states = self.joined(batches)
        try:
            return heapq.nsmallest(count, states)
        except TypeError:  # they have no order
            return states[:count]

    def forward(self, states: list[Any]) -> Iterator[PlainMoves]:
        for first in range(0, len(states), _PARENTS_AT_ONCE):
            parents = enumerate(states[first : first + _PARENTS_AT_ONCE], first)
            yield PlainMoves(
                _Move(index, *weighed) for index, state in parents for weighed in self._weighed(state)
            )

    def weighed_steps(self, question: Question, state: Any) -> Iterable[tuple[Step, Any]]:
        return self._weighed(state)

    def _weighed(self, state: Any) -> Iterable[tuple[Step, Any]]:
        """For paths through layers. A move with a cost, which no layer met, is on none of them."""
        return [(step, 1) for step in self.steps_from(state) if step.cost == 1]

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


class PlainStepSpace(PlainSpace):
    """Of any question whose moves all cost 1."""

    def __init__(self, question: Question) -> None:
        self._question = question

    def steps_from(self, state: Any) -> Iterator[Step]:
        return self._question.steps(state)

    def is_goal(self, states: list[Any]) -> list[bool]:
        return list(map(self._question.is_goal, states))


class PlainRuleSpace(PlainSpace):
    def __init__(self, analysis: Analysis | GameAnalysis, goal: Goal | None) -> None:
        self._analysis, self._goal, rules = analysis, goal or Goal(), analysis.rules
        self._expansions = self._moves = 0
        self._effort = (1 + len(rules.domains) / 32) * (
            thresholds.PLAIN_GAME_EFFORT if isinstance(rules, Game) else 1
        )

    @property
    def goes_backward(self) -> bool:
        return self._analysis.backward is not None

    @property
    def goes_backward_at_once(self) -> bool:
        analysis = self._analysis
        is_small = isinstance(analysis, Analysis) and len(analysis.rules.rules) <= thresholds.QUICKLY_REVERSED
        return is_small and self.goes_backward

    def neighbors(self, *, backward: bool) -> Neighbors:
        analysis = self._analysis.backward if backward else self._analysis
        assert analysis is not None
        return partial(self._successors, analysis.rules)

    def steps_from(self, state: State) -> list[Step]:
        successors = self._analysis.rules.successors(state)
        steps: list[Step] = [RuleStep(rule, state, after, rule.cost) for rule, after in successors]
        self._expansions, self._moves = self._expansions + 1, self._moves + len(steps)
        return steps

    def expansion_price(self) -> float:
        branching = (self._moves + 2) / (self._expansions + 1)
        return (1 + branching) * self._effort * thresholds.PLAIN_MOVE

    @property
    def problem(self) -> Problem:
        return Problem(
            self.steps_from,
            self.steps_from,
            self._goal.matches,
            has_free_moves=self._analysis.rules.has_free_moves,
            has_whole_costs=True,
            expansion_price=self.expansion_price,
        )

    def is_goal(self, states: list[State]) -> list[bool]:
        return list(map(self._goal.matches, states))

    def goal_states(self, start: State, most: int) -> list[State] | None:
        return self._analysis.goal_states(self._goal, start, most)

    def _successors(self, rules: AnyRules, state: State) -> list[State]:
        states = [after for _, after in rules.successors(state)]
        self._expansions, self._moves = self._expansions + 1, self._moves + len(states)
        return states


class PlainFunctionSpace(PlainSpace):
    """Remembers moves that may be asked for again, so that the function is called once for a state."""

    may_hide_costs = True

    def __init__(self, question: FunctionQuestion, *, remembers_all: bool = False) -> None:
        self._question, self._functions, self.key = question, question.functions, question.functions.key
        self._remembers_all, self._known = remembers_all, dict[Any, list[Any]]()
        self._forward = self._as_asked(self._functions.neighbors)

    @property
    def goes_backward(self) -> bool:
        return self._functions.predecessors is not None

    @property
    def is_reversible(self) -> bool:
        return self._functions.predecessors is self._functions.neighbors

    @property
    def problem(self) -> Problem:
        question = self._question
        moves = self._recalled if self._known else self._forward
        gives_pairs = self._functions.weighted
        return Problem(moves, question.steps, question.goal_test, gives_pairs, self.key, question.lower_bound)

    def neighbors(self, *, backward: bool) -> Neighbors:
        """A `Step` may bring a cost, and the search then begins again. Most do so at once, or soon."""
        if backward and not self.is_reversible:
            assert self._functions.predecessors is not None
            return self._as_asked(self._functions.predecessors)
        most = _MOST_REMEMBERED if self.met_steps else 1
        return self._remembered if self._remembers_all or len(self._known) < most else self._forward

    def steps_from(self, state: Any) -> Iterator[Step]:
        return self._question.steps_by(self._remembered if self._remembers_all else self._recalled, state)

    def is_goal(self, states: list[Any]) -> list[bool]:
        is_goal = self._question.goal_test
        return [is_goal(state) for state in states]

    def goal_states(self, start: Any, most: int) -> list[Any] | None:
        goals = self._question.goal_states
        return None if goals is None else [goal for goal in goals if not self._question.forbids(goal)]

    def _as_asked(self, function: Neighbors) -> Neighbors:
        """The user's own function where it can be, since every layer around it costs time."""
        question = self._question
        is_bare = not question.avoid and question.avoid_test is None and not question.counts_moves
        return function if is_bare else partial(question.steps_by, function)

    def _recalled(self, state: Any) -> Iterable[Any]:
        return self._known[state] if state in self._known else self._forward(state)

    def _remembered(self, state: Any) -> list[Any]:
        if state not in self._known:
            moves = self._forward(state)
            self._known[state] = list(moves if isinstance(moves, Iterable) else self._question.steps(state))
        return self._known[state]
