"""One backward search that leaves every distance to the goal in a table."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from .._derive.narrowing import narrowed, restricted
from .._derive.packing import Array, Packing, StateSet, packing_of, sort_keys
from .._derive.reversal import reversed_rules
from .._model.function_puzzle import FunctionQuestion
from .._model.rule_puzzle import RuleQuestion
from .._model.rules import Rules, State
from .._storage.distances import DEAD_END, ArrayDistances, ListedDistances, MappedDistances, RankedDistances
from . import reference
from .budget import Budget
from .outcome import TooLargeError
from .reference_graph import FunctionGraph, Graph, RuleGraph

if TYPE_CHECKING:
    from .space import Space

Found = tuple[Any, Any, list[int]]  # states, their distances, and the layers, the last of which may be empty


def goal_table(
    question: RuleQuestion, goals: list[State], limit: int | None, budget: Budget
) -> ArrayDistances:
    """Of every position from which one of these goals can be reached."""
    backward = reversed_rules(question.rules)
    assert backward is not None
    rules = restricted(question.rules, narrowed(backward, goals).domains) if goals else question.rules
    with suppress(TooLargeError):
        graph = RuleGraph(question, rules, budget)
        assert graph.backward is not None
        wave = reference.Wave(graph, graph.backward, goals).exhaust(limit)
        packing, depths = packing_of(rules.domains), wave.depths()
        return _listed(packing, packing.pack(depths), np.array([*depths.values()], np.int64), wave.sizes)
    return rule_table(rules, goals, limit, budget)


def rule_table(rules: Rules, goals: list[State], limit: int | None, budget: Budget) -> ArrayDistances:
    from .layers import HashedLayers
    from .ranked import RankedLayers
    from .survey import Survey

    backward = reversed_rules(rules)
    assert backward is not None
    survey = Survey(backward, rules, goals, budget)
    survey.run(limit, keep_distances=True)
    if isinstance(layers := survey.layers, RankedLayers):
        return RankedDistances(layers.ranking, layers.distances, *_trimmed(layers.sizes))
    assert isinstance(layers, HashedLayers)
    return _listed(survey.space.packing, *layers.table.contents(), layers.sizes)


def reachable_table(question: RuleQuestion, limit: int | None, budget: Budget) -> ArrayDistances:
    """Of the positions reachable from the start, dead ends included."""
    assert question.start is not None
    rules = narrowed(question.rules, [question.start])
    packing = packing_of(rules.domains)
    with suppress(TooLargeError):
        states, distances, sizes = _reachable_plainly(RuleGraph(question, rules, budget), limit)
        return _listed(packing, packing.pack(states), np.array(distances, np.int64), sizes)
    from .space import RuleSpace

    return _listed(packing, *_reachable(RuleSpace(rules, question.goal), question.start, limit, budget))


def function_table(
    question: FunctionQuestion, from_start: bool, limit: int | None, budget: Budget
) -> MappedDistances:
    if question.puzzle._compiled:
        from .function_space import FunctionSpace

        space = FunctionSpace(question)
        states, distances, sizes = (
            _reachable(space, question.start, limit, budget)
            if from_start
            else _backward(space, limit, budget)
        )
        budget.reserve(200 * len(states))
        states, distances = space.unpack(states), distances.tolist()
    elif from_start:
        states, distances, sizes = _reachable_plainly(FunctionGraph(question, budget), limit)
    else:
        graph = FunctionGraph(question, budget)
        assert graph.backward is not None
        wave = reference.Wave(graph, graph.backward, graph.goal_states() or []).exhaust(limit)
        return MappedDistances(wave.depths(), *_trimmed(wave.sizes))
    return MappedDistances(dict(zip(states, distances, strict=True)), *_trimmed(sizes))


def _reachable_plainly(graph: Graph, limit: int | None) -> Found:
    reachable = reference.from_start(graph).exhaust()
    back = reference.distances_within(graph, reachable).exhaust(limit)
    distances = dict.fromkeys(reachable.depths(), DEAD_END) | back.depths()
    return list(distances), list(distances.values()), back.sizes


def _reachable(space: Space, start: Any, limit: int | None, budget: Budget) -> Found:
    from .layers import HashedLayers
    from .survey import distances_within

    reachable = HashedLayers(space, space.forward, space.pack([start]), budget)
    reachable.exhaust()
    back = distances_within(space, reachable, budget)
    back.exhaust(limit)
    states = reachable.states()
    return states, back.depths(states), back.sizes


def _backward(space: Space, limit: int | None, budget: Budget) -> Found:
    from .layers import HashedLayers

    goals = space.goal_states(None)
    assert space.backward is not None and goals is not None
    layers = HashedLayers(space, space.backward, goals, budget)
    layers.exhaust(limit)
    return *layers.table.contents(), layers.sizes


def _trimmed(sizes: list[int]) -> tuple[list[int], bool]:
    return [size for size in sizes if size], not sizes[-1]


def _listed(packing: Packing, states: Array, distances: Array, sizes: list[int]) -> ListedDistances:
    order = np.argsort(sort_keys(states))
    stored = (distances + 1).astype(np.min_scalar_type(len(sizes)))[order]
    return ListedDistances(packing, StateSet(states[order], is_sorted=True), stored, *_trimmed(sizes))
