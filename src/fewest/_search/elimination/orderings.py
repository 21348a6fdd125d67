"""From the lightest amounts to paths. Moves commute, so every order of them is a shortest solution."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from math import comb
from typing import Any, NamedTuple

from ..._analysis.shifts import Shift
from ..._model.guards import State, holds
from ..._model.question import Step, Steps
from ..._model.rule_question import RulePath, RuleStep
from ..._model.rules import Rule
from ..._runtime.budget import Budget
from ..._runtime.run import Run
from ..._successors.plain import PlainSpace
from ..paths import Paths
from .axes import Lengths
from .equations import Equations


class Move(NamedTuple):
    rule: Rule
    shift: Shift
    weight: int


class Left(NamedTuple):
    """What is still to do for one target: in each block, any one of some lists of amounts."""

    equations: Equations
    choices: list[list[tuple[int, ...]]]

    def after(self, move: Move) -> Left | None:
        """None if no cheapest way has the move."""
        if (turn := self.equations.axes.turns.get(move.shift)) is None:
            return None
        axis, amount = turn
        dial, (block, at) = self.equations.axes.dials[axis], self.equations.homes[axis]
        rests = ((each, dial.after(each[at], amount, move.weight)) for each in self.choices[block])
        if not (kept := [(*each[:at], rest, *each[at + 1 :]) for each, rest in rests if rest is not None]):
            return None
        return self._replace(choices=[*self.choices[:block], kept, *self.choices[block + 1 :]])

    def count(self, budget: Budget) -> int:
        dials, whole = self.equations.axes.dials, Lengths([0])
        for block, choices in zip(self.equations.blocks, self.choices, strict=True):
            own = Lengths()
            for amounts in choices:
                budget.check()
                ways = (dials[axis].ways[amount] for axis, amount in zip(block.axes, amounts, strict=True))
                own.update(reduce(_interleaved, ways))
            whole = _interleaved(whole, own)
        return whole.total()


def _interleaved(ones: Lengths, others: Lengths) -> Lengths:
    both = Lengths()
    for one, ways in ones.items():
        for other, other_ways in others.items():
            both[one + other] += ways * other_ways * comb(one + other, one)
    return both


def _after(lefts: list[Left], move: Move) -> list[Left]:
    return [after for left in lefts if (after := left.after(move))]


class _OnTheWay(PlainSpace):
    """It has only the moves that stay on a shortest solution."""

    def __init__(self, moves: list[Move], start: State, lefts: list[Left]) -> None:
        self._moves, self._lefts = moves, {start: lefts}

    def steps_from(self, state: State) -> Iterator[Step]:
        return (step for step, _ in self._weighed(state))

    def _weighed(self, state: State) -> Iterable[tuple[Step, int]]:
        for move in self._moves:
            if move.rule.applies(state) and (lefts := _after(self._lefts[state], move)):
                self._lefts[after := move.rule.apply(state)] = lefts
                yield RuleStep(move.rule, state, after, move.rule.cost), move.weight

    def steps(self, start: State, labels: Any) -> Any:
        steps: Steps = labels  # a long first path is made afresh each time
        return steps


class Orderings(Paths):
    """Their number comes from a formula, and the first needs no state but the one in hand."""

    def __init__(self, moves: Sequence[Move], start: State, lefts: list[Left], run: Run) -> None:
        # A move that no cheapest way has now, none has later, since it could be made first.
        self._moves = [move for move in moves if _after(lefts, move)]
        self._start, self._lefts = start, lefts
        space = _OnTheWay(self._moves, start, lefts)
        super().__init__(space, lambda states, _: [True] * len(states), run)

    def count(self, start: State, total: int) -> int:
        """No two targets may overlap."""
        return sum(left.count(self._budget) for left in self._lefts)

    def first(self) -> RulePath:
        state, lefts, path = list(self._start), self._lefts, list[Rule]()
        useful, place = self._moves.copy(), 0
        while place < len(useful):
            self._budget.check()
            if not holds(useful[place].rule.guard, state):
                place += 1
            elif after := _after(lefts, useful[place]):
                path.append(rule := useful[place].rule)
                for site, symbol in rule.changes(state).items():
                    state[site] = symbol
                lefts, place = after, 0
            else:
                del useful[place]
        return RulePath(self._start, path)
