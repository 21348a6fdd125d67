"""Every engine against the oracle, on seeded random games."""

import os
from collections import Counter
from functools import cache

import numpy as np
import pytest
from oracles.random_games import as_toml, assert_solves, random_game

import fewest

SEEDS = range(int(os.environ.get("FEWEST_TEST_SEEDS", 28)))
each_seed = pytest.mark.parametrize("seed", SEEDS)
STORES = {"plain": {"plain"}, "tuned": {"hashed"}, "handed_over": {"plain", "hashed"}}


@cache
def puzzle_of(seed, has_costs=False):
    return fewest.loads(as_toml(random_game(seed, has_costs)))


@pytest.fixture
def use(request, thresholds):
    thresholds(SITES_PER_PIECE=1)

    def set_up(setting, *, rays_stay):
        request.getfixturevalue(setting)
        thresholds(MOST_RAYS_WRITTEN_OUT=0 if rays_stay else 10_000)

    return set_up


@each_seed
@pytest.mark.parametrize("has_costs", [False, True])
def test_solving(seed, has_costs, use, own_pattern_cache):
    game, puzzle = random_game(seed, has_costs), puzzle_of(seed, has_costs)
    for setting, rays_stay in [("plain", True), ("handed_over", False), ("tuned", True), ("tuned", False)]:
        use(setting, rays_stay=rays_stay)
        stats = assert_solves(game, puzzle).stats
        assert stats.method in ("proof", "idastar", "pairs") or stats.using[0] in STORES[setting]
    if game.start in game.weights:
        assert_solves(game, puzzle, method="heuristic")


@each_seed
def test_layers_and_tables(seed, use, tmp_path):
    game, puzzle = random_game(seed), puzzle_of(seed)
    order = {symbol: puzzle.symbols.index(game.piece(symbol)) for symbol in puzzle.symbols} | {"#": 99}
    for setting, rays_stay in [("plain", True), ("handed_over", True), ("tuned", True), ("tuned", False)]:
        use(setting, rays_stay=rays_stay)
        found = fewest.explore(puzzle, dead_ends=True)
        assert found.layers == list(map(len, game.layers)) and found.stats.using[0] in STORES[setting]
        assert (
            found.farthest == sorted(game.layers[-1], key=lambda cells: [order[cell] for cell in cells])[:10]
        )
        assert found.dead_ends == len(game.graph) - len(game.distances)
        table = fewest.table(puzzle, start=text_of_start(puzzle))
        assert dict(table.items()) == {position: game.distances.get(position) for position in game.graph}

    table.save(tmp_path / "table")
    table = fewest.Table.open(tmp_path / "table", puzzle)
    assert [table.distance(str(position)) for position, _ in table.items()] == [n for _, n in table.items()]
    if "#" not in game.start:
        rows = np.array([list(map(puzzle.symbols.index, position)) for position in game.graph])
        assert table.distances(rows).tolist() == [game.distances.get(position, -1) for position in game.graph]
    assert assert_solves(game, puzzle, table=table).stats.method == "table"
    drawn = fewest.sample(puzzle, text_of_start(puzzle), distance=1, count=500)
    assert set(drawn) == {position for position, distance in game.distances.items() if distance == 1}


def text_of_start(puzzle):
    return str(fewest.check(puzzle).path[0])


@each_seed
def test_the_legal_moves(seed):
    game, puzzle = random_game(seed), puzzle_of(seed)
    shown = {position: position for position, _ in fewest.table(puzzle, start=text_of_start(puzzle)).items()}
    for position in list(game.graph)[:: 1 + len(game.graph) // 12]:
        names = list(dict.fromkeys(name for name, _, _ in game.graph[position]))
        reason = fewest.check(puzzle, shown[position], "zz").reason
        assert reason.endswith(f"(legal: {' '.join(names[:20]) + ' ...' * (len(names) > 20) or 'none'})")


@pytest.mark.parametrize("seed", SEEDS[::6])
def test_on_disk(seed, tmp_path):
    game, puzzle = random_game(seed), puzzle_of(seed)
    found = fewest.explore(puzzle, work_dir=tmp_path / "explore")
    assert found.layers == list(map(len, game.layers)) and "disk" in found.stats.using
    assert_solves(game, puzzle, work_dir=tmp_path / "solve")


def test_the_seeds_reach_every_feature_and_both_packings(use):
    use("tuned", rays_stay=True)
    texts = [as_toml(random_game(seed, has_costs)) for seed in range(40) for has_costs in (False, True)]
    features = ["...", "!", "|", "$v=", " / ", '"x" =', "between", '"floor"', '"some"', '"none"', '"count"']
    features += ['"when"', '"fall"', '"then"', '"everywhere"', '"cost" = 0', '"letters"', "avoid = [{"]
    assert [feature for feature in features if sum(feature in text for text in texts) < 4] == []
    used = Counter(word for seed in range(40) for word in fewest.explore(puzzle_of(seed)).stats.using)
    assert min(used["piece_lists"], used["cells"]) >= 5
