"""TOML with line numbers, which the standard parser gives only for syntax errors."""

from __future__ import annotations

import re
import tomllib
from contextlib import suppress
from typing import Any

from ..._model.errors import InputError
from ..._model.limits import MAX_NESTING
from ..._model.notation.text import plain_typography

_KEY_PART = r"""[\w-]+|"[^"\n]*"|'[^'\n]*'"""
_KEY = rf"(?:{_KEY_PART})(?:[ \t]*\.[ \t]*(?:{_KEY_PART}))*"
_HEADER = re.compile(rf"[ \t]*\[[ \t]*({_KEY})[ \t]*\][ \t]*(?:#.*)?$")
_ASSIGNMENT = re.compile(rf"[ \t]*({_KEY})[ \t]*=")
_SYNTAX_ERROR = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)
_LONG_KEY = re.compile(rf"^[ \t\[]*(?:(?>{_KEY_PART})[ \t]*+\.[ \t]*+){{{MAX_NESTING}}}", re.MULTILINE)


def parse_toml(text: str) -> dict[str, Any]:
    too_deep = InputError(f"too many levels of nesting: the limit is {MAX_NESTING}")
    if _LONG_KEY.search(text):
        raise too_deep
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        with suppress(ValueError, RecursionError):
            return tomllib.loads(plain_typography(text))
        match = _SYNTAX_ERROR.fullmatch(str(error))
        cause, line = (match[1], int(match[2] or text.rstrip().count("\n") + 1)) if match else (error, None)
        raise InputError(f"not valid TOML: {cause}", line=line) from None


class KeyLines:
    """Where each key and table of a valid document is first written."""

    def __init__(self, text: str) -> None:
        self._lines: dict[tuple[str, ...], int] = {}
        table: tuple[str, ...] = ()
        in_long_string = False
        for number, line in enumerate(text.split("\n"), 1):
            if not in_long_string and (header := _HEADER.match(line)):
                table = _parts(header[1])
                self._note(table, number)
            elif not in_long_string and (assignment := _ASSIGNMENT.match(line)):
                self._note(table + _parts(assignment[1]), number)
            in_long_string ^= (line.count('"""') + line.count("'''")) % 2 == 1

    def of(self, *path: str) -> int:
        """The line of a key, or else of the nearest table around it."""
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path, 1)

    def _note(self, path: tuple[str, ...], line: int) -> None:
        for length in range(1, len(path) + 1):
            self._lines.setdefault(path[:length], line)


def _parts(key: str) -> tuple[str, ...]:
    return tuple(part[1:-1] if part[0] in "\"'" else part for part in re.findall(_KEY_PART, key))
