"""The reader for batch files, a part at a time: a line is START or `START -> GOAL`."""

from __future__ import annotations

import codecs
import io
import select
from collections.abc import Callable, Iterator
from contextlib import suppress
from json import detect_encoding
from typing import NamedTuple

from .._model.errors import InputError
from .._model.limits import MAX_FILE_BYTES
from .._model.notation.position import split_words
from .scrambles import begins_a_scramble, split_scrambles

_HEADER_WORDS = {"start", "starts", "goal", "goals", "position", "positions", "board", "state", "level", "->"}
_BYTES_AT_ONCE, _MOST_CHARACTERS = 1 << 16, 8 << 20  # of a read, and of a part
_PAUSE = 0.05  # seconds, after which a pipe's lines so far are answered


class Case(NamedTuple):
    line: int
    start: str
    goal: str | None = None


def read_batch(file: io.BufferedIOBase, most_lines: Callable[[], int]) -> Iterator[list[Case]]:
    """A byte that is not text becomes U+FFFD, and so spoils only its own line."""
    first, held, has_scrambles, is_at_top = 1, list[str](), False, True
    for fresh, is_last in _parts(file, most_lines):
        lines = held + fresh
        has_scrambles = has_scrambles or (is_at_top and any(map(begins_a_scramble, lines)))
        if has_scrambles:  # the last may go on in the next part
            headers = (index for index in reversed(range(len(lines))) if begins_a_scramble(lines[index]))
            stop = len(lines) if is_last else next(headers, 0)
            lines, held = lines[:stop], lines[stop:]
            cases = [Case(*each) for each in split_scrambles("\n".join(lines), first) or ()]
        else:
            cases = list(_cases(lines, first))
            if is_at_top and cases and _is_header(cases[0]):
                del cases[0]
        first, is_at_top = first + len(lines), is_at_top and not any(map(str.strip, lines))
        if cases:
            yield cases


def _cases(lines: list[str], first: int) -> Iterator[Case]:
    for number, line in enumerate(lines, first):
        start, arrow, goal = line.replace("\u2192", "->").partition("->")
        if line.strip(" \t,;\ufeff\x1a"):
            yield Case(number, start.strip(), goal.strip() if arrow else None)


def _is_header(case: Case) -> bool:
    return set(split_words(f"{case.start} {case.goal or ''}".lower())) <= _HEADER_WORDS


def _parts(file: io.BufferedIOBase, most_lines: Callable[[], int]) -> Iterator[tuple[list[str], bool]]:
    """Whole lines, and whether they are the last."""
    data = file.read1(_BYTES_AT_ONCE)
    decoder = io.IncrementalNewlineDecoder(
        codecs.getincrementaldecoder(detect_encoding(data))("replace"), True
    )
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
