"""IDA* (Korf, 1985) for a function: depth first within a limit that rises, keeping only the path in hand.

It ends with the states of the first cheapest path, or of all if ties matter. A cheapest-first search held to
those states then gives the answer, so both methods break ties, and treat free moves and rounding, alike.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from typing import Any

from .._model.costs import Cost, ceiling_for, is_rounded, with_rounding, without_rounding
from .._model.function_question import FunctionQuestion
from .._model.question import Step
from .._runtime.run import Run
from .._spaces.graphs.plain import checked_bound
from .cheapest import among
from .options import Options
from .outcome import Exhaustive, Handover, Outcome, beyond, unreachable

_STATES_AT_ONCE = 64


class Tree(ABC):
    """The paths from the starts that visit no state twice."""

    using: tuple[str, ...]
    met_free_move = False
    least_cut_off: Cost = math.inf  # of the estimates that the last walk left out

    @abstractmethod
    def walk(self, ceiling: Cost) -> Iterator[tuple[list[Any], Cost] | None]:
        """In move order, each path to a goal whose estimates keep within this. None is a pause."""


class PlainTree(Tree):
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
                estimate = total if bound is None else total + checked_bound(bound(state))
                if estimate > ceiling or estimate == math.inf:
                    self.least_cut_off = min(self.least_cut_off, estimate)
                elif is_goal(state):
                    yield [*path.values(), state], total
                else:
                    path[name] = state
                    stack.append((iter(list(question.steps(state))), total))
                    self._progress.expanded += 1
                    if self._progress.expanded % _STATES_AT_ONCE == 0:
                        yield None
                    break
            else:
                stack.pop()
                if path:
                    path.popitem()


class Deepening(Exhaustive):
    """IDA*. On an unreachable goal it ends only after every path, so another search runs beside it."""

    method = "idastar"
    next_size = next_expansions = 0
    _takes_first = True  # the tree's order is the move order

    def __init__(self, question: FunctionQuestion, tree: Tree, options: Options, run: Run) -> None:
        self._question, self._tree, self._options, self._run = question, tree, options, run
        self._work = self._search()

    @property
    def using(self) -> tuple[str, ...]:
        return self._tree.using

    def step(self) -> Outcome | Handover | None:
        self._run.budget.check()
        return next(self._work)

    def _search(self) -> Generator[Outcome | Handover | None, None, None]:
        progress, limit, ceiling = self._run.progress, -1, ceiling_for(self._options.limit)
        while not (states := (yield from self._states_within(limit))):
            if self._tree.least_cut_off == math.inf:
                yield unreachable()
            if limit < 0:
                progress.start_bound = self._tree.least_cut_off
            limit = self.proved = self._tree.least_cut_off
            if limit > ceiling:
                yield beyond(self._options, without_rounding(limit))
            progress.prove(limit)
            progress.depth = int(limit)
        yield self._among(states)

    def _states_within(self, limit: Cost) -> Generator[None, None, set[Any]]:
        """The keys on the paths that matter."""
        keys = set[Any]()
        for found in self._tree.walk(with_rounding(limit)):
            if found is None:
                yield None
                continue
            path, total = found
            keys.update(self._question.functions.keys_of(path))
            is_first = self._takes_first and not self._tree.met_free_move and not is_rounded(total)
            is_enough = self._options.takes_any or (is_first and not self._options.wants_ties)
            if is_enough and total <= self._options.limit:  # else one that rounds lower may be within it
                break
        return keys

    def _among(self, keys: set[Any]) -> Outcome | Handover:
        return among(self._question, keys, self._tree.met_free_move, self._options, self._run)
