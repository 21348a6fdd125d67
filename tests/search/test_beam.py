"""Questions whose length follows from a count, against the oracle of games and on known boards."""

import math
import os
from collections import Counter

import pytest
from oracles.game_oracle import Game
from oracles.random_games import Dice, as_toml

import fewest

SEEDS = range(int(os.environ.get("FEWEST_TEST_SEEDS", 30)))
CAPTURES = [
    "a a _ -> _ _ a",
    "$v!_ a -> _ $v",
    "$v!_ $w!_ _ -> _ _ $v",
    "a _ ... b -> _ _ ... a",
    "b a -> a _",
]
SPOILERS = ["a _ -> _ a", "a a a -> _ a _"]  # which take away another number of pieces


def capturing_game(seed):
    dice = Dice(f"captures {seed}")
    rng, dice.has_thin_walls, dice.ground = dice.rng, False, {}
    moves = [dice.rule(f"m{number}", CAPTURES) for number in range(rng.randint(1, 3))]
    moves += [dice.rule("odd", SPOILERS)] * (seed % 5 == 0)
    moves[0].when = {"some": [dice.rule("", ["a"])]} if seed % 3 == 0 else None
    start = tuple(rng.choices(["a", "b", dice.floor], [5, 1, 2], k=8))
    game = Game(2, 4, dice.floor, {}, None, moves, [], [], [], start)
    game.explore(math.inf)
    like = rng.choice(game.layers[-1])
    game.goals = [like if seed % 2 else {"count": {dice.floor: like.count(dice.floor) + (seed % 8 == 0)}}]
    return game


def test_a_beam_gives_only_shortest_solutions(tuned, thresholds):
    thresholds(FIRST_BEAM=1, BEAM_GROWTH=2)
    methods = Counter()
    for game in map(capturing_game, SEEDS):
        puzzle = fewest.loads(as_toml(game))
        result = fewest.solve(puzzle, first=False)
        assert result.length == game.distances.get(game.start)
        assert not result or fewest.check(puzzle, None, result.moves)
        methods[result.stats.method] += 1
    assert len(SEEDS) > methods["beam"] > len(SEEDS) / 3


FRENCH = """
    start = "##.oo## / #ooooo# / ooooooo / ooooooo / ooooooo / #ooooo# / ##ooo##"
    goal = { count = { o = 1 } }
    board = { grid = "auto" }
    moves = { jump = "o o . -> . . o" }
"""
KNIGHTS_TOUR = f"""
    start = "N{"." * 63}"
    goal = {{ none = "." }}
    board = {{ grid = [8, 8] }}
    moves = {{ jump = {{ rule = "N . -> x N", directions = "knight" }} }}
"""


@pytest.mark.parametrize(("text", "length"), [(None, 31), (FRENCH, 35), (KNIGHTS_TOUR, 63)], ids=[31, 35, 63])
def test_boards_too_large_to_search(text, length):
    puzzle = fewest.loads(text) if text else fewest.load("peg:english")
    result = fewest.solve(puzzle, first=False)
    assert (result.length, result.stats.method) == (length, "beam") and fewest.check(
        puzzle, None, result.moves
    )
