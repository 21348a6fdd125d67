"""The levels of a pack, whichever way it is written."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from ..._model.errors import InputError, warn
from ..._model.notation.text import plain_typography
from .notes import Notes, comment_blocks, notes_of
from .rows import RowReader
from .sokoban_rows import SOKOBAN_SYMBOLS, SokobanRowReader

_XML = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|SokobanLevels)", re.IGNORECASE)
_GAME_BY_SUFFIX = {".hsb": "Hexoban", ".tsb": "Trioban"}


class PackLevel(NamedTuple):
    line: int
    notes: Notes
    drawing: str | InputError  # or what keeps it from being one
    is_one_line: bool = False  # it is no drawing, but a position with `/` between its rows


def read_pack(text: str, name: str, symbols: Collection[str], has_thin_walls: bool) -> list[PackLevel]:
    """With no `symbols`, the puzzle takes any. A level that has no title gets its number."""
    is_sokoban = SOKOBAN_SYMBOLS.issubset(symbols) and not has_thin_walls
    reader = (SokobanRowReader if is_sokoban else RowReader)(symbols, has_thin_walls)
    found = list(_in_xml(text) if _XML.match(text) else _in_text(text, reader))
    usual_game, levels = _GAME_BY_SUFFIX.get(PurePath(name).suffix.lower(), ""), []
    for number, (line, rows, notes) in enumerate(found, 1):
        titled = notes._replace(title=notes.title or str(number))
        if len(rows) == 1 and reader.is_a_position(rows[0]):
            levels.append(PackLevel(line, titled, rows[0].strip(), is_one_line=True))
            continue
        drawing: str | InputError
        try:
            drawing = reader.drawing(rows)
            reader.check(drawing, notes.game or usual_game, is_alone=len(found) == 1)
        except InputError as error:
            drawing = error
        levels.append(PackLevel(line, titled, drawing))
    return levels


def _in_xml(text: str) -> Iterator[tuple[int, list[str], Notes]]:
    from .slc import read_slc

    for level in read_slc(text):
        yield level.line, list(map(plain_typography, level.rows)), Notes(level.title)


def _in_text(text: str, reader: RowReader) -> Iterator[tuple[int, list[str], Notes]]:
    lines = plain_typography(text).split("\n")
    for block in comment_blocks(lines):
        for board in reader.boards(lines[block.start : block.stop]):
            if len(board) > 1 or "|" in lines[block[board.start]]:
                warn("this drawing is inside a comment, so it is no level", line=block[board.start] + 1)
        lines[block.start : block.stop] = ["Comment:"] * len(block)

    boards = list(reader.boards(lines))
    with_ends = [range(0), *boards, range(len(lines), len(lines))]
    gaps = [lines[above.stop : below.start] for above, below in pairwise(with_ends)]
    for board, notes in zip(boards, notes_of(gaps), strict=True):
        yield board.start + 1, lines[board.start : board.stop], notes
