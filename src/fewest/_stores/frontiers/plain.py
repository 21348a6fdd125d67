"""A graph of any hashable states. Nodes and moves are columns of numbers, with no object for each.

by node    states    totals    best_moves    first_moves ──┐
by move                                      targets     | 7 | 9 | END | ...

A node's *best move* is the one that gave it its total. Earlier moves to it cost more, and later ones are kept
only if they tie. So a move is tight if it is no earlier than its target's best, and needs no stored cost.
"""

from __future__ import annotations

import math
import struct
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice, repeat
from typing import Any

from ..._model.costs import Cost, checked_cost, with_rounding
from ..._model.function_question import FunctionQuestion
from ..._model.question import Step
from ..._model.rule_question import RuleStep
from ..._model.user_errors import is_from_user_code
from ..._runtime.pausing import Pausable
from ..._runtime.run import Run
from ..._successors.plain import PlainSpace, Problem
from .frontier import PathTest
from .graph import ROOT, Graph

_STEPS = frozenset([Step, RuleStep])
_END = ROOT  # of a node's moves, since none leads there
_UNEXPANDED, _NO_MOVES = 0, 1  # as a first move. The second is a goal's
_UNKNOWN, _FAILS, _FINISHES = 0, 1, 2  # verdicts: whether tight moves lead from a node to a goal
_MOST_SHARED = 4096
_NODES_AT_ONCE, _MOVES_AT_ONCE = 64, 4096


class PlainGraph(Graph):
    def __init__(self, problem: Problem, starts: Sequence[Any], run: Run) -> None:
        self._problem, self._progress, self._budget = problem, run.progress, run.budget
        self.has_whole_costs = problem.has_whole_costs
        self.has_heuristic = problem.heuristic is not None
        self.using = ("plain", "lower_bound") if self.has_heuristic else ("plain",)
        self.met_costs = False

        self._nodes: dict[Any, int] = {}  # by key
        self._states: list[Any] = [None]
        self._totals: list[Cost] = [0]
        self._bounds: list[Cost] = [0]  # the heuristic's, if there is one
        self._shared: dict[int, int] = {}  # equal totals and bounds are one object
        self._best_moves, self._first_moves = array("I", [0]), array("I", [_UNEXPANDED])
        self._verdicts = bytearray([_UNKNOWN])
        self._targets = array("I", [_END, _END])
        self._labels: list[Any] = []  # by move, up to the last that has one: its name, or its whole step
        self._goals: list[int] = []

        self._buckets: dict[Cost, list[int]] = {}  # by estimate
        self._estimates: list[Cost] = []  # a heap
        self._due: Iterator[int] = iter(())  # the rest of a bucket whose turn has come
        self._depths: dict[int, int] | None = None  # in tight moves, once a move was free
        self._goal_depth = 0
        self._sought: Cost = -1

        arrivals = [Step(start, cost=0) for start in starts]
        self._expand([ROOT], problem._replace(moves=lambda _: arrivals, is_goal=lambda _: False))
        self.met_free_move, self.met_costs = problem.has_free_moves, False
        run.progress.expanded -= 1  # the root

    @property
    def size(self) -> int:
        return len(self._nodes)

    @property
    def least(self) -> Cost:
        return self._estimates[0] if self._estimates else math.inf

    def expand(self, ceiling: Cost) -> bool:
        if self._expand(islice(self._in_order(ceiling), _NODES_AT_ONCE), self._problem):
            return True
        return bool(self._estimates) and self._estimates[0] <= ceiling

    def _in_order(self, ceiling: Cost) -> Iterator[int]:
        """Under a heuristic, the latest of equal estimates goes first: it is likely the nearest to a goal."""
        buckets, estimates = self._buckets, self._estimates
        yield from self._due
        while estimates and (least := estimates[0]) <= ceiling:
            if least > self.reached:
                self.reached = least
            if len(buckets[least]) == 1:
                yield buckets.pop(heappop(estimates))[0]
            elif self.has_heuristic:
                yield buckets[least].pop()
            else:
                self._due = iter(buckets.pop(heappop(estimates)))
                yield from self._due

    def _expand(self, nodes: Iterable[int], problem: Problem) -> bool:
        """False if there were none. This is the hot loop, so it calls nothing that it can do without."""
        moves_of, is_goal, gives_pairs = problem.moves, problem.is_goal, problem.gives_pairs
        key, bound = problem.key, problem.heuristic
        states, totals, bounds, verdicts = self._states, self._totals, self._bounds, self._verdicts
        best_moves, first_moves, targets = self._best_moves, self._first_moves, self._targets
        buckets, number, shared, infinity = self._buckets, self._nodes.setdefault, self._shared, math.inf
        has_labels = key is not None or problem.keeps_costs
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
                            left = checked_estimate(bound(after))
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
        self._progress.count(expanded, expanded * problem.expansion_price())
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
        self._verdicts[node] = _FINISHES if self._totals[node] <= self._sought else _FAILS

    def _look_for(self, total: Cost) -> None:
        self._sought, self.reached = total, max(total, self.reached)
        self._verdicts[:] = bytes(len(self._states))
        for goal in self._goals:
            self._judge_goal(goal)

    def _opens(self, node: int) -> bool:
        """Expand it, unless its estimate rules it out."""
        estimate = self._totals[node] + (self._bounds[node] if self.has_heuristic else 0)
        if estimate > with_rounding(self.reached):
            return False
        self._verdicts[node] = _UNKNOWN  # it was about a dearer way here
        return self._expand((node,), self._problem)

    def _keep_fewest_moves(self) -> Pausable[None]:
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
        self._depths, self._goal_depth = depths, depth

    def _finishes(self, node: int = ROOT) -> Pausable[bool]:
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

    def path_test(self) -> Pausable[PathTest]:
        yield from self._mark_first_path()
        total = self._left_after(0) if self._depths is None else self._goal_depth - 1
        return PathTest(_TightSpace(self._weighed_steps, self._problem), None, self._confirms, total)

    def _confirms(self, states: list[Any], _left: Any) -> bool:
        node = self._node_of(states[0])
        if node == ROOT or (self._depths is not None and node not in self._depths):
            return False
        for _ in () if self._verdicts[node] else self._finishes(node):
            self._budget.check()
        return self._verdicts[node] == _FINISHES

    def _node_of(self, state: Any) -> int:
        """The root, for a state that was never met."""
        key = self._problem.key
        return self._nodes.get(state if key is None else key(state), ROOT)

    def _weighed_steps(self, state: Any) -> list[tuple[Step, Any]]:
        """Differences of floats do not add up, so a move weighs the fall in what is left; or else 1."""
        node, totals = self._node_of(state), self._totals
        moves = self._tight_moves(node, state)
        if self._depths is not None:
            return [(step, 1) for step, _ in moves]
        left, sought = self._left_after(totals[node]), self._sought
        return [(step, left - self._left_after(totals[to])) for step, to in moves if totals[to] <= sought]

    def _left_after(self, total: Cost) -> int:
        """A whole number that falls as the total rises, and is 0 only at the goal's."""
        return 0 if total == self._sought else 1 + _in_order_as_int(self._sought) - _in_order_as_int(total)

    def _tight_moves(self, node: int, state: Any) -> list[tuple[Step, int]]:
        """In move order, with the nodes that they lead to. `state` is any that the node stands for."""
        first, targets, totals, depths = self._first_moves[node], self._targets, self._totals, self._depths
        kept = range(first, targets.index(_END, first))
        if kept and state != self._states[node]:  # it has the same key, but other moves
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


class _TightSpace(PlainSpace):
    """The moves that a graph kept, as a space for `Paths`."""

    def __init__(self, weighed_steps: Callable[[Any], list[tuple[Step, Any]]], problem: Problem) -> None:
        self._weighed_steps, self.key = weighed_steps, problem.key

    def steps_from(self, state: Any) -> list[Step]:
        return [step for step, _ in self._weighed_steps(state)]

    def _weighed(self, state: Any) -> list[tuple[Step, Any]]:
        return self._weighed_steps(state)


def graph_among(
    question: FunctionQuestion, keys: set[Any], run: Run, *, has_free_moves: bool, keeps_costs: bool
) -> PlainGraph:
    """Held to the states that another search found on its paths, and counted as no part of that search."""
    key_of = question.functions.key_of

    def steps(state: Any) -> list[Step]:
        return [step for step in question.steps(state) if key_of(step.state) in keys]

    problem = Problem(steps, steps, question.goal_test, key=question.functions.key)
    problem = problem._replace(has_free_moves=has_free_moves, keeps_costs=keeps_costs)
    return PlainGraph(problem, [start for start in question.starts if key_of(start) in keys], run.aside())


def _in_order_as_int(total: Cost) -> int:
    """The bits of floats that are not negative are in the order of their values."""
    return int.from_bytes(struct.pack(">d", min(total, sys.float_info.max)))


def checked_estimate(value: Any) -> Cost:
    if type(value) is not int and type(value) is not float:
        value = value.item() if hasattr(value, "item") else value
    return value if value > 0 else 0
