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
from .timing import Bench, Row, expect, in_turns

NAMES = "blizzards", "crucible", "amphipods", "elevators", "pancake_gap"
PAIRS, RUNS, PAIRS_RUNS = 100_000, 5, 15
_IMPORT = "import fewest; fewest.from_function, fewest.solve"  # its names are loaded on first use


def import_seconds(bench: Bench) -> float:
    with_it, bare = in_turns(*(partial(bench.once, [sys.executable, "-c", each]) for each in (_IMPORT, "")))
    return with_it.seconds - bare.seconds


def programs(bench: Bench) -> Iterator[Row]:
    folder, importing = Path(bench.paths["programs"] or ""), import_seconds(bench)
    on_nographs = replace(bench, source=Path(__file__).with_name("on_nographs"))
    for name in NAMES:
        own = [sys.executable, folder / f"{name}_fewest.py"]
        usual, nographs, plain, auto, compiled = runs = in_turns(
            partial(bench.once, [sys.executable, folder / f"{name}_usual.py"]),
            partial(on_nographs.once, own),
            *(partial(bench.once, [*own, how]) for how in ("plain", "auto", "compiled")),
            least_runs=RUNS,
        )
        expect(all(run.output == usual.output for run in runs), name)
        note = f"NoGraphs: {usual.seconds / nographs.seconds:.2f}"
        yield Row(f"`{name}`, plain", plain.seconds - importing, "the usual search", usual.seconds, note)
        for how, run in ('"auto"', auto), ("True", compiled):
            yield Row(f"the same, `compiled={how}`", run.seconds - importing, "the same", usual.seconds)


def pairs(bench: Bench) -> Iterator[Row]:
    chance = random.Random(1)
    boards = ("".join(chance.sample("12345678", 8)) for _ in range(2 * PAIRS))
    (bench.folder / "inputs").mkdir()
    lines = bench.file("inputs/magic.txt", "".join(f"{board} {next(boards)}\n" for board in boards))
    script = shutil.copy(Path(bench.paths["programs"] or "", "magic_usual.py"), bench.folder)
    usual, run = in_turns(
        partial(bench.once, [sys.executable, script]),
        partial(bench.once, [sys.executable, SCRIPT, "magic"], lines),
        least_runs=PAIRS_RUNS,
    )
    expect(run.output == usual.output, "magic")
    work = f"`solve_pairs` on the magic board, {PAIRS:,} pairs"
    yield Row(work, run.seconds - import_seconds(bench), "one search and a dict", usual.seconds)


def tuples(bench: Bench) -> Iterator[Row]:
    importing = import_seconds(bench)
    for name, work in ("hanoi", "11 discs on 4 pegs, 4.2 M tuples"), ("field", "a grid of 2,000 by 2,000"):
        usual, *runs = in_turns(
            *(
                partial(bench.once, [sys.executable, SCRIPT, f"{how}-{name}"])
                for how in ("usual", "explore", "solve")
            ),
            least_runs=3,
        )
        for call, run in zip(("explore", "solve"), runs, strict=True):
            expect(run.output == usual.output, name)
            yield Row(
                f"compiled `{call}`, {work}", run.seconds - importing, "a set and a list", usual.seconds
            )
