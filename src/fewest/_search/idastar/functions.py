"""IDA* (Korf, 1985) for a function: depth first within a limit that rises, keeping only the path in hand.

It ends with the states of the first cheapest path, or of all if ties matter. A* held to
those states then gives the answer, so both methods break ties, and treat free moves and rounding, alike.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from ..._model.costs import Cost, ceiling_for, is_rounded, with_rounding, without_rounding
from ..._model.errors import broken_promise
from ..._model.function_question import FunctionQuestion
from ..._model.question import Step
from ..._runtime import thresholds
from ..._runtime.pausing import Pausable
from ..._runtime.run import Run
from ..._stores.frontiers.plain import checked_estimate
from ..astar import among
from ..options import Options
from ..outcome import beyond, unreachable
from ..search import Ending, Search

_STATES_AT_ONCE = 64


class PathTree(ABC):
    """The paths from the starts that visit no state twice."""

    using: tuple[str, ...]
    keeps_order = True  # it takes moves in the order of the user's function
    met_free_move = False
    least_cut_off: Cost = math.inf  # of the estimates that the last walk left out

    @abstractmethod
    def walk(self, ceiling: Cost) -> Iterator[tuple[list[Any], Cost] | None]:
        """In move order, each path to a goal whose estimates keep within this. None is a pause."""

    def check(self, ending: Ending) -> None:
        """Raise if plain Python found no way through the states of a path that `walk` gave."""
        if ending == unreachable():
            raise broken_promise()


class PlainTree(PathTree):
    def __init__(self, question: FunctionQuestion, run: Run) -> None:
        self._question, self._progress = question, run.progress
        self.using = ("plain", "lower_bound") if question.lower_bound else ("plain",)

    def walk(self, ceiling: Cost) -> Iterator[tuple[list[Any], Cost] | None]:
        question, self.least_cut_off = self._question, math.inf
        key, bound, is_goal = question.functions.key, question.lower_bound, question.goal_test
        path: dict[Any, Any] = {}  # by key
        stack: list[tuple[Iterator[Step], Cost]] = [((Step(each, cost=0) for each in question.starts), 0)]
        while stack:
            steps, spent = stack[-1]
            for step in steps:
                state, total = step.state, spent + step.cost
                self.met_free_move |= total == spent and bool(path)
                if (name := state if key is None else key(state)) in path:
                    continue
                estimate = total if bound is None else total + checked_estimate(bound(state))
                if estimate > ceiling or estimate == math.inf:
                    self.least_cut_off = min(self.least_cut_off, estimate)
                elif is_goal(state):
                    yield [*path.values(), state], total
                else:
                    path[name] = state
                    stack.append((iter(list(question.steps(state))), total))
                    self._progress.count(1, thresholds.PLAIN_EXPANSION)
                    if self._progress.expanded % _STATES_AT_ONCE == 0:
                        yield None
                    break
            else:
                stack.pop()
                if path:
                    path.popitem()


class FunctionIdaStar(Search):
    """On an unreachable goal it ends only after every path, so another search runs beside it."""

    method = "idastar"

    def __init__(self, question: FunctionQuestion, tree: PathTree, options: Options, run: Run) -> None:
        super().__init__(run)
        self._question, self._tree, self._options = question, tree, options

    @property
    def using(self) -> tuple[str, ...]:
        return self._tree.using

    def _search(self) -> Pausable[Ending]:
        progress, limit, ceiling = self._run.progress, -1, ceiling_for(self._options.limit)
        while not (keys := (yield from self._states_within(limit))):
            if self._tree.least_cut_off == math.inf:
                return unreachable()
            if limit < 0:
                progress.start_bound = self._tree.least_cut_off
            limit = self._tree.least_cut_off
            if limit > ceiling:
                return beyond(self._options, without_rounding(limit))
            self._prove(limit)
            progress.depth = int(limit)
        ending = among(self._question, keys, self._tree.met_free_move, self._options, self._run)
        self._tree.check(ending)
        return ending

    def _states_within(self, limit: Cost) -> Pausable[set[Any]]:
        """The keys on the paths that matter."""
        keys = set[Any]()
        for found in self._tree.walk(with_rounding(limit)):
            if found is None:
                self._run.budget.check()
                yield
                continue
            path, total = found
            keys.update(self._question.functions.keys_of(path))
            is_first = self._tree.keeps_order and not self._tree.met_free_move and not is_rounded(total)
            is_enough = self._options.takes_any or (is_first and not self._options.wants_ties)
            if is_enough and total <= self._options.limit:  # else one that rounds lower may be within it
                break
        return keys
