"""Deep positions of twisty puzzles, read from `.tws` files. Each side has two threads."""

from __future__ import annotations

import random
import re
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import fewest

from .checking import expect_solutions, lengths_and_rests
from .timing import FEWEST, Bench, Row, Run, altogether, as_lines, expect, in_turns, memory

_OPTIONS = ["--memory", "2G", "--any", "--threads", 2, "--json"]
_TWISTY = {"pyraminx_crystal": 10, "master_skewb": 15}  # moves in the scramble


def _scrambled(name: str | Path, scrambles: list[str]) -> list[str]:
    puzzle = fewest.load(name)
    return [str(fewest.check(puzzle, scramble=each).path[0]) for each in scrambles]


def _scramble(name: str | Path, length: int) -> str:
    """A seeded walk that never turns one layer twice running."""
    puzzle, chance, moves = fewest.load(name), random.Random(0), [" "]
    names = [step.name for step in puzzle.neighbors(_scrambled(name, [""])[0])]
    while len(moves) <= length:
        if (move := chance.choice(names)).rstrip("2'") != moves[-1].rstrip("2'"):
            moves.append(move)
    return " ".join(moves[1:])


def _by_fewest(bench: Bench, scrambles: list[str]) -> Run:
    batch = bench.file("cubes", as_lines(_scrambled(bench.path("cube_tws"), scrambles)))
    return bench.once([*FEWEST, "solve", bench.path("cube_tws"), "--batch", batch, *_OPTIONS])


def _by_vcube(bench: Bench, scrambles: list[str]) -> Run:
    """It builds its tables beside itself, unless they are there, so a copy runs."""
    (bench.folder / "vcube").mkdir(exist_ok=True)
    program = shutil.copy(bench.path("vcube"), bench.folder / "vcube")
    return bench.once(
        [program, "--coord=304", "--workers", 2, "--ordered"], bench.file("scrambles", as_lines(scrambles))
    )


def deep_cubes(bench: Bench) -> Iterator[Row]:
    lengths, scrambles = lengths_and_rests(bench.path("deep_cubes"))

    def row(work: str, own: Run, peer: Run, scrambles: list[str]) -> Row:
        found = [int(length) for length in re.findall(r"^\d+ [\d.]+ (\d+) ", peer.output, re.MULTILINE)]
        expect_solutions(own, bench.path("cube_tws"), _scrambled(bench.path("cube_tws"), scrambles), found)
        return Row(work.format(*sorted(set(found))), own, "vcube", peer, memory(own, peer))

    def anew_by_fewest() -> Run:
        bench.forget_tables()
        return _by_fewest(bench, scrambles)

    def anew_by_vcube() -> Run:
        shutil.rmtree(bench.folder / "vcube", ignore_errors=True)
        return _by_vcube(bench, scrambles)

    own, peer = in_turns(anew_by_fewest, anew_by_vcube)
    expect([line["length"] for line in own.objects] == lengths, "the published lengths")
    yield row("ten cubes of {} and {} moves, tables included", own, peer, scrambles)

    random_cube = [_scramble("cube:3", 300)]  # vcube reads up to 1,024 characters
    for work, cubes in (
        ("the same, tables cached", scrambles),
        ("a random cube of {} moves, tables cached", random_cube),
    ):
        own, peer = in_turns(partial(_by_fewest, bench, cubes), partial(_by_vcube, bench, cubes))
        yield row(work, own, peer, cubes)

    def one_at_a_time() -> Run:
        return altogether([_by_fewest(bench, [each]) for each in scrambles])

    bench.forget_tables()
    one_at_a_time()
    own, peer = in_turns(one_at_a_time, partial(_by_vcube, bench, scrambles))
    yield row("the ten, a process for each, after the same once before", own, peer, scrambles)


def twisty(bench: Bench) -> Iterator[Row]:
    for name, length in _TWISTY.items():
        tws = bench.path("symmetric_tws") / f"{name}.tws"
        scramble = _scramble(tws, length)
        own, peer = in_turns(
            partial(bench.cold, "solve", tws, "--scramble", scramble, *_OPTIONS),
            partial(
                bench.once,
                [bench.path("twsearch"), "-t", 2, "-M", 2048, "--nowrite", "--scramblealg", scramble, tws],
            ),
        )
        (found,) = map(int, re.findall(r"Found \d+ solutions? max depth (\d+)", peer.output))
        expect_solutions(own, tws, _scrambled(tws, [scramble]), [found])
        yield Row(
            f"a {name.replace('_', ' ')}, {found} moves",
            own,
            "twsearch with symmetry",
            peer,
            memory(own, peer),
        )
