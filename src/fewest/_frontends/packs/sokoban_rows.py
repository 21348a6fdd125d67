"""The rows of a game with Sokoban's symbols, of which the Sokoban File Format 0.17 says more."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from ..._model.errors import InputError, quoted
from ..._model.flood import flood
from ..._model.notation.drawing import WALL
from .rows import ROW_BREAK, RULED_LINE, RowReader

SOKOBAN_SYMBOLS = frozenset("@+$*.")
_LETTERS = {"p": "@", "P": "+", "b": "$", "B": "*"}
_PUSHERS = "@+"
_OTHER_GRIDS = re.compile("hexoban|trioban|octoban", re.IGNORECASE)
_WALLED = re.compile(r"[-_ 0-9(]*[#*B].*[#*B][-_ 0-9)|]*")  # a box on a goal may stand for a wall


class SokobanRowReader(RowReader):
    def __init__(self, symbols: Collection[str], has_thin_walls: bool) -> None:
        super().__init__(symbols, has_thin_walls)
        letters = {letter: symbol for letter, symbol in _LETTERS.items() if letter not in symbols}
        self._letters = str.maketrans(letters)
        self._spellings |= self._letters

    def check(self, drawing: str, game: str, *, is_alone: bool) -> None:
        if _OTHER_GRIDS.search(game):
            raise InputError(f"its game is {quoted(game)}, which is not played on a square grid")
        if not is_alone and not any(pusher in drawing for pusher in _PUSHERS):
            raise InputError("it has no pusher; if it is part of a level, write an empty row as -")
        if "multiban" not in game.lower() and _has_a_pusher_below_the_room(drawing.split("\n")):
            raise InputError(
                "it has pushers in rooms of their own, one above the other; "
                "put a blank line between levels, or `Game: Multiban` after this one"
            )

    def _checked_breaks(self, rows: list[str]) -> list[str]:
        return rows  # the pushers have told where each level ends

    def _parts(self, block: range, lines: list[str]) -> Iterator[range]:
        """Levels that touch each have a pusher, and a line of dashes between them or a line each."""
        first, last_pusher = block.start, None
        for index in block:
            if not self._has_pusher(lines[index]):
                continue
            if last_pusher is not None and (cut := _cut_between(last_pusher, index, lines)) is not None:
                yield _without_ruled_ends(range(first, cut), lines)
                first = cut
            last_pusher = index
        yield _without_ruled_ends(range(first, block.stop), lines)

    def _has_pusher(self, line: str) -> bool:
        return not set(_PUSHERS).isdisjoint(line.translate(self._letters))

    def _is_a_board(self, rows: list[str]) -> bool:
        """Lines such as `* * *` and `...` are ornaments."""
        return super()._is_a_board(rows) and not set("#@$?").isdisjoint("".join(rows))

    def _looks_like_a_row(self, line: str) -> bool:
        is_walled = _WALLED.fullmatch(line) and not line.isalpha()
        return super()._looks_like_a_row(line.translate(self._letters) if is_walled else line)

    def _is_mostly_drawn(self, marks: str) -> bool:
        """A title may be framed, as in `--- 1 ---`."""
        return super()._is_mostly_drawn(marks) and not set("#@$").isdisjoint(marks)

    def _is_encoded(self, line: str) -> bool:
        return super()._is_encoded(line.translate(self._letters) if _WALLED.fullmatch(line) else line)

    def _lines_up(self, line: str, neighbour: str) -> bool:
        return line.startswith(WALL) and super()._lines_up(line, neighbour)


def _cut_between(upper: int, lower: int, lines: list[str]) -> int | None:
    """Where the lower of two levels begins, given the lines of their pushers."""
    if lower == upper + 1 and all(lines[index].strip(" |").count(ROW_BREAK) > 1 for index in (upper, lower)):
        return lower
    return max((index for index in range(upper, lower) if RULED_LINE.fullmatch(lines[index])), default=None)


def _without_ruled_ends(block: range, lines: list[str]) -> range:
    """In a room with no border, whose rows all have one length, such a line is a row of floor."""
    rows = [index for index in block if not RULED_LINE.fullmatch(lines[index])]
    if not rows:
        return range(0)
    is_even = len({len(lines[index].rstrip()) for index in block}) == 1
    above, below = (is_even and set(lines[index].strip()) != {WALL} for index in (rows[0], rows[-1]))
    return range(block.start if above else rows[0], block.stop if below else rows[-1] + 1)


def _has_a_pusher_below_the_room(rows: list[str]) -> bool:
    """Below the first pusher's room and two more rows, which may be the walls of two levels."""
    if sum(row.count(pusher) for row in rows for pusher in _PUSHERS) < 2:
        return False
    width = 1 + max(map(len, rows))
    cells = "".join(row.ljust(width, WALL) for row in rows)
    pushers = [site for site, cell in enumerate(cells) if cell in _PUSHERS]

    def neighbours(site: int) -> list[int]:
        around = site - width, site - 1, site + 1, site + width
        return [other for other in around if 0 <= other < len(cells) and cells[other] != WALL]

    return pushers[-1] // width > max(flood(pushers[:1], neighbours)) // width + 2
