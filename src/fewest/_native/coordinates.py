"""Coordinates: a position seen with its facelets' colours merged, as a number.

Each piece adds a random term for where it is, and their sum is the *key*. A perfect hash (Pibiri and Trani's
PTHash, 2021) takes the keys that moves can reach to different *slots*. Any other key gets some slot too.

    key ---top bits---> bucket ---> pilot
     '------------- mixed with the pilot -------------> slot
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import I32, I64, U8, U16, U32, U64, Array, Bools, U8x2, U64x2, U64x3
from .jit import i64, inline, kernel, prefetch, short_loop, u64

TOO_MANY = -1
_PILOTS = 1 << 16
_SPREAD, _MIX = 0x1E3779B97F4A7C15, 0x42B2AE3D27D4EB4F


class Numbering(NamedTuple):
    pilots: U16  # [bucket]
    slots: int


class Coordinate(NamedTuple):
    """A *frame* is a way to see a position: through a symmetry, inverted, or after a move."""

    pieces: U8  # those that it depends on
    terms: U64x3  # [frame, index in the pieces, facelet]
    numbering: Numbering


class Sight(NamedTuple):
    """What a coordinate sees, without hashing."""

    site_of: U8  # [facelet]
    shown: Annotated[Array, np.uint16, 2]  # [piece, facelet] -> the colour on the first facelet of its site
    scratch: U16  # [site]


@inline
def key_of(pieces: U8, terms: U64x2, position: U8) -> int:
    key = u64(0)
    for index in range(len(pieces)):
        short_loop()
        key += terms[index, position[pieces[index]]]
    return key


@inline
def _scaled(word: int, size: int) -> int:
    return (word >> u64(32)) * u64(size) >> u64(32)


@inline
def _slot(key: int, pilot: int, slots: int) -> int:
    return _scaled((key ^ u64(pilot) * u64(_SPREAD)) * u64(_MIX), slots)


@inline
def key_in(coordinate: Coordinate, frame: int, position: U8) -> int:
    """Also prefetches the hash's pilot, which `slot_for` will read."""
    key, pilots = key_of(coordinate.pieces, coordinate.terms[frame], position), coordinate.numbering.pilots
    prefetch(pilots, _scaled(key, len(pilots)))
    return key


@inline
def slot_for(coordinate: Coordinate, key: int) -> int:
    pilots, slots = coordinate.numbering
    return _slot(key, pilots[_scaled(key, len(pilots))], slots)


@kernel
def find_slots(coordinate: Coordinate, frame: int, positions: U8x2, out: U32) -> None:
    for index in range(len(positions)):
        out[index] = slot_for(coordinate, key_in(coordinate, frame, positions[index]))


@inline
def _look_alike(sight: Sight, a: U8, b: U8) -> bool:
    for piece in range(len(a)):
        sight.scratch[sight.site_of[a[piece]]] = sight.shown[piece, a[piece]]
    alike = True
    for piece in range(len(b)):
        alike &= sight.scratch[sight.site_of[b[piece]]] == sight.shown[piece, b[piece]]
    return alike


@kernel
def list_values(
    pieces: U8,
    terms: U64x2,
    sight: Sight,
    moves: U8x2,
    positions: U8x2,
    keys: U64,
    cells: I32,
    first: int,
    count: int,
) -> tuple[int, int]:
    """Go on with a breadth-first search that keeps one position for each value, for a short while.

    `cells` is a hash table of their numbers, or -1. Returns the next to expand, and how many there are.
    """
    stop = min(count, first + (1 << 16))
    for parent in range(first, stop):
        for move in moves:
            if count == len(positions):
                return parent, TOO_MANY
            child = positions[count]
            for piece in range(len(child)):
                short_loop()
                child[piece] = move[positions[parent, piece]]
            keys[count] = key = key_of(pieces, terms, child)
            cell = _scaled(key, len(cells))
            while cells[cell] >= 0 and not (
                keys[cells[cell]] == key and _look_alike(sight, positions[cells[cell]], child)
            ):
                cell = u64(0) if cell + u64(1) == u64(len(cells)) else cell + u64(1)
            if cells[cell] < 0:
                cells[cell], count = count, count + 1
    return stop, count


@inline
def _take_slots(keys: U64, pilot: int, taken: Bools) -> bool:
    """All of them, or none."""
    for index in range(len(keys)):
        slot = _slot(keys[index], pilot, len(taken))
        if taken[slot]:
            for key in keys[:index]:
                taken[_slot(key, pilot, len(taken))] = False
            return False
        taken[slot] = True
    return True


@kernel
def choose_pilots(keys: U64, firsts: I64, order: I64, taken: Bools, pilots: U16) -> int:
    """Keys are sorted, so each bucket's lie together. Returns 0 if one has no pilot, as with equal keys."""
    for bucket in order:
        pilot = i64(0)
        while not _take_slots(keys[firsts[bucket] : firsts[bucket + 1]], pilot, taken):
            pilot += 1
            if pilot == _PILOTS:
                return 0
        pilots[bucket] = pilot
    return 1
