"""Packs of levels, as in `.xsb` and `.sok` files: drawings, with titles and notes between them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from .._model.limits import MAX_SITES, within_limit
from .._model.notation.drawing import WALL

_COMMENT = re.compile(r"\s*(;|::|//)")
_FIELD = re.compile(r"\s*([A-Za-z][\w -]{0,30}):(.*)")
_LONG_COMMENT = re.compile(r"(?ims)^comment:[ \t]*$.*?^comment[-_ ]?end:?[ \t]*$")
_WORD = re.compile(r"[^\W\d_]{3,}")
_NAME = re.compile(r"[A-Z](?=(?:[ox]*[a-np-wyz]){2})[a-z]+[0-9]*")  # like Expert; o and x are cells
_COUNTED = re.compile(r"([0-9]{1,5})(?:\(([^()]*)\)|([^0-9()]))")
_OTHER_FLOORS = "-_"  # mail programs drop spaces, so the formats allow these


@dataclass
class Level:
    line: int
    rows: list[str]
    before: list[str]  # the lines of text since the last level, blank ones included
    after: list[str] = field(default_factory=list)  # the same, up to the next
    title: str = ""


class PackReader:
    def __init__(self, symbols: Collection[str], has_thin_walls: bool) -> None:
        """With no `symbols`, the puzzle takes any."""
        self._symbols = frozenset(symbols)
        spare = "" if has_thin_walls else [floor for floor in _OTHER_FLOORS if floor not in symbols]
        self._floors = str.maketrans(dict.fromkeys(spare, " "))
        self._drawn = self._symbols.union(WALL, "+-|_" if has_thin_walls else _OTHER_FLOORS)
        self._is_counted = bool(symbols) and not has_thin_walls and not any(map(str.isdecimal, symbols))

    def levels(self, text: str) -> list[Level]:
        lines = _LONG_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text).split("\n")
        levels, text_lines = list[Level](), list[str]()
        for is_row, run in groupby(enumerate(self._classified(lines)), lambda item: item[1]):
            numbers = [number for number, _ in run]
            block = lines[numbers[0] : numbers[-1] + 1]
            if is_row and not _is_ruled_line(block):
                levels.append(Level(numbers[0] + 1, block, text_lines))
                text_lines = levels[-1].after
            else:
                text_lines += [""] if is_row else block
        _give_titles(levels)
        return levels

    def drawing(self, level: Level) -> str:
        is_counted = self._is_counted and any(map(self._is_counted_row, level.rows))
        return "\n".join(map(_expanded, level.rows) if is_counted else level.rows).translate(self._floors)

    def _classified(self, lines: list[str]) -> Iterator[bool]:
        """Whether each line is a row. A slip in a drawing must spoil that level, not pass for a title."""
        lines = ["", *map(str.strip, lines), ""]
        is_row = list(map(self._looks_like_a_row, lines))
        for number in range(1, len(lines) - 1):
            above, line, below = lines[number - 1 : number + 2]
            is_walled_in = is_row[number - 1] and is_row[number + 1] and line[:1] == line[-1:] == WALL
            yield is_row[number] or is_walled_in or self._lines_up(line, above) or self._lines_up(line, below)

    def _lines_up(self, line: str, neighbour: str) -> bool:
        """Two words of one length, one above the other. But a plain word beside a wall is a title."""
        pair = line + neighbour
        are_words = len(line) == len(neighbour) > 1 and not re.search(r"[\s:;]", pair)
        is_title = self._drawn.isdisjoint(line) and neighbour.startswith((WALL, *_OTHER_FLOORS))
        return are_words and not self._symbols.isdisjoint(pair) and not is_title

    def _is_counted_row(self, line: str) -> bool:
        return bool(re.search(r"[0-9][#(]|#\|", line)) and self._drawn.issuperset(
            re.sub(r"[0-9()|\s]", "", line)
        )

    def _looks_like_a_row(self, line: str) -> bool:
        marks = "".join(line.split())
        if not marks or (_COMMENT.match(line) and not self._symbols.issuperset(marks)):
            return False
        if not self._symbols:
            return line == marks and ":" not in marks and len(marks) > 1 and not _NAME.fullmatch(marks)
        if self._drawn.issuperset(marks) or (self._is_counted and self._is_counted_row(line)):
            return True
        if _FIELD.match(line) or any(not self._drawn.issuperset(word) for word in _WORD.findall(line)):
            return False
        return 2 * sum(mark in self._drawn for mark in marks) > len(marks)


def _is_ruled_line(block: list[str]) -> bool:
    return len(block) == 1 and len(block[0].strip()) > 2 and len(set(block[0].strip())) == 1


def _expanded(row: str) -> str:
    """`3#` is `###`, `2(#-)` is `#-#-`, and `|` ends a row."""
    while found := _COUNTED.search(row):
        repeated = found[2] or found[3] or ""
        within_limit(len(row) + int(found[1]) * len(repeated), 2 * MAX_SITES, "sites")
        row = row[: found.start()] + int(found[1]) * repeated + row[found.end() :]
    return row.rstrip("|").replace("|", "\n")


def _give_titles(levels: list[Level]) -> None:
    """A pack puts each title before its level, or else each after. The text after the last level tells."""
    if not levels:
        return
    last_notes = _touching(levels[-1].after)
    is_after = bool(_stated_title(levels[-1].after))
    if not is_after and _plain_lines(last_notes):
        is_after = not any(_plain_lines(b.before[len(_touching(a.after)) :]) for a, b in pairwise(levels))
        is_after &= len(levels) > 1 or not _plain_lines(levels[0].before)
    for number, level in enumerate(levels, 1):
        near_first = level.after if is_after else level.before[::-1]
        level.title = _stated_title(near_first) or next(iter(_plain_lines(near_first)), str(number))


def _touching(lines: list[str]) -> list[str]:
    """Those up to the first blank one."""
    blank = next((index for index, line in enumerate(lines) if not line.strip()), len(lines))
    return lines[:blank]


def _stated_title(lines: list[str]) -> str:
    fields = filter(None, (_FIELD.match(line.lstrip("; \t")) for line in lines))
    return next((found[2].strip() for found in fields if found[1].lower() == "title"), "")


def _plain_lines(lines: list[str]) -> list[str]:
    """Less comment marks and quotes, and without fields such as `Author:`."""
    texts = (line.strip().lstrip(";/").strip().strip("'") for line in lines if not line.startswith("::"))
    return [text for text in texts if text and not _is_field(text)]


def _is_field(text: str) -> bool:
    found = _FIELD.match(text)
    return found is not None and not re.search("[0-9]", found[1])  # `Level 3: the cellar` is a title
