"""Measuring how often paths meet, which decides between remembering states and searching a tree."""

from __future__ import annotations

import math

from .._model.guards import State
from .._runtime.run import Run
from .._stores.layers.in_memory import new_layers
from .._successors.rules import RuleSpace

_SAMPLE_STATES, _SAMPLE_PARENTS = 20_000, 100


def tree_likeness(space: RuleSpace, start: State, run: Run) -> float:
    """How fast the layers grow against the pruned search tree, as a ratio of logarithms: 1 for a tree."""
    successors = space.analysis.useful_successors
    layers = new_layers(space, space.pack([start]), run.aside())
    while not layers.is_complete and (layers.next_total < _SAMPLE_STATES or layers.depth < 2):
        layers.grow()
    if not successors or layers.is_complete:
        return 0
    first = next(space.forward(next(layers.frontier())[:_SAMPLE_PARENTS]))
    if (second := next(space.forward(first.states), None)) is None:
        return 0
    pairs = zip(first.numbers[second.parents].tolist(), second.numbers.tolist(), strict=True)
    branching = sum(successors[a] >> b & 1 for a, b in pairs) / (1 + int(second.parents.max(initial=0)))
    growth = math.sqrt(layers.sizes[-1] / layers.sizes[-3])
    return math.log(growth) / math.log(branching) if branching > 1 else 0
