"""Klotski. A site is a cell; its symbol is (shape, part), so blocks of one shape are interchangeable."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ..._model.errors import InputError, quoted
from ..._model.limits import MAX_RULES, within_limit
from ..._model.notation.drawing import WALL
from ..._model.notation.legend import Legend
from ..._model.notation.notation import Notation
from ..._model.notation.position import ANY
from ..builder.builder import Builder
from ..builder.rule_puzzle import PuzzleFamily
from ..puzzle import Puzzle
from .blocks import BlockGame, BlockLevel, Slide
from .lettered import EMPTY, Cell, Lettered, check_same_size, read_lettered

Shape = tuple[Cell, ...]  # offsets from the block's first cell
_STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
_SQUARE = ((0, 0), (0, 1), (1, 0), (1, 1))
_USUAL_SHAPES = {_SQUARE, ((0, 0),), ((0, 0), (0, 1)), ((0, 0), (1, 0))}  # so that most boards share one game
_MOST_OPEN_SITES, _MOST_OPEN_BLANKS = 64, 6  # past these, the routes take longer to list than a level's own


def klotski() -> Puzzle:
    return PuzzleFamily("Klotski", _level, ("piece", "slide", "step"), None, _level_of=_open_level)


def _read(text: str) -> Lettered:
    return read_lettered(text, {}, lambda cells: 4 if cells == 20 else cells + 1)


def _moved(cells: Iterable[Cell], by: Cell) -> Shape:
    return tuple((row + by[0], column + by[1]) for row, column in cells)


def _shape(letter: str, cells: list[Cell]) -> Shape:
    joined = [cells[0]]
    for cell in joined:
        joined += [near for near in _moved(_STEPS.values(), cell) if near in cells and near not in joined]
    if len(joined) < len(cells):
        raise InputError(
            f"the cells of block {quoted(letter)} are not joined; give each block its own letter"
        )
    return _moved(cells, (-cells[0][0], -cells[0][1]))


def _level(text: str, metric: str | None) -> Puzzle:
    (board := _read(text)).check_has_room()
    notation = _Blocks(board)
    parts = [part for shape in notation.shapes for part in notation.parts(shape)]
    builder = Builder("Klotski", symbols=[EMPTY, *parts], grid=(board.rows, board.columns))
    floor = {divmod(index, board.columns) for index, cell in enumerate(board.cells) if cell != WALL}
    for first in sorted(floor):
        for shape in notation.shapes:
            if not floor.issuperset(cells := _moved(shape, first)):
                continue
            for route, offset, swept in _journeys(cells, floor, board.cells.count(EMPTY), metric):
                before = dict.fromkeys(swept, EMPTY) | dict(zip(cells, notation.parts(shape), strict=True))
                landed = zip(_moved(cells, offset), notation.parts(shape), strict=True)
                after = dict.fromkeys(cells, EMPTY) | dict(landed)
                builder.move(
                    f"{board.number(first)}:{route}",
                    when={board.number(cell) + 1: symbol for cell, symbol in before.items()},
                    put={board.number(cell) + 1: symbol for cell, symbol in after.items()},
                )
    return builder.build(goal=notation.usual_goal(), notation=notation)


def _open_level(text: str, metric: str | None) -> BlockLevel | None:
    board = _read(text)
    shapes = {letter: _shape(letter, cells) for letter, cells in board.blocks().items()}
    blanks, has_usual_goal = board.cells.count(EMPTY), _SQUARE in shapes.values() and not board.columns % 2
    is_small = len(board.cells) <= _MOST_OPEN_SITES and 0 < blanks <= _MOST_OPEN_BLANKS
    if not has_usual_goal or not is_small or ANY in board.cells:
        return None
    kinds = sorted(_USUAL_SHAPES.union(shapes.values()))
    blocks = _open_game(board.rows, board.columns, tuple(kinds), blanks, metric)
    by_letter = {letter: kinds.index(shape) for letter, shape in shapes.items()}
    return BlockLevel(blocks, board, by_letter, Legend(floor=EMPTY), by_letter=False)


@lru_cache(maxsize=16)
def _open_game(
    rows: int, columns: int, shapes: tuple[Shape, ...], blanks: int, metric: str | None
) -> BlockGame:
    def numbers(cells: Iterable[Cell]) -> list[int]:
        return [row * columns + column for row, column in cells]

    floor = set(product(range(rows), range(columns)))
    slides = [
        Slide(kind, f":{route}", numbers(cells), numbers(_moved(cells, offset)), numbers(sorted(swept)))
        for first, (kind, shape) in product(sorted(floor), enumerate(shapes))
        if floor.issuperset(cells := _moved(shape, first))
        for route, offset, swept in _journeys(cells, floor, blanks, metric)
    ]
    (home,) = numbers([(rows - 2, columns // 2 - 1)])
    return BlockGame(rows * columns, len(shapes), slides, (shapes.index(_SQUARE), home))


class _Journey(NamedTuple):
    route: str  # a letter for each step
    offset: Cell
    swept: frozenset[Cell]  # must be empty


def _journeys(cells: Shape, floor: set[Cell], blanks: int, metric: str | None) -> Iterator[_Journey]:
    """Each offset that one move can reach, by each route that sweeps a least set of cells."""
    least: dict[Cell, list[frozenset[Cell]]] = {(0, 0): [frozenset()]}
    queue = deque([_Journey("", (0, 0), frozenset())])
    while queue:
        route, offset, swept = queue.popleft()
        for letter in _STEPS if metric == "piece" or not route else route[0] * (metric == "slide"):
            (there,) = _moved([offset], _STEPS[letter])
            needed = swept.union(_moved(cells, there)).difference(cells)
            known = least.setdefault(there, [])
            if needed <= floor and len(needed) <= blanks and not any(other <= needed for other in known):
                known.append(needed)
                within_limit(
                    len(known) * len(floor) ** 2, 8 * MAX_RULES, "paths for one block; try --metric step"
                )
                queue.append(_Journey(route + letter, there, needed))
                yield queue[-1]


class _Blocks(Notation):
    """Search sees shapes; the user's letters come back by following each move."""

    drawing = "blocks"

    def __init__(self, start: Lettered) -> None:
        self._start = start
        self._letters = {letter: _shape(letter, cells) for letter, cells in start.blocks().items()}
        self.shapes = sorted(set(self._letters.values()))

    def parts(self, shape: Shape) -> list[str]:
        return [f"{self.shapes.index(shape)}:{part}" for part in range(len(shape))]

    def usual_goal(self) -> str | None:
        rows, columns = self._start[:2]
        if _SQUARE not in self.shapes or columns % 2:
            return None
        side = ANY * (columns // 2 - 1)
        return "/".join([ANY * columns] * (rows - 2) + [f"{side}AA{side}"] * 2)

    def read(self, text: str) -> list[str]:
        board = _read(text)
        check_same_size(board, self._start)
        symbols = list(board.cells)
        for letter, cells in board.blocks().items():
            if (shape := _shape(letter, cells)) not in self.shapes:
                raise InputError(f"no block in the start has the shape of {quoted(letter)}")
            for cell, part in zip(cells, self.parts(shape), strict=True):
                symbols[board.number(cell)] = part
        return symbols

    def write(self, symbols: Sequence[str]) -> list[str]:
        return self._lettered(self._start.background(), symbols)

    def follow(self, shown: Sequence[str], move: str, symbols: Sequence[str]) -> tuple[str, list[str]]:
        first, route = move.split(":")
        letter = shown[int(first)]
        return f"{letter}:{route}", self._slid(shown, letter, route)

    def _sketch(self, allowed: Sequence[Collection[str]]) -> list[str]:
        symbols = [min(each) if len(each) == 1 else ANY for each in allowed]
        return self._lettered([each if each in (EMPTY, WALL) else ANY for each in symbols], symbols)

    def _passing(self, shown: Sequence[str], move: str) -> list[list[str]]:
        letter, _, route = move.rpartition(":")
        corners = [steps for steps in range(1, len(route)) if route[steps - 1] != route[steps]]
        return [self._slid(shown, letter, route[:steps]) for steps in corners]

    def _lettered(self, cells: list[str], symbols: Sequence[str]) -> list[str]:
        """Blocks of one shape get their letters in order."""
        unlettered = list(symbols)
        for letter, shape in self._letters.items():
            if (head := self.parts(shape)[0]) in unlettered:
                first = divmod(unlettered.index(head), self._start.columns)
                for index in map(self._start.number, _moved(shape, first)):
                    cells[index] = unlettered[index] = letter
        return cells

    def _slid(self, shown: Sequence[str], letter: str, route: str) -> list[str]:
        block = _moved(self._letters[letter], divmod(shown.index(letter), self._start.columns))
        for step in route:
            block = _moved(block, _STEPS[step])
        covered = set(map(self._start.number, block))
        return [
            letter if index in covered else EMPTY if cell == letter else cell
            for index, cell in enumerate(shown)
        ]
