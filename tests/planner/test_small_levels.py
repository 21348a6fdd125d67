"""Levels as data for one compiled game, against the oracle and against the general search."""

import os
import random
from collections import Counter

import pytest
from conftest import EXAMPLES
from oracles.random_games import as_toml, assert_solves, position_text, random_game, random_piece_game

import fewest
from fewest._planner.context import Context

COUNT = int(os.environ.get("FEWEST_TEST_SEEDS", 22))
LEVEL = ("level",)


@pytest.fixture
def as_data(thresholds):
    thresholds(WORTH_SMALL_LEVELS=0)


@pytest.mark.parametrize("has_costs", [False, True])
def test_random_games(has_costs, as_data):
    used = Counter()
    for seed in range(COUNT):
        game = random_game(seed, has_costs)
        result = assert_solves(game, fewest.loads(as_toml(game)))
        used[result.stats.using] += 1
    assert used[LEVEL] > 0.7 * COUNT


@pytest.mark.parametrize("has_costs", [False, True])
def test_pushing_and_sliding(has_costs, thresholds):
    thresholds(WORTH_SMALL_LEVELS=0, WORTH_LEVEL_PAIRS=0)
    for seed in range(COUNT // 2):
        game = random_piece_game(seed, has_costs)
        assert_solves(game, fewest.loads(as_toml(game)))


@pytest.mark.parametrize(
    ("shift", "cost", "is_relaxed"),
    [
        ("@ a - -> - @ a", 1, True),
        ("@ a - -> - @ a", 0, True),
        ("a @ - -> - a @", 2, True),
        ("@ a -> a @", 1, True),
        ("@ a - -> @ - a", 1, True),
        ("@ a a - -> - @ a a", 1, False),
        ("@ a x -> - @ -", 1, False),
    ],
)
def test_pairs_of_pieces_prune_and_change_no_answer(shift, cost, is_relaxed, thresholds):
    puzzle = fewest.loads(f"""
        goal = {{ count = {{ a = 0 }} }}
        board = {{ grid = "auto", floor = "-", ground = {{ x = {{ a = "A", "@" = "+" }} }} }}
        [moves]
        walk = {{ rule = "@ - -> - @", cost = {cost} }}
        push = {{ rule = "@ a - -> - @ a", cost = 3 }}
        shift = "{shift}"
    """)
    rng, answers = random.Random(shift), []
    rooms = ["".join(rng.sample("@aaAxx##" + "-" * 12, 20)) for _ in range(COUNT)]
    rooms = ["/".join(room[first : first + 5] for first in range(0, 20, 5)) for room in rooms]
    for worth in (0, 10**9):
        thresholds(WORTH_SMALL_LEVELS=0, WORTH_LEVEL_PAIRS=worth, MOST_EXPLAINED_LEVELS=0)
        answers.append(fewest.solve_many(puzzle, rooms, count=True))
    with_pairs, without = (sum(each.stats.expanded for each in results) for results in answers)
    assert answers[0] == answers[1] and any(answers[0])
    assert (with_pairs < without) == is_relaxed


def test_every_start_of_a_game_in_one_call(thresholds):
    thresholds(WORTH_SMALL_LEVELS=0, WORTH_BULK=10**9, LEVELS_PER_ROUND=7, LEVELS_PER_SHARE=3)
    for seed in range(COUNT // 6):
        game = random_game(seed)
        starts = list(game.graph)
        results = fewest.solve_many(
            fewest.loads(as_toml(game)), [position_text(game, each) for each in starts]
        )
        assert [each.length for each in results] == list(map(game.distances.get, starts))


def test_limits(as_data):
    for seed in range(COUNT // 2):
        game = random_game(seed, True)
        puzzle = fewest.loads(as_toml(game))
        if (best := fewest.solve(puzzle)) and best.cost:
            assert fewest.solve(puzzle, max_cost=best.cost) == best
            beyond = fewest.solve(puzzle, max_cost=best.cost - 1)
            assert (beyond.status, beyond.lower_bound) == ("beyond_limit", best.cost)


def random_blocks(rng, rows, columns, first, shapes, blanks):
    cells, letters = ["."] * (rows * columns), iter("BCDEFGHIJKLMNPQRSTUVWYZ")
    for site in first:
        cells[site] = "A"
    for _ in range(500):
        (height, width), row, column = rng.choice(shapes), rng.randrange(rows), rng.randrange(columns)
        sites = [r * columns + c for r in range(row, row + height) for c in range(column, column + width)]
        fits = (
            row + height <= rows and column + width <= columns and all(cells[site] == "." for site in sites)
        )
        if fits and cells.count(".") - len(sites) >= blanks:
            letter = next(letters)
            cells = [letter if site in sites else cell for site, cell in enumerate(cells)]
    return "/".join("".join(cells[first : first + columns]) for first in range(0, len(cells), columns))


@pytest.mark.parametrize(
    ("name", "metric"),
    [
        ("klotski", "piece"),
        ("klotski", "slide"),
        ("klotski", "step"),
        ("rush-hour", "slide"),
        ("rush-hour", "step"),
    ],
)
def test_sliding_blocks_as_the_general_search_solves_them(name, metric, thresholds):
    rng, puzzle = random.Random(metric), fewest.load(name)
    if name == "klotski":
        boards = [
            random_blocks(rng, 4, 4, [0, 1, 4, 5], [(1, 1), (1, 2), (2, 1)], rng.choice([2, 3]))
            for _ in range(8)
        ]
    else:
        boards = [random_blocks(rng, 6, 6, [12, 13], [(1, 2), (1, 3), (2, 1), (3, 1)], 11) for _ in range(16)]
    thresholds()
    usual = fewest.solve_many(puzzle, boards, metric=metric, count=True)
    thresholds(WORTH_SMALL_LEVELS=0)
    small = fewest.solve_many(puzzle, boards, metric=metric, count=True)
    assert [each.status for each in small] == [each.status for each in usual]
    solved = [(one, other) for one, other in zip(small, usual, strict=True) if other]
    assert solved and all(
        one == other and one.stats.using == LEVEL != other.stats.using for one, other in solved
    )
    assert all(one._repr_svg_() == other._repr_svg_() for one, other in solved[:2])


def test_a_level_that_outgrows_its_allowance_goes_on_in_the_general_search(thresholds):
    thresholds(WORTH_SMALL_LEVELS=0)
    whole = fewest.solve_many(fewest.load("sokoban"), levels=EXAMPLES / "sokoban-levels.xsb", count=True)
    thresholds(WORTH_SMALL_LEVELS=0, MOST_LEVEL_STATES=40)
    cut = fewest.solve_many(fewest.load("sokoban"), levels=EXAMPLES / "sokoban-levels.xsb", count=True)
    assert cut == whole
    assert sum(each.stats.using == LEVEL for each in cut) < sum(each.stats.using == LEVEL for each in whole)


def test_a_loop_of_calls_comes_to_use_it():
    sokoban = fewest.load("sokoban")
    results = [fewest.solve(sokoban, f"#@${'-' * gap}.#") for gap in range(12)]
    assert [each.length for each in results] == list(range(1, 13))
    assert results[0].stats.using != LEVEL == results[-1].stats.using


def test_a_pack_keeps_its_order_its_messages_and_its_proofs(cli, tmp_path, thresholds):
    levels = ["#####\n#@$.#\n#####", "#####\n#$@.#\n#####", "#####\n#@X.#\n#####", "######\n#@$ .#\n######"]
    (pack := tmp_path / "pack.xsb").write_text("\n\n".join(levels * 3))
    small = cli("solve", "sokoban", "--levels", pack, "--json", "--count")
    assert "(level)" in cli("solve", "sokoban", "--levels", pack, "--stats").out
    thresholds()
    assert small == cli("solve", "sokoban", "--levels", pack, "--json", "--count")
    assert [each["status"] for each in small.objects[:4]] == ["solved", "unreachable", "invalid", "solved"]


def test_a_loop_with_a_new_goal_each_time_compiles_no_game():
    sokoban, cells = fewest.load("sokoban"), range(1, 14)
    goals = ["#" + "-" * gap + "@" + "-" * (13 - gap) + "#" for gap in cells]
    results = [fewest.solve(sokoban, "#@" + "-" * 13 + "#", goal) for goal in goals]
    assert [each.length for each in results] == list(cells)
    assert all(each.stats.using != LEVEL for each in results)


def test_a_start_may_be_an_iterator_or_a_list_that_changes(as_data):
    eight = fewest.load(EXAMPLES / "eight.toml")
    assert fewest.solve(eight, iter("1234567.8")).length == 1
    result = fewest.solve(fewest.load("sokoban"), rows := [list("#@$.#"), list("#####")])
    rows.clear()
    assert result.stats.using == LEVEL and "<svg" in result._repr_svg_()


def thinly_walled(rng, cells, columns, share):
    def gap(wall):
        return wall if rng.random() < share else " "

    lines = [edge := "+-" * columns + "+"]
    for first in range(0, len(cells), columns):
        lines.append("|" + "".join(cell + gap("|") for cell in cells[first : first + columns])[:-1] + "|")
        lines.append("+" + "".join(gap("-") + "+" for _ in range(columns)))
    return "\n".join([*lines[:-1], edge])


@pytest.mark.parametrize(
    ("rules", "share"),
    [
        ('slide = "P . ... !. -> . ... P !."', 0.2),
        ('walk = "P . -> . P"\npush = "P a . -> . P a"', 0.15),
        ('kick = "!. P . -> !. . P"\nwalk = "P . . -> . . P"', 0.15),
        ('walk = { rule = "P . -> . P", directions = [[0, 1]] }', 0.85),
        ('walk = "P . -> . P"\n[after]\nfall = { rule = "a . -> . a", directions = [[1, 0]] }', 0.2),
    ],
)
def test_levels_with_other_thin_walls_share_one_game(rules, share, thresholds):
    puzzle = fewest.loads(f"""
        goal = {{ some = "X" }}
        board = {{ grid = "auto", walls = "between", ground = {{ E = {{ P = "X", a = "A" }} }} }}
        [moves]
        {rules}
    """)
    rng = random.Random(rules)
    cells = ["PE.........a" if share > 0.5 else rng.sample("PEa.........", 12) for _ in range(2 * COUNT)]
    levels = [thinly_walled(rng, each, 4, share) for each in cells]
    thresholds()
    usual = fewest.solve_many(puzzle, levels, count=True)
    thresholds(WORTH_SMALL_LEVELS=0, MOST_EXPLAINED_LEVELS=0)
    games_before = set(Context.lasting.of_games)
    small = fewest.solve_many(puzzle, levels, count=True)
    assert len(set(Context.lasting.of_games) - games_before) == 1
    assert sum(each.stats.using == LEVEL for each in small) > COUNT
    assert [each.status for each in small] == [each.status for each in usual]
    assert any(usual) and [each for each in small if each] == [each for each in usual if each]
