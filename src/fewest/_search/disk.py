"""Exploring and solving with the layers in a work folder."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

from .._derive.fingerprint import digest, goal_fingerprint, rules_fingerprint
from .._derive.packing import Array
from .._model.goal import Goal
from .._model.rules import Rules, State
from .._storage.work_folder import WorkFolder
from .bidirectional import Bidirectional
from .budget import Budget
from .disk_layers import DiskLayers
from .options import Options
from .space import RuleSpace
from .workers import workers_on


class DiskSearch:
    """The folder stays locked, and the workers up, until `resources` closes."""

    def __init__(
        self,
        rules: Rules,
        start: State,
        goal: Goal | None,
        options: Options,
        budget: Budget,
        resources: ExitStack,
    ) -> None:
        assert options.work_dir is not None
        self._start, self._limit, self._budget = start, options.max_moves, budget
        self.space = RuleSpace(rules, goal, fixing=(Goal((start,)), *filter(None, [goal])))
        self._folder = WorkFolder(options.work_dir, self._fingerprint(goal))
        resources.callback(self._folder.close)
        self._workers = resources.enter_context(workers_on(options.cluster, budget))

    def _fingerprint(self, goal: Goal | None) -> str:
        """It covers all that gives a stored state its meaning: the packing's domains, and the symmetries."""
        domains = self.space.rules.domains
        symmetries: list[Any] = [
            sorted(
                (carry.source, carry.site, [carry.image(s) for s in sorted(domains[carry.source])])
                for carry in action.carries
            )
            for action in self.space.actions[1:]
        ]
        return digest(
            [
                rules_fingerprint(self.space.rules),
                self._start,
                goal and goal_fingerprint(goal),
                sorted(symmetries),
            ]
        )

    def _layers(self, side: str, rules: Rules, seeds: Array) -> DiskLayers:
        return DiskLayers(self._folder, side, self.space, rules, seeds, self._workers, self._budget)

    def forward(self) -> DiskLayers:
        return self._layers("forward", self.space.rules, self.space.pack([self._start]))

    def bidirectional(self) -> Bidirectional:
        forward, backward = self.forward(), None
        if self.space.reversed is not None and (goals := self.space.goal_states(self._start)) is not None:
            backward = self._layers("backward", self.space.reversed, goals)
        return Bidirectional(self.space, self._start, forward, backward, self._limit, self._budget)
