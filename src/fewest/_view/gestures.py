"""How a player can point at each move that could come next: a piece, and where it goes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .._model.turns import KEYS
from .figures.figure import Figure

_WAYS = dict(zip(KEYS, (-1j, 1j, -1, 1), strict=False))  # the keys that are directions


class Gesture(NamedTuple):
    sources: list[complex]  # the piece's cells. With none, a tap on a target is enough
    targets: list[complex]
    key: str | None  # the arrow that means it


def gestures_of(figure: Figure, frame: int, move: str) -> list[Gesture]:
    """That frame is after the move, and the one before it is before."""
    scene, named = figure.scene, move.rpartition("@")[2]
    if scene.style in ("cube", "sets", "text"):
        return []
    if scene.style == "blocks":
        return _of_blocks(figure, frame)
    routes = figure.routes(frame)
    if scene.style == "stack":  # a flip is told by the lowest pancake that it lifts
        lowest = sorted((route[0] for route in routes), key=lambda point: point.imag)[-1:]
        return [Gesture([], lowest, None)]
    gestures = [
        Gesture([start], [end], named if named in _WAYS else _arrow(end - start)) for start, *_, end in routes
    ]
    changed = [figure.points[site] for site in scene.changed(frame)] if figure.points else []
    if gestures or not changed:
        return gestures
    middle = min(changed, key=lambda point: sum(abs(point - other) for other in changed))
    return [Gesture([], [middle], named if named in _WAYS else None)]


def of_players(figure: Figure, sites: Sequence[int], key: str) -> list[Gesture]:
    """Where the moves are keys: from each player to the cell beside it."""
    if key not in _WAYS:
        return [Gesture([], [], key)]
    step = _WAYS[key] * figure.size.real / figure.scene.board.columns
    gestures = [Gesture([figure.points[site]], [figure.points[site] + step], key) for site in sites]
    return gestures or [Gesture([], [], key)]


def _of_blocks(figure: Figure, frame: int) -> list[Gesture]:
    """A block goes to the cells that it comes to cover, and the farthest of those tell its moves apart."""
    before, after, gestures = figure.scene.cells(frame - 1), figure.scene.cells(frame), []
    for old, new in figure.slides(frame):
        way = new.at - old.at
        held, gained = (
            [point for point, cell in zip(figure.points, cells, strict=True) if cell == old.piece]
            for cells in (before, after)
        )
        along = {point: round((point * way.conjugate()).real) for point in gained if point not in held}
        front = [point for point, far in along.items() if far == max(along.values())]
        gestures.append(Gesture(held, front, _arrow(way)))
    return gestures


def _arrow(way: complex) -> str | None:
    return next((key for key, unit in _WAYS.items() if abs(way - unit * abs(way)) < 1), None)
