"""The OBJECTS section: each object's names, colours and sprite."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ..._model.errors import InputError, located, quoted
from ..._model.notation.legend import SPRITE_SIDE, Pixels
from .palettes import Palette
from .sections import Line

_NAME = re.compile(r"\w+")
_ROW = re.compile(r"[.0-9\s]*")
_MOST_COLOURS = 10


@dataclass
class Drawn:
    line: int
    name: str
    aliases: list[str]
    colours: list[str | None] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)

    @property
    def pixels(self) -> Pixels:
        """With no sprite, it fills its cell with its first colour."""
        rows = [*self.rows, *[""] * SPRITE_SIDE] if self.rows else ["0" * SPRITE_SIDE] * SPRITE_SIDE
        digits = "".join(row[:SPRITE_SIDE].ljust(SPRITE_SIDE, ".") for row in rows[:SPRITE_SIDE])
        return tuple(None if digit == "." else self.colours[int(digit)] for digit in digits)

    @property
    def is_whole(self) -> bool:
        return len(self.rows) == SPRITE_SIDE and len(self.rows[-1]) >= SPRITE_SIDE


def read_objects(lines: list[Line], palette: Palette) -> list[Drawn]:
    objects: list[Drawn] = []
    begun: Drawn | None = None
    for number, text, _ in lines:
        with located(line=number):
            if not text:
                begun = None
            elif begun and not begun.colours:
                begun.colours = _colours(text, palette)
            elif begun and not begun.is_whole and (begun.rows or text[0] in ".0123456789"):
                _add_row(begun, text)
            elif name := _NAME.match(text):  # the engine passes over other lines, such as a sixth row
                objects.append(begun := Drawn(number, name[0], text[name.end() :].split()))
    for each in objects:
        if not each.colours:
            raise InputError(f"the object {quoted(each.name)} needs a line of colours", line=each.line)
    return objects


def _colours(text: str, palette: Palette) -> list[str | None]:
    if len(colours := palette.colours(text)) > _MOST_COLOURS:
        raise InputError(f"an object has at most {_MOST_COLOURS} colours")
    return colours


def _add_row(drawn: Drawn, text: str) -> None:
    row = "".join(text.split())[:SPRITE_SIDE]
    if not _ROW.fullmatch(row):
        raise InputError(f"a row of the sprite of {quoted(drawn.name)} holds only digits and dots")
    if (greatest := max(row)) != "." and int(greatest) >= len(drawn.colours):
        raise InputError(f"{quoted(drawn.name)} has no colour {greatest}; its colours count from 0")
    drawn.rows.append(row)
