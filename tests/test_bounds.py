"""Every kind of lower bound against the oracle, and the seam through which a new kind comes."""

import os
import random
from dataclasses import replace

import numpy as np
import pytest
from random_puzzles import board_case, random_case
from structured_puzzles import structured_cases

import fewest
from fewest._bounds.bound import Bound, Shares
from fewest._bounds.costed import CostedBound
from fewest._bounds.patterns import PatternBound
from fewest._bounds.projections import ProjectionBound
from fewest._bounds.travel import TravelBound
from fewest._kernels.bounds import DEAD_END
from fewest._language.puzzle import Variant
from fewest._runtime.run import Run
from fewest._search.pairs import solve_pairs
from fewest._search.task import task_of

STAND_IN_FROM_ANOTHER_REGION = 289
SEEDS = [*range(int(os.environ.get("FEWEST_TEST_SEEDS", 30))), STAND_IN_FROM_ANOTHER_REGION]
each_kind = pytest.mark.parametrize(
    "kind", [TravelBound, PatternBound, CostedBound], ids=lambda kind: kind.name
)


def prepared(cases):
    """The task of the first case, with rules that hold every case's start."""
    question = cases[0].puzzle._pose(None, None, Variant())
    return task_of(question, [question.read(case.start) for case in cases])


def packed(task, states):
    return task.packed_space().pack(map(task.question.read, states))


def positive_estimates(kind, cases):
    """Aim the bound from the first start, and check it on all that any start like it reaches."""
    task, positive = prepared(cases), 0
    aim = task.aim(None)
    alike = [case for case in cases if aim.suits(task.analysis, task.goal, task.question.read(case.start))]
    for bound in kind.offers(aim, [8, 60, 400]):
        for case in alike if bound.build(Run.within()) else ():
            estimates = bound.estimates(packed(task, case.graph))
            assert (estimates <= [case.distances.get(state, DEAD_END) for state in case.graph]).all()
            positive += bool(((estimates > 0) & (estimates < DEAD_END)).any())
    return positive


@each_kind
@pytest.mark.parametrize("costs", [False, True])
@pytest.mark.parametrize(
    "family", [lambda *given: [random_case(*given)], structured_cases], ids=["random", "structured"]
)
def test_no_bound_exceeds_the_distance(kind, costs, family, own_pattern_cache):
    all_cases = filter(None, (family(seed, costs) for seed in SEEDS))
    informative = sum(positive_estimates(kind, cases) > 0 for cases in all_cases)
    assert informative == 0 if kind is CostedBound and not costs else informative > len(SEEDS) / 8


@pytest.mark.parametrize("kind", [TravelBound, ProjectionBound], ids=lambda kind: kind.name)
def test_no_bound_between_pairs_exceeds_the_distance(kind):
    informative = 0
    for case in [*map(random_case, SEEDS[:15]), *map(board_case, SEEDS)]:
        task, rng = prepared([case]), random.Random(0)
        for goal in rng.choices(list(case.graph), k=2):
            distances = replace(case, goals=[goal], counts=None).distances
            ends = packed(task, [end for start in distances for end in (start, goal)])
            answers = solve_pairs(
                task.packed_space().program, ends, [kind], 100, Run.within(), with_paths=False
            )
            assert answers.lengths.tolist() == list(distances.values())
            assert (answers.start_bounds <= answers.lengths).all()
            informative += answers.start_bounds.any() and answers.using == (kind.name,)
    assert informative > len(SEEDS)


class Misplaced(Bound):
    """A move changes only so many sites."""

    name = "misplaced"

    def build(self, run):
        goal, most = (
            self.aim.goal.single_state,
            max(len(rule.changed_sites) for rule in self.aim.analysis.rules.rules),
        )
        self.shares = [Shares(lambda site, symbol: int(symbol != goal[site]), most)]
        return True


@pytest.mark.parametrize(("cost", "method", "ran"), [(1, "heuristic", "idastar"), (2, "auto", "astar")])
def test_a_new_kind_is_one_class_and_one_line(cost, method, ran, tuned, monkeypatch):
    builder = fewest.Builder("lamps", symbols="01", sites=12)
    builder.rule("switch", "$lamp -> $lamp+", cost=cost)
    puzzle = builder.build(start="111111000000", goal="0" * 12)
    monkeypatch.setattr("fewest._search.bound_strategy.bound_kinds", lambda: [])
    without = fewest.solve(puzzle, method=method)
    monkeypatch.setattr("fewest._search.bound_strategy.bound_kinds", lambda: [Misplaced])
    result = fewest.solve(puzzle, method=method)
    assert result == without and result.stats.expanded < without.stats.expanded
    assert (result.stats.method, result.stats.start_bound) == (ran, 6) and "misplaced" in result.stats.using


def test_a_star_with_a_users_bound_ignores_what_it_calls_hopeless():
    def bound(n):
        return np.inf if n > 5 else 5 - n

    for compiled in False, True:
        puzzle = fewest.from_function(lambda n: [n + 2], lower_bound=bound, compiled=compiled)
        result = fewest.solve(puzzle, 0, 5)
        assert (result.status, result.stats.method, result.stats.start_bound) == ("unreachable", "astar", 5)
