"""Partitions are made in rounds, each fitted to the states that then wait in the search (Seipp, 2021).

A round chooses more patterns, makes more partitions, and keeps those that tell.
"""

from __future__ import annotations

from itertools import count

import numpy as np

from ..._analysis.operators import Operators
from ..._model.game import Game
from ..._native.arrays import Array
from ..._native.heuristics import DEAD_END
from ..._native.projection import NO_WAY
from ..._runtime import thresholds
from ..._runtime.run import Run
from ..heuristic import HeuristicTask
from .heuristic import Partitioned, lookups_for
from .partitions import Partition, Partitioner
from .projector import Projection, Projector
from .reading import readers_for, values_in
from .relations import VariableRelations
from .selection import Pass, PatternSelector

_SHARES = 2  # of a round, which threads may take
_LEAST_HELPED = 0.02  # of the samples, by a partition that is kept
_LEAST_HELPED_ON_TRIAL = 0.2  # by a round
_MOST_TABLES = 3000


class Rounds:
    def __init__(self, task: HeuristicTask) -> None:
        game = task.game.rules if task.game else Game.of(task.analysis.rules)
        operators = Operators(game, has_pieces=task.may_have_pieces)
        self._task, self._seeds = task, count()
        self.relations = VariableRelations(operators, task.goal, task.start)
        self.readers = readers_for(self.relations.variables, task.packing)
        self._selector, self._partitioner = PatternSelector(self.relations), Partitioner(self.relations.costs)
        self._partitions: list[Partition] = []
        self._dead_ends: Partition = {}

    def improved(
        self, states: Array, before: Array, work: float, run: Run, *, is_trial: bool
    ) -> Partitioned | None:
        """None if it raises too few of the states' estimates. The first of them is the start."""
        if not self.relations.goal_variables:
            return None
        projectors, samples = self._projectors(work, run), values_in(states, self.readers)
        self._choose_patterns(projectors, samples, work / 2, run)
        alone = self._partitioner.values_alone(samples, projectors[0])
        dead_ends = self._dead_ends | self._telling_dead_ends(alone[:, before < DEAD_END] == NO_WAY)
        is_alive = (alone < NO_WAY).all(axis=0)
        made = self._new_partitions(projectors, samples[:, is_alive], alone[:, is_alive], work / 2, run)
        partitions = self._telling_partitions(self._partitions + made, states[is_alive], run)
        helped = self._heuristic(dead_ends, partitions, run.aside()).estimates(states) > before
        least = _LEAST_HELPED_ON_TRIAL if is_trial else 0 if helped[0] else _LEAST_HELPED
        if helped.mean() < least:
            return None
        self._dead_ends, self._partitions = dead_ends, partitions
        return self._heuristic(dead_ends, partitions, run)

    def _projectors(self, work: float, run: Run) -> list[Projector]:
        price = _SHARES * Projector.BYTES_PER_TRANSITION
        most = min(thresholds.MOST_ABSTRACT_TRANSITIONS, run.budget.room() / price / 4)
        transitions = int(max(1, min(most, work / thresholds.WORK_PER_TRANSITION)))
        run.budget.reserve(price * transitions + work * thresholds.ROUND_BYTES_PER_WORK)
        return [Projector(self.relations.arrays, self.relations.costs, transitions) for _ in range(_SHARES)]

    def _choose_patterns(self, projectors: list[Projector], samples: Array, work: float, run: Run) -> None:
        known, selector = self._partitioner.projections, self._selector
        shares = [[selector.smallest_first], [selector.for_each_goal, selector.for_many_goals]]
        seed = next(self._seeds)

        def chosen(number: int) -> list[Projection]:
            found, until = [], work / _SHARES
            for done, method in enumerate(methods := shares[number]):
                projector = projectors[number]
                turn = Pass(projector, known, samples, (until - projector.work) / (len(methods) - done), seed)
                method(turn)
                found += turn.chosen
            return found

        for projection in (each for found in run.threads.share(chosen, range(_SHARES)) for each in found):
            if projection.pattern not in known:
                self._partitioner.add(projection, projectors[0])

    def _telling_dead_ends(self, is_dead: Array) -> Partition:
        """Enough tables to find all of `is_dead[projection, sample]`."""
        patterns, tables = list(self._partitioner.projections), Partition()
        while is_dead.any():
            best = int(is_dead.sum(axis=1).argmax())
            tables[patterns[best]] = self._partitioner.dead_ends[patterns[best]]
            is_dead = is_dead[:, ~is_dead[best]]
        return tables

    def _new_partitions(
        self, projectors: list[Projector], samples: Array, alone: Array, work: float, run: Run
    ) -> list[Partition]:
        """A projection goes early if it says much of the state for the costs that it takes from others.

        One share of the orders also puts the small ones first, since they leave more to the rest.
        """
        partitioner = self._partitioner
        sizes = np.array([each.transitions + 1 for each in partitioner.projections.values()])
        scores = alone / np.maximum(partitioner.stolen_costs(), 1)[:, None]
        each_scores = [scores, scores / sizes[:, None]]

        def share(number: int) -> list[Partition]:
            projector, made = projectors[number], list[Partition]()
            until = projector.work + work / _SHARES
            for sample in range(samples.shape[1]):
                values = samples[:, sample : sample + 1].copy()
                made.append(partitioner.partition(each_scores[number][:, sample], values, projector))
                if projector.work > until or not run.budget.has_room(0):
                    break
            return made

        return [each for made in run.threads.share(share, range(_SHARES)) for each in made]

    def _telling_partitions(self, partitions: list[Partition], states: Array, run: Run) -> list[Partition]:
        """Greedily, by what each adds to the samples' values."""
        values = np.array([self._heuristic({}, [each], run.aside()).estimates(states) for each in partitions])
        best, kept = np.zeros(len(states), np.int64), list[Partition]()
        while len(values) and sum(map(len, kept)) < _MOST_TABLES:
            gains = np.maximum(values - best, 0)
            number = int(gains.sum(axis=1).argmax())
            if np.count_nonzero(gains[number]) <= _LEAST_HELPED * len(states) * bool(kept):
                break
            best = np.maximum(best, values[number])
            kept.append(partitions[number])
        return kept

    def _heuristic(self, dead_ends: Partition, partitions: list[Partition], run: Run) -> Partitioned:
        sizes = self.relations.arrays.sizes.tolist()
        return Partitioned(self._task, lookups_for(dead_ends, partitions, sizes, self.readers), run)
