"""Stress majorisation: a layout whose distances resemble those in the graph."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_ROUNDS = 150
_MAX_STRETCH = 2


def sprung_points(distances: list[list[int]]) -> list[complex]:
    """Points for a connected graph, given the distance between every two sites."""
    lengths = np.array(distances, dtype=float)
    points = _relaxed(_projected(lengths), lengths, 1 / np.maximum(lengths, 1) ** 2)
    # Far pairs bend a lattice. If the edges alone can all be one unit long, that is the true shape.
    taut = _relaxed(points, lengths, (lengths == 1).astype(float))
    gaps = np.abs(_offsets(taut))
    if np.allclose(gaps[lengths == 1], 1, atol=0.02) and gaps[lengths > 0].min() > 0.95:
        points = taut
    else:
        closest = np.abs(_offsets(points))[lengths > 0].min() or 1
        points = _spread(points * min(1.15 / closest, _MAX_STRETCH))
    return [complex(point) for point in _upright(points, np.argwhere(lengths == 1))]


def _offsets(points: Array) -> Array:
    return np.subtract.outer(points, points)


def _directions(points: Array) -> Array:
    offsets = _offsets(points)
    return np.asarray(offsets / np.maximum(np.abs(offsets), 1e-9))


def _projected(lengths: Array) -> Array:
    """Classical scaling, nudged so that sites with the same neighbours can part."""
    centring = np.eye(len(lengths)) - 1 / len(lengths)
    values, vectors = np.linalg.eigh(-0.5 * centring @ lengths**2 @ centring)
    axes = vectors[:, -2:] * np.sqrt(np.abs(values[-2:]))
    return np.asarray(axes[:, 1] + 1j * axes[:, 0] + 0.01 * np.exp(2.4j * np.arange(len(lengths))))


def _relaxed(points: Array, lengths: Array, weights: Array) -> Array:
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, 1e-10, hermitian=True)
    for _ in range(_ROUNDS):
        points = (solver * (weights * lengths * _directions(points)).sum(axis=1)).sum(axis=1)
    return points


def _spread(points: Array) -> Array:
    """Push apart the sites that are still too close."""
    for _ in range(_ROUNDS):
        overlaps = np.maximum(1 - np.abs(_offsets(points)), 0)
        points = points + 0.4 * (overlaps * _directions(points)).sum(axis=1)
    return points


def _upright(points: Array, edges: Array) -> Array:
    """Turn and mirror so that many edges are level and the sites come in reading order."""

    def merit(view: Array) -> tuple[int, int]:
        level = np.abs((view[edges[:, 0]] - view[edges[:, 1]]).imag) < 0.03
        steps = np.diff(view)
        onward = np.where(np.abs(steps.imag) < 0.03, steps.real, steps.imag) > 0
        return int(level.sum()), int(onward.sum())

    directions = _directions(points)
    views = [points / directions[a, b] * sign for a, b in edges[:24] for sign in (1, -1)]
    return np.asarray(max(views + [view.conj() for view in views], key=merit))
