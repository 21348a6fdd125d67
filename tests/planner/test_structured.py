"""Every method against the oracle on structured puzzles, with one cache and very small tables."""

import os
from collections import Counter

import pytest
from oracles.random_puzzles import assert_agrees
from oracles.structured_puzzles import structured_cases

import fewest

SEEDS = range(int(os.environ.get("FEWEST_TEST_SEEDS", 26)))
METHODS = ["auto", "bidirectional", "table", "heuristic"]


@pytest.fixture
def check(patterns, handed_over, thresholds):
    """Checks one seed, and counts the methods and bounds that gave its answers."""

    def check_seed(seed):
        thresholds(TABLE_SIZES=([8], [60], [8, 400])[seed % 3], WORTH_BULK=3, HEAD_START=2e7)
        thresholds(WORTH_PAIR_TABLES=0)
        thresholds(LARGE=2 if seed % 8 > 3 else 25)
        cases, used = structured_cases(seed, costs=seed % 4 == 3), Counter()
        if not cases:
            return used
        puzzle, starts = cases[0].puzzle, [case.start for case in cases]
        for method in METHODS:
            one_by_one = [fewest.solve(puzzle, start, count=True, method=method) for start in starts]
            together = fewest.solve_many(puzzle, starts, count=True, method=method)
            for case, result in zip(cases * 2, one_by_one + together, strict=True):
                assert_agrees(case, result)
                used.update((result.stats.method, word) for word in ("", *result.stats.using))
            limited = fewest.solve_many(puzzle, starts, max_moves=6, method=method) if seed % 4 != 3 else []
            for whole, cut in zip(together, limited, strict=False):
                assert cut.moves == (whole.moves if whole and whole.length <= 6 else [])
                assert cut.status != "unreachable" or whole.status == "unreachable"
                used[cut.stats.method, ""] += 1
        return used

    return check_seed


@pytest.mark.parametrize("seed", SEEDS[20:])
def test_every_method_agrees(seed, check):
    assert check(seed) or not structured_cases(seed, costs=seed % 4 == 3)


def test_the_first_seeds_reach_every_method_and_bound(check):
    used = sum(map(check, range(20)), Counter())
    wanted = [("proof", ""), ("table", ""), ("pairs", ""), ("bidirectional", "symmetry")]
    wanted += [
        ("astar", "travel"),
        ("idastar", "travel"),
        ("idastar", "patterns"),
        ("idastar", "costed_patterns"),
    ]
    assert [path for path in wanted if not used[path]] == []
