"""Stubborn sets and orbit search against the oracles: from every state a cheapest way is left."""

import os
from collections import Counter

import pytest
from oracles.random_puzzles import random_case
from oracles.random_tasks import random_task
from oracles.structured_puzzles import structured_cases
from oracles.tasks import prepared

import fewest
from fewest._successors.pruned import PrunedSpace

SEEDS = range(int(os.environ.get("FEWEST_TEST_SEEDS", 16)))


@pytest.mark.parametrize("kind", ["strips", "symmetric"])
def test_plans_are_valid_and_cheapest(kind, tuned, thresholds):
    thresholds(LARGE=2, MOST_STUBBORN=2)
    used = Counter()
    for seed in SEEDS:
        oracle = random_task(seed, kind)
        result = fewest.solve(fewest.loads(oracle.domain), oracle.problem, first=False)
        assert result.cost == oracle.distances.get(oracle.start, [None])[0], seed
        assert not result or oracle.cost_of(result.moves) == result.cost, seed
        used.update(result.stats.using)
    assert used["stubborn_sets" if kind == "strips" else "symmetry"] > len(SEEDS) / 4


def test_parts_that_are_apart_are_done_in_one_order(tuned, thresholds):
    domain = """(define (domain chores) (:predicates (begun ?x) (done ?x))
        (:action begin :parameters (?x) :effect (begun ?x))
        (:action end :parameters (?x) :precondition (begun ?x) :effect (done ?x)))"""
    chores = [f"c{number}" for number in range(60)]
    problem = f"(define (problem all) (:objects {' '.join(chores)}) (:goal (forall (?x) (done ?x))))"
    thresholds(LARGE=100, WORTH_TABLES=float("inf"))
    result = fewest.solve(fewest.loads(domain), problem, first=False)
    assert result.length == 120 and "stubborn_sets" in result.stats.using and result.stats.expanded < 1000


@pytest.mark.parametrize("costs", [False, True])
def test_every_live_state_of_any_rules_keeps_a_cheapest_move(costs, thresholds):
    thresholds(MOST_STUBBORN=2)
    used = Counter()
    for seed in SEEDS:
        for case in (random_case(seed, costs), *(structured_cases(seed, costs) or [])[:1]):
            task = prepared([case])
            live = {
                task.question.read(each): cost for each, cost in case.distances.items() if each in case.graph
            }
            states = [state for state, cost in live.items() if cost]
            if not states:
                continue
            packed = task.packed_space().pack(states)
            space, going_on = PrunedSpace(task.exact, task.goal, task.start, packed), set()
            for moves in space.forward(packed):
                for parent, rule, after in zip(
                    moves.parents, moves.numbers, space.unpack(moves.states), strict=True
                ):
                    rule = task.exact.rules.rules[rule]
                    real = live.get(rule.apply(states[parent]))
                    assert live.get(after, real) == real
                    going_on |= {parent} if real == live[states[parent]] - rule.cost else set()
            assert len(going_on) == len(states), seed
            used.update(space.using)
    assert used["symmetry"] > len(SEEDS) / 8
