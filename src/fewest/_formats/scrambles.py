"""Finding the scrambles in a twsearch `.scr` file."""

from __future__ import annotations

import re
from itertools import pairwise

_HEADER = re.compile(r"^[ \t]*(?:Scramble|ScrambleState|ScrambleAlg|StartState|CPOS)(?!\S)", re.MULTILINE)


def split_scrambles(text: str) -> list[tuple[int, str]] | None:
    """The first line number and the text of each scramble; None if this is not a `.scr` file."""
    starts = [header.start() for header in _HEADER.finditer(text)]
    if not starts:
        return None
    # Anything but comments before the first header stays with it, so that its reader refuses it.
    if any(line.strip()[:1] not in "#" for line in text[: starts[0]].split("\n")):
        starts[0] = 0
    scrambles, line = [], 1 + text.count("\n", 0, starts[0])
    for start, end in pairwise([*starts, len(text)]):
        scrambles.append((line, text[start:end]))
        line += text.count("\n", start, end)
    return scrambles
