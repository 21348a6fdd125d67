"""Counting the positions at each distance from a start."""

from __future__ import annotations

import heapq
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

from .._derive.narrowing import narrowed
from .._derive.reversal import reversed_rules
from .._model.errors import InputError, OutOfBudgetError, why_stopped
from .._model.function_puzzle import FunctionQuestion
from .._model.puzzle import Question
from .._model.result import Exploration
from .._model.rule_puzzle import RuleQuestion
from . import reference
from .budget import Budget
from .options import Options
from .outcome import TooLargeError
from .reference_graph import FunctionGraph, Graph, RuleGraph, allowance_to_map

if TYPE_CHECKING:
    from .layers import Layers
    from .space import Space

FARTHEST = 10


class Explorer:
    def __init__(self, question: Question, options: Options, budget: Budget, dead_ends: bool) -> None:
        self._question, self._options, self._budget, self._dead_ends = question, options, budget, dead_ends
        self._sizes: Callable[[], list[int]] = lambda: [1]  # so far, in case the budget runs out

    def run(self) -> Exploration:
        try:
            with ExitStack() as resources:
                farthest, dead_ends = self._search(resources)
        except (OutOfBudgetError, MemoryError) as error:
            return Exploration(
                layers=[n for n in self._sizes() if n], complete=False, farthest=[], reason=why_stopped(error)
            )
        return Exploration(
            layers=[size for size in self._sizes() if size],
            complete=not self._sizes()[-1],
            farthest=list(map(self._question.show, farthest)),
            dead_ends=dead_ends,
        )

    def _search(self, resources: ExitStack) -> tuple[list[Any], int | None]:
        question, limit, budget = self._question, self._options.max_moves, self._budget
        if isinstance(question, FunctionQuestion):
            if not question.puzzle._compiled or question.forbids(question.start):
                return self._plainly(FunctionGraph(question, budget))
            from .function_space import FunctionSpace

            return self._hashed(FunctionSpace(question))

        assert isinstance(question, RuleQuestion) and question.start is not None
        rules = narrowed(question.rules, [question.start])
        if self._options.work_dir is None or question.forbids(question.start):
            with suppress(TooLargeError):
                return self._plainly(
                    RuleGraph(question, rules, budget, allowance_to_map(rules, question.start, limit))
                )
        if self._options.work_dir is not None:
            from .disk import DiskSearch

            search = DiskSearch(rules, question.start, None, self._options, budget, resources)
            return self._exhausted(search.space, search.forward()), None
        from .space import RuleSpace
        from .survey import Survey

        if self._dead_ends:
            return self._hashed(RuleSpace(rules, question.goal))
        survey = Survey(rules, reversed_rules(rules), [question.start], budget)
        self._sizes = lambda: survey.sizes
        survey.run(limit, keep_distances=False)
        return self._exhausted(survey.space, survey.layers), None

    def _plainly(self, graph: Graph) -> tuple[list[Any], int | None]:
        wave = reference.from_start(graph)
        self._sizes = lambda: wave.sizes
        wave.exhaust(self._options.max_moves)
        last = wave.layers[-1] or wave.layers[max(0, wave.depth - 1)]
        try:
            farthest = heapq.nsmallest(FARTHEST, last)
        except TypeError:
            farthest = last[:FARTHEST]
        if not self._wants_dead_ends():
            return farthest, None
        return farthest, len(wave.seen) - len(reference.distances_within(graph, wave).exhaust().seen)

    def _hashed(self, space: Space) -> tuple[list[Any], int | None]:
        from .layers import HashedLayers
        from .survey import distances_within

        layers = HashedLayers(space, space.forward, space.pack([self._question.start]), self._budget)
        farthest = self._exhausted(space, layers)
        if not self._wants_dead_ends():
            return farthest, None
        back = distances_within(space, layers, self._budget)
        back.exhaust()
        return farthest, sum(layers.sizes) - sum(back.sizes)

    def _exhausted(self, space: Space, layers: Layers) -> list[Any]:
        from .layers import least_states

        self._sizes = lambda: layers.sizes
        layers.exhaust(self._options.max_moves)
        # A canonical state is the least of its images, so the least positions are images of the least states.
        least = least_states(layers.frontier(), space.words, FARTHEST)
        return space.unpack(space.images(least)[:FARTHEST])

    def _wants_dead_ends(self) -> bool:
        if self._dead_ends and self._sizes()[-1]:
            raise InputError("--dead-ends needs every reachable position; raise or drop --max-moves")
        return self._dead_ends
