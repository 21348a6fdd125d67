"""Moves of a lone mover: a shortest walk over the background, and then one *exit*, any move but a step.

The mover is lifted off the board meanwhile, so its own cell is open. An exit puts it down where it lands.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import I64, U32, U64, Array, States, U32x2, U64x2, Words
from .cells import (
    Board,
    GroundRules,
    Index,
    Layout,
    atom_of,
    clear,
    gather,
    holds,
    list_changes,
    site_of,
    spread,
    symbol_of,
)
from .jit import i64, inline, kernel, short_loop, u64
from .moves import comes_before, copy_state

EXIT = np.dtype([("site", "u4"), ("landing", "u4"), ("weight", "i8")])  # the landing is the mover's atom
_STEP_BITS = 20  # of a stamp; the rest says in which walk the site was reached


class Walker(NamedTuple):
    layout: Layout
    mover: int
    steps: U32x2  # [site, n] -> a site one step on; or the outside, which is never open
    step_weight: int
    exits: Annotated[Array, EXIT, 1]
    ground: GroundRules  # [exit], without the mover
    anchored: Index


class Symmetries(NamedTuple):
    """Number 0 is the identity."""

    atoms: U32x2  # [symmetry, atom] -> its image
    keys: U64x2  # [atom, symmetry] -> a random number for that image
    bare: Words  # the state with no piece
    merges_regions: int  # walking is free and can be undone, so only the mover's region matters


class Scratch(NamedTuple):
    board: Board
    reached: U32  # sites, nearest first
    stamps: I64  # [site]
    lifted: Words
    sums: U64  # [symmetry]
    held: U32
    image: Words


class Output(NamedTuple):
    states: States
    parents: U32
    exits: U32
    weights: I64


@inline
def _mover_among(walker: Walker, board: Board, pieces: int) -> int:
    found = u64(0)
    for index in range(pieces):
        short_loop()
        found += u64(index) * u64(symbol_of(walker.layout, board.pieces[index]) == u64(walker.mover))
    return found


@inline
def _walk(walker: Walker, origin: int, stamp: int, scratch: Scratch) -> int:
    """Breadth first. Each site reached is stamped with `stamp` plus its steps. Returns how many there are."""
    reached, stamps, cells = scratch.reached, scratch.stamps, scratch.board.cells
    reached[0], stamps[origin], done, count = origin, stamp, u64(0), u64(1)
    while done < count:
        site, done = reached[done], done + u64(1)
        for way in range(walker.steps.shape[1]):
            short_loop()
            onward = reached[count] = walker.steps[site, way]
            is_new = (cells[onward] == walker.layout.background) & (stamps[onward] < stamp)
            stamps[onward] = stamps[site] + 1 if is_new else stamps[onward]
            count += u64(is_new)
    return i64(count)


@inline
def _lift(walker: Walker, state: Words, scratch: Scratch) -> tuple[int, int]:
    """Spread the state out without its mover. Returns the length of the list of pieces, and the mover's site."""
    layout, board = walker.layout, scratch.board
    pieces = spread(layout, state, board)
    place = _mover_among(walker, board, pieces)
    origin = site_of(layout, board.pieces[place])
    board.changes[0] = atom_of(layout, origin, layout.background)
    gather(layout, state, board, i64(1), scratch.lifted)
    board.cells[origin] = layout.background
    for index in range(i64(place), pieces - 1):
        short_loop()
        board.pieces[index] = board.pieces[index + 1]
    return pieces - 1, origin


@kernel
def expand(walker: Walker, states: States, first: int, scratch: Scratch, out: Output) -> tuple[int, int]:
    """List the moves from `states[first:]` until `out` is full. Returns where it stopped, and how many."""
    layout, board, anchored, count = walker.layout, scratch.board, walker.anchored, u64(0)
    for index in range(first, len(states)):
        if i64(count) + len(walker.exits) > len(out.states):
            return index, i64(count)
        (pieces, origin), stamp = _lift(walker, states[index], scratch), (index + 1) << _STEP_BITS
        _walk(walker, origin, stamp, scratch)
        for piece in range(pieces):
            atom = u64(board.pieces[piece])
            for member in range(anchored.first[atom], anchored.first[atom + u64(1)]):
                number = u64(anchored.members[member])
                exit_ = walker.exits[number]
                steps = scratch.stamps[exit_.site] - stamp
                if steps >= 0 and holds(walker.ground, number, board.cells):
                    changes = list_changes(layout, walker.ground, number, board)
                    board.changes[changes] = exit_.landing
                    gather(layout, scratch.lifted, board, changes + 1, out.states[count])
                    out.parents[count], out.exits[count] = index, number
                    out.weights[count] = steps * walker.step_weight + exit_.weight
                    count += u64(1)
        clear(layout, board, pieces)
    return len(states), i64(count)


@inline
def _least_key(symmetries: Symmetries, held: U32, sums: U64) -> int:
    least = ~u64(0)
    for symmetry in range(len(sums)):
        sums[symmetry] = 0
        for index in range(len(held)):
            short_loop()
            sums[symmetry] += symmetries.keys[held[index], symmetry]
        least = min(least, sums[symmetry])
    return least


@inline
def _pack_image(
    walker: Walker, symmetries: Symmetries, symmetry: int, held: int, region: int, scratch: Scratch
) -> None:
    """On a cleared board. The mover stands on the least site of its region's image."""
    layout, board, images = walker.layout, scratch.board, symmetries.atoms[symmetry]
    mover = u64(layout.outside)
    for index in range(region):
        short_loop()
        mover = min(mover, u64(images[atom_of(layout, scratch.reached[index], walker.mover)]))
    for index in range(held):
        short_loop()
        board.changes[index] = images[scratch.held[index]]
    board.changes[held] = mover
    gather(layout, symmetries.bare, board, held + 1, scratch.image)


@kernel
def canonicalize(
    walker: Walker, symmetries: Symmetries, states: States, scratch: Scratch, out: States
) -> None:
    """One state for all images and, if regions merge, for all the mover's places in its region.

    It is the least of those images whose other pieces have the least key, which is seldom more than one.
    """
    layout, board = walker.layout, scratch.board
    for index in range(len(states)):
        pieces = spread(layout, states[index], board)
        place, held = _mover_among(walker, board, pieces), pieces - 2
        scratch.reached[0], region = site_of(layout, board.pieces[place]), i64(1)
        if symmetries.merges_regions:
            region = _walk(walker, u64(scratch.reached[0]), (index + 1) << _STEP_BITS, scratch)
        for piece in range(held):
            short_loop()
            scratch.held[piece] = board.pieces[piece + (piece >= i64(place))]
        clear(layout, board, pieces)
        for piece in range(pieces):
            short_loop()
            board.pieces[piece] = layout.outside

        least, is_first = _least_key(symmetries, scratch.held[:held], scratch.sums), True
        for symmetry in range(len(scratch.sums)):
            if scratch.sums[symmetry] == least:
                _pack_image(walker, symmetries, symmetry, held, region, scratch)
                if is_first or comes_before(scratch.image, out[index]):
                    copy_state(scratch.image, out[index], len(scratch.image))
                is_first = False
