"""Boards written with a letter for each block, as Rush Hour and Klotski players write them."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..._model.errors import InputError
from ..._model.notation.drawing import WALL
from ..._model.notation.position import ANY, row_width, split_rows

EMPTY = "."
Cell = tuple[int, int]


class Lettered(NamedTuple):
    rows: int
    columns: int
    typed: str  # the cells, row by row, as the user wrote them
    cells: str  # the same, with one spelling of empty and of wall

    def blocks(self) -> dict[str, list[Cell]]:
        """Each letter's cells, in reading order."""
        blocks: dict[str, list[Cell]] = {}
        for index, letter in enumerate(self.cells):
            if letter not in (EMPTY, WALL, ANY):
                blocks.setdefault(letter, []).append(divmod(index, self.columns))
        return blocks

    def check_has_room(self) -> None:
        if EMPTY not in self.cells and ANY not in self.cells:
            raise InputError(f"no cell is empty, so nothing can move; write an empty cell as `{EMPTY}`")

    def background(self) -> list[str]:
        """The board without its blocks, in the user's own spelling."""
        empty = self.typed[self.cells.index(EMPTY)] if EMPTY in self.cells else EMPTY
        return [typed if cell == WALL else empty for typed, cell in zip(self.typed, self.cells, strict=True)]

    def number(self, cell: Cell) -> int:
        return cell[0] * self.columns + cell[1]


def read_lettered(text: str, spellings: dict[str, str], usual_width: Callable[[int], int]) -> Lettered:
    """Rows end at `/` or a new line; without either, a board of n cells is `usual_width(n)` wide."""
    rows = split_rows(text)
    if not rows:
        raise InputError("this puzzle takes its board from the start; give one")
    if len(rows) == 1 and len(rows[0]) > 1 and all(len(word) > 1 for word in rows[0]):
        rows = [[word] for word in rows[0]]
    lines = ["".join(row) for row in rows]
    typed = "".join(lines)
    columns = row_width(lines) if len(lines) > 1 else usual_width(len(typed))
    if len(typed) % columns:
        raise InputError(f"{len(typed)} cells do not make a usual board; separate the rows with /")
    return Lettered(len(typed) // columns, columns, typed, typed.translate(str.maketrans(spellings)))


def check_same_size(board: Lettered, start: Lettered) -> None:
    if board[:2] != start[:2]:
        raise InputError(f"the board is {board.rows}x{board.columns}, not {start.rows}x{start.columns}")
