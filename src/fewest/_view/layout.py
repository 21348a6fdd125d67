"""Where each site goes. A point is `x + y * 1j` with y downward, in units of one cell."""

from __future__ import annotations

from .._model.board import Board
from .graph_layout import from_corner, graph_points
from .scene import CUBE_SIDES, Scene

_ROW_LENGTH = 16
_NET = (1 + 0j, 2 + 1j, 1 + 1j, 1 + 2j, 0 + 1j, 3 + 1j)  # the faces U R F D L B
_CUBE_AXES = (2.7 + 0j, 2.7j, 1.55 - 0.56j)  # nested in its double, no site touches another or an edge
_GRAPH_SPACING = 1.4  # leaves room to see the edges


def site_points(scene: Scene) -> list[complex]:
    """The least x and the least y are 0."""
    board = scene.board
    if scene.style == "cube":
        return net_points(board.sites, gap=0.2)
    if board.kind == "graph":
        return [point * _GRAPH_SPACING for point in graph_points(board.sites, board.edges)]
    if board.kind == "hypercube":
        return _hypercube_points(board)
    return row_points(board.sites, board.columns or _ROW_LENGTH)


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
