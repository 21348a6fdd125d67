"""Whole spaces, for `explore` and for tables: in plain Python, then packed, then at scale."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from .._model.costs import Cost
from .._model.function_question import FunctionQuestion
from .._model.goal import Goal
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._model.turn_question import TurnQuestion
from .._runtime import thresholds
from .._runtime.pausing import finished
from .._runtime.run import Run
from .._search.astar import distances_in, expanding_to
from .._search.options import Options
from .._stores.frontiers.plain import PlainGraph
from .._stores.layers.in_memory import continued_in, new_layers
from .._stores.layers.layers import Layers, MemoryLayers
from .._successors.plain import PlainSpace
from .._successors.task import Task
from .bitmaps import Keep, at_scale, is_vast
from .context import Context, task_of
from .functions import FunctionMethods
from .plain_first import PlainFirst


class WholeSpaces:
    def __init__(self, options: Options, run: Run, plain: PlainFirst, resources: ExitStack) -> None:
        self._options, self._run, self._plain, self._resources = options, run, plain, resources

    def reachable(self, task: Task, limit: int | None, keep: Keep) -> Layers:
        seeds = [start for start in task.question.starts if not task.question.forbids(start)]
        if self._options.work_dir is None or not seeds:
            return self.layers_from(task, seeds, limit, keep, backward=False)
        from .on_disk import DiskSearch

        layers = DiskSearch(task, None, self._options, self._run, self._resources).forward()
        layers.grow_to(limit)
        return layers

    def layers_from(
        self, task: Task, seeds: list[Any], limit: int | None, keep: Keep, *, backward: bool
    ) -> Layers:
        if not isinstance(task.question, FunctionQuestion):
            space = task.packed_space() if isinstance(task.question, TurnQuestion) else task.plain_space()
            return self.map_out(
                task, new_layers(space, space.pack(seeds), self._run, backward=backward), limit, keep
            )
        return FunctionMethods(task.question, self._options, self._run).layers(
            seeds, limit, backward=backward, seeks_goals=keep == "states"
        )

    def distances(self, questions: Sequence[Question], most: Cost) -> dict[Any, Cost]:
        """From the nearest of their starts, by state. The questions have the same moves."""
        if isinstance(first := questions[0], FunctionQuestion):
            return FunctionMethods(first, self._options, self._run).distances(most)
        starts = [each.start for each in questions if not each.forbids(each.start)]
        task = task_of(replace(first, goal=Goal()) if isinstance(first, RuleQuestion) else first, starts)
        if not first.has_costs:
            limit = None if most == math.inf else int(most)
            layers = self.layers_from(task, starts, limit, "states", backward=False)
            assert isinstance(layers, MemoryLayers)
            return layers.by_state(most)
        allowance = math.inf if task.has_vast_costs else self._run.progress.work + self._plain.allowance
        graph = PlainGraph(task.plain_space().problem, starts, self._run)
        if all(self._plain.goes_on(0, allowance) for _ in expanding_to(graph, most, self._run)):
            return graph.totals(most)
        from .._stores.frontiers.packed import PackedFrontier

        Context.lasting.has_paid_for_kernels = True
        return finished(
            distances_in(PackedFrontier(task.packed_space(), starts, None, self._run), most, self._run)
        )

    def map_out(self, task: Task, layers: MemoryLayers, limit: int | None, keep: Keep) -> Layers:
        """Grow the layers to the limit, moving them to whichever store suits their size."""
        if isinstance(layers.space, PlainSpace):
            share = thresholds.VAST_SHARE if limit is None and is_vast(task, layers) else 1
            plain, most = layers, self._run.progress.work + self._plain.allowance / share
            if self._plain.allowance and plain.grow_to(
                limit, lambda: self._plain.goes_on(plain.next_work, most)
            ):
                return layers
            Context.lasting.has_paid_for_kernels = True
            layers = continued_in(task.packed_space(), layers, self._run)
        final = at_scale(task, layers, limit, keep, self._run) if task.exact and keep != "states" else layers
        final.grow_to(limit)
        return final
