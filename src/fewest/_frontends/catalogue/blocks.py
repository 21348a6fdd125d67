"""Sliding blocks as an open game, which all boards of one size and set of shapes share.

A block is a *head*, which says its kind, on its first cell in reading order, and a body on the others.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..._model.board import Board
from ..._model.levels import Count, OpenAction, OpenGame, OpenLevel, Placed, Played
from ..._model.notation.drawing import WALL
from ..._model.notation.ground import Ground
from ..._model.notation.legend import Legend
from ..._model.notation.position import Position, position_on
from ..._model.stencil import Stencil, Test
from .lettered import Lettered

_FLOOR, _BODY, _WALL, _FIRST_HEAD = range(4)


class Slide(NamedTuple):
    kind: int
    name: str  # after the block's letter
    before: Sequence[int]  # its cells, in order
    after: Sequence[int]
    swept: Sequence[int]  # must be empty


class BlockGame:
    def __init__(self, sites: int, kinds: int, slides: Iterable[Slide], goal: tuple[int, int]) -> None:
        """The slides are in move order. In the goal, a block of some kind has its first cell on some site."""
        self.slides = list(slides)
        actions = (OpenAction(each.name, "", 1, _placed(each), landing=each.after[0]) for each in self.slides)
        at_home = Placed(Stencil((_holding(_FIRST_HEAD + goal[0]),), (None,)), (goal[1],))
        ground = Ground(_FIRST_HEAD + kinds, _FLOOR, {})
        self.game = OpenGame(sites, ground, _WALL, tuple(actions), ((Count((at_home,), 1, 1),),))


def _holding(symbol: int) -> Test:
    return Test((frozenset([symbol]),))


def _placed(slide: Slide) -> Placed:
    def symbols(cells: Sequence[int]) -> dict[int, int]:
        return dict.fromkeys(cells, _BODY) | {cells[0]: _FIRST_HEAD + slide.kind}

    # Its head comes first, and then the cells that are likeliest to stop it.
    before = {slide.before[0]: 0} | dict.fromkeys(slide.swept, _FLOOR) | symbols(slide.before)
    after = dict.fromkeys(slide.before, _FLOOR) | symbols(slide.after)
    effects = tuple(None if after.get(site, held) == held else after[site] for site, held in before.items())
    return Placed(Stencil(tuple(map(_holding, before.values())), effects), tuple(before))


class BlockLevel(OpenLevel):
    has_proofs = False

    def __init__(
        self, blocks: BlockGame, board: Lettered, kinds: Mapping[str, int], legend: Legend, *, by_letter: bool
    ) -> None:
        """`kinds` is by letter. Blocks move in the order of their letters, or else in that of the slides."""
        self.game, self._slides, self._board, self._legend = blocks.game, blocks.slides, board, legend
        self._letters = {board.cells.index(letter): letter for letter in kinds}  # by the head's site
        symbols = bytearray(
            _WALL if cell == WALL else _BODY if cell in kinds else _FLOOR for cell in board.cells
        )
        ranks, in_order = bytearray(len(symbols)), sorted(kinds)
        for site, letter in self._letters.items():
            symbols[site], ranks[site] = _FIRST_HEAD + kinds[letter], in_order.index(letter)
        self.symbols, self.ranks = bytes(symbols), bytes(ranks) if by_letter else None

    def names(self, played: Played) -> list[str]:
        return [letter + slide.name for letter, slide in self._lettered(played)]

    def positions(self, played: Played) -> Iterator[Position]:
        board, bare = Board("grid", len(self.symbols), self._board.columns), self._board.background()
        letters = set(self._letters.values())
        cells = [
            cell if cell in letters else under for cell, under in zip(self._board.cells, bare, strict=True)
        ]
        yield position_on(board, cells, "blocks", self._legend)
        for letter, slide in self._lettered(played):
            for site in slide.before:
                cells[site] = bare[site]
            for site in slide.after:
                cells[site] = letter
            yield position_on(board, cells, "blocks", self._legend)

    def _lettered(self, played: Played) -> Iterator[tuple[str, Slide]]:
        letters = self._letters.copy()
        for number, _, _ in played.moves:
            slide = self._slides[number]
            letter = letters[slide.after[0]] = letters.pop(slide.before[0])
            yield letter, slide
