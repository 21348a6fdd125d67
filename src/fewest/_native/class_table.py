"""A table with a row for each symmetry class of one coordinate, and a column for each value of another.

An entry is a code of two or four bits, and holds a window of distances that ends where the search did:

    code        0             1          ...   top - 1        top
    distance    up to base    base + 1   ...   last layer     farther

While the table is filled, the window slides on by one for each layer. What code 0 forgets is partly kept in
`least`, the smallest distance in each block of four words.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import I64, U8, U32, U64, Array, U8x2, U32x2, U64x2
from .coordinates import Coordinate, key_in, slot_for
from .jit import count_bits, i64, inline, kernel, lowest_bit, prefetch, u64

BLOCK_WORDS = 4
UNREACHED = 255  # in `least`
SYMMETRY_BITS = 8  # | class | the member of the subgroup that takes a row to the class's own |
LINK = np.dtype([("source", "u4"), ("target", "u4")])


class Codes(NamedTuple):
    words: U64x2  # [class, word]
    least: U8x2  # [class, block]
    log_bits: int  # 1 or 2


class Table(NamedTuple):
    """A *view* reads it through one symmetry. Those of the inverse position come last."""

    rows: Coordinate  # a frame for each view
    classes: U32  # [row slot]
    columns: Coordinate
    frames: U32x2  # [view, member of the subgroup] -> frame of the columns
    codes: Codes
    base: int


@inline
def top_code(codes: Codes) -> int:
    return (u64(1) << (u64(1) << u64(codes.log_bits))) - u64(1)


@inline
def _lowest_bits(codes: Codes) -> int:
    return u64(0x5555555555555555 if codes.log_bits == 1 else 0x1111111111111111)


@inline
def _holding(codes: Codes, word: int, code: int) -> int:
    """The lowest bit of each entry that has this code."""
    unlike = word ^ _lowest_bits(codes) * code
    unlike |= unlike >> u64(1)
    unlike |= unlike >> u64(2 * codes.log_bits - 2)
    return ~unlike & _lowest_bits(codes)


@inline
def column_key(table: Table, view: int, row: int, position: U8) -> int:
    """Of the position as seen through the symmetry that takes its row to the class's own."""
    return key_in(table.columns, table.frames[view, row & u64((1 << SYMMETRY_BITS) - 1)], position)


@inline
def bit_of(table: Table, row: int, key: int) -> int:
    """Where an entry begins, counted through all the words."""
    first_word = (row >> u64(SYMMETRY_BITS)) * u64(table.codes.words.shape[1])
    return first_word * u64(64) + (slot_for(table.columns, key) << u64(table.codes.log_bits))


@inline
def bound_at(table: Table, bit: int, left: int) -> int:
    """`least` is another wait for memory, so it is read only where it could rule out that many moves."""
    word = bit >> u64(6)
    code = table.codes.words[0, word] >> (bit & u64(63)) & top_code(table.codes)
    if (code == 0) & (left <= table.base):
        return i64(table.codes.least[0, word // u64(BLOCK_WORDS)])
    return (table.base + i64(code)) * (code != 0)


@kernel
def class_estimate(table: Table, position: U8) -> int:
    bound = 0
    for view in range(len(table.frames)):
        row = table.classes[slot_for(table.rows, key_in(table.rows, view, position))]
        bound = max(bound, bound_at(table, bit_of(table, row, column_key(table, view, row, position)), 0))
    return bound


@kernel
def note_layer(codes: Codes, rows: I64, distance: int, sizes: I64) -> None:
    """Count the last layer in these rows, and enter its distance in `least`."""
    for row in rows:
        size = 0
        for block in range(codes.least.shape[1]):
            fresh = 0
            for word in range(BLOCK_WORDS):
                fresh += count_bits(
                    _holding(codes, codes.words[row, block * BLOCK_WORDS + word], top_code(codes) - u64(1))
                )
            codes.least[row, block] = min(codes.least[row, block], distance if fresh else UNREACHED)
            size += fresh
        sizes[row] = size


@kernel
def slide_window(codes: Codes, rows: I64) -> None:
    for row in rows:
        words = codes.words[row]
        for index in range(len(words)):
            fixed = _holding(codes, words[index], u64(0)) | _holding(codes, words[index], top_code(codes))
            words[index] -= _lowest_bits(codes) ^ fixed


@inline
def _spread_row(codes: Codes, source: U64, target: U64, shuffle: U32, then: U32) -> None:
    top, log_bits = top_code(codes), u64(codes.log_bits)
    for index in range(len(source)):
        frontier = _holding(codes, source[index], top - u64(2))
        while frontier:
            column = shuffle[(u64(index) * u64(64) + lowest_bit(frontier)) >> log_bits]
            bit = u64(then[column] if len(then) else column) << log_bits
            word, shift = target[bit >> u64(6)], bit & u64(63)
            target[bit >> u64(6)] = word ^ u64(word >> shift & top == top) << shift
            frontier &= frontier - u64(1)


@kernel
def spread(codes: Codes, links: Annotated[Array, LINK, 1], shuffle: U32, then: U32, is_dense: int) -> None:
    """Make the next layer from the one before, by one move. `then`, unless empty, shuffles the columns again.

    Threads may run it at once if their targets differ: it changes no code that another looks for.
    """
    for link in links:
        target = codes.words[link.target]
        for index in range(0, len(target) * is_dense, 8):
            prefetch(target, index)
        _spread_row(codes, codes.words[link.source], target, shuffle, then)
