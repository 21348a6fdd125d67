"""Whole spaces, against `twsearch -g` and PSVN's compiler."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from .rewriting import as_toml, as_tws, sources
from .timing import Bench, Row, as_lines, expect, in_turns, memory

_LADDER = [(site, site + 1) for site in (1, 2, 3, 4, 6, 7, 8, 9)] + [(site, site + 5) for site in range(1, 6)]


def spaces(bench: Bench) -> dict[str, list[str]]:
    """Each with the moves that a `.tws` file lists."""
    bench.file("ladder", as_lines(f"{one} {other}" for one, other in _LADDER))
    every_move = ["pancake:11", "burnt-pancake:8", "topspin:11", f"token-swap:{bench.folder / 'ladder'}"]
    return {name: list(sources(name)) for name in every_move} | {
        "lrx:11": ["L", "X"],
        "cube:corners": list("URFDLB"),
    }


def maps(bench: Bench) -> Iterator[Row]:
    for name, moves in spaces(bench).items():
        tws, is_quarter = bench.file("space.tws", as_tws(name, moves)), name.startswith("lrx")
        files = {"`.tws`": [tws, *["--metric", "quarter"] * is_quarter]}
        if not name.startswith(("cube", "burnt")):  # cycles of sites cannot turn a piece
            files["TOML"] = [bench.file("space.toml", as_toml(name))]
        peer, own, *from_files = in_turns(
            partial(bench.once, [bench.path("twsearch"), "-g", "-t", 2, *["-q"] * is_quarter, tws]),
            *(
                partial(bench.cold, "explore", *arguments, "--json")
                for arguments in ([name], *files.values())
            ),
        )
        layers = [int(count) for count in re.findall(r"Dist \d+ cnt ([1-9]\d*)", peer.output)]
        expect(all(run.objects[0]["layers"] == layers for run in (own, *from_files)), name)
        notes = [f"from {kind}: {run.seconds:.2f} s" for kind, run in zip(files, from_files, strict=True)]
        work = f"`explore {name.replace(f'{bench.folder}/', '')}`, {sum(layers):,} positions"
        yield Row(work, own, "`twsearch -g`", peer, "; ".join([*notes, memory(own, peer)]))


def hanoi(bench: Bench) -> Iterator[Row]:
    peer, own, from_file = in_turns(
        partial(bench.once, [bench.path("psvn_hanoi")]),
        partial(bench.cold, "explore", "hanoi:12,pegs=4", "--json"),
        partial(bench.cold, "explore", bench.path("hanoi_psvn_file"), "--json"),
    )
    layers = [int(count) for count in re.findall(r"(\d+) states at distance", peer.output)]
    expect(own.objects[0]["layers"] == from_file.objects[0]["layers"] == layers, "hanoi")
    note = f"from PSVN: {from_file.seconds:.2f} s; {memory(own, peer)}"
    yield Row(
        f"`explore hanoi:12,pegs=4`, {sum(layers):,} positions",
        own,
        "PSVN's `distSummary`, one core",
        peer,
        note,
    )
