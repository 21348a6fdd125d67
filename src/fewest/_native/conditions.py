"""Conditions on a whole position. Each is some clauses, and a clause says how many of its guards hold."""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import U8, U32, Array, Bools, States
from .cells import Board, GroundRules, Index, Layout, clear, holds, spread
from .jit import inline, kernel, short_loop, u64

CLAUSE = np.dtype([("least", "u4"), ("most", "u4"), ("condition", "u4")])


class Conditions(NamedTuple):
    guards: GroundRules
    anchored: Index  # each guard is listed under the pieces on one of its sites, or else under the outside
    clause_of: U32  # [guard]
    clauses: Annotated[Array, CLAUSE, 1]
    length: int


class Verdicts(NamedTuple):
    tallies: U32  # [clause]
    holding: U8  # [condition]


@inline
def judge(conditions: Conditions, pieces: U32, cells: U32, verdicts: Verdicts) -> bool:
    """Fill in which conditions hold, and return whether any does."""
    anchored, tallies = conditions.anchored, verdicts.tallies
    for clause in range(len(conditions.clauses)):
        short_loop()
        tallies[clause] = 0
    for index in range(len(pieces)):
        atom = u64(pieces[index])
        for member in range(anchored.first[atom], anchored.first[atom + u64(1)]):
            guard = u64(anchored.members[member])
            tallies[conditions.clause_of[guard]] += holds(conditions.guards, guard, cells)

    for condition in range(conditions.length):
        short_loop()
        verdicts.holding[condition] = 1
    failed = 0
    for index in range(len(conditions.clauses)):
        clause = conditions.clauses[index]
        if not clause.least <= tallies[index] <= clause.most:
            failed += verdicts.holding[clause.condition]
            verdicts.holding[clause.condition] = 0
    return failed < conditions.length


@kernel
def mark_holding(
    layout: Layout, conditions: Conditions, states: States, board: Board, verdicts: Verdicts, out: Bools
) -> None:
    """Whether any of the conditions holds in each state."""
    for index in range(len(states)):
        pieces = spread(layout, states[index], board)
        out[index] = judge(conditions, board.pieces[:pieces], board.cells, verdicts)
        clear(layout, board, pieces)
