"""Finding the scrambles in a `.scr` file, each with the options of ksolve's that stand before it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..._model.errors import warn

KSOLVE_METRICS = {"QTM": "quarter", "HTM": "half"}
_HEADERS = ("Scramble", "ScrambleState", "ScrambleAlg", "StartState", "CPOS", "RandomScramble")
_HEADER = re.compile(rf"^[ \t]*(?:{'|'.join(_HEADERS)})(?!\S)", re.MULTILINE)
_SEARCH_OPTIONS = {"MaxDepth": "--max-moves", "Slack": "--slack"}  # neither changes the fewest moves


class Scramble(NamedTuple):
    line: int
    text: str
    metric: str | None
    refusal: str | None


def has_scrambles(text: str) -> bool:
    return _HEADER.search(text) is not None


def is_an_option(line: str) -> bool:
    return "".join(line.split()[:1]) in (*KSOLVE_METRICS, *_SEARCH_OPTIONS, "MoveLimits")


class ScrambleReader:
    """Takes a file's lines in order, a part at a time. An option holds until the next of its kind."""

    def __init__(self) -> None:
        self._metric: str | None = None
        self._limit_line: int | None = None  # of the move limit in force
        self._is_in_limits = self._has_header = False
        self._first, self._lines = 0, list[str]()  # of the scramble in hand

    def read(self, lines: list[str], first: int, *, is_last: bool) -> Iterator[Scramble]:
        """Text that is out of place stays with a scramble, whose reader then refuses it."""
        for number, line in enumerate(lines, first):
            word = "".join(line.split()[:1])
            if word in _HEADERS or is_an_option(line):
                yield from self._finished()
                self._is_in_limits = False
            self._has_header |= word in _HEADERS
            if self._is_in_limits or is_an_option(line):
                self._read_option(word, number)
            elif self._lines or word[:1] not in "#":
                self._first = self._first if self._lines else number
                self._lines.append(line)
        if is_last:
            self._has_header |= bool(self._lines)
            yield from self._finished()

    def _read_option(self, word: str, line: int) -> None:
        if word in KSOLVE_METRICS:
            self._metric = KSOLVE_METRICS[word]
        elif word in _SEARCH_OPTIONS:
            warn(f"ksolve's {word} is skipped; give {_SEARCH_OPTIONS[word]} for the whole file", line=line)
        elif word == "MoveLimits":
            self._is_in_limits, self._limit_line = True, None
        elif word == "End":
            self._is_in_limits = False
        elif word[:1] not in "#":
            self._limit_line = self._limit_line or line

    def _finished(self) -> Iterator[Scramble]:
        if self._has_header:
            refusal = f"ksolve's MoveLimits, as in line {self._limit_line}, are not supported; see --moves"
            yield Scramble(
                self._first, "\n".join(self._lines), self._metric, refusal if self._limit_line else None
            )
            self._lines, self._has_header = [], False


def scrambles_in(text: str) -> list[Scramble]:
    """None at all if this is not a `.scr` file."""
    return list(ScrambleReader().read(text.split("\n"), 1, is_last=True)) if has_scrambles(text) else []
