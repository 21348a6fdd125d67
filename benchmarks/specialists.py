"""Puzzles against programs that were written for each alone."""

from __future__ import annotations

import json
import random
import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .checking import expect_solutions
from .rewriting import as_toml, atomix_as_toml
from .timing import EXAMPLES, Bench, Row, altogether, as_lines, expect, in_turns, memory, within_limit

SCRIPT = Path(__file__).with_name("user_specialists.py")
LARGEST_CLUSTER = "BB.C...D.CEE.DAAFGH.IIFGH.JKK.LLJ..."  # from Michael Fogleman's Rush Hour database
_SECONDS = 10  # for each level of a set
_PEG_SOLUTIONS = 40_861_647_040_079_968


def rush_hour(bench: Bench) -> Iterator[Row]:
    own, peer = in_turns(
        partial(bench.cold, "explore", "rush-hour", LARGEST_CLUSTER, "--json"),
        partial(bench.once, [bench.path("rush"), LARGEST_CLUSTER]),
    )
    expect(own.objects[0]["states"] == int(peer.output), "rush-hour")
    yield Row(f"`explore rush-hour`, {int(peer.output):,} positions", own, "fogleman/rush, one core", peer)


def klotski(bench: Bench) -> Iterator[Row]:
    layouts = json.loads(bench.path("klotski_layouts").read_text())
    boards = bench.file("boards", as_lines("/".join(layout["rows"]) for layout in layouts))
    own, peer = in_turns(
        partial(bench.cold, "solve", "klotski", "--batch", boards, "--any", "--json"),
        partial(bench.once, [bench.path("klotski")], boards),
    )
    expect([line["length"] for line in own.objects] == list(map(int, peer.output.split())), "klotski")
    yield Row(f"{len(layouts)} Klotski layouts", own, "dnomd343/klotski, one core", peer)


def peg_solitaire(bench: Bench) -> Iterator[Row]:
    logging_to_stdout = ["sh", "-c", '"$0" -t 2 unique-paths 2>&1', bench.path("peg")]
    own, peer = in_turns(
        partial(bench.cold, "solve", "peg:english", "--count", "--json"),
        partial(bench.once, logging_to_stdout),
    )
    expect(
        own.objects[0]["solutions"] == _PEG_SOLUTIONS and str(_PEG_SOLUTIONS) in peer.output, "peg:english"
    )
    yield Row("`solve peg:english --count`", own, "feschber/peg-solitaire", peer, memory(own, peer))


def ricochet(bench: Bench) -> Iterator[Row]:
    file = EXAMPLES / "ricochet-25.toml"
    own, peer = in_turns(
        partial(bench.cold, "solve", file, "--any", "--json"),
        partial(bench.once, [sys.executable, SCRIPT, "ricochet", file, bench.path("ricochet")]),
    )
    expect(own.objects[0]["length"] == int(peer.output), "Ricochet Robots")
    yield Row("`solve ricochet-25.toml`", own, "fogleman/Ricochet, one core", peer, memory(own, peer))


def atomix(bench: Bench) -> Iterator[Row]:
    level = bench.path("atomix_level")
    own, peer = in_turns(
        partial(
            bench.cold,
            "solve",
            bench.file("atomix.toml", atomix_as_toml(level.read_text())),
            "--any",
            "--json",
        ),
        partial(bench.once, [bench.path("atomixer"), level]),
    )
    length = own.objects[0]["length"]
    expect(f"Solution in {length} moves" in peer.output, "Atomix")
    yield Row(f"Atomix, `{level.name}`, {length} moves", own, "atomixer, one core", peer, memory(own, peer))


def atomix_levels(bench: Bench) -> Iterator[Row]:
    """Those of two sets whose length atomixer's authors have proved."""
    folder = bench.path("atomixer_checkout")
    proved = re.findall(r"^((?:atomix|kai)_\d+).*[ |]= ?(\d+)", (folder / "stats").read_text(), re.MULTILINE)
    runs, unsolved = [], []
    for name, length in proved:
        file = bench.file("atomix.toml", atomix_as_toml((folder / "levels" / name).read_text("latin-1")))
        runs.append(bench.cold("solve", file, "--any", "--json", "--timeout", _SECONDS, may_give_up=True))
        (answer,) = runs[-1].objects
        expect(answer["status"] == "out_of_budget" or answer.get("length") == int(length), name)
        unsolved += [name] * (answer["status"] != "solved")
    yield within_limit(f"{len(proved)} Atomix levels", altogether(runs), len(proved), _SECONDS, unsolved)


def pancakes(bench: Bench) -> Iterator[Row]:
    rng = random.Random(1)
    stacks = [rng.sample(range(1, 51), 50) for _ in range(20)]
    starts = [" ".join(map(str, stack)) for stack in stacks]
    from_zero = [as_lines([50, *(cake - 1 for cake in stack)]) for stack in stacks]
    file, command = bench.file("pancakes.toml", as_toml("pancake:50")), [bench.path("pancakes"), "idastar"]
    own, peer = in_turns(
        partial(
            bench.cold, "solve", file, "--batch", bench.file("stacks", as_lines(starts)), "--any", "--json"
        ),
        lambda: altogether([bench.once(command, bench.file("stack", text)) for text in from_zero]),
    )
    expect_solutions(own, file, starts, list(map(int, re.findall(r'"final sol cost"\s+"(\d+)', peer.output))))
    yield Row("20 stacks of 50 pancakes, from TOML", own, "eaburns/search, one core", peer)


def lights_out(bench: Bench) -> Iterator[Row]:
    for side in 5, 19:
        own, peer = in_turns(
            partial(bench.cold, "solve", f"lights-out:{side}x{side}", "1" * side**2, "--any", "--json"),
            partial(bench.once, [sys.executable, SCRIPT, "lights-out", side]),
        )
        expect(own.objects[0]["length"] == int(peer.output), "Lights Out")
        yield Row(f"`solve lights-out:{side}x{side}`, all lit", own, "elimination in Python, one core", peer)
