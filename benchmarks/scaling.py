"""Each kind of job at one size and at ten times that. Time and memory should grow no faster than the job."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from .timing import FEWEST, Bench, Row, expect, in_turns, memory


def _maze(bench: Bench, rows: int) -> list[Any]:
    """One corridor, 120 cells wide, that winds down so many rows."""
    walls = ["#" * 119 + ".", "." + "#" * 119]
    cells = "/".join("." * 120 if row % 2 == 0 else walls[row // 2 % 2] for row in range(rows))
    rules = f'[board]\ngrid = [{rows}, 120]\n[moves]\nstep = "o . -> . o"\n'
    return [bench.file(f"maze{rows}.toml", f'start = "o{cells[1:]}"\ngoal = "{cells[:-1]}o"\n{rules}')]


def _edge_list(bench: Bench, sites: int) -> list[Any]:
    """A path, one swap from solved."""
    edges = bench.file(f"path{sites}", "".join(f"{site} {site + 1}\n" for site in range(1, sites)))
    return [f"token-swap:{edges}", " ".join(map(str, [2, 1, *range(3, sites + 1)]))]


def _batch(bench: Bench, lines: int) -> list[Any]:
    chance = random.Random(0)
    stacks = "".join("".join(chance.sample("123456789", 9)) + "\n" for _ in range(lines))
    return ["pancake:9", "--batch", bench.file(f"stacks{lines}", stacks)]


def _long_solution(bench: Bench, moves: int) -> list[Any]:
    """A count to so many, on an odometer of four digits in base 20."""
    lines = ["4", "20 20 20 20"]
    for place in range(4):
        for digit in range(19):
            left, right = (
                ["-"] * (3 - place) + [digit] + [19] * place,
                ["-"] * (3 - place) + [digit + 1] + [0] * place,
            )
            lines.append(" ".join(map(str, [*left, "=>", *right, "LABEL up"])))
    goal = " ".join(str(moves // 20**place % 20) for place in (3, 2, 1, 0))
    return [bench.file("odometer.psvn", "\n".join(lines)), "0 0 0 0", "--goal", goal]


_JOBS: dict[str, tuple[Callable[[Bench, int], list[Any]], int, int]] = {
    "a maze of {} rows of 120": (_maze, 13, 129),
    "an edge list of {} sites": (_edge_list, 400, 4_000),
    "a batch of {} lines": (_batch, 50_000, 500_000),
    "a solution of {} moves": (_long_solution, 15_000, 150_000),
}


def scaling(bench: Bench) -> Iterator[Row]:
    for name, (arguments, *sizes) in _JOBS.items():
        small, large = in_turns(
            *(partial(bench.once, [*FEWEST, "solve", *arguments(bench, size)]) for size in sizes)
        )
        expect(small.output.startswith("solved") and large.output.startswith("solved"), name)
        scaled = small.taking(10 * small.seconds)
        yield Row(
            name.format(f"{sizes[1]:,}"),
            large,
            "fewest on a tenth of it, scaled",
            scaled,
            memory(large, small),
        )
