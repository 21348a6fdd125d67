"""Every kind of heuristic against the oracle, and the seam through which a new kind comes."""

import os
import random
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from oracles.random_puzzles import board_case, random_case
from oracles.structured_puzzles import structured_cases
from oracles.tasks import each_heuristic, for_heuristics, packed, prepared

import fewest
from fewest._heuristics import kinds
from fewest._heuristics.heuristic import Heuristic
from fewest._native.heuristics import DEAD_END
from fewest._runtime.run import Run
from fewest._search.pairs import solve_pairs

STAND_IN_FROM_ANOTHER_REGION = 289
SEEDS = [*range(int(os.environ.get("FEWEST_TEST_SEEDS", 14))), STAND_IN_FROM_ANOTHER_REGION]
FAMILIES = {"random": lambda *given: [random_case(*given)], "structured": structured_cases}


def informative_heuristics(cases):
    """Make every kind for the first start, and check it on all that any start like it reaches."""
    task = prepared(cases)
    subject, names = for_heuristics(task), set()
    alike = [case for case in cases if subject.suits(task.exact, task.goal, task.question.read(case.start))]
    for kind in [*kinds.WITHOUT_TABLES, *kinds.WITH_TABLES]:
        for heuristic, case in product(each_heuristic(kind, subject), alike):
            estimates = heuristic.estimates(packed(task, case.graph))
            assert (estimates <= [case.distances.get(state, DEAD_END) for state in case.graph]).all()
            names |= {heuristic.name} if ((estimates > 0) & (estimates < DEAD_END)).any() else set()
    return names


@pytest.mark.parametrize("costs", [False, True])
@pytest.mark.parametrize("family", FAMILIES)
def test_every_kind_is_admissible(costs, family, thresholds, own_pattern_cache):
    thresholds(TABLE_SIZES=(8, 60, 400), CLASS_SIZES=())
    all_cases = filter(None, (FAMILIES[family](seed, costs) for seed in SEEDS))
    informative = Counter(name for cases in all_cases for name in informative_heuristics(cases))
    assert min(informative["travel"], informative["patterns"]) > len(SEEDS) / 8
    assert informative["costed_patterns"] > len(SEEDS) / 8 if costs else not informative["costed_patterns"]


@pytest.mark.parametrize("name", kinds.BETWEEN_PAIRS)
def test_every_kind_between_pairs_is_admissible(name):
    informative, kind = 0, {name: kinds.BETWEEN_PAIRS[name]}
    for case in [*map(random_case, SEEDS[:15]), *map(board_case, SEEDS)]:
        task, rng = prepared([case]), random.Random(0)
        for goal in rng.choices(list(case.graph), k=2):
            distances = replace(case, goals=[goal], counts=None).distances
            ends = packed(task, [end for start in distances for end in (start, goal)])
            answers = solve_pairs(
                task.packed_space().program, ends, kind, 100, Run.within(), with_paths=False
            )
            assert answers.lengths.tolist() == list(distances.values())
            assert (answers.start_bounds <= answers.lengths).all()
            informative += answers.start_bounds.any() and answers.using == (name,)
    assert informative > len(SEEDS)


class Misplaced(Heuristic):
    """Admissible where a move changes one site, and costs at least 1."""

    name = "misplaced"

    def estimates(self, states):
        return (self.task.packing.unpack_array(states) != self.task.goal.single_state).sum(axis=1)


@pytest.mark.parametrize(("cost", "method"), [(1, "heuristic"), (2, "auto")])
@pytest.mark.parametrize("when", [None, {"some": "0"}], ids=["rules", "game"])
def test_a_new_kind_is_one_method_and_one_line(cost, method, when, tuned, thresholds, monkeypatch):
    thresholds(LARGE=0, FEW_BITS=np.inf)
    builder = fewest.Builder("lamps", symbols="01", sites=12)
    builder.rule("switch", "$lamp -> $lamp+", cost=cost, when=when)
    puzzle = builder.build(start="111111000000", goal="0" * 12)
    monkeypatch.setattr(kinds, "WITHOUT_TABLES", [])
    without = fewest.solve(puzzle, method=method)
    monkeypatch.setattr(kinds, "WITHOUT_TABLES", [Misplaced])
    result = fewest.solve(puzzle, method=method)
    assert result == without and result.stats.expanded < without.stats.expanded
    assert (result.stats.method, result.stats.start_bound) == (
        "astar",
        6,
    ) and "misplaced" in result.stats.using


def test_a_star_with_a_users_bound_ignores_what_it_calls_hopeless():
    def bound(n):
        return np.inf if n > 5 else 5 - n

    for compiled in False, True:
        puzzle = fewest.from_function(lambda n: [n + 2], lower_bound=bound, compiled=compiled)
        result = fewest.solve(puzzle, 0, 5)
        assert (result.status, result.stats.method, result.stats.start_bound) == ("unreachable", "astar", 5)
