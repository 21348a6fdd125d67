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
from .._runtime.run import Run
from .._spaces.graphs.plain import PlainGraph
from .._spaces.layers.layers import Layers, MemoryLayers
from .._spaces.plain import PlainSpace
from . import thresholds
from .cheapest import distances_in
from .function_strategy import FunctionStrategy
from .jobs import Job
from .map_strategy import Keep, at_scale, is_vast
from .options import Options
from .plain_first import PlainFirst, has_vast_costs
from .task import BoardTask, RuleTask, Task, board_task_of


class Mapper:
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
        if isinstance(task, BoardTask):
            return self.map_out(
                task, task.plain_space().layers(seeds, self._run, backward=backward), limit, keep
            )
        assert isinstance(task.question, FunctionQuestion)
        return FunctionStrategy(task.question, self._options, self._run).layers(
            seeds, limit, backward=backward, seeks_goals=keep == "states"
        )

    def distances(self, questions: Sequence[Question], most: Cost) -> dict[Any, Cost]:
        """From the nearest of their starts, by state. The questions have the same moves."""
        if isinstance(first := questions[0], FunctionQuestion):
            return FunctionStrategy(first, self._options, self._run).distances(most)
        assert isinstance(first, RuleQuestion)
        starts = [each.start for each in questions if not each.forbids(each.start)]
        task = board_task_of(replace(first, goal=Goal()), starts)
        if not first.has_costs:
            limit = None if most == math.inf else int(most)
            layers = self.layers_from(task, starts, limit, "states", backward=False)
            assert isinstance(layers, MemoryLayers)
            return layers.by_state(most)
        space = task.plain_space()
        allowance = math.inf if has_vast_costs(task.analysis.rules) else self._plain.allowance
        graph = PlainGraph(space.problem, starts, self._run.progress)
        if (job := Job(distances_in(graph, most, self._run))).ends_while(
            lambda: self._plain.goes_on(space, 0, allowance)
        ):
            return job.result
        from .astar import packed_distances

        return packed_distances(task.packed_space(), starts, most, self._run)

    def map_out(self, task: BoardTask, layers: MemoryLayers, limit: int | None, keep: Keep) -> Layers:
        """Grow the layers to the limit, moving them to whichever store suits their size."""
        if isinstance(space := layers.space, PlainSpace):
            allowance = self._plain.allowance / (
                thresholds.VAST_SHARE if limit is None and is_vast(task, layers) else 1
            )
            if allowance and layers.grow_to(
                limit, lambda: self._plain.goes_on(space, layers.sizes[-1], allowance)
            ):
                return layers
            layers = task.packed_space().layers_continuing(layers, self._run)
        final = (
            at_scale(task, layers, limit, keep, self._run)
            if isinstance(task, RuleTask) and keep != "states"
            else layers
        )
        final.grow_to(limit)
        return final
