"""Input that other solvers' users write. It is read as they mean it, or refused."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import EXAMPLES, FAULTS

import fewest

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
        (["rush-hour:red=x", "truck-o.txt"], 3),
        (["rush-hour", "....../o...../AA..o./....../.o..../......"], 1),
        (["rush-hour", "#...../....x./AA..x./....../....../......"], 2),
        (["cube:3", "--scramble", "[r] U"], 1),
        (["token-swap:tuple-sites.txt", "3 2 1"], 3),
        (["tiles:3x3", "size-first.txt"], 3),
        (["tiles:2x3", "2 3\n1 2 3\n4 0 5"], 1),
        (["pancake:3", "3\n2 1 3"], 1),
        (["pancake:3", "3\n2\n1"], 1),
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
        (["token-swap:count-line.txt", "1 3 2"], "count-line.txt, line 1: '3 2' may be a count"),
        (["rush-hour", "red-car-x.txt"], "rush-hour:red=X"),
        (["rush-hour", "....AA/....../PP..B./....B./....../......"], "rush-hour:red=P"),
        (["rush-hour", "....AA/....../....B./RR..B./....../......"], "rush-hour:red=R"),
        (["rush-hour", "....../....../AA.RR./....../....../......"], "rush-hour:red=R"),
        (["rush-hour:red=a", "....../....x./aa..x./....../...bb./......"], "x may be a wall or a car"),
        (["pancake:3", "--scramble", "[flip2, flip3]"], "commutator"),
        (["ring.def", "--scramble", "[r] R"], "whole puzzle"),
    ],
)
def test_refusals(cli, arguments, words):
    run = cli("solve", *arguments)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1) and words in run.err


def test_a_car_that_can_never_clear_the_exit():
    assert fewest.solve(fewest.load("rush-hour"), "BB./AAC/..C").status == "unreachable"


def test_a_doubtful_level_spoils_no_other():
    pack = saved("pack.txt", "Easy\n....\nAA..\n....\n....\n\nHard\n..AA\nXX..\n....\n....\n")
    easy, hard = fewest.solve_many(fewest.load("rush-hour"), levels=pack)
    assert (easy.length, hard.status) == (1, "invalid") and "red=X" in hard.reason


@pytest.mark.parametrize(
    ("solution", "verdict"),
    [
        *((each, "solved") for each in ["rrr", "2(R)R", "3r", "R*RR", "1(2(R)) r", "R\nRR"]),
        ("2(R)", "unfinished"),
        ("rrrr", "illegal"),
    ],
)
def test_saved_sokoban_solutions(solution, verdict):
    found = fewest.check(fewest.load("sokoban"), Path("corridor.sok"), solution)
    assert found.status == verdict and set(found.moves) == {"R"}


def test_a_letter_in_its_own_case_comes_first():
    rules = '[board]\ngrid = [1, 3]\n[moves]\nstep = { rule = "o . -> . o", letters = "udlr" }\n'
    puzzle = fewest.loads(rules + 'leap = { rule = "o . . -> . . o", letters = "UDLR" }')
    verdicts = [fewest.check(puzzle, "o..", each, goal="..o").status for each in ("R", "r")]
    assert verdicts == ["solved", "unfinished"]


@pytest.mark.parametrize(
    ("bracketed", "plain"), [("[r] U", "x U"), ("[u'] R [f2] D", "y' R z2 D"), ("[l]2 U", "x2 U")]
)
def test_rotations_in_brackets(bracketed, plain):
    cube = fewest.load("cube:3")
    assert fewest.solve(cube, scramble=bracketed) == fewest.solve(cube, scramble=plain)


@pytest.mark.parametrize("margins", ["{}  \n", "    {}\n"])
def test_spaces_around_a_drawing(cli, margins):
    pack = saved("pack.txt", "".join(map(margins.format, ["....", "AA..", "....", "...."])))
    assert cli("solve", "rush-hour", "--levels", pack).out == "1: solved in 1 move: A+2\n"
    rules = 'symbols = ["o"]\n[board]\nfloor = "."\ngrid = "auto"\n[moves]\nstep = "o . -> . o"'
    puzzle = fewest.loads(rules)
    assert puzzle.neighbors("".join(map(margins.format, ["o.", ".."]))) == puzzle.neighbors("o./..")
    with pytest.raises(fewest.FewestError, match="spaces around row 1"):
        puzzle.neighbors(" o.\n...")


def test_free_psvn_moves():
    shortcut = saved("shortcut.psvn", Path("free.psvn").read_text() + "0 => 2 LABEL leap COST 2\n")
    for file in "free.psvn", shortcut:
        found = fewest.solve(fewest.load(file), "0")
        assert (found.cost, found.moves) == (1, ["walk", "push"])


RING = "Set P 4 1\nSolved\nP\n1 2 3 4\nEnd\nMove R\nP\n4 1 2 3\nEnd\n"
HALF_TURN = "ScrambleAlg a\nR2\nEnd\n"


@pytest.mark.parametrize(
    ("definition", "options", "flags", "lengths"),
    [
        ("", ["", "QTM", "", "HTM"], [], [1, 2, 2, 1]),
        ("QTM\n", ["", "HTM"], [], [2, 1]),
        ("QTM\n", ["QTM"], ["--metric", "half"], [1]),
        ("", ["QTM"], [], [2]),
        ("", ["Slack 1", "MaxDepth 4", "MoveLimits\nR 1\nEnd", "MoveLimits\nEnd"], [], [1, 1, None, 1]),
    ],
)
def test_ksolves_options_hold_until_the_next(cli, definition, options, flags, lengths):
    puzzle = saved("own.def", RING + definition)
    scrambles = saved("own.scr", "".join(f"{option}\n{HALF_TURN}" for option in options))
    run = cli("solve", puzzle, "--batch", scrambles, "--json", *flags)
    assert [line.get("length") for line in run.objects] == lengths
    if len(options) == 1:
        assert cli("solve", puzzle, scrambles, "--json", *flags).object["length"] == lengths[0]


@pytest.mark.parametrize("solved", ["1 2 3 4", "2 5 7 9"])
def test_illegal_pieces_count_as_in_twsearch(solved):
    puzzle = fewest.load(saved("own.tws", RING.replace("1 2 3 4", solved) + "Illegal P 1 2\n"))
    firsts = [step.state[0] for step in puzzle.neighbors(solved)]
    assert sorted(firsts) == solved.split()[2:]


@pytest.mark.parametrize(
    ("start", "goal"), [(0, frozenset({3, 4})), ((0, 0), frozenset({(1, 2)})), (0, [3, 4]), (0, (3, 4))]
)
def test_several_goals_need_any_of(start, goal):
    with pytest.raises(fewest.FewestError, match="any_of"):
        fewest.solve(fewest.from_function(lambda _: []), start, goal)


def test_a_collection_may_be_one_goal():
    assert fewest.solve(fewest.from_function(lambda _: [(3, 4)]), 0, fewest.any_of([(3, 4)])).length == 1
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
    assert (
        "puzzle ignores" in cli("solve", dial({"A": 1}, mod=2), start, "--goal", pattern("goal.json", 4)).err
    )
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


@pytest.mark.parametrize("lines_before", [1, 20_000])
def test_a_stray_byte_spoils_only_its_line(cli, lines_before):
    run = cli("solve", "pancake:3", "--batch", "-", stdin=b"213\n" * lines_before + b"2\xe93\n321\n")
    assert [line.split()[0] for line in run.out.splitlines()[-3:]] == ["solved", "invalid:", "solved"]


@pytest.mark.parametrize(
    "text",
    [
        "start,goal\n2 1 3,\n1 2 3,1 3 2\n",
        'Goal;Name;Start\n;one;"2,1,3"\n"1,3,2";two;"1,2,3"\n;;\n',
        "sep=,\nstart,remark\n213,easy\n132,\n",
        "```\n213\n123 \u2192 132\n```\n",
    ],
)
def test_a_batch_from_a_spreadsheet_or_a_chat(cli, text):
    run = cli("solve", "pancake:3", "--batch", saved("batch.csv", text), "--json")
    assert (run.code, [line["length"] for line in run.objects]) == (0, [1, 3])


@pytest.mark.parametrize("text", ["", "\n \n", "start,goal\n"])
def test_an_empty_batch_is_refused(cli, text):
    run = cli("solve", "pancake:3", "--batch", saved("batch.txt", text))
    assert run.code == 2 and "batch.txt: it holds no position" in run.err


@pytest.mark.parametrize("goal", ["AA../AA../..../....", "AA.B/AA../.C../...."])
def test_no_reason_shows_a_blocks_internal_name(goal):
    found = fewest.solve(fewest.load("klotski"), "B.AA/..AA/..../....", goal)
    assert found.status == "unreachable" and ":0" not in found.reason


def test_a_reason_names_a_graphs_own_sites():
    puzzle = fewest.load(f"token-swap:{saved('edges.txt', 'a b' + chr(10) + 'c d')}")
    assert fewest.solve(puzzle, "c b a d").reason.endswith("to site a")
