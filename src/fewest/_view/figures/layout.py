"""Where each site goes. A point is `x + y * 1j` with y downward, in units of one cell."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence

from ..._model.board import Board
from ..._model.flood import flood
from ..scene import CUBE_SIDES, Scene
from .graph_layout import from_corner, graph_points

_ROW_LENGTH = 16
_SET_ROW_LENGTH, _SET_NAME = 10, 0.65  # so that a phone can show it; and the height of a name
_NET = (1 + 0j, 2 + 1j, 1 + 1j, 1 + 2j, 0 + 1j, 3 + 1j)  # the faces U R F D L B
_CUBE_AXES = (3.4 + 0j, 3.4j, 1.95 - 0.7j)  # nested in its double, no site touches another or an edge
_GRAPH_SPACING = 1.55  # leaves room to see the edges, and the names of sites
_NAMED_ROW = 1.45  # the height of a row of sites that have their names above them


def site_points(scene: Scene) -> list[complex]:
    """The least x and the least y are 0."""
    board = scene.board
    if scene.style == "cube":
        return net_points(board.sites, gap=0.2)
    if scene.style == "sets":
        rows = set_rows(scene.legend.sets)
        return [top * 1j + point for _, top, size in rows for point in row_points(size, _SET_ROW_LENGTH)]
    if board.kind == "graph":
        return [point * _GRAPH_SPACING for point in graph_points(board.sites, board.edges)]
    if board.kind == "hypercube":
        return _hypercube_points(board)
    points = row_points(board.sites, board.columns or _ROW_LENGTH)
    height = _NAMED_ROW if scene.site_name and board.kind == "row" else 1
    return [complex(point.real, point.imag * height) for point in points]


def set_rows(sets: Sequence[tuple[str, int]]) -> Iterator[tuple[str, float, int]]:
    """Each set's name, its top, under the room for that name, and its size."""
    top = 0.0
    for name, size in sets:
        yield name, top + _SET_NAME, size
        top += _SET_NAME + math.ceil(size / _SET_ROW_LENGTH)


def outside_sites(scene: Scene) -> set[int]:
    """Where walls enclose all that happens, the floor and the filling beyond them."""
    board, cells = scene.board, scene.cells(0)
    if board.kind != "grid":
        return set()
    shapes = [scene.looks[cell].shape for cell in cells]
    rim = [site for site in range(board.sites) if len(_around(site, board)) < 9]
    used = {site for index in scene.stills for site in scene.changed(index)}
    used.update(site for site, shape in enumerate(shapes) if shape not in ("floor", "wall"))
    inside = _flooded(used, lambda site: shapes[site] != "wall", board, diagonally=False)
    if not inside or not inside.isdisjoint(rim):
        return set()
    shown = {near for site in inside for near in _around(site, board)}
    return _flooded(set(rim) - shown, lambda site: site not in shown, board, diagonally=True)


def _flooded(seeds: set[int], is_open: Callable[[int], bool], board: Board, *, diagonally: bool) -> set[int]:
    def joined(site: int) -> list[int]:
        near = (each for each in _around(site, board) if diagonally or abs(each - site) in (1, board.columns))
        return list(filter(is_open, near))

    return set(flood(seeds, joined))


def _around(site: int, board: Board) -> list[int]:
    """The site and its eight neighbours, where the grid has them."""
    row, column = divmod(site, board.columns)
    rows = range(max(0, row - 1), min(board.rows, row + 2))
    columns = range(max(0, column - 1), min(board.columns, column + 2))
    return [each * board.columns + other for each in rows for other in columns]


def row_points(sites: int, columns: int) -> list[complex]:
    return [complex(site % columns, site // columns) for site in range(sites)]


def net_points(facelets: int, gap: float) -> list[complex]:
    side = CUBE_SIDES[facelets]
    return [face * (side + gap) + point for face in _NET for point in row_points(side * side, side)]


def _hypercube_points(board: Board) -> list[complex]:
    """A cube, then a cube within a cube, then copies of that, alternately across and down."""
    points = [0j]
    for axis in range(board.sites.bit_length() - 1):
        if axis < 3:
            points += [point + _CUBE_AXES[axis] for point in points]
        elif axis == 3:
            centre = sum(points) / len(points)
            points = [centre + (point - centre) * scale for scale in (2, 1) for point in points]
        else:
            # Slightly askew, so that the new edges do not run along the old ones.
            width, height = max(point.real for point in points), max(point.imag for point in points)
            shift = complex(0.9, height + 1.6) if axis % 2 else complex(width + 1.6, 0.9)
            points += [point + shift for point in points]
        points = from_corner(points)
    return points
