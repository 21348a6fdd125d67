"""`avoid=` with predicates gives what it gives with the list of the states that they hold of."""

from dataclasses import dataclass

import pytest
from oracles.random_graphs import COSTS, NODES, Case

import fewest


def is_three(n):
    return n == 3


def is_seven(n):
    return n == 7


def ring(n):
    return [(n + step) % NODES for step in (1, -1, 2, -2)]


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("method", ["auto", "table", "heuristic"])
def test_solving(costs, method):
    for case in (Case(costs, seed, compiled=False) for seed in range(12)):
        puzzle, ends = case.puzzle(two_sided=True), (case.start, case.goal)
        allowed = [path for path in case.paths if {3, 5, 7}.isdisjoint(path)]
        expected = fewest.solve(puzzle, *ends, avoid=[3, 5, 7], count=True)
        assert expected.cost == min(map(case.cost, allowed), default=None)
        for avoid in (lambda n: n in (3, 5, 7)), [is_three, 5, is_seven]:
            assert fewest.solve(puzzle, *ends, avoid=avoid, count=True, method=method) == expected


@pytest.mark.parametrize(
    "call",
    [
        lambda p, **ask: fewest.solve_many(p, range(NODES), **ask),
        lambda p, **ask: fewest.solve_pairs(p, [(1, 4), (1, 3), (7, 1)], **ask),
        lambda p, **ask: list(fewest.solutions(p, 1, slack=1, **ask)),
        lambda p, **ask: fewest.solution_graph(p, 1, **ask),
        lambda p, **ask: fewest.distances(p, 1, **ask),
        lambda p, **ask: fewest.explore(p, 1, dead_ends=True, **ask),
        lambda p, **ask: fewest.sample(p, distance=1, count=9, seed=1, **ask),
        lambda p, **ask: list(fewest.table(p, **ask).items()),
        lambda p, **ask: fewest.solve(p, 1, table=fewest.table(p, **ask), **ask),
        lambda p, **ask: fewest.check(p, 1, "3 5", **ask),
    ],
)
def test_every_call(call):
    puzzle = fewest.from_function(ring, reversible=True, goal=5)
    assert call(puzzle, avoid=[is_three, is_seven]) == call(puzzle, avoid=[3, 7]) != call(puzzle)


@pytest.mark.parametrize("options", [{}, {"count": True}, {"method": "heuristic"}])
def test_a_predicate_is_compiled_with_the_moves(options):
    plain, compiled = (fewest.from_function(ring, reversible=True, compiled=each) for each in (False, True))
    for avoid in is_three, [is_three, 2, is_seven]:
        result = fewest.solve(compiled, 1, 5, avoid=avoid, **options)
        assert (
            result
            == fewest.solve(plain, 1, 5, avoid=avoid, **options)
            != fewest.solve(plain, 1, 5, **options)
        )
        assert "compiled" in result.stats.using


def test_a_table_fits_only_its_own_predicate():
    puzzle = fewest.from_function(ring, reversible=True, goal=5)
    with pytest.raises(fewest.FewestError, match="other rules"):
        fewest.solve(puzzle, 1, table=fewest.table(puzzle, avoid=is_three), avoid=is_seven)


def test_a_predicate_gets_states_and_need_not_be_hashable():
    @dataclass
    class Past:
        most: int

        def __call__(self, state):
            return state[0] > self.most

    puzzle = fewest.from_function(lambda state: [(state[0] + 1, "x")], key=lambda state: state[0])
    assert list(fewest.distances(puzzle, (0, "x"), avoid=Past(1))) == [(0, "x"), (1, "x")]


@pytest.mark.parametrize("avoid", [is_three, ["2 1 3", is_three]])
def test_a_rule_puzzle_refuses_one(avoid):
    with pytest.raises(fewest.FewestError, match="avoid= takes a predicate only for a function's puzzle"):
        fewest.solve(fewest.load("pancake:3"), "3 2 1", avoid=avoid)


def test_a_lone_state_is_refused():
    with pytest.raises(fewest.FewestError, match="avoid= takes a list of positions, not '3'"):
        fewest.solve(fewest.from_function(ring), 1, 5, avoid=3)
