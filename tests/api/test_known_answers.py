"""The examples, and published figures."""

import pytest
from conftest import EXAMPLES, RELEASED_PUZZLES

import fewest

LOPSIDED = ("tiles:2x4", "pancake:9", "burnt-pancake:6")  # no symmetry keeps their goal
KLOTSKI = "ABBC/ABBC/DEEF/DGHF/I..J"


@pytest.mark.parametrize("method", ["auto", "bidirectional", "table", "heuristic"])
@pytest.mark.parametrize(
    ("name", "length", "cost", "count"),
    [
        ("solitaire", 7, 7, 280),
        ("eight", 31, 31, 40),
        ("magic-board", 7, 7, 4),
        ("lock", 10, 10, 5040),
        ("wolf-goat-cabbage", 7, 7, 2),
        ("guarded-lock", 6, 6, None),
        ("turning-maze", 15, 33, 1),
    ],
)
def test_examples(name, length, cost, count, method):
    puzzle = fewest.load(EXAMPLES / f"{name}.toml")
    result = fewest.solve(puzzle, count=count is not None, method=method)
    assert (result.length, result.cost, result.solutions) == (length, cost, count)
    assert result.moves == fewest.solve(puzzle).moves
    assert fewest.check(puzzle, None, result.moves)


def test_the_cheapest_way_through_the_maze_is_not_the_shortest():
    maze = fewest.load(EXAMPLES / "turning-maze.toml")
    assert fewest.solve(maze, metric="moves").length < fewest.solve(maze).length


def test_jugs(cli):
    assert cli("solve", f"{EXAMPLES / 'jugs.py'}:puzzle", "--json").object["length"] == 6


@pytest.mark.parametrize("setting", ["plain", "tuned"])
def test_sokoban_in_twelve_rules(cli, setting, request):
    request.getfixturevalue(setting)
    rules, levels = RELEASED_PUZZLES / "sokoban.toml", RELEASED_PUZZLES / "sokoban-levels.txt"
    run = cli("solve", rules, "--batch", levels, "--json", "--stats")
    assert {line["stats"]["using"][0] for line in run.objects} == {
        "plain" if setting == "plain" else "hashed"
    }
    assert [line["length"] for line in run.objects] == [2, 16, 28, 18]
    assert all("$" not in line["path"][-1] for line in run.objects)


@pytest.mark.parametrize("setting", ["tuned", "symmetric"])
@pytest.mark.parametrize(
    ("name", "beginning", "states", "diameter"),
    [
        ("alices-cube", [1, 8, 52, 224, 738, 1760, 3012, 3472, 2507, 936, 160], 12_870, 10),
        ("tiles:2x4", [1, 2, 3, 6, 10], 20_160, 36),  # OEIS A090035
        ("tiles:3x3", [1, 2, 4, 8, 16], 181_440, 31),  # OEIS A089473
        ("pancake:9", [1, 8, 56, 391, 2278], 362_880, 10),  # OEIS A092113
        ("burnt-pancake:6", [1, 6, 30, 150, 675], 46_080, 12),  # CayleyPy
        ("lrx:9", [1, 3, 6, 12, 24], 362_880, 36),  # CayleyPy
        ("cube:2", [1, 9, 54, 321, 1847], 3_674_160, 11),  # CayleyPy
        ("lights-out:5x5", [1, 25, 300, 2300, 12650], 8_388_608, 15),  # OEIS A079873
    ],
)
def test_published_layers(name, beginning, states, diameter, setting, request):
    request.getfixturevalue(setting)
    found = fewest.explore(fewest.load(name))
    assert found.layers[: len(beginning)] == beginning
    assert (found.states, len(found.layers) - 1, found.complete) == (states, diameter, True)
    if setting == "symmetric":
        assert found.stats.using == (("hashed",) if name in LOPSIDED else ("hashed", "symmetry"))
    else:
        assert found.stats.using == ("bitmap" if states > 100_000 else "hashed",)


@pytest.mark.parametrize(
    ("metric", "layers"),
    [("half", [1, 18, 243, 3240, 43239, 574908]), ("quarter", [1, 12, 114, 1068, 10011, 93840])],
)
def test_cube_layers(metric, layers):  # OEIS A080601 and A080602
    assert fewest.explore(fewest.load("cube:3"), max_moves=5, metric=metric).layers == layers


def test_english_peg_layers():  # OEIS A335656
    found = fewest.explore(fewest.load(EXAMPLES / "peg-english.toml"), max_moves=4)
    assert found.layers == [1, 4, 12, 60, 296]


@pytest.mark.parametrize(("hole", "count"), [(1, 29760), (2, 14880), (4, 85258), (5, 1550)])
def test_triangle_peg_solutions(hole, count):  # durangobill.com/PegSolitaire.html
    start = ["." if site == hole else "o" for site in range(1, 16)]
    assert fewest.solve(fewest.load("peg:triangle"), start, count=True).solutions == count


def test_four_peg_hanoi():  # OEIS A007664
    assert [fewest.solve(fewest.load(f"hanoi:{discs},pegs=4")).length for discs in (1, 5, 10)] == [1, 13, 49]


def test_a_korf_instance():  # number 12 of Korf (1985)
    result = fewest.solve(fewest.load("tiles:4x4"), "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15", range(16))
    assert result.length == 45


def test_counts_past_64_bits(tuned):
    builder = fewest.Builder("two dials", symbols=range(41), sites=2)
    builder.rule("up", "$n -> $n+")
    for method, ran in [("auto", "elimination"), ("bidirectional", "hashed")]:
        result = fewest.solve(builder.build(), "0 0", "40 40", count=True, method=method)
        assert result.solutions == 107_507_208_733_336_176_461_620
        assert ran in (result.stats.method, *result.stats.using)


@pytest.mark.parametrize(("metric", "length"), [("piece", 81), ("slide", 90), ("step", 116)])
def test_klotski(metric, length):
    puzzle = fewest.load("klotski")
    result = fewest.solve(puzzle, KLOTSKI, metric=metric)
    assert result.length == length
    assert "".join(result.path[-1])[13:15] == "BB" and sorted(result.path[-1]) == sorted(result.path[0])
    assert fewest.check(puzzle, KLOTSKI, " ".join(result.moves), metric=metric)
    assert fewest.explore(puzzle, KLOTSKI, metric=metric).states == 25_955


def test_klotski_blocks_of_one_shape_are_interchangeable_in_the_goal():
    result = fewest.solve(fewest.load("klotski"), "AB./...", "..X/..Y")
    assert result.length == 2 and set(result.path[-1]) == {"A", "B", "."}


def test_rush_hour_keeps_the_users_letters():
    puzzle, board = fewest.load("rush-hour"), "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"
    result = fewest.solve(puzzle, board)
    assert result.length == 60 and "".join(result.path[0]) == board
    assert sorted(result.path[-1]) == sorted(board) and result.path[-1][16:18] == ("A", "A")
    assert fewest.check(puzzle, board, result.moves)
    assert fewest.explore(puzzle, board).states == 2332


def test_token_swapping(tmp_path):
    (tmp_path / "path.txt").write_text("1 2\n2 3\n3 4\n")
    puzzle = fewest.load(f"token-swap:{tmp_path / 'path.txt'}")
    assert fewest.solve(puzzle, "4 3 2 1").length == 6
    assert fewest.solve(puzzle, "red red blue blue", "blue red blue red").length == 3
    assert fewest.explore(puzzle).layers == [1, 3, 5, 6, 5, 3, 1]


def test_a_klotski_move_names_its_real_route():
    assert fewest.solve(fewest.load("klotski"), "A./#.", "../#A").moves == ["A:RD"]


@pytest.mark.parametrize("row", ["AA...x", "AA.x.."])
def test_a_wall_before_the_exit(row):
    assert fewest.solve(fewest.load("rush-hour"), f"{row}/......").status == "unreachable"
