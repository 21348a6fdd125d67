"""One layer of breadth-first search over bitmaps of ranks, a row at a time.

    bitmap[row]   | column 0 ... 63 | column 64 ... 127 | ... | ... width-1, spare |

The spare bit takes illegal moves and is never left set. A call writes only the rows it is given.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .arrays import I64, U8, U16, U32, U64, Array, Bools, U8x3, U16x2, U64x2
from .jit import count_bits, inline, kernel, lowest_bit, u64, vector_kernel

_INWARD_COST = 1.3  # of a column, against 1 going outward
_LOW_BITS_TO_TOP = np.uint64(0x0102040810204080)  # multiplying gathers each byte's low bit in the top byte


class RowMoves(NamedTuple):
    """For each row, the rows that are one move nearer to where the search began."""

    first_move: U64  # [row], and one past the end
    nearer: U32  # [move] -> row
    shuffle: U32  # [move] -> its map of columns; 0 changes nothing
    inward: U16x2  # [shuffle, column] -> the column in the nearer row
    outward: U16x2  # [shuffle, column in the nearer row] -> column
    has_outward: Bools  # [shuffle]: false where two columns lead to one
    arrivals: U64x2  # [shuffle] -> a bitmap of the nearer row's columns that it can lead to


class Layer(NamedTuple):
    bits: U64x2  # [row, word]
    counts: I64  # [row]


class Span(NamedTuple):
    first: int  # row
    stop: int


class Scratch(NamedTuple):
    columns: U16
    marks: U8  # a byte for each column, all 0 between rows
    eight_marks: U64  # the same memory as words


@inline
def _bit(column: int) -> int:
    return u64(1) << (column & u64(63))


@inline
def _spread_outward(
    frontier: Array, arrivals: Array, outward: Array, found: Array, marks: Array, is_dense: bool
) -> None:
    """Storing a byte is quicker than setting a bit, but only many repay gathering them afterwards."""
    for word in range(len(frontier)):
        bits, first = frontier[word] & arrivals[word], u64(64 * word)
        while bits:
            column = u64(outward[first + lowest_bit(bits)])
            if is_dense:
                marks[column] = 1
            else:
                found[column >> u64(6)] |= _bit(column)
            bits &= bits - u64(1)


@inline
def _gather_marks(eight_marks: Array, found: Array) -> None:
    for word in range(len(found)):
        bits = u64(0)
        for byte in range(8):
            bits |= (eight_marks[8 * word + byte] * _LOW_BITS_TO_TOP >> u64(56)) << u64(8 * byte)
            eight_marks[8 * word + byte] = 0
        found[word] |= bits


@inline
def _list_open(seen: Array, found: Array, columns: Array) -> int:
    """List the columns that are neither seen nor found, and mark them found for now."""
    count = u64(0)
    for word in range(len(seen)):
        bits = ~(seen[word] | found[word])
        found[word] |= bits
        while bits:
            columns[count] = u64(64 * word) + lowest_bit(bits)
            count += u64(1)
            bits &= bits - u64(1)
    return count


@inline
def _keep_unreached(frontier: Array, inward: Array, columns: Array, count: int) -> int:
    kept = u64(0)
    for index in range(count):
        column = columns[index]
        nearer = u64(inward[column])
        columns[kept] = column
        kept += ~(frontier[nearer >> u64(6)] >> (nearer & u64(63))) & u64(1)
    return kept


@inline
def _work(moves: RowMoves, row: int, frontier: Layer, unseen: int) -> tuple[float, float]:
    """Columns to visit going outward, and going inward from the unseen, each until it finds a neighbour."""
    outward, inward, left = 0.0, 1.0 * unseen, 1.0 * unseen
    for move in range(moves.first_move[row], moves.first_move[row + 1]):
        count, shuffle = frontier.counts[moves.nearer[move]], moves.shuffle[move]
        if count and shuffle:
            outward += count if moves.has_outward[shuffle] else np.inf
            inward += left
            left *= 1 - count / moves.inward.shape[1]
    return outward, inward + left


@inline
def _search_inward(
    moves: RowMoves, row: int, frontier: Layer, seen: Array, found: Array, columns: Array
) -> None:
    count = _list_open(seen, found, columns)
    for move in range(moves.first_move[row], moves.first_move[row + 1]):
        nearer, shuffle = moves.nearer[move], moves.shuffle[move]
        if frontier.counts[nearer] and shuffle:
            count = _keep_unreached(frontier.bits[nearer], moves.inward[shuffle], columns, count)
    for index in range(count):
        found[u64(columns[index]) >> u64(6)] &= ~_bit(u64(columns[index]))


@inline
def _search_row(
    moves: RowMoves, row: int, frontier: Layer, seen: Layer, found: Array, scratch: Scratch
) -> bool:
    """Mark in `found` the row's neighbours of the frontier. False if there can be none."""
    width, touched = moves.inward.shape[1], False
    outward, inward = _work(moves, row, frontier, width - seen.counts[row])
    goes_inward, is_dense = _INWARD_COST * inward < outward, outward > width // 4
    for move in range(moves.first_move[row], moves.first_move[row + 1]):
        nearer, shuffle = moves.nearer[move], moves.shuffle[move]
        if not frontier.counts[nearer]:
            continue
        bits, touched = frontier.bits[nearer], True
        arrivals, onward = moves.arrivals[shuffle], moves.outward[shuffle]
        if not shuffle:  # the columns stay as they are, so 64 go at once
            for word in range(len(found)):
                found[word] |= bits[word]
        elif is_dense and not goes_inward:
            _spread_outward(bits, arrivals, onward, found, scratch.marks, True)
        elif not goes_inward:
            _spread_outward(bits, arrivals, onward, found, scratch.marks, False)
    if goes_inward:
        _search_inward(moves, row, frontier, seen.bits[row], found, scratch.columns)
    elif is_dense:
        _gather_marks(scratch.eight_marks, found)
    return touched


@vector_kernel
def sweep_rows(
    moves: RowMoves, span: Span, frontier: Layer, seen: Layer, out: Layer, scratch: Scratch
) -> None:
    """Fill these rows of `out` with the next layer, and add it to `seen`, whose spare bits are all set."""
    for row in range(span.first, span.stop):
        # Clear what an earlier layer left in the row.
        found, count = out.bits[row], 0
        if out.counts[row]:
            for word in range(len(found)):
                found[word] = 0
        # Find the frontier's neighbours in it, and keep those not seen before.
        is_open = seen.counts[row] < moves.inward.shape[1]
        if is_open and _search_row(moves, row, frontier, seen, found, scratch):
            for word in range(len(found)):
                found[word] &= ~seen.bits[row, word]
                seen.bits[row, word] |= found[word]
                count += count_bits(found[word])
        out.counts[row] = count
        seen.counts[row] += count


@kernel
def stamp_rows(layer: Layer, span: Span, value: int, byte: int, distances: U8x3) -> None:
    """Write one byte of the layer's distance in `distances[row, column, byte]`."""
    for row in range(span.first, span.stop):
        for word in range(layer.bits.shape[1] if layer.counts[row] else 0):
            bits = layer.bits[row, word]
            while bits:
                distances[row, u64(64 * word) + lowest_bit(bits), u64(byte)] = value
                bits &= bits - u64(1)
