"""Finding the scrambles in a twsearch `.scr` file."""

from __future__ import annotations

import re
from functools import partial
from itertools import pairwise

from .._model.errors import warn

_HEADER = re.compile(r"^[ \t]*(?:Scramble|ScrambleState|ScrambleAlg|StartState|CPOS)(?!\S)", re.MULTILINE)
_OPTION = re.compile(
    r"^[ \t]*(?:(QTM|HTM|MaxDepth|Slack)(?!\S).*|(MoveLimits|RandomScramble)(?!\S)(?s:.*?)^[ \t]*End(?!\S))",
    re.MULTILINE,
)
_INSTEAD = {"QTM": "--metric quarter", "HTM": "--metric half", "MaxDepth": "--max-moves", "Slack": "--slack"}


def begins_a_scramble(line: str) -> bool:
    return _HEADER.match(line) is not None


def split_scrambles(text: str, first_line: int = 1) -> list[tuple[int, str]] | None:
    """The first line number and the text of each scramble; None if this is not a `.scr` file."""
    if not _HEADER.search(text):
        return None
    text = _OPTION.sub(partial(_skipped, first_line), text)
    starts = [header.start() for header in _HEADER.finditer(text)] or [0]
    # Anything but comments before the first header stays with it, so that its reader refuses it.
    if any(line.strip()[:1] not in "#" for line in text[: starts[0]].split("\n")):
        starts[0] = 0
    scrambles, line = [], first_line + text.count("\n", 0, starts[0])
    for start, end in pairwise([*starts, len(text)]):
        scrambles.append((line, text[start:end]))
        line += text.count("\n", start, end)
    return scrambles


def _skipped(first_line: int, option: re.Match[str]) -> str:
    name = option[1] or option[2]
    instead = f"; give {_INSTEAD[name]} for the whole file" if name in _INSTEAD else ""
    warn(
        f"ksolve's {name} is skipped{instead}", line=first_line + option.string.count("\n", 0, option.start())
    )
    return "\n" * option[0].count("\n")
