"""Derived bounds against programs that were written for one puzzle."""

from __future__ import annotations

import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import fewest

from .rewriting import as_toml
from .timing import EXAMPLES, Bench, Row, expect, in_turns

SCRIPT = Path(__file__).with_name("user_specialists.py")
SECONDS_A_LEVEL = 20
HEAVY_START = "5 2 10 3 9 0 11 4 1 8 6 15 13 7 12 14"


def sokoban(bench: Bench) -> Iterator[Row]:
    pack = Path(bench.paths["microban"] or "").read_text()
    levels = [block + "\n" for block in pack.split("\n\n") if block.lstrip().startswith("#")]
    for metric in ("pushes", "moves"):
        peers = {level: found for level in levels if (found := _by_the_peer(bench, level, metric))}
        seconds, shared = _by_fewest(bench, list(peers), metric)
        for (cost, _), answer in zip(peers.values(), shared, strict=True):
            expect(answer.get("cost") in (cost, None), f"fewest {metric}")
        _, others = _by_fewest(bench, [level for level in levels if level not in peers], metric)
        solved = sum(answer["status"] == "solved" for answer in shared + others)
        yield Row(
            f"Microban, fewest {metric}: the {len(peers)} levels that the other solves",
            seconds,
            "sokoban-solver",
            sum(peer_seconds for _, peer_seconds in peers.values()),
            f"fewest solves {solved} of {len(levels)}",
        )


def _by_the_peer(bench: Bench, level: str, metric: str) -> tuple[int, float] | None:
    """Its cost and its time, unless the time ran out."""
    command = [str(bench.paths["sokoban"]), f"-{metric[0]}", str(bench.file("level.xsb", level))]
    began = time.perf_counter()
    try:
        output = subprocess.check_output(command, text=True, timeout=SECONDS_A_LEVEL)
    except subprocess.TimeoutExpired:
        return None
    return int(re.findall(rf"{metric.title()}: (\d+)", output)[-1]), time.perf_counter() - began


def _by_fewest(bench: Bench, levels: list[str], metric: str) -> tuple[float, list[Any]]:
    if not levels:
        return 0, []
    pack = bench.file("levels.xsb", "\n".join(levels))
    options = ["--timeout-each", SECONDS_A_LEVEL, "--metric", metric, "--any", "--json"]
    run = bench.cold("solve", EXAMPLES / "sokoban.toml", "--levels", pack, *options, may_give_up=True)
    puzzle = fewest.load(EXAMPLES / "sokoban.toml")
    for level, answer in zip(levels, run.objects, strict=True):
        expect(answer["status"] != "solved" or fewest.check(puzzle, level, answer["moves"]), "a solution")
    return run.seconds, run.objects


def ricochet(bench: Bench) -> Iterator[Row]:
    file = EXAMPLES / "ricochet-25.toml"
    run, peer = in_turns(
        partial(bench.cold, "solve", file, "--any", "--json"),
        partial(bench.once, [sys.executable, SCRIPT, "ricochet", file, bench.paths["ricochet"]]),
    )
    expect(run.objects[0]["length"] == int(peer.output), "Ricochet Robots")
    note = f"{run.megabytes:.0f} MB against {peer.megabytes:.0f} MB"
    yield Row("`solve ricochet-25.toml`", run.seconds, "fogleman/Ricochet", peer.seconds, note)


def pancakes(bench: Bench) -> Iterator[Row]:
    rng = random.Random(1)
    lines = [" ".join(map(str, rng.sample(range(1, 51), 50))) + "\n" for _ in range(20)]
    stacks, file = bench.file("stacks", "".join(lines)), bench.file("pancakes.toml", as_toml("pancake:50"))
    run, peer = in_turns(
        partial(bench.cold, "solve", file, "--batch", stacks, "--any", "--json"),
        partial(bench.once, [sys.executable, SCRIPT, "pancakes", stacks]),
    )
    expect([line["length"] for line in run.objects] == list(map(int, peer.output.split())), "pancakes")
    yield Row("20 stacks of 50 pancakes, from TOML", run.seconds, "IDA* with gaps in Python", peer.seconds)


def heavy_tiles(bench: Bench) -> Iterator[Row]:
    def command(name: str, costs: list[int]) -> list[Any]:
        goal = " ".join(map(str, [*range(1, 16), 0]))
        moves = [f't{n} = {{ rule = "{n} 0 -> 0 {n}", cost = {cost} }}' for n, cost in enumerate(costs, 1)]
        text = "\n".join([f'goal = "{goal}"', "[board]", "grid = [4, 4]", "[moves]", *moves])
        return ["solve", bench.file(name, text), HEAVY_START, "--any", "--json"]

    heavy, equal = in_turns(
        partial(bench.cold, *command("heavy.toml", list(range(1, 16)))),
        partial(bench.cold, *command("equal.toml", [1] * 15)),
    )
    yield Row("a fifteen puzzle whose tiles cost their number", heavy.seconds, "equal costs", equal.seconds)
