"""A graph of any hashable states. Nodes and moves are columns of lists, which the collector can pass over.

by node    states    totals    first_moves ──┐
by move                        targets     | 7 | 9 | END | ...
                               costs       | 1 | 5 |  0  | ...
"""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice
from typing import Any, NamedTuple

from ..._model.costs import Cost, checked_cost, with_rounding
from ..._model.function_question import Key, LowerBound, Neighbors
from ..._model.question import Step
from ..._model.rule_question import RuleStep
from ..._model.user_errors import is_from_user_code
from ..._runtime.progress import Progress
from .graph import ROOT, Graph

_STEPS = frozenset([Step, RuleStep])
_END = -1
_NO_MOVES = 0  # where the moves of every goal begin, and end
_NODES_AT_ONCE, _MOVES_AT_ONCE = 64, 4096


class Problem(NamedTuple):
    moves: Neighbors  # each a `Step`, or else a bare state or a pair
    steps: Callable[[Any], Iterable[Step]]  # the same, checked
    is_goal: Callable[[Any], Any]
    gives_pairs: bool = False
    key: Key | None = None
    bound: LowerBound | None = None
    has_free_moves: bool = False


class PlainGraph(Graph):
    def __init__(self, problem: Problem, starts: Sequence[Any], progress: Progress) -> None:
        self._problem, self._progress = problem, progress
        self.has_bound = problem.bound is not None
        self.using = ("plain", "lower_bound") if self.has_bound else ("plain",)
        self.met_costs = False

        self._nodes: dict[Any, int] = {}  # by key
        self._states: list[Any] = [None]
        self._totals: list[Cost] = [0]
        self._bounds: list[Cost] = [0]  # only if there is a bound
        self._first_moves: list[int | None] = [None]  # None until a node is expanded at its present total
        self._targets, self._costs = [_END], [0]
        self._steps: dict[int, Step] = {}  # by move, where one has a name or a state of its own
        self._goals: list[int] = []

        self._buckets: dict[Cost, list[int]] = {}  # by estimate
        self._estimates: list[Cost] = []  # a heap
        self._waiting, self._ceiling = self._in_order(), math.inf
        self._verdicts: dict[int, bool] = {}
        self._depths: dict[int, int] | None = None
        self._aim: Cost = -1

        arrivals = [Step(start, cost=0) for start in starts]
        self._expand([ROOT], problem._replace(moves=lambda _: arrivals, is_goal=lambda _: False))
        self.met_free_move, self.met_costs = problem.has_free_moves, False
        progress.expanded -= 1

    @property
    def size(self) -> int:
        return len(self._nodes)

    @property
    def least(self) -> Cost:
        return self._estimates[0] if self._estimates else math.inf

    def advance(self, ceiling: Cost) -> bool:
        self._ceiling = ceiling
        if self._expand(islice(self._waiting, _NODES_AT_ONCE), self._problem):
            return True
        self._waiting = self._in_order()
        return bool(self._estimates) and self._estimates[0] <= ceiling

    def _in_order(self) -> Iterator[int]:
        """Under a bound, the latest of equal estimates goes first: it is likely the nearest to a goal."""
        buckets, estimates = self._buckets, self._estimates
        while estimates and (least := estimates[0]) <= self._ceiling:
            if least > self.reached:
                self.reached = least
            if self.has_bound and len(buckets[least]) > 1:
                yield buckets[least].pop()
            else:
                yield from buckets.pop(heappop(estimates))

    def _expand(self, nodes: Iterable[int], problem: Problem) -> bool:
        """False if there were none. This is the hot loop, so it calls nothing that it can do without."""
        moves_of, _, is_goal, gives_pairs, key, bound, _ = problem
        states, totals, bounds, first_moves = self._states, self._totals, self._bounds, self._first_moves
        targets, costs, buckets, number = self._targets, self._costs, self._buckets, self._nodes.setdefault
        node, fresh, expanded = None, len(states), 0
        for node in nodes:
            if first_moves[node] is not None:
                continue
            state, spent = states[node], totals[node]
            if is_goal(state):
                self._note_goal(node)
                break
            first_moves[node] = len(targets)
            expanded += 1
            try:
                for move in moves_of(state):
                    if is_step := type(move) in _STEPS:
                        after, cost = move.state, move.cost
                    elif gives_pairs:
                        after, cost = move
                    else:
                        after, cost = move, 1
                    if type(cost) is not int or cost <= 0:
                        if type(cost) is not float or not spent < spent + cost < math.inf:
                            cost = self._unusual(cost, spent)
                        if cost is None:
                            continue

                    total = spent + cost
                    other = number(after if key is None else key(after), fresh)
                    if other != fresh and total > totals[other]:
                        continue
                    if is_step or key is not None:
                        self._keep_step(move, after, cost)
                    targets.append(other)
                    costs.append(cost)
                    if other == fresh:
                        fresh += 1
                        states.append(after)
                        totals.append(total)
                        first_moves.append(None)
                        if bound is not None:
                            bounds.append(checked_bound(bound(after)))
                    elif total < totals[other]:
                        states[other], totals[other], first_moves[other] = after, total, None
                    else:
                        continue

                    estimate = total if bound is None else total + bounds[other]
                    if estimate in buckets:
                        buckets[estimate].append(other)
                    elif estimate < math.inf:
                        buckets[estimate] = [other]
                        heappush(self._estimates, estimate)
            except (TypeError, ValueError) as error:
                if node != ROOT and not is_from_user_code(error):
                    list(problem.steps(state))  # names a move that is not one, if that is the cause
                raise
            targets.append(_END)
            costs.append(0)
        self._progress.expanded += expanded
        return node is not None

    def _unusual(self, cost: Any, spent: Cost) -> Cost | None:
        """None for an infinite cost, which bars the move. One that rounding swallows is as good as free."""
        if cost or type(cost) is not int:
            cost = checked_cost(cost)
        if spent + cost == spent:
            self.met_free_move = True
        return None if cost == math.inf else cost

    def _keep_step(self, move: Any, after: Any, cost: Cost) -> None:
        self._steps[len(self._targets)] = move if type(move) in _STEPS else Step(after, None, cost)
        self.met_costs |= cost != 1

    def _note_goal(self, node: int) -> None:
        self._first_moves[node] = _NO_MOVES
        self._goals.append(node)
        self._verdicts[node] = self._totals[node] <= self._aim
        self.cheapest_goal = min(self.cheapest_goal, self._totals[node])

    def aim(self, total: Cost) -> None:
        self._aim, self.reached = total, max(total, self.reached)
        self._verdicts = {goal: self._totals[goal] <= total for goal in self._goals}

    def _opens(self, node: int) -> bool:
        """Expand it, unless its estimate rules it out."""
        estimate = self._totals[node] + (self._bounds[node] if self.has_bound else 0)
        if estimate > with_rounding(self.reached):
            return False
        self._verdicts.pop(node, None)  # it was about a dearer way here
        return self._expand((node,), self._problem)

    def keep_fewest_moves(self) -> Iterator[None]:
        totals, first_moves, targets, costs = self._totals, self._first_moves, self._targets, self._costs
        depths, layer, depth, verdicts = {ROOT: 0}, [ROOT], 0, self._verdicts
        while layer and not any(map(verdicts.get, layer)):
            following = []
            for node in layer:
                if (move := first_moves[node]) is None or depths[node] != depth:
                    continue  # a cheaper way to it has turned up since
                while (after := targets[move]) != _END:
                    is_tight = totals[node] + costs[move] == totals[after]
                    if is_tight and (
                        self._opens(after) if first_moves[after] is None else after not in depths
                    ):
                        depths[after] = depth + 1
                        following.append(after)
                        if len(depths) % _NODES_AT_ONCE == 0:
                            yield
                    move += 1
            layer, depth = following, depth + 1
        self._depths = depths

    def finishes(self, node: int = ROOT) -> Generator[None, None, bool]:
        totals, first_moves, targets, costs = self._totals, self._first_moves, self._targets, self._costs
        verdicts, depths, until_pause = self._verdicts, self._depths, _MOVES_AT_ONCE
        if first_moves[node] is None and not self._opens(node):
            return False
        if node in verdicts:
            return verdicts[node]

        path: list[tuple[int, int]] = []  # nodes, each with its next move
        move: Any = first_moves[node]
        while True:
            after = targets[move]
            if after == _END:
                verdicts[node] = False
                if not path:
                    return False
                node, move = path.pop()
                continue
            move += 1
            if totals[node] + costs[move - 1] != totals[after]:
                continue
            if depths is not None and depths.get(after) != depths[node] + 1:
                continue
            if first_moves[after] is None:
                if not self._opens(after):
                    continue
                if self.met_free_move and depths is None:
                    return False
                until_pause -= _MOVES_AT_ONCE // _NODES_AT_ONCE
            if after not in verdicts:
                path.append((node, move))
                node, move = after, first_moves[after]
                if (until_pause := until_pause - 1) <= 0:
                    until_pause = _MOVES_AT_ONCE
                    yield
            elif verdicts[after]:
                verdicts.update({each: True for each, _ in [*path, (node, move)]})
                return True

    def tight_moves(self, node: int, state: Any) -> list[tuple[Step, int]]:
        """In move order, with the nodes that they lead to. `state` is any that the node stands for."""
        moves = self._kept_moves(node)
        if node != ROOT and moves and state != self._states[node]:  # it has the same key, but other moves
            key = self._problem.key
            assert key is not None
            moves = [(step, self._nodes.get(key(step.state), ROOT)) for step in self._problem.steps(state)]
        totals, depths = self._totals, self._depths
        return [
            (step, after)
            for step, after in moves
            if after != ROOT and totals[node] + step.cost == totals[after]
            if depths is None or depths.get(after) == depths[node] + 1
        ]

    def _kept_moves(self, node: int) -> list[tuple[Step, int]]:
        first = self._first_moves[node]
        assert first is not None
        moves = []
        for move in range(first, self._targets.index(_END, first)):
            after = self._targets[move]
            moves.append((self._steps.get(move) or Step(self._states[after], None, self._costs[move]), after))
        return moves

    def states(self) -> list[Any]:
        return self._states[1:]

    def expanded_states(self) -> list[Any]:
        """Goals are among them."""
        pairs = zip(self._states[1:], self._first_moves[1:], strict=True)
        return [state for state, first in pairs if first is not None]

    def totals(self, most: Cost) -> dict[Any, Cost]:
        every = islice(zip(self._states, self._totals, strict=True), 1, None)
        return dict(every) if most == math.inf else {state: total for state, total in every if total <= most}


def checked_bound(value: Any) -> Cost:
    if type(value) is not int and type(value) is not float:
        value = value.item() if hasattr(value, "item") else value
    return value if value > 0 else 0
