"""Puzzles whose pieces step, jump or toggle on a board."""

from __future__ import annotations

import re
from types import MappingProxyType

from ..._model.errors import InputError
from ..._model.notation.notation import Notation
from ..builder.builder import Builder
from ..puzzle import Puzzle

_ENGLISH_BOARD = "##ooo## / ##ooo## / ooooooo / ooo.ooo / ooooooo / ##ooo## / ##ooo##"
_ENGLISH_GOAL = "##...## / ##...## / ....... / ...o... / ....... / ##...## / ##...##"
_TOGGLE = {"0": "1", "1": "0"}
_DIRECTIONS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def solitaire(rows: int = 8, columns: int = 8) -> Puzzle:
    builder = Builder("Solitaire", symbols=".o", grid=(rows, columns))
    builder.rule("step", "o . -> . o")
    builder.rule("jump", "o o . -> . o o")
    return builder.build(notation=_Coordinates(rows, columns))


class _Coordinates(Notation):
    """Also takes the pieces' rows and columns: `4,4 4,5 5,4 6,5`."""

    def __init__(self, rows: int, columns: int) -> None:
        self._shape = rows, columns

    def read(self, text: str) -> str | list[str]:
        if "o" in text or not (numbers := [int(n[:9]) for n in re.findall(r"-?[0-9]+", text)]):
            return text
        if len(numbers) % 2 or re.search(r"[^-0-9\s,;/()\[\]{}]", text):
            raise InputError("coordinates are pairs of row and column, like 4,4 4,5")
        rows, columns = self._shape
        cells = ["."] * (rows * columns)
        for row, column in zip(numbers[::2], numbers[1::2], strict=True):
            if not (1 <= row <= rows and 1 <= column <= columns):
                raise InputError(f"the cell {row},{column} is off the {rows}x{columns} board")
            if cells[cell := (row - 1) * columns + column - 1] == "o":
                raise InputError(f"two pieces are on the cell {row},{column}")
            cells[cell] = "o"
        return cells


def alices_cube(dimensions: int = 4) -> Puzzle:
    builder = Builder("Alice's Cube", symbols="01", hypercube=dimensions)
    builder.rule("swap", "1 0 -> 0 1")
    half = 2 ** (dimensions - 1)
    return builder.build(goal="0" * half + "1" * half)


def tiles(rows: int, columns: int) -> Puzzle:
    """A move is named for the way the tile slides."""
    builder = Builder(f"{rows}x{columns} sliding tiles", symbols=range(rows * columns), grid=(rows, columns))
    for name, (down, right) in _DIRECTIONS.items():
        for row in range(rows):
            for column in range(columns):
                if 0 <= row + down < rows and 0 <= column + right < columns:
                    tile = row * columns + column + 1
                    blank = tile + down * columns + right
                    builder.move(name, when={blank: "0"}, put={tile: "0"}, take={blank: tile})
    return builder.build(goal=[*range(1, rows * columns), 0], notation=_Blank())


class _Blank(Notation):
    _roles = MappingProxyType({"0": "floor"})

    def read(self, text: str) -> str:
        return re.sub("[._xX]", "0", text)


def lights_out(rows: int, columns: int) -> Puzzle:
    builder = Builder(f"{rows}x{columns} Lights Out", symbols="01", grid=(rows, columns))
    for row in range(rows):
        for column in range(columns):
            cross = [(row + down, column + right) for down, right in [(0, 0), *_DIRECTIONS.values()]]
            sites = [r * columns + c + 1 for r, c in cross if 0 <= r < rows and 0 <= c < columns]
            builder.move(
                f"press@r{row + 1}c{column + 1}",
                change=dict.fromkeys(sites, _TOGGLE),
                group="press",
            )
    return builder.build(goal="0" * (rows * columns))


def peg(board: str) -> Puzzle:
    if board == "triangle":
        return _peg_triangle()
    builder = Builder("English peg solitaire", symbols="#.o", grid=(7, 7))
    builder.rule("jump", "o o . -> . . o")
    return builder.build(start=_ENGLISH_BOARD, goal=_ENGLISH_GOAL)


def _peg_triangle() -> Puzzle:
    holes = [(row, column) for row in range(5) for column in range(row + 1)]

    def lines(length: int) -> list[list[int]]:
        steps = [(0, 1), (1, 0), (1, 1)]
        runs = [
            [(r + i * down, c + i * right) for i in range(length)] for r, c in holes for down, right in steps
        ]
        return [[holes.index(hole) + 1 for hole in run] for run in runs if run[-1] in holes]

    builder = Builder("Triangle peg solitaire", symbols=".o", edges=lines(2))
    builder.rule("jump", "o o . -> . . o", at=sorted(lines(3) + [line[::-1] for line in lines(3)]))
    return builder.build(start="." + "o" * 14, goal={"count": {"o": 1}})
