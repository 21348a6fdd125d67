"""Partitions are made in rounds, each fitted to the states that then wait in the search (Seipp, 2021).

A round has twice the work of the last. It chooses more patterns, makes more partitions, and keeps those that
tell.
"""

from __future__ import annotations

from collections import Counter
from functools import cached_property, partial
from itertools import count

import numpy as np

from ..._analysis.operators import Operators
from ..._model.game import Game
from ..._native.arrays import Array
from ..._native.heuristics import DEAD_END
from ..._native.partition_sums import Readers
from ..._native.projection import NO_WAY
from ..._runtime import thresholds
from ..._runtime.run import Run
from ..heuristic import Candidate, HeuristicTask
from .heuristic import Partitioned, lookups_for
from .partitions import Partition, Partitioner
from .projector import Projection, Projector
from .reading import readers_for, values_in
from .relations import VariableRelations
from .selection import Pass, PatternSelector

_ROUNDS, _SAMPLES = 12, 400
_SHARES = 2  # of a round, which threads may take
_LEAST_HELPED = 0.02  # of the samples, by a partition that is kept
_LEAST_HELPED_ON_TRIAL = 0.2  # by a round
_MOST_TABLES = 3000
_BYTES_PER_WORK = 0.02


def cost_partitioning(task: HeuristicTask, _most_entries: float) -> list[Candidate]:
    if task.waiting is None or (task.game and task.game.has_too_many_rays):
        return []
    rounds, works = Rounds(task), (thresholds.FIRST_ROUND * 2**number for number in range(_ROUNDS))
    effort = thresholds.SEARCH_PER_ROUND / (_BYTES_PER_WORK * thresholds.ENTRY_TO_BUILD or 1)
    return [Candidate(partial(rounds.improved, work), int(work * _BYTES_PER_WORK), effort) for work in works]


def _relating_work(task: HeuristicTask) -> float:
    """A guess. A lone symbol that moves is a piece, whose variable reads most sites."""
    structure, held = task.analysis.structure, Counter(task.start)
    moved = {flow.pinned.get(move.source) for flow in structure.flows for move in flow.moves}
    pieces = sum(count == 1 and (symbol in moved or None in moved) for symbol, count in held.items())
    touched = sum(1 + len(rule.guard) + len(rule.carries) for rule in structure.rules.rules)
    return thresholds.RELATED * touched * (1 + pieces)


def _allowed_for_trials(searched: float, *, has_others: bool) -> float:
    """Some at the outset, and less of that if other heuristics say anything. Later, a small share."""
    at_first = min(thresholds.FIRST_TRIALS, 2 * searched)
    return at_first / (thresholds.TRIALS_BESIDE_OTHERS if has_others else 1) + thresholds.TRIALS * searched


class Rounds:
    def __init__(self, task: HeuristicTask) -> None:
        self._task, self._seeds = task, count()
        self._partitions: list[Partition] = []
        self._dead_ends: Partition = {}
        self._failures = 0  # rounds in a row. Each leaves more of the work to the search
        #: Where pieces travel, projections often say little. Until a round has helped, each is a trial.
        self._is_on_trial = task.may_have_pieces
        self._set_up = _relating_work(task) if self._is_on_trial else 0.0
        self._work_of_trials = self._set_up

    def improved(self, most_work: float, run: Run) -> Partitioned | None:
        """None if it would say little more of the samples than the search knows."""
        assert self._task.waiting is not None
        states, before = self._task.waiting(_SAMPLES)
        if self._is_on_trial:
            work = thresholds.FIRST_ROUND * 2**self._failures
            allowed = _allowed_for_trials(run.progress.work, has_others=bool(before.any()))
            if self._work_of_trials + work > allowed:
                return None
            self._work_of_trials += work
        else:
            work = min(most_work, thresholds.FIRST_ROUND + 2 * run.progress.work) / (1 + 2 * self._failures)
        run.progress.work += work + self._set_up
        self._set_up = 0
        heuristic = self._round(states, before, work, run) if self._relations.goal_variables else None
        self._failures = 0 if heuristic else self._failures + 1
        self._is_on_trial &= heuristic is None
        return heuristic

    def _round(self, states: Array, before: Array, work: float, run: Run) -> Partitioned | None:
        """The first of the states is the start."""
        projectors, samples = self._projectors(work, run), values_in(states, self._readers)
        self._choose_patterns(projectors, samples, work / 2, run)
        alone = self._partitioner.values_alone(samples, projectors[0])
        dead_ends = self._dead_ends | self._telling_dead_ends(alone[:, before < DEAD_END] == NO_WAY)
        is_alive = (alone < NO_WAY).all(axis=0)
        made = self._new_partitions(projectors, samples[:, is_alive], alone[:, is_alive], work / 2, run)
        partitions = self._telling_partitions(self._partitions + made, states[is_alive], run)
        helped = self._heuristic(dead_ends, partitions, run.aside()).estimates(states) > before
        least = _LEAST_HELPED_ON_TRIAL if self._is_on_trial else 0 if helped[0] else _LEAST_HELPED
        if helped.mean() < least:
            return None
        self._dead_ends, self._partitions = dead_ends, partitions
        return self._heuristic(dead_ends, partitions, run)

    @cached_property
    def _relations(self) -> VariableRelations:
        task = self._task
        game = task.game.rules if task.game else Game.of(task.analysis.rules)
        return VariableRelations(Operators(game, has_pieces=task.may_have_pieces), task.goal, task.start)

    @cached_property
    def _readers(self) -> Readers:
        return readers_for(self._relations.variables, self._task.packing)

    @cached_property
    def _selector(self) -> PatternSelector:
        return PatternSelector(self._relations)

    @cached_property
    def _partitioner(self) -> Partitioner:
        return Partitioner(self._relations.costs)

    def _projectors(self, work: float, run: Run) -> list[Projector]:
        price = _SHARES * Projector.BYTES_PER_TRANSITION
        most = min(thresholds.MOST_ABSTRACT_TRANSITIONS, run.budget.room() / price / 4)
        transitions = int(max(1, min(most, work / thresholds.WORK_PER_TRANSITION)))
        run.budget.reserve(price * transitions + work * _BYTES_PER_WORK)
        return [Projector(self._relations.arrays, self._relations.costs, transitions) for _ in range(_SHARES)]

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
        sizes = self._relations.arrays.sizes.tolist()
        return Partitioned(self._task, lookups_for(dead_ends, partitions, sizes, self._readers), run)
