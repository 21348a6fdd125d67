"""KPuzzle definitions and patterns."""

import json

import pytest

import fewest
from fewest._frontends.twisty.kpuzzle import read_kpuzzle


def turn(permutation, twists=(0, 0, 0, 0)):
    return {"P": {"permutation": permutation, "orientationDelta": twists}}


def pattern(pieces=(0, 1, 2, 3), twists=(0, 0, 0, 0), mods=None):
    return {"P": {"pieces": pieces, "orientation": twists, "orientationMod": mods}}


def definition(**changes):
    """Four pieces in a ring. Any two neighbours swap, and the first can be twisted."""
    return {
        "name": "Ring",
        "orbits": [{"orbitName": "P", "numPieces": 4, "numOrientations": 4}],
        "defaultPattern": pattern(),
        "moves": {"A": turn([1, 0, 2, 3]), "T": turn([0, 1, 2, 3], [1, 0, 0, 0]), "x": turn([1, 2, 3, 0])},
        "derivedMoves": {"Bw": "B", "B": "[x: A]", "C": "[x2: A]", "Undo": "T'", "Pv": "x'"},
    } | changes


def read(**changes):
    return read_kpuzzle(json.dumps(definition(**changes)), "test")


def solve(start, goal=None):
    return fewest.solve(read(), json.dumps(start), goal and json.dumps(goal))


def test_a_file_loads(tmp_path):
    path = tmp_path / "ring.kpuzzle.json"
    path.write_text(json.dumps(definition()))
    assert fewest.load(path).name == "Ring"


def test_derived_moves_count_unless_they_repeat_a_move_or_turn_the_whole_puzzle():
    puzzle = read()
    assert list(fewest.explore(puzzle, max_moves=1).layers) == [1, 6]
    assert list(fewest.check(puzzle, "0 1 2 3", "B Bw C Undo2 Undo").moves) == ["B", "B", "C", "T2", "T'"]


def test_twists_are_listed_by_destination():
    puzzle = read(moves={"M": turn([1, 2, 3, 0], [1, 0, 0, 0])}, derivedMoves=None)
    assert str(fewest.check(puzzle, "0 1 2 3", "M").path[-1]) == "1+1 2 3 0"


def test_orientation_mod_reduces_a_twist():
    puzzle = read(defaultPattern=pattern(mods=[1, 2, 1, 0]))
    assert puzzle.symbols == ("0", "1", "1+1", "2", "3", "3+1", "3+2", "3+3")
    assert sum(fewest.explore(puzzle).layers) == 24 * 2 * 4


def test_a_pattern_is_a_start_or_a_goal():
    assert list(solve(pattern([1, 0, 2, 3], [1, 0, 0, 0])).moves) == ["T'", "A"]
    assert list(solve(pattern(), pattern([0, 1, 3, 2])).moves) == ["C"]


def test_a_goal_may_ignore_twists():
    start = pattern(twists=[3, 0, 0, 0])
    assert solve(start, pattern(mods=[1, 0, 0, 0])).length == 0
    assert list(solve(start, pattern(mods=[2, 0, 0, 0])).moves) == ["T"]


def test_a_mask_suits_starts_with_distinct_pieces_and_with_merged_ones():
    mask = pattern([0, 0, 2, 3])
    assert list(solve(pattern([1, 0, 3, 2]), mask).moves) == ["C"]
    assert list(solve(pattern([0, 0, 3, 2]), mask).moves) == ["C"]


def test_a_renumbered_pattern_stands_for_itself():
    assert list(solve(pattern([0, 0, 2, 1]), pattern([0, 0, 1, 2])).moves) == ["C"]


@pytest.mark.parametrize(
    ("start", "message"),
    [
        (pattern([0, 1, 2, 4]), "no piece 4"),
        ({"Q": {}}, "unknown set 'Q'"),
        (pattern([0, 0, 3, 2], mods=[1, 1, 0, 0]), "defaultPattern"),
        (definition(), "a puzzle's definition"),
    ],
)
def test_a_bad_pattern_is_refused(start, message):
    with pytest.raises(fewest.FewestError, match=message):
        solve(start)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"derivedMove": {}}, "did you mean 'derivedMoves'"),
        ({"moves": None}, "'moves' is missing"),
        ({"orbits": {}}, "orbits: expected a list, found an object"),
        ({"orbits": [{"orbitName": "P", "numPieces": True, "numOrientations": 1}]}, r"orbits\[0\].numPieces"),
        ({"moves": {"A": turn([0, 0, 1, 2])}}, "moves.A.P.permutation: this is not a permutation"),
        ({"moves": {"A": turn([0, 1, 2])}}, "moves.A.P.permutation: expected 4 numbers"),
        ({"moves": {"A": turn([0, 1, 2, 3], [0, 4, 0, 0])}}, r"moves.A.P.orientationDelta\[1\]"),
        ({"defaultPattern": pattern(mods=[3, 0, 0, 0])}, "orientationMod: 3 does not divide 4"),
        ({"derivedMoves": {"D": "[A, Q]"}}, "move 'D': unknown move 'Q'"),
        ({"derivedMoves": {"D": "A D"}}, "'D' is defined in terms of itself"),
    ],
)
def test_a_bad_definition_gets_its_path_and_cause(changes, message):
    with pytest.raises(fewest.FewestError, match=message):
        read(**changes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"name": "a",\n}', "line [23]: this is not JSON"),
        ('{"moves": {"A": {}, "A": {}}}', "'A' is given twice"),
        ("[]", "expected an object"),
        (json.dumps(pattern()), "a position for some definition"),
    ],
)
def test_other_json_is_refused(text, message):
    with pytest.raises(fewest.FewestError, match=message):
        read_kpuzzle(text, "test")
