"""The reader for batch files, a part at a time: a line is START, `START -> GOAL`, or a table's row."""

from __future__ import annotations

import codecs
import csv
import io
import re
import select
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from .._model.errors import InputError
from .._model.limits import MAX_FILE_BYTES
from .._model.notation.position import split_words
from .._model.notation.text import NOT_TEXT, encoding_of
from .twisty.scrambles import ScrambleReader, has_scrambles, is_an_option

_START_LABELS = {"start", "starts", "position", "positions", "board", "state"}
_GOAL_LABELS = {"goal", "goals"}
_HEADER_WORDS = {*_START_LABELS, *_GOAL_LABELS, "level", "->"}
_NOTHING = re.compile(r'[\s,;\ufeff\x1a"]*|```\w*\s*|"?sep=.*')  # or a code fence, or Excel's hint
_BYTES_AT_ONCE, _MOST_CHARACTERS = 1 << 16, 8 << 20  # of a read, and of a part
_LONGEST_TITLE = 8  # lines above a header. Each is answered, if only as invalid
_PAUSE = 0.05  # seconds, after which a pipe's lines so far are answered


class Case(NamedTuple):
    line: int
    start: str
    goal: str | None = None
    metric: str | None = None  # that the file asks for
    refusal: str | None = None


class _Columns(NamedTuple):
    """As a spreadsheet's header names them."""

    delimiter: str
    width: int
    start: int
    goal: int | None

    @classmethod
    def under(cls, header: str) -> _Columns | None:
        for delimiter in "\t;,":
            labels = [cell.strip(' "').lower() for cell in header.split(delimiter)]
            starts = [column for column, label in enumerate(labels) if label in _START_LABELS]
            goals = [column for column, label in enumerate(labels) if label in _GOAL_LABELS]
            if len(starts) == 1 and len(labels) > 1:
                return cls(delimiter, len(labels), starts[0], goals[0] if goals else None)
        return None

    def case(self, number: int, line: str) -> Case:
        try:
            (cells,) = csv.reader([line], delimiter=self.delimiter, skipinitialspace=True)
        except csv.Error as error:
            return Case(number, line, refusal=f"this cannot be read as columns: {error}")
        if len(cells) == 1 or ("->" in line and len(cells) != self.width):
            return _case(number, line)
        if any(cells[self.width :]) or len(cells) <= self.start:
            return Case(number, line, refusal=f"it has {len(cells)} columns, but the header has {self.width}")
        goal = "" if self.goal is None else "".join(cells[self.goal : self.goal + 1]).strip()
        return _case(number, f"{cells[self.start]} -> {goal}" if goal else cells[self.start])


def read_batch(file: io.BufferedIOBase, most_lines: Callable[[], int]) -> Iterator[list[Case]]:
    first, is_at_top, is_empty = 1, True, True
    scrambles: ScrambleReader | None = None
    read_line: Callable[[int, str], Case] = _case
    for lines, is_last in _parts(file, most_lines):
        filled = [(number, line) for number, line in enumerate(lines, first) if not _NOTHING.fullmatch(line)]
        if is_at_top and filled:
            is_at_top, top = False, filled[0][1]
            if is_an_option(top) or has_scrambles("\n".join(lines)):
                scrambles = ScrambleReader()
            elif header := next((each for each in filled[:_LONGEST_TITLE] if _is_header(each[1])), None):
                filled.remove(header)
                read_line = columns.case if (columns := _Columns.under(header[1])) else _case
        if scrambles is None:
            cases = [read_line(number, line) for number, line in filled]
        else:
            found = scrambles.read(lines, first, is_last=is_last)
            cases = [Case(line, text, None, metric, refusal) for line, text, metric, refusal in found]
        first += len(lines)
        if cases:
            is_empty = False
            yield cases
    if is_empty:
        raise InputError("it holds no position to solve")


def _is_header(line: str) -> bool:
    words = set(split_words(line.lower()))
    return _Columns.under(line) is not None or (bool(words) and words <= _HEADER_WORDS)


def _case(number: int, line: str) -> Case:
    """A byte that is not text has become U+FFFD, and spoils only its own line."""
    start, arrow, goal = line.replace("\u2192", "->").partition("->")
    refusal = NOT_TEXT if "\ufffd" in line else None if start.strip() else "it has no start"
    return Case(number, start.strip(), goal.strip() if arrow else None, None, refusal)


def _parts(file: io.BufferedIOBase, most_lines: Callable[[], int]) -> Iterator[tuple[list[str], bool]]:
    """Whole lines, and whether they are the last."""
    data = file.read1(_BYTES_AT_ONCE)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding_of(data))("replace"), True)
    lines, unended, characters, passed = list[str](), "", 0, 0
    while data:
        *ended, unended = (unended + decoder.decode(data)).split("\n")
        lines, characters, passed = lines + ended, characters + len(data), passed + len(ended)
        if len(unended) > MAX_FILE_BYTES:
            raise InputError(
                f"the line is too long: the limit is {MAX_FILE_BYTES >> 20} MiB", line=passed + 1
            )
        if lines and (len(lines) >= most_lines() or characters > _MOST_CHARACTERS or _has_paused(file)):
            yield lines, False
            lines, characters = [], 0
        data = file.read1(_BYTES_AT_ONCE)
    yield lines + (unended + decoder.decode(b"", True)).removesuffix("\x1a").split("\n"), True


def _has_paused(file: io.BufferedIOBase) -> bool:
    with suppress(OSError):  # some systems and files cannot be asked
        return not select.select([file], [], [], _PAUSE)[0]
    return False
