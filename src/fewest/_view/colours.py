"""Colours for symbols. They read on light and dark backgrounds alike."""

from __future__ import annotations

import colorsys
import re
from collections.abc import Collection, Iterable
from string import ascii_lowercase

from .._model.notation.alphabet import natural_order

GREY = "#787e8a"
BLUE = "#4a86e0"
RED = "#d92f35"
ACCENT = "#f08a00"  # of the last move
GOAL = "#1fa463"
DARK, LIGHT = "#14181f", "#ffffff"

#: A letter that begins a colour's name has that colour. Neighbours in the alphabet differ widely.
_BY_LETTER = {
    **{"a": "#f5c451", "b": "#3f78e0", "c": "#63cfe0", "d": "#b79af2", "e": "#8fd9b0", "f": "#eda4d3"},
    **{"g": "#23a857", "h": "#c7a987", "i": "#a9c8fa", "j": "#b4d65e", "k": "#6b7a99", "l": "#1f8f9c"},
    **{"m": "#b5469f", "n": "#8d6240", "o": "#ff9a36", "p": "#7d54bd", "q": "#a9b6c9", "r": RED},
    **{"s": "#6ea8f7", "t": "#22806b", "u": "#f6c9a8", "v": "#9a7be8", "w": "#f4f4f0", "x": "#7f8f2e"},
    **{"y": "#ffe03d", "z": "#274b8f"},
}
_NUMBER = re.compile(r"-?[0-9]{1,18}")
_SIDE_OR_TWIST = re.compile(r"^-(?=[0-9])|(?<=[0-9])\+[0-9]+$")


def piece_of(symbol: str) -> str:
    """`-3` and `3+1` are the piece `3`, turned over or twisted."""
    return _SIDE_OR_TWIST.sub("", symbol)


def colours_of(symbols: Collection[str]) -> dict[str, str]:
    """A symbol's colour follows from its name, so it is the same on every level."""
    names = {symbol: piece_of(symbol).lower() for symbol in symbols}
    distinct = sorted(set(names.values()), key=natural_order)
    is_ordered = len(distinct) > 4 and all(map(_NUMBER.fullmatch, distinct))
    colours = _rainbow(distinct) if is_ordered or len(distinct) > len(_BY_LETTER) else _by_initial(distinct)
    return {symbol: colours[name] for symbol, name in names.items()}


def letter_colour(letter: str) -> str:
    """Whatever other symbols there are."""
    return _BY_LETTER[_initial(letter)]


def ink_on(fill: str) -> str:
    red, green, blue = ((byte / 255) ** 2.2 for byte in bytes.fromhex(fill[1:]))
    return DARK if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.22 else LIGHT


def _initial(name: str) -> str:
    first = name[:1].lower()[:1]
    return first if first in _BY_LETTER else ascii_lowercase[(ord(first or "0") - ord("0")) % len(_BY_LETTER)]


def _by_initial(names: Iterable[str]) -> dict[str, str]:
    """Single letters choose first. A name whose colour is taken gets the next."""
    free, colours = dict(_BY_LETTER), {}
    for name in sorted(names, key=lambda name: name not in _BY_LETTER):
        colours[name] = free.pop(next((letter for letter in free if letter >= _initial(name)), min(free)))
    return colours


def _rainbow(names: list[str]) -> dict[str, str]:
    """Hue follows rank, so order shows at a glance."""
    hues = (0.72 - 0.7 * rank / (len(names) - 1) for rank in range(len(names)))
    shades = (bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue, 0.72, 0.68)) for hue in hues)
    return {name: f"#{shade.hex()}" for name, shade in zip(names, shades, strict=True)}
