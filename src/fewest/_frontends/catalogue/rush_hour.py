"""Rush Hour. A site is a car; its symbol is how far along its lane the car stands."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import lru_cache, partial
from itertools import pairwise, permutations, product
from math import isqrt
from typing import NamedTuple

from ..._model.errors import InputError, quoted, unknown
from ..._model.notation.drawing import WALL
from ..._model.notation.legend import Appearance, Legend
from ..._model.notation.notation import Notation
from ..._model.notation.position import ANY
from ..builder.builder import Builder
from ..builder.rule_puzzle import PuzzleFamily
from ..puzzle import Puzzle
from .blocks import BlockGame, BlockLevel, Slide
from .lettered import EMPTY, Cell, Lettered, check_same_size, read_lettered

_USUAL_RED = "A"
_USUAL_SHAPES = set(product([False, True], [2, 3]))  # so that most boards share one game
_MOST_OPEN_SITES = 100
_LISTED = re.compile(r"\s*[0-9]+ (\S{36}) [0-9]+\s*")  # Fogleman's database: moves, board, positions


class _Car(NamedTuple):
    letter: str
    horizontal: bool
    lane: set[int]
    stops: dict[str, set[int]]  # the cells that it covers at each stop along its lane

    def stops_clear_of(self, cells: set[int]) -> list[str]:
        return [stop for stop, covered in self.stops.items() if not covered & cells]


def rush_hour(red: str | None = None) -> Puzzle:
    return PuzzleFamily(
        "Rush Hour", partial(_level, red), ("slide", "step"), None, _level_of=partial(_open_level, red)
    )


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


def _traffic(chosen: str | None, text: str) -> tuple[Lettered, list[_Car], _Car, dict[str, str]]:
    """The board, its cars, the red one, and how it spells the floor and walls."""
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
    return board, cars, red, spellings


def _open_level(chosen: str | None, text: str, metric: str | None) -> BlockLevel | None:
    board, cars, red, spellings = _traffic(chosen, text)
    if ANY in board.cells or len(board.cells) > _MOST_OPEN_SITES:
        return None
    shapes = {car.letter: (car.horizontal, board.cells.count(car.letter)) for car in cars}
    # The red car is a kind of its own.
    kinds = (shapes[red.letter], *sorted(_USUAL_SHAPES.union(shapes.values())))
    blocks = _open_game(board.rows, board.columns, kinds, min(red.stops[max(red.stops, key=int)]), metric)
    by_letter = {
        letter: 0 if letter == red.letter else kinds.index(shape, 1) for letter, shape in shapes.items()
    }
    looks = {typed: Appearance(role) for typed, role in _roles(spellings).items()}
    return BlockLevel(blocks, board, by_letter, Legend(appearances=looks), by_letter=True)


@lru_cache(maxsize=16)
def _open_game(
    rows: int, columns: int, kinds: tuple[tuple[bool, int], ...], home: int, metric: str | None
) -> BlockGame:
    across = [range(row * columns, (row + 1) * columns) for row in range(rows)]
    down = [range(column, rows * columns, columns) for column in range(columns)]
    slides = [
        Slide(kind, f"{there - here:+}", lane[here : here + length], lane[there : there + length], swept)
        for kind, (is_horizontal, length) in enumerate(kinds)
        for lane in (across if is_horizontal else down)
        for here, there in permutations(range(len(lane) - length + 1), 2)
        if (metric == "slide" or abs(there - here) == 1)
        and (swept := lane[there:here][::-1] if there < here else lane[here + length : there + length])
    ]
    return BlockGame(rows * columns, len(kinds), slides, (0, home))


def _roles(spellings: dict[str, str]) -> dict[str, str]:
    return {typed: "floor" if cell == EMPTY else "wall" for typed, cell in spellings.items()}


def _level(chosen: str | None, text: str, metric: str | None) -> Puzzle:
    board, cars, red, spellings = _traffic(chosen, text)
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
    return builder.build(goal="/".join(rows), notation=_Traffic(board, cars, red.letter, spellings))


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
        self._roles = _roles(spellings)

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
