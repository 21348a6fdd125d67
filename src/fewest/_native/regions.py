"""One state for all of its symmetric images and, where walking is free, for all of the mover's region.

A *gate* is a site that the mover can walk on and a piece can block. A region is the gates that it holds, as
the bits of two words. Walks over other sites are never blocked, so they are worked out beforehand.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import U32, U64, Array, States, U32x2, U64x2, Words
from .cells import Board, Layout, atom_of, clear, gather, site_of, spread
from .jit import i64, inline, kernel, lowest_bit, short_loop, u64
from .moves import comes_before, copy_state
from .walking import mover_among

MOST_GATES = 128
GATES = np.dtype([("low", "u8"), ("high", "u8")])


class Regions(NamedTuple):
    own: Annotated[Array, GATES, 1]  # [site] -> its gate, if it is one
    near: Annotated[Array, GATES, 1]  # [site] -> the same, or else the gates that it leads to
    onward: Annotated[Array, GATES, 2]  # [byte, value] -> where those eight gates lead. Empty if none merge
    site_of_gate: U32
    shut_in: U32  # [site] -> the least site that it leads to, without a gate


class Images(NamedTuple):
    """Symmetry 0 is the identity."""

    layout: Layout
    mover: int
    regions: Regions
    atoms: U32x2  # [symmetry, atom] -> its image
    keys: U64x2  # [atom, symmetry] -> a random number for that image; 0 for the mover
    bare: Words  # the state with no piece


class Scratch(NamedTuple):
    board: Board
    blank: Board  # it stays cleared
    sums: U64  # [symmetry]
    image: Words


@inline
def _least_site(regions: Regions, site: int, pieces: U32, skipped: int, layout: Layout) -> int:
    """Of the region round a site: its first gate. `pieces[skipped]` is the mover."""
    if not len(regions.onward):
        return u64(site)
    open_low = open_high = ~u64(0)
    for index in range(len(pieces)):
        short_loop()
        gate = regions.own[site_of(layout, pieces[index] if index != skipped else u64(layout.outside))]
        open_low, open_high = open_low & ~gate.low, open_high & ~gate.high
    low = new_low = regions.near[site].low & open_low
    high = new_high = regions.near[site].high & open_high
    while new_low | new_high:
        next_low = next_high = u64(0)
        for byte in range(len(regions.onward)):
            short_loop()
            onward = regions.onward[
                byte, (new_low if byte < 8 else new_high) >> u64(8 * byte & 63) & u64(255)
            ]
            next_low, next_high = next_low | onward.low, next_high | onward.high
        new_low, new_high = next_low & open_low & ~low, next_high & open_high & ~high
        low, high = low | new_low, high | new_high
    if not low | high:
        return u64(regions.shut_in[site])
    return u64(regions.site_of_gate[lowest_bit(low) if low else u64(64) + lowest_bit(high)])


@inline
def _least_key(images: Images, pieces: U32, sums: U64) -> int:
    least = ~u64(0)
    for symmetry in range(len(sums)):
        total = u64(0)
        for index in range(len(pieces) if len(sums) > 1 else 0):
            short_loop()
            total += images.keys[pieces[index], symmetry]
        sums[symmetry], least = total, min(least, total)
    return least


@inline
def _pack_as_it_is(images: Images, state: Words, pieces: U32, mover: int, scratch: Scratch) -> None:
    layout, board, site = images.layout, scratch.board, site_of(images.layout, pieces[mover])
    least = _least_site(images.regions, site, pieces, mover, layout)
    board.changes[0] = atom_of(layout, site, layout.background)
    board.changes[1] = atom_of(layout, least, images.mover)
    if least == site:
        copy_state(state, scratch.image, len(state))
    else:
        gather(layout, state, board, i64(2), scratch.image)


@inline
def _pack_image(images: Images, symmetry: int, pieces: U32, mover: int, scratch: Scratch) -> None:
    layout, atoms = images.layout, scratch.blank.changes[: len(pieces)]
    for index in range(len(pieces)):
        short_loop()
        atoms[index] = images.atoms[symmetry, pieces[index]]
    least = _least_site(images.regions, site_of(layout, atoms[mover]), atoms, mover, layout)
    atoms[mover] = atom_of(layout, least, images.mover)
    gather(layout, images.bare, scratch.blank, len(atoms), scratch.image)


@kernel
def canonicalize(images: Images, states: States, scratch: Scratch, out: States) -> None:
    """The least of those images whose other pieces have the least key, which is seldom more than one."""
    for index in range(len(states)):
        listed = spread(images.layout, states[index], scratch.board)
        pieces = scratch.board.pieces[: listed - 1]
        mover = i64(mover_among(images.layout, images.mover, pieces))
        least = _least_key(images, pieces, scratch.sums)
        is_first = True
        for symmetry in range(len(scratch.sums)):
            if scratch.sums[symmetry] != least:
                continue
            if symmetry:
                _pack_image(images, symmetry, pieces, mover, scratch)
            else:
                _pack_as_it_is(images, states[index], pieces, mover, scratch)
            if is_first or comes_before(scratch.image, out[index]):
                copy_state(scratch.image, out[index], len(scratch.image))
            is_first = False
        clear(images.layout, scratch.board, listed)
