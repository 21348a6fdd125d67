"""Reading published instances, and replaying fewest's solutions of them."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import fewest

from .timing import Run, expect


def lengths_and_rests(path: Path) -> tuple[list[int], list[str]]:
    rows = [line.split(maxsplit=1) for line in path.read_text().splitlines()]
    return [int(length) for length, _ in rows], [rest for _, rest in rows]


def expect_solutions(run: Run, name: str | Path, starts: list[str], lengths: list[int], **goal: Any) -> None:
    puzzle = fewest.load(name)
    expect([line["length"] for line in run.objects] == lengths, f"the lengths of {name}")
    for start, line in zip(starts, run.objects, strict=True):
        expect(fewest.check(puzzle, start, line["moves"], **goal), f"a solution of {name}")
