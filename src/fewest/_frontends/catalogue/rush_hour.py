"""Rush Hour. A site is a car; its symbol is how far along its lane the car stands."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import partial
from itertools import pairwise, permutations
from math import isqrt
from typing import NamedTuple

from ..._model.errors import InputError, quoted, unknown
from ..._model.notation.drawing import WALL
from ..._model.notation.notation import Notation
from ..._model.notation.position import ANY
from ..builder.builder import Builder
from ..puzzle import Puzzle
from .lettered import EMPTY, Cell, Lettered, check_same_size, read_lettered

_USUAL_RED = "A"
_LISTED = re.compile(r"\s*[0-9]+ (\S{36}) [0-9]+\s*")  # Fogleman's database: moves, board, positions


class _Car(NamedTuple):
    letter: str
    horizontal: bool
    lane: set[int]
    stops: dict[str, set[int]]  # the cells that it covers at each stop along its lane

    def stops_clear_of(self, cells: set[int]) -> list[str]:
        return [stop for stop, covered in self.stops.items() if not covered & cells]


def rush_hour(red: str | None = None) -> Puzzle:
    return Builder.family("Rush Hour", partial(_level, red), metrics=("slide", "step"))


def _read(text: str, spellings: dict[str, str]) -> Lettered:
    def square(cells: int) -> int:
        return isqrt(cells) if isqrt(cells) ** 2 == cells else cells + 1

    listed = _LISTED.fullmatch(text)
    return read_lettered(listed[1] if listed else text, spellings, square)


def _spellings(typed: Lettered, red: str) -> dict[str, str]:
    """`o` is empty and `x` a wall, as in Fogleman's database, unless the board shows that they are cars."""
    blocks = typed.blocks()
    cars = {letter for letter in "ox" if _is_straight(blocks.get(letter, []))}
    others = blocks.keys() - {"o", "x"}
    if "x" in cars and red != "x" and WALL not in typed.cells and any(map(str.islower, others)):
        raise InputError(
            "x may be a wall or a car; write a wall as #, and a car as another letter or with red=x"
        )
    spelled = {"o": EMPTY, "x": WALL}
    return {
        letter: cell
        for letter, cell in spelled.items()
        if letter != red and not (letter in cars and cell in typed.cells)
    }


def _is_straight(cells: list[Cell]) -> bool:
    if len(cells) < 2:
        return False
    (row, column), offsets = cells[0], range(len(cells))
    return cells in ([(row, column + i) for i in offsets], [(row + i, column) for i in offsets])


def _other_red(board: Lettered, red: str) -> str | None:
    """A letter that may well be meant as the red car: a usual one, or one in the exit's usual row."""
    rows = [board.typed[first : first + board.columns] for first in range(0, len(board.typed), board.columns)]
    along = [
        [letter for letter, after in pairwise(row) if letter == after and letter not in "o.#?"]
        for row in rows
    ]
    middle = along[(board.rows - 1) // 2]
    if red in middle:
        return next((letter for letter in "XR" if letter in middle), None)
    usual = [letter for letter in "XRxr" if letter in middle]
    elsewhere = [letter for letter in "XR" if any(letter in row for row in along)]
    return next(iter(usual + middle[::-1] + elsewhere), None)


def _level(chosen: str | None, text: str, metric: str | None) -> Puzzle:
    letter, typed = chosen or _USUAL_RED, _read(text, {})
    _read(text, {"o": EMPTY}).check_has_room()
    other = _other_red(typed, letter)
    if other and not chosen:
        raise InputError(f"the red car may be {other}; say which it is, as in rush-hour:red={other}")
    spellings = _spellings(typed, letter)
    board = _read(text, spellings)
    cars = [_car(board, each, cells) for each, cells in sorted(board.blocks().items())]
    red = next((car for car in cars if car.letter == letter), None)
    if red is None or not red.horizontal:
        hint = (
            f"; if that is {other}, use rush-hour:red={other}"
            if other
            else "; name another with rush-hour:red="
        )
        raise InputError(f"the board needs the red car, {letter}, lying along a row{hint}")
    builder = Builder("Rush Hour", symbols=range(max(board.rows, board.columns)), sites=len(cars))
    walls = {index for index, cell in enumerate(board.cells) if cell == WALL}
    for site, car in enumerate(cars, 1):
        builder.restrict([site], car.stops)
        for here, there in permutations(car.stops, 2):
            distance = int(there) - int(here)
            passed = range(min(int(here), int(there)), max(int(here), int(there)) + 1)
            swept = set().union(*(car.stops[str(stop)] for stop in passed)) - car.stops[here]
            if not swept & walls and (metric == "slide" or abs(distance) == 1):
                when = {
                    other: each.stops_clear_of(swept)
                    for other, each in enumerate(cars, 1)
                    if each.lane & swept
                }
                name = f"{car.letter}{distance:+}"
                builder.move(name, when={**when, site: here}, put={site: there}, group=car.letter)
    exit_cells = red.stops[max(red.stops, key=int)]
    goal = [red.letter if index in exit_cells else ANY for index in range(len(board.cells))]
    rows = ["".join(goal[first : first + board.columns]) for first in range(0, len(goal), board.columns)]
    return builder.build(goal="/".join(rows), notation=_Traffic(board, cars, letter, spellings))


def _car(board: Lettered, letter: str, cells: list[Cell]) -> _Car:
    if not _is_straight(cells):
        raise InputError(f"car {quoted(letter)} must be a straight run of two cells or more")
    (row, column), length = cells[0], len(cells)
    horizontal = cells[-1][0] == row
    lane = (
        [(row, c) for c in range(board.columns)] if horizontal else [(r, column) for r in range(board.rows)]
    )
    stops = {str(i): set(map(board.number, lane[i : i + length])) for i in range(len(lane) - length + 1)}
    return _Car(letter, horizontal, set(map(board.number, lane)), stops)


class _Traffic(Notation):
    drawing = "blocks"

    def __init__(self, board: Lettered, cars: list[_Car], red: str, spellings: dict[str, str]) -> None:
        self.columns = board.columns
        self._board, self._cars, self._red, self._spellings = board, cars, red, spellings
        self._roles = {typed: "floor" if cell == EMPTY else "wall" for typed, cell in spellings.items()}

    def read(self, text: str) -> list[list[str]]:
        board = _read(text, self._spellings)
        check_same_size(board, self._board)
        for letter in board.blocks().keys() - {car.letter for car in self._cars}:
            raise unknown("car", letter, [car.letter for car in self._cars])
        if any(
            new in (EMPTY, WALL) and (new == WALL) != (old == WALL)
            for new, old in zip(board.cells, self._board.cells, strict=True)
        ):
            raise InputError("its walls differ from those of the start")
        return [self._stops(car, board.cells) for car in self._cars]

    def _stops(self, car: _Car, cells: str) -> list[str]:
        shown = {index for index, letter in enumerate(cells) if letter == car.letter}
        room = shown | {index for index, letter in enumerate(cells) if letter == ANY}
        stops = [stop for stop, covered in car.stops.items() if shown <= covered <= room]
        if not stops and not shown:  # a long car may never clear the exit, and the search will say so
            room |= {index for index, letter in enumerate(cells) if letter == self._red}
            stops = [stop for stop, covered in car.stops.items() if covered <= room and ANY in cells]
        if not stops:
            raise InputError(f"car {quoted(car.letter)} is missing, or out of its lane")
        return stops

    def write(self, symbols: Sequence[str]) -> list[str]:
        cells = self._board.background()
        for car, stop in zip(self._cars, symbols, strict=True):
            for index in car.stops[stop]:
                cells[index] = car.letter
        return cells

    def _sketch(self, allowed: Sequence[Collection[str]]) -> list[str]:
        """A car that only has to keep clear of those before it is left open."""
        letters: dict[int, str] = {}
        for car, stops in sorted(
            zip(self._cars, allowed, strict=True), key=lambda each: each[0].letter != self._red
        ):
            if len(stops) == 1 and set(stops) != set(car.stops_clear_of(set(letters))):
                letters |= dict.fromkeys(car.stops[min(stops)], car.letter)
        return [letters.get(index, ANY) for index in range(len(self._board.cells))]
