"""Distances, several starts, solution graphs, slack and pairs on rule puzzles, against NetworkX."""

import importlib
import multiprocessing
import pickle
import random
import subprocess
import sys
from functools import partial
from itertools import islice, pairwise, permutations

import networkx as nx
import pytest
from conftest import EXAMPLES
from oracles.random_games import as_toml, random_game
from oracles.random_puzzles import random_case

import fewest
from fewest import any_of

each_case = pytest.mark.parametrize(("seed", "costs"), [(seed, seed % 2 == 1) for seed in range(24)])
each_engine = pytest.mark.parametrize("engine", ["plain", "tuned"])


def graph_of(case):
    graph = nx.DiGraph()
    graph.add_node(case.start)
    for state, steps in case.graph.items():
        for _, after, cost in sorted(steps, key=lambda step: -step[2]):
            graph.add_edge(state, after, weight=cost)
    return graph


@each_case
@each_engine
def test_distances_and_several_starts(seed, costs, engine, request, own_pattern_cache):
    request.getfixturevalue(engine)
    case = random_case(seed, costs)
    graph, starts = graph_of(case), random.Random(seed).choices(list(case.graph), k=3)
    for most in None, 3:
        expected = nx.multi_source_dijkstra_path_length(graph, starts, most)
        assert dict(fewest.distances(case.puzzle, any_of(starts), most)) == expected

    result = fewest.solve(case.puzzle, any_of(starts), count=True)
    least = min((case.distances[start] for start in starts if start in case.distances), default=None)
    best = [
        start for start in dict.fromkeys(starts) if least is not None and case.distances.get(start) == least
    ]
    assert (result.cost, result.path[:1]) == (least, best[:1])
    assert (result.solutions or 0) == sum(map(case.count, best))
    for state in starts:
        steps = [(step.name, step.state, step.cost) for step in case.puzzle.neighbors(state)]
        assert steps == case.graph[state]


@each_case
@each_engine
def test_solution_graphs_and_slack(seed, costs, engine, request, own_pattern_cache, thresholds):
    request.getfixturevalue(engine)
    thresholds(MOST_MAPPED=0 if engine == "tuned" else 10**6)
    case = random_case(seed, costs)
    found = fewest.solution_graph(case.puzzle)
    assert (case.start in found) == (case.start in case.distances)
    for state, steps in found.items():
        assert {step.state: step.name for step in steps} == (
            case.onward(state) if case.distances[state] else {}
        )
        assert all(step.state in found for step in steps)

    near = list(islice(fewest.solutions(case.puzzle, slack=2), 15))
    graph, goals = graph_of(case), list(filter(case.is_goal, case.graph))
    graph.remove_edges_from(list(graph.out_edges(goals)))
    graph.add_edges_from((goal, "end", {"weight": 0}) for goal in goals)
    paths = islice(nx.shortest_simple_paths(graph, case.start, "end", "weight"), 15) if found else []
    totals = [nx.path_weight(graph, path, "weight") for path in paths]
    assert [each.cost for each in near] == [total for total in totals if total <= totals[0] + 2]
    assert all(nx.is_simple_path(graph, [*each.path, "end"]) for each in near)
    assert len({tuple(each.path) for each in near}) == len(near)


@pytest.mark.parametrize("seed", range(16))
@each_engine
def test_games_with_free_moves(seed, engine, request, own_pattern_cache):
    request.getfixturevalue(engine)
    puzzle = fewest.loads(as_toml(game := random_game(seed, has_costs=True)))
    if not (distances := fewest.distances(puzzle)):
        return
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(distances)
    graph.add_weighted_edges_from(
        (each, step.state, step.cost) for each in distances for step in puzzle.neighbors(each)
    )
    assert dict(distances) == nx.single_source_dijkstra_path_length(graph, game.start)
    edges = {(each, step.state) for each, steps in fewest.solution_graph(puzzle).items() for step in steps}
    assert edges == {edge for result in fewest.solutions(puzzle) for edge in pairwise(result.path)}


@pytest.mark.parametrize("name", ["pancake:5", str(EXAMPLES / "magic-board.toml")])
@pytest.mark.parametrize("max_moves", [None, 3])
def test_many_pairs_are_solved_as_arrays(name, max_moves, thresholds):
    thresholds(WORTH_PAIR_TABLES=40, WORTH_BULK=1000)
    puzzle, chance = fewest.load(name), random.Random(1)
    stacks = ["".join(each) for each in islice(permutations(puzzle.symbols), 120)]
    pairs = [chance.sample(stacks, 2) for _ in range(40)] + [
        (stacks[0], stacks[0]),
        (stacks[5], "?" + stacks[1][1:]),
    ]
    results = fewest.solve_pairs(puzzle, pairs, max_moves=max_moves)
    assert results == [fewest.solve(puzzle, *pair, max_moves=max_moves) for pair in pairs]
    assert results[-2].stats.method == "pairs" and pickle.loads(pickle.dumps(results)) == results
    with pytest.raises(fewest.FewestError, match="pair 43"):
        fewest.solve_pairs(puzzle, [*pairs, ("1x", stacks[0])])


def test_slack_on_the_command_line(cli):
    lengths = [
        each["length"] for each in cli("solve", "pancake:3", "213", "--all", "--slack", 4, "--json").objects
    ]
    assert lengths == [1, 5]
    assert "needs --all" in cli("solve", "pancake:3", "213", "--slack", 1).err
    assert cli("solve", "pancake:3", "213", "--all", "--slack", "-1").code == 2


_SCRIPT_WITH_A_CLASS = """
import dataclasses, multiprocessing, fewest

@dataclasses.dataclass(frozen=True)
class Hour:
    number: int

if __name__ == "__main__":
    clock = fewest.from_function(lambda hour: [Hour((hour.number + 1) % 12)], goal=Hour(5))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print([result.path[0] for result in pool.starmap(fewest.solve, [(clock, Hour(5)), (clock, Hour(2))])])
        print(pool.apply(fewest.solve, (clock, Hour(0), Hour(3))).length)
"""


def test_states_of_a_scripts_own_class_go_there_and_back(tmp_path):
    (script := tmp_path / "clock.py").write_text(_SCRIPT_WITH_A_CLASS)
    printed = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout
    assert printed == "[Hour(number=5), Hour(number=2)]\n3\n"


def test_puzzles_and_tables_go_to_other_processes(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    (edges := tmp_path / "edges.txt").write_text("1 2\n2 3\n")
    stride = 3
    asked = [
        (fewest.load("rush-hour"), "BB.C../...C.D/.AAC.D/.E..../.EFF.G/.....G"),
        (fewest.load(f"token-swap:{edges}"), "3 2 1"),
        (fewest.load(EXAMPLES / "sokoban.toml"), "###### / #----# / #-$$-# / #-#.-# / #@-.-# / ######"),
        (fewest.load(EXAMPLES / "ice.toml"), None),
        (importlib.import_module("chase").puzzle, None),
        (fewest.from_function(lambda n: [n + 1, n * stride], goal=50, compiled=True), 1),
    ]
    pancakes, ring = fewest.load("pancake:9"), fewest.from_function(lambda n: [(n + 1) % 9], start=0, goal=4)
    tables = fewest.table(pancakes), fewest.table(ring)
    expected = [fewest.solve(*each) for each in asked]  # which also fills their caches
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.starmap(fewest.solve, asked) == expected
        assert pool.starmap(fewest.Table.distance, zip(tables, ["213456789", 1], strict=True)) == [1, 3]
        assert pool.apply(partial(fewest.solve, table=tables[1]), (ring, 2)).stats.method == "table"
        with pytest.raises(fewest.FewestError, match="start"):
            pool.apply(fewest.solve, (pancakes, "12"))
