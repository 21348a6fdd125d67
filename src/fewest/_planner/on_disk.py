"""Exploring and solving with the layers in a work folder."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

from .._analysis.fingerprint import digest, goal_fingerprint
from .._analysis.games import as_game
from .._model.goal import Goal
from .._model.rule_question import RuleQuestion
from .._model.rules import Rules
from .._runtime.run import Run
from .._runtime.workers import workers_on
from .._search.bidirectional import Bidirectional
from .._search.options import Options
from .._stores.files.work_folder import WorkFolder
from .._stores.layers.disk import DiskLayers
from .._successors.cells import cells_for
from .._successors.game import GameSpace
from .._successors.rules import RuleSpace
from .._successors.task import Task
from .context import Context, analysis_of

_MOST_GOAL_STATES = 20_000  # it decides whether a folder has a backward side, so it is part of the format


class DiskSearch:
    """The folder stays locked, and the workers up, until `resources` closes."""

    def __init__(
        self, task: Task, goal: Goal | None, options: Options, run: Run, resources: ExitStack
    ) -> None:
        assert options.work_dir is not None and isinstance(task.question, RuleQuestion)
        Context.lasting.has_paid_for_kernels = True
        start = task.start
        self._start, self._options, self._run = start, options, run
        self._space: RuleSpace | GameSpace
        # A folder must not depend on whether a game is small enough to be written out as plain rules.
        if task.exact and isinstance(task.question.rules, Rules):
            self._space = RuleSpace(task.exact, goal, fixing=(Goal((start,)), *filter(None, [goal])))
        else:
            analysis = as_game(analysis_of(task.question.rules)).narrowed([start])
            self._space = GameSpace(analysis, goal, cells_for(analysis, start, by_site=True))
        self._folder = WorkFolder(options.work_dir, self._fingerprint(goal))
        resources.callback(self._folder.close)
        self._workers = resources.enter_context(workers_on(options.cluster, run))

    def forward(self) -> DiskLayers:
        return DiskLayers(
            self._space, self._space.pack([self._start]), False, self._folder, self._workers, self._run
        )

    def bidirectional(self) -> Bidirectional:
        space, forward, backward = self._space, self.forward(), None
        if (goals := space.backward_seeds(self._start, _MOST_GOAL_STATES)) is not None:
            backward = DiskLayers(space, goals, True, self._folder, self._workers, self._run)
        return Bidirectional((self._start,), forward, backward, self._options, self._run)

    def _fingerprint(self, goal: Goal | None) -> str:
        """Of all that gives a stored state its meaning: the packing's domains, and the symmetries."""
        domains = self._space.packing.domains
        symmetries: list[Any] = [
            sorted(
                (carry.source, carry.site, [carry.image(s) for s in sorted(domains[carry.source])])
                for carry in action.carries
            )
            for action in self._space.actions[1:]
        ]
        return digest(
            [
                self._space.analysis.fingerprint,
                self._start,
                goal and goal_fingerprint(goal),
                sorted(symmetries),
            ]
        )
