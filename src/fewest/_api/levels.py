"""Level files: a pack as starts with titles, and a file of one level as a start."""

from __future__ import annotations

import os
import re
from typing import Any

from .._frontends.puzzle import Puzzle, Start
from .._model.errors import InputError, located
from .._model.limits import whole_number
from .._model.notation.position import ANY
from .._model.notation.text import read_text
from .._model.question import AnyOf
from .._runtime.outputs import FileName

SUFFIXES = (".xsb", ".sok", ".slc")


def starts_in(puzzle: Puzzle, text: str, path: str | os.PathLike[str], extra: str = "") -> list[Start]:
    """The drawings may also have the `extra` symbols."""
    if not puzzle._has_drawings:
        raise InputError("levels need a rule puzzle: a function's states have no drawing")
    starts = puzzle._levels_in(text, os.fspath(path), extra)
    if not starts:
        symbols = f", whose symbols are: {' '.join(puzzle.symbols[:40])}" if puzzle.symbols else ""
        raise InputError(f"it holds no drawing of a level for {puzzle.name}{symbols}")
    return starts


def pack_of(
    puzzle: Puzzle, levels: FileName | None, level: int | None, text: str | None = None
) -> list[Start]:
    """The levels of that file, or else the puzzle's own; or only the one with that number."""
    with located(file=None if levels is None else os.fspath(levels)):
        pack = (
            puzzle._own_levels
            if levels is None
            else starts_in(puzzle, read_text(levels) if text is None else text, levels)
        )
        if level is None:
            return list(pack)
        if not pack:
            raise InputError(f"{puzzle.name} has no levels of its own, so --level needs --levels")
        if whole_number(level, "--level") > len(pack):
            raise InputError(f"there is no level {level}; the last is {len(pack)}")
        return [pack[level - 1]]


def start_of(
    puzzle: Puzzle, start: Any, levels: FileName | None, level: int | None, text: str | None = None
) -> Any:
    """For one question: the start that is given, or else the level that is chosen."""
    if levels is None and level is None:
        return start
    if start is not None:
        raise InputError("give a start or a level, not both")
    chosen, *others = pack_of(puzzle, levels, level, text)
    with located(file=None if levels is None else os.fspath(levels), line=chosen.line):
        if others:
            raise InputError(f"it holds {len(others) + 1} levels; choose one with --level")
        if isinstance(chosen.position, InputError):
            raise chosen.position
    return chosen.position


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
