"""Macro moves for a lone mover, as in Sokoban: a shortest walk, and then an *exit*, any move but a step.

A walk changes nothing else, so a shortest solution walks the shortest way to each exit, and to the goal.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from .._analysis.analysis import Analysis
from .._analysis.games import GameAnalysis
from .._analysis.piece_moves import atoms_of_goals
from .._analysis.reversal import reversed_rules
from .._analysis.roles import Roles, Walks
from .._encoding import corrals as corral_arrays
from .._encoding.piece_list import PieceList
from .._encoding.regions import compile_images, compile_regions, gates_of
from .._encoding.walker import compile_walker, scratch_for
from .._model.game import Game
from .._model.goal import Goal
from .._model.guards import State
from .._model.question import COST_UNIT, weight
from .._model.rule_question import RulePath
from .._model.rules import Domains, Rule, Rules, rules_within
from .._native import corrals, regions
from .._native import walking as kernels
from .._native.arrays import Array
from .._native.jit import fixed
from .._runtime import thresholds
from .cells import CellSpace, cells_for
from .game import GameSpace
from .packed import PackedMoves, batch_length, by_number
from .space import Finishes, Space

_USUAL_BRANCHING = 20


class MacroPlan(NamedTuple):
    analysis: Analysis
    roles: Roles
    walks: Walks
    live: Domains  # no state outside them can reach a goal


class _Walker(NamedTuple):
    arrays: kernels.Walker
    checked: kernels.Walker  # the same, for kernels only
    exit_sites: Array


class MacroSpace(CellSpace):
    _bare_move_price = thresholds.MACRO_MOVE

    def __init__(
        self, plan: MacroPlan, goal: Goal, start: State, actions: Sequence[Rule], *, takes_any: bool
    ) -> None:
        """`actions` are symmetries that keep the goal."""
        analysis, roles, walks, live = self._plan = plan
        assert roles.mover is not None
        self._rules, self._walks, self._mover, self._takes_any = analysis.rules, walks, roles.mover, takes_any
        kept = {number: _kept_live(self._rules.rules[number], live) for number in walks.exits}
        self._numbers = [number for number, rule in kept.items() if rule]
        self._exits = replace(self._rules, domains=live, rules=tuple(filter(None, kept.values())))
        super().__init__(cells_for(GameAnalysis(Game.of(self._exits)), start, roles.background), goal)

        # Where only the cost matters and walking is free, all places in the mover's region are as good.
        gates = gates_of(walks, live, roles.background, roles.mover)
        is_free = takes_any and not walks.cost and not walks.stops
        self._merges_regions = is_free and len(gates) <= regions.MOST_GATES and walks.can_be_undone
        needs_no_tie_break = self._merges_regions and all(rule.cost for rule in self._exits.rules)
        self.cost_unit = COST_UNIT if self._rules.has_free_moves and not needs_no_tie_break else 1
        self._forward, self._start = self._walker(self._exits), start
        self._has_corrals = is_free and walks.can_be_undone

        self._images, self.group_order = None, 1
        if self._merges_regions or len(actions) > 1:
            merged = compile_regions(self.cells, walks, gates if self._merges_regions else None)
            images = compile_images(self.cells, roles.mover, merged, actions)
            self._images, self.group_order = fixed(images), len(images.atoms)
        self.using += ("regions" if self._merges_regions else "walks", *["symmetry"] * (self.group_order > 1))
        if self._has_corrals:
            self.using += ("corrals",)
            self.pruning_price = thresholds.CORRAL_SITE * len(self.cells.changing)

    @property
    def goes_backward(self) -> bool:
        return self._backward is not None

    def goal_states(self, start: State, most: int) -> Array | None:
        states = self._plan.analysis.goal_states(self.goal, start, most)
        return None if states is None else self.pack_possible(states)

    def backward(self, states: Array) -> Iterator[PackedMoves]:
        assert self._backward is not None
        return self._expand(self._backward, states)

    def forward(self, states: Array) -> Iterator[PackedMoves]:
        for moves in self._expand(self._forward, states):
            moves.order = by_number if self._takes_any else partial(self._move_order, states)
            if self._walks.stops:  # a walk alone is a move only if it ends the solution
                is_exit = moves.numbers < len(self._numbers)
                moves = moves.where(is_exit | (self.is_goal(moves.states) & (moves.costs > 0)))
            yield moves

    def promising(self, states: Array) -> Iterator[PackedMoves]:
        for moves in self.forward(states):
            yield moves.where(self._are_doors(states, moves)) if self._has_corrals else moves

    def canonical(self, states: Array) -> Array:
        if self._images is None:
            return states
        out, board = np.empty_like(states), self.cells.board
        scratch = regions.Scratch(
            board(), board(), np.empty(self.group_order, np.uint64), np.empty(self.words, np.uint64)
        )
        regions.canonicalize(self._images, states, scratch, out)
        return out

    def steps(self, start: State, labels: Sequence[int]) -> RulePath:
        rules, state = list[Rule](), list(start)
        for label in labels:
            for rule in map(self._rules.rules.__getitem__, *self._spelled_out(state, [label])):
                rules.append(rule)
                for site, symbol in rule.changes(state).items():
                    state[site] = symbol
        return RulePath(start, rules)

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

    def _are_doors(self, states: Array, moves: PackedMoves) -> Array:
        marks = np.empty(len(moves.states), bool)
        scratch = corral_arrays.scratch_for(self.cells, len(self._forward.exit_sites))
        corrals.mark_doors(self._corrals, states, moves.parents, moves.numbers, scratch, marks)
        return marks

    @cached_property
    def _corrals(self) -> corrals.Corrals:
        structure = self._plan.analysis.structure
        finished = atoms_of_goals(self.goal, structure, structure.census(self._start))
        return fixed(
            corral_arrays.compile_corrals(self.cells, self._forward.arrays, self._exits.rules, finished)
        )

    @cached_property
    def _backward(self) -> _Walker | None:
        """Only between regions, where a move is one exit, undone from wherever the mover can walk to."""
        if not self._merges_regions or any(rule.cost != 1 for rule in self._exits.rules):
            return None
        if (undone := reversed_rules(self._exits)) is None:
            return None
        is_listed = isinstance(self.packing, PieceList)
        may_overflow = is_listed and GameAnalysis(Game.of(undone)).may_add_pieces(self.cells.background)
        return None if may_overflow else self._walker(undone)

    def _walker(self, exits: Rules) -> _Walker:
        counts_moves = self.cost_unit > 1
        weighed = [(rule, weight(rule.cost, counts_moves)) for rule in exits.rules]
        weighed += [
            (Rule(((site, frozenset([self._mover])),), (), ()), 0) for site in sorted(self._walks.stops)
        ]
        steps = {site: [onward for _, onward in each] for site, each in self._walks.steps.items()}
        step_weight = 0 if self._merges_regions else weight(self._walks.cost, counts_moves)
        walker = compile_walker(self.cells, self._mover, steps, step_weight, weighed)
        return _Walker(walker, fixed(walker), walker.exits["site"])

    def _expand(self, walker: _Walker, states: Array) -> Iterator[PackedMoves]:
        room = min(_USUAL_BRANCHING * len(states), batch_length(self.words)) + len(walker.exit_sites)
        scratch, first = scratch_for(self.cells), 0
        while first < len(states):
            (parents, exits), weights = np.empty((2, room), np.uint32), np.empty(room, np.int64)
            out = kernels.Output(np.empty((room, self.words), np.uint64), parents, exits, weights)
            first, count = kernels.expand(walker.checked, states, first, scratch, out)
            yield PackedMoves(out.states[:count], parents[:count], exits[:count], own_costs=weights[:count])

    def _move_order(self, parents: Array, moves: PackedMoves) -> Array:
        """By their real moves. None is the beginning of another, since each ends in an exit or a goal."""
        keys = []
        for parent in dict.fromkeys(moves.parents.tolist()):
            labels = moves.numbers[moves.parents == parent].tolist()
            keys += [(parent, each) for each in self._spelled_out(self.unpack(parents[[parent]])[0], labels)]
        return np.array(sorted(range(len(keys)), key=keys.__getitem__))

    def _spelled_out(self, state: Sequence[int], labels: list[int]) -> list[list[int]]:
        """The rules of each move. Breadth first in move order finds the first of the shortest walks."""
        sites = self._forward.exit_sites[labels].tolist()
        origin, wanted = state.index(self._mover), set(sites)
        arrivals = {origin: (origin, -1)}  # from which site, and by which rule
        for site in (queue := [origin]):
            wanted.discard(site)
            for rule, onward in self._walks.steps.get(site, ()) if wanted else ():
                if onward not in arrivals and state[onward] == self.cells.background:
                    arrivals[onward] = site, rule
                    queue.append(onward)

        def walk_to(site: int) -> list[int]:
            walk = []
            while site != origin:
                site, rule = arrivals[site]
                walk.append(rule)
            return walk[::-1]

        return [
            walk_to(site) + self._numbers[label : label + 1]
            for site, label in zip(sites, labels, strict=True)
        ]


def _kept_live(rule: Rule, live: Domains) -> Rule | None:
    if rule.carries:
        return rule.within(live)
    is_possible = all(not allowed.isdisjoint(live[site]) for site, allowed in rule.guard)
    return rule if is_possible and all(symbol in live[site] for site, symbol in rule.writes) else None
