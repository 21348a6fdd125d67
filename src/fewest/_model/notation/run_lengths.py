"""Run-length encoding, as Sokoban players write boards and moves: `3#` is `###`, and `2(dR)` is `dRdR`."""

from __future__ import annotations

import re

from ..limits import MAX_NESTING, within_limit

_RUN = re.compile(r"([0-9]{1,9})([^0-9()])")
_INNERMOST_GROUP = re.compile(r"([0-9]{0,9})\(([^()]*)\)")


def expanded(text: str, limit: int, things: str) -> str:
    """A bracket or a count that belongs to nothing stays, for the caller to refuse."""
    length = len(text)

    def repeated(run: re.Match[str]) -> str:
        nonlocal length
        count = int(run[1] or 1)
        length += count * len(run[2]) - len(run[0])
        within_limit(length, limit, things)
        return count * run[2]

    text = _RUN.sub(repeated, text)
    for _ in range(MAX_NESTING):
        text, groups = _INNERMOST_GROUP.subn(repeated, text)
        if not groups:
            break
    return text
