"""Each piece's distance, on one level, from the places where a goal may have it. Their sum is a heuristic.

A *journey* is one thing that an action may do to one piece. Every piece that a move takes off a site has
one, and no two have the same end. So a move lowers the sum by at most its weight for each such piece.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import U8, U64, Array, U8x2
from .jit import i64, inline, short_loop, u64
from .level_board import NO_SYMBOL, Board, field_in, first_field, site_under
from .level_moves import DEAD, LevelRules

#: A piece that may vanish ends on the outside.
JOURNEY = np.dtype([(name, "u4") for name in ["action", "site", "code", "end", "end_code", "is_open"]])


class Journeys(NamedTuple):
    each: Annotated[Array, JOURNEY, 1]  # every thread has its own, for `is_open`
    is_astray: U8x2  # [site, symbol]: the piece is counted, and no goal has it there
    is_counted: U8  # [code]
    together: int  # the most counted pieces that one move takes along


@inline
def _could_fit(rules: LevelRules, action: int, board: Board) -> bool:
    """Whether each test takes some piece that could stand on its site."""
    stencils = rules.stencils
    placed = stencils.placed[action]
    for index in range(placed.first_test, placed.first_tie):
        test = stencils.links[index]
        held = board.cells[site_under(stencils, placed, test.term, 0, 0)]
        could = stencils.tables[test.table + held]
        for code in range(stencils.spelled.shape[1]):
            symbol = stencils.spelled[held, code]
            could |= symbol != NO_SYMBOL and stencils.tables[test.table + symbol]
        if not could:
            return False
    return True


@inline
def share_out(rules: LevelRules, journeys: Journeys, board: Board) -> None:
    """Fill in the board's shares, by Bellman-Ford. A piece that cannot stand on a site is dead."""
    spelled, shares = rules.stencils.spelled, board.shares
    codes = spelled.shape[1]
    for site in range(len(board.cells) - 1):
        for code in range(codes):
            symbol = spelled[board.cells[site], code]
            shares[site * codes + code] = (
                DEAD if symbol == NO_SYMBOL or journeys.is_astray[site, symbol] else 0
            )
    for index in range(len(journeys.each)):
        journey = journeys.each[index]
        is_possible = spelled[board.cells[journey.site], journey.code] != NO_SYMBOL
        journey.is_open = is_possible and _could_fit(rules, journey.action, board)
    has_fallen = True
    while has_fallen:
        has_fallen = False
        for index in range(len(journeys.each)):
            journey = journeys.each[index]
            here = journey.site * codes + journey.code
            distance = shares[journey.end * codes + journey.end_code] + rules.actions[journey.action].weight
            if journey.is_open and distance < shares[here]:
                shares[here], has_fallen = distance, True


@inline
def summed_shares(rules: LevelRules, states: U64, first: int, board: Board) -> int:
    """Of the state that begins at `states[first]`, or DEAD."""
    stencils, total = rules.stencils, i64(0)
    for word in range(board.now[0].words):
        short_loop()
        fields = states[u64(first + word)]
        while fields:
            site, rest = first_field(stencils, board, word, fields)
            key = site * u64(stencils.spelled.shape[1]) + field_in(stencils, board, site, fields)
            total, fields = min(DEAD, total + board.shares[key]), rest
    return total
