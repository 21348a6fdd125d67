"""One turn of a turn game: a key, and then a tick for each `again`.

In a tick the key sets the players moving, the rules are applied, the movements are resolved, and the late
rules are applied. Then come its commands and the test for a win.
"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple

import numpy as np

from .arrays import U16, U32, Array
from .jit import i64, inline, lowest_bit, short_loop, u64
from .turn_board import (
    EMPTY,
    Board,
    Grid,
    begin_tick,
    begin_turn,
    has,
    has_tick_changed,
    put,
    replace_object,
    undo_tick,
    word_of,
)
from .turn_rules import AGAIN, CANCEL, CHECKPOINT, RESTART, WIN, Matches, Rules, apply_blocks

KEYS, ACTION, OPENING = 5, 4, 5  # the last is no key, but the turn that a level may begin with
PLAYED, WON, UNSETTLED, CUT_SHORT = range(4)
ALL, SOME, NO = range(3)
_NO_KEY = -1
_FIRST_SNAPSHOT = 16  # ticks

#: Objects in one cell: all of these parts, or any. Each part is a plane, and lies in one layer.
PRESENCE = np.dtype([(name, "u4") for name in ["first_part", "stop_part", "needs_all"]])
PART = np.dtype([("plane", "u4"), ("layer", "u4")])
MOBILE = np.dtype([("plane", "u4"), ("layer", "u4")])  # a layer that may get movements, and their plane


class Game(NamedTuple):
    rules: Rules
    first_late: int  # of the blocks
    mobiles: Annotated[Array, MOBILE, 1]
    first_movement: int  # of the values
    values: int  # the checkpoint's are greater by so much
    presences: Annotated[Array, PRESENCE, 1]  # the player; then each win condition's subject and place
    parts: Annotated[Array, PART, 1]
    quantifiers: U32  # [win condition]
    opens_with_rules: int
    needs_player_to_move: int
    keeps_checkpoint: int


class Scratch(NamedTuple):
    matches: Matches
    players: U16  # their sites, when the key was pressed
    snapshot: U16  # of the cells, to see whether a turn has come round


@inline
def _present(game: Game, grid: Grid, board: Board, number: int, word: int) -> int:
    presence = game.presences[number]
    bits = ~u64(0) if presence.needs_all else u64(0)
    for index in range(u64(presence.first_part), u64(presence.stop_part)):
        short_loop()
        part = board.planes[word_of(grid, game.parts[index].plane, word)]
        bits = bits & part if presence.needs_all else bits | part
    return bits


@inline
def _meets_conditions(game: Game, grid: Grid, board: Board) -> bool:
    for index in range(len(game.quantifiers)):
        quantifier, found = game.quantifiers[index], u64(0)
        for word in range(grid.words):
            short_loop()
            place = _present(game, grid, board, 2 * index + 2, word)
            found |= _present(game, grid, board, 2 * index + 1, word) & (
                ~place if quantifier == ALL else place
            )
        if (found != 0) != (quantifier == SOME):
            return False
    return len(game.quantifiers) > 0


# A tick


@inline
def _press(game: Game, grid: Grid, board: Board, key: int, players: U16) -> int:
    """List the players, and set them moving. Returns how many there are."""
    count, player = i64(0), game.presences[0]
    for word in range(grid.words):
        bits = _present(game, grid, board, 0, word)
        while bits:
            site, bits = 64 * word + i64(lowest_bit(bits)), bits & (bits - u64(1))
            players[u64(count)], count = site, count + 1
            for index in range(u64(player.first_part), u64(player.stop_part)):
                short_loop()
                part = game.parts[index]
                if has(grid, board, part.plane, site):
                    cell = (game.rules.layers + i64(part.layer)) * grid.sites + site
                    put(grid, board, cell, site, game.first_movement + KEYS * i64(part.layer) + key)
    return count


@inline
def _has_any_left(game: Game, grid: Grid, board: Board, players: U16, count: int) -> bool:
    for each in range(count):
        is_held = u64(0)
        for index in range(game.presences[0].first_part, game.presences[0].stop_part):
            is_held |= has(grid, board, game.parts[index].plane, players[each])
        if not is_held:
            return True
    return False


@inline
def _move(game: Game, grid: Grid, board: Board, layer: int, site: int) -> bool:
    """False if the way is blocked."""
    cell, movement = layer * grid.sites + site, (game.rules.layers + layer) * grid.sites + site
    key = i64(board.cells[u64(movement)]) - game.first_movement - KEYS * layer
    if key != ACTION:
        step, moved = grid.steps[u64(key)], board.cells[u64(cell)]
        if grid.room[u64(key * grid.sites + site)] == 1 or board.cells[u64(cell + step)] != EMPTY:
            return False
        replace_object(grid, board, cell + step, site + step, moved)
        replace_object(grid, board, cell, site, EMPTY)
    put(grid, board, movement, site, EMPTY)
    return True


@inline
def _move_all(game: Game, grid: Grid, board: Board, mobile: Any) -> None:
    """In sweeps, until nothing more can move. No other layer bears on it."""
    has_moved = True
    while has_moved and board.population[mobile.plane]:
        has_moved = False
        for word in range(grid.words):
            bits = board.planes[word_of(grid, mobile.plane, word)]
            while bits:
                has_moved |= _move(game, grid, board, i64(mobile.layer), 64 * word + i64(lowest_bit(bits)))
                bits &= bits - u64(1)


@inline
def _stop_all(game: Game, grid: Grid, board: Board, mobile: Any) -> None:
    """A blocked movement bans the rigid group that set it, unless one on a lower layer of its cell did so."""
    for word in range(grid.words if board.population[mobile.plane] else 0):
        bits = board.planes[word_of(grid, mobile.plane, word)]
        while bits:
            site, bits = 64 * word + i64(lowest_bit(bits)), bits & (bits - u64(1))
            put(grid, board, (game.rules.layers + i64(mobile.layer)) * grid.sites + site, site, EMPTY)
            if board.now[0].marked and board.rigid[mobile.layer * grid.sites + site]:
                board.now[0].banned |= 1 << board.rigid[mobile.layer * grid.sites + site]
                for layer in range(game.rules.layers):
                    board.rigid[layer * grid.sites + site] = 0


@inline
def _resolve(game: Game, grid: Grid, board: Board) -> bool:
    """False if that bans another group."""
    now, banned = board.now[0], board.now[0].banned
    for index in range(len(game.mobiles)):
        _move_all(game, grid, board, game.mobiles[index])
        _stop_all(game, grid, board, game.mobiles[index])
    for index in range(now.marked):
        board.rigid[board.marked[index]] = 0
    now.marked = 0
    return bool(now.banned == banned)


@inline
def _tick(game: Game, grid: Grid, board: Board, key: int, scratch: Scratch) -> int:
    """Returns its commands. It is played anew whenever a group is banned."""
    now, players, is_late = board.now[0], i64(0), False
    begin_tick(board)
    now.banned = 0
    while True:
        if not is_late:
            now.commands, players = (
                0,
                0 if key == _NO_KEY else _press(game, grid, board, key, scratch.players),
            )
        first, stop = (game.first_late, len(game.rules.blocks)) if is_late else (i64(0), game.first_late)
        apply_blocks(game.rules, grid, board, first, stop, scratch.matches)
        if is_late:
            break
        is_late = _resolve(game, grid, board)
        if not is_late:
            undo_tick(grid, board)
    if (
        game.needs_player_to_move
        and players
        and not _has_any_left(game, grid, board, scratch.players, players)
    ):
        return CANCEL
    return i64(now.commands)


# A turn


@inline
def _copy_board(game: Game, grid: Grid, board: Board, to_checkpoint: bool) -> None:
    cells = game.rules.layers * grid.sites
    source, target, shift = (0, 2 * cells, game.values) if to_checkpoint else (2 * cells, 0, -game.values)
    for cell in range(cells):
        held = i64(board.cells[u64(source + cell)])
        value = held + shift if held != EMPTY else EMPTY
        if board.cells[u64(target + cell)] != value:
            replace_object(grid, board, target + cell, cell % grid.sites, value)


@inline
def _has_come_round(board: Board, ticks: int, snapshot: U16) -> bool:
    """Brent's test for a cycle."""
    if ticks < _FIRST_SNAPSHOT:
        return False
    if ticks & (ticks - 1) == 0:
        for cell in range(len(snapshot)):
            snapshot[cell] = board.cells[cell]
        return False
    for index in range(board.now[0].turn_changes):
        if snapshot[board.turn_log[index].cell] != board.cells[board.turn_log[index].cell]:
            return False
    return True


@inline
def play_turn(game: Game, grid: Grid, board: Board, key: int, most_ticks: int, scratch: Scratch) -> int:
    """The engine tries each further tick, and plays it only if it would change something, win or restart.

    Here it is simply played; and if it does none of those, the win is not tested.
    """
    may_win, is_trial, is_restarting, ticks = key != OPENING, False, False, i64(0)
    key = _NO_KEY if key == OPENING else key
    begin_turn(board)
    while True:
        commands, key = _tick(game, grid, board, key, scratch), _NO_KEY
        if commands & CANCEL:
            undo_tick(grid, board)
            if not is_restarting:
                return PLAYED
            commands = 0
        elif commands & RESTART and not is_restarting:
            _copy_board(game, grid, board, False)
            commands, is_restarting = 0, True
            if game.opens_with_rules:
                continue
        has_changed, is_told_to_win = has_tick_changed(board), commands & WIN and not is_restarting
        is_tested = may_win and (has_changed or is_told_to_win or is_restarting or not is_trial)
        if is_tested and (is_told_to_win or _meets_conditions(game, grid, board)):
            return WON
        if commands & CHECKPOINT and game.keeps_checkpoint:
            _copy_board(game, grid, board, True)
        if not (commands & AGAIN and has_changed):
            return PLAYED
        may_win, is_trial, is_restarting, ticks = True, True, False, ticks + 1
        if ticks == most_ticks:
            return CUT_SHORT
        if _has_come_round(board, ticks, scratch.snapshot):
            return UNSETTLED
