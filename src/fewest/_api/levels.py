"""Level files: a pack as starts with titles, and a file of one level as a start."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from .._frontends.puzzle import Puzzle
from .._model.errors import InputError, located
from .._model.notation.position import ANY
from .._model.notation.text import read_text
from .._model.question import AnyOf, Question

SUFFIXES = (".xsb", ".sok", ".slc")


class Start(NamedTuple):
    line: int
    title: str
    position: Any  # or the error that keeps it from being one

    def posed(self, pose: Callable[[Any], Question]) -> Question | InputError:
        try:
            return self.position if isinstance(self.position, InputError) else pose(self.position)
        except InputError as error:
            return error


def starts_in(puzzle: Puzzle, text: str, path: str | os.PathLike[str], extra: str = "") -> list[Start]:
    """The drawings may also have the `extra` symbols."""
    from .._frontends.packs.pack import read_pack

    if not puzzle._has_drawings:
        raise InputError("levels need a rule puzzle: a function's states have no drawing")
    starts = []
    for line, title, drawing, is_one_line in read_pack(
        text, os.fspath(path), puzzle.symbols and (*puzzle.symbols, *extra), puzzle._style.has_thin_walls
    ):
        try:
            position = (
                drawing if is_one_line or isinstance(drawing, InputError) else puzzle._drawn(drawing, extra)
            )
        except InputError as error:
            position = error
        starts.append(Start(line, title, position))
    if not starts:
        symbols = f", whose symbols are: {' '.join(puzzle.symbols[:40])}" if puzzle.symbols else ""
        raise InputError(f"it holds no drawing of a level for {puzzle.name}{symbols}")
    return starts


def is_level_file(name: object) -> bool:
    return isinstance(name, str | os.PathLike) and os.fspath(name).lower().endswith(SUFFIXES)


def names_a_level_file(given: object) -> bool:
    """In Python, text that names no file may still be a position."""
    return is_level_file(given) and (not isinstance(given, str) or os.path.exists(given))


def drawn_in(puzzle: Puzzle, path: str | os.PathLike[str], *, is_template: bool = False) -> Any:
    """A template may have `?`. Spaces after its rows are dropped, or every level would get them as floor."""
    with located(file=os.fspath(path)):
        text = read_text(path)
        if is_template:
            text = re.sub(r"(?m)(?<=[#?]) +$", "", text)
        first, *others = starts_in(puzzle, text, path, ANY * is_template)
        if others:
            raise InputError(f"it holds {len(others) + 1} levels, not one; a pack is solved with --levels")
        if isinstance(first.position, InputError):
            first.position.line = first.line
            raise first.position
    return first.position


def as_start(puzzle: Puzzle, start: Any) -> Any:
    """A function's state may be anything."""
    if isinstance(start, AnyOf) and (puzzle._has_drawings or len(start.positions) > 1):
        raise InputError(
            "any_of can be the start of solve, solutions, solution_graph and distances, but not here"
        )
    return drawn_in(puzzle, start) if names_a_level_file(start) and puzzle._has_drawings else start
