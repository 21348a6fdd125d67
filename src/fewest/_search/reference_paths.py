"""Listing and counting shortest paths in plain Python, given the distances that remain along them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .._model.puzzle import Question, Step
from .budget import Budget
from .outcome import Solutions, false_way_back

Remaining = Callable[[list[Any]], Iterable[int | None]]
Onward = Callable[[Any, int], list[tuple[Any, Any, int]]]  # (state, cost left) -> (move, state, cost left)


def every_path(start: Any, total: int, onward: Onward) -> Iterator[list[Any]]:
    """Depth first, without recursion, since a path may be very long."""
    moves: list[Any] = []
    stack = [iter([(None, start, total)])]
    while stack:
        if (found := next(stack[-1], None)) is None:
            stack.pop()
            continue
        move, state, left = found
        moves[len(stack) - 1 :] = [move]
        if left:
            stack.append(iter(onward(state, left)))
        else:
            yield moves[1:]


class PlainSolutions(Solutions):
    def __init__(self, question: Question, total: int, remaining: Remaining, budget: Budget) -> None:
        self._question, self._total, self._remaining, self._budget = question, total, remaining, budget

    def _onward(self, state: Any, left: int) -> list[tuple[Step, Any, int]]:
        self._budget.check()
        steps, distinct = list(self._question.steps(state)), dict[Any, Step]()
        for step, remaining in zip(steps, self._remaining([step.state for step in steps]), strict=True):
            if remaining == left - step.cost:
                distinct.setdefault(step.state, step)
        if not distinct:
            raise false_way_back()
        return [(step, step.state, left - step.cost) for step in distinct.values()]

    def every(self) -> Iterator[list[Step]]:
        return every_path(self._question.start, self._total, self._onward)

    def count(self) -> int:
        ways = {self._total: Counter([self._question.start])}  # by cost left, then by state
        while left := max(ways):
            for state, count in ways.pop(left).items():
                for _, after, rest in self._onward(state, left):
                    ways.setdefault(rest, Counter())[after] += count
        return sum(ways[0].values())
