"""What a puzzle says of how its symbols look. It changes pictures only."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..errors import InputError, located, quoted, unknown
from .ground import Ground

_KEYS = ("role", "colour", "color", "label")
_HEX = re.compile(r"#([0-9a-fA-F]{3}){1,2}")
_COLOURS = {
    **{"red": "#d92f35", "orange": "#ff8c1a", "yellow": "#ffd92e", "green": "#23a857", "cyan": "#63cfe0"},
    **{"blue": "#2563d9", "purple": "#7d54bd", "pink": "#eda4d3", "brown": "#8d6240", "black": "#23272f"},
    **{"white": "#f7f7f7", "grey": "#787e8a", "gray": "#787e8a"},
}


class Appearance(NamedTuple):
    role: str | None = None
    colour: str | None = None  # as #rrggbb
    label: str | None = None


class Legend(NamedTuple):
    floor: str | None
    on_marks: Mapping[str, tuple[str, str]]  # a mark or a spelling -> its piece or the floor, and its mark
    appearances: Mapping[str, Appearance]


def legend_of(names: Sequence[str], ground: Ground, look: Mapping[str, object]) -> Legend:
    appearances = {}
    for symbol, given in look.items():
        with located(part=f"look {symbol}"):
            if str(symbol) not in names:
                raise unknown("symbol", symbol, names)
            appearances[str(symbol)] = _appearance(given)
    on_marks = {
        names[written]: (names[piece], names[spellings[ground.floor]])
        for spellings in ground.spellings[1:]
        for piece, written in spellings.items()
        if ground.floor is not None
    }
    return Legend(None if ground.floor is None else names[ground.floor], on_marks, appearances)


def _appearance(given: object) -> Appearance:
    """A table, or one word: a colour if it is one, and else a role."""
    if isinstance(given, str):
        given = {"colour" if given.startswith("#") or given in _COLOURS else "role": given}
    if not isinstance(given, Mapping) or not all(isinstance(value, str) for value in given.values()):
        example = '{ role = "box", colour = "#c7a987", label = "B" }'
        raise InputError(
            f"a look is a role, a colour, or a table of text like {example}; not {quoted(given)}"
        )
    for key in given.keys() - set(_KEYS):
        raise unknown("key", key, _KEYS)
    colour = given.get("colour", given.get("color"))
    return Appearance(given.get("role"), colour and _hex(colour), given.get("label"))


def _hex(colour: str) -> str:
    if _HEX.fullmatch(colour):
        return "#" + "".join(digit * 2 for digit in colour[1:]) if len(colour) == 4 else colour
    if colour.lower() not in _COLOURS:
        raise InputError(f"{unknown('colour', colour, _COLOURS)} (or write it like #c7a987)")
    return _COLOURS[colour.lower()]
