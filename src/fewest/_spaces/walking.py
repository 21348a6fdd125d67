"""A lone mover's puzzle, searched over the moves that matter: each is a shortest walk, and then an exit.

A walk changes nothing else, so a shortest solution walks the shortest way to each exit, and to the goal.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from .._analysis.cast import Cast, Walks
from .._analysis.games import GameAnalysis
from .._compile.walker import compile_symmetries, compile_walker, scratch_for
from .._kernels import walking as kernels
from .._kernels.arrays import Array
from .._model.game import Game
from .._model.goal import Goal
from .._model.question import COST_UNIT, Step, weight
from .._model.rule_question import RuleStep
from .._model.rules import Domains, Rule, Rules, State, rules_within
from .cells import CellSpace, cells_for
from .game import GameSpace
from .packed import PackedMoves, by_number
from .space import Finishes, Space
from .state_table import batch_length

_USUAL_BRANCHING = 12


class WalkPlan(NamedTuple):
    rules: Rules
    cast: Cast
    walks: Walks
    live: Domains  # no state outside them can reach a goal


class WalkSpace(CellSpace):
    goes_backward = False

    def __init__(
        self, plan: WalkPlan, goal: Goal, start: State, actions: Sequence[Rule], *, takes_any: bool
    ) -> None:
        """`actions` are symmetries that keep the goal."""
        self._rules, self._cast, self._walks, live = self._plan = plan
        assert self._cast.mover is not None
        rules, walks, self._takes_any = self._rules.rules, self._walks, takes_any
        kept = {
            number: rule for number in walks.exits if (rule := _kept_live(rules[number], live)) is not None
        }
        self._numbers, exits = list(kept), tuple(kept.values())
        analysis = GameAnalysis(Game.of(replace(self._rules, domains=live, rules=exits)))
        super().__init__(cells_for(analysis, start, self._cast.background), goal)

        # Where only the cost matters and walking is free, all places in the mover's region are as good.
        merges_regions = takes_any and not walks.cost and not walks.stops and walks.can_be_undone
        counts_moves = self._rules.has_free_moves and not (
            merges_regions and all(rule.cost for rule in exits)
        )
        self.cost_unit = COST_UNIT if counts_moves else 1
        weighed = [(rule, weight(rule.cost, counts_moves)) for rule in exits]
        weighed += [
            (Rule(((site, frozenset([self._cast.mover])),), (), ()), 0) for site in sorted(walks.stops)
        ]
        steps = {site: [onward for _, onward in each] for site, each in walks.steps.items()}
        step_weight = 0 if merges_regions else weight(walks.cost, counts_moves)
        self._walker = compile_walker(self.cells, self._cast.mover, steps, step_weight, weighed)
        self._symmetries = compile_symmetries(self.cells, self._cast, actions, merges_regions)
        self.is_symmetric = len(self._symmetries.atoms) > 1
        self.using += ("regions" if merges_regions else "walks", *["symmetry"] * self.is_symmetric)

    def goal_states(self, start: State, most: int) -> None:
        return None

    def backward(self, states: Array) -> Iterator[PackedMoves]:
        raise NotImplementedError("walks are searched forward")

    def forward(self, states: Array) -> Iterator[PackedMoves]:
        order = by_number if self._takes_any else partial(self._move_order, states)
        room = min(_USUAL_BRANCHING * len(states), batch_length(self.words)) + len(self._walker.exits)
        scratch, first = scratch_for(self.cells, 0), 0
        while first < len(states):
            parents, exits = np.empty((2, room), np.uint32)
            out = kernels.Output(
                np.empty((room, self.words), np.uint64), parents, exits, np.empty(room, np.int64)
            )
            first, count = kernels.expand(self._walker, states, first, scratch, out)
            moves = PackedMoves(
                out.states[:count], parents[:count], exits[:count], None, out.weights[:count], order
            )
            if self._walks.stops:  # a walk alone is a move only if it ends the solution
                is_exit = moves.numbers < len(self._numbers)
                moves = moves.where(is_exit | (self.is_goal(moves.states) & (moves.costs > 0)))
            yield moves

    def canonical(self, states: Array) -> Array:
        if not self.is_symmetric and not self._symmetries.merges_regions:
            return states
        out, scratch = np.empty_like(states), scratch_for(self.cells, len(self._symmetries.atoms))
        kernels.canonicalize(self._walker, self._symmetries, states, scratch, out)
        return out

    def steps(self, start: State, labels: Sequence[int]) -> list[Step]:
        steps, state = list[Step](), start
        for label in labels:
            for rule in map(self._rules.rules.__getitem__, *self._spelled_out(state, [label])):
                steps.append(RuleStep(rule, state, rule.apply(state), rule.cost))
                state = steps[-1].state
        return steps

    def move_by_move(self, finishes: Finishes) -> tuple[Space, Finishes]:
        """A state anywhere on a walk finishes if it is a goal, or if one of its moves here does."""
        live = self._plan.live
        rules = replace(self._rules, domains=live, rules=rules_within(self._rules.rules, live))
        single = GameSpace(GameAnalysis(Game.of(rules)), self.goal, self.cells)

        def finishes_too(states: Array, left: Array) -> Array:
            found = self.is_goal(states) & (left == 0)
            for moves in self.forward(states):
                rest = left[moves.parents] - moves.costs
                found[moves.parents[(rest >= 0) & finishes(self.canonical(moves.states), rest)]] = True
            return np.asarray(found)

        return single, finishes_too

    def _move_order(self, parents: Array, moves: PackedMoves) -> Array:
        """By their real moves. None is the beginning of another, since each ends in an exit or a goal."""
        keys = []
        for parent in dict.fromkeys(moves.parents.tolist()):
            labels = moves.numbers[moves.parents == parent].tolist()
            keys += [(parent, each) for each in self._spelled_out(self.unpack(parents[[parent]])[0], labels)]
        return np.array(sorted(range(len(keys)), key=keys.__getitem__))

    def _spelled_out(self, state: State, labels: list[int]) -> list[list[int]]:
        """The rules of each move. Breadth first in move order finds the first of the shortest walks."""
        sites = self._walker.exits["site"][labels].tolist()
        walks, wanted = {state.index(self._cast.mover): list[int]()}, set(sites)
        for site in (queue := list(walks)):
            wanted.discard(site)
            for rule, onward in self._walks.steps.get(site, ()) if wanted else ():
                if onward not in walks and state[onward] == self._cast.background:
                    walks[onward] = [*walks[site], rule]
                    queue.append(onward)
        return [
            walks[site] + self._numbers[label : label + 1] for site, label in zip(sites, labels, strict=True)
        ]


def _kept_live(rule: Rule, live: Domains) -> Rule | None:
    if rule.carries:
        return rule.within(live)
    is_possible = all(not allowed.isdisjoint(live[site]) for site, allowed in rule.guard)
    return rule if is_possible and all(symbol in live[site] for site, symbol in rule.writes) else None
