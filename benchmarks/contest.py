"""The two contest problems, against the C++ of their write-ups."""

from __future__ import annotations

import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .timing import EXAMPLES, FEWEST, Bench, Row, Run, expect, in_turns

Pieces = list[tuple[int, int]]
_PEER_CASES = 4_000
_CONTEST_ONLY = "a path for this contest's input only"
_CELLS = [(row, column) for row in range(1, 9) for column in range(1, 9)]


def _walk(pieces: Pieces, steps: int, rng: random.Random) -> Pieces:
    pieces = list(pieces)
    while steps:
        index, (down, right) = rng.randrange(4), rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        row, column = pieces[index][0] + down, pieces[index][1] + right
        if (row, column) in pieces:
            row, column = row + down, column + right
        if 1 <= row <= 8 and 1 <= column <= 8 and (row, column) not in pieces:
            pieces[index], steps = (row, column), steps - 1
    return pieces


def solitaire_cases(count: int) -> list[tuple[Pieces, Pieces]]:
    """Random pairs alternate with random walks of up to 45 steps."""
    rng = random.Random(1)
    starts = [rng.sample(_CELLS, 4) for _ in range(count)]
    return [
        (s, _walk(s, rng.randint(1, 45), rng) if n % 2 else rng.sample(_CELLS, 4))
        for n, s in enumerate(starts)
    ]


def judge_input(bench: Bench, cases: list[tuple[Pieces, Pieces]]) -> Path:
    lines = (" ".join(f"{row} {column}" for row, column in pieces) for case in cases for pieces in case)
    return bench.file(f"judge-{len(cases)}.in", "\n".join([*lines, ""]))


def batch_input(bench: Bench, cases: list[tuple[Pieces, Pieces]]) -> Path:
    return bench.file("batch.in", "".join(f"{_board(start)} -> {_board(goal)}\n" for start, goal in cases))


def lamps_input(bench: Bench) -> Path:
    patterns = [" ".join(f"{bits:016b}") + "\n" for bits in range(1 << 16) if bits.bit_count() == 8]
    patterns += random.Random(1).choices(patterns, k=1_000_000 - len(patterns))
    return bench.file("lamps.in", "1000000\n" + "".join(patterns))


def _board(pieces: Pieces) -> str:
    return "".join("o" if cell in pieces else "." for cell in _CELLS)


def solitaire(bench: Bench) -> Iterator[Row]:
    cases = solitaire_cases(100_000)
    lines = ["--batch", batch_input(bench, cases[:20_000]), "--max-moves", 8, "--json"]
    peer, judge, batch = in_turns(
        partial(bench.once, [bench.paths["solitaire"]], judge_input(bench, cases[:_PEER_CASES])),
        partial(bench.cold, "judge", "solitaire", stdin=judge_input(bench, cases)),
        partial(bench.cold, "solve", EXAMPLES / "solitaire.toml", *lines),
    )
    per_case, verdicts = peer.seconds / _PEER_CASES, judge.output.split()
    expect(verdicts[:_PEER_CASES] == peer.output.split(), "judge solitaire")
    against = f"solitaire.cpp, one core, scaled from {_PEER_CASES:,} cases"
    yield Row(
        "`judge solitaire`, 100,000 cases", judge, against, peer.taking(per_case * len(cases)), _CONTEST_ONLY
    )
    solved = ["YES" if line["status"] == "solved" else "NO" for line in batch.objects]
    expect(solved == verdicts[:20_000], "solitaire.toml")
    yield Row("`solve solitaire.toml --batch`, 20,000 paths", batch, against, peer.taking(per_case * 20_000))


def alices_cube(bench: Bench) -> Iterator[Row]:
    cases = lamps_input(bench)
    peer, judge = in_turns(
        partial(bench.once, [bench.paths["alices_cube"]], cases),
        partial(bench.cold, "judge", "alices-cube", stdin=cases),
    )
    expect(judge.output == peer.output, "judge alices-cube")
    yield Row("`judge alices-cube`, a million cases", judge, "alices_cube.cpp, one core", peer, _CONTEST_ONLY)


def sample_with_no_cache(bench: Bench) -> Run:
    sample = bench.file("sample.in", "4 4 4 5 5 4 6 5\n2 4 3 3 3 6 4 6\n")
    with tempfile.TemporaryDirectory() as empty:
        return bench.once([*FEWEST, "judge", "solitaire"], sample, Path(empty))
