"""Every method against the oracle, on seeded random rules."""

import os
import random
from itertools import islice

import numpy as np
import pytest
from random_puzzles import random_case

import fewest

BLANK_ONLY_ORBIT = 112
SEEDS = [*range(int(os.environ.get("FEWEST_TEST_SEEDS", 45))), BLANK_ONLY_ORBIT]
each_seed = pytest.mark.parametrize("seed", SEEDS)


def assert_agrees(case, result, start):
    if start not in case.distances:
        assert result.status == "unreachable"
        return
    assert (result.status, result.cost) == ("solved", case.distances[start])
    assert result.moves == next(case.solutions(start))
    assert result.path[0] == start and case.is_goal(result.path[-1])
    assert result.solutions == case.count(start)


def check_solving(case, **options):
    result = fewest.solve(case.puzzle, count=True, **options)
    assert_agrees(case, result, case.start)
    if result:
        listed = [each.moves for each in islice(fewest.solutions(case.puzzle, **options), 12)]
        assert listed == list(islice(case.solutions(case.start), 12))
        assert fewest.check(case.puzzle, None, result.moves).cost == result.cost
    if result.length and all(move.cost == 1 for move in case.moves):
        assert fewest.solve(case.puzzle, max_moves=result.length, **options).moves == result.moves
        assert fewest.solve(case.puzzle, max_moves=result.length - 1, **options).status == "beyond_limit"


@pytest.fixture(autouse=True)
def prompt_sideline(monkeypatch):
    monkeypatch.setattr("fewest._search.engine._SIDELINE_DELAY", 0.15)


@each_seed
@pytest.mark.parametrize("costs", [False, True])
@pytest.mark.parametrize(
    ("setting", "method"),
    [
        ("plain", "auto"),
        ("tuned", "bidirectional"),
        ("tuned", "table"),
        ("symmetric", "bidirectional"),
        ("tuned", "heuristic"),
        ("patterns", "heuristic"),
    ],
)
def test_solving(seed, costs, setting, method, request, own_pattern_cache):
    request.getfixturevalue(setting)
    check_solving(random_case(seed, costs), method=method, threads=2)


@each_seed
@pytest.mark.parametrize("costs", [False, True])
def test_solving_forward_only(seed, costs, tuned, monkeypatch):
    monkeypatch.setattr("fewest._search.space.reversed_rules", lambda _rules: None)
    check_solving(random_case(seed, costs), method="bidirectional")


@each_seed
@pytest.mark.parametrize("setting", ["plain", "tuned", "symmetric", "ranked"])
def test_layers(seed, setting, request):
    request.getfixturevalue(setting)
    case = random_case(seed)
    found = fewest.explore(case.puzzle)
    assert (found.layers, found.complete) == ([len(layer) for layer in case.layers], True)
    in_symbol_order = sorted(case.layers[-1], key=lambda state: [case.symbols.index(s) for s in state])
    assert found.farthest == in_symbol_order[:10]
    cut = fewest.explore(case.puzzle, max_moves=len(case.layers) - 1)
    assert (cut.layers, cut.complete, cut.farthest) == (found.layers, False, found.farthest)


@each_seed
@pytest.mark.parametrize("setting", ["plain", "tuned"])
def test_dead_ends(seed, setting, request):
    request.getfixturevalue(setting)
    case = random_case(seed)
    assert fewest.explore(case.puzzle, dead_ends=True).dead_ends == len(case.graph) - len(case.distances)
    table = fewest.table(case.puzzle, start=case.start)
    assert dict(table.items()) == {state: case.distances.get(state) for state in case.graph}


@each_seed
@pytest.mark.parametrize("setting", ["plain", "tuned", "ranked"])
def test_tables(seed, setting, request, tmp_path):
    request.getfixturevalue(setting)
    case = random_case(seed)
    if len(case.start) > 10 and (case.counts or any("?" in goal for goal in case.goals)):
        return check_solving(case, table=fewest.table(case.puzzle, start=case.start))
    fewest.table(case.puzzle).save(tmp_path / "table")
    table = fewest.Table.open(tmp_path / "table", case.puzzle)
    rows = np.array([[case.symbols.index(symbol) for symbol in state] for state in case.graph])
    assert table.distances(rows).tolist() == [case.distances.get(state, -1) for state in case.graph]
    listed = list(islice(table.items(), 3000))
    assert len(dict(listed)) == len(listed) == min(3000, table.states)  # no two positions share a rank
    assert all(case.distances.get(p) == distance for p, distance in listed if p in case.graph)
    return check_solving(case, table=table)


@each_seed
@pytest.mark.parametrize("method", ["auto", "bidirectional", "table"])
def test_batches(seed, method, tuned):
    case = random_case(seed)
    starts = random.Random(seed).choices(list(case.graph), k=20)
    for start, result in zip(
        starts, fewest.solve_many(case.puzzle, starts, count=True, method=method), strict=True
    ):
        assert_agrees(case, result, start)
    for start, result in zip(
        starts, fewest.solve_many(case.puzzle, starts, max_moves=4, method=method), strict=True
    ):
        within = case.distances.get(start, 5) <= 4
        assert result.moves == (next(case.solutions(start)) if within else [])
        assert bool(result) == within and (result.status != "unreachable" or start not in case.distances)


@each_seed
def test_no_proof_calls_a_reachable_position_unreachable(seed):
    from fewest._derive.narrowing import narrowed
    from fewest._derive.proofs import why_unreachable
    from fewest._model.puzzle import Variant

    case, rng = random_case(seed), random.Random(seed)
    for state in rng.choices(list(case.graph), k=25):
        for goal in (state, [symbol if rng.random() < 0.7 else "?" for symbol in state]):
            question = case.puzzle._pose(None, " ".join(goal), Variant())
            assert (
                why_unreachable(
                    narrowed(question.rules, [question.start]), question.start, question.goal, str
                )
                is None
            )


@each_seed
@pytest.mark.parametrize("costs", [False, True])
def test_no_bound_exceeds_the_distance(seed, costs, patterns):
    from fewest._derive.narrowing import narrowed
    from fewest._model.puzzle import Variant
    from fewest._search.bounds import Bounds
    from fewest._search.budget import Budget

    case = random_case(seed, costs)
    question = case.puzzle._pose(None, None, Variant())
    bounds = Bounds(narrowed(question.rules, [question.start]), question.goal, question.start, Budget())
    bounds.prepare_for(1, 1)
    states, lookups = list(case.distances), bounds.problem.lookups
    places = bounds.patterns.places([question.read(state) for state in states]) if states else []
    for state, place in zip(states, places, strict=True):
        ranks = lookups.layout[:, 2] + place[:, 0] * lookups.layout[:, 3] + place[:, 1]
        costs_by_lookup = lookups.cost_of[lookups.distances[ranks]]
        sums = [
            costs_by_lookup[a:b].sum()
            for a, b in zip(lookups.first_lookup, lookups.first_lookup[1:], strict=False)
        ]
        assert max(sums, default=0) <= case.distances[state]


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_on_disk(seed, tmp_path, monkeypatch):
    monkeypatch.setattr("fewest._search.disk_layers._GREATEST_CAPACITY", 100)
    case = random_case(seed)
    assert fewest.explore(case.puzzle, work_dir=tmp_path / "explore").layers == [
        len(each) for each in case.layers
    ]
    assert_agrees(case, fewest.solve(case.puzzle, count=True, work_dir=tmp_path / "solve"), case.start)
