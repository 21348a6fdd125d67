"""What a designer asks the generator for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from numbers import Integral
from typing import NamedTuple

from .board import Board
from .errors import InputError, located, quoted
from .levels import OpenGame
from .notation.ground import BARE, Ground
from .notation.position import ANY

Amount = int | tuple[int, int] | range | str
_SPAN = re.compile(r"\s*([0-9]{1,18})\s*(?:\.\.\s*([0-9]{1,18})\s*)?")


class Span(NamedTuple):
    """Both ends belong to it."""

    least: int
    most: int

    @classmethod
    def read(cls, given: object, what: str, others: str = "") -> Span:
        """From a number, `MIN..MAX`, a pair or a range. `others` names what else the option takes."""
        ends: object = given
        if isinstance(given, str) and (match := _SPAN.fullmatch(given)):
            ends = int(match[1]), int(match[2] or match[1])
        elif isinstance(given, range) and given.step == 1:
            ends = given.start, given.stop - 1
        elif isinstance(given, Integral):
            ends = given, given
        match ends:
            case [Integral() as least, Integral() as most] if 0 <= int(least) <= int(most):
                return cls(int(least), int(most))
        raise InputError(f"{what} is a whole number{others} or a range like 3..5, not {quoted(given)}")

    def __str__(self) -> str:
        return str(self.least) if self.least == self.most else f"{self.least}..{self.most}"


class Template(NamedTuple):
    """The levels to choose from."""

    ground: Ground
    wall: int | None  # the symbol
    board: Board
    symbols: bytes  # by site, as written. An open site has the floor; or a wall, in a game with no floor
    open_sites: tuple[int, ...]
    amounts: Mapping[int, Span]  # of each piece, mark or wall on those

    def checked(self) -> Template:
        """That there is room. A piece may share its cell with a mark, and a wall with neither."""
        if not (cells := len(self.open_sites)):
            with located(part="template"):
                raise InputError(f"no cell is open; write {ANY} where something may be placed")
        least = {symbol: amount.least for symbol, amount in self.amounts.items() if symbol != self.wall}
        walls = sum(amount.least for amount in self.amounts.values()) - sum(least.values())
        marks = sum(count for symbol, count in least.items() if self.ground.mark_of[symbol] != BARE)
        needed = walls + max(marks, sum(least.values()) - marks)
        with located(part="--place"):
            if needed > cells:
                raise InputError(f"that needs {needed} cells, and the template has {cells} open")
            if self.ground.floor is None and needed < cells:
                raise InputError(f"this puzzle has no floor, so all {cells} open cells need a piece")
        return self


class Need(NamedTuple):
    """A rule that no solution may do without."""

    is_left_out: tuple[bool, ...]  # by action
    game_without: OpenGame


class Brief(NamedTuple):
    distance: Span | None  # None for the longest
    how_many: int = 1
    is_unique: bool = False


class Design(NamedTuple):
    symbols: bytes
    cost: int
