"""Deterministic layouts of graphs, in which sites are about a unit apart or more."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence

from ..._model.flood import flood

Neighbours = list[list[int]]

LATTICE_ROW = math.sqrt(3) / 2  # the height of a row of equilateral triangles

_LINE_LENGTH = 10
_MAX_TREE_WIDTH = 12
_MAX_SPRUNG_SITES = 200  # springs join every pair of sites, so their cost grows as the square


def graph_points(sites: int, edges: Sequence[tuple[int, int]]) -> list[complex]:
    graph: Neighbours = [[] for _ in range(sites)]
    for a, b in sorted(map(sorted, edges)):
        graph[a].append(b)
        graph[b].append(a)
    parts = _components(graph)
    springs = sum(len(part) ** 2 for part in parts) <= _MAX_SPRUNG_SITES**2
    drawings = [from_corner(_connected_points(_subgraph(graph, part), springs)) for part in parts]
    points: dict[int, complex] = {}
    for part, drawing in zip(parts, _shelved(drawings), strict=True):
        points.update(zip(part, drawing, strict=True))
    return [points[site] for site in range(sites)]


def from_corner(points: Sequence[complex]) -> list[complex]:
    corner = complex(min(point.real for point in points), min(point.imag for point in points))
    return [point - corner for point in points]


def extent(points: Sequence[complex]) -> complex:
    """The room that points take, from the origin, with a cell around each."""
    return complex(max(point.real for point in points) + 1, max(point.imag for point in points) + 1)


def _depths(graph: Neighbours, root: int) -> dict[int, int]:
    """Each reachable site's distance, in breadth-first order."""
    return flood([root], graph.__getitem__)


def _components(graph: Neighbours) -> list[list[int]]:
    parts: list[list[int]] = []
    seen: set[int] = set()
    for site in range(len(graph)):
        if site not in seen:
            parts.append(sorted(_depths(graph, site)))
            seen.update(parts[-1])
    return parts


def _subgraph(graph: Neighbours, part: list[int]) -> Neighbours:
    number = {site: index for index, site in enumerate(part)}
    return [[number[other] for other in graph[site]] for site in part]


def _shelved(drawings: list[list[complex]]) -> list[list[complex]]:
    """Set the components side by side, in rows."""
    sizes = [extent(drawing) for drawing in drawings]
    width = max(_LINE_LENGTH, 1.3 * math.sqrt(sum(size.real * size.imag for size in sizes)))
    placed, x, y, bottom = [], 0.0, 0.0, 0.0
    for drawing, size in zip(drawings, sizes, strict=True):
        if x and x + size.real > width:
            x, y = 0.0, bottom
        placed.append([point + complex(x, y) for point in drawing])
        x, bottom = x + size.real, max(bottom, y + size.imag)
    return placed


def _connected_points(graph: Neighbours, springs: bool) -> list[complex]:
    sites, degrees = len(graph), [len(others) for others in graph]
    is_tree = sum(degrees) == 2 * (sites - 1)
    if max(degrees) <= 2:
        order = _walk(graph, degrees.index(min(degrees)))
        points = dict(zip(order, _snake(sites) if is_tree else _circle(sites), strict=True))
    elif is_tree:
        points = _tree(graph)
    elif sum(degrees) > 0.8 * sites * (sites - 1):
        return _circle(sites)
    elif springs:
        from .springs import sprung_points

        depths = [_depths(graph, site) for site in range(sites)]
        return sprung_points([[row[site] for site in range(sites)] for row in depths])
    else:
        points = _layered(graph)
    return [points[site] for site in range(sites)]


def _walk(graph: Neighbours, first: int) -> list[int]:
    """The sites along a path or round a ring."""
    order = [first]
    while len(order) < len(graph):
        order.append(next(other for other in graph[order[-1]] if other not in order[-2:]))
    return order


def _snake(sites: int) -> list[complex]:
    width = max(_LINE_LENGTH, math.isqrt(sites))
    places = (divmod(index, width) for index in range(sites))
    return [complex(width - 1 - column if row % 2 else column, row) for row, column in places]


def _circle(sites: int) -> list[complex]:
    radius = 0.55 / math.sin(math.pi / sites)
    return [cmath.rect(radius, math.tau * index / sites) * -1j for index in range(sites)]


def _tree(graph: Neighbours) -> dict[int, complex]:
    """Hang a tree from its centre; bend a star or a wide tree round it."""
    depths = _depths(graph, _tree_centre(graph))
    children = {site: [other for other in graph[site] if depths[other] > depths[site]] for site in depths}
    leaves: dict[int, int] = {}
    for site in reversed(depths):
        leaves[site] = sum(leaves[child] for child in children[site]) or 1
    left = dict.fromkeys(depths, 0)
    for site in depths:
        x = left[site]
        for child in children[site]:
            left[child], x = x, x + leaves[child]
    across = {site: left[site] + leaves[site] / 2 for site in depths}
    width, height = max(leaves.values()), max(depths.values())
    if width <= _MAX_TREE_WIDTH and height > 1:
        return {site: complex(across[site], 1.15 * depth) for site, depth in depths.items()}
    # Each circle is just large enough to keep the neighbours on it apart.
    least = [width] * (height + 1)
    for site, depth in depths.items():
        least[depth] = min(least[depth], leaves[site])
    radii = [0.0]
    for share in least[1:]:
        radii.append(max(radii[-1] + 1.15, 0.5 / math.sin(math.pi * min(share / width, 0.5))))
    return {site: cmath.rect(radii[depths[site]], math.tau * x / width) * -1j for site, x in across.items()}


def _tree_centre(graph: Neighbours) -> int:
    from_one_end = _depths(graph, next(reversed(_depths(graph, 0))))
    from_other_end = _depths(graph, next(reversed(from_one_end)))
    return min(range(len(graph)), key=lambda site: max(from_one_end[site], from_other_end[site]))


def _layered(graph: Neighbours) -> dict[int, complex]:
    """Centred rows by distance from a corner, which takes linear time and suits lattices."""
    corner = min(range(len(graph)), key=lambda site: len(graph[site]))
    width = 2 * math.isqrt(len(graph))
    rows: list[list[int]] = []
    depths = _depths(graph, corner)
    for site, depth in depths.items():
        if not rows or depths[rows[-1][0]] != depth or len(rows[-1]) == width:
            rows.append([])
        rows[-1].append(site)
    return {
        site: complex(x - len(row) / 2, y * LATTICE_ROW)
        for y, row in enumerate(rows)
        for x, site in enumerate(row)
    }
