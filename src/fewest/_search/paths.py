"""Recovering, listing and counting shortest paths, for every search and every space alike.

A search supplies one test, `finishes(states, left)`: does each state reach a goal at exactly that cost?
It is asked only about successors of states on a shortest path, so none can do it for less. Paths are then
followed forward in move order, which is why every method gives the same first solution.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from .._model.errors import InputError
from .._model.question import Question, Step, weight
from .._runtime.budget import Budget
from .._spaces.space import Batch, Finishes, Label, Mask, Moves, Numbers, Space
from .routes import AllSolved, Route

_BYTES_PER_ARRIVAL = 100  # while ways are added up


class Paths:
    def __init__(self, space: Space, finishes: Finishes | None, budget: Budget) -> None:
        """Without the test, only a first path that is already known can be had."""
        self.space, self._test, self._budget = space, finishes, budget

    def every(self, start: Any, total: int) -> Iterator[list[Label]]:
        """Depth first, without recursion, since a path may be very long."""
        path: list[Label] = []
        stack = [iter([(None, self.space.pack([start]), total)])]
        while stack:
            if (found := next(stack[-1], None)) is None:
                stack.pop()
                continue
            label, state, left = found
            path[len(stack) - 1 :] = [label]
            if left:
                stack.append(self._branches(state, left))
            else:
                yield path[1:]

    def firsts(self, starts: Sequence[Any], lengths: Sequence[int]) -> list[list[Label]]:
        """Each start's first path, where every move costs 1. All that are equally near advance together."""
        joining: dict[int, list[int]] = {}
        for index, length in enumerate(lengths):
            joining.setdefault(length, []).append(index)
        paths: list[list[Label]] = [[] for _ in starts]
        walkers, batches = list[int](), list[Batch]()
        for left in range(max(lengths, default=0), 0, -1):
            walkers += joining.get(left, [])
            batches.append(self.space.pack(starts[index] for index in joining.get(left, [])))
            taken = [moves.firsts() for moves in self._onward(self.space.joined(batches), left)]
            labels = (label for moves in taken for label in moves.labels())
            for walker, label in zip(walkers, labels, strict=True):
                paths[walker].append(label)
            batches = [moves.states for moves in taken]
        return paths

    def count(self, start: Any, total: int) -> int:
        """Ways flow forward, from the states with most left to go. A canonical state carries its images'."""
        arriving: dict[int, list[tuple[Batch, Numbers]]] = {total: [(self.space.pack([start]), [1])]}
        while True:
            left = max(arriving)
            batches, numbers = zip(*arriving.pop(left), strict=True)
            self._budget.reserve(_BYTES_PER_ARRIVAL * sum(map(len, batches)))
            states, ways = self.space.added_up(self.space.joined(batches), numbers)
            if not left:
                return sum(map(int, ways))
            for moves in self._onward(states, left):
                for cost, after, carried in moves.carry(ways):
                    arriving.setdefault(left - cost, []).append((self.space.canonical(after), carried))

    def graph(self, question: Question, starts: Sequence[Any], total: int) -> dict[Any, list[Step]]:
        """Each state on a path, with its steps that stay on one. The search says where those lead."""
        found: dict[Any, list[Step]] = {}
        waiting, has_free_moves = {total: dict.fromkeys(starts)}, self.space.cost_unit > 1
        while waiting:
            left = max(waiting)
            states = list(waiting.pop(left))
            found |= {state: [] for state in states}
            taken = set[tuple[Any, int]]()
            for moves in self._onward(self.space.pack(states), left) if left else ():
                taken.update(zip(self.space.unpack(moves.states), moves.each_cost(), strict=True))
            for state in states if left else ():
                self._budget.check()
                for step in question.steps(state):
                    cost = weight(step.cost, has_free_moves)
                    if (step.state, cost) in taken and all(step.state != each.state for each in found[state]):
                        found[state].append(step)
                        waiting.setdefault(left - cost, {})[step.state] = None
        return found

    def _branches(self, state: Batch, left: int) -> Iterator[tuple[Label, Batch, int]]:
        (moves,) = self._onward(state, left)
        for index, (label, cost) in enumerate(zip(moves.labels(), moves.each_cost(), strict=True)):
            yield label, moves.states[index : index + 1], left - cost

    def _finishes(self, states: Batch, left: Numbers) -> Mask:
        assert self._test is not None
        return self._test(self.space.canonical(states), left)

    def _onward(self, states: Batch, left: int) -> Iterator[Moves]:
        """The moves that stay on a shortest path. Each of the states has one, unless a function lied."""
        continued = 0
        for moves in self.space.forward(states):
            self._budget.check()
            kept = moves.on_path(left, self._finishes)
            continued += len(kept.firsts().states)
            yield kept
        if continued < len(states):
            raise broken_promise()


def broken_promise() -> InputError:
    return InputError(
        "the search met a move that cannot be made as promised: "
        "reversible=True, predecessors= or key= does not match the neighbors function"
    )


class Solutions(AllSolved):
    """From starts that each reach a goal at exactly the total."""

    __slots__ = ("_known_first", "_paths", "_starts", "_total")

    def __init__(
        self, paths: Paths, starts: Sequence[Any], total: int, known_first: list[Label] | None = None
    ) -> None:
        self._paths, self._starts, self._total, self._known_first = paths, starts, total, known_first

    @property
    def cost(self) -> int:
        return self._total // self._paths.space.cost_unit

    def first(self) -> Route:
        if self._known_first is None:
            return super().first()
        return self._route(self._starts[0], self._known_first)

    def every(self) -> Iterator[Route]:
        for start in self._starts:
            yield from (self._route(start, path) for path in self._paths.every(start, self._total))

    def how_many(self) -> int:
        return sum(self._paths.count(start, self._total) for start in self._starts)

    def graph(self, question: Question) -> dict[Any, list[Step]]:
        return self._paths.graph(question, self._starts, self._total)

    def _route(self, start: Any, labels: list[Label]) -> Route:
        return Route(start, self._paths.space.steps(start, labels), self.cost)
