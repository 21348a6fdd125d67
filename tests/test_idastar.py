"""What IDA* prunes and reads: repeated sequences, and tables that add up in several ways."""

import random
from collections import Counter
from operator import floordiv, mod

import pytest

import fewest
from fewest._analysis.move_pruning import MovePruner
from fewest._bounds.patterns import PatternBound
from fewest._kernels.idastar import FORBIDDEN
from fewest._language.puzzle import Variant
from fewest._runtime.progress import WATCHER
from fewest._runtime.run import Run
from fewest._search.iteration import Iteration
from fewest._search.task import task_of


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
    bound, _ = PatternBound.offers(task_at_goal("tiles:5x5", range(25)).aim(None), [200_000_000])
    spans = [
        sorted(len({f(tile, 5) for tile in table}) for f in (floordiv, mod)) for table in bound._plan.tables
    ]
    assert sorted(spans) == [[2, 3], [2, 3], [2, 3], [3, 3]]
    assert len({table.shape for table in bound._tables}) == 1


@pytest.mark.parametrize(("name", "goal"), [("tiles:3x3", "123456780"), ("tiles:2x4", "12345670")])
def test_several_splits_and_long_repeats_lose_no_solution(name, goal, patterns, thresholds, monkeypatch):
    thresholds(TABLE_SIZES=(1500,), WORDS_PER_SECOND=1e12, MOST_WORDS=20_000, SIDELINE_DELAY=100)
    used, read = [], PatternBound._read
    monkeypatch.setattr(
        PatternBound, "_read", lambda bound, arrays: used.append(bound) or read(bound, arrays)
    )
    puzzle, rng = fewest.load(name), random.Random(name)
    for _ in range(6):
        start = shuffled(puzzle, goal, rng)
        found, oracle = (fewest.solve(puzzle, start, count=True, method=m) for m in ("heuristic", "table"))
        assert found == oracle and found.stats.using == ("patterns",)
    assert all(len(bound._plan.tables) > len(bound._relaxation.tables) for bound in used) and used


def test_an_iteration_that_will_last_long_begins_again_and_tells_the_time_left(
    patterns, thresholds, monkeypatch
):
    thresholds(SIDELINE_DELAY=100)
    begun, heard = Counter(), set()
    start = Iteration.__init__
    monkeypatch.setattr(Iteration, "__init__", lambda *given: begun.update([given[3]]) or start(*given))
    monkeypatch.setattr(Iteration, "seconds_left", lambda _: 1000.0)
    monkeypatch.setattr(Iteration, "has_ended", _not_at_first(Iteration.has_ended))
    monkeypatch.setattr("fewest._runtime.budget.POLL_SECONDS", 0)
    puzzle, watching = (
        fewest.load("tiles:3x3"),
        WATCHER.set(lambda depth, *rest: heard.add((depth, rest[-1]))),
    )
    try:
        found = fewest.solve(puzzle, "867254301", method="heuristic")
    finally:
        WATCHER.reset(watching)
    assert found == fewest.solve(puzzle, "867254301", method="table")
    assert begun[31] == 2 and (31, 1000.0) in heard


def _not_at_first(has_ended):
    asked = []

    def later(iteration, **options):
        asked.append(iteration)
        return asked.count(iteration) > 1 and has_ended(iteration, **options)

    return later
