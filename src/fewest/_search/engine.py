"""Choosing and running the tuned search for one question."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from .._derive.pieces import structure_of
from .._derive.redundancy import useful_successors
from .._model.goal import Goal
from .._model.rules import Rules, State
from .best_first import BestFirst
from .bidirectional import Bidirectional
from .bounds import Bounds
from .budget import Budget, OutOfMemoryError
from .deepening import Deepening
from .layers import HashedLayers
from .outcome import Outcome
from .space import RuleSpace, Space
from .survey import WORTH_SYMMETRY

Exhaustive = Bidirectional | BestFirst  # these remember every state, so they can prove a goal unreachable
_SAMPLE_STATES = 20_000
_FEW_DUPLICATES = 0.85
_SIDELINE_DELAY = 0.5  # seconds
_SIDELINE_RATE = 300_000  # states for each second after that: a few percent of the time


def exhaustive(
    space: Space, start: Any, by_cost: bool, method: str, limit: int | None, budget: Budget
) -> Exhaustive:
    if by_cost:
        return BestFirst(space, start, limit, budget)
    search = Bidirectional.in_memory(space, start, limit, budget)
    search.grows_backward_only = method == "table"
    return search


def finish(search: Exhaustive) -> Outcome:
    while (outcome := search.step()) is None:
        pass
    return outcome


class Engine:
    """Keeps its pattern databases from one question to the next."""

    def __init__(self, method: str, limit: int | None, budget: Budget) -> None:
        self._method, self._limit, self._budget = method, limit, budget
        self._deepening: dict[object, Deepening] = {}

    def solve(self, rules: Rules, start: State, goal: Goal, repeats: float) -> Outcome:
        def begin(fixing: tuple[Goal, ...] | None = None) -> Exhaustive:
            space = RuleSpace(rules, goal, fixing)
            return exhaustive(space, start, rules.has_costs, self._method, self._limit, self._budget)

        key = rules, goal, structure_of(rules).conserved_census(start)
        if self._method != "heuristic" and key not in self._deepening:
            search = begin()
            while search.next_size < WORTH_SYMMETRY:
                if (outcome := search.step()) is not None:
                    return outcome
            if self._method != "auto" or not is_tree_like(rules, start, self._budget):
                try:
                    return finish(begin((Goal((start,)), goal)))
                except OutOfMemoryError:
                    structure = structure_of(rules)
                    if self._method != "auto" or not all(map(structure.permutes, structure.orbits)):
                        raise
        if key not in self._deepening:
            self._deepening = {}  # free the last goal's tables first
            self._deepening[key] = Deepening(Bounds(rules, goal, start, self._budget), self._budget)
        return self._deepening[key].solve(start, self._limit, repeats, _Sideline(begin, self._budget))


class _Sideline:
    """Gives an exhaustive search a little time beside IDA*, which alone never ends on an unreachable goal."""

    def __init__(self, begin: Callable[[], Exhaustive], budget: Budget) -> None:
        self._begin, self._budget = begin, budget
        self._search: Exhaustive | None = None
        self._since = time.monotonic() + _SIDELINE_DELAY

    def __call__(self) -> Outcome | None:
        allowance = (time.monotonic() - self._since) * _SIDELINE_RATE
        try:
            while allowance > 0 and (search := self._search or self._begin()).next_size <= allowance:
                self._search = search
                self._budget.reserve(256 * search.next_size)  # the tables come first
                if (outcome := search.step()) is not None:
                    return outcome
        except OutOfMemoryError:
            self._search, self._since = None, math.inf
        return None


def is_tree_like(rules: Rules, start: State, budget: Budget) -> bool:
    """Whether layers grow nearly as fast as the pruned search tree, so that few paths meet."""
    space, successors = RuleSpace(rules), useful_successors(rules)
    layers = HashedLayers(space, space.forward, space.pack([start]), budget)
    while layers.sizes[-1] and (layers.next_total < _SAMPLE_STATES or layers.depth < 2):
        layers.grow()
    if not successors or not layers.sizes[-1]:
        return False
    first = next(space.forward(next(layers.frontier())[:100]))
    second = next(space.forward(first.states), first.where(np.zeros(len(first.states), bool)))
    pairs = zip(first.numbers[second.parents].tolist(), second.numbers.tolist(), strict=True)
    branching = sum(successors[a] >> b & 1 for a, b in pairs) / (1 + int(second.parents.max(initial=0)))
    growth = math.sqrt(layers.sizes[-1] / layers.sizes[-3])
    return branching > 1 and math.log(growth) > _FEW_DUPLICATES * math.log(branching)
