"""Seeded random graphs as functions, with their answers from NetworkX."""

import random
from functools import reduce
from itertools import pairwise

import networkx as nx

import fewest
from fewest import any_of

COSTS = {
    "unit": [1],
    "whole": [1, 1, 2, 3, 5],
    "free": [0, 0, 1, 1, 2],
    "float": [0.0, 0.1, 0.2, 0.3, 0.5, 1.0],
}
NODES = 11


class Case:
    """A graph, several starts and goals, and every simple path from one to the other in move order."""

    def __init__(self, costs, seed, compiled):
        chance = random.Random(f"{costs} {seed}")
        self.graph, self.costs, self.compiled = nx.DiGraph(), costs, compiled
        self.graph.add_nodes_from(range(NODES))
        for node in range(NODES):
            for other in chance.sample(range(NODES), chance.choice([1, 2, 3, 3])):
                self.graph.add_edge(node, other, weight=chance.choice(COSTS[costs]))
        self.starts = chance.sample(range(NODES), chance.choice([1, 1, 3]))
        self.goals = chance.sample(range(NODES), chance.choice([1, 1, 2]))
        self.start, self.goal = any_of(self.starts), any_of(self.goals)

        open_graph = self.graph.copy()
        open_graph.remove_edges_from(list(self.graph.out_edges(self.goals)))
        self.paths = [
            path
            for start in self.starts
            for path in (
                [[start]] if start in self.goals else nx.all_simple_paths(open_graph, start, self.goals)
            )
        ]
        least = min(map(self.cost, self.paths), default=None)
        self.best = [
            path for path in self.paths if self.cost(path) == least and self.is_cheapest_throughout(path)
        ]
        rest = nx.multi_source_dijkstra_path_length(self.graph.reverse(), self.goals)
        self.bounds = [rest.get(node, 99) * chance.choice([0, 1, 1]) for node in range(NODES)]  # inconsistent

    def cost(self, path):
        return reduce(lambda total, edge: total + self.graph.edges[edge]["weight"], pairwise(path), 0)

    def is_cheapest_throughout(self, path):
        totals = nx.multi_source_dijkstra_path_length(self.graph, self.starts)
        return all(self.cost(path[: place + 1]) == totals[node] for place, node in enumerate(path))

    def puzzle(self, *, two_sided=False, has_bound=False, **options):
        weighted, bounds = self.costs != "unit", self.bounds
        ahead, behind = (
            [
                [(other, edge["weight"]) if weighted else other for other, edge in near[node].items()]
                for node in range(NODES)
            ]
            for near in (self.graph.succ, self.graph.pred)
        )
        return fewest.from_function(
            lambda node: ahead[node],
            predecessors=(lambda node: behind[node]) if two_sided else None,
            lower_bound=(lambda node: bounds[node]) if has_bound else None,
            weighted=weighted,
            compiled=self.compiled,
            **options,
        )
