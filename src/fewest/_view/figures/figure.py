"""What every style has: a backdrop, and for each frame three layers of sprites."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ..colours import RED
from ..looks import Cells
from ..scene import Scene
from ..shapes import element, moved

LAYERS = ("marks", "pieces", "arrows")  # from the bottom
_MOST_PAIRINGS = 1024


class Sprite(NamedTuple):
    """Markup drawn around the origin, and where that origin goes."""

    markup: str
    at: complex
    piece: str | None = None  # it may slide to where another sprite of this piece comes


class Figure(ABC):
    size: complex
    backdrop: str
    points: Sequence[complex] = ()  # the middle of each cell, where those lie on a board

    def __init__(self, scene: Scene) -> None:
        self.scene, self._pointers = scene, ""
        self.pieces = lru_cache(maxsize=64)(lambda index: self._pieces(scene.cells(index)))

    @abstractmethod
    def _pieces(self, cells: Cells) -> list[Sprite]: ...

    def marks(self, index: int) -> list[Sprite]:
        """What shows the change into this frame, under the pieces."""
        return []

    def arrows(self, index: int) -> list[Sprite]:
        """The same, over them."""
        return []

    def point_at(self, site: int) -> None:
        """With a red ring, in every frame. The figure has `points`."""
        ring = element("circle", r=29, fill="none", stroke=RED, stroke_width=7, **{"class": "stuck"})
        self._pointers += moved(ring, self.points[site])

    def layer(self, name: str, index: int) -> list[Sprite]:
        """After a consequence the move itself is still marked, and what followed from it only faintly."""
        draw: Callable[[int], list[Sprite]] = getattr(self, name)
        if name == "pieces" or (own := self.scene.own_move(index)) == index:
            return draw(index)
        faint = (Sprite(element("g", markup, opacity=0.4), at) for markup, at, _ in draw(index))
        return [*faint, *draw(own)]

    def frame(self, index: int) -> str:
        sprites = (sprite for name in LAYERS for sprite in self.layer(name, index))
        return self.backdrop + "".join(moved(markup, at) for markup, at, _ in sprites) + self._pointers

    def slides(self, index: int) -> list[tuple[Sprite, Sprite]]:
        """The sprites of the frame before, each with the one in this frame that it becomes."""
        before, after = set(self.pieces(max(index - 1, 0))), set(self.pieces(index))
        gone, come = _by_piece(before - after), _by_piece(after - before)
        return [pair for piece in sorted(come) for pair in _paired(gone[piece], come[piece])]

    def routes(self, index: int) -> list[list[complex]]:
        """The points that each piece has passed since the last still."""
        by_end: dict[tuple[str | None, complex], list[complex]] = {}
        for each in range(self.scene.since(index) + 1, index + 1):
            by_end |= {
                (new.piece, new.at): [*by_end.pop((old.piece, old.at), [old.at]), new.at]
                for old, new in self.slides(each)
                if old.at != new.at
            }
        return list(by_end.values())


def _by_piece(sprites: set[Sprite]) -> dict[str, list[Sprite]]:
    groups = defaultdict[str, list[Sprite]](list)
    for sprite in sorted(sprites, key=lambda sprite: (sprite.at.imag, sprite.at.real)):
        if sprite.piece is not None:
            groups[sprite.piece].append(sprite)
    return groups


def _paired(gone: list[Sprite], come: list[Sprite]) -> list[tuple[Sprite, Sprite]]:
    """Those in line first, and of them the nearest. Where some were taken, the farthest made the jump."""
    if len(come) > len(gone) or len(gone) * len(come) > _MOST_PAIRINGS:
        return []
    sign = 1 if len(come) == len(gone) else -1

    def unlikeliness(pair: tuple[Sprite, Sprite]) -> tuple[bool, float]:
        way = pair[1].at - pair[0].at
        return len(come) > 1 and bool(way.real and way.imag), sign * abs(way)

    pairs, used = [], set[Sprite]()
    for pair in sorted(product(gone, come), key=unlikeliness):
        if used.isdisjoint(pair):
            pairs.append(pair)
            used.update(pair)
    return pairs
