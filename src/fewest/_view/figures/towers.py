"""Things that lie on one another: a stack of pancakes, and discs on pegs."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.notation.alphabet import natural_order
from ..._model.notation.drawing import WALL
from ..._model.notation.position import ANY
from ..colours import ACCENT, GREY, piece_of
from ..looks import Cells, Look
from ..scene import Scene
from ..shapes import RIM, arrow, box, element, label, pair
from ..wording import shortened
from .figure import Figure, Sprite

_THICKNESS = 24
_NARROWEST = 48
_FONT = 16
_BURNT = "#4a2c17"


def sizes_in(scene: Scene) -> dict[str, int]:
    """The rank of each pancake in a stack, from 0."""
    symbols = scene.looks.keys() - {WALL, ANY, "", "."}
    pieces = sorted(set(map(piece_of, symbols)), key=natural_order)
    ranks = {piece: rank for rank, piece in enumerate(pieces)}
    return {symbol: ranks[piece_of(symbol)] for symbol in symbols}


def pegs_in(scene: Scene) -> list[str]:
    named = dict.fromkeys(
        [*scene.legend.symbols, *(cell for frame in scene.frames for cell in frame.position)]
    )
    return [peg for peg in named if peg not in (WALL, ANY)]


def discs_on(cells: Cells) -> Iterator[tuple[int, str, int]]:
    """Each disc from the largest, with its peg and how many lie under it."""
    heights: dict[str, int] = {}
    for disc, peg in reversed(list(enumerate(cells))):
        if peg not in (WALL, ANY):
            heights[peg] = heights.get(peg, -1) + 1
            yield disc, peg, heights[peg]


def _width(rank: int, sizes: int) -> float:
    return _NARROWEST + rank * min(22, 260 / sizes)


def _slab(look: Look, width: float) -> str:
    body = box(0j, complex(width, _THICKNESS - 2), 10, fill=look.fill, **RIM)
    return body + label(shortened(look.label, 5), 0j, _FONT, look.ink, font_weight=600)


def _plate(middle: complex, width: float) -> str:
    return box(middle, complex(width, 7), 3.5, fill=GREY)


class Stack(Figure):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._ranks, count = sizes_in(scene), scene.board.sites
        self._sizes = max(self._ranks.values(), default=0) + 1
        self._has_sides = any(symbol.startswith("-") for symbol in self._ranks)
        self._widest, left = _width(self._sizes - 1, self._sizes) + 16, 34 if scene.site_name else 4
        self._top = complex(left + self._widest / 2, 8)
        self.size = complex(left + self._widest + 4, count * _THICKNESS + 24)
        self.backdrop = _plate(self._top + (count * _THICKNESS + 6) * 1j, self._widest)
        for site in range(count if scene.site_name else 0):
            self.backdrop += label(str(site + 1), complex(16, self._point(site).imag), 15, GREY)

    def _point(self, site: int) -> complex:
        return self._top + (site + 0.5) * _THICKNESS * 1j

    def _pieces(self, cells: Cells) -> list[Sprite]:
        return [
            Sprite(self._pancake(cell), self._point(site), piece_of(cell)) for site, cell in enumerate(cells)
        ]

    def marks(self, index: int) -> list[Sprite]:
        """A box round the part that was flipped, with the spatula under it."""
        if not (changed := self.scene.changed(index)):
            return []
        size = complex(self._widest, (changed[-1] + 1) * _THICKNESS + 3)
        flipped = box(size.imag / 2 * 1j - 3j, size, 6, fill=ACCENT, fill_opacity=0.22)
        spatula = box((size.imag - 3) * 1j, complex(size.real + 6, 4), 2, fill=ACCENT)
        return [Sprite(flipped + spatula, self._top)]

    def _pancake(self, symbol: str) -> str:
        if symbol not in self._ranks:
            return label(symbol, 0j, _FONT, GREY)
        width = _width(self._ranks[symbol], self._sizes)
        burnt_side = complex(0, (_THICKNESS / 2 - 3) * (-1 if symbol.startswith("-") else 1))
        crust = box(burnt_side, complex(width - 10, 4), 2, fill=_BURNT, stroke="#c9a27e", stroke_width=0.75)
        return _slab(self.scene.looks[symbol], width) + crust * self._has_sides


class Pegs(Figure):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        discs, pegs = scene.board.sites, pegs_in(scene)
        pitch, self._ground = _width(discs - 1, 2 * discs) + 20, discs * _THICKNESS + 58
        self._across = {peg: 6 + (index + 0.5) * pitch for index, peg in enumerate(pegs)}
        self.size = complex(len(pegs) * pitch + 12, self._ground + 34)
        self._discs = [_slab(scene.looks[str(disc + 1)], _width(disc, 2 * discs)) for disc in range(discs)]
        poles = "".join(f"M{pair(complex(x, 42))}V{self._ground}" for x in self._across.values())
        self.backdrop = element("path", d=poles, stroke=GREY, stroke_width=7, stroke_linecap="round")
        self.backdrop += _plate(complex(self.size.real / 2, self._ground + 4), self.size.real - 12)
        for peg, x in self._across.items():
            self.backdrop += label(
                shortened(peg, 5), complex(x, self._ground + 22), 18, GREY, font_weight=600
            )

    def _pieces(self, cells: Cells) -> list[Sprite]:
        return [
            Sprite(
                self._discs[disc],
                complex(self._across[peg], self._ground - (under + 0.5) * _THICKNESS),
                str(disc),
            )
            for disc, peg, under in discs_on(cells)
        ]

    def arrows(self, index: int) -> list[Sprite]:
        """Over the pegs, from the one that a disc left."""
        before, after = self.scene.cells(self.scene.since(index)), self.scene.cells(index)
        ends = {(self._across[before[disc]], self._across[after[disc]]) for disc in self.scene.changed(index)}
        routes = [[complex(a, 32), complex(a, 8), complex(b, 8), complex(b, 35)] for a, b in sorted(ends)]
        return [Sprite(arrow(route), route[0]) for route in routes]
