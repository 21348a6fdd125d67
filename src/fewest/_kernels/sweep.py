"""One layer of breadth-first search over bitmaps of ranks, a row at a time.

    bitmap[row]   | column 0 ... 63 | column 64 ... 127 | ... | ... width-1, spare |

The spare bit takes illegal moves and is never left set. A call writes only the rows it is given.
"""

from __future__ import annotations

from typing import NamedTuple

from .._derive.packing import Array
from .jit import count_bits, inline, kernel, lowest_bit, u64


class RowMoves(NamedTuple):
    """For each row, the rows that are one move nearer to where the search began."""

    first_move: Array  # [row], and one past the end
    nearer: Array  # [move] -> row
    shuffle: Array  # [move] -> its map of columns; 0 changes nothing
    inward: Array  # [shuffle, column] -> the column in the nearer row
    outward: Array  # [shuffle, column in the nearer row] -> column
    has_outward: Array  # [shuffle]: false where two columns lead to one
    arrivals: Array  # [shuffle] -> a bitmap of the nearer row's columns that it can lead to


class Layer(NamedTuple):
    bits: Array  # [row, word]
    counts: Array  # [row]


@inline
def _bit(column: int) -> int:
    return u64(1) << (column & u64(63))


@inline
def _spread_outward(frontier: Array, arrivals: Array, outward: Array, found: Array) -> None:
    for word in range(len(frontier)):
        bits = frontier[word] & arrivals[word]
        while bits:
            column = u64(outward[u64(64 * word) + lowest_bit(bits)])
            found[column >> u64(6)] |= _bit(column)
            bits &= bits - u64(1)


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
def _is_cheaper_inward(moves: RowMoves, row: int, frontier: Layer, unseen: int) -> bool:
    """Late in a search few columns are unseen, and each soon finds a neighbour in the frontier."""
    outward_work, inward_work, left = 0.0, 1.0 * unseen, 1.0 * unseen
    for move in range(moves.first_move[row], moves.first_move[row + 1]):
        count, shuffle = frontier.counts[moves.nearer[move]], moves.shuffle[move]
        if count and shuffle:
            if not moves.has_outward[shuffle]:
                return True
            outward_work += 1.5 * count
            inward_work += left
            left *= 1 - count / moves.inward.shape[1]
    return inward_work + left < outward_work


@inline
def _search_row(
    moves: RowMoves, row: int, frontier: Layer, seen: Layer, found: Array, columns: Array
) -> bool:
    """Mark in `found` the row's neighbours of the frontier. False if there can be none."""
    first, last, touched = moves.first_move[row], moves.first_move[row + 1], False
    inward = _is_cheaper_inward(moves, row, frontier, moves.inward.shape[1] - seen.counts[row])
    for move in range(first, last):
        nearer, shuffle = moves.nearer[move], moves.shuffle[move]
        touched |= frontier.counts[nearer] > 0
        if frontier.counts[nearer] and not shuffle:
            for word in range(len(found)):
                found[word] |= frontier.bits[nearer, word]
        elif frontier.counts[nearer] and not inward:
            _spread_outward(frontier.bits[nearer], moves.arrivals[shuffle], moves.outward[shuffle], found)
    if inward:
        count = _list_open(seen.bits[row], found, columns)
        for move in range(first, last):
            nearer, shuffle = moves.nearer[move], moves.shuffle[move]
            if frontier.counts[nearer] and shuffle:
                count = _keep_unreached(frontier.bits[nearer], moves.inward[shuffle], columns, count)
        for index in range(count):
            found[u64(columns[index]) >> u64(6)] &= ~_bit(u64(columns[index]))
    return touched


@kernel
def sweep_rows(
    moves: RowMoves, first: int, last: int, frontier: Layer, seen: Layer, out: Layer, columns: Array
) -> None:
    """Fill these rows of `out` with the next layer, and add it to `seen`, whose spare bits are all set."""
    for row in range(first, last):
        found, count = out.bits[row], 0
        if out.counts[row]:
            for word in range(len(found)):
                found[word] = 0
        if seen.counts[row] < moves.inward.shape[1] and _search_row(
            moves, row, frontier, seen, found, columns
        ):
            for word in range(len(found)):
                found[word] &= ~seen.bits[row, word]
                seen.bits[row, word] |= found[word]
                count += count_bits(found[word])
        out.counts[row] = count
        seen.counts[row] += count


@kernel
def stamp_rows(layer: Layer, first: int, last: int, distance: int, distances: Array) -> None:
    for row in range(first, last):
        for word in range(layer.bits.shape[1] if layer.counts[row] else 0):
            bits = layer.bits[row, word]
            while bits:
                distances[row, u64(64 * word) + lowest_bit(bits)] = distance
                bits &= bits - u64(1)
