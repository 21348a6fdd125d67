"""Input that other solvers' users write. None of it is read as something else without a word."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import EXAMPLES

import fewest

FAULTS = Path(__file__).parent / "fixtures" / "faults"
TWISTY = """goal = "abcd"
[board]
sites = 4
[moves]
R = { cycles = [[1, 2, 3]], inverse = true }
U = { cycles = [[2, 3, 4]], inverse = true }
S = { cycles = [[1, 4]] }
"""


@pytest.fixture(autouse=True)
def among_the_files(tmp_path, monkeypatch):
    for file in FAULTS.iterdir():
        (tmp_path / file.name).write_bytes(file.read_bytes())
    monkeypatch.chdir(tmp_path)


def saved(name, text, encoding="utf-8"):
    Path(name).write_text(text, encoding)
    return name


def dial(deltas, mod=None):
    """One piece that only turns."""
    pattern = {"pieces": [0], "orientation": [0]} | ({} if mod is None else {"orientationMod": [mod]})
    moves = {name: {"D": {"permutation": [0], "orientationDelta": [delta]}} for name, delta in deltas.items()}
    orbits = [{"orbitName": "D", "numPieces": 1, "numOrientations": 12}]
    return saved(
        "dial.json", json.dumps({"orbits": orbits, "defaultPattern": {"D": pattern}, "moves": moves})
    )


@pytest.mark.parametrize(
    ("arguments", "length"),
    [
        (["rush-hour:red=X", "red-car-x.txt"], 2),
        (["rush-hour:red=A", "red-car-x.txt"], 0),
        (["rush-hour:red=x", "....aa/....../xx..b./....b./....../......"], 2),
        (["rush-hour", "02 ooooooooooooAAoBoooooBoooooooooooooo 14"], 2),
        (["lights-out:2x2", "1110", "--goal", "0000", "--goal", "1111"], 1),
        (["pancake:3", "321", "--goal", "213", "--goal", "123"], 1),
        (["star.psvn", "1 1"], 1),
        (["backslash.psvn", "0 0", "--goal", "0 1"], 1),
        (["row.tws", "--scramble", "A x"], 2),
        (["row.tws", "--scramble", "[x: A]", "--moves", "B"], 1),
        (["row.tws", "--scramble", "AB"], 2),
        (["ring.def", "--scramble", "R"], 1),
        (["free.psvn", "0"], 2),
    ],
)
def test_answers(cli, arguments, length):
    run = cli("solve", *arguments, "--json")
    assert (run.code, run.object["length"], run.err) == (0, length, "")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["klotski", "zero-is-empty.txt"], "no cell is empty"),
        (["rush-hour", "AABB/CCDD/EEFF/GGHH"], "no cell is empty"),
        (["rush-hour", "....../....../RR..B./....B./....../......"], "rush-hour:red=R"),
        ([EXAMPLES / "sokoban.toml", "--batch", "rows.txt"], "line 1: --batch"),
        (["sokoban", "--batch", "rows.txt"], "--levels"),
        (["token-swap:error-cell.csv", "4 3 2 1"], "error-cell.csv, line 2: #N/A"),
    ],
)
def test_refusals(cli, arguments, words):
    run = cli("solve", *arguments)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1) and words in run.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["rush-hour", "red-car-x.txt"], "rush-hour:red=X"),
        (["rush-hour", "....AA/....../PP..B./....B./....../......"], "rush-hour:red=P"),
        (["token-swap:count-line.txt", "1 3 2"], "count-line.txt, line 1: '3 2' may be a count"),
        (["ring.def", "--batch", "with-options.scr"], "with-options.scr, line 6: ksolve's QTM"),
        (["pancake:3", "--scramble", "[flip2, flip3]"], "commutator"),
    ],
)
def test_warnings(cli, arguments, words):
    run = cli("solve", *arguments)
    assert (run.code, run.err.count("\n")) == (0, 1) and words in run.err and "warning" in run.err


def test_a_warning_names_its_level_and_is_one_in_python(cli):
    pack = saved("pack.txt", "Easy\n....\nAA..\n....\n....\n\nHard\n..AA\nXX..\n....\n....\n")
    assert "pack.txt, line 8" in cli("solve", "rush-hour", "--levels", pack).err
    with pytest.warns(UserWarning, match="pack.txt, line 8.*red=X"):
        fewest.solve_many(fewest.load("rush-hour"), levels=pack)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("My graph\nfrom,to\n1,2\n2,3\n", "line 1: this is skipped as a title"),
        ("The roads of a town\n\nsource;target\n1;2\n2;3\n", "line 1: this is skipped as a title"),
        ("2\n1 2\n2 3\n", "line 1: '2' may be a count"),
        ("1 2\n2 3\n3 NaN\n", "line 3: 'NaN' is read as a site"),
        ("My graph\na b\nb c\n", "line 1: 'My' is read as a site"),
    ],
)
def test_doubtful_edge_lists(text, words):
    with pytest.warns(UserWarning, match=words):
        fewest.load(f"token-swap:{saved('edges.txt', text)}")


@pytest.mark.parametrize(
    ("text", "words"), [("3 3\n1 2\n2 3\n1 3\n", "line 1.*count"), ("1,2\n2,#REF!\n", "line 2: #REF!")]
)
def test_refused_edge_lists(text, words):
    with pytest.raises(fewest.FewestError, match=words):
        fewest.load(f"token-swap:{saved('edges.txt', text)}")


@pytest.mark.parametrize("margins", ["{}  \n", "    {}\n"])
def test_spaces_around_a_drawing(cli, margins):
    pack = saved("pack.txt", "".join(map(margins.format, ["....", "AA..", "....", "...."])))
    assert cli("solve", "rush-hour", "--levels", pack).out == "1: solved in 1 move: A+2\n"
    rules = 'symbols = ["o"]\n[board]\nfloor = "."\ngrid = "auto"\n[moves]\nstep = "o . -> . o"'
    with pytest.warns(UserWarning, match="spaces around row 1"):
        fewest.loads(rules).neighbors("".join(map(margins.format, ["o.", ".."])))


def test_free_psvn_moves():
    shortcut = saved("shortcut.psvn", Path("free.psvn").read_text() + "0 => 2 LABEL leap COST 2\n")
    for file in "free.psvn", shortcut:
        found = fewest.solve(fewest.load(file), "0")
        assert (found.cost, found.moves) == (1, ["walk", "push"])


def test_options_among_scrambles_spoil_no_neighbour(cli):
    text = Path("with-options.scr").read_text().replace("QTM", "MaxDepth 4\nMoveLimits\nR 1\nEnd")
    for file in "with-options.scr", saved("other.scr", "Slack 1\n" + text):
        assert [line["length"] for line in cli("solve", "ring.def", "--batch", file, "--json").objects] == [
            1,
            1,
        ]


@pytest.mark.parametrize(
    ("start", "goal"), [(0, frozenset({3, 4})), ((0, 0), frozenset({(1, 2)})), (0, [3, 4])]
)
def test_several_goals_need_any_of(start, goal):
    with pytest.raises(fewest.FewestError, match="any_of"):
        fewest.solve(fewest.from_function(lambda _: []), start, goal)


def test_a_tuple_of_states_as_the_goal_gets_a_warning():
    with pytest.warns(UserWarning, match="any_of"):
        fewest.solve(fewest.from_function(lambda _: []), 0, (3, 4))
    assert (
        fewest.solve(fewest.from_function(lambda _: [frozenset({3})]), frozenset(), frozenset({3})).length
        == 1
    )


def test_a_goal_that_counts_twists_which_the_puzzle_ignores(cli):
    def pattern(name, twist, **more):
        return saved(name, json.dumps({"D": {"pieces": [0], "orientation": [twist], **more}}))

    start, goal = pattern("start.json", 2, orientationMod=[0]), pattern("goal.json", 0, orientationMod=[0])
    run = cli("solve", dial({"A": 1}, mod=1), start, "--goal", goal)
    assert run.code == 2 and "D.orientationMod" in run.err
    assert cli("solve", dial({"A": 1}, mod=1), start) == (0, "solved in 0 moves\n", "")
    assert "do not count" in cli("solve", dial({"A": 1}, mod=2), start, "--goal", pattern("goal.json", 4)).err
    assert cli("solve", dial({"A": 1}), start, "--goal", goal, "--metric", "quarter").out.startswith(
        "solved in 2"
    )


@pytest.mark.parametrize("delta", [-1, -5])
def test_a_negative_orientation_delta(delta):
    assert fewest.check(fewest.load(dial({"A": delta})), scramble="A").path[0] == (f"0+{12 + delta}",)


@pytest.mark.parametrize("mark", ["*", "\\", "+"])
def test_marked_psvn_values_are_not_tested(mark):
    puzzle = fewest.load(saved("marks.psvn", f"3\n2 2 2\nX {mark}X {mark}0 => 0 X {mark}1 LABEL go\n"))
    assert [step.state for step in puzzle.neighbors("1 0 1")] == [("0", "1", "1")]
    assert [step.state for step in puzzle.neighbors("0 1 0")] == [("0", "0", "1")]


@pytest.mark.parametrize(
    ("scramble", "in_full"), [("[R, U]", "R U R' U'"), ("(R S)2'", "S R' S R'"), ("[S: R] // so", "S R S")]
)
def test_sequences_for_a_twisty_puzzle_in_toml(scramble, in_full):
    puzzle = fewest.loads(TWISTY)
    assert fewest.check(puzzle, scramble=scramble) == fewest.check(puzzle, scramble=in_full)


@pytest.mark.parametrize(
    ("name", "start", "solution"), [("tiles:2x2", "0 2 1 3", "UL"), ("lrx:3", "1 3 2", "XL")]
)
def test_letters_that_run_together(cli, name, start, solution):
    assert cli("check", name, start, "--solution", solution).out == "solved in 2 moves\n"


@pytest.mark.parametrize("encoding", ["latin-1", "cp1251", "utf-16"])
def test_a_python_file_with_a_coding_line(encoding):
    word = "\u0448\u0430\u0433" if encoding == "cp1251" else "\u00e9tape"
    text = f"# coding: {encoding}\nimport fewest\ndef up(n): yield fewest.Step(n + 1, '{word}')\n"
    assert fewest.solve(fewest.load(saved("own.py", text, encoding) + ":up"), 0, 1).moves == [word]


@pytest.mark.parametrize("code_page", ["cp1252", "ascii"])
def test_redirected_output_reads_back(cli, code_page):
    puzzle = saved("own.toml", TWISTY.replace("abcd", "\u00e9\u00fc\u03a9d"))
    command = [sys.executable, "-m", "fewest", "sample", puzzle, "--distance", "2", "--count", "3"]
    drawn = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": code_page}
    ).stdout
    assert [
        line["length"] for line in cli("solve", puzzle, "--batch", "-", "--json", stdin=drawn).objects
    ] == [2] * 3


def test_bytes_that_are_not_text_spoil_only_their_line(cli):
    run = cli("solve", "pancake:3", "--batch", "-", "--json", stdin=b"213\n2\xe93\n321\n")
    assert [line["status"] for line in run.objects] == ["solved", "invalid", "solved"] and "UTF-8" in run.err


@pytest.mark.parametrize("goal", ["AA../AA../..../....", "AA.B/AA../.C../...."])
def test_no_reason_shows_a_blocks_internal_name(goal):
    found = fewest.solve(fewest.load("klotski"), "B.AA/..AA/..../....", goal)
    assert found.status == "unreachable" and ":0" not in found.reason


def test_a_reason_names_a_graphs_own_sites():
    puzzle = fewest.load(f"token-swap:{saved('edges.txt', 'a b' + chr(10) + 'c d')}")
    assert fewest.solve(puzzle, "c b a d").reason.endswith("to site a")
