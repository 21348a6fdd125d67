"""The moves from a level's board, each with its consequences. `_model/game.py` has their meaning."""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple

import numpy as np

from .arrays import I64, U8, U16, U32, U64, Array
from .jit import i64, inline, short_loop, u64
from .level_board import (
    AVOIDED,
    CHANGE,
    CONSEQUENCES,
    NO_SYMBOL,
    Board,
    Run,
    Stencils,
    add_change,
    fits,
    flip,
    list_changes,
    list_pieces,
    listing,
    site_under,
)

GAVE_UP = -1  # the rules did not settle soon, or there were too many moves
_NO_MOVE = -2
DEAD = 1 << 60  # the distance of a piece that can never get where a goal may have it
_MOST_ROUNDS = 1000

#: Action n is placed stencil n. `everywhere` is its consequence, or -1. `run_code` is -1 to write nothing.
_ACTION_FIELDS = "weight when everywhere run_table left_run right_run run_code name landing"
ACTION = np.dtype([(name, "i8") for name in _ACTION_FIELDS.split()])
CLAUSE = np.dtype([("least", "i4"), ("most", "i4"), ("condition", "i4")])
MOVE = np.dtype([("action", "u4"), ("length", "u4"), ("distances", "i8")])


class LevelRules(NamedTuple):
    stencils: Stencils
    actions: Annotated[Array, ACTION, 1]
    clauses: Annotated[Array, CLAUSE, 1]
    first_clause: I64  # [list], and one past the end
    first_condition: I64  # the same. The condition after the last always holds
    after: int  # so many consequences follow every move, and come first


class Moves(NamedTuple):
    """Those of one state, and all that is needed to make them."""

    made: Annotated[Array, MOVE, 1]
    states: U64  # end to end
    pieces: U16
    later_pieces: U16
    tallies: U32  # [clause]
    holding: U8  # [condition]
    touched: Annotated[
        Array, CHANGE, 1
    ]  # the sites that a move has written so far, with their earlier symbols
    touched_in: I64  # [site] -> the number of that move
    found: U32  # placed stencils, in order
    claimed: U8  # [site] -> symbol, or NO_SYMBOL
    claims: U16


@inline
def has_conditions(rules: LevelRules, which: int) -> bool:
    return rules.first_condition[which] < rules.first_condition[which + 1]


@inline
def judge(rules: LevelRules, which: int, pieces: U16, count: int, board: Board, moves: Moves) -> bool:
    """Fill in which conditions of a list hold, and return whether any does."""
    stencils, failed = rules.stencils, 0
    first, stop = rules.first_clause[which], rules.first_clause[which + 1]
    for clause in range(first, stop):
        short_loop()
        moves.tallies[clause], moves.holding[rules.clauses[clause].condition] = 0, 1
    for piece in range(count):
        low, high = listing(stencils, board, which, pieces[piece])
        for member in range(low, high):
            placed = stencils.placed[stencils.listed[member]]
            moves.tallies[placed.owner] += fits(stencils, placed, Run(0, 0, 0), board.cells)
    for index in range(first, stop):
        clause = rules.clauses[index]
        if not clause.least <= moves.tallies[index] <= clause.most:
            failed += moves.holding[clause.condition]
            moves.holding[clause.condition] = 0
    return failed < rules.first_condition[which + 1] - rules.first_condition[which]


@inline
def is_among(rules: LevelRules, which: int, states: U64, first: int, board: Board, moves: Moves) -> bool:
    """Whether the state that begins at `states[first]`, and that the cells hold, is a goal, or is avoided."""
    if not has_conditions(rules, which):
        return False
    count = list_pieces(rules.stencils, states, first, board, moves.later_pieces)
    return judge(rules, which, moves.later_pieces, count, board, moves)


# Consequences


@inline
def begin_move(board: Board) -> None:
    board.now[0].move += 1
    board.now[0].touched = 0


@inline
def write(site: int, symbol: int, board: Board, moves: Moves) -> None:
    now = board.now[0]
    if moves.touched_in[site] != now.move:
        moves.touched[now.touched].site, moves.touched[now.touched].symbol = site, board.cells[site]
        moves.touched_in[site], now.touched = now.move, now.touched + 1
    board.cells[site] = symbol


@inline
def _sort_in(found: U32, count: int, number: int) -> int:
    """The new count. A number that is there already is not added."""
    place = count
    while place and found[place - 1] > number:
        place -= 1
    if place and found[place - 1] == number:
        return count
    for later in range(count, place, -1):
        found[later] = found[later - 1]
    found[place] = number
    return count + 1


@inline
def _find(rules: LevelRules, consequence: int, looks_everywhere: bool, board: Board, moves: Moves) -> int:
    """On a settled board, a place can only come to change something when one of its cells has changed."""
    stencils, count = rules.stencils, i64(0)
    for index in range(len(board.cells) - 1 if looks_everywhere else board.now[0].touched):
        site = index if looks_everywhere else i64(moves.touched[index].site)
        low, high = listing(stencils, board, CONSEQUENCES + consequence, site)
        for member in range(low, high):
            if fits(stencils, stencils.placed[stencils.listed[member]], Run(0, 0, 0), board.cells):
                count = _sort_in(moves.found, count, stencils.listed[member])
    return count


@inline
def _clashes(changes: int, board: Board, moves: Moves) -> bool:
    for index in range(changes):
        claimed = moves.claimed[board.changes[index].site]
        if claimed != NO_SYMBOL and claimed != board.changes[index].symbol:
            return True
    return False


@inline
def _play_round(
    rules: LevelRules, consequence: int, looks_everywhere: bool, board: Board, moves: Moves
) -> bool:
    """At all its places at once, less those that clash with an earlier one. False if nothing changed."""
    stencils, claims = rules.stencils, 0
    for index in range(_find(rules, consequence, looks_everywhere, board, moves)):
        changes = list_changes(stencils, stencils.placed[moves.found[index]], Run(0, 0, 0), board)
        for change in range(0 if _clashes(changes, board, moves) else changes):
            site = moves.claims[claims] = board.changes[change].site
            claims += moves.claimed[site] == NO_SYMBOL
            moves.claimed[site] = board.changes[change].symbol
    for index in range(claims):
        site = moves.claims[index]
        write(site, moves.claimed[site], board, moves)
        moves.claimed[site] = NO_SYMBOL
    return claims > 0


@inline
def settle(rules: LevelRules, first: int, stop: int, was_settled: bool, board: Board, moves: Moves) -> int:
    """Apply the first of these that changes anything, until none does. Returns the rounds, or GAVE_UP."""
    rounds, consequence, first_unseen = i64(0), first, stop if was_settled else first
    while consequence < stop:
        has_changed = _play_round(rules, consequence, consequence >= first_unseen, board, moves)
        first_unseen = max(first_unseen, consequence + 1)
        if not has_changed:
            consequence += 1
        elif rounds == _MOST_ROUNDS:
            return GAVE_UP
        else:
            rounds, consequence = rounds + 1, first
    return rounds


@inline
def undo(board: Board, moves: Moves) -> int:
    """Put the cells back, with all that was written as the list of changes. Returns how many."""
    count = 0
    for index in range(board.now[0].touched):
        short_loop()
        site, earlier = moves.touched[index].site, moves.touched[index].symbol
        board.changes[count].site, board.changes[count].symbol = site, board.cells[site]
        count += board.cells[site] != earlier
        board.cells[site] = earlier
    return count


@inline
def _play_out(
    rules: LevelRules, action: Any, changes: int, was_settled: bool, board: Board, moves: Moves
) -> int:
    """Replace a move's own changes by all that follows from it, and count them. Or GAVE_UP, or _NO_MOVE."""
    begin_move(board)
    for index in range(changes):
        short_loop()
        write(board.changes[index].site, board.changes[index].symbol, board, moves)
    failure = i64(0)
    for is_after in range(
        0 if action.everywhere >= 0 else 1, 2
    ):  # its own repeats, and then the consequences
        first, stop = (i64(0), rules.after) if is_after else (action.everywhere, action.everywhere + 1)
        rounds = settle(rules, first, stop, was_settled and is_after > 0, board, moves)
        if rounds == GAVE_UP or not (rounds or is_after):
            failure = GAVE_UP if rounds else _NO_MOVE
            break
    changes = undo(board, moves)
    return failure if failure else changes


# Moves


@inline
def pack_changes(rules: LevelRules, changes: int, board: Board, states: U64, first: int) -> int:
    """Write the board's state with its changes made. Returns what they add to the distances, or DEAD."""
    stencils, added, greatest = rules.stencils, i64(0), i64(0)
    for word in range(board.now[0].words):
        short_loop()
        states[u64(first + word)] = board.state[word]
    for index in range(changes):
        short_loop()
        site, new = u64(board.changes[index].site), board.changes[index].symbol
        old, shares = board.cells[site], site * u64(stencils.spelled.shape[1])
        flip(stencils, board, site, old, new, states, first)
        share = board.shares[shares + u64(stencils.code_of[new])]
        added, greatest = (
            added + share - board.shares[shares + u64(stencils.code_of[old])],
            max(greatest, share),
        )
    return DEAD if greatest == DEAD else added


@inline
def _swap_changes(changes: int, board: Board) -> None:
    """Make them; or, the second time, take them back."""
    for index in range(changes):
        change = board.changes[index]
        change.symbol, board.cells[change.site] = board.cells[change.site], change.symbol


@inline
def _is_avoided(rules: LevelRules, changes: int, first: int, board: Board, moves: Moves) -> bool:
    if not has_conditions(rules, AVOIDED):
        return False
    _swap_changes(changes, board)
    is_avoided = is_among(rules, AVOIDED, moves.states, first, board, moves)
    _swap_changes(changes, board)
    return is_avoided


@inline
def own_changes(stencils: Stencils, action: Any, placed: Any, length: int, board: Board) -> int:
    run = Run(action.left_run, action.right_run, length)
    if not fits(stencils, placed, run, board.cells):
        return 0
    changes = list_changes(stencils, placed, run, board)
    for cell in range(length if action.run_code >= 0 else 0):
        short_loop()
        site = site_under(stencils, placed, run.right + cell, 0, 0)
        changes = add_change(stencils, site, action.run_code, changes, board)
    return max(changes, 0)


@inline
def add_moves(
    rules: LevelRules, number: int, was_settled: bool, count: int, board: Board, moves: Moves
) -> int:
    """Those of one action: one for each length of its run. Returns the new count, or GAVE_UP."""
    stencils, action, placed, length = rules.stencils, rules.actions[number], rules.stencils.placed[number], 0
    while True:
        changes = own_changes(stencils, action, placed, length, board)
        is_legal = changes > 0
        if action.everywhere >= 0 or (is_legal and rules.after):
            changes = _play_out(rules, action, changes, was_settled, board, moves)
            is_legal = changes >= 0
        if changes == GAVE_UP or count == len(moves.made):
            return GAVE_UP
        if is_legal:
            move, first = moves.made[u64(count)], count * board.now[0].words
            move.action, move.length = number, length
            move.distances = pack_changes(rules, changes, board, moves.states, first)
            count += not _is_avoided(rules, changes, first, board, moves)
        if not action.run_table:
            return count
        onward = site_under(stencils, placed, action.left_run + length, 0, 0)
        if not stencils.tables[u64(action.run_table) + u64(board.cells[onward])]:
            return count
        length += 1
