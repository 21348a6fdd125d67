"""The colour and label of each symbol, the same in SVG and in the terminal."""

from __future__ import annotations

import colorsys
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Literal, NamedTuple

from .._model.notation.alphabet import FLOOR, natural_order
from .._model.notation.drawing import WALL
from .._model.notation.legend import Appearance, Legend
from .._model.notation.position import ANY

Frames = Sequence[tuple[str, ...]]

# These read on light and dark backgrounds alike, so a picture need not know where it is shown.
GREY = "#787e8a"
BLUE = "#4a86e0"
ACCENT = "#f08a00"

_DARK_INK, _LIGHT_INK = "#14181f", "#ffffff"
_RED = "#d92f35"
_PALETTE = (
    *("#6ea8f7", "#f5c451", "#62c99a", "#b79af2", "#63cfe0", "#b4d65e"),
    *("#eda4d3", "#c7a987", "#3f68c4", "#22806b", "#7d54bd", "#a9b6c9"),
)
_FACES = {"U": "#f7f7f7", "R": _RED, "F": "#23a857", "D": "#ffd92e", "L": "#ff8c1a", "B": "#2563d9"}
_NUMBER = re.compile(r"-?[0-9]{1,18}")


class Look(NamedTuple):
    role: Literal["piece", "peg", "empty", "wall", "any", "mark"]
    label: str = ""
    fill: str = GREY
    mark: str | None = None  # the symbol of the ground beneath

    @property
    def ink(self) -> str:
        red, green, blue = (channel**2.2 for channel in _channels(self.fill))
        return _DARK_INK if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.2 else _LIGHT_INK


_EMPTY = Look("empty")
_FIXED = {FLOOR: _EMPTY, WALL: Look("wall", fill="#565c68"), ANY: Look("any", ANY)}
_BACKGROUNDS = {"floor": _EMPTY, "wall": _FIXED[WALL]}
_MARK = "#22a06b"
_ROLE_COLOURS = {"player": BLUE, "box": "#c7a987", "target": _MARK}
_LAMPS = {"0": Look("piece", "0", "#47536b"), "1": Look("piece", "1", "#ffd24a")}


def symbol_looks(frames: Frames, *, may_have_blank: bool, floor: str = FLOOR) -> dict[str, Look]:
    fixed = {floor if symbol == FLOOR else symbol: look for symbol, look in _FIXED.items()}
    fixed |= {"0": _EMPTY} if may_have_blank and _zero_is_blank(frames) else {}
    symbols = _symbols(frames, without=fixed)
    if symbols == ["o"]:
        return fixed | {"o": Look("peg", "o", BLUE)}
    if _LAMPS.keys() >= set(symbols):
        return _LAMPS | fixed
    if len(symbols) > 4 and all(map(_NUMBER.fullmatch, symbols)):
        return fixed | _rainbow(symbols)
    return fixed | _assorted(symbols)


def game_looks(frames: Frames, legend: Legend) -> dict[str, Look]:
    """A spelling looks like its piece, on its mark. What the puzzle says of a symbol comes first."""
    on_marks = legend.on_marks
    pieces = [
        tuple(on_marks[symbol][0] if symbol in on_marks else symbol for symbol in frame) for frame in frames
    ]
    looks = symbol_looks(pieces, floor=legend.floor or FLOOR, may_have_blank=not on_marks)
    looks = {symbol: _as_told(look, legend.appearances.get(symbol)) for symbol, look in looks.items()}
    for symbol, (piece, mark) in on_marks.items():
        if symbol == mark or piece in looks:
            usual = Look("mark", mark, _MARK) if symbol == mark else looks[piece]
            looks[symbol] = _as_told(usual, legend.appearances.get(symbol))._replace(mark=mark)
    return looks


def _as_told(look: Look, told: Appearance | None) -> Look:
    if told is None:
        return look
    if told.role in _BACKGROUNDS:
        look = _BACKGROUNDS[told.role]
    elif told.role in _ROLE_COLOURS:
        look = look._replace(fill=_ROLE_COLOURS[told.role])
    return look._replace(
        fill=told.colour or look.fill, label=look.label if told.label is None else told.label
    )


def block_looks(frames: Frames) -> dict[str, Look]:
    fixed = _FIXED | {"o": _EMPTY, "x": _FIXED[WALL], "A": Look("piece", "A", _RED)}
    return fixed | _assorted(_symbols(frames, without=fixed))


def cube_looks(frames: Frames) -> dict[str, Look]:
    faces = {face: Look("piece", face, fill) for face, fill in _FACES.items()}
    return {symbol: Look("any", symbol) for symbol in _symbols(frames, without=faces)} | faces


def _symbols(frames: Frames, without: Iterable[str]) -> list[str]:
    return sorted(set[str]().union(*frames).difference(without), key=natural_order)


def _zero_is_blank(frames: Frames) -> bool:
    """Whether 0 is the gap among distinct tiles, rather than a digit or a dark lamp."""
    counts = Counter(frames[0])
    tiles = [count for symbol, count in counts.items() if symbol != "0" and symbol not in _FIXED]
    distinct = set(tiles) == {1} and len(tiles) > counts["0"]
    return distinct and all(Counter(frame) == counts for frame in frames)


def _assorted(symbols: list[str]) -> dict[str, Look]:
    return {symbol: Look("piece", symbol, fill) for symbol, fill in zip(symbols, cycle(_PALETTE))}


def _rainbow(numbers: list[str]) -> dict[str, Look]:
    """Hue follows size, so order shows at a glance. A negative number is its opposite's dark side."""
    ranks = {size: rank for rank, size in enumerate(sorted({abs(int(number)) for number in numbers}))}
    looks = {}
    for number in numbers:
        hue = 0.72 - 0.7 * ranks[abs(int(number))] / max(len(ranks) - 1, 1)
        lightness, saturation = (0.27, 0.5) if number.startswith("-") else (0.72, 0.68)
        channels = colorsys.hls_to_rgb(hue, lightness, saturation)
        looks[number] = Look("piece", number, "#" + bytes(round(255 * c) for c in channels).hex())
    return looks


def _channels(colour: str) -> list[float]:
    return [byte / 255 for byte in bytes.fromhex(colour[1:])]
