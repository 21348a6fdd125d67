"""The catalogue's names, and the reading of their arguments."""

from __future__ import annotations

import re
from importlib import import_module
from typing import NamedTuple

from ..._model.errors import InputError, located, quoted, unknown
from ..puzzle import Puzzle

_COUNT = r"([1-9][0-9]{0,8})"
_SIZE = rf"{_COUNT}[xX\u00d7]{_COUNT}"


class Listing(NamedTuple):
    usage: str
    summary: str
    argument: str  # a pattern whose groups are passed to `make`
    make: str  # a function in one of this folder's files, which is imported only when it is wanted
    numeric: bool = True


_ENTRIES = (
    Listing("solitaire[:RxC]", "pieces step, or jump over one another", f"(?:{_SIZE})?", "boards.solitaire"),
    Listing(
        "alices-cube[:D]", "lamps swap along the edges of a hypercube", f"{_COUNT}?", "boards.alices_cube"
    ),
    Listing("tiles:RxC", "sliding tiles, such as the fifteen puzzle", _SIZE, "boards.tiles"),
    Listing("pancake:N", "sort a stack by flipping its top", _COUNT, "stacks.pancake"),
    Listing("burnt-pancake:N", "the same, with every burnt side down", _COUNT, "stacks.burnt_pancake"),
    Listing("lrx:N", "rotate left, rotate right, or swap the first two", _COUNT, "stacks.lrx"),
    Listing(
        "topspin:N[,k=4]", "reverse k neighbours on a ring", rf"{_COUNT}(?:, ?k={_COUNT})?", "stacks.topspin"
    ),
    Listing("hanoi:DISCS[,pegs=3]", "the Tower of Hanoi", rf"{_COUNT}(?:, ?pegs={_COUNT})?", "stacks.hanoi"),
    Listing("lights-out:RxC", "a press toggles a light and its neighbours", _SIZE, "boards.lights_out"),
    Listing("peg:english|triangle", "peg solitaire", "(english|triangle)", "boards.peg", numeric=False),
    Listing("cube:2|corners|3", "Rubik's cube, in face turns", "(2|corners|3)", "cube.cube", numeric=False),
    Listing(
        "rush-hour[:red=A]",
        "free the red car; START is the board",
        r"(?:red=(\w))?",
        "rush_hour.rush_hour",
        numeric=False,
    ),
    Listing("klotski", "slide blocks of any shape; START is the board", "", "klotski.klotski"),
    Listing("sokoban", "push every box onto a target; START is the level", "", "sokoban.sokoban"),
    Listing(
        "token-swap:EDGES_FILE", "neighbours on a graph swap", "(.+)", "token_swap.token_swap", numeric=False
    ),
)
CATALOGUE = {re.split(r"[\[:]", entry.usage)[0]: entry for entry in _ENTRIES}


def from_catalogue(text: str) -> Puzzle:
    name, _, argument = text.partition(":")
    if name not in CATALOGUE:
        raise unknown("puzzle", name, CATALOGUE)
    entry = CATALOGUE[name]
    if not (match := re.fullmatch(entry.argument, argument)):
        raise InputError(f"{quoted(text)} is not a puzzle; write {entry.usage}")
    file, function = entry.make.split(".")
    make = getattr(import_module(f".{file}", __package__), function)
    with located(part=text if entry.numeric else None):
        puzzle: Puzzle = make(*(int(group) if entry.numeric else group for group in match.groups() if group))
    return puzzle
