"""Sokoban from a TOML file, against a program that was written for it."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product

import fewest

from .timing import EXAMPLES, Bench, Row, Run, altogether, expect, in_turns, within_limit

_RULES = EXAMPLES / "sokoban.toml"
_SECONDS_A_LEVEL = 20
_PUSHES = ("--metric", "pushes", "--any")


def _microban(bench: Bench) -> list[str]:
    blocks = bench.path("microban").read_text().split("\n\n")
    return [block + "\n" for block in blocks if block.lstrip().startswith("#")]


def microban(bench: Bench) -> Iterator[Row]:
    levels = _microban(bench)
    for metric, is_any in product(["pushes", "moves"], [True, False]):
        run = _by_fewest(bench, levels, _SECONDS_A_LEVEL, ["--metric", metric, *["--any"] * is_any])
        work = f"Microban, fewest {metric}, {'any' if is_any else 'the first'} solution"
        yield within_limit(work, run, len(levels), _SECONDS_A_LEVEL, _unsolved(run))


def boxxle(bench: Bench) -> Iterator[Row]:
    levels, seconds = _numbered(bench, "boxxle1", 40), 10
    run = _by_fewest(bench, levels, seconds)
    for number, answer in enumerate(run.objects, 1):
        published = bench.path("sokoban_checkout") / f"solutions/pushes/boxxle1/{number}.txt"
        if published.exists():
            expect(f"Pushes: {answer.get('cost')}\n" in published.read_text(), f"Boxxle {number}")
    yield within_limit("the first 40 of Boxxle 1, fewest pushes", run, len(levels), seconds, _unsolved(run))


def original_sokoban(bench: Bench) -> Iterator[Row]:
    """Most take their whole minute, so each has one core, and all cores are busy."""
    levels, seconds = _numbered(bench, "original-and-extra", 50), 60

    def solve(number: int) -> Run:
        own = bench.apart(str(number))
        return _by_fewest(own, [levels[number]], seconds, [*_PUSHES, "--threads", "1", "--memory", "8G"])

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        run = altogether(list(pool.map(solve, range(len(levels)))))
    work = "the original 50 Sokoban levels, fewest pushes, one core"
    row = within_limit(work, run, len(levels), seconds, [])
    costs = [f"{n}: {each['cost']}" for n, each in enumerate(run.objects, 1) if each["status"] == "solved"]
    yield row._replace(note=f"{len(costs)} solved, by level and pushes: {', '.join(costs)}")


def _numbered(bench: Bench, name: str, count: int) -> list[str]:
    folder = bench.path("sokoban_checkout") / "levels" / name
    return [(folder / f"{number}.txt").read_text() for number in range(1, count + 1)]


def _unsolved(run: Run) -> list[str]:
    return [str(number) for number, answer in enumerate(run.objects, 1) if answer["status"] != "solved"]


def sokoban(bench: Bench) -> Iterator[Row]:
    levels = _microban(bench)
    shared = [level for level in levels if _is_solved_by_the_peer(bench, level)]
    own, peer = in_turns(partial(_by_fewest, bench, shared), partial(_by_the_peer, bench, shared))
    pushes = [int(count) for count in re.findall(r"^Pushes: (\d+)", peer.output, re.MULTILINE)]
    expect([answer.get("cost") for answer in own.objects] == pushes, "the fewest pushes")
    others = _by_fewest(bench, [level for level in levels if level not in shared])
    solved = len(shared) + sum(answer["status"] == "solved" for answer in others.objects)
    work = f"Microban, fewest pushes: the {len(shared)} levels that the other solves"
    yield Row(work, own, "sokoban-solver, one core", peer, f"fewest solves {solved} of {len(levels)}")


def _command(bench: Bench, level: str) -> list[str]:
    return [str(bench.path("sokoban")), "-p", str(bench.file("level.xsb", level))]


def _is_solved_by_the_peer(bench: Bench, level: str) -> bool:
    try:
        subprocess.check_output(_command(bench, level), timeout=_SECONDS_A_LEVEL)
    except subprocess.TimeoutExpired:
        return False
    return True


def _by_the_peer(bench: Bench, levels: list[str]) -> Run:
    return altogether([bench.once(_command(bench, level)) for level in levels])


def _by_fewest(
    bench: Bench, levels: list[str], seconds: int = _SECONDS_A_LEVEL, options: Sequence[str] = _PUSHES
) -> Run:
    pack = bench.file("levels.xsb", "\n".join(levels))
    options = [*options, "--timeout-each", str(seconds), "--json"]
    run = bench.cold("solve", _RULES, "--levels", pack, *options, may_give_up=True)
    puzzle = fewest.load(_RULES)
    for level, answer in zip(levels, run.objects, strict=True):
        expect(answer["status"] != "solved" or fewest.check(puzzle, level, answer["moves"]), "a solution")
    return run
