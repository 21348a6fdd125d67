"""The actions that are possible on one level, as masks on its packed states; and listing a state's moves.

A test that only one piece can pass on its site is a field of the mask. If all of an action's tests are so,
and nothing follows from it, it always makes the same changes. It is then *exact*, and is played only once.
"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple

import numpy as np

from .arrays import U32, U64, Array
from .jit import i64, inline, short_loop, u64
from .level_board import (
    AVOIDED,
    CONDITIONS,
    MOVES,
    NO_SYMBOL,
    Board,
    field_in,
    first_field,
    list_pieces,
    show,
    site_under,
)
from .level_moves import (
    GAVE_UP,
    LevelRules,
    Moves,
    add_moves,
    begin_move,
    has_conditions,
    judge,
    own_changes,
    pack_changes,
    undo,
    write,
)

#: It covers two words of a state, from `word` on. Only an exact one has `flips` and `distances`.
MASK = np.dtype(
    [
        *((name, "u8") for name in ["tested", "value", "flips", "next_tested", "next_value", "next_flips"]),
        *[("distances", "i8"), ("action", "u4"), ("word", "u2"), ("is_exact", "u2")],
    ]
)
_NONE_PASSES, _SEVERAL_PASS = -1, -2


class Masks(NamedTuple):
    each: Annotated[Array, MASK, 1]
    first: U32  # [site * codes + code] -> the first of those that are listed under that piece
    keys: U32  # into `first`, of one state's pieces
    matching: U32  # into `each`


@inline
def copy_mask(mask: Any, copy: Any) -> None:
    copy.tested, copy.value, copy.flips = mask.tested, mask.value, mask.flips
    copy.next_tested, copy.next_value, copy.next_flips = mask.next_tested, mask.next_value, mask.next_flips
    copy.distances, copy.action = mask.distances, mask.action
    copy.word, copy.is_exact = mask.word, mask.is_exact


@inline
def _only_passing(rules: LevelRules, table: int, held: int) -> int:
    """The one symbol that passes a test, of all that could take the place of this one."""
    stencils = rules.stencils
    passing = i64(held) if stencils.tables[table + held] else i64(_NONE_PASSES)
    for code in range(stencils.spelled.shape[1]):
        symbol = stencils.spelled[held, code]
        if symbol != NO_SYMBOL and symbol != held and stencils.tables[table + symbol]:
            passing = i64(symbol) if passing == _NONE_PASSES else i64(_SEVERAL_PASS)
    return passing


@inline
def _suppose_passed(rules: LevelRules, number: int, anchor: int, board: Board, moves: Moves) -> int:
    """Write what the action's tests need on each site. Returns how many leave a choice, or _NONE_PASSES."""
    stencils, action, placed, choices = (
        rules.stencils,
        rules.actions[number],
        rules.stencils.placed[number],
        0,
    )
    for index in range(placed.first_test, placed.first_tie):
        test = stencils.links[index]
        site = site_under(stencils, placed, test.term, 0, 0)
        if action.run_table and test.term >= action.left_run:
            continue
        passing = _only_passing(rules, test.table, board.cells[site])
        if passing == _NONE_PASSES:
            return _NONE_PASSES
        if passing == _SEVERAL_PASS:
            choices += site != anchor
        elif stencils.spelled[passing, 0] != NO_SYMBOL:
            write(site, passing, board, moves)
    return choices


@inline
def _fill_in(rules: LevelRules, mask: Any, board: Board, moves: Moves) -> bool:
    """From the sites that were written. False if some lie beyond its two words."""
    stencils, now, covers_all = rules.stencils, board.now[0], True
    mask.tested = mask.value = mask.next_tested = mask.next_value = 0
    mask.word = now.words - 1
    for index in range(now.touched):
        mask.word = min(mask.word, board.bit_of[moves.touched[index].site] >> 6)
    for index in range(now.touched):
        site = moves.touched[index].site
        word, shift = board.bit_of[site] >> 6, u64(board.bit_of[site] & 63)
        tested = ((u64(1) << u64(stencils.bits)) - u64(1)) << shift
        value = u64(stencils.code_of[board.cells[site]]) << shift
        if word == mask.word:
            mask.tested, mask.value = mask.tested | tested, mask.value | value
        elif word == mask.word + 1:
            mask.next_tested, mask.next_value = mask.next_tested | tested, mask.next_value | value
        else:
            covers_all = False
    return covers_all


@inline
def _stands_alone(rules: LevelRules, action: Any) -> bool:
    """Nothing but its own sites bears on it."""
    is_plain = not action.run_table and action.everywhere < 0 and not rules.after
    return is_plain and action.when == rules.first_condition[-1] and not has_conditions(rules, AVOIDED)


@inline
def _make_mask(
    rules: LevelRules, number: int, anchor: int, piece: int, mask: Any, board: Board, moves: Moves
) -> bool:
    """For when the anchor holds that piece. False if the action is then never possible."""
    action = rules.actions[number]
    begin_move(board)
    if piece != NO_SYMBOL:
        write(anchor, piece, board, moves)
    choices = _suppose_passed(rules, number, anchor, board, moves)
    is_possible = choices != _NONE_PASSES
    mask.action = number
    mask.is_exact = _fill_in(rules, mask, board, moves) and not choices and _stands_alone(rules, action)
    if mask.is_exact:
        changes = own_changes(rules.stencils, action, rules.stencils.placed[number], 0, board)
        is_possible = changes > 0
        board.state[board.now[0].words] = moves.states[board.now[0].words] = 0
        mask.distances = pack_changes(rules, changes, board, moves.states, 0)
        mask.flips = moves.states[mask.word] ^ board.state[mask.word]
        mask.next_flips = moves.states[mask.word + 1] ^ board.state[mask.word + 1]
    undo(board, moves)
    return is_possible


@inline
def make_masks(rules: LevelRules, board: Board, moves: Moves, masks: Masks) -> None:
    """The board has its shares."""
    stencils, count, outside = rules.stencils, 0, len(board.cells) - 1
    codes, are_exact = stencils.spelled.shape[1], True
    for site in range(outside + 1):
        for code in range(codes):
            key, piece = site * codes + code, stencils.spelled[board.cells[site], code]
            masks.first[key] = count
            if piece == NO_SYMBOL and site != outside:
                continue
            listed = MOVES * (outside + 1) * codes + key
            for member in range(stencils.first_listed[listed], stencils.first_listed[listed + 1]):
                if _make_mask(rules, stencils.listed[member], site, piece, masks.each[count], board, moves):
                    are_exact, count = are_exact and masks.each[count].is_exact > 0, count + 1
    masks.first[(outside + 1) * codes], board.now[0].are_exact = count, are_exact


@inline
def _list_keys(rules: LevelRules, states: U64, first: int, board: Board, masks: Masks) -> int:
    """Those under which anything is listed."""
    codes = u64(rules.stencils.spelled.shape[1])
    key = masks.keys[0] = u64(len(board.cells) - 1) * codes
    count = u64(masks.first[key] < masks.first[key + u64(1)])
    for word in range(board.now[0].words):
        short_loop()
        fields = states[u64(first + word)]
        while fields:
            site, rest = first_field(rules.stencils, board, word, fields)
            key = masks.keys[count] = site * codes + field_in(rules.stencils, board, site, fields)
            count, fields = count + u64(masks.first[key] < masks.first[key + u64(1)]), rest
    return i64(count)


@inline
def _list_matching(rules: LevelRules, states: U64, first: int, board: Board, masks: Masks) -> int:
    """Without a branch, which would be hard to predict."""
    count = u64(0)
    for index in range(_list_keys(rules, states, first, board, masks)):
        key = u64(masks.keys[index])
        for number in range(u64(masks.first[key]), u64(masks.first[key + u64(1)])):
            short_loop()
            mask = masks.each[number]
            word = u64(first) + u64(mask.word)
            wrong = (states[word] & mask.tested) ^ mask.value
            wrong |= (states[word + u64(1)] & mask.next_tested) ^ mask.next_value
            masks.matching[count], count = number, count + u64(wrong == 0)
    return i64(count)


@inline
def _add_exact(mask: Any, states: U64, first: int, count: int, words: int, moves: Moves) -> None:
    move, own_first = moves.made[u64(count)], u64(count * words)
    move.action, move.length, move.distances = mask.action, 0, mask.distances
    for word in range(u64(words)):
        short_loop()
        moves.states[own_first + word] = states[u64(first) + word]
    moves.states[own_first + u64(mask.word)] ^= mask.flips
    moves.states[own_first + u64(mask.word) + u64(1)] ^= mask.next_flips


@inline
def list_moves(
    rules: LevelRules, states: U64, first: int, was_settled: bool, board: Board, moves: Moves, masks: Masks
) -> int:
    """From the state that begins at `states[first]`, and not in move order. Returns how many, or GAVE_UP."""
    count, now = i64(0), board.now[0]
    if not now.are_exact:
        show(rules.stencils, states, first, board)
        if has_conditions(rules, CONDITIONS):
            pieces = list_pieces(rules.stencils, board.state, 0, board, moves.pieces)
            judge(rules, CONDITIONS, moves.pieces, pieces, board, moves)
    for index in range(_list_matching(rules, states, first, board, masks)):
        mask = masks.each[masks.matching[index]]
        if count == len(moves.made):
            return GAVE_UP
        if mask.is_exact:
            _add_exact(mask, states, first, count, now.words, moves)
            count += 1
        elif moves.holding[rules.actions[mask.action].when]:
            count = add_moves(rules, mask.action, was_settled, count, board, moves)
            if count == GAVE_UP:
                return GAVE_UP
    now.made += count
    now.expanded += 1
    return count
