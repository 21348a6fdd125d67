"""Breadth-first search of a small graph whose nodes are numbers, such as a board's sites."""

from __future__ import annotations

from collections.abc import Callable, Iterable


def flood(seeds: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> dict[int, int]:
    """Each reachable node's distance from the nearest seed, in breadth-first order."""
    distances = dict.fromkeys(seeds, 0)
    queue = list(distances)
    for node in queue:
        for other in neighbours(node):
            if other not in distances:
                distances[other] = distances[node] + 1
                queue.append(other)
    return distances
