"""Questions with goals of their own, in bulk and in a loop, against the oracle."""

import os
import random
from dataclasses import replace

import pytest
from oracles.random_puzzles import board_case

import fewest
from fewest._analysis import analysis

SEEDS = range(int(os.environ.get("FEWEST_TEST_SEEDS", 3)))
BOARD = """symbols = [".", "o", "x"]
[board]
grid = [3, 4]
[moves]
step = "$a . -> . $a"
jump = "o o . -> . o o"
"""


def first_solution(case, start, goal, limit):
    towards = replace(case, start=start, goals=[goal])
    return next(towards.solutions(start)) if towards.distances.get(start, limit + 1) <= limit else None


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("as_arrays", [False, True])
def test_a_batch_under_every_bound(seed, as_arrays, cli, thresholds, monkeypatch):
    case, rng, limit = board_case(seed), random.Random(seed), 3 + seed % 4
    thresholds(WORTH_PAIR_TABLES=0)
    monkeypatch.setattr("fewest._cli.shared.load", lambda _name: case.puzzle)
    if as_arrays:  # only the first line, and those that a proof might settle, become questions
        thresholds(WORTH_BULK=1000)
    pairs = [[tuple(rng.sample(case.start, len(case.start))) for _ in range(2)] for _ in range(24)]
    pairs[5] = [tuple("a" + "." * (len(case.start) - 1)), tuple(".a" + "." * (len(case.start) - 2))]
    gap = " " if as_arrays else ","  # arrays take only the plainest text
    text = "".join(f"{gap.join(start)} -> {''.join(goal)}\n" for start, goal in pairs)
    lines = cli(
        "solve", "board", "--batch", "-", "--max-moves", limit, "--json", "--stats", stdin=text
    ).objects
    for (start, goal), line in zip(pairs, lines, strict=True):
        assert line.get("moves") == first_solution(case, start, goal, limit)
        if line["status"] == "solved":
            assert line["path"] == list(
                map(str, fewest.check(case.puzzle, start, line["moves"], goal=goal).path)
            )
            assert line["stats"]["method"] == "pairs" and "travel" in line["stats"]["using"]


@pytest.mark.parametrize("options", [[], ["--json"], ["--max-moves", 3], ["--max-moves", 3, "--json"]])
def test_lines_that_arrays_cannot_take_read_as_they_would_alone(options, cli, thresholds, tmp_path):
    rng, file = random.Random(1), tmp_path / "board.toml"
    file.write_text(BOARD)
    lines = [" -> ".join("".join(rng.sample("oox.........", 12)) for _ in range(2)) for _ in range(30)]
    lines[3:3] = [
        "oo../x.../.... -> .oo./x.../....",
        "oo./.x./.../... -> .oo.x.......",
        "oo#.x....... -> o.#ox.......",
        "oo..x....... -> oo..x....... ",
        "oo..x....... -> ooo.x.......",
        "oo..x....... -> ???????????x",
        "oo..q....... -> .oo.x.......",
        "o,o,.,.,x,.,.,.,.,.,.,. -> [.oo.x.......]",
        "oo..x.......",
        "oo..x...... -> .oo.x.......",
        "oo..\u00e9....... -> .oo.x.......",
    ]
    command, text = ["solve", file, "--batch", "-", *options], "\r\n".join(lines)
    usual = cli(*command, stdin=text)
    thresholds(WORTH_PAIR_TABLES=0)
    assert cli(*command, stdin=text) == usual and usual.code == 2
    assert "projections" in cli(*command, "--max-moves", 3, "--stats", stdin=text).out


@pytest.mark.parametrize("seed", SEEDS)
def test_a_loop_of_questions(seed, thresholds):
    thresholds(PLAIN_WORK=1, LOOP_QUESTIONS=2)
    case, rng, methods = replace(board_case(seed)), random.Random(seed), []
    for start, goal in (rng.choices(list(case.graph), k=2) for _ in range(12)):
        result = fewest.solve(case.puzzle, start, goal)
        assert (result.moves if result else None) == first_solution(case, start, goal, 1000)
        methods += [result.stats.method] if result else []
    assert methods[-1] == "pairs"


def test_a_loop_analyses_its_puzzle_once(monkeypatch, plain):
    calls, structure_of = [], analysis.structure_of
    monkeypatch.setattr(analysis, "structure_of", lambda rules: calls.append(rules) or structure_of(rules))
    puzzle, rng = fewest.load("pancake:6"), random.Random(1)
    assert all(fewest.solve(puzzle, *(rng.sample(range(1, 7), 6) for _ in range(2))) for _ in range(50))
    assert len(calls) == 1
