"""Many questions under the same rules: one table for those that share a goal, one kernel for the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from .._derive.narrowing import is_within, narrowed
from .._derive.packing import Array
from .._derive.pieces import structure_of
from .._model.goal import Goal
from .._model.puzzle import Step
from .._model.rule_puzzle import RuleQuestion
from .._model.rules import State
from .budget import OutOfMemoryError
from .layers import HashedLayers
from .outcome import Outcome, Solutions, beyond, unreachable
from .pairs import TOO_LARGE, solve_pairs
from .paths import Paths, TunedSolutions
from .ranked import rank_count
from .solver import Solver, disproof
from .space import RuleSpace
from .tabulate import rule_table

_Table = tuple[Callable[[Array], Array], int, bool]  # a look-up, its depth, and whether it is complete
_WORTH_A_TABLE = 16  # questions
_STATES_PER_QUESTION = 2_000  # about what a search of its own would visit
_RANKS_PER_QUESTION = 100_000


class Batch:
    """Settles in bulk what it can. The caller asks the solver about the rest."""

    def __init__(
        self, questions: dict[int, RuleQuestion], solver: Solver, settled: dict[int, Outcome]
    ) -> None:
        self._solver, self._budget, self._limit = solver, solver.budget, solver.options.max_moves
        self._questions, self._settled = questions, settled
        self._starts: dict[int, Any] = {index: question.start for index, question in questions.items()}
        self._rules = narrowed(next(iter(questions.values())).rules, self._starts.values())

    def settle(self) -> None:
        method = self._solver.options.method
        for goal, indices in self._by_goal():
            if method == "table" or (method == "auto" and len(indices) >= _WORTH_A_TABLE):
                hopeful = [index for index in indices if not self._is_disproved(index)]
                with suppress(OutOfMemoryError):
                    self._by_table(goal, hopeful, is_forced=method == "table")
        self._by_pairs()

    def _by_goal(self) -> Iterator[tuple[Goal, list[int]]]:
        groups: dict[Goal | None, list[int]] = {}
        for index, question in self._questions.items():
            groups.setdefault(question.goal, []).append(index)
        for goal, indices in groups.items():
            assert goal is not None
            by_pieces: dict[object, list[int]] = {}  # an open goal is written out for one set of pieces
            for index in indices:
                pieces = goal.patterns and structure_of(self._rules).conserved_census(self._starts[index])
                by_pieces.setdefault(pieces, []).append(index)
            yield from ((goal, some) for some in by_pieces.values())

    def _is_disproved(self, index: int) -> bool:
        if (verdict := disproof(self._questions[index], self._rules)) is not None:
            self._settled[index] = verdict
        return verdict is not None

    def _by_table(self, goal: Goal, indices: list[int], is_forced: bool) -> None:
        space, starts = RuleSpace(self._rules, goal), [self._starts[index] for index in indices]
        if not indices or space.backward is None or (goals := space.goal_states(starts[0])) is None:
            return
        packed = space.pack(starts)
        distances_of, depth, is_complete = self._table(space, goals, packed, is_forced)
        distances = distances_of(packed)
        paths = Paths(space, lambda states, left: distances_of(states) == left, self._budget)
        firsts = paths.first_paths(packed, distances.clip(0))
        for index, start, distance, first in zip(indices, starts, distances.tolist(), firsts, strict=True):
            if distance >= 0:
                self._settled[index] = TunedSolutions(paths, start, distance, first)
            elif is_complete:
                self._settled[index] = unreachable()
            elif depth == self._limit:
                self._settled[index] = beyond(depth)

    def _table(self, space: RuleSpace, goals: Array, starts: Array, is_forced: bool) -> _Table:
        """Search back as far as the starts repay."""
        assert space.backward is not None
        layers = HashedLayers(space, space.backward, goals, self._budget)
        while len(starts := starts[layers.depths(starts) < 0]) and not layers.is_finished(self._limit):
            if is_forced or layers.next_total < _STATES_PER_QUESTION * len(starts):
                layers.grow()
                continue
            ranks = rank_count(self._rules, space.unpack(goals[:1])[0])
            if ranks is not None and ranks < min(_RANKS_PER_QUESTION * len(starts), self._budget.room() // 2):
                return self._whole_table(space, goals)
            break
        return layers.depths, layers.depth, not layers.sizes[-1]

    def _whole_table(self, space: RuleSpace, goals: Array) -> _Table:
        table = rule_table(self._rules, space.unpack(goals), self._limit, self._budget)
        unpack = space.packing.unpack_array
        return lambda states: table.distances(unpack(states)), len(table.layers) - 1, table.is_complete

    def _by_pairs(self) -> None:
        space, rules = RuleSpace(self._rules), self._rules
        ends: dict[int, tuple[State, State]] = {}
        for index, question in self._questions.items():
            if index not in self._settled and (goal := question.goal_state) is not None:
                is_plain = is_within(goal, rules.domains) and not (rules.avoid and self._is_disproved(index))
                if is_plain:
                    ends[index] = self._starts[index], goal
        packed = space.pack(state for pair in ends.values() for state in pair).reshape(-1, 2, space.words)
        lengths, paths = solve_pairs(space, packed, self._limit, self._budget, with_paths=True)
        for index, length, path in zip(ends, lengths.tolist(), paths, strict=True):
            if length >= 0:
                self._settled[index] = _FirstOnly(space, self._questions[index], path[:length], self._solver)
            elif not self._is_disproved(index) and length != TOO_LARGE:
                self._settled[index] = unreachable() if self._limit is None else beyond(self._limit)


class _FirstOnly(Solutions):
    """The kernel keeps only the first path; the others take a search of their own."""

    def __init__(self, space: RuleSpace, question: RuleQuestion, first: Array, solver: Solver) -> None:
        self._space, self._question, self._first, self._solver = space, question, first, solver

    def first(self) -> list[Step]:
        return self._space.steps(self._question.start or (), self._first.tolist())

    def every(self) -> Iterator[list[Step]]:
        return self._searched().every()

    def count(self) -> int:
        return self._searched().count()

    def _searched(self) -> Solutions:
        outcome = self._solver.solve(self._question)
        assert isinstance(outcome, Solutions)
        return outcome


def within_moves(question: RuleQuestion, boards: Array, solver: Solver) -> Array:
    """Whether the solver's limit of moves is enough, for rows of symbols that alternate start and goal."""
    space = RuleSpace(question.rules)
    packed = space.packing.pack_array(boards).reshape(-1, 2, space.words)
    lengths, _ = solve_pairs(space, packed, solver.options.max_moves, solver.budget, with_paths=False)
    enough = lengths >= 0
    for row in np.flatnonzero(lengths == TOO_LARGE):
        start, goal = map(tuple, boards[2 * row : 2 * row + 2].tolist())
        case = replace(question, start=start, goal=Goal((goal,)))
        enough[row] = isinstance(solver.solve(case), Solutions)
    return np.asarray(enough)
