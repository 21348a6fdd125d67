"""A graph of any hashable states. Nodes and moves are columns of numbers, with no object for each.

by node    states    totals    best_moves    first_moves ──┐
by move                                      targets     | 7 | 9 | END | ...

A node's *best move* is the one that gave it its total. Earlier moves to it cost more, and later ones are kept
only if they tie. So a move is tight if it is no earlier than its target's best, and needs no stored cost.
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice, repeat
from typing import Any, NamedTuple

from ..._model.costs import Cost, checked_cost, with_rounding
from ..._model.function_question import Key, LowerBound, Neighbors
from ..._model.question import Step
from ..._model.rule_question import RuleStep
from ..._model.user_errors import is_from_user_code
from ..._runtime.progress import Progress
from .graph import ROOT, Graph

_STEPS = frozenset([Step, RuleStep])
_END = ROOT  # of a node's moves, since none leads there
_UNEXPANDED, _NO_MOVES = 0, 1  # as a first move. The second is a goal's
_UNKNOWN, _FAILS, _FINISHES = 0, 1, 2  # verdicts: whether tight moves lead from a node to a goal
_MOST_SHARED = 4096
_NODES_AT_ONCE, _MOVES_AT_ONCE = 64, 4096


class Problem(NamedTuple):
    moves: Neighbors  # each a `Step`, or else a bare state or a pair
    steps: Callable[[Any], Iterable[Step]]  # the same, checked
    is_goal: Callable[[Any], Any]
    gives_pairs: bool = False
    key: Key | None = None
    bound: LowerBound | None = None
    has_free_moves: bool = False
    keeps_costs: bool = False  # otherwise a path's steps have differences of totals, which may be rounded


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
        self._shared: dict[int, int] = {}  # equal totals and bounds are one object
        self._best_moves, self._first_moves = array("I", [0]), array("I", [_UNEXPANDED])
        self._verdicts = bytearray([_UNKNOWN])
        self._targets = array("I", [_END, _END])
        self._labels: list[Any] = []  # by move, up to the last that has one: its name, or its whole step
        self._goals: list[int] = []

        self._buckets: dict[Cost, list[int]] = {}  # by estimate
        self._estimates: list[Cost] = []  # a heap
        self._due: Iterator[int] = iter(())  # the rest of a bucket whose turn has come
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
        if self._expand(islice(self._in_order(ceiling), _NODES_AT_ONCE), self._problem):
            return True
        return bool(self._estimates) and self._estimates[0] <= ceiling

    def _in_order(self, ceiling: Cost) -> Iterator[int]:
        """Under a bound, the latest of equal estimates goes first: it is likely the nearest to a goal."""
        buckets, estimates = self._buckets, self._estimates
        yield from self._due
        while estimates and (least := estimates[0]) <= ceiling:
            if least > self.reached:
                self.reached = least
            if len(buckets[least]) == 1:
                yield buckets.pop(heappop(estimates))[0]
            elif self.has_bound:
                yield buckets[least].pop()
            else:
                self._due = iter(buckets.pop(heappop(estimates)))
                yield from self._due

    def _expand(self, nodes: Iterable[int], problem: Problem) -> bool:
        """False if there were none. This is the hot loop, so it calls nothing that it can do without."""
        moves_of, _, is_goal, gives_pairs, key, bound, _, keeps_costs = problem
        states, totals, bounds, verdicts = self._states, self._totals, self._bounds, self._verdicts
        best_moves, first_moves, targets = self._best_moves, self._first_moves, self._targets
        buckets, number, shared, infinity = self._buckets, self._nodes.setdefault, self._shared, math.inf
        has_labels = key is not None or keeps_costs
        node, fresh, expanded = None, len(states), 0
        if len(shared) > _MOST_SHARED:
            shared.clear()
        for node in nodes:
            if first_moves[node]:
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
                    if type(cost) is int and cost > 0:
                        total = spent + cost
                    elif type(cost) is not float or not spent < (total := spent + cost) < infinity:
                        if (cost := self._unusual(cost, spent)) is None:
                            continue
                        total = spent + cost

                    other = number(after if key is None else key(after), fresh)
                    if other != fresh and total > totals[other]:
                        continue
                    if is_step or has_labels:
                        self._label(move, after, cost, total)
                    if type(total) is int:
                        total = shared.setdefault(total, total)
                    if other == fresh:
                        fresh += 1
                        states.append(after)
                        totals.append(total)
                        best_moves.append(len(targets))
                        first_moves.append(_UNEXPANDED)
                        verdicts.append(_UNKNOWN)
                        if bound is not None:
                            left = checked_bound(bound(after))
                            bounds.append(shared.setdefault(left, left) if type(left) is int else left)
                    elif total < totals[other]:
                        states[other], totals[other] = after, total
                        best_moves[other], first_moves[other] = len(targets), _UNEXPANDED
                    else:
                        targets.append(other)
                        continue
                    targets.append(other)

                    estimate = total if bound is None else total + bounds[other]
                    if estimate in buckets:
                        buckets[estimate].append(other)
                    elif estimate < infinity:
                        buckets[estimate] = [other]
                        heappush(self._estimates, estimate)
            except (TypeError, ValueError) as error:
                if node != ROOT and not is_from_user_code(error):
                    list(problem.steps(state))  # names a move that is not one, if that is the cause
                raise
            targets.append(_END)
        self._progress.expanded += expanded
        return node is not None

    def _unusual(self, cost: Any, spent: Cost) -> Cost | None:
        """None for an infinite cost, which bars the move. One that rounding swallows is as good as free."""
        if cost or type(cost) is not int:
            cost = checked_cost(cost)
        if spent + cost == spent:
            self.met_free_move = True
        return None if cost == math.inf else cost

    def _label(self, move: Any, after: Any, cost: Cost, total: Cost) -> None:
        """Keep what the next move's target and the totals cannot tell of it."""
        self.met_costs |= cost != 1
        problem, labels = self._problem, self._labels
        if type(move) is RuleStep or problem.key or (problem.keeps_costs and type(total) is not int):
            label = move if type(move) in _STEPS else Step(after, None, cost)
        elif type(move) is not Step or (label := move.name) is None:
            return
        labels.extend(repeat(None, len(self._targets) - len(labels)))
        labels.append(label)

    def _note_goal(self, node: int) -> None:
        self._first_moves[node] = _NO_MOVES
        self._goals.append(node)
        self._judge_goal(node)
        self.cheapest_goal = min(self.cheapest_goal, self._totals[node])

    def _judge_goal(self, node: int) -> None:
        self._verdicts[node] = _FINISHES if self._totals[node] <= self._aim else _FAILS

    def aim(self, total: Cost) -> None:
        self._aim, self.reached = total, max(total, self.reached)
        self._verdicts[:] = bytes(len(self._states))
        for goal in self._goals:
            self._judge_goal(goal)

    def _opens(self, node: int) -> bool:
        """Expand it, unless its estimate rules it out."""
        estimate = self._totals[node] + (self._bounds[node] if self.has_bound else 0)
        if estimate > with_rounding(self.reached):
            return False
        self._verdicts[node] = _UNKNOWN  # it was about a dearer way here
        return self._expand((node,), self._problem)

    def keep_fewest_moves(self) -> Iterator[None]:
        best_moves, first_moves, targets = self._best_moves, self._first_moves, self._targets
        depths, layer, depth = {ROOT: 0}, [ROOT], 0
        while layer and _FINISHES not in map(self._verdicts.__getitem__, layer):
            following = []
            for node in layer:
                if not (move := first_moves[node]) or depths[node] != depth:
                    continue  # a cheaper way to it has turned up since
                while (after := targets[move]) != _END:
                    is_tight = move >= best_moves[after]
                    if is_tight and (after not in depths if first_moves[after] else self._opens(after)):
                        depths[after] = depth + 1
                        following.append(after)
                        if len(depths) % _NODES_AT_ONCE == 0:
                            yield
                    move += 1
            layer, depth = following, depth + 1
        self._depths = depths

    def finishes(self, node: int = ROOT) -> Generator[None, None, bool]:
        best_moves, first_moves, targets = self._best_moves, self._first_moves, self._targets
        verdicts, depths, until_pause = self._verdicts, self._depths, _MOVES_AT_ONCE
        if not first_moves[node] and not self._opens(node):
            return False
        if verdicts[node]:
            return verdicts[node] == _FINISHES

        path: list[tuple[int, int]] = []  # nodes, each with its next move
        move = first_moves[node]
        while True:
            after = targets[move]
            if after == _END:
                verdicts[node] = _FAILS
                if not path:
                    return False
                node, move = path.pop()
                continue
            move += 1
            if move <= best_moves[after]:
                continue  # it was not tight
            if depths is not None and depths.get(after) != depths[node] + 1:
                continue
            if not first_moves[after]:
                if not self._opens(after):
                    continue
                if self.met_free_move and depths is None:
                    return False
                until_pause -= _MOVES_AT_ONCE // _NODES_AT_ONCE
            if not verdicts[after]:
                path.append((node, move))
                node, move = after, first_moves[after]
                if (until_pause := until_pause - 1) <= 0:
                    until_pause = _MOVES_AT_ONCE
                    yield
            elif verdicts[after] == _FINISHES:
                for each, _ in [*path, (node, move)]:
                    verdicts[each] = _FINISHES
                return True

    def tight_moves(self, node: int, state: Any) -> list[tuple[Step, int]]:
        """In move order, with the nodes that they lead to. `state` is any that the node stands for."""
        first, targets, totals, depths = self._first_moves[node], self._targets, self._totals, self._depths
        kept = range(first, targets.index(_END, first))
        if node != ROOT and kept and state != self._states[node]:  # it has the same key, but other moves
            key = self._problem.key
            assert key is not None
            every = [(step, self._nodes.get(key(step.state), ROOT)) for step in self._problem.steps(state)]
            moves = [
                (step, to) for step, to in every if to != ROOT and totals[node] + step.cost == totals[to]
            ]
        else:
            tight = [move for move in kept if move >= self._best_moves[targets[move]]]
            moves = [(self._step(node, move), targets[move]) for move in tight]
        return [(step, to) for step, to in moves if depths is None or depths.get(to) == depths[node] + 1]

    def _step(self, node: int, move: int) -> Step:
        label: Any = self._labels[move] if move < len(self._labels) else None
        if isinstance(label, Step):
            return label
        after = self._targets[move]
        return Step(self._states[after], label, self._totals[after] - self._totals[node])

    def states(self) -> list[Any]:
        return self._states[1:]

    def expanded_states(self) -> list[Any]:
        """Goals are among them."""
        pairs = zip(self._states[1:], self._first_moves[1:], strict=True)
        return [state for state, first in pairs if first]

    def totals(self, most: Cost) -> dict[Any, Cost]:
        every = islice(zip(self._states, self._totals, strict=True), 1, None)
        return dict(every) if most == math.inf else {state: total for state, total in every if total <= most}


def checked_bound(value: Any) -> Cost:
    if type(value) is not int and type(value) is not float:
        value = value.item() if hasattr(value, "item") else value
    return value if value > 0 else 0
