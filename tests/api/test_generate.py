"""Generated levels against the oracle, and the command as a designer uses it."""

import os
import random
import re
import signal
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest
from conftest import EXAMPLES
from oracles.random_games import as_toml, position_text, random_game, random_piece_game

import fewest

COUNT = int(os.environ.get("FEWEST_TEST_SEEDS", 16))
ROOM = "######/#????#/#????#/#????#/######"
PIECES = ["--place", "@=1", "--place", "$=1..2", "--place", ".=2", "--place", "#=0..3"]


def played_from(game, start, moves=None):
    own = replace(game, start=tuple(start), moves=game.moves if moves is None else moves)
    assert own.explore(10**6)
    return own


def request_for(game, rng):
    """Its own start, with most cells open, and about as much on them."""
    share = rng.choice([0.8, 1])
    is_open = [rng.random() < share or not site for site in range(len(game.start))]
    cells = [cell for cell, opens in zip(game.start, is_open, strict=True) if opens]
    held = Counter(part for cell in cells for part in {game.piece(cell), game.mark(cell)})
    place = {part: (max(0, count - rng.randrange(2)), count) for part, count in held.items()}
    place = {part: amount for part, amount in place.items() if part not in (None, game.floor)}
    template = tuple("?" if opens else cell for cell, opens in zip(game.start, is_open, strict=True))
    return template, place | {"#": (0, held["#"] + 1)}


def assert_as_asked(game, level, template, place, unique, needs):
    own = played_from(game, level.position)
    assert level.distance == sum(cost for _, cost, _ in own.first_solution()) and own.start in own.weights
    assert own.settled(
        [(rule, own.directions(rule)) for rule in own.after], own.start
    ) == own.start and not own.is_forbidden(own.start)
    assert not unique or own.count() == 1
    for rule in needs:
        without = played_from(game, level.position, [move for move in game.moves if move.name != rule])
        assert without.start not in without.weights
    pairs = list(zip(template, level.position, strict=True))
    assert all(fixed in ("?", cell) for fixed, cell in pairs)
    held = Counter(
        part for fixed, cell in pairs if fixed == "?" for part in {game.piece(cell), game.mark(cell)}
    )
    assert all(least <= held[part] <= most for part, (least, most) in place.items())
    assert held.keys() <= {*place, None, game.floor}


@pytest.mark.parametrize("way", ["every placing", "one start's reach", "one start"])
def test_levels_of_random_games(way, thresholds, tmp_path, cli):
    limits = {"one start's reach": {"MOST_PLACINGS": 0}, "one start": {"MOST_SURVEY_MOVES": 0}}
    thresholds(MOST_MOVES_IN_VAIN=300_000, **limits.get(way, {}))
    made = Counter()
    for seed in range(COUNT):
        rng = random.Random(seed)
        game = (random_game if seed % 4 else random_piece_game)(seed // 2, seed % 3 == 0)
        (rules := tmp_path / "rules.toml").write_text(as_toml(game))
        (template, place), unique = request_for(game, rng), rng.random() < 0.5
        needs = [rng.choice(game.moves).name] * (rng.random() < 0.5)
        options = [f"--place={part}={least}..{most}" for part, (least, most) in place.items()]
        options += ["--unique"] * unique + [f"--needs={rule}" for rule in needs]
        options += ["--distance", "2..9", "--count", 3, "--seed", seed, "--", position_text(game, template)]
        pack = cli("generate", rules, *options)
        assert pack.code in (0, 3), pack.err
        asked = {
            "place": place,
            "distance": (2, 9),
            "count": 3,
            "unique": unique,
            "needs": needs,
            "seed": seed,
        }
        levels = fewest.generate(fewest.load(rules), position_text(game, template), **asked, threads=1)
        for level in levels:
            assert_as_asked(game, level, template, place, unique, needs)
            made.update(["level"] + ["unique"] * unique + ["needy"] * len(needs))
        if levels:
            (tmp_path / "pack.txt").write_text(pack.out)
            solved = fewest.solve_many(fewest.load(rules), levels=tmp_path / "pack.txt")
            assert [fewest.Level(position=each.path[0], distance=each.cost) for each in solved] == levels
            assert re.findall("Par: (.*)", pack.out) == [str(level.distance) for level in levels]
    assert made["level"] > COUNT / 2 and made["unique"] and made["needy"]


@pytest.mark.parametrize("metric", ["moves", "pushes"])
def test_a_search_back_from_the_goals_finds_what_one_forward_does(metric):
    """With a cell that is not open, the goals are not listed, and the survey runs forward."""
    sokoban, asked = fewest.load("sokoban"), {"place": {"@": 1, "$": 2, ".": 2}, "metric": metric, "count": 6}
    for template in ("????/????/??#?/????", "????#-/????##/??#?##/????##"):
        for level in (levels := fewest.generate(sokoban, template, distance=(4, 6), unique=True, **asked)):
            solved = fewest.solve(sokoban, level.position, metric=metric, count=True, method="bidirectional")
            assert (solved.cost, solved.solutions) == (level.distance, 1)
        assert len(levels) == 6


def test_no_level_is_a_turn_or_a_mirror_image_of_another(cli, thresholds):
    thresholds(MOST_MOVES_IN_VAIN=3_000_000)
    place = ["--place", "@=1", "--place", "$=1", "--place", ".=1"]
    run = cli("generate", "sokoban", "???/???/???", *place, "--distance", 1, "--count", 9, "--json")
    assert (run.code, len(run.objects)) == (3, 2)  # a push along an edge, and one through the middle
    assert "found 2 of 9 levels" in run.err


def test_the_longest_come_first(cli, tmp_path):
    run = cli(
        "generate",
        "sokoban",
        ROOM,
        *PIECES,
        "--count",
        4,
        "--timeout",
        1,
        "--json",
        "--html",
        tmp_path / "r.html",
    )
    distances = [each["distance"] for each in run.objects]
    assert run.code == 0 and len(distances) == 4 and distances == sorted(distances, reverse=True)
    assert distances == [fewest.solve(fewest.load("sokoban"), each["position"]).cost for each in run.objects]
    assert "<svg" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize("rows", [ROOM.split("/"), ["????"] * 3])
def test_a_template_may_be_a_level_file(rows, cli, tmp_path):
    (file := tmp_path / "room.xsb").write_text("; a room\n\n" + " \n".join(rows) + "\n")
    options = [*PIECES, "--distance", "3..8", "--seed", 1, "--count", 30]
    run = cli("generate", "sokoban", file, *options)
    assert run.code == 0 and run == cli("generate", "sokoban", "/".join(rows), *options, "--threads", 1)
    solved = cli("solve", "sokoban", "--levels", "-", "--json", stdin=run.out).objects
    assert [str(each["cost"]) for each in solved] == re.findall("Par: (.*)", run.out)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sokoban", ROOM, "--place", "$=13"], "needs 13 cells, and the template has 12 open"),
        (["sokoban", ROOM, "--place", ".=7", "--place", "#=6"], "needs 13 cells"),
        (["sokoban", ROOM, "--place", "X=1"], "unknown symbol 'X'"),
        (["sokoban", ROOM, "--place", "-=1"], "is the floor"),
        (["sokoban", ROOM, "--place", "*=1"], "is $ on ."),
        (["sokoban", ROOM, "--place", "$=3..2"], "a range like 3..5"),
        (["sokoban", ROOM, "--place", "$"], "a symbol and a number"),
        (["sokoban", ROOM, "--place", "$=1", "--place", "$=2"], "two numbers"),
        (["sokoban", ROOM, *PIECES, "--distance", "far"], "the distance is a whole number, max or a range"),
        (["sokoban", ROOM, *PIECES, "--needs", "pull"], "unknown move 'pull'"),
        (["sokoban", ROOM, *PIECES, "--count", "0"], "the count"),
        (["sokoban", "#@$.#", *PIECES], "no cell is open"),
        (["pancake:3", "???", "--place", "1=1"], "takes rules on a grid"),
        (["rush-hour", "???/???", "--place", "A=2"], "takes rules on a grid"),
    ],
)
def test_an_impossible_request_is_refused(arguments, cause, cli):
    run = cli("generate", *arguments)
    assert (run.code, run.out) == (2, "") and cause in run.err


def test_a_game_with_no_floor():
    rules = 'goal = "abc/def"\nboard = { grid = "auto" }\nmoves = { swap = "a $other -> $other a" }'
    swaps = fewest.loads(rules)
    levels = fewest.generate(
        swaps, "???/???", place=dict.fromkeys("abcdef", 1), distance=range(18, 22), count=3
    )
    assert len(levels) == 3 and all(
        fewest.solve(swaps, each.position).cost == each.distance >= 18 for each in levels
    )


@pytest.mark.skipif(os.name == "nt", reason="it sends a POSIX signal")
def test_ctrl_c_prints_what_it_has():
    announcing = (
        "import fewest._view.progress as p; p._PLAIN_SECONDS = 0.5; from fewest._cli.main import main; main()"
    )
    command = [sys.executable, "-c", announcing, "generate", "sokoban", ROOM, *PIECES, "--timeout", "500"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert any("the longest par so far is" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert "Par: " in process.stdout.read()
    assert process.returncode == 0


def test_a_sample_from_a_range_is_drawn_from_all_its_layers(cli):
    run = cli("sample", "pancake:4", "--distance", "1..2", "--count", 20, "--json")
    assert Counter(each["distance"] for each in run.objects) == {1: 3, 2: 6}
    assert all(
        fewest.solve(fewest.load("pancake:4"), each["position"]).cost == each["distance"]
        for each in run.objects
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ["sokoban", "######/#@$-.#/#----#/######"],
        ["sokoban", "#@-$--.#"],
        [EXAMPLES / "ice.toml"],
        ["tiles:3x4"],
        ["klotski"],
    ],
)
def test_a_sample_of_a_grid_game_is_a_pack(arguments, cli):
    if arguments == ["klotski"]:
        arguments = ["klotski", "AAB./AAC./DE../...."]
    drawn = cli("sample", *arguments, "--distance", "2..3", "--count", 2, "--seed", 1).out
    for option in ("--levels", "--batch"):
        solved = cli("solve", arguments[0], option, "-", "--json", stdin=drawn).objects
        assert len(solved) == 2 and all(each["length"] in (2, 3) for each in solved)


@pytest.mark.parametrize("same_pieces", [False, True])
def test_a_sample_that_outgrows_memory_is_generated(same_pieces, monkeypatch):
    def run_out(*_, **__):
        raise MemoryError

    sokoban, start = fewest.load("sokoban"), "#######/#@----#/#-$$--#/#---..#/#-----#/#######"
    asked = {"distance": (6, 7), "same_pieces": same_pieces}
    every = fewest.sample(sokoban, start, count=10**5, **asked)
    for name in ("tabulate", "tabulate_back"):
        monkeypatch.setattr(f"fewest._planner.sampling.{name}", run_out)
    generated = fewest.sample(sokoban, start, count=12, seed=1, **asked)
    assert len(set(generated)) == 12 and set(generated) <= set(every)
