"""Breadth-first search of a small graph, such as a board's sites."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def flood(seeds: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]) -> dict[Node, int]:
    """Each reachable node's distance from the nearest seed, in breadth-first order."""
    distances = dict.fromkeys(seeds, 0)
    queue = list(distances)
    for node in queue:
        for other in neighbours(node):
            if other not in distances:
                distances[other] = distances[node] + 1
                queue.append(other)
    return distances
