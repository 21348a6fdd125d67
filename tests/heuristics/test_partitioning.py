"""Projections with partitioned costs, against the oracles of planning tasks, rules and games."""

import math
import os
import random
from collections import Counter

import numpy as np
import pytest
from oracles.random_games import as_toml, assert_solves, random_adventure, random_game
from oracles.random_puzzles import random_case
from oracles.random_tasks import random_task, text
from oracles.structured_puzzles import structured_cases
from oracles.tasks import for_heuristics, packed, prepared

import fewest
from fewest._frontends.puzzle import Variant
from fewest._heuristics.partitioned.projector import Projector
from fewest._heuristics.partitioned.reading import values_in
from fewest._heuristics.partitioned.rounds import Rounds
from fewest._native.heuristics import DEAD_END
from fewest._native.projection import MOST_VARIABLES, NO_WAY
from fewest._planner.context import task_of
from fewest._runtime.run import Run

SEEDS = range(int(os.environ.get("FEWEST_TEST_SEEDS", 16)))


@pytest.fixture(autouse=True)
def early_rounds(thresholds):
    thresholds(FIRST_ROUND=2e5, WORK_PER_TRANSITION=1, TRIALS=1e9)


def checked_projections(rounds, states, distances):
    """The largest that fit, which show any fault of the relaxation. Gives what they knew."""
    relations, found, rng = rounds.relations, Counter(), random.Random(0)
    values = values_in(states, rounds.readers)
    assert (values < relations.arrays.sizes[:, None]).all()
    projector, estimates = (
        Projector(relations.arrays, relations.costs, 200_000),
        np.empty(len(states), np.int64),
    )
    for _ in range(3):
        pattern = ()
        for variable in rng.sample(range(len(values)), min(len(values), MOST_VARIABLES)):
            if math.prod(relations.arrays.sizes[[*pattern, variable]].tolist()) <= 4000:
                pattern += (variable,)
        if (projection := projector.draft(pattern)) is not None:
            projector.look_up(projection, projector.distances(projection, relations.costs), values, estimates)
            assert (np.where(estimates == NO_WAY, DEAD_END, estimates) <= distances).all()
    kinds = {"tally" if each.is_tally else "piece" for each in relations.variables if len(each.codes) > 1}
    found.update(
        kinds | {"unrest"} if relations.arrays.first_goal > relations.arrays.first_restless else kinds
    )
    return found


def checked_rounds(task, states, distances, thresholds):
    """Gives what it found: dead ends, and states whose whole distance it knows."""
    rounds, run, samples = Rounds(for_heuristics(task)), Run.within(1), states[::3].copy()
    thresholds(MOST_ABSTRACT_STATES=4000, MOST_ABSTRACT_TRANSITIONS=200_000)
    found = checked_projections(rounds, states, distances)
    thresholds(MOST_ABSTRACT_STATES=60, MOST_ABSTRACT_TRANSITIONS=300)  # so that none is the whole space
    made = (rounds.improved(samples, 0 * distances[::3], work, run, is_trial=False) for work in (2e5, 2e6))
    for heuristic in filter(None, made):
        estimates = heuristic.estimates(states)
        assert (estimates <= distances).all()
        exact = distances[estimates == distances]
        found.update(dead=(exact == DEAD_END).any(), exact=((exact > 1) & (exact < DEAD_END)).any())
    return found


@pytest.mark.parametrize("kind", ["strips", "adl", "derived"])
def test_on_planning_tasks(kind, thresholds):
    found = Counter()
    for seed in SEEDS:
        oracle = random_task(seed, kind)
        task = task_of(fewest.loads(oracle.domain)._pose(oracle.problem, None, Variant()))
        states, waiting = {task.start: oracle.start}, [task.start]
        for state in waiting:
            after = {name: position for name, _, position in oracle.graph[states[state]]}
            for step in task.question.steps(state):
                atoms = set(task.question.show(step.state))
                assert atoms <= set(map(text, oracle.derived(after[step.name])))
                waiting += [step.state] * (step.state not in states)
                states[step.state] = after[step.name]
        distances = np.array([oracle.distances.get(each, [DEAD_END])[0] for each in states.values()])
        own = checked_rounds(task, task.packed_space().pack(states), distances, thresholds)
        found += own if kind == "strips" or task.game else Counter()
    assert min(found["dead"], found["exact"]) > len(SEEDS) / 32


@pytest.mark.parametrize("costs", [False, True])
def test_on_any_rules(costs, thresholds):
    found = Counter()
    for seed in SEEDS:
        for case in (random_case(seed, costs), *(structured_cases(seed, costs) or [])[:1]):
            task, distances = prepared([case]), [case.distances.get(each, DEAD_END) for each in case.graph]
            found += checked_rounds(task, packed(task, case.graph), np.array(distances), thresholds)
    assert min(found["exact"], found["piece"]) > len(SEEDS) / 4


@pytest.mark.parametrize("costs", [False, True])
def test_on_games(costs, thresholds):
    found = Counter()
    for game in (family(seed, costs) for seed in SEEDS for family in (random_game, random_adventure)):
        task = task_of(fewest.loads(as_toml(game))._pose(None, None, Variant()))
        to_goal = game.to_goal(lambda cost: cost)
        distances = np.array([to_goal.get(position, DEAD_END) for position in game.graph])
        found += checked_rounds(task, packed(task, game.graph), distances, thresholds)
    assert min(found[word] for word in ("dead", "exact", "piece", "tally", "unrest")) > len(SEEDS) / 16


@pytest.fixture
def eager(tuned, thresholds):
    thresholds(WORTH_TABLES=0, SEARCH_PER_ROUND=0.5, LEAST_BATCH=2, FEW_TIES=0)
    thresholds(MOST_ABSTRACT_STATES=60, MOST_ABSTRACT_TRANSITIONS=300)


@pytest.mark.parametrize("kind", ["strips", "adl"])
def test_a_search_adopts_it_and_gives_the_same_answers(kind, eager, thresholds):
    used = Counter()
    for seed in SEEDS:
        oracle = random_task(seed, kind)
        puzzle = fewest.loads(oracle.domain)
        blind = fewest.solve(puzzle, oracle.problem, count=True, method="bidirectional")
        thresholds(LARGE=20 if seed % 2 else 10**9 * (kind == "strips"))
        for options in ({"count": True}, {}, {"first": False}):
            result = fewest.solve(puzzle, oracle.problem, **options)
            assert result.cost == oracle.distances.get(oracle.start, [None])[0]
            assert not result or oracle.cost_of(result.moves) == result.cost
            assert "first" in options or result.moves == blind.moves
            assert "count" not in options or result.solutions == blind.solutions
            used.update(result.stats.using)
    assert used["cost_partitioning"] > len(SEEDS) / 2


@pytest.mark.parametrize("costs", [False, True])
def test_a_game_adopts_it_and_gives_the_same_answers(costs, eager, thresholds):
    thresholds(LARGE=0, SMALL_GOALS=0, LARGE_GOALS=0, TREE_LIKE=math.inf)
    games = [random_adventure(seed, costs) for seed in SEEDS]
    used = Counter(
        word for game in games for word in assert_solves(game, fewest.loads(as_toml(game))).stats.using
    )
    assert used["cost_partitioning"] > len(SEEDS) / 4


def test_a_piece_that_must_fall_cannot_float(thresholds):
    """Straight across is 4 moves, were there no pit."""
    thresholds(MOST_ABSTRACT_STATES=4000)
    game = """
        start = "@...E/#.###/#.###"
        goal = { none = "E" }
        board = { grid = "auto" }
        moves = { walk = "@ .|E -> . @" }
        after = { fall = { rule = "@ . -> . @", directions = [[1, 0]] } }
    """
    task = task_of(fewest.loads(game)._pose(None, None, Variant()))
    start = task.packed_space().pack([task.start])
    assert checked_rounds(task, start, np.array([DEAD_END]), thresholds)["dead"]
