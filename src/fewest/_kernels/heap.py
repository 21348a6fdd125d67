"""A four-way heap of rows, least first cell first. A row is | estimate | cost so far | state ... |."""

from __future__ import annotations

from .._derive.packing import Array
from .jit import inline, kernel
from .moves import copy_state


@kernel
def push(heap: Array, size: int, rows: Array) -> None:
    width = heap.shape[1]
    for index in range(len(rows)):
        hole = size + index
        while hole and heap[(hole - 1) >> 2, 0] > rows[index, 0]:
            copy_state(heap[(hole - 1) >> 2], heap[hole], width)
            hole = (hole - 1) >> 2
        copy_state(rows[index], heap[hole], width)


@inline
def _remove_least(heap: Array, size: int) -> None:
    """`size` is the new size; the row just past it sinks from the top."""
    hole, width = 0, heap.shape[1]
    while 4 * hole + 1 < size:
        first = least = 4 * hole + 1
        for child in range(first + 1, min(first + 4, size)):
            least = child if heap[child, 0] < heap[least, 0] else least
        if heap[least, 0] >= heap[size, 0]:
            break
        copy_state(heap[least], heap[hole], width)
        hole = least
    copy_state(heap[size], heap[hole], width)


@kernel
def pop(heap: Array, size: int, at_least: int, out: Array) -> int:
    """Take `at_least` rows, and as many more as tie with the first and fit. Returns how many."""
    count = 0
    while count < min(size, len(out)) and (count < at_least or heap[0, 0] == out[0, 0]):
        copy_state(heap[0], out[count], heap.shape[1])
        count += 1
        _remove_least(heap, size - count)
    return count


@kernel
def sort_out(
    verdicts: Array, states: Array, costs: Array, parents: Array, origins: Array, arrivals: Array, rows: Array
) -> tuple[int, int]:
    """List the moves that beat the best so far as heap `rows`; those and the ties as `arrivals`.

    An arrival is | cost | state ... | parent ... |.
    """
    arrived = queued = 0
    words = states.shape[1]
    for index in range(len(states)):
        if verdicts[index] <= 0:
            arrivals[arrived, 0] = rows[queued, 0] = rows[queued, 1] = costs[index]
            copy_state(states[index], arrivals[arrived, 1:], words)
            copy_state(origins[parents[index]], arrivals[arrived, 1 + words :], words)
            copy_state(states[index], rows[queued, 2:], words)
            arrived += 1
            queued += verdicts[index] < 0
    return arrived, queued
