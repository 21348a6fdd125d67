"""Every call on functions, against NetworkX on seeded random graphs, plain and compiled."""

import gc
import math
from collections import Counter
from itertools import pairwise, product

import networkx as nx
import pytest
from oracles.random_graphs import COSTS, NODES, Case

import fewest
from fewest import any_of

SEEDS = range(12)
every_kind = pytest.mark.parametrize(("costs", "compiled"), list(product(COSTS, [False, True])))


def cases(costs, compiled):
    return [Case(costs, seed, compiled) for seed in SEEDS]


def fewest_moves(paths):
    return [path for path in paths if len(path) == min(map(len, paths))]


@every_kind
@pytest.mark.parametrize("how", ["one-sided", "two-sided", "predicate", "bound", "idastar"])
def test_solutions_are_networkx_s(costs, compiled, how, caplog):
    solved = 0
    for case in cases(costs, compiled):
        puzzle = case.puzzle(two_sided=how == "two-sided", has_bound=how in ("bound", "idastar"))
        goals = set(case.goals)
        ends = case.start, (lambda node, goals=goals: node in goals) if how == "predicate" else case.goal
        method = "heuristic" if how == "idastar" else "auto"
        result = fewest.solve(puzzle, *ends, method=method)
        assert ("compiled" in result.stats.using) == compiled
        assert (result.stats.method == "idastar") == (how == "idastar")
        if not case.best:
            assert result.status == "unreachable"
            continue
        solved += 1
        assert result.cost == nx.multi_source_dijkstra(case.graph, case.starts, result.path[-1])[0]
        every = [each.path for each in fewest.solutions(puzzle, *ends, method=method)]
        assert every == (
            fewest_moves(case.best) if costs in ("free", "float") and every != case.best else case.best
        )
        assert result.path == every[0] and result.cost == case.cost(every[0])
        assert fewest.solve(puzzle, *ends, count=True, method=method).solutions == len(every)
        assert fewest.solve(puzzle, *ends, first=False, method=method).cost == result.cost
        graph = fewest.solution_graph(puzzle, *ends, method=method)
        edges = {(node, step.state) for node, steps in graph.items() for step in steps}
        assert edges == {edge for path in every for edge in pairwise(path)}
        assert graph.keys() == {node for path in every for node in path}
    assert solved > len(SEEDS) / 2 and not caplog.text


@every_kind
def test_distances_are_networkx_s(costs, compiled, caplog):
    for case in cases(costs, compiled):
        for most in None, 0, 1, 2.5:
            expected = nx.multi_source_dijkstra_path_length(case.graph, case.starts, most)
            assert fewest.distances(case.puzzle(), case.start, most) == expected
    assert not caplog.text


@every_kind
def test_slack_gives_every_simple_path_cheapest_first(costs, compiled):
    for case, slack in product(cases(costs, compiled), [0, 1, 2.5]):
        found = list(fewest.solutions(case.puzzle(two_sided=slack == 1), case.start, case.goal, slack=slack))
        most = min(map(case.cost, case.paths), default=0) + slack
        expected = sorted((path for path in case.paths if case.cost(path) <= most), key=case.cost)
        assert [each.path for each in found] == expected
        assert [each.cost for each in found] == list(map(case.cost, expected))


@every_kind
def test_pairs_and_neighbors(costs, compiled):
    for case in cases(costs, compiled)[:3]:
        puzzle, pairs = case.puzzle(), list(product(range(NODES), repeat=2))
        lengths = dict(nx.all_pairs_dijkstra_path_length(case.graph))
        assert [each.cost for each in fewest.solve_pairs(puzzle, pairs)] == [
            lengths[a].get(b) for a, b in pairs
        ]
        for node in range(NODES):
            steps = [(step.state, step.cost) for step in puzzle.neighbors(node)]
            assert steps == [(other, edge["weight"]) for other, edge in case.graph.succ[node].items()]


@every_kind
@pytest.mark.parametrize("method", ["auto", "heuristic"])
def test_a_key_merges_states_and_paths_keep_real_ones(costs, compiled, method, caplog):
    """A state is a node and the sum of the nodes so far, which has no bearing on anything."""
    for case in cases(costs, compiled):
        edges = [
            [(other, edge["weight"]) for other, edge in case.graph.succ[node].items()]
            for node in range(NODES)
        ]

        def moves(state, edges=edges):
            return [((other, state[1] + other), cost) for other, cost in edges[state[0]]]

        puzzle = fewest.from_function(moves, weighted=True, key=lambda state: state[0], compiled=compiled)
        start, goal = (any_of((node, 0) for node in nodes) for nodes in (case.starts, case.goals))
        result = fewest.solve(puzzle, start, goal, count=True, method=method)
        plain = fewest.solve(case.puzzle(), case.start, case.goal, count=True)
        assert ([node for node, _ in result.path], result.solutions) == (plain.path, plain.solutions)
        assert all(after in dict(moves(state)) for state, after in pairwise(result.path))
        distances = fewest.distances(puzzle, start)
        expected = nx.multi_source_dijkstra_path_length(case.graph, case.starts)
        assert {node: distances[node, -5] for node in expected} == expected and len(distances) == len(
            expected
        )
    assert not caplog.text


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("count", [False, True])
def test_the_function_is_called_once_for_a_state(costs, count):
    for case, two_sided in product(cases(costs, False), [False, True]):
        calls, graph = Counter(), case.graph.to_undirected() if two_sided else case.graph

        def moves(node, calls=calls, graph=graph):
            calls[node] += 1
            return [fewest.Step(other, cost=edge["weight"]) for other, edge in graph[node].items()]

        fewest.solve(fewest.from_function(moves, reversible=two_sided), case.start, case.goal, count=count)
        assert max(calls.values(), default=1) == 1


@pytest.mark.parametrize("compiled", [False, True])
def test_an_infinite_cost_is_no_move(compiled):
    puzzle = fewest.from_function(
        lambda n: [(n + 1, 1.5 if n < 3 else math.inf)], weighted=True, compiled=compiled
    )
    assert fewest.distances(puzzle, 0) == {0: 0, 1: 1.5, 2: 3.0, 3: 4.5}
    assert fewest.solve(puzzle, 0, 4).status == "unreachable"


def test_a_solution_graph_has_the_costs_that_were_given():
    costs = {"a": {"b": 0.1}, "b": {"c": 0.2}, "c": {"d": 0.3}}
    graph = fewest.solution_graph(fewest.from_function(costs), "a", "d")
    assert [graph[state][0].cost for state in "abc"] == [0.1, 0.2, 0.3]


def test_a_search_with_costs_lets_go_of_its_states_without_the_collector():
    class Place(int):
        def __del__(self):
            alive.discard(id(self))

    def moves(place):
        for step in 1, 2:
            alive.add(id(after := Place(place + step)))
            yield after, step + 1

    alive = set()
    gc.disable()
    try:
        assert fewest.solve(fewest.from_function(moves, weighted=True), 0, lambda n: n == 200).cost == 300
        assert not alive
    finally:
        gc.enable()
