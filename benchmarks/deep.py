"""Deep positions, with the building of tables included."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import fewest

from .timing import FEWEST, Bench, Row, Run, best, expect

_BLANK_FIRST = " ".join(map(str, range(16)))
_FIFTEEN = f"""goal = "{_BLANK_FIRST}"
[board]
grid = [4, 4]
[moves]
slide = "$tile 0 -> 0 $tile"
"""


def _korf(bench: Bench) -> tuple[list[list[int]], list[int]]:
    rows = [list(map(int, line.split())) for line in Path(bench.paths["korf"] or "").read_text().splitlines()]
    return [row[1:17] for row in rows], [row[17] for row in rows]


def korf_commands(bench: Bench) -> list[list[Any]]:
    """For the catalogue's puzzle, and for the same in TOML."""
    batch = bench.file("korf.in", "".join(" ".join(map(str, board)) + "\n" for board in _korf(bench)[0]))
    options = ["--batch", batch, "--goal", _BLANK_FIRST, "--memory", "2G", "--json"]
    return [["solve", puzzle, *options] for puzzle in ("tiles:4x4", bench.file("fifteen.toml", _FIFTEEN))]


def fifteen(bench: Bench) -> Iterator[Row]:
    (boards, lengths), commands = _korf(bench), korf_commands(bench)
    runs = best(*(partial(bench.cold, *command) for command in commands))
    for (_, puzzle, *_), run in zip(commands, runs, strict=True):
        expect([line["length"] for line in run.objects] == lengths, "Korf's lengths")
        loaded, solutions = fewest.load(puzzle), zip(boards, run.objects, strict=True)
        expect(
            all(fewest.check(loaded, b, line["moves"], goal=_BLANK_FIRST) for b, line in solutions),
            "a solution",
        )

    # The peer's goal has the blank last, so each board is turned half round and renumbered.
    turned = "".join(" ".join(str(-tile % 16) for tile in board[::-1]) + "\n" for board in boards)
    (bench.folder / "databases").mkdir(exist_ok=True)
    database = bench.file("databases/663", Path(bench.paths["fifteen_database"] or "").read_text())
    peer = bench.once(
        [
            bench.paths["fifteen"],
            "-d",
            database,
            "-b",
            bench.file("korf.peer", f"4 4 {len(boards)}\n{turned}"),
        ]
    )
    yield Row(
        "Korf's 100 on `tiles:4x4`",
        runs[0].seconds,
        "15puzzle, 6-6-3",
        peer.seconds,
        f"{runs[0].megabytes:.0f} MB",
    )
    yield Row("the same from TOML", runs[1].seconds, "the catalogue's", runs[0].seconds)


def all_scrambles(bench: Bench, puzzle: str | None) -> Run:
    """A process for each, with a cache that starts empty."""
    bench.forget_tables()
    runs = [
        bench.once([*FEWEST, "solve", puzzle, "--scramble", scramble, "--memory", "2G", "--json"])
        for scramble in Path(bench.paths["scrambles"] or "").read_text().splitlines()
    ]
    seconds, megabytes, outputs, _ = zip(*runs, strict=True)
    return Run(sum(seconds), max(megabytes), "".join(outputs))


def cube(bench: Bench) -> Iterator[Row]:
    scrambles, tws = Path(bench.paths["scrambles"] or "").read_text().splitlines(), bench.paths["cube_tws"]
    twsearch = [bench.paths["twsearch"], "-t", 2, "-M", 2048, "--cachedir", bench.folder, "--scramblealg"]
    peers = [bench.once([*twsearch, scramble, tws]) for scramble in scrambles]
    lengths = [int(re.findall(r"Found 1 solution max depth (\d+)", run.output)[0]) for run in peers]
    seconds = []
    for puzzle in ("cube:3", tws):
        run = all_scrambles(bench, puzzle)
        expect([line["length"] for line in run.objects] == lengths, "the cube's lengths")
        seconds.append(run.seconds)
    yield Row(
        f"{len(scrambles)} scrambles of `cube:3`",
        seconds[0],
        "twsearch with symmetry",
        sum(run.seconds for run in peers),
    )
    yield Row("the same from .tws", seconds[1], "the catalogue's", seconds[0])


def hanoi(bench: Bench) -> Iterator[Row]:
    run = bench.fewest("solve", "hanoi:15,pegs=4", "--json")
    expect(run.objects[0]["length"] == 129, "hanoi")
    yield Row("`solve hanoi:15,pegs=4`", run.seconds, note=f"{run.megabytes:.0f} MB")
