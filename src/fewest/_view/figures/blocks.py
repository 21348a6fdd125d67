"""Neighbouring cells of one letter are one block. A cell is `column + row * 1j`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from ..colours import ACCENT, GOAL, GREY
from ..looks import Cells
from ..scene import Scene
from ..shapes import arrow, box, element, moved, number, pair
from .figure import Sprite
from .sites import MARGIN, WANTED_LINE, Sites

Block = tuple[complex, ...]  # its cells, counted from its middle
_SIDES = (1 + 0j, 1j, -1 + 0j, -1j)
_ROOM_FOR_AN_EXIT = 22 + 22j


class Blocks(Sites):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene.unlabelled(), MARGIN + _ROOM_FOR_AN_EXIT * bool(scene.wanted))
        self._shapes: dict[str, Block] = {}  # by markup
        self._block = cache(self._drawn_block)

    def _pieces(self, cells: Cells) -> list[Sprite]:
        fixed = [sprite for sprite in super()._pieces(cells) if not sprite.piece]
        return fixed + [
            Sprite(self._block(letter, block), at, letter) for letter, at, block in self._blocks(cells)
        ]

    def marks(self, index: int) -> list[Sprite]:
        """A halo round each block that moved, and its shadow where it was."""
        before, after = (self.pieces(each) for each in (self.scene.since(index), index))
        return [
            Sprite(self._silhouette(self._shapes[markup], ACCENT, grow, opacity), at)
            for sprites, others, grow, opacity in ((before, after, 0, 0.25), (after, before, 2.5, 1))
            for markup, at, letter in sprites
            if (markup, at, letter) not in others
        ]

    def arrows(self, index: int) -> list[Sprite]:
        return [Sprite(arrow(route, 13 + 13j, has_rim=True), route[0]) for route in self.routes(index)]

    def _blocks(self, cells: Cells) -> Iterator[tuple[str, complex, Block]]:
        """Each one's letter, where its middle is drawn, and its cells."""
        free = {
            self._cell(site): letter for site, letter in enumerate(cells) if self.scene.looks[letter].piece
        }
        while free:
            joined = [next(iter(free))]
            letter = free.pop(joined[0])
            for cell in joined:
                joined += [
                    cell + side
                    for side in _SIDES
                    if free.get(cell + side) == letter and free.pop(cell + side)
                ]
            middle = _middle(joined)
            yield letter, self.points[0] + self._pixels(middle), tuple(cell - middle for cell in joined)

    def _cell(self, site: int) -> complex:
        return complex(site % self.board.columns, site // self.board.columns)

    def _drawn_block(self, letter: str, block: Block) -> str:
        look = self.scene.looks[letter]
        markup = self._silhouette(block, GREY, 0.5, 0.5) + self._silhouette(block, look.fill, -0.5)
        markup += self.tiles.label(look.label, look.ink)
        self._shapes[markup] = block
        return markup

    def _silhouette(self, block: Block, fill: str, grow: float = 0, opacity: float = 1) -> str:
        """Overlapping rectangles, drawn too small and then rounded out by a thick stroke."""
        radius, inside, outline = 9, set(block), ""
        core = self.tiles.size - 2 * complex(radius, radius)
        for cell in block:
            for reach in (0j, 1 + 0j, 1j, 1 + 1j):
                if {cell + reach, cell + reach.real, cell + reach.imag * 1j} <= inside:
                    size = core + self._pixels(reach)
                    width, height = number(size.real), number(size.imag)
                    outline += f"M{pair(self._pixels(cell) - core / 2)}h{width}v{height}h-{width}z"
        paint = {"fill": fill, "stroke": fill, "stroke_linejoin": "round"}
        return element("path", d=outline, **paint, stroke_width=2 * (radius + grow), opacity=opacity)

    def _wanted(self) -> str:
        """A dashed line round where the goal's blocks must go, and an exit where that is at the edge."""
        letters = {self._cell(site): letter for site, letter in self.scene.wanted.items()}
        borders = ""
        for cell, letter in letters.items():
            for side in (side for side in _SIDES if letters.get(cell + side) != letter):
                ends = (self.points[0] + self._pixels(cell + side * (1 + turn) / 2) for turn in (1j, -1j))
                borders += "M{}L{}".format(*map(pair, ends))
        tint = element("path", d=self._squares(self.scene.wanted), fill=GOAL, fill_opacity=0.2)
        return self._frame() + tint + element("path", d=borders, **WANTED_LINE) + self._exit(letters)

    def _frame(self) -> str:
        size = self.points[-1] - self.points[0] + self.tiles.cell + (8 + 8j)
        return box(
            (self.points[0] + self.points[-1]) / 2, size, 11, fill="none", stroke=GREY, stroke_width=2.5
        )

    def _exit(self, letters: dict[complex, str]) -> str:
        last = self._cell(self.board.sites - 1)
        for side in _SIDES if len(set(letters.values())) == 1 else ():
            beyond = [cell + side for cell in letters if not _is_between(cell + side, last)]
            if beyond:
                at = self.points[0] + self._pixels(sum(beyond) / len(beyond)) - side * 9
                chevron = "M{}L{}L{}z".format(*(pair(side * each) for each in (-8 - 13j, 8, -8 + 13j)))
                return moved(element("path", element("title", "exit"), d=chevron, fill=GOAL), at)
        return ""


def _is_between(cell: complex, last: complex) -> bool:
    return 0 <= cell.real <= last.real and 0 <= cell.imag <= last.imag


def _middle(cells: list[complex]) -> complex:
    """That of a bent block may lie outside it, so its nearest cell serves."""
    middle = sum(cells) / len(cells)
    is_bent = len({cell.real for cell in cells}) * len({cell.imag for cell in cells}) > len(cells)
    return min(cells, key=lambda cell: abs(cell - middle)) if is_bent else middle
