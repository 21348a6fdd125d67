"""Tables of symmetry classes, and the search that reads them, against the oracle."""

import os
import random
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from oracles.group_puzzles import group_case
from oracles.random_puzzles import assert_agrees
from oracles.tasks import for_heuristics, packed, prepared

import fewest
from fewest._heuristics import kinds
from fewest._heuristics.classes.heuristic import class_tables
from fewest._heuristics.classes.selection import ClassSelector, views_of
from fewest._planner.heuristics import HeuristicPool
from fewest._runtime.run import Run

SEEDS = range(int(os.environ.get("FEWEST_TEST_SEEDS", 16)))


@pytest.fixture
def built(thresholds):
    def task_and_table(case, size):
        thresholds(CLASS_SIZES=(size,))
        task = prepared([case])
        return task, next(
            (each.build(Run.within()) for each in class_tables(for_heuristics(task), size)), None
        )

    return task_and_table


def full_table(moves, colours):
    """Every arrangement of these colours, with its distance. It knows nothing of symmetry."""
    distances, layer = {tuple(colours): 0}, [tuple(colours)]
    for shown in layer:
        for move in moves:
            if (before := tuple(shown[facelet] for facelet in move)) not in distances:
                distances[before] = distances[shown] + 1
                layer.append(before)
    return distances


def permutation(facelets, position):
    return facelets.turned[facelets.twist_of, position[facelets.piece_of]]


@pytest.mark.parametrize("bits", [2, 4])
def test_a_reduced_table_gives_the_distances_of_the_full_one(bits, built, monkeypatch):
    monkeypatch.setenv("FEWEST_CACHE_LIMIT", "1K")
    monkeypatch.setattr(ClassSelector, "_bits", bits)
    chosen, plans, checked = [], ClassSelector.plans, Counter()

    def one_at_random(*arguments):
        found = plans(*arguments)
        chosen[:] = [rng.choice([plan for plan in found if len(plan.subgroup.members) > 1] or found)]
        return chosen

    monkeypatch.setattr(ClassSelector, "plans", one_at_random)
    for seed in SEEDS:
        rng, case = random.Random(seed), group_case(seed)
        task, bound = built(case, rng.choice([300, 3000]))
        if bound is None:
            continue
        (plan,), group, base = chosen, bound.group, bound.table.base
        joint = plan.rows + plan.columns
        views = [joint[group.symmetries[view]] for view in views_of(group, joint)]
        tables = [full_table(group.facelets.moves.tolist(), view.tolist()) for view in views]
        states = rng.sample(list(case.graph), min(200, len(case.graph)))
        for state, row in zip(states, packed(task, states), strict=True):
            goes_to = permutation(group.facelets, bound.position(row))
            holds = [np.argsort(goes_to), goes_to][: 1 + group.can_be_inverted]
            seen = zip(views, tables, strict=True)
            full = max(table[tuple(view[each])] for view, table in seen for each in holds)
            estimate = bound.estimates(row[None])[0]
            # Below its window a table knows only a block's least distance, and above it nothing more.
            assert estimate == min(full, base + 2**bits - 1) if full > base else estimate <= full
            assert estimate <= case.distances[state]
            checked["in the window"] += full > base
        checked["reduced"] += len(bound.table.codes.words) < plan.height
        checked["twists"] += group.facelets.twists.max() > 1
        checked["identical pieces"] += len(set(case.start)) < len(case.start)
        checked["inverses"] += group.can_be_inverted
    assert min(checked.values()) >= len(SEEDS) // 8 and checked["in the window"] > 50 * len(SEEDS)


def test_the_inverse_is_read_only_where_it_is_as_far(built, own_pattern_cache):
    seen = Counter()
    for case in map(group_case, SEEDS):
        task, bound = built(case, 3000)
        if bound is None:
            continue
        facelets, colours = bound.group.facelets, bound.group.colours
        distances = full_table(facelets.moves.tolist(), colours.tolist())
        positions = map(bound.position, packed(task, islice(case.graph, 300)))
        pairs = ((np.argsort(each), each) for each in (permutation(facelets, each) for each in positions))
        is_sound = all(distances[tuple(colours[a])] == distances.get(tuple(colours[b])) for a, b in pairs)
        is_read = len(bound.seen) > bound.plain_views
        assert is_sound or not is_read
        seen[is_sound, is_read, facelets.has_inverses] += 1
    assert seen[True, True, True] and seen[False, False, True] and seen[False, False, False]


@pytest.fixture
def classes(patterns, thresholds):
    thresholds(TABLE_SIZES=(), BESIDE_IDASTAR=0)


def test_the_search_finds_the_first_solution_and_all_the_others(classes, thresholds):
    used = Counter()
    for seed in SEEDS[: len(SEEDS) // 2]:
        thresholds(CLASS_SIZES=[(200,), (3000,), (200, 3000)][seed % 3], MOST_WORDS=[0, 3000][seed % 2])
        thresholds(WORK_PER_WORD=1e-6)
        rng, case = random.Random(seed), group_case(seed)
        near = [state for state in case.graph if case.distances[state] <= 8 and case.count(state) < 200]
        for start in [*rng.choices(near, k=2), max(near, key=case.distances.get)]:
            first = fewest.solve(case.puzzle, start, count=True, method="heuristic")
            assert_agrees(case, first, start)
            every = fewest.solutions(case.puzzle, start, method="heuristic")
            assert [each.moves for each in every] == list(case.solutions(start))
            some = fewest.solve(case.puzzle, start, first=False, method="heuristic")
            assert some.length == first.length and fewest.check(case.puzzle, start, some.moves)
            used.update(first.stats.using)
    assert used["classes"] > len(SEEDS) // 2


def test_a_table_comes_back_if_a_larger_one_fails(built, free_tables, thresholds, monkeypatch):
    case = next(case for case in map(group_case, SEEDS) if built(case, 200)[1])
    task, run = prepared([case]), Run.within()
    thresholds(CLASS_SIZES=(200, 3000), ENTRY_TO_LOAD=1)
    monkeypatch.setattr(kinds, "WITHOUT_TABLES", [])
    pool, states = HeuristicPool(for_heuristics(task)), packed(task, islice(case.graph, 100))
    assert pool.improve(200, run)
    before = pool.best.estimates(states)
    monkeypatch.setattr("fewest._heuristics.classes.heuristic.fill", lambda *_: None)
    assert not pool.improve(3000, run) and before.any() and (pool.best.estimates(states) == before).all()
    assert not pool.best.members[0].table.codes.words.flags.owndata  # mapped from the cache


def test_runs_that_are_each_too_short_pay_for_a_table_together(built, free_tables, thresholds, monkeypatch):
    case = next(case for case in map(group_case, SEEDS) if built(case, 200)[1])
    task = for_heuristics(prepared([case]))
    thresholds(CLASS_SIZES=(201,), TABLE_SIZES=(), CHOOSING_CLASSES=1000, WORTH_RECORDING=0, EARLIER_RUNS=1)
    monkeypatch.setattr(kinds, "WITH_TABLES", [class_tables])

    def builds(work, **limits):
        pool = HeuristicPool(task, for_idastar=True)
        has_built = pool.improve(work, Run.within(**limits))
        pool.count(work)
        return has_built

    assert [builds(300), builds(300), builds(300)] == [False] * 3
    assert not builds(300, timeout=1000) and not builds(10)
    assert builds(300)


def test_a_cube_is_solved_alike_with_and_without_classes(classes, thresholds):
    """Ten moves, on a group too large for the oracle."""
    thresholds(CLASS_SIZES=(300_000,))
    cube, scramble = fewest.load("cube:3"), "R2 U F' D L2 B R' U2 F D'"
    found = fewest.solve(cube, scramble=scramble, method="heuristic", count=True)
    thresholds(CLASS_SIZES=(), TABLE_SIZES=(200_000,))
    other = fewest.solve(cube, scramble=scramble, method="heuristic", count=True)
    assert found == other and found.length == 10
    assert found.stats.using == ("classes",) != other.stats.using
