"""Finding the puzzle that a name or a path stands for."""

from __future__ import annotations

import os
import re
from pathlib import Path

from .._frontends.catalogue.entries import CATALOGUE, from_catalogue
from .._frontends.puzzle import Puzzle
from .._frontends.readers import read_file
from .._model.errors import InputError, located, quoted, unknown
from .._model.limits import MAX_FILE_BYTES, within_limit
from .._model.notation.text import plain_lines

PYTHON_PUZZLE = re.compile(r"(.+\.py):(\w+)", re.DOTALL)
_PUZZLESCRIPT = re.compile(r"(?im)^[ \t]*collisionlayers[ \t]*(\(|$)")  # a heading that is no TOML
_PLANNING = re.compile(r"\s*(?:(begin_version)\s*\n|[;(])")


def load(puzzle: str | os.PathLike[str]) -> Puzzle:
    """Get a puzzle from the catalogue or from a file.

    Args:
        puzzle: A name such as `pancake:11`; a puzzle file of any format; or `file.py:name`.

    Returns:
        The `Puzzle`. Only `file.py:name` runs code to make it.

    Raises:
        FewestError: The name is unknown, or the file cannot be read or is not a puzzle.

    Example:
        >>> fewest.solve(fewest.load("hanoi:3")).length
        7
    """
    if not isinstance(puzzle, str | os.PathLike):
        raise InputError(f"a puzzle is a catalogue name or a path, not {quoted(puzzle)}")
    text = os.fspath(puzzle)
    if isinstance(puzzle, str) and text.partition(":")[0] in CATALOGUE:
        return from_catalogue(text)
    if match := PYTHON_PUZZLE.fullmatch(text):
        from .._frontends.functions.python_file import load_python

        return load_python(*match.groups())
    path = Path(text)
    if not os.path.exists(path) and not (path.suffix or len(path.parts) > 1):
        raise unknown("puzzle", text.partition(":")[0], CATALOGUE)
    with located(file=text):
        if path.suffix == ".py":
            raise InputError(f"name the puzzle in it, as in {path.name}:puzzle")
        if path.suffix.lower() == ".scr":
            raise InputError("this is a file of scrambles; give its .tws first, and this with --batch")
        return read_file(text)


def loads(text: str) -> Puzzle:
    """Get a puzzle from the text of a puzzle file.

    Args:
        text: The TOML, a PuzzleScript game, a PDDL domain or a SAS+ task.

    Returns:
        The `Puzzle`.

    Raises:
        FewestError: The text is not a puzzle.

    Example:
        >>> puzzle = fewest.loads('''
        ...     start = "o . ."
        ...     goal = ". . o"
        ...     board = { grid = [1, 3] }
        ...     moves = { step = "o . -> . o" }
        ... ''')
        >>> fewest.solve(puzzle).length
        2
    """
    if not isinstance(text, str):
        raise InputError("loads takes the text of a puzzle file; load takes its path")
    within_limit(len(text), MAX_FILE_BYTES, "characters")
    if _PUZZLESCRIPT.search(text := plain_lines(text)):
        from .._frontends.puzzlescript.reader import read_puzzlescript

        return read_puzzlescript(text, "Puzzle")
    if planning := _PLANNING.match(text):
        from .._frontends.planning.puzzle import read_pddl, read_sas

        return (read_sas if planning[1] else read_pddl)(text, "Puzzle")
    from .._frontends.toml.reader import read_toml

    return read_toml(text, "Puzzle", None)
