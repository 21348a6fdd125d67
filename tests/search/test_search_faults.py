"""Searches that gave a wrong answer, or none."""

import pytest
from conftest import FAULTS

import fewest
from fewest._model import guards


def test_a_rewrite_that_changes_nothing_is_no_move():
    steps = fewest.load(FAULTS / "idle-swap.toml").neighbors("a a b")
    assert [str(step.state) for step in steps] == ["a b a", "a b a"]


def test_a_turn_of_pieces_that_look_alike_is_a_move():
    builder = fewest.Builder("Ring", symbols="ab", sites=3)
    builder.cycles("turn", [[1, 2]])
    assert fewest.check(builder.build(goal="aab"), "aab", "turn").length == 1


def test_costs_of_very_different_sizes():
    found = fewest.solve(fewest.load(FAULTS / "unequal-costs.toml"), memory="2G")
    assert (found.length, found.cost, found.stats.method) == (15, 9_000_006, "idastar")


def test_a_path_may_be_deeper_than_the_first_stack(thresholds):
    thresholds(USUAL_DEPTH=1)
    puzzle, start = fewest.load("tiles:3x3"), "8 6 7 2 5 4 3 0 1"
    found = fewest.solve(puzzle, start, method="heuristic")
    assert found.stats.method == "idastar" and found == fewest.solve(puzzle, start, method="bidirectional")


@pytest.mark.parametrize("length", [50, 200])
def test_a_position_is_tried_against_few_of_many_rules(length, plain, monkeypatch):
    def counted(guard, state):
        tried.append(guard)
        return holds(guard, state)

    builder = fewest.Builder("Chain", symbols=[".", *range(length + 1)], grid=[2, 3])
    for number in range(length):
        builder.rule(f"m{number}", f"{number} . -> . {number + 1}")
    tried, holds = [], guards.holds
    monkeypatch.setattr(guards, "holds", counted)
    found = fewest.explore(builder.build(), "0 . . . . .")
    assert found.complete and found.states <= len(tried) + 3 < 20 * found.states
