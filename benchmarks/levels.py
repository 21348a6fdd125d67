"""Packs of small levels, and the generator's records."""

from __future__ import annotations

import compileall
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import median

from .timing import EXAMPLES, Bench, Row, Run, altogether, as_lines, expect, in_turns, memory

_VEXED = [
    "--place=a=2..3",
    "--place=b=2..3",
    "--place=c=2",
    "--place=#=6..12",
    "--distance=5..30",
    "--seed=1",
]
_ROOM = "/".join(["#" * 8, *["#??????#"] * 6, "#" * 8])
_BEST_ON_ICE = {3: 11, 4: 13, 5: 16, 6: 17, 7: 19, 8: 20}  # by walls, as twanvl/ice-sliding-puzzle proves


def boxoban(bench: Bench) -> Iterator[Row]:
    pack = bench.path("boxoban")
    levels = [block.partition("\n")[2] + "\n" for block in pack.read_text().strip().split("\n\n")]
    files = [bench.file(f"{number}.xsb", level) for number, level in enumerate(levels)]
    own, peer = in_turns(
        partial(bench.cold, "solve", EXAMPLES / "sokoban.toml", "--levels", pack, "--any"),
        lambda: altogether([bench.once([bench.path("sokoban"), "-m", file]) for file in files]),
    )
    expect(
        _lengths(own) == list(map(int, re.findall(r"^Moves: (\d+)", peer.output, re.MULTILINE))), "Boxoban"
    )
    yield Row(f"{len(levels):,} Boxoban levels, fewest moves", own, "sokoban-solver, one core", peer)


def random_klotski(bench: Bench) -> Iterator[Row]:
    layouts = [line.split()[-1] for line in bench.path("random_klotski").read_text().splitlines()]
    boards = bench.file("boards", as_lines(layouts))
    own, peer = in_turns(
        partial(bench.cold, "solve", "klotski", "--batch", boards, "--any"),
        partial(bench.once, [bench.path("klotski")], boards),
    )
    expect(_lengths(own) == list(map(int, peer.output.split())), "random Klotski")
    yield Row(f"{len(layouts):,} random Klotski layouts", own, "dnomd343/klotski, one core", peer)


def vexed_pack(bench: Bench) -> Iterator[Row]:
    rules, earlier = EXAMPLES / "vexed.toml", replace(bench, source=bench.path("release") / "src")
    compileall.compile_dir(bench.path("release") / "src", quiet=1)
    made = bench.cold("generate", rules, "/".join(["??????"] * 5), *_VEXED, "--count=1000")
    arguments = ["solve", rules, "--levels", bench.file("vexed.txt", made.output), "--any"]
    own, then = in_turns(partial(bench.cold, *arguments), partial(earlier.cold, *arguments))
    expect(_lengths(own) == _lengths(then) == list(map(int, re.findall(r"Par: (\d+)", made.output))), "Vexed")
    yield Row("1,000 generated Vexed levels", own, "the release", then, f"making them: {made.seconds:.1f} s")


def longest_room(bench: Bench) -> Iterator[Row]:
    pieces = ["--place=$=3", "--place=.=3", "--place=@=1", "--place=#=0..20", "--timeout=60", "--json"]
    own, peer = list[Run](), list[Run]()
    for seed in (1, 2, 3):
        own.append(bench.cold("generate", EXAMPLES / "sokoban.toml", _ROOM, *pieces, "--seed", seed))
        peer.append(bench.once([bench.path("small_sokoban"), "generate", 3, 60, seed]))
    ours, theirs = [run.objects[0]["distance"] for run in own], [int(run.output.split()[1]) for run in peer]
    note = f"{median(ours)} moves of {ours} against {median(theirs)} of {theirs}; {memory(own[0], peer[0])}"
    yield Row("the longest 6 by 6 room with three boxes", own[0], "annealing in C++, one core", peer[0], note)


def longest_on_ice(bench: Bench) -> Iterator[Row]:
    command = [
        "generate",
        EXAMPLES / "ice-through.toml",
        "/".join(["?" * 7] * 6),
        "--place=P=1",
        "--place=E=1",
    ]
    runs = [bench.cold(*command, f"--place=#={walls}", "--timeout=30", "--json") for walls in _BEST_ON_ICE]
    found, best = [run.objects[0]["distance"] for run in runs], list(_BEST_ON_ICE.values())
    expect(all(own <= proved for own, proved in zip(found, best, strict=True)), "the longest on ice")
    yield Row(
        "the longest on ice, 3 to 8 walls", runs[0], "the proved best", runs[0], f"{found} against {best}"
    )


def _lengths(run: Run) -> list[int]:
    """-1 where there is no solution."""
    matches = (re.search(r"solved in ([\d,]+) move", line) for line in run.output.splitlines())
    return [int(match[1].replace(",", "")) if match else -1 for match in matches]
