"""What all the positions of one path share, so that they are drawn alike."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from .._model.board import Board
from .._model.notation.position import Position
from .looks import Look, block_looks, cube_looks, game_looks, symbol_looks
from .wording import printable

Symbols = tuple[str, ...]
Style = Literal["sites", "blocks", "cube", "text"]

CUBE_SIDES = {24: 2, 54: 3}


@dataclass(frozen=True)
class Scene:
    """A frame holds a position's symbols or, in the style "text", its lines."""

    style: Style
    board: Board
    frames: list[Symbols]
    looks: dict[str, Look]

    def changed(self, step: int) -> set[int]:
        """The sites that the move into this frame changed."""
        before, after = self.frames[max(step - 1, 0)], self.frames[step]
        return {site for site in range(len(after)) if before[site : site + 1] != after[site : site + 1]}


def scene_of(path: Sequence[Any]) -> Scene:
    if not (all(isinstance(position, tuple) for position in path) and any(path)):
        lines = [tuple(map(printable, str(position).splitlines())) for position in path]
        return Scene("text", Board("row", 1), lines, {})
    frames = [tuple(map(str, position)) for position in path]
    board = Board("row", max(map(len, frames)))
    first = path[0]
    if not isinstance(first, Position):
        return Scene("sites", board, frames, symbol_looks(frames, may_have_blank=False))
    if first._board and first._board.sites == board.sites:
        board = first._board
    if first._drawing == "cube" and board.sites in CUBE_SIDES:
        return Scene("cube", board, frames, cube_looks(frames))
    if first._drawing == "blocks" and board.kind == "grid":
        return Scene("blocks", board, frames, block_looks(frames))
    if first._legend is not None:
        return Scene("sites", board, frames, game_looks(frames, first._legend))
    return Scene("sites", board, frames, symbol_looks(frames, may_have_blank=True))
