"""Levels in a game's characters: those of its LEVELS section, or of a pack.

A level's notes touch its rows, above or below. In a game they are comments, such as `(Par: 12)`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from ..._model.errors import InputError, located
from ..puzzle import Start
from .glyphs import Glyphs
from .sections import Line, Scanner

_BARE_NOTE = re.compile(r"\w+:\s.*")  # no row holds a space
_NOTE = re.compile(r"(?:^|\()\s*(title|par|solution):\s*([^()]*)", re.IGNORECASE)


def own_levels(lines: list[Line], text: str, glyphs: Glyphs) -> list[Start]:
    typed = text.split("\n")
    return [
        _with_notes(_level(rows, str(number), glyphs), _notes(rows, typed) | {"title": str(number)})
        for number, rows in enumerate(_blocks(lines), 1)
    ]


def pack_levels(text: str, glyphs: Glyphs) -> list[Start]:
    """As a LEVELS section has them; or each on a line, as positions are printed."""
    levels, typed = list[Start](), text.split("\n")
    for block in _blocks(list(Scanner("levels").lines(text))):
        rows = [line for line in block if not _BARE_NOTE.fullmatch(line.text)]
        are_positions = all(" /" in row.text for row in rows)
        for own in [[row] for row in rows] if are_positions else [rows]:
            title = str(len(levels) + 1)
            try:
                level = (
                    Start(own[0].number, title, own[0].text) if are_positions else _level(own, title, glyphs)
                )
            except InputError as error:
                level = Start(error.line or own[0].number, title, InputError(error.cause))
            levels.append(_with_notes(level, _notes(block, typed) if len(own) == len(rows) else {}))
    return levels


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    runs = groupby(lines, key=lambda line: bool(line.text) and not line.text.startswith("message"))
    return (list(run) for is_drawn, run in runs if is_drawn)


def _level(rows: list[Line], title: str, glyphs: Glyphs) -> Start:
    for row in rows:
        with located(line=row.number):
            glyphs.drawn([row.text])
    with located(line=rows[0].number):
        return Start(rows[0].number, title, glyphs.drawn([row.text for row in rows]))


def _notes(block: list[Line], typed: list[str]) -> dict[str, str]:
    first, stop = block[0].number - 1, block[-1].number
    around = (range(first - 1, -1, -1), range(stop, len(typed)))
    comments = (takewhile(lambda index: typed[index].lstrip().startswith("("), each) for each in around)
    lines = (typed[index].strip() for part in (*comments, range(first, stop)) for index in part)
    return {key.lower(): value.strip() for line in lines for key, value in _NOTE.findall(line)}


def _with_notes(level: Start, notes: dict[str, str]) -> Start:
    solutions = (notes["solution"],) if notes.get("solution") else ()
    return level._replace(title=notes.get("title") or level.title, par=notes.get("par"), solutions=solutions)
