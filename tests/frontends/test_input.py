"""Puzzle files, positions, edge lists and batches: as people save them, and as they get them wrong."""

import random
import re

import pytest
from conftest import EXAMPLES

import fewest

EIGHT = (EXAMPLES / "eight.toml").read_text()
HEAD = 'start = "o . / . ."\ngoal = ". . / . o"\n[board]\ngrid = [2, 2]\n[moves]\n'


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (HEAD + 'step = "o . -> . o o"', 6, "differ in length"),
        (HEAD.replace("o . / . .", "o . . / .") + 'step = "o . -> . o"', 1, "row 1 has 3 symbols"),
        (HEAD + 'step = "o . -> $x o"', 6, "only on the right"),
        (HEAD + 'step = "o | -> | o"', 6, "lacks a symbol"),
        (HEAD + 'step = "o # -> # o"', 6, "wall"),
        (HEAD + 'step = "$x -> $x+"', 6, "symbols"),
        (HEAD + 'step = { rule = "o . -> . o", direction = "all" }', 6, "did you mean 'directions'"),
        (HEAD + 'step = { rule = "o . -> . o", directions = "night" }', 6, "did you mean 'knight'"),
        (HEAD + 'step = { rule = "o . -> . o", at = [[1, 5]] }', 6, "off the board"),
        (HEAD + "turn = { cycles = [[1, 2], [2, 3]] }", 6, "twice"),
        *(
            (HEAD + f'step = {{ rule = "o . -> . o", cost = {c} }}', 6, "whole number, 0 or more")
            for c in ("-1", "1.5", "true")
        ),
        (HEAD.replace("o . /", "o # /") + "turn = { cycles = [[1, 2]] }", 6, "through the wall"),
        (HEAD.replace("o . /", "o ? /") + 'step = "o . -> . o"', 1, "belongs in goals"),
        (HEAD.replace(". . / . o", ". . / o") + 'step = "o . -> . o"', 2, "3 symbols"),
        ('symbols = ["o"]\n' + HEAD + "turn = { cycles = [[1, 2]] }", 2, "unknown symbol '.'"),
        (HEAD.replace("goal", "gaol") + 'step = "o . -> . o"', 2, "did you mean 'goal'"),
        (HEAD.replace("[2, 2]", "[2000, 2000]") + 'step = "o . -> . o"', 4, "too many sites"),
        (HEAD + 'step = "o . -> . o', 6, "not valid TOML"),
    ],
)
def test_a_fault_gets_its_line_and_cause(cli, tmp_path, text, line, cause):
    (tmp_path / "own.toml").write_text(text)
    run = cli("solve", tmp_path / "own.toml")
    assert run.code == 2 and f"own.toml, line {line}: " in run.err and cause in run.err


@pytest.mark.parametrize("text", ["a = " + "[" * 5000, "a." * 5000 + "b = 1", " " * (17 << 20)])
def test_limits(text):
    with pytest.raises(fewest.FewestError, match="the limit is"):
        fewest.loads(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_encodings_and_line_ends(tmp_path, encoding):
    (tmp_path / "own.toml").write_bytes(EIGHT.replace("\n", "\r\n").replace(" = ", "\t=\t").encode(encoding))
    assert fewest.solve(fewest.load(tmp_path / "own.toml"), "123/456/7.8").length == 1


@pytest.mark.parametrize(
    "start",
    [
        "123456708",
        "1,2,3;4,5,6;7,0,8",
        "[[1, 2, 3], [4, 5, 6], [7, 0, 8]]",
        "1\t2\t3\r\n4 5 6\n7 _ 8",
        [[1, 2, 3], [4, 5, 6], [7, 0, 8]],
    ],
)
def test_positions(start):
    assert str(fewest.solve(fewest.load("tiles:3x3"), start).path[0]) == "1 2 3 / 4 5 6 / 7 0 8"


def test_curly_primes():
    assert fewest.solve(fewest.load("cube:3"), scramble="R\u2019 U\u2032").moves == ["U", "R"]


def test_a_bad_batch_line_spares_the_others(cli):
    run = cli("solve", "pancake:3", "--batch", "-", "--json", stdin="start\n2 1 3\n\n1 2\n1 2 3 -> 3 2 1\n")
    assert run.code == 2
    assert [(each["status"], each.get("line")) for each in run.objects] == [
        ("solved", None),
        ("invalid", 4),
        ("solved", None),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "pancak:4"], "did you mean 'pancake'"),
        (["solve", EXAMPLES / "sokoban.toml", "#####/#@$ .#/#####"], "a space is not a site"),
        (["slove"], "did you mean 'solve'"),
        (["solve", "tiles:4"], "write tiles:RxC"),
        (["solve", "pancake:99999999"], "too many"),
        (["solve", "missing.toml"], "missing.toml: cannot read"),
        (["solve", "cube:3", "--scramble", "R Q"], "move 2, 'Q'"),
        (["solve", "cube:3", "--scramble", "R", "--metric", "quater"], "did you mean 'quarter'"),
        (["solve", "solitaire", "1,1 1,1", "--goal", "1,1 1,2"], "two pieces"),
        (["solve", "solitaire", "1,9", "--goal", "1,1"], "off the 8x8 board"),
        (["solve", "rush-hour", "AAB..."], "separate the rows"),
        (["solve", "hanoi:3", "--memory", "lots"], "like 512M"),
        *(
            ([*command, EXAMPLES / "turning-maze.toml"], "--metric moves")
            for command in (["explore"], ["solve", "--max-moves", 3], ["sample", "--distance", 1])
        ),
    ],
)
def test_bad_commands(cli, arguments, message):
    run = cli(*arguments)
    assert run.code == 2 and message in run.err and run.err.count("\n") == 1


def damaged(text, rng):
    words = re.findall(r"\w+|\s+|.", text)
    spare = [
        *words,
        "-1",
        "0",
        "99999999999999999999",
        "1.5",
        "true",
        "[]",
        "{}",
        "[[]]",
        '""',
        "$",
        "?",
        "#",
        "\0",
        "\u0663",
    ]
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(words))
        words[place : place + rng.choice([0, 1, 1, 3])] = rng.choices(spare, k=rng.choice([0, 1, 1, 2]))
    return "".join(words)


def answers_or_refuses(attempt, text, tries):
    rng, outcomes = random.Random(text), set()
    for _ in range(tries):
        try:
            outcomes.add(attempt(damaged(text, rng)) is not None)
        except fewest.FewestError:
            outcomes.add(False)
    assert outcomes == {True, False}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_damaged_puzzle_files(path):
    def attempt(text):
        start = "@$-." if path.stem == "sokoban" else None  # it has none of its own
        return fewest.explore(fewest.loads(text), start, max_moves=1, metric="moves")

    answers_or_refuses(attempt, path.read_text(), 150)


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("rush-hour", "B B . / A A C / . x C"),
        ("klotski", "A B B C / D B B . / . . E E"),
        ("solitaire", "4,4 4,5 5,4 6,5"),
        ("cube:2", "UUUU RRRR FFFF DDDD LLLL BBBB"),
        ("burnt-pancake:3", "-1 3 2"),
    ],
)
def test_damaged_positions(name, start):
    puzzle = fewest.load(name)
    answers_or_refuses(lambda text: fewest.solve(puzzle, text, start, max_moves=1), start, 100)
    answers_or_refuses(lambda text: fewest.solve(puzzle, start, text, max_moves=1), start, 100)


def test_damaged_edge_lists(tmp_path):
    def attempt(text):
        (tmp_path / "edges").write_text(text)
        return fewest.explore(fewest.load(f"token-swap:{tmp_path / 'edges'}"), max_moves=1)

    answers_or_refuses(attempt, "from,to\n1,2\n2,3\n3,1\n", 200)


@pytest.mark.parametrize(
    ("problem", "text"),
    [("solitaire", "1\n1 1 1 2 1 3 1 4\n1 1 1 2 1 3 2 4\n"), ("alices-cube", "1\n" + "0 1 " * 8)],
)
def test_damaged_contest_input(cli, problem, text):
    rng = random.Random(1)
    assert {cli("judge", problem, stdin=damaged(text, rng)).code for _ in range(60)} == {0, 2}
