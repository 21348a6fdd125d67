"""What a puzzle says of how its symbols look. It changes pictures only."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..board import Board
from ..errors import InputError, located, quoted, unknown
from .drawing import WALL
from .ground import Ground

_KEYS = ("role", "colour", "color", "label")
_HEX = re.compile(r"#([0-9a-fA-F]{3}){1,2}")
_LEVEL_TEXT = {".": ("-", "."), "*": ("$", "."), "+": ("@", ".")}
_LEVEL_ROLES = {"@": "player", "$": "box", ".": "target"}
_COLOURS = {
    **{"red": "#d92f35", "orange": "#ff8c1a", "yellow": "#ffd92e", "green": "#23a857", "cyan": "#63cfe0"},
    **{"blue": "#2563d9", "purple": "#7d54bd", "pink": "#eda4d3", "brown": "#8d6240", "black": "#23272f"},
    **{"white": "#f7f7f7", "grey": "#787e8a", "gray": "#787e8a"},
}


class Appearance(NamedTuple):
    role: str | None = None
    colour: str | None = None  # as #rrggbb
    label: str | None = None


SPRITE_SIDE = 5
Pixels = tuple[str | None, ...]  # in reading order, each as #rrggbb, or None where it is transparent


class Artwork(NamedTuple):
    """A game's own pictures. A cell's symbol names its objects from the lowest up, with `+` between."""

    sprites: Mapping[str, Pixels]
    glyphs: Mapping[str, str]  # the character that stands for an object, if any does
    backdrop: str


class Legend(NamedTuple):
    symbols: Sequence[str] = ()  # all of the puzzle's, so that each has one colour on every level
    floor: str | None = None
    on_marks: Mapping[
        str, tuple[str, str]
    ] = {}  # a mark or a spelling -> its piece or the floor, and its mark
    appearances: Mapping[str, Appearance] = {}
    artwork: Artwork | None = None
    sets: Sequence[tuple[str, int]] = ()  # where the sites come in named sets: each one's name and size
    site_labels: Sequence[str] = ()

    def is_mark(self, symbol: str) -> bool:
        return symbol in self.on_marks and self.on_marks[symbol][1] == symbol

    def marks_of(self, symbol: str) -> list[str]:
        """The mark that a spelling stands on, or all those that a piece can enter."""
        return [mark for written, (piece, mark) in self.on_marks.items() if symbol in (written, piece)]

    def name_of(self, symbol: str) -> str:
        """Its role if it has one, such as `box on target`; else itself."""
        if role := self.appearances.get(symbol, Appearance()).role:
            return role
        if symbol in self.on_marks and not self.is_mark(symbol):
            return " on ".join(map(self.name_of, self.on_marks[symbol]))
        return {self.floor: "floor", WALL: "wall"}.get(symbol, symbol)


def legend_of(
    names: Sequence[str], ground: Ground, look: Mapping[str, object], roles: Mapping[str, str]
) -> Legend:
    """The `roles` are a notation's, for what it writes."""
    appearances = {symbol: Appearance(role) for symbol, role in roles.items()}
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
    legend = Legend(names, None if ground.floor is None else names[ground.floor], on_marks, appearances)
    return _as_level_text(legend) if {*_LEVEL_TEXT, *_LEVEL_ROLES} <= set(names) else legend


def _as_level_text(legend: Legend) -> Legend:
    """The symbols of `.xsb` files mean the same to everyone, whether or not the puzzle says so."""
    if not legend.on_marks and "-" in legend.symbols:
        legend = legend._replace(floor="-", on_marks=_LEVEL_TEXT)
    appearances = dict(legend.appearances)
    for symbol, role in _LEVEL_ROLES.items() if legend.on_marks.keys() >= _LEVEL_TEXT.keys() else ():
        told = appearances.get(symbol, Appearance())
        appearances[symbol] = told._replace(role=told.role or role)
    return legend._replace(appearances=appearances)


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


def site_labels(given: Any, board: Board) -> tuple[str, ...]:
    with located(part="look sites"):
        are_texts = all(isinstance(each, str) for each in given)
        if board.kind == "grid" or len(given) != board.sites or not are_texts:
            raise InputError("this is a label for each site, of a board that is no grid")
        return tuple(given)
