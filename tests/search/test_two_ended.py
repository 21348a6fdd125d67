"""A* from both ends, against the oracle on seeded games of a few pieces."""

import os
from collections import Counter

import pytest
from oracles.random_games import as_toml, assert_solves, random_piece_game

import fewest

SEEDS = range(int(os.environ.get("FEWEST_TEST_SEEDS", 12)))


@pytest.fixture
def from_both_ends(tuned, thresholds):
    thresholds(LARGE=0, LARGE_FOR_FEW_PIECES=0, LEAST_USEFUL_DISTANCE=0, LEAST_BATCH=1)
    thresholds(CHALLENGERS_TRIAL=1e15)  # so that beside A* it has every turn


@pytest.mark.parametrize("has_costs", [False, True])
@pytest.mark.parametrize("most_rules", [0, 1024], ids=["rays", "plain rules"])
def test_sliding(has_costs, most_rules, from_both_ends, thresholds):
    thresholds(MOST_RAYS_WRITTEN_OUT=most_rules)
    ran = 0
    for game in (random_piece_game(4 * seed, has_costs) for seed in SEEDS[::2]):
        puzzle = fewest.loads(as_toml(game))
        result = assert_solves(game, puzzle)
        assert fewest.solve(puzzle).moves == result.moves
        ran += "both_ends" in result.stats.using
        if result.cost:
            assert fewest.solve(puzzle, max_cost=result.cost).cost == result.cost
            assert fewest.solve(puzzle, max_cost=result.cost - 1).cost is None
    assert ran > len(SEEDS) / 8


def test_pushing(from_both_ends):
    used = Counter()
    for game in (random_piece_game(seed, True) for seed in range(2 * len(SEEDS))):
        puzzle = fewest.loads(as_toml(game))
        result = fewest.solve(puzzle, first=False)
        assert result.cost == game.to_goal(lambda cost: cost).get(game.start)
        assert result.cost is None or fewest.check(puzzle, None, " ".join(result.moves)).cost == result.cost
        used["regions"] += {"both_ends", "regions"} <= set(result.stats.using)
    assert used["regions"] > len(SEEDS) / 8


def test_a_symmetric_goal_and_a_start_that_is_not(from_both_ends):
    level = "#######/#.---.#/#-$---#/#-@$$-#/#--$--#/#.---.#/#######"
    puzzle = fewest.load("sokoban")
    result = fewest.solve(puzzle, level, metric="pushes", first=False)
    assert {"both_ends", "symmetry"} <= set(result.stats.using)
    assert result.cost == fewest.solve(puzzle, level, metric="pushes", method="bidirectional").cost
