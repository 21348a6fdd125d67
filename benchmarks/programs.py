"""Programs as users write them, each against the same rules under the search that it replaces."""

from __future__ import annotations

import random
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from .functions import SCRIPT
from .timing import Bench, Row, expect, in_turns, memory

COMPILING = "blizzards", "crucible", "amphipods", "elevators", "pancake_gap", "flights", "vault"
ONLY_PLAIN = "courier", "cave"
PAIRS, PAIRS_RUNS = 100_000, 15


def programs(bench: Bench) -> Iterator[Row]:
    folder = bench.path("programs")
    on_nographs = replace(bench, source=Path(__file__).with_name("on_nographs"))
    for name in *COMPILING, *ONLY_PLAIN:
        own = [sys.executable, folder / f"{name}_fewest.py"]
        others = {'`"auto"`': partial(bench.once, [*own, "auto"])}
        if name in COMPILING:
            others["compiled"] = partial(bench.once, [*own, "compiled"])
        others["NoGraphs"] = partial(on_nographs.once, own)
        usual, plain, *rest = runs = in_turns(
            partial(bench.once, [sys.executable, folder / f"{name}_usual.py"]),
            partial(bench.once, [*own, "plain"]),
            *others.values(),
        )
        expect(all(run.output == usual.output for run in runs), name)
        ratios = [f"{how}: {usual.seconds / run.seconds:.2f}" for how, run in zip(others, rest, strict=True)]
        note = "; ".join([memory(plain, usual), *ratios])
        yield Row(f"`{name}`, a plain function", plain, "its own search, one core", usual, note)


def pairs(bench: Bench) -> Iterator[Row]:
    chance = random.Random(1)
    boards = ("".join(chance.sample("12345678", 8)) for _ in range(2 * PAIRS))
    (bench.folder / "inputs").mkdir()
    lines = bench.file("inputs/magic.txt", "".join(f"{board} {next(boards)}\n" for board in boards))
    script = shutil.copy(bench.path("programs") / "magic_usual.py", bench.folder)
    usual, run = in_turns(
        partial(bench.once, [sys.executable, script]),
        partial(bench.once, [sys.executable, SCRIPT, "magic"], lines),
        least_runs=PAIRS_RUNS,
    )
    expect(run.output == usual.output, "magic")
    work = f"`solve_pairs` on the magic board, {PAIRS:,} pairs"
    yield Row(work, run, "one search and a dict, one core", usual)
