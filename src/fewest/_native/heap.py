"""A heap of nodes, with four children to an entry. Of equal estimates, the latest node is the first."""

from __future__ import annotations

from typing import Annotated

import numpy as np

from .arrays import Array
from .jit import inline

WAITING = np.dtype([("estimate", "f8"), ("node", "i8")])
Heap = Annotated[Array, WAITING, 1]


@inline
def _is_before(heap: Array, place: int, estimate: float, node: int) -> bool:
    entry = heap[place]
    return (entry.estimate < estimate) | ((entry.estimate == estimate) & (entry.node > node))


@inline
def _put(heap: Array, place: int, estimate: float, node: int) -> None:
    heap[place].estimate, heap[place].node = estimate, node


@inline
def push(heap: Array, size: int, estimate: float, node: int) -> None:
    place = size
    while place and not _is_before(heap, (place - 1) >> 2, estimate, node):
        parent = (place - 1) >> 2
        _put(heap, place, heap[parent].estimate, heap[parent].node)
        place = parent
    _put(heap, place, estimate, node)


@inline
def pop(heap: Array, size: int) -> int:
    """The gap sinks to the bottom, and the last entry rises from there, which is seldom far."""
    first, place, last = heap[0].node, 0, size - 1
    while 4 * place + 1 < last:
        best = child = 4 * place + 1
        for other in range(child + 1, min(child + 4, last)):
            best = other if _is_before(heap, other, heap[best].estimate, heap[best].node) else best
        _put(heap, place, heap[best].estimate, heap[best].node)
        place = best
    push(heap, place, heap[last].estimate, heap[last].node)
    return first
