"""Moves of a lone mover: a shortest walk over the background, and then one *exit*, any move but a step.

The mover is lifted off the board meanwhile, so its own cell is open. An exit puts it down where it lands.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import I64, U32, Array, States, U32x2, Words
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


class Scratch(NamedTuple):
    board: Board
    reached: U32  # sites, nearest first
    stamps: I64  # [site]
    lifted: Words


class Output(NamedTuple):
    states: States
    parents: U32
    exits: U32
    weights: I64


@inline
def mover_among(layout: Layout, mover: int, pieces: U32) -> int:
    found = u64(0)
    for index in range(len(pieces)):
        short_loop()
        found += u64(index) * u64(symbol_of(layout, pieces[index]) == u64(mover))
    return found


@inline
def _walk_on(
    walker: Walker, wanted: int, stamp: int, done: int, count: int, scratch: Scratch
) -> tuple[int, int]:
    """Go on breadth first until the site is reached. Each is stamped with `stamp` plus its steps.

    Of the `count` sites reached so far, `done` have been stepped from. Returns the same two.
    """
    reached, stamps, cells = scratch.reached, scratch.stamps, scratch.board.cells
    while done < count and stamps[wanted] < stamp:
        site, done = reached[done], done + u64(1)
        for way in range(walker.steps.shape[1]):
            short_loop()
            onward = reached[count] = walker.steps[site, way]
            is_new = (cells[onward] == walker.layout.background) & (stamps[onward] < stamp)
            stamps[onward] = stamps[site] + 1 if is_new else stamps[onward]
            count += u64(is_new)
    return u64(done), u64(count)


@inline
def _lift(walker: Walker, state: Words, scratch: Scratch) -> tuple[int, int]:
    """Spread the state out without its mover. Returns the length of its list, and the mover's site."""
    layout, board = walker.layout, scratch.board
    pieces = spread(layout, state, board)
    place = mover_among(layout, walker.mover, board.pieces[:pieces])
    origin = site_of(layout, board.pieces[place])
    board.changes[0] = atom_of(layout, origin, layout.background)
    gather(layout, state, board, i64(1), scratch.lifted)
    board.cells[origin] = layout.background
    for index in range(i64(place), pieces - 1):
        short_loop()
        board.pieces[index] = board.pieces[index + 1]
    return pieces - 1, origin


@inline
def stamp_of(index: int) -> int:
    """For the walk of a batch's state. Later states have greater ones."""
    return (index + 1) << _STEP_BITS


@inline
def walk_everywhere(walker: Walker, state: Words, stamp: int, scratch: Scratch) -> int:
    """Spread the state out without its mover, and stamp all that it reaches. Returns the list's length."""
    pieces, origin = _lift(walker, state, scratch)
    scratch.reached[0], scratch.stamps[origin] = origin, stamp
    _walk_on(walker, u64(len(walker.steps)), stamp, u64(0), u64(1), scratch)  # to the outside, in vain
    return pieces


@kernel
def expand(walker: Walker, states: States, first: int, scratch: Scratch, out: Output) -> tuple[int, int]:
    """List the moves from `states[first:]` until `out` is full. Returns where it stopped, and how many."""
    layout, board, anchored, count = walker.layout, scratch.board, walker.anchored, u64(0)
    for index in range(first, len(states)):
        if i64(count) + len(walker.exits) > len(out.states):
            return index, i64(count)
        (pieces, origin), stamp = _lift(walker, states[index], scratch), stamp_of(index)
        scratch.reached[0], scratch.stamps[origin], done, reached = origin, stamp, u64(0), u64(1)
        for piece in range(pieces):
            atom = u64(board.pieces[piece])
            for member in range(anchored.first[atom], anchored.first[atom + u64(1)]):
                number = u64(anchored.members[member])
                exit_ = walker.exits[number]
                may_be_reached = (done < reached) | (scratch.stamps[exit_.site] >= stamp)
                if not may_be_reached or not holds(walker.ground, number, board.cells):
                    continue
                done, reached = _walk_on(walker, exit_.site, stamp, done, reached, scratch)
                steps = scratch.stamps[exit_.site] - stamp
                if steps >= 0:
                    changes = list_changes(layout, walker.ground, number, board)
                    board.changes[changes] = exit_.landing
                    gather(layout, scratch.lifted, board, changes + 1, out.states[count])
                    out.parents[count], out.exits[count] = index, number
                    out.weights[count] = steps * walker.step_weight + exit_.weight
                    count += u64(1)
        clear(layout, board, pieces)
    return len(states), i64(count)
