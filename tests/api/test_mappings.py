"""A mapping serves as the function."""

import pickle
from collections import defaultdict
from types import MappingProxyType

import networkx as nx
import pytest
from oracles.random_graphs import COSTS, Case

import fewest

ROADS = {"a": {"b": 5, "c": 1}, "c": {"b": 1}, "b": []}


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("compiled", [False, True])
def test_the_answers_are_the_functions(costs, compiled, caplog):
    for case in (Case(costs, seed, compiled=False) for seed in range(1 if compiled else 8)):
        ahead, behind = (
            {node: {other: edge["weight"] for other, edge in row.items()} for node, row in near.items()}
            for near in (case.graph.succ, case.graph.pred)
        )
        if costs == "unit":
            ahead, behind = nx.to_dict_of_lists(case.graph), nx.to_dict_of_lists(case.graph.reverse())
        puzzle = fewest.from_function(ahead, predecessors=behind, compiled=compiled)
        for metric in None, "moves":
            found = fewest.solve(puzzle, case.start, case.goal, count=True, metric=metric)
            assert found == fewest.solve(case.puzzle(), case.start, case.goal, count=True, metric=metric)
            assert ("compiled" in found.stats.using) == compiled
    assert not caplog.text


@pytest.mark.parametrize(
    ("graph", "options"),
    [
        (ROADS, {}),
        (ROADS, {"weighted": True}),
        ({"a": MappingProxyType(ROADS["a"]), "c": {"b"}}, {}),
        ({"a": [("b", 5), ("c", 1)], "c": [("b", 1)]}, {"weighted": True}),
        ({"a": [fewest.Step("b", cost=5), "c"], "c": ("b",), "b": {}}, {}),
        (ROADS, {"predecessors": {"b": ["a", "c"], "c": ["a"]}}),
        (ROADS, {"predecessors": lambda state: {"b": "ac", "c": "a"}.get(state, "")}),
    ],
)
def test_costs_count_however_they_are_written(graph, options):
    puzzle = fewest.from_function(graph, **options)
    assert fewest.distances(puzzle, "a") == {"a": 0, "c": 1, "b": 2}
    assert fewest.solve(puzzle, "a", "b", metric="moves", method="table").path == ["a", "b"]


def test_a_state_that_is_no_key_has_no_moves_and_becomes_none():
    graph = defaultdict(list, a=["b"])
    puzzle = fewest.from_function(graph)
    assert fewest.solve(puzzle, "a", "z").status == "unreachable" and puzzle.neighbors("z") == []
    assert graph == {"a": ["b"]}
    assert fewest.solve(pickle.loads(pickle.dumps(puzzle)), "a", "b").moves == ["b"]


def test_later_changes_are_seen_with_their_costs():
    graph = {}
    puzzle = fewest.from_function(graph, predecessors={"b": ["a", "c"], "c": ["a"]})
    graph |= ROADS
    assert fewest.solve(puzzle, "a", "b").path == ["a", "c", "b"]


@pytest.mark.parametrize("row", ["bc", 7, None, iter("b")])
@pytest.mark.parametrize("other", [["a"], {"a": 2}])
def test_a_bad_row_is_named_by_its_key(row, other):
    puzzle = fewest.from_function(graph := {"s": other})
    graph["a"] = row
    with pytest.raises(fewest.FewestError, match="the key 'a' must map to a list of states"):
        fewest.solve(puzzle, "s", "z")
    with pytest.raises(fewest.FewestError, match="predecessors: the key 'a' must map to"):
        fewest.from_function({}, predecessors=graph)


def test_costs_that_would_be_ignored_are_refused():
    with pytest.raises(fewest.FewestError, match="give weighted=True"):
        fewest.from_function({"a": [("b", 2)], "b": []})
    with pytest.raises(fewest.FewestError, match="predecessors: it has costs"):
        fewest.from_function({"a": ["b"]}, predecessors={"b": {"a": 2}})
    with pytest.raises(fewest.FewestError, match="neighbors: expected a function or a mapping"):
        fewest.from_function([["b"]])
