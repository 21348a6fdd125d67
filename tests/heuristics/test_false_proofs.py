"""Solvable questions that a table or a stale cache could call unreachable."""

import pytest
from conftest import FIXTURES

import fewest

TWO_STACKS = {"1254AxA3exbcAady": 12, "31Ax524xAdbAyeac": 13}


@pytest.fixture(autouse=True)
def tables_at_once(patterns, thresholds):
    thresholds(TABLE_SIZES=(200_000,), LARGE=10_000, BESIDE_IDASTAR=0)


@pytest.mark.parametrize("method", ["auto", "heuristic"])
def test_a_mirror_image_that_a_table_does_not_cover(method):
    result = fewest.solve(fewest.load(FIXTURES / "mirror.toml"), "A4xA231xdAbayc", method=method)
    assert result.length == 10 and "patterns" in result.stats.using


@pytest.mark.parametrize("method", ["auto", "heuristic"])
def test_a_start_that_an_earlier_starts_table_does_not_cover(method):
    puzzle = fewest.load(FIXTURES / "two-stacks.toml")
    one_by_one = [fewest.solve(puzzle, start, method=method) for start in TWO_STACKS]
    for results in one_by_one, fewest.solve_many(puzzle, TWO_STACKS, method=method):
        assert [result.length for result in results] == list(TWO_STACKS.values())
        assert all("patterns" in result.stats.using for result in results)


def test_a_stand_in_that_a_twist_would_turn_into_a_stranger(thresholds):
    """Merged with y, c stands in on the left, where it never goes and where moves would twist it."""
    thresholds(TABLE_SIZES=(60,), BESIDE_IDASTAR=0)
    twist = {"a": "A", "A": "a", "c": "C", "C": "c"}
    builder = fewest.Builder("two rooms", symbols="aAcCxy", sites=6)
    builder.move("turn", take={1: 2, 2: 3, 3: 1}, change={1: twist, 3: twist})
    builder.move("back", take={2: 1, 3: 2, 1: 3}, change={2: twist, 1: twist})
    builder.move("swap", take={2: 3, 3: 2}, change={2: twist})
    builder.cycles("right", [[4, 6]])
    builder.rule("door", "x y -> y x", at=[[3, 4], [4, 3]])
    result = fewest.solve(builder.build(), "yAycxx", "ax?y?c", method="heuristic")
    assert result.length == 3 and "patterns" in result.stats.using
