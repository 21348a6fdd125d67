"""The trees that IDA* searches: of packed states for any rules, and of positions for a group."""

from __future__ import annotations

from abc import ABC, abstractmethod
from copy import copy
from operator import and_
from typing import Any

import numpy as np

from ..._analysis.move_pruning import MovePruner
from ..._heuristics.classes.heuristic import ClassHeuristic
from ..._heuristics.forms import group_totals
from ..._heuristics.maximum import Maximum
from ..._native import group_search, rule_search
from ..._native.arrays import Array
from ..._native.group_search import AT_THE_BACK, SOURCE
from ..._native.heuristics import PLACE
from ..._native.idastar import BATCH, FORBIDDEN, LEVEL, NEVER, NODE, Histories, Tickets, Trail
from ..._runtime import thresholds
from ..._runtime.budget import Budget
from ..._successors.rules import RuleSpace

_WORTH_RESERVING = 1 << 24  # bytes


class Tree(ABC):
    keeps_order = True  # the solution that it finds below a ticket is the first there
    move_price: float

    def __init__(self, space: RuleSpace, budget: Budget) -> None:
        self._space, self._budget = space, budget
        self._width = BATCH + len(space.program.costs)

    @abstractmethod
    def stack(self, root: Array, trail: Trail) -> Any:
        """All that one thread needs to search below a packed state."""

    @abstractmethod
    def search(self, stack: Any, tickets: Tickets) -> tuple[int, int, int]:
        """As `descend`."""

    def in_order(self) -> Tree:
        return self

    def moves(self, path: list[int]) -> list[int]:
        return path

    def next_bound(self, root: Array, bound: int, overshoot: int) -> int:
        return bound + overshoot

    def trail(self, bound: int, most_depth: int, most_found: int) -> Trail:
        depths = min(bound // int(self._space.program.costs.min(initial=NEVER)), most_depth) + 2
        nodes = self._empty((depths, self._width), NODE)
        nodes[0, 0] = bound, 0, len(self._space.program.costs), 0, False
        return Trail(nodes, np.zeros(depths, LEVEL), self._empty((most_found, depths), np.uint32))

    def _empty(self, shape: tuple[int, ...], kind: Any) -> Array:
        if (size := np.prod(shape, dtype=float) * np.dtype(kind).itemsize) > _WORTH_RESERVING:
            self._budget.reserve(size)
        return np.empty(shape, kind)


class RuleTree(Tree):
    def __init__(self, space: RuleSpace, heuristic: Maximum, pruner: MovePruner, budget: Budget) -> None:
        super().__init__(space, budget)
        self._heuristic, program = heuristic, space.program
        self.move_price = thresholds.TREE_MOVE + thresholds.TREE_LOOKUP * len(heuristic.terms.lookups.payers)
        successors, later_guards = program.successors, program.machine.guards
        if pruner.legal_after is not None:
            successors = program.by_rule([*map(and_, program.analysis.useful_successors, pruner.legal_after)])
            later_guards = later_guards._replace(first_probe=np.zeros_like(later_guards.first_probe))
        self._problem = rule_search.Problem(
            program.machine,
            program.costs,
            successors,
            later_guards,
            pruner.histories,
            program.goal_test(space.goal),
            heuristic.terms,
        )

    def stack(self, root: Array, trail: Trail) -> rule_search.Stack:
        problem, lookups, slots = self._problem, self._problem.terms.lookups, trail.nodes.shape
        stack = rule_search.Stack(
            trail=trail,
            states=self._empty((*slots, len(root)), np.uint64),
            places=self._empty((*slots, len(lookups.tables)), PLACE),
            totals=self._empty((*slots, len(lookups.payers)), np.int64),
            tries=np.empty(self._width, rule_search.TRY),
            changes=np.empty((len(lookups.payers), self._width), rule_search.CHANGE),
            alive=np.empty(self._width, np.uint32),
            rules=np.empty(self._width, np.uint32),
            symbols=np.empty(len(problem.terms.adjacencies.fields), np.uint32),
            patterns=np.empty(len(problem.goal.required), np.uint32),
        )
        places = self._heuristic.places(root)
        stack.states[0, 0], stack.places[0, :1] = root, places
        stack.totals[0, :1] = group_totals(lookups, places)
        return stack

    def search(self, stack: rule_search.Stack, tickets: Tickets) -> tuple[int, int, int]:
        return rule_search.deepen_by_rules(self._problem, stack, tickets)


class GroupTree(Tree):
    def __init__(
        self, space: RuleSpace, classes: ClassHeuristic, histories: Histories, budget: Budget
    ) -> None:
        super().__init__(space, budget)
        self._classes, facelets, colours = (
            classes,
            classes.group.facelets,
            classes.group.colours.astype(np.uint8),
        )
        self.move_price = thresholds.GROUP_MOVE
        images = facelets.moves[:, facelets.homes]
        sources = np.empty(images.shape, SOURCE)
        sources["piece"], sources["turns"] = facelets.piece_of[images], facelets.twist_of[images]
        allowed = histories.following[:, histories.choice_of] != FORBIDDEN  # [history, rule]
        opens = histories.opening != FORBIDDEN
        pairs = allowed[np.where(opens, histories.opening, 0)] & opens[:, None]  # [rule, the next]
        self._openings = int(_as_sets(opens[None])[0])
        self._problem = group_search.Problem(
            moves=facelets.moves.astype(np.uint8),
            sources=sources,
            turned=facelets.turned.astype(np.uint8),
            colours=colours,
            solved=colours[facelets.homes],
            histories=histories,
            after=_as_sets(allowed),
            before=_as_sets(pairs.T),
            table=classes.table,
            plain_views=classes.plain_views,
            seen=classes.seen,
            grows_back=classes.group.can_be_inverted,
        )
        self.keeps_order = not classes.group.can_be_inverted

    def stack(self, root: Array, trail: Trail) -> group_search.Stack:
        position = self._position(root)
        stack = group_search.Stack(
            trail=trail,
            positions=self._empty((*trail.nodes.shape, len(position)), np.uint8),
            ends=self._empty(trail.nodes.shape, group_search.ENDS),
            tries=np.empty(self._width, group_search.TRY),
            tried=np.empty((self._width, len(position)), np.uint8),
            alive=np.empty(self._width, np.uint32),
        )
        first_moves = self._openings if trail.nodes[0, 0]["left"] else 0
        stack.positions[0, 0], stack.ends[0, 0] = position, (first_moves, 0, self._openings)
        return stack

    def search(self, stack: group_search.Stack, tickets: Tickets) -> tuple[int, int, int]:
        return group_search.deepen_in_group(self._problem, stack, tickets)

    def in_order(self) -> Tree:
        ordered = copy(self)
        ordered._problem, ordered.keeps_order = self._problem._replace(grows_back=False), True
        return ordered

    def moves(self, path: list[int]) -> list[int]:
        front = [rule for rule in path if rule < AT_THE_BACK]
        return front + [rule - AT_THE_BACK for rule in reversed(path) if rule >= AT_THE_BACK]

    def next_bound(self, root: Array, bound: int, overshoot: int) -> int:
        return bound + (2 if self._classes.group.parity(self._position(root)) == bound % 2 else 1)

    def _position(self, root: Array) -> Array:
        position = self._classes.position(root)
        assert position is not None, "the table covers the start, and so all that moves reach"
        return position


def _as_sets(members: Array) -> Array:
    """A word for each row, with a bit for each column."""
    return np.asarray((members.astype(np.uint64) << np.arange(members.shape[1], dtype=np.uint64)).sum(axis=1))


def tree_for(space: RuleSpace, heuristic: Maximum, pruner: MovePruner, budget: Budget) -> Tree:
    match heuristic.members:
        case [ClassHeuristic() as classes]:
            return GroupTree(space, classes, pruner.histories, budget)
    return RuleTree(space, heuristic, pruner, budget)
