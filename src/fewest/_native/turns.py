"""The moves of a turn game, between packed states.

An *atom* is one object on one site. Few of them ever differ from a level's first board, but nothing cheap
tells which, so each gets its bit when it first does. A state thus keeps its meaning when words are added.

    state    | ... | atom 2 differs | atom 1 differs | won |
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import I64, U8, U16, U32, U64, Array, States
from .jit import fetch_add, i64, inline, kernel, load_shared, lowest_bit, short_loop, u64
from .turn_board import EMPTY, Board, Grid, put
from .turn_play import CUT_SHORT, UNSETTLED, WON, Game, Scratch, play_turn

TOO_NARROW = -1  # a state needs more words
ATOM = np.dtype([("cell", "u4"), ("site", "u2"), ("value", "u2")])
_TICKS_PER_CALL = 1 << 16


class Atoms(NamedTuple):
    """All threads share them."""

    first_board: U16  # its cells
    used: I64  # just one: the bits in use
    bit_of: I64  # [value * sites + site], or 0
    claims: I64  # the same: how many threads have come to give it one
    each: Annotated[Array, ATOM, 1]  # [bit]


class Workspace(NamedTuple):
    board: Board
    scratch: Scratch
    shown: U64  # the state that the board holds


class Asked(NamedTuple):
    keys: U8
    most_ticks: int
    takes_unsettled: int  # a turn that is cut short is then a move


class Output(NamedTuple):
    states: States
    parents: U32
    keys: U32


@inline
def _bit_of(atoms: Atoms, grid: Grid, cell: int, site: int, value: int) -> int:
    """The first thread to ask gives the atom its bit, and any other waits for that."""
    atom = i64(value) * grid.sites + i64(site)
    if not load_shared(atoms.bit_of, atom) and not fetch_add(atoms.claims, atom, 1):
        bit = fetch_add(atoms.used, 0, 1)
        atoms.each[bit].cell, atoms.each[bit].site, atoms.each[bit].value = cell, site, value
        fetch_add(atoms.bit_of, atom, bit)
    bit = load_shared(atoms.bit_of, atom)
    while not bit:
        bit = load_shared(atoms.bit_of, atom)
    return bit


@inline
def _flip(atoms: Atoms, grid: Grid, cell: int, site: int, value: int, state: U64) -> bool:
    """False if the state has no room for its bit."""
    if value == EMPTY:
        return True
    bit = u64(_bit_of(atoms, grid, cell, site, value))
    if bit >> u64(6) >= u64(len(state)):
        return False
    state[bit >> u64(6)] ^= u64(1) << (bit & u64(63))
    return True


@inline
def _show(atoms: Atoms, grid: Grid, state: U64, space: Workspace) -> None:
    """Of a state that is not won."""
    for word in range(len(state)):
        differing, space.shown[word] = state[word] ^ space.shown[word], state[word]
        while differing:
            shift, differing = u64(lowest_bit(differing)), differing & (differing - u64(1))
            atom = atoms.each[u64(64 * word) + shift]
            is_there = (atoms.first_board[atom.cell] == atom.value) != (state[word] >> shift & u64(1) != 0)
            if is_there or space.board.cells[atom.cell] == atom.value:
                put(grid, space.board, atom.cell, atom.site, atom.value if is_there else EMPTY)


@inline
def _take_back(atoms: Atoms, grid: Grid, board: Board, state: U64) -> int:
    """Move the turn's changes from the board to the state. Returns how many, or TOO_NARROW."""
    changes, fits = i64(0), True
    for index in range(board.now[0].turn_changes):
        change = board.turn_log[index]
        new = board.cells[change.cell]
        if new != change.old:
            fits &= _flip(atoms, grid, change.cell, change.site, change.old, state)
            fits &= _flip(atoms, grid, change.cell, change.site, new, state)
            put(grid, board, change.cell, change.site, change.old)
            changes += 1
    return changes if fits else TOO_NARROW


@kernel
def lay_out(grid: Grid, cells: U16, board: Board) -> None:
    """On a board that is empty."""
    for cell in range(len(cells)):
        put(grid, board, cell, cell % grid.sites, cells[cell])


@kernel
def pack(atoms: Atoms, grid: Grid, cells: U16, state: U64) -> int:
    """Into a state of zeros. False if it has too few words."""
    fits = True
    for cell in range(len(cells)):
        if cells[cell] != atoms.first_board[cell]:
            fits &= _flip(atoms, grid, cell, cell % grid.sites, atoms.first_board[cell], state)
            fits &= _flip(atoms, grid, cell, cell % grid.sites, cells[cell], state)
    return i64(fits)


@kernel
def expand(
    game: Game,
    grid: Grid,
    atoms: Atoms,
    asked: Asked,
    states: States,
    first: int,
    space: Workspace,
    out: Output,
) -> tuple[int, int, int]:
    """From the first state, while there is room and the call is short. A key that changes nothing is no move.

    Returns where it stopped; how many moves, or TOO_NARROW; and the line of an endless `again`, or 0.
    """
    board, count, unsettled_line = space.board, i64(0), i64(0)
    last_tick = board.now[0].tick + _TICKS_PER_CALL
    for parent in range(first, len(states)):
        if count + len(asked.keys) > len(out.states) or board.now[0].tick > last_tick:
            return parent, count, unsettled_line
        if states[parent, 0] & u64(1):
            continue
        _show(atoms, grid, states[parent], space)
        for key in asked.keys:
            ending = play_turn(game, grid, board, i64(key), asked.most_ticks, space.scratch)
            after = out.states[u64(count)]
            for word in range(len(after)):
                short_loop()
                after[word] = space.shown[word]
            after[0] |= u64(ending == WON)
            changes = _take_back(atoms, grid, board, after)
            if changes == TOO_NARROW:
                return parent, TOO_NARROW, unsettled_line
            if ending == UNSETTLED or (ending == CUT_SHORT and not asked.takes_unsettled):
                unsettled_line = board.now[0].again_line
            elif changes or ending == WON:
                out.parents[u64(count)], out.keys[u64(count)], count = parent, key, count + 1
    return len(states), count, unsettled_line
