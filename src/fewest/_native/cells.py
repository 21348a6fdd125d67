"""A game's state spread out as one symbol a cell, and ground rules as short lists of tests and effects.

An *atom* is a symbol on a site. A *piece* is an atom whose symbol is not the background, such as the floor.

    atom     | site | symbol |         the site after the last is the outside, and the next is a spare
                    '-shift--'

Rules are found through the pieces that they need, so a move costs the same on a board of any size.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import U8, U32, U64, Array, Words
from .jit import i64, inline, short_loop, u64
from .moves import Probes, copy_state, entry

RULE = np.dtype([("first_test", "u4"), ("first_effect", "u4")])
TEST = np.dtype([("site", "u4"), ("offset", "u4")])
EFFECT = np.dtype([("site", "u4"), ("source", "u4"), ("offset", "u4")])


class Layout(NamedTuple):
    """A packed state has a field for each site that can change, or else one for each piece, in order."""

    shift: int
    background: int
    outside: int  # its atom, which ends every list of pieces
    lists_pieces: int
    fields: Probes
    atoms: U32  # [entry]
    codes: U64  # [atom] -> what its field holds
    field_of: U32  # [site], where sites have fields


class Board(NamedTuple):
    cells: U32  # [site] -> symbol
    pieces: U32
    changes: U32  # atoms that a move brings
    order: U32  # the pieces after it


class Index(NamedTuple):
    """For each atom, a list of numbers."""

    first: U32  # [atom], and one past the end
    members: U32


class GroundRules(NamedTuple):
    rules: Annotated[Array, RULE, 1]  # and one past the end
    tests: Annotated[Array, TEST, 1]
    effects: Annotated[Array, EFFECT, 1]
    accepts: U8  # [offset + symbol]
    images: U32  # [offset + symbol]


@inline
def site_of(layout: Layout, atom: int) -> int:
    return u64(atom) >> u64(layout.shift)


@inline
def symbol_of(layout: Layout, atom: int) -> int:
    return u64(atom) & ((u64(1) << u64(layout.shift)) - u64(1))


@inline
def atom_of(layout: Layout, site: int, symbol: int) -> int:
    return u64(site) << u64(layout.shift) | u64(symbol)


@inline
def spread(layout: Layout, state: Words, board: Board) -> int:
    """Fill a cleared board, and return the length of its list of pieces."""
    count = u64(0)
    for field in range(len(layout.fields)):
        short_loop()
        atom = layout.atoms[entry(layout.fields[field], state, len(state))]
        board.cells[site_of(layout, atom)] = symbol_of(layout, atom)
        board.pieces[count] = atom
        count += u64(symbol_of(layout, atom) != u64(layout.background))
    for unused in range(i64(count), len(layout.fields) + 1 if layout.lists_pieces else i64(count) + 1):
        short_loop()
        board.pieces[unused] = layout.outside
    return i64(count) + 1


@inline
def clear(layout: Layout, board: Board, pieces: int) -> None:
    for index in range(pieces - 1):
        short_loop()
        board.cells[site_of(layout, board.pieces[index])] = layout.background


@inline
def gather(layout: Layout, state: Words, board: Board, changes: int, out: Words) -> None:
    """Pack the board's state with its list of changes made."""
    if layout.lists_pieces:
        _reorder(layout, board, changes)
        for word in range(len(out)):
            short_loop()
            out[word] = 0
        for index in range(len(layout.fields)):
            short_loop()
            field = layout.fields[index]
            out[field.word] |= layout.codes[board.order[index]] << u64(field.shift)
        return
    copy_state(state, out, len(state))
    for index in range(changes):
        short_loop()
        site = site_of(layout, board.changes[index])
        field = layout.fields[layout.field_of[site]]
        difference = (
            layout.codes[board.changes[index]] ^ layout.codes[atom_of(layout, site, board.cells[site])]
        )
        out[field.word] ^= difference << u64(field.shift)


@inline
def _reorder(layout: Layout, board: Board, changes: int) -> None:
    """Take out the pieces that go, and then sort in those that come. No branch depends on their order."""
    order, length = board.order, len(layout.fields)
    copy_state(board.pieces, order, length + 1)
    for change in range(changes):
        site = site_of(layout, board.changes[change])
        gone = atom_of(layout, site, board.cells[site])
        for index in range(length if board.cells[site] != layout.background else 0):
            short_loop()
            order[index] = order[u64(index) + u64(order[index] >= gone)]
    for change in range(changes):
        held = board.changes[change]
        for index in range(length if symbol_of(layout, held) != u64(layout.background) else 0):
            short_loop()
            order[index], held = min(order[index], held), max(order[index], held)


@inline
def holds(ground: GroundRules, rule: int, cells: U32) -> bool:
    for index in range(ground.rules[rule].first_test, ground.rules[rule + u64(1)].first_test):
        test = ground.tests[index]
        if not ground.accepts[u64(test.offset) + u64(cells[test.site])]:
            return False
    return True


@inline
def list_changes(layout: Layout, ground: GroundRules, rule: int, board: Board) -> int:
    count = u64(0)
    for index in range(ground.rules[rule].first_effect, ground.rules[rule + u64(1)].first_effect):
        short_loop()
        effect = ground.effects[index]
        symbol = ground.images[u64(effect.offset) + u64(board.cells[effect.source])]
        board.changes[count] = atom_of(layout, effect.site, symbol)
        count += u64(symbol != board.cells[effect.site])
    return i64(count)
