"""PuzzleScript's demos, against breadth-first search in its own engine."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean, median
from typing import Any

import fewest

from .timing import Bench, Row, Run, altogether, expect, in_turns

_LARGE = 10_000  # states
_SECONDS_EACH = 20


def _levels(bench: Bench) -> list[dict[str, Any]]:
    known = json.loads(bench.path("puzzlescript_lengths").read_text())
    return [each | {"file": bench.path("puzzlescript") / "src/demo" / each["game"]} for each in known]


def _by_the_engine(bench: Bench, level: dict[str, Any], seconds: int) -> Run:
    setting = f"PUZZLESCRIPT={bench.path('puzzlescript')}"
    run = bench.once(
        [
            "env",
            setting,
            "node",
            bench.path("puzzlescript_driver"),
            "bfs",
            level["file"],
            level["level"],
            seconds,
        ]
    )
    return run.taking(run.objects[0]["cpu_seconds"])


def _searching(level: dict[str, Any], threads: int | None) -> float:
    """With the game freshly read."""
    game, began = fewest.load(level["file"]), time.perf_counter()
    expect(fewest.solve(game, level=level["level"], threads=threads).length == level["length"], level["game"])
    return time.perf_counter() - began


def puzzlescript(bench: Bench) -> Iterator[Row]:
    """Search time against search time."""
    levels = [each for each in _levels(bench) if each.get("states", 0) > _LARGE]
    peer = geometric_mean(_by_the_engine(bench, level, 600).seconds for level in levels)
    for threads, how in ((None, "all cores"), (1, "one core")):
        seconds = [median(_searching(level, threads) for _ in range(5)) for level in levels]
        own = Run(geometric_mean(seconds), 0, "", median_of=5)
        yield Row(
            f"{len(levels)} PuzzleScript levels, {how}",
            own,
            "its engine",
            Run(peer, 0, ""),
            "geometric means",
        )
    small = _levels(bench)[0]
    numpy, own = in_turns(
        partial(bench.once, [sys.executable, "-c", "import numpy"]),
        partial(bench.cold, "solve", small["file"], "--level", small["level"]),
    )
    yield Row(
        "a small PuzzleScript level", own, "`import numpy`", numpy, f"{own.seconds / numpy.seconds:.1f} units"
    )


def hard_puzzlescript(bench: Bench) -> Iterator[Row]:
    """Those that the engine does not solve in three seconds."""
    levels, own, peer = [each for each in _levels(bench) if "at_least" in each], list[Run](), list[Run]()
    for level in levels:
        arguments = [level["file"], "--level", level["level"], "--any", "--json", "--timeout", _SECONDS_EACH]
        own.append(bench.cold("solve", *arguments, may_give_up=True))
        peer.append(_by_the_engine(bench, level, _SECONDS_EACH))
        lengths = {run[-1].objects[0]["length"] for run in (own, peer)} - {None}
        expect(len(lengths) <= 1 and all(each >= level["at_least"] for each in lengths), level["game"])
    ours, theirs = (sum(run.objects[0]["status"] == "solved" for run in runs) for runs in (own, peer))
    work = f"{len(levels)} hard PuzzleScript levels, {_SECONDS_EACH} s each"
    yield Row(work, altogether(own), "its engine", altogether(peer), f"{ours} solved against {theirs}")
