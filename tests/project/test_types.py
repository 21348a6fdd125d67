"""What a type checker makes of a user's program."""

import os
import subprocess
import sys
from pathlib import Path

from conftest import ROOT

import fewest

PROGRAM = """
from collections.abc import Iterator, Mapping
from typing import Any, assert_type

import fewest
from fewest import Puzzle, Result, Step

Cell = tuple[int, int]

def moves(cell: Cell) -> Iterator[tuple[Cell, float]]:
    yield (cell[0] + 1, cell[1]), 0.5

def length(puzzle: Puzzle) -> int:
    result: Result = fewest.solve(puzzle)
    return result.length + 1 if result else 0

grid = assert_type(fewest.from_function(moves, weighted=True), Puzzle[Cell])
if result := fewest.solve(grid, (0, 0), (2, 0), avoid=lambda cell: cell[1] > 0, max_cost=3):
    print(result.cost + 1, result.length + 1)
    assert_type(result.path, list[Cell])
assert_type(fewest.solve_many(grid), list[Result[Cell]])
assert_type(fewest.solve_pairs(grid, []), list[Result[Cell]])
assert_type(fewest.solutions(grid), Iterator[Result[Cell]])
assert_type(fewest.solution_graph(grid), Mapping[Cell, list[Step[Cell]]])
assert_type(list(fewest.distances(grid)), list[Cell])
assert_type(fewest.sample(grid, distance=1), list[Cell])
assert_type(fewest.explore(grid).farthest, list[Cell])
assert_type(fewest.check(grid).path, list[Cell])
assert_type(grid.neighbors((0, 0))[0].state, Cell)
assert_type(fewest.from_function({"a": ["b"]}), Puzzle[str])
assert_type(fewest.from_function({1: {2: 0.5}}), Puzzle[int])
assert_type(fewest.from_function(lambda n: [n + 1]), Puzzle[Any])
print(length(grid), length(fewest.load("hanoi:3")))

# Strict mode refuses an ignore that is not needed, so each of these is an error.
fewest.slove(grid)  # type: ignore[attr-defined]
result.length.upper()  # type: ignore[union-attr]
fewest.solve(grid, max_costs=3)  # type: ignore[call-arg]
"""


def test_a_strict_checker_knows_the_states(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    environment = os.environ | {"MYPYPATH": str(Path(fewest.__file__).parent.parent)}
    # In the checkout, so that it shares the cache of the project's own check.
    command = [sys.executable, "-m", "mypy", "--strict", tmp_path / "program.py"]
    checked = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_the_generic_classes_take_a_state_at_run_time():
    for kind in fewest.Puzzle, fewest.Result, fewest.Replay, fewest.Exploration, fewest.Step:
        assert kind[int].__args__ == (int,)
    assert fewest.Result[int](status="unreachable") == fewest.Result(status="unreachable")
