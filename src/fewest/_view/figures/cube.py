"""A cube's unfolded net, with the name of each face."""

from __future__ import annotations

import cmath
import math

from ..colours import ACCENT, DARK, LIGHT
from ..looks import Cells
from ..scene import CUBE_SIDES, Scene
from ..shapes import CELL, arrow, box, element, label
from .figure import Figure, Sprite
from .graph_layout import extent
from .layout import net_points

FACES = "URFDLB"
_MARGIN = 8 + 8j
_STICKER = complex(CELL - 5, CELL - 5)


class Cube(Figure):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        spots, side = net_points(scene.board.sites, gap=0.25), CUBE_SIDES[scene.board.sites]
        self._points = [_MARGIN + (spot + 0.5 + 0.5j) * CELL for spot in spots]
        self.size = extent(spots) * CELL + 2 * _MARGIN
        facelets = (self._points[first : first + side**2] for first in range(0, len(spots), side**2))
        self._middles = {face: sum(points) / side**2 for face, points in zip(FACES, facelets, strict=True)}
        self._face = complex(side * CELL + 3, side * CELL + 3)
        self.backdrop = "".join(
            box(middle, self._face, 7, fill="#2b303a") for middle in self._middles.values()
        )
        self._stickers = {
            symbol: box(0j, _STICKER, 6, fill=look.fill, fill_opacity=0.3 if look.shape == "any" else 1)
            for symbol, look in scene.looks.items()
        }
        self._names = [Sprite(_name(face), middle) for face, middle in self._middles.items()]

    def _pieces(self, cells: Cells) -> list[Sprite]:
        return [Sprite(self._stickers[cell], point) for cell, point in zip(cells, self._points, strict=True)]

    def marks(self, index: int) -> list[Sprite]:
        """A frame round the face that was turned."""
        step = self.scene.frames[index].step
        turned = self._middles.get(self.scene.moves[step - 1][:1]) if step else None
        return [] if turned is None else [Sprite(box(0j, self._face + (5 + 5j), 9, **_FRAME), turned)]

    def arrows(self, index: int) -> list[Sprite]:
        """The names; and on the face that was turned, an arc that shows how."""
        step = self.scene.frames[index].step
        move = self.scene.moves[step - 1] if step else ""
        if (middle := self._middles.get(move[:1])) is None:
            return self._names
        degrees = 180 if "2" in move else 100
        sense, radius = -1 if move.endswith("'") else 1, 0.36 * self._face.real
        angles = (math.radians(sense * (along - degrees / 2) - 90) for along in range(0, degrees + 1, 20))
        route = [middle + cmath.rect(radius, angle) for angle in angles]
        return [*self._names, Sprite(arrow(route, has_rim=True), route[0])]


_FRAME = {"fill": "none", "stroke": ACCENT, "stroke_width": "6"}


def _name(face: str) -> str:
    return element("circle", r=16, fill=DARK, fill_opacity=0.8) + label(face, 0j, 22, LIGHT, font_weight=700)
