"""What IDA* prunes and reads: repeated sequences, and tables that add up in several ways."""

import random
from collections import Counter
from operator import floordiv, mod

import pytest
from oracles.tasks import for_heuristics

import fewest
from fewest._analysis.move_pruning import MovePruner
from fewest._frontends.puzzle import Variant
from fewest._heuristics.patterns.heuristic import PatternDatabases
from fewest._heuristics.patterns.selection import PatternSelector
from fewest._heuristics.patterns.table import PatternTable
from fewest._native.idastar import FORBIDDEN
from fewest._planner.context import task_of
from fewest._runtime.progress import WATCHER
from fewest._runtime.run import Run


def task_at_goal(name, goal):
    question = fewest.load(name)._pose(goal, goal, Variant())
    return task_of(question)


def shuffled(puzzle, position, rng):
    for _ in range(60):
        position = rng.choice(puzzle.neighbors(position)).state
    return position


@pytest.mark.parametrize(
    ("name", "goal", "layers"),
    [
        ("cube:3", "".join(face * 9 for face in "URFDLB"), [18, 243, 3240, 43239]),  # OEIS A080601
        ("tiles:4x4", range(16), [2, 4, 10, 24, 54, 107, 212, 446, 946, 1948]),  # OEIS A089473
    ],
)
def test_the_automaton_lets_one_path_through_for_each_position(name, goal, layers):
    task = task_at_goal(name, goal)
    words = MovePruner(task.analysis, task.start)
    words.grow_to(200_000, Run.within().budget)
    opening, choice_of, following = (each.tolist() for each in words.histories)
    rules = task.analysis.rules.rules
    first = [n for n, rule in enumerate(rules) if all(task.start[s] in allowed for s, allowed in rule.guard)]
    paths, sizes = Counter((rule, opening[rule]) for rule in first), []
    for _ in layers:
        sizes.append(paths.total())
        longer = Counter()
        for (last, history), count in paths.items():
            for rule in range(len(rules)):
                if words.legal_after[last] >> rule & 1:
                    longer[rule, following[history][choice_of[rule]]] += count
        paths = Counter({key: count for key, count in longer.items() if key[1] != FORBIDDEN})
    assert sizes == layers


def test_the_twenty_four_puzzle_is_split_into_blocks_that_share_their_rows():
    task = for_heuristics(task_at_goal("tiles:5x5", range(25)))
    selector = PatternSelector(task.analysis, task.goal, task.start)
    tables = selector.split_anew(selector.plan(200_000_000, None), 1, None).tables
    spans = [sorted(len({f(tile, 5) for tile in table}) for f in (floordiv, mod)) for table in tables]
    assert sorted(spans) == [[2, 3], [2, 3], [2, 3], [3, 3]]
    assert len({PatternTable(task, selector, table).shape for table in tables}) == 1


@pytest.mark.parametrize(("name", "goal"), [("tiles:3x3", "123456780"), ("tiles:2x4", "12345670")])
def test_several_splits_and_long_repeats_lose_no_solution(name, goal, patterns, thresholds, monkeypatch):
    thresholds(TABLE_SIZES=(1500,), WORK_PER_WORD=1e-6, MOST_WORDS=20_000, BESIDE_IDASTAR=0)
    used, read = [], PatternDatabases._read
    monkeypatch.setattr(
        PatternDatabases, "_read", lambda bound, arrays: used.append(bound) or read(bound, arrays)
    )
    puzzle, rng = fewest.load(name), random.Random(name)
    for _ in range(6):
        start = shuffled(puzzle, goal, rng)
        found, oracle = (fewest.solve(puzzle, start, count=True, method=m) for m in ("heuristic", "table"))
        assert found == oracle and found.stats.using == ("patterns",)
    splits = [{frozenset(lookup.table for lookup in group) for group in each._plan.groups} for each in used]
    assert splits and min(map(len, splits)) > 1


def test_an_iteration_tells_the_time_left(thresholds):
    thresholds(WORTH_TABLES=float("inf"), BESIDE_IDASTAR=0)
    heard = set()
    watching = WATCHER.set(lambda depth, _positions, _memory, seconds_left: heard.add(seconds_left))
    try:
        start = "15 14 0 4 11 1 6 13 7 5 8 9 3 2 10 12"
        found = fewest.solve(fewest.load("tiles:4x4"), start, range(16), method="heuristic", timeout=1)
    finally:
        WATCHER.reset(watching)
    assert found.lower_bound > 43 and any(heard)
