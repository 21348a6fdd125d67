"""Sliding tiles, with the building of tables included."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from functools import partial
from typing import Any

from .checking import expect_solutions, lengths_and_rests
from .timing import Bench, Row, Run, as_lines, expect, in_turns, memory

_BLANK_FIRST = " ".join(map(str, range(16)))
_FIFTEEN = f"""goal = "{_BLANK_FIRST}"
[board]
grid = [4, 4]
[moves]
slide = "$tile 0 -> 0 $tile"
"""
_HEAVY_START = "5 2 10 3 9 0 11 4 1 8 6 15 13 7 12 14"


def _korf(bench: Bench) -> tuple[list[str], list[int]]:
    rows = [line.split() for line in bench.path("korf").read_text().splitlines()]
    return [" ".join(row[1:17]) for row in rows], [int(row[17]) for row in rows]


def korf_commands(bench: Bench) -> list[list[Any]]:
    """For the catalogue's puzzle, and for the same in TOML."""
    batch = bench.file("korf.in", as_lines(_korf(bench)[0]))
    options = ["--batch", batch, "--goal", _BLANK_FIRST, "--memory", "2G", "--json"]
    return [["solve", puzzle, *options] for puzzle in ("tiles:4x4", bench.file("fifteen.toml", _FIFTEEN))]


def _fifteen_by_the_peer(bench: Bench, boards: list[str]) -> Run:
    """Its goal has the blank last, so each board is turned half round and renumbered."""
    turned = [" ".join(str(-int(tile) % 16) for tile in board.split()[::-1]) for board in boards]
    shutil.rmtree(bench.folder / "databases", ignore_errors=True)  # where it keeps its tables
    (bench.folder / "databases").mkdir()
    database = bench.file("databases/663", bench.path("fifteen_database").read_text())
    batch = bench.file("korf.peer", as_lines([f"4 4 {len(boards)}", *turned]))
    return bench.once([bench.path("fifteen"), "-d", database, "-b", batch])


def fifteen(bench: Bench) -> Iterator[Row]:
    (boards, lengths), commands = _korf(bench), korf_commands(bench)
    peer, own, from_file = in_turns(
        partial(_fifteen_by_the_peer, bench, boards), *(partial(bench.cold, *command) for command in commands)
    )
    for (_, puzzle, *_), run in zip(commands, (own, from_file), strict=True):
        expect_solutions(run, puzzle, boards, lengths, goal=_BLANK_FIRST)
    note = f"from TOML: {from_file.seconds:.2f} s; {memory(own, peer)}"
    yield Row("Korf's 100 on `tiles:4x4`", own, "15puzzle, one core", peer, note)


def twenty_four(bench: Bench) -> Iterator[Row]:
    all_lengths, all_boards = lengths_and_rests(bench.path("korf_24"))
    lengths, boards, goal = all_lengths[:4], all_boards[:4], " ".join(map(str, range(25)))
    batch = bench.file("boards", as_lines(boards))
    with_commas = bench.file("boards.peer", as_lines(",".join(board.split()) for board in boards))
    options = ["--goal", goal, "--memory", "4G", "--any", "--threads", 2, "--json"]
    own, peer = in_turns(
        partial(bench.cold, "solve", "tiles:5x5", "--batch", batch, *options),
        partial(bench.once, [bench.path("parsearch"), "-j", 2, bench.path("parsearch_split"), with_commas]),
    )
    expect_solutions(own, "tiles:5x5", boards, lengths, goal=goal)
    expect(sorted(int(line.split()[1]) for line in peer.output.splitlines()) == sorted(lengths), "24puzzle")
    yield Row("four 24-puzzles", own, "24puzzle", peer, memory(own, peer))


def heavy_tiles(bench: Bench) -> Iterator[Row]:
    def command(name: str, costs: list[int]) -> list[Any]:
        goal = " ".join(map(str, [*range(1, 16), 0]))
        moves = [f't{n} = {{ rule = "{n} 0 -> 0 {n}", cost = {cost} }}' for n, cost in enumerate(costs, 1)]
        text = "\n".join([f'goal = "{goal}"', "[board]", "grid = [4, 4]", "[moves]", *moves])
        return ["solve", bench.file(name, text), _HEAVY_START, "--any", "--json"]

    heavy, equal = in_turns(
        partial(bench.cold, *command("heavy.toml", list(range(1, 16)))),
        partial(bench.cold, *command("equal.toml", [1] * 15)),
    )
    yield Row("a fifteen puzzle whose tiles cost their number", heavy, "fewest, with equal costs", equal)
