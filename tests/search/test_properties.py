"""Every method against the oracle, on seeded random rules."""

import os
import random
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from oracles.random_puzzles import assert_agrees, random_case

import fewest
from fewest._native.toolchain.loader import Kernel
from fewest._stores.layers import narrow

BLANK_ONLY_ORBIT = 112
SEEDS = [*range(int(os.environ.get("FEWEST_TEST_SEEDS", 32))), BLANK_ONLY_ORBIT]
each_seed = pytest.mark.parametrize("seed", SEEDS)
STORES = {
    "plain": {"plain"},
    "tuned": {"hashed"},
    "symmetric": {"hashed"},
    "handed_over": {"plain", "hashed"},
}
STORES["ranked"] = {"bitmap", "hashed"}  # some rules have no ranking


def check_solving(case, **options):
    result = fewest.solve(case.puzzle, count=True, **options)
    assert_agrees(case, result)
    if result:
        listed = [each.moves for each in islice(fewest.solutions(case.puzzle, **options), 12)]
        assert listed == list(islice(case.solutions(case.start), 12))
        assert fewest.check(case.puzzle, None, result.moves).cost == result.cost
    if result.length and all(move.cost == 1 for move in case.moves):
        assert fewest.solve(case.puzzle, max_moves=result.length, **options).moves == result.moves
        assert fewest.solve(case.puzzle, max_moves=result.length - 1, **options).status == "beyond_limit"
    return result.stats


@pytest.fixture(autouse=True)
def short_head_start(thresholds):
    thresholds(HEAD_START=5e7)


@each_seed
@pytest.mark.parametrize("costs", [False, True])
@pytest.mark.parametrize(
    ("setting", "method"),
    [
        ("plain", "auto"),
        ("handed_over", "auto"),
        ("tuned", "bidirectional"),
        ("tuned", "table"),
        ("symmetric", "bidirectional"),
    ],
)
def test_exhaustive_searches(seed, costs, setting, method, request, own_pattern_cache):
    request.getfixturevalue(setting)
    case = random_case(seed, costs)
    stats = check_solving(case, method=method, threads=2)
    if stats.method != "proof" and (setting, stats.method) != ("handed_over", "idastar"):
        assert stats.using[0] in STORES[setting]
        assert stats.method == "astar" or all(move.cost == 1 for move in case.moves)


@each_seed
@pytest.mark.parametrize("costs", [False, True])
@pytest.mark.parametrize("setting", ["tuned", "patterns"])
def test_idastar(seed, costs, setting, request, own_pattern_cache, thresholds):
    request.getfixturevalue(setting)
    case = random_case(seed, costs)
    if case.start in case.distances and setting == "patterns":
        thresholds(BESIDE_IDASTAR=0)
    stats = check_solving(case, method="heuristic", threads=2)
    assert stats.method in ("idastar", "proof") or case.start not in case.distances or setting == "tuned"


@each_seed
@pytest.mark.parametrize("costs", [False, True])
def test_solving_forward_only(seed, costs, tuned, monkeypatch):
    monkeypatch.setattr("fewest._successors.rules.RuleSpace.goes_backward", False)
    stats = check_solving(random_case(seed, costs), method="bidirectional")
    assert stats.method in ("proof", "breadth_first", "astar")


@each_seed
@pytest.mark.parametrize("setting", STORES)
def test_layers(seed, setting, request):
    request.getfixturevalue(setting)
    case = random_case(seed)
    found = fewest.explore(case.puzzle)
    assert (found.layers, found.complete) == ([len(layer) for layer in case.layers], True)
    assert found.stats.using[0] in STORES[setting]
    in_symbol_order = sorted(case.layers[-1], key=lambda state: [case.symbols.index(s) for s in state])
    assert found.farthest == in_symbol_order[:10]
    cut = fewest.explore(case.puzzle, max_moves=len(case.layers) - 1)
    assert (cut.layers, cut.complete, cut.farthest) == (found.layers, False, found.farthest)


@pytest.mark.parametrize(
    ("setting", "call", "word", "least"),
    [
        ("ranked", fewest.explore, "bitmap", 40),
        ("symmetric", fewest.explore, "symmetry", 10),
        ("symmetric", lambda puzzle: fewest.solve(puzzle, method="bidirectional"), "symmetry", 3),
        ("handed_over", fewest.explore, "hashed", 20),
        ("handed_over", fewest.solve, "hashed", 10),
        ("patterns", lambda puzzle: fewest.solve(puzzle, method="heuristic"), "patterns", 25),
    ],
)
def test_paths_that_not_all_rules_allow_ran_for_many_seeds(setting, call, word, least, request):
    request.getfixturevalue(setting)
    assert sum(word in call(random_case(seed).puzzle).stats.using for seed in range(45)) >= least


@each_seed
@pytest.mark.parametrize("setting", ["plain", "tuned", "handed_over"])
def test_dead_ends(seed, setting, request):
    request.getfixturevalue(setting)
    case = random_case(seed)
    found, table = fewest.explore(case.puzzle, dead_ends=True), fewest.table(case.puzzle, start=case.start)
    assert found.dead_ends == len(case.graph) - len(case.distances)
    assert dict(table.items()) == {state: case.distances.get(state) for state in case.graph}
    assert {found.stats.using[0], table.stats.using[0]} <= STORES[setting]


@each_seed
@pytest.mark.parametrize("setting", ["plain", "tuned", "ranked"])
def test_tables(seed, setting, request, tmp_path):
    request.getfixturevalue(setting)
    case = random_case(seed)
    if len(case.start) > 10 and (case.counts or any("?" in goal for goal in case.goals)):
        assert check_solving(case, table=fewest.table(case.puzzle, start=case.start)).method == "table"
        return
    built = fewest.table(case.puzzle)
    built.save(tmp_path / "table")
    table = fewest.Table.open(tmp_path / "table", case.puzzle)
    rows = np.array([[case.symbols.index(symbol) for symbol in state] for state in case.graph])
    assert table.distances(rows).tolist() == [case.distances.get(state, -1) for state in case.graph]
    listed = list(islice(table.items(), 3000))
    assert len(dict(listed)) == len(listed) == min(3000, table.states)  # no two positions share a rank
    assert all(case.distances.get(p) == distance for p, distance in listed if p in case.graph)
    assert check_solving(case, table=table).method == "table" and built.stats.using[0] in STORES[setting]


@each_seed
@pytest.mark.parametrize("method", ["auto", "bidirectional", "table"])
def test_batches(seed, method, tuned):
    case = random_case(seed)
    starts = random.Random(seed).choices(list(case.graph), k=20)
    counted = fewest.solve_many(case.puzzle, starts, count=True, method=method)
    limited = fewest.solve_many(case.puzzle, starts, max_moves=4, method=method)
    for start, whole, cut in zip(starts, counted, limited, strict=True):
        assert_agrees(case, whole, start)
        within = case.distances.get(start, 5) <= 4
        assert cut.moves == (next(case.solutions(start)) if within else [])
        assert bool(cut) == within and (cut.status != "unreachable" or start not in case.distances)
    if len(case.goals) == 1 and "?" not in case.goals[0] and not case.counts and len(case.start) < 10:
        assert {each.stats.method for each in limited} <= {
            "proof",
            "pairs" if method == "bidirectional" else "table",
        }


@each_seed
def test_no_proof_calls_a_reachable_position_unreachable(seed):
    from fewest._frontends.puzzle import Variant
    from fewest._planner.context import task_of

    case, rng = random_case(seed), random.Random(seed)
    for state in rng.choices(list(case.graph), k=25):
        for goal in (state, [symbol if rng.random() < 0.7 else "?" for symbol in state]):
            assert task_of(case.puzzle._pose(None, " ".join(goal), Variant())).why_unreachable() is None


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_on_disk(seed, tmp_path, thresholds):
    thresholds(MOST_STATES_PER_TASK=100)
    case = random_case(seed)
    found = fewest.explore(case.puzzle, work_dir=tmp_path / "explore")
    assert found.layers == [len(each) for each in case.layers] and "disk" in found.stats.using
    result = fewest.solve(case.puzzle, count=True, work_dir=tmp_path / "solve")
    assert_agrees(case, result)
    assert "disk" in result.stats.using or result.stats.method == "proof"


def test_many_narrow_layers_in_one_call(tuned, thresholds, monkeypatch):
    """With so little room and width that the kernel and the usual way take turns."""
    thresholds(NARROW_DEPTH=0)
    ran, run = Counter(), narrow.NarrowLayers._ran
    monkeypatch.setattr(narrow.NarrowLayers, "_ran", lambda *given: ran.update([it := run(*given)]) or it)
    for seed in SEEDS:
        thresholds(NARROW_WORDS=[0, 64, 4096][seed % 3])
        thresholds(PLAIN_WORK=[0, 30_000][seed % 2], PLAIN_WORK_ONCE_LOADED=[0, 30_000][seed % 2])
        case = random_case(seed, False)
        assert_agrees(case, fewest.solve(case.puzzle, case.start, count=True))
        for start in sorted(case.distances, key=case.distances.get)[-3:]:
            if start in case.graph:
                assert fewest.solve(case.puzzle, start).moves == next(case.solutions(start))
                short = fewest.solve(case.puzzle, start, max_moves=max(0, case.distances[start] - 1))
                assert bool(short) == (case.distances[start] == 0)
    assert ran[True] > len(SEEDS) and ran[False]


def test_a_long_solution_takes_few_calls(monkeypatch):
    calls, call = [], Kernel.__call__
    monkeypatch.setattr(Kernel, "__call__", lambda *given: calls.append(1) or call(*given))
    towers = fewest.load("hanoi:12")
    found = fewest.solve(towers)
    assert found.length == 4095 and fewest.check(towers, moves=found.moves) and 0 < len(calls) < 1000
    assert fewest.explore(towers).layers == [2 ** distance.bit_count() for distance in range(4096)]
