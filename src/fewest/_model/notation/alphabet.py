"""A puzzle's symbols: their names, their numbers, and the reading of text made of them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import compress, islice

from ..errors import InputError, quoted, unknown
from ..limits import MAX_SYMBOLS, within_limit
from ..rules import SymbolMap
from .drawing import WALL
from .ground import BARE, Ground
from .position import ANY, SEPARATORS, punctuation_in, split_rows, split_words

_RESERVED = ("|", "!", "...")
FLOOR = "."
ROW_END, NO_SYMBOL = 254, 255


class Alphabet:
    """The wall always has a number, after the others if it is not listed."""

    def __init__(self, symbols: Iterable[object], floor: object = None, ground: object = None) -> None:
        """The floor, and the symbols that `ground` names, are added to those listed."""
        marks = {} if ground is None else _checked_ground(ground)
        self.floor = FLOOR if floor is None else checked_symbol(floor)
        self.listed = tuple(map(checked_symbol, islice(symbols, MAX_SYMBOLS + 1)))
        implied = dict.fromkeys(_symbols_on_ground(self.floor, marks) if marks or floor is not None else ())
        self.listed += tuple(name for name in implied if name not in self.listed)
        within_limit(len(self.listed), MAX_SYMBOLS, "symbols")
        if repeated := [name for name, count in Counter(self.listed).items() if count > 1]:
            raise InputError(f"the symbol {quoted(repeated[0])} is listed twice")
        self.names = self.listed if WALL in self.listed else (*self.listed, WALL)
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.wall = self.numbers[WALL]
        self.movable = frozenset(self.numbers.values()) - {self.wall}
        numbered = {self.numbers[mark]: self._numbered(spellings) for mark, spellings in marks.items()}
        self.ground = Ground(len(self.names), self.numbers.get(self.floor), numbered)
        self.runs_together = all(len(name) == 1 for name in self.names)
        self._punctuation = punctuation_in(self.names)
        #: For `bytes.translate`, where every symbol is one ASCII character.
        self.numbering: bytes | None = None
        if self.runs_together and "".join(self.names).isascii():
            numbers = self.numbers | {"/": ROW_END}
            self.numbering = bytes(numbers.get(chr(code), NO_SYMBOL) for code in range(256))
        self._maps: dict[object, SymbolMap] = {}

    def number(self, name: object) -> int:
        if str(name) not in self.numbers:
            raise unknown("symbol", name, self.listed)
        return self.numbers[str(name)]

    def advance(self, offset: int) -> SymbolMap:
        """The map to the symbol `offset` places on, wrapping round, and passing over walls and ground."""
        is_bare = [mark == BARE for mark in self.ground.mark_of]
        ring = [name for name in compress(self.names, is_bare) if name != WALL]
        return self.mapping({name: ring[(index + offset) % len(ring)] for index, name in enumerate(ring)})

    def mapping(self, changes: Mapping[str, str]) -> SymbolMap:
        key = tuple(changes.items())
        if key not in self._maps:
            changed = {self.number(old): self.number(new) for old, new in key}
            self._maps[key] = tuple(changed.get(symbol, symbol) for symbol in range(len(self.names)))
        return self._maps[key]

    def split(self, text: str) -> list[str]:
        return self._symbols_of(split_words(text, self._punctuation))

    def split_rows(self, text: str) -> list[list[str]]:
        return [self._symbols_of(words) for words in split_rows(text, self._punctuation)]

    def _numbered(self, spellings: Mapping[str, str]) -> dict[int, int]:
        return {self.numbers[piece]: self.numbers[written] for piece, written in spellings.items()}

    def _symbols_of(self, words: list[str]) -> list[str]:
        return list("".join(words)) if self.runs_together else words


def _checked_ground(ground: object) -> dict[str, dict[str, str]]:
    if not isinstance(ground, Mapping) or not all(isinstance(each, Mapping) for each in ground.values()):
        example = '{ "." = { "$" = "*" } }'
        raise InputError(f"ground gives each mark, and how each piece is spelled on it, like {example}")
    return {
        checked_symbol(mark): {checked_symbol(piece): checked_symbol(name) for piece, name in each.items()}
        for mark, each in ground.items()
    }


def _symbols_on_ground(floor: str, marks: Mapping[str, Mapping[str, str]]) -> list[str]:
    """The floor, the pieces, the marks and the spellings, no two of which may be written alike."""
    if floor in marks:
        raise InputError(
            f'{quoted(floor)} is both the floor and a mark; give the floor another, as with floor = "-"'
        )
    pieces = dict.fromkeys(piece for spellings in marks.values() for piece in spellings)
    symbols = [floor, *pieces, *marks, *(name for spellings in marks.values() for name in spellings.values())]
    if WALL in symbols:
        raise InputError("# is a wall, so it cannot be the floor, a mark, a piece or a spelling")
    if repeated := [name for name, count in Counter(symbols).items() if count > 1]:
        raise InputError(
            f"{quoted(repeated[0])} has two meanings: "
            "the floor, each piece, each mark, and each piece on each mark need a symbol of their own"
        )
    return symbols


def checked_symbol(symbol: object) -> str:
    if isinstance(symbol, bool) or not isinstance(symbol, str | int):
        raise InputError(f"a symbol is text or a whole number, not {quoted(symbol)}")
    name = str(symbol)
    if name in _RESERVED:
        raise InputError(f"{quoted(name)} belongs to the syntax of rules and cannot be a symbol")
    if not name or name == ANY or "->" in name or any(c in SEPARATORS or c.isspace() for c in name):
        raise InputError(f"{quoted(name)} cannot be a symbol: it would not read back from a position")
    if not name.isprintable():
        raise InputError(f"{quoted(name)} cannot be a symbol: it holds a control character")
    return name


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts 9 before 10."""
    return [(len(part) if part.isdigit() else 0, part) for part in re.split(r"(\d+)", name)]
