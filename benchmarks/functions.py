"""Users' own functions, compiled, against the plain Python search that each replaces."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .timing import Bench, Row, expect, in_turns

SCRIPT = Path(__file__).with_name("user_functions.py")
ONE_CORE_SEARCH = "a set and a list in Python, one core"


def functions(bench: Bench) -> Iterator[Row]:
    for name, work in ("hanoi", "11 discs on 4 pegs, 4.2 M tuples"), ("field", "a grid of 2,000 by 2,000"):
        calls = [f"{how}-{name}" for how in ("usual", "explore", "solve")]
        usual, mapped, solved = in_turns(
            *(partial(bench.once, [sys.executable, SCRIPT, call]) for call in calls)
        )
        expect(usual.output == mapped.output == solved.output, name)
        note = f"`explore`: {usual.seconds / mapped.seconds:.2f}"
        yield Row(f"a compiled function: {work}", solved, ONE_CORE_SEARCH, usual, note)


def costs(bench: Bench) -> Iterator[Row]:
    calls = "usual-dijkstra", "weighted"
    usual, run = in_turns(*(partial(bench.once, [sys.executable, SCRIPT, call]) for call in calls))
    expect(run.output == usual.output, "a weighted function")
    yield Row("a compiled function with costs, 4 M states", run, "`heapq` in Python, one core", usual)
