"""Rush Hour. A site is a car; its symbol is how far along its lane the car stands."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import partial
from itertools import pairwise, permutations
from math import isqrt
from typing import NamedTuple

from .._language.builder import Builder
from .._language.puzzle import Puzzle
from .._model.errors import InputError, quoted, unknown, warn
from .._model.notation.drawing import WALL
from .._model.notation.notation import Notation
from .._model.notation.position import ANY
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


def _read(text: str, red: str) -> Lettered:
    def square(cells: int) -> int:
        return isqrt(cells) if isqrt(cells) ** 2 == cells else cells + 1

    listed = _LISTED.fullmatch(text)
    return read_lettered(listed[1] if listed else text, {"o": EMPTY, "x": WALL, red: red}, square)


def _rival(board: Lettered, red: str) -> str | None:
    """A letter that may well be meant as the red car: `X`, or else one that lies in the usual row instead."""
    middle = (board.rows - 1) // 2
    row = board.typed[middle * board.columns :][: board.columns]
    along = [letter for letter, after in pairwise(row) if letter == after and letter not in "o.#?"]
    if red in row and "X" not in along:
        return None
    return next((letter for letter in [*"XRxr", *along] if letter in along), None)


def _level(chosen: str | None, text: str, metric: str | None) -> Puzzle:
    letter = chosen or _USUAL_RED
    (board := _read(text, letter)).check_has_room()
    cars = [_car(board, each, cells) for each, cells in sorted(board.blocks().items())]
    red, rival = next((car for car in cars if car.letter == letter), None), _rival(board, letter)
    if red is None or not red.horizontal:
        hint = f"; if that is {rival}, use rush-hour:red={rival}" if rival else ""
        raise InputError(f"the board needs the red car, {letter}, lying along a row{hint}")
    if rival and not chosen:
        warn(f"the red car is taken to be {letter}; say which with rush-hour:red={rival} or red={letter}")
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
    return builder.build(goal="/".join(rows), notation=_Traffic(board, cars, letter))


def _car(board: Lettered, letter: str, cells: list[Cell]) -> _Car:
    (row, column), length = cells[0], len(cells)
    horizontal = cells == [(row, column + i) for i in range(length)]
    if length < 2 or not (horizontal or cells == [(row + i, column) for i in range(length)]):
        raise InputError(f"car {quoted(letter)} must be a straight run of two cells or more")
    lane = (
        [(row, c) for c in range(board.columns)] if horizontal else [(r, column) for r in range(board.rows)]
    )
    stops = {str(i): set(map(board.number, lane[i : i + length])) for i in range(len(lane) - length + 1)}
    return _Car(letter, horizontal, set(map(board.number, lane)), stops)


class _Traffic(Notation):
    drawing = "blocks"

    def __init__(self, board: Lettered, cars: list[_Car], red: str) -> None:
        self.columns = board.columns
        self._board, self._cars, self._red = board, cars, red
        self._roles = {typed: role for typed, role in [("o", "floor"), ("x", "wall")] if typed != red}

    def read(self, text: str) -> list[list[str]]:
        board = _read(text, self._red)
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
