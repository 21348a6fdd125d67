"""The moves of a ranked space: for each row, where each rule takes it and what that does to its columns."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..._analysis.analysis import Analysis
from ..._encoding.ranking import Ranking, Shuffles, Split
from ..._encoding.state_set import StateSet
from ..._model.guards import State
from ..._native.arrays import Array
from ..._runtime.run import Run
from ..._successors.rules import RuleSpace
from ..state_table import StateTable
from .in_memory import new_layers

_BYTES_PER_MOVE = 64  # while they are being worked out


class RowGraph(NamedTuple):
    """One entry for each move in each of the first four arrays, in order of row."""

    rows: Array
    rules: Array
    targets: Array
    shuffles: Array
    maps: Array  # [shuffle, column] -> column

    def taking(self, moves: Array) -> RowGraph:
        return RowGraph(
            self.rows[moves], self.rules[moves], self.targets[moves], self.shuffles[moves], self.maps
        )


def rank_rows(
    analysis: Analysis, split: Split, seeds: list[State], run: Run
) -> tuple[Ranking, RowGraph] | None:
    """Rank every state from which the rules lead to a seed. None if the rows' moves cannot be reversed."""
    space = RuleSpace(Analysis(split.rows.rules(analysis.rules, keep_avoid=True)))
    if not space.goes_backward:
        return None
    layers = new_layers(space, space.pack(map(split.rows.state, seeds)), run.aside(), backward=True)
    layers.grow_to(None)
    ranking = Ranking.of(analysis.rules, split, StateSet(layers.states()))
    rows, numbers, targets = _moves_among(space, ranking.rows.states, run)

    shuffles, shuffle_of = Shuffles(ranking, split), np.zeros(len(rows), np.int32)
    by_rule = np.argsort(numbers.astype(np.uint16), kind="stable")
    moves_of_each = np.split(by_rule, np.bincount(numbers).cumsum()[:-1])
    for rule, moves in zip(analysis.rules.rules, moves_of_each, strict=False):
        run.budget.check()
        if len(moves):
            shuffle_of[moves] = shuffles.numbers(rule, rows[moves])
    return ranking, RowGraph(rows, numbers, targets, shuffle_of, np.array(shuffles.maps))


def _moves_among(space: RuleSpace, rows: Array, run: Run) -> Array:
    """Three arrays: the row, the rule and the target of each move that stays among the rows."""
    numbering = StateTable(space.words, run)
    numbering.assign(rows, np.arange(len(rows)))
    found = [np.empty((3, 0), np.int32)]
    for moves in space.forward(rows):
        run.budget.reserve(_BYTES_PER_MOVE * sum(each.shape[1] for each in found))
        run.budget.check()
        targets = numbering.numbers(moves.states)
        found.append(np.array([moves.parents, moves.numbers, targets], np.int32)[:, targets >= 0])
    return np.concatenate(found, axis=1)
