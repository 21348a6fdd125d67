import random
import re
from itertools import pairwise

import numpy as np
import pytest

import fewest

SIZE = 60
TABLE = np.array([random.Random(n).choices(range(SIZE), k=3) for n in range(SIZE)])
OFFSETS = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]


def hops(state):
    for index in range(3):
        yield TABLE[state, index] + 0


def priced(state):
    return [(int(TABLE[state, index]), 1 + (state * 7 + index) % 5) for index in range(3)]


def on_board(row, column):
    return -4 <= row < 4 and -4 <= column < 4


def knight(square):
    for down, right in OFFSETS:
        if on_board(square[0] + down, square[1] + right):
            yield square[0] + down, square[1] + right


def summary(result):
    return result.status, result.cost, result.moves, result.path, result.solutions


@pytest.mark.parametrize(("function", "weighted"), [(hops, False), (priced, True)])
def test_compiled_equals_plain_on_one_way_moves(function, weighted):
    plain, compiled = (fewest.from_function(function, weighted=weighted, compiled=c) for c in (False, True))
    for goal in range(SIZE):
        avoid = [goal % 7 + 1]
        expected = fewest.solve(plain, 0, goal, count=True, avoid=avoid)
        assert summary(fewest.solve(compiled, 0, goal, count=True, avoid=avoid)) == summary(expected)
    options = {"goal": 5, "dead_ends": True, "metric": "moves"}
    assert fewest.explore(compiled, 0, **options) == fewest.explore(plain, 0, **options)


@pytest.mark.parametrize("compiled", [False, True])
def test_tuples_helpers_bounds_and_tables(compiled):
    def bound(square):
        return (abs(square[0] - 3) + abs(square[1] - 3)) / 3

    puzzle = fewest.from_function(knight, reversible=True, compiled=compiled, goal=(3, 3), lower_bound=bound)
    result = fewest.solve(puzzle, (-4, -4), count=True)
    assert (result.length, result.solutions, result.path[0]) == (6, 108, (-4, -4))
    assert fewest.solve(puzzle, (-4, -4), (-3, -2)).length == 1
    assert fewest.solve(puzzle, (-4, -4), lambda square: square[0] == 3).length == 4
    assert fewest.table(puzzle).distance((-4, -4)) == 6
    assert fewest.sample(puzzle, distance="max") == [(-4, -4)]
    assert fewest.check(puzzle, (-4, -4), " ".join(result.moves))


def test_a_bound_need_not_be_consistent():
    edges = {0: [(1, 1), (2, 4)], 1: [(2, 1)], 2: [(3, 10)], 3: []}
    puzzle = fewest.from_function(edges.get, weighted=True, lower_bound=lambda state: 11 * (state == 1))
    assert fewest.solve(puzzle, 0, 3).cost == 12


def test_steps_may_bring_costs_unannounced():
    def moves(n):
        return [fewest.Step(n + 1, "add one"), fewest.Step(2 * n, "double", cost=3)]

    puzzle = fewest.from_function(moves)
    result = fewest.solve(puzzle, 1, 10)
    assert (result.cost, result.moves[-2:]) == (7, ["add one", "double"])
    assert fewest.check(puzzle, 1, " ".join(result.moves), goal=10).cost == 7
    assert fewest.solve(puzzle, 1, 10, metric="moves").cost == 4
    with pytest.raises(fewest.FewestError, match='metric="moves"'):
        fewest.explore(puzzle, 1, max_moves=3)


def test_a_step_that_is_cheaper_than_its_undoing_is_found_from_both_ends():
    edges = {0: [1, "a", "b"], "a": [0], "b": [0], 1: [0, 2], 2: [1, 3], 3: [2]}

    def moves(node):
        return [fewest.Step(other, cost=0 if (node, other) == (1, 2) else 1) for other in edges[node]]

    assert fewest.solve(fewest.from_function(moves, reversible=True), 0, 3).cost == 2


@pytest.mark.parametrize("compiled", [False, True])
def test_a_false_reversible_never_yields_an_illegal_path(compiled):
    puzzle, refusals = fewest.from_function(hops, reversible=True, compiled=compiled), 0
    for goal in range(SIZE):
        try:
            path = fewest.solve(puzzle, 0, goal).path
        except fewest.FewestError:
            refusals += 1
        else:
            assert all(b in TABLE[a] for a, b in pairwise(path))
    assert refusals


def test_what_cannot_compile_is_named_by_line():
    def spelled(n):
        digits = n + 1
        yield int(re.sub("1", "2", str(digits)))

    with pytest.raises(fewest.FewestError, match="leave out compiled=True") as caught:
        fewest.solve(fewest.from_function(spelled, compiled=True), 0, 2)
    assert f"test_functions.py, line {spelled.__code__.co_firstlineno + 2}:" in str(caught.value)


def test_compiled_integers_do_not_wrap():
    puzzle = fewest.from_function(lambda n: [n * 1000], compiled=True)
    result = fewest.solve(puzzle, 1, lambda n: n % 2**30 == 0)
    assert result.length == 10 and "compiled" not in result.stats.using


@pytest.mark.parametrize("compiled", [False, True])
def test_totals_never_overflow(compiled):
    puzzle = fewest.from_function(lambda n: [(n + 1, 2**62)], weighted=True, compiled=compiled)
    assert fewest.solve(puzzle, 0, 5).cost == 5 * 2**62


@pytest.mark.parametrize("cost", [-1, float("nan"), "2", None])
@pytest.mark.parametrize("compiled", [False, True])
def test_bad_costs_are_refused(cost, compiled):
    with pytest.raises(fewest.FewestError, match=r"not negative|NaN"):
        fewest.solve(fewest.from_function(lambda n: [(n + 1, cost)], weighted=True, compiled=compiled), 0, 3)


def test_unhashable_states_are_named():
    with pytest.raises(fewest.FewestError, match="hashable"):
        fewest.solve(fewest.from_function(lambda n: [[n]]), 0, 3)


def test_python_files_on_the_command_line(cli, tmp_path):
    file = tmp_path / "own.py"
    file.write_text(
        "import fewest\ndef step(n):\n    yield n + 6 // (3 - n)\npuzzle = fewest.from_function(step)\n"
    )
    assert cli("solve", f"{file}:puzzle", "-3", "--goal", "0", "--json").object["path"] == [
        "-3",
        "-2",
        "-1",
        "0",
    ]
    failed = cli("solve", f"{file}:puzzle", "3", "--goal", "0")
    assert failed.code == 2 and "own.py, line 3: ZeroDivisionError" in failed.err
    assert "did you mean 'puzzle'" in cli("solve", f"{file}:puzle").err


def test_states_built_from_lists():
    def swaps(state):
        for site in range(len(state) - 1):
            items = list(state)
            items[site], items[site + 1] = items[site + 1], items[site]
            yield tuple(items)

    puzzle = fewest.from_function(swaps, compiled=True)
    assert fewest.explore(puzzle, (1, 2, 3, 4)).layers == [1, 3, 5, 6, 5, 3, 1]
    assert fewest.check(puzzle, (1, 2, 3), "(2, 1, 3) (2,3,1)", goal=(2, 3, 1))


@pytest.mark.parametrize("function", [lambda n: None, lambda n: n + 1, lambda n: [fewest.Step(n + 1, 2)]])
def test_what_is_not_a_list_of_moves_is_refused(function):
    with pytest.raises(fewest.FewestError):
        fewest.solve(fewest.from_function(function), 0, 3)
