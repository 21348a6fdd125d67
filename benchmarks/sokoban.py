"""Sokoban from a TOML file, against a program that was written for it."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator
from functools import partial

import fewest

from .timing import EXAMPLES, Bench, Row, Run, altogether, expect, in_turns

_RULES = EXAMPLES / "sokoban.toml"
_SECONDS_A_LEVEL = 20


def sokoban(bench: Bench) -> Iterator[Row]:
    blocks = bench.path("microban").read_text().split("\n\n")
    levels = [block + "\n" for block in blocks if block.lstrip().startswith("#")]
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


def _by_fewest(bench: Bench, levels: list[str]) -> Run:
    pack = bench.file("levels.xsb", "\n".join(levels))
    options = ["--timeout-each", _SECONDS_A_LEVEL, "--metric", "pushes", "--any", "--json"]
    run = bench.cold("solve", _RULES, "--levels", pack, *options, may_give_up=True)
    puzzle = fewest.load(_RULES)
    for level, answer in zip(levels, run.objects, strict=True):
        expect(answer["status"] != "solved" or fewest.check(puzzle, level, answer["moves"]), "a solution")
    return run
