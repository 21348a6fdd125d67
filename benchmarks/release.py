"""All of fewest's own work in the other benchmarks, against an earlier release in the same run."""

from __future__ import annotations

import compileall
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from . import contest, disk, functions, maps, specialists, tiles
from .rewriting import as_toml, as_tws
from .timing import EXAMPLES, FEWEST, Bench, Row, Run, altogether, expect, in_turns, memory

Work = Callable[[Bench], Run]


def earlier_release(bench: Bench) -> Bench:
    source = bench.path("release") / "src"
    compileall.compile_dir(source, quiet=1)
    earlier = replace(bench, source=source)
    earlier.compile_kernels()
    return earlier


def release(bench: Bench) -> Iterator[Row]:
    earlier = earlier_release(bench)
    for name, work in _works(bench):
        now, then = in_turns(partial(work, bench), partial(work, earlier))
        expect(now.output == then.output, name)
        yield Row(name, now, "the release", then, memory(now, then))


def _command(*arguments: object, stdin: Path | None = None) -> Work:
    return lambda bench: bench.cold(*arguments, stdin=stdin)


def _script(name: str) -> Work:
    return lambda bench: bench.once([sys.executable, functions.SCRIPT, name])


def _all_scrambles(bench: Bench, puzzle: str | None) -> Run:
    """A process for each, with a cache that starts empty."""
    bench.forget_tables()
    command = [*FEWEST, "solve", puzzle, "--memory", "2G", "--json", "--scramble"]
    return altogether(
        [bench.once([*command, line]) for line in bench.path("scrambles").read_text().splitlines()]
    )


def _works(bench: Bench) -> Iterator[tuple[str, Work]]:
    cases = contest.solitaire_cases(100_000)
    yield "judge solitaire", _command("judge", "solitaire", stdin=contest.judge_input(bench, cases))
    lines = contest.batch_input(bench, cases[:20_000])
    yield (
        "solitaire.toml",
        _command("solve", EXAMPLES / "solitaire.toml", "--batch", lines, "--max-moves", 8, "--json"),
    )
    yield "judge alices-cube", _command("judge", "alices-cube", stdin=contest.lamps_input(bench))
    yield "the Solitaire sample", contest.sample_with_no_cache
    for name in ("compiled", "plain", "weighted"):
        yield f"a {name} function", _script(name)
    yield "rush-hour", _command("explore", "rush-hour", specialists.LARGEST_CLUSTER, "--json")

    spaces = maps.spaces(bench)
    for name in ("pancake:10", "pancake:12", *spaces):
        yield name, _command("explore", name, "--json")
    for name, moves in spaces.items():
        metric = ["--metric", "quarter"] * name.startswith("lrx")
        yield f"{name} from .tws", _command("explore", bench.file("space.tws", as_tws(name, moves)), *metric)
        if not name.startswith(("cube", "burnt")):
            yield f"{name} from TOML", _command("explore", bench.file("space.toml", as_toml(name)))
    yield "peg:english", _command("solve", "peg:english", "--count", "--json")
    yield "hanoi:15,pegs=4", _command("solve", "hanoi:15,pegs=4", "--json")

    for name, arguments in zip(("Korf's 100", "the same from TOML"), tiles.korf_commands(bench), strict=True):
        yield name, _command(*arguments)
    for name, puzzle in (("the cube's scrambles", "cube:3"), ("the same from .tws", bench.paths["cube_tws"])):
        yield name, partial(_all_scrambles, puzzle=puzzle)

    bench.once([*FEWEST, *disk.SEARCH])  # a virtual machine is slow to hand out 7 GB for the first time
    yield "tiles:4x4 to 27", lambda side: side.once([*FEWEST, *disk.SEARCH])
    yield "the same on disk", partial(disk.on_disk, options=disk.THREADS)
    yield "the same on Dask", partial(disk.on_disk, options=disk.DASK)
