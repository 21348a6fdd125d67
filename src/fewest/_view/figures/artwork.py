"""A grid in a game's own sprites."""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from hashlib import sha256
from itertools import groupby, takewhile

from ..._model.notation.legend import SPRITE_SIDE, Artwork, Pixels
from ..looks import Cells
from ..scene import Scene
from ..shapes import box, element
from .figure import Figure, Sprite

CELL = 40 + 40j


def flattened(symbol: str, artwork: Artwork) -> Pixels:
    """The cell's objects, one over another."""
    sprites = [artwork.sprites[name] for name in reversed(symbol.split("+")) if name]
    return tuple(next(filter(None, column), None) for column in zip(*sprites, strict=True))


def drawn(symbol: str, artwork: Artwork) -> str:
    """Around the origin, with a path for each colour."""
    pixels, paths = flattened(symbol, artwork), defaultdict[str, str](str)
    for (row, colour), run in groupby(range(len(pixels)), lambda at: (at // SPRITE_SIDE, pixels[at])):
        first, *others = run
        if colour is not None:
            paths[colour] += f"M{first % SPRITE_SIDE} {row}h{len(others) + 1}v1h-{len(others) + 1}z"
    content = "".join(element("path", d=path, fill=colour) for colour, path in paths.items())
    transform = f"scale({CELL.real / SPRITE_SIDE:g}) translate({-SPRITE_SIDE / 2} {-SPRITE_SIDE / 2})"
    return content and element("g", content, transform=transform, shape_rendering="crispEdges")


class Painted(Figure):
    """What lies at the bottom of a cell in every frame belongs to the backdrop, and the rest may slide."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        assert scene.legend.artwork is not None
        artwork, board = scene.legend.artwork, scene.board
        self._drawn = cache(lambda symbol: drawn(symbol, artwork))
        self.size = CELL.real * complex(board.columns, board.rows)
        self.points = [
            CELL.real * complex(*divmod(site, board.columns)[::-1]) + CELL / 2 for site in range(board.sites)
        ]
        by_site = zip(*(frame.position for frame in scene.frames), strict=True)
        self._grounds = [_common_ground(set(symbols)) for symbols in by_site]
        self.backdrop = box(self.size / 2, self.size, 0, fill=artwork.backdrop) + self._still()

    def _pieces(self, cells: Cells) -> list[Sprite]:
        tops = (
            cell.removeprefix(ground).lstrip("+") for cell, ground in zip(cells, self._grounds, strict=True)
        )
        return [Sprite(self._drawn(top), self.points[site], top) for site, top in enumerate(tops) if top]

    def _still(self) -> str:
        """Each ground is drawn once, and named for its markup, since pictures may share a page."""
        markups = {ground: markup for ground in sorted(set(self._grounds)) if (markup := self._drawn(ground))}
        names = {ground: "g" + sha256(markup.encode()).hexdigest()[:10] for ground, markup in markups.items()}
        defined = {names[ground]: markup for ground, markup in markups.items()}
        definitions = "".join(element("g", markup, id=name) for name, markup in defined.items())
        centres = (
            (self.points[site], ground) for site, ground in enumerate(self._grounds) if ground in names
        )
        uses = (element("use", href="#" + names[ground], x=at.real, y=at.imag) for at, ground in centres)
        return element("defs", definitions) + "".join(uses)


def _common_ground(symbols: set[str]) -> str:
    layers = zip(*(symbol.split("+") for symbol in symbols), strict=False)
    return "+".join(names[0] for names in takewhile(lambda names: len(set(names)) == 1, layers))
