"""PSVN state spaces, and one puzzle in every format."""

import json

import pytest

import fewest
from fewest._frontends.psvn.reader import read_psvn

TOLL_ROAD = """\
DOMAIN town 3   # a comment
  Home Mill Port ; and another
1 TOWN
home => port LABEL Ferry COST 10
HOME => MILL label walk cost 3
mill => *port LABEL WALK COST 4
GOAL port
"""
PANCAKES = {
    "toml": """\
goal = "1 2 3 4"
[board]
sites = 4
[moves]
A = { cycles = [[1, 2]] }
B = { cycles = [[1, 3]] }
C = { cycles = [[1, 4], [2, 3]] }
""",
    "tws": "Set P 4 1\nSolved\nEnd\n"
    + "".join(f"Move F{row[0]}\nP\n{row}\nEnd\n" for row in ("2 1 3 4", "3 2 1 4", "4 3 2 1")),
    "json": json.dumps(
        {
            "orbits": [{"orbitName": "P", "numPieces": 4, "numOrientations": 1}],
            "defaultPattern": {"P": {"pieces": [0, 1, 2, 3]}},
            "moves": {
                name: {"P": {"permutation": order}}
                for name, order in {"A": [1, 0, 2, 3], "B": [2, 1, 0, 3], "C": [3, 2, 1, 0]}.items()
            },
        }
    ),
    "psvn": "4\n4N 4N 4N 4N\na b - - => b a - -\na - c - => c - a -\na b c d => d c b a\nGOAL 1 2 3 4\n",
}


def read(text):
    return read_psvn(text, "test")


@pytest.mark.parametrize("suffix", PANCAKES)
def test_one_puzzle_has_the_same_layers_in_every_format(tmp_path, suffix):
    path = tmp_path / f"pancakes.{suffix}"
    path.write_text(PANCAKES[suffix])
    assert list(fewest.explore(fewest.load(path)).layers) == [1, 3, 6, 11, 3]  # OEIS A092113


def test_the_cheapest_solution_wins():
    result = fewest.solve(read(TOLL_ROAD), "home")
    assert (result.cost, list(result.moves)) == (7, ["walk", "walk"])
    assert list(fewest.solve(read(TOLL_ROAD), "home", metric="moves").moves) == ["Ferry"]


def test_letter_case_does_not_matter():
    replay = fewest.check(read(TOLL_ROAD), "hOmE", "FERRY")
    assert (replay.status, str(replay.path[0])) == ("solved", "Home")


def test_rules_without_a_label_are_numbered():
    assert list(fewest.solve(read(PANCAKES["psvn"]), "4321").moves) == ["rule_3"]


def test_a_repeated_variable_asks_for_equal_values():
    puzzle = read("3 3 3 3  x x y => y x x  GOAL 2 - -")
    assert str(fewest.solve(puzzle, "1 1 2").path[-1]) == "2 1 1"
    assert fewest.solve(puzzle, "1 0 2").status == "unreachable"


def test_copied_variables_are_not_expanded():
    puzzle = read("3 1000 1000 1000  a b c => b c c  GOAL 999 999 999")
    assert fewest.check(puzzle, "1 2 999", "rule_1 rule_1").status == "solved"


def test_a_variable_only_on_the_right_takes_every_value():
    assert list(fewest.explore(read("2 3 3  0 0 => x x"), "0 0").layers) == [1, 2]


def test_any_goal_will_do():
    puzzle = read("2 4 4  0 - => 1 -  1 - => 2 -  2 - => 3 -  GOAL x x  GOAL 3 -")
    assert [fewest.solve(puzzle, start).length for start in ("0 2", "1 0", "2 2")] == [2, 2, 0]
    assert fewest.solve(puzzle, "0 3", "1 -").length == 1


def test_one_variable_may_have_several_goals():
    puzzle = read("1 3  0 => 1  GOAL 1  GOAL 2")
    assert [fewest.solve(puzzle, start).length for start in "012"] == [1, 0, 0]


def test_a_site_holds_only_its_own_domain():
    with pytest.raises(fewest.FewestError, match="site 1 cannot hold '2'"):
        fewest.solve(read("2 2 3  0 - => 1 -  GOAL 1 1"), "2 2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "ends early"),
        ("2\n2 2\nGOAL 0 0", "no rules"),
        ("2\n2 tile", "line 2: unknown domain 'tile'"),
        ("DOMAIN d 2\na A", "line 2: the domain lists 'A' twice"),
        ("DOMAIN 3N 2 a b", "cannot name a domain"),
        ("2 2 2\n0 => 1 1", "line 2: the rule's left side needs 2 values, but has 1"),
        ("2 2 2\n0 0 0 => 1 1", "line 2: expected =>"),
        ("2 2 2\n0 0 => 1 2", "line 2: '2' is not in the domain of variable 2"),
        ("2 2 3\n\nx - => - x", "line 3: the variable 'X' is used in two different domains"),
        ("1 2\n0 => 1 COST -1", "line 2: a COST must be a whole number, 0 or more, not '-1'"),
        ("1 2\n0 => 1 COST 1.5", "line 2: a COST"),
        ("1 2\n0 => 1\nGOAL", "line 3: the file ends early"),
    ],
)
def test_a_bad_file_gets_its_line_and_cause(text, message):
    with pytest.raises(fewest.FewestError, match=message):
        read(text)
