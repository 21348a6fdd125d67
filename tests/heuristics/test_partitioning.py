"""Projections with partitioned costs, against the oracles of planning tasks and of rules."""

import os
from collections import Counter

import numpy as np
import pytest
from oracles.random_puzzles import random_case
from oracles.random_tasks import random_task, text
from oracles.structured_puzzles import structured_cases
from oracles.tasks import for_heuristics, packed, prepared

import fewest
from fewest._frontends.puzzle import Variant
from fewest._heuristics.partitioned.heuristic import Rounds
from fewest._native.heuristics import DEAD_END
from fewest._planner.context import task_of
from fewest._runtime.run import Run

SEEDS = range(int(os.environ.get("FEWEST_TEST_SEEDS", 25)))


@pytest.fixture(autouse=True)
def small_projections(thresholds):
    """So that none is the whole space."""
    thresholds(MOST_ABSTRACT_STATES=40, MOST_ABSTRACT_TRANSITIONS=200)


def assert_admissible(task, states, distances):
    """Gives what it found: dead ends, and states whose whole distance it knows."""
    rounds, found = Rounds(for_heuristics(task)._replace(waiting=lambda _: states[::3].copy())), Counter()
    for heuristic in filter(None, (rounds.improved(work, Run.within(1)) for work in (2e5, 2e6))):
        estimates = heuristic.estimates(states)
        assert (estimates <= distances).all()
        exact = distances[estimates == distances]
        found.update(dead=(exact == DEAD_END).any(), exact=((exact > 1) & (exact < DEAD_END)).any())
    return found


def test_on_planning_tasks():
    found = Counter()
    for seed in SEEDS:
        oracle = random_task(seed, "strips")
        task = task_of(fewest.loads(oracle.domain)._pose(oracle.problem, None, Variant()))
        states, waiting = {task.start: oracle.start}, [task.start]
        for state in waiting:
            after = {name: position for name, _, position in oracle.graph[states[state]]}
            for step in task.question.steps(state):
                assert set(task.question.show(step.state)) <= set(map(text, after[step.name]))
                waiting += [step.state] * (step.state not in states)
                states[step.state] = after[step.name]
        distances = [oracle.distances.get(each, [DEAD_END])[0] for each in states.values()]
        found += assert_admissible(task, task.packed_space().pack(states), np.array(distances))
    assert min(found["dead"], found["exact"]) > len(SEEDS) / 8


@pytest.mark.parametrize("costs", [False, True])
def test_on_any_rules(costs):
    found = Counter()
    for seed in SEEDS:
        for case in (random_case(seed, costs), *(structured_cases(seed, costs) or [])[:1]):
            task, distances = prepared([case]), [case.distances.get(each, DEAD_END) for each in case.graph]
            found += assert_admissible(task, packed(task, case.graph), np.array(distances))
    assert found["exact"] > len(SEEDS) / 2


def test_a_search_adopts_it_and_gives_the_same_answers(tuned, thresholds):
    used = Counter()
    for seed in SEEDS:
        oracle = random_task(seed, "strips")
        puzzle = fewest.loads(oracle.domain)
        blind = fewest.solve(puzzle, oracle.problem, count=True, method="bidirectional")
        thresholds(WORTH_TABLES=0, FIRST_ROUND=2e5, SEARCH_PER_ROUND=0.5, LEAST_BATCH=2, FEW_TIES=0)
        thresholds(LARGE=20 if seed % 2 else 10**9)
        for options in ({"count": True}, {}, {"first": False}):
            result = fewest.solve(puzzle, oracle.problem, **options)
            assert result.cost == oracle.distances.get(oracle.start, [None])[0]
            assert not result or oracle.cost_of(result.moves) == result.cost
            assert "first" in options or result.moves == blind.moves
            assert "count" not in options or result.solutions == blind.solutions
            used.update(result.stats.using)
    assert used["cost_partitioning"] > len(SEEDS) / 2
