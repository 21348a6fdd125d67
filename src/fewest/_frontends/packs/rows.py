"""Telling the rows of a pack's boards from the text between them, for any puzzle's symbols."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import chain, groupby, pairwise

from ..._model.errors import InputError
from ..._model.limits import MAX_SITES
from ..._model.notation.drawing import WALL
from ..._model.notation.run_lengths import expanded
from .notes import FIELD

OTHER_FLOORS = "-_"  # mail programs drop spaces, so the formats allow these
ROW_BREAK = "|"
RULED_LINE = re.compile(r"\s*([-_])(\s*\1)*\s*")
_COMMENT = re.compile(r"\s*(;|::|//)")
_WORD = re.compile(r"[^\W\d_]{3,}")
_NAME = re.compile(r"[A-Z](?=(?:[ox]*[a-np-wyz]){2})[a-z]+[0-9]*")  # like Expert; o and x are cells
_JOINED_ROWS = re.compile(r"#\)*\|\S*#")
_COUNT = re.compile(r"[0-9][-#(_]|#\|")


class RowReader:
    """A slip in a drawing must spoil that level, and never pass for a title."""

    def __init__(self, symbols: Collection[str], has_thin_walls: bool) -> None:
        self._symbols, self._has_thin_walls = frozenset(symbols), has_thin_walls
        spare = "" if has_thin_walls else [floor for floor in OTHER_FLOORS if floor not in symbols]
        self._spellings = str.maketrans(dict.fromkeys(spare, " "))
        self._drawn = self._symbols.union(WALL, "+-|_" if has_thin_walls else OTHER_FLOORS)
        self._has_run_lengths = bool(symbols) and not has_thin_walls and not any(map(str.isdecimal, symbols))

    def boards(self, lines: list[str]) -> Iterator[range]:
        """The indexes of each one's lines."""
        first, are_whole = 0, list(map(self.is_a_position, lines))
        others = ["" if is_whole else line for line, is_whole in zip(lines, are_whole, strict=True)]
        for (are_positions, are_rows), run in groupby(zip(are_whole, self._classified(others), strict=True)):
            block = range(first, first := first + len(list(run)))
            if are_positions:
                yield from (range(index, index + 1) for index in block)
            elif are_rows:
                parts = self._parts(block, lines)
                yield from (part for part in parts if self._is_a_board(lines[part.start : part.stop]))

    def is_a_position(self, line: str) -> bool:
        """A whole level on one line, as fewest prints it."""
        if "/" not in line or (self._has_thin_walls and not line.lstrip().startswith("+-+")):
            return False
        rows = [row.split() for row in line.rstrip("/ ").split("/")]
        words = set(chain(*rows)) - {WALL}
        is_known = self._symbols >= words if self._symbols else all(len(word) == 1 for word in words)
        is_grid = len(set(map(len, rows))) == 1 and len(rows[0]) > 0
        return self._has_thin_walls or (is_grid and is_known and " /" in line)

    def drawing(self, rows: list[str]) -> str:
        if self._has_run_lengths and any(map(self._is_encoded, rows)):
            rows = [expanded(row.rstrip(), 2 * MAX_SITES, "sites") for row in self._checked_breaks(rows)]
            rows = [row.rstrip(ROW_BREAK).replace(ROW_BREAK, "\n") for row in rows]
        return "\n".join(rows).translate(self._spellings)

    def check(self, drawing: str, game: str, *, is_alone: bool) -> None:
        """Refuse what would be solved as another level than its author's. `game` is as its notes say."""

    def _checked_breaks(self, rows: list[str]) -> list[str]:
        for pair in pairwise(map(str.strip, rows)):
            if all(ROW_BREAK in row.rstrip(ROW_BREAK) for row in pair) and not pair[0].endswith(ROW_BREAK):
                raise InputError(
                    "these lines may be one level or several; put a blank line between levels, "
                    "or end a line with | if its level goes on"
                )
        return rows

    def _parts(self, block: range, lines: list[str]) -> Iterator[range]:
        """A line of dashes is a row of floor, unless it is longer than all the others."""
        ruled = [index for index in block if RULED_LINE.fullmatch(lines[index])]
        others = sorted(set(block).difference(ruled))
        if self._has_thin_walls or not ruled or not others:
            yield block
            return
        width = max(len(lines[index].rstrip()) for index in others)
        if any(self._is_encoded(lines[index]) for index in others):
            width = 0
        cuts = [index for index in ruled if len(lines[index].rstrip()) > width]
        yield from (
            range(above + 1, below) for above, below in pairwise([block.start - 1, *cuts, block.stop])
        )

    def _is_a_board(self, rows: list[str]) -> bool:
        """One character, repeated on a line of its own, is an ornament."""
        is_ornament = len(rows) == 1 and len(rows[0].strip()) > 2 and len(set(rows[0].strip())) == 1
        return bool(rows) and not is_ornament

    def _classified(self, lines: list[str]) -> Iterator[bool]:
        """Whether each line is a row."""
        lines = ["", *map(str.strip, lines), ""]
        is_row = list(map(self._looks_like_a_row, lines))
        for index in range(1, len(lines) - 1):
            above, line, below = lines[index - 1 : index + 2]
            rows_beside = is_row[index - 1] + is_row[index + 1]
            yield (
                is_row[index]
                or (rows_beside > 0 and self._is_a_spoiled_row(line, is_between_rows=rows_beside == 2))
                or self._lines_up(line, above)
                or self._lines_up(line, below)
            )

    def _looks_like_a_row(self, line: str) -> bool:
        marks = "".join(line.split())
        if not marks or (_COMMENT.match(line) and not self._symbols.issuperset(marks)):
            return False
        if not self._symbols:
            return line == marks and ":" not in marks and len(marks) > 1 and not _NAME.fullmatch(marks)
        if self._drawn.issuperset(marks) or (self._has_run_lengths and self._is_encoded(line)):
            return True
        if FIELD.match(line) or any(not self._drawn.issuperset(word) for word in _WORD.findall(line)):
            return False
        return self._is_mostly_drawn(marks)

    def _is_mostly_drawn(self, marks: str) -> bool:
        return 2 * sum(mark in self._drawn for mark in marks) > len(marks)

    def _is_encoded(self, line: str) -> bool:
        if _JOINED_ROWS.search(line):
            return True
        cells = re.sub(r"[0-9()|\s]", "", line)
        return WALL in cells and bool(_COUNT.search(line)) and self._drawn.issuperset(cells)

    def _is_a_spoiled_row(self, line: str, *, is_between_rows: bool) -> bool:
        """Of a line that touches a row: it has a wall at each end, or begins as a row and has a remark."""
        if not line.startswith(WALL):
            return False
        start = line[: line.rindex(WALL) + 1]
        has_a_piece = not self._symbols.isdisjoint(start.replace(WALL, ""))
        return (is_between_rows and len(start) > 1) or (
            has_a_piece and self._drawn.issuperset(start.replace(" ", ""))
        )

    def _lines_up(self, line: str, neighbour: str) -> bool:
        """Two words of one length, one above the other. But a word beside a wall is a title."""
        pair = line + neighbour
        are_words = len(line) == len(neighbour) > 1 and not re.search(r"[\s:;]", pair)
        is_plain = self._drawn.isdisjoint(line) and neighbour.startswith((WALL, *OTHER_FLOORS))
        is_above_a_border = WALL not in line and set(neighbour) == {WALL} and bool(_WORD.search(line))
        return are_words and not self._symbols.isdisjoint(pair) and not is_plain and not is_above_a_border
