"""Reach the exit, while a hunter takes two steps for your one: fewest solve examples/chase.py:puzzle

The hunter's reply follows from your move, so it is part of that move. It steps only towards you, sideways
if it can, so a wall can trap it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import fewest

MAZE = (
    "#########",
    "#...#...#",
    "#.#...#.#",
    "#.##.##.#",
    "#.....#.#",
    "#.#.#...#",
    "#########",
)
EXIT = 5, 5
WAYS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1), "wait": (0, 0)}
Cell = tuple[int, int]


class Chase(NamedTuple):
    you: Cell
    hunter: Cell


def is_open(cell: Cell) -> bool:
    return MAZE[cell[0]][cell[1]] != "#"


def closer(hunter: Cell, you: Cell) -> Cell:
    row, column = hunter
    sideways = row, column + (you[1] > column) - (you[1] < column)
    upright = row + (you[0] > row) - (you[0] < row), column
    return next((cell for cell in (sideways, upright) if cell != hunter and is_open(cell)), hunter)


def turns(chase: Chase) -> Iterator[fewest.Step]:
    for name, (down, right) in WAYS.items():
        you = chase.you[0] + down, chase.you[1] + right
        hunter = closer(closer(chase.hunter, you), you)
        if is_open(you) and hunter != you:
            yield fewest.Step(Chase(you, hunter), name)


def show(chase: Chase) -> list[str]:
    letters = {EXIT: "E", chase.hunter: "H", chase.you: "Y"}
    return ["".join(letters.get((r, c), cell) for c, cell in enumerate(row)) for r, row in enumerate(MAZE)]


puzzle = fewest.from_function(
    turns, start=Chase((1, 3), (3, 1)), goal=lambda chase: chase.you == EXIT, show=show
)
