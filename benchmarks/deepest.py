"""The deepest positions, against programs that were written for them. Each side runs once, on two threads."""

from __future__ import annotations

import random
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import fewest

from .timing import FEWEST, Bench, Row, Run, expect

_OPTIONS = ["--any", "--threads", 2, "--json"]
_BLANK_FIRST = " ".join(map(str, range(25)))
_TWISTY = {"pyraminx_crystal": 10, "master_skewb": 15}  # moves in the scramble


def _lengths_and_rests(path: str | None) -> tuple[list[int], list[str]]:
    rows = [line.split(maxsplit=1) for line in Path(path or "").read_text().splitlines()]
    return [int(length) for length, _ in rows], [rest for _, rest in rows]


def _lines(texts: list[str]) -> str:
    return "".join(f"{text}\n" for text in texts)


def _expect_solutions(run: Run, name: str, starts: list[str], lengths: list[int], **goal: Any) -> None:
    puzzle = fewest.load(name)
    expect([line["length"] for line in run.objects] == lengths, f"the lengths of {name}")
    for start, line in zip(starts, run.objects, strict=True):
        expect(fewest.check(puzzle, start, line["moves"], **goal), f"a solution of {name}")


def _scrambled(name: str, scrambles: list[str]) -> list[str]:
    puzzle = fewest.load(name)
    return [str(fewest.check(puzzle, scramble=each).path[0]) for each in scrambles]


def _solve_cubes(bench: Bench, name: str, scrambles: list[str], lengths: list[int]) -> Run:
    starts = _scrambled(name, scrambles)
    batch = bench.file("cubes", _lines(starts))
    run = bench.once([*FEWEST, "solve", name, "--batch", batch, "--memory", "2G", *_OPTIONS])
    _expect_solutions(run, name, starts, lengths)
    return run


def _vcube(bench: Bench, scrambles: list[str]) -> tuple[Run, list[int]]:
    """It builds its tables beside itself, unless they are there, so a copy runs."""
    command = [
        shutil.copy(bench.paths["vcube"] or "", bench.folder),
        "--coord=304",
        "--workers",
        2,
        "--ordered",
    ]
    run = bench.once(command, bench.file("scrambles", _lines(scrambles)))
    return run, [int(length) for length in re.findall(r"^\d+ [\d.]+ (\d+) ", run.output, re.MULTILINE)]


def deep_cubes(bench: Bench) -> Iterator[Row]:
    lengths, scrambles = _lengths_and_rests(bench.paths["deep_cubes"])
    peer_build, _ = _vcube(bench, [])
    peer, peer_lengths = _vcube(bench, scrambles)
    expect(peer_lengths == lengths, "vcube's lengths")

    for name in (bench.paths["cube_tws"] or "", "cube:3"):
        bench.forget_tables()
        cold, warm = (_solve_cubes(bench, name, scrambles, lengths) for _ in range(2))
        work = f"{len(lengths)} deep cubes from {'the catalogue' if name == 'cube:3' else '.tws'}"
        yield Row(f"{work}, tables cached", warm.seconds, "vcube", peer.seconds, f"{warm.megabytes:.0f} MB")
        building = cold.cpu_seconds - warm.cpu_seconds
        yield Row("building those tables, CPU time", building, "vcube", peer_build.cpu_seconds)

    scramble = _scramble("cube:3", 300)  # vcube reads up to 1,024 characters
    peer, peer_lengths = _vcube(bench, [scramble])
    run = _solve_cubes(bench, "cube:3", [scramble], peer_lengths)
    yield Row("a random cube, tables cached", run.seconds, "vcube", peer.seconds, f"{peer_lengths[0]} moves")


def twenty_four(bench: Bench) -> Iterator[Row]:
    lengths, boards = (each[:4] for each in _lengths_and_rests(bench.paths["korf_24"]))
    batch = bench.file("boards", _lines(boards))
    run = bench.cold(
        "solve", "tiles:5x5", "--batch", batch, "--goal", _BLANK_FIRST, "--memory", "4G", *_OPTIONS
    )
    _expect_solutions(run, "tiles:5x5", boards, lengths, goal=_BLANK_FIRST)

    with_commas = bench.file("boards", _lines([",".join(board.split()) for board in boards]))
    peer = bench.once([bench.paths["parsearch"], "-j", 2, bench.paths["parsearch_split"], with_commas])
    expect(sorted(int(line.split()[1]) for line in peer.output.splitlines()) == sorted(lengths), "24puzzle")
    yield Row("four 24-puzzles", run.seconds, "24puzzle, 6-6-6-6", peer.seconds, f"{run.megabytes:.0f} MB")


def _scramble(name: str, length: int) -> str:
    """A seeded walk that never turns one layer twice running."""
    puzzle, chance, moves = fewest.load(name), random.Random(0), [" "]
    names = [step.name for step in puzzle.neighbors(_scrambled(name, [""])[0])]
    while len(moves) <= length:
        if (move := chance.choice(names)).rstrip("2'") != moves[-1].rstrip("2'"):
            moves.append(move)
    return " ".join(moves[1:])


def twisty(bench: Bench) -> Iterator[Row]:
    for name, length in _TWISTY.items():
        tws = str(Path(bench.paths["symmetric_tws"] or "") / f"{name}.tws")
        scramble = _scramble(tws, length)
        run = bench.cold("solve", tws, "--scramble", scramble, "--memory", "2G", *_OPTIONS)
        peer = bench.once(
            [bench.paths["twsearch"], "-t", 2, "-M", 2048, "--nowrite", "--scramblealg", scramble, tws]
        )
        (found,) = map(int, re.findall(r"Found \d+ solutions? max depth (\d+)", peer.output))
        _expect_solutions(run, tws, _scrambled(tws, [scramble]), [found])
        yield Row(f"a {name}, {found} moves", run.seconds, "twsearch with symmetry", peer.seconds)
