"""Filling a table of distances in an abstract space, by the same sweep of bitmaps that `explore` uses."""

from __future__ import annotations

import numpy as np

from .._native.arrays import Array
from .._runtime.run import Run
from .._stores.layers.bitmap import Sweep
from .._stores.layers.row_graph import RowGraph

UNREACHED = 255


def fill_distances(graph: RowGraph, goals: Array, distances: Array, deepest: int, run: Run) -> None:
    """`distances[row, column]` comes in as UNREACHED, and the goals are indices into it as a flat array."""
    sweep = Sweep(graph, len(distances), goals, run)
    for distance in range(deepest):
        sweep.stamp(distance, distances)
        if not sweep.advance():
            return
    np.minimum(distances, deepest, out=distances)  # what is left may be farther still, or dead
