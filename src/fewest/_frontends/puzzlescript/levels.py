"""Levels in a game's characters: those of its LEVELS section, or of a pack."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from ..._model.errors import InputError, located
from ..puzzle import Start
from .glyphs import Glyphs
from .sections import Line, Scanner

_NOTE = re.compile(r"(\w+):\s+(.*)")  # such as `Par: 12`. No row holds a space


def own_levels(lines: list[Line], glyphs: Glyphs) -> list[Start]:
    return [_level(rows, str(number), glyphs) for number, rows in enumerate(_blocks(lines), 1)]


def pack_levels(text: str, glyphs: Glyphs) -> list[Start]:
    """As a LEVELS section has them, with any notes; or each on a line, as positions are printed."""
    levels = list[Start]()
    for block in _blocks(list(Scanner("levels").lines(text))):
        notes = {
            note[1].lower(): note[2] for line in block if (note := _NOTE.fullmatch(line.as_typed.strip()))
        }
        rows = [line for line in block if not _NOTE.fullmatch(line.text)]
        are_positions = all(" /" in row.text for row in rows)
        for own in [[row] for row in rows] if are_positions else [rows]:
            title = notes.get("title", str(len(levels) + 1))
            try:
                levels.append(
                    Start(own[0].number, title, own[0].text) if are_positions else _level(own, title, glyphs)
                )
            except InputError as error:
                levels.append(Start(error.line or own[0].number, title, InputError(error.cause)))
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
