"""What `--stats` says, and the choices of method that it lets a test see."""

import re
from dataclasses import replace

import pytest
from conftest import EXAMPLES

import fewest

COMMANDS = [
    ["solve", "hanoi:3"],
    ["solve", "hanoi:3", "--max-moves", 2],
    ["solve", "hanoi:3", "--all"],
    ["explore", "hanoi:3"],
    ["table", "hanoi:3", "table"],
    ["sample", "hanoi:3", "--distance", 2, "--seed", 1],
]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_flag_adds_one_field_or_one_line(cli, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fields = cli(*command, "--json", "--stats").object
    stats = fields.pop("stats")
    assert fields == cli(*command, "--json").object
    assert list(stats) == ["method", "expanded", "start_bound", "seconds", "using"] and stats["expanded"] > 0
    added = cli(*command, "--stats").out.removeprefix(cli(*command).out)
    assert re.fullmatch(r"method: \w+ \(plain\); \d+ expanded, start bound 0, [\d.]+ s\n", added)


def test_stats_are_no_part_of_equality_or_of_a_repr():
    result = fewest.solve(fewest.load("hanoi:3"))
    assert replace(result, stats=None) == result and "stats" not in repr(result)


def test_a_proof_expands_nothing():
    stats = fewest.solve(fewest.load("tiles:2x2"), "2130").stats
    assert (stats.method, stats.expanded, stats.using) == ("proof", 0, ())


def test_a_handover_expands_nothing_twice(handed_over, thresholds):
    thresholds(LARGE=10**9)
    puzzle = fewest.load(EXAMPLES / "magic-board.toml")
    handed = fewest.solve(puzzle).stats
    thresholds(PLAIN_WORK=1e12, PLAIN_WORK_ONCE_LOADED=1e12)
    plain = fewest.solve(puzzle).stats
    assert (handed.using, plain.using) == (("hashed",), ("plain",)) and handed.expanded == plain.expanded


def test_rules_with_costs_get_a_star():
    builder = fewest.Builder("heavy tiles", symbols=range(9), grid=(3, 3))
    for tile in range(1, 9):
        builder.rule(f"tile{tile}", f"{tile} 0 -> 0 {tile}", cost=tile)
    result = fewest.solve(builder.build(start="867254301", goal="123456780"))
    assert (result.stats.method, result.stats.using[:2]) == ("astar", ("hashed", "travel"))
    assert 0 < result.stats.start_bound < result.cost and result.stats.expanded < 181_440 / 2


def test_a_one_sided_search_turns_to_a_star_where_its_bound_sees_farther(tuned, thresholds):
    thresholds(LARGE=500, SMALL_GOALS=0, LARGE_GOALS=0)
    builder = fewest.Builder("walkers", symbols=".ab", grid=(6, 6))
    builder.rule("step", "$piece . -> . $piece")
    result = fewest.solve(builder.build(), "ab" + "." * 34, "?" * 34 + "ba")
    assert (result.length, result.stats.method, result.stats.start_bound) == (18, "astar", 18)
