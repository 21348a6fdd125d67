"""The greatest of several partitions of the costs, each made for a state that the search has met.

It improves in rounds, each with twice the work of the last, and each fitted to the states that then wait in
the search (Seipp, 2021). A round chooses more patterns, makes more partitions, and keeps those that tell.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import accumulate, count
from operator import mul

import numpy as np

from ..._encoding.packing import Packing
from ..._native.arrays import Array, offsets
from ..._native.heuristics import DEAD_END
from ..._native.jit import fixed
from ..._native.partition_sums import Lookups, greatest_sums
from ..._native.projection import NO_WAY
from ..._runtime import thresholds
from ..._runtime.run import Run
from ..heuristic import Candidate, Heuristic, HeuristicTask
from .partitions import Partition, Partitioner
from .projector import Pattern, Projector
from .relations import SiteRelations
from .selection import PatternSelector

_ROUNDS, _SAMPLES = 12, 400
_STATES_AT_ONCE = 256
_PASSES = 2  # of a round
_LEAST_HELPED = 0.02  # of the samples, by a partition that is kept
_MOST_TABLES = 3000
_BYTES_PER_WORK = 0.02


class Partitioned(Heuristic):
    name = "cost_partitioning"
    is_fitted = True

    def __init__(
        self, task: HeuristicTask, dead_ends: Partition, partitions: Sequence[Partition], run: Run
    ) -> None:
        super().__init__(task)
        self._progress, self._rows = run.progress, 1 + len(partitions)
        lookups = _lookups([dead_ends, *partitions], task.program.packing)
        self._lookups, self._sites = fixed(lookups), len(lookups.fields)
        self._price = thresholds.SUMMED * (self._sites + len(lookups.sites) / 4 + len(lookups.rows))

    def estimates(self, states: Array) -> Array:
        width, estimates = max(1, min(len(states), _STATES_AT_ONCE)), np.empty(len(states), np.int64)
        codes, sums = np.empty((self._sites, width), np.uint16), np.empty((self._rows, width), np.int64)
        greatest_sums(self._lookups, states, codes, np.empty(width, np.uint32), sums, estimates)
        self._progress.work += self._price * len(states)
        return estimates

    def dominates(self, other: Heuristic) -> bool:
        """The others see one site at a time here, which the smallest projections do too."""
        return True


def cost_partitioning(task: HeuristicTask, _most_entries: float) -> list[Candidate]:
    if not task.suits_projections:
        return []
    rounds, works = Rounds(task), (thresholds.FIRST_ROUND * 2**number for number in range(_ROUNDS))
    effort = thresholds.SEARCH_PER_ROUND / (_BYTES_PER_WORK * thresholds.ENTRY_TO_BUILD or 1)
    return [Candidate(partial(rounds.improved, work), int(work * _BYTES_PER_WORK), effort) for work in works]


class Rounds:
    def __init__(self, task: HeuristicTask) -> None:
        self._task, self._costs, self._seeds = task, task.program.costs, count()
        self._partitioner = Partitioner(self._costs)
        self._partitions: list[Partition] = []
        self._dead_ends: Partition = {}
        self._projectors: list[Projector] = []
        self._failures = 0  # rounds in a row. Each leaves more of the work to the search

    def improved(self, work: float, run: Run) -> Partitioned | None:
        """None if it would say no more of the samples than the last."""
        assert self._task.waiting is not None
        work = min(work, thresholds.FIRST_ROUND + 2 * run.progress.work) / (1 + 2 * self._failures)
        run.progress.work += work
        packing, room = self._task.program.packing, Projector.BYTES_PER_TRANSITION
        run.budget.reserve(_PASSES * room * thresholds.MOST_ABSTRACT_TRANSITIONS + work * _BYTES_PER_WORK)
        self._projectors = self._projectors or [
            Projector(self._relations.arrays, len(self._costs)) for _ in range(_PASSES)
        ]
        states = np.concatenate([packing.pack([self._task.start]), self._task.waiting(_SAMPLES)])
        before = self._values(self._dead_ends, self._partitions, states, run)
        self._choose_patterns(_codes(states, packing), work / 2, run)
        alone = self._partitioner.values_alone(_codes(states, packing), self._projectors[0])
        dead_ends = self._dead_ends | self._telling_dead_ends(alone[:, before < DEAD_END] == NO_WAY)
        is_alive = (alone < NO_WAY).all(axis=0)
        made = self._new_partitions(states[is_alive], alone[:, is_alive], work / 2, run)
        partitions = self._telling_partitions(self._partitions + made, states[is_alive], run)
        helped = self._values(dead_ends, partitions, states, run) > before
        if not helped[0] and helped.mean() < _LEAST_HELPED:
            self._failures += 1
            return None
        self._dead_ends, self._partitions, self._failures = dead_ends, partitions, 0
        return Partitioned(self._task, dead_ends, partitions, run)

    @cached_property
    def _relations(self) -> SiteRelations:
        return SiteRelations(self._task)

    @cached_property
    def _selector(self) -> PatternSelector:
        return PatternSelector(self._relations, self._costs)

    def _choose_patterns(self, samples: Array, work: float, run: Run) -> None:
        known, selector = self._partitioner.projections, self._selector
        passes = run.threads.share(
            lambda each: selector.one_pass(each[0], known, samples, work / _PASSES, each[1]),
            zip(self._projectors, self._seeds, strict=False),
        )
        for projection in (projection for chosen in passes for projection in chosen):
            if projection.pattern not in known:
                self._partitioner.add(projection, self._projectors[0])

    def _telling_dead_ends(self, is_dead: Array) -> Partition:
        """Enough tables to find all of `is_dead[projection, sample]`."""
        patterns, tables = list(self._partitioner.projections), Partition()
        while is_dead.any():
            best = int(is_dead.sum(axis=1).argmax())
            tables[patterns[best]] = self._partitioner.dead_ends[patterns[best]]
            is_dead = is_dead[:, ~is_dead[best]]
        return tables

    def _new_partitions(self, states: Array, alone: Array, work: float, run: Run) -> list[Partition]:
        """A projection goes early if it says much of the state for the costs that it takes from others."""
        partitioner, samples = self._partitioner, _codes(states, self._task.program.packing)
        scores = alone / np.maximum(partitioner.stolen_costs(), 1)[:, None]

        def share(number: int) -> list[Partition]:
            projector, made = self._projectors[number], list[Partition]()
            until = projector.work + work / _PASSES
            for sample in range(number, len(states), _PASSES):
                codes = samples[:, sample : sample + 1].copy()
                made.append(partitioner.partition(scores[:, sample], codes, projector))
                if projector.work > until or not run.budget.has_room(0):
                    break
            return made

        return [each for made in run.threads.share(share, range(_PASSES)) for each in made]

    def _telling_partitions(self, partitions: list[Partition], states: Array, run: Run) -> list[Partition]:
        """Greedily, by what each adds to the samples' values."""
        values = np.array([self._values({}, [each], states, run) for each in partitions])
        best, kept = np.zeros(len(states), np.int64), list[Partition]()
        while len(values) and sum(map(len, kept)) < _MOST_TABLES:
            gains = np.maximum(values - best, 0)
            number = int(gains.sum(axis=1).argmax())
            if np.count_nonzero(gains[number]) <= _LEAST_HELPED * len(states) * bool(kept):
                break
            best = np.maximum(best, values[number])
            kept.append(partitions[number])
        return kept

    def _values(self, dead_ends: Partition, partitions: list[Partition], states: Array, run: Run) -> Array:
        return Partitioned(self._task, dead_ends, partitions, run.aside()).estimates(states)


def _codes(states: Array, packing: Packing) -> Array:
    """[site, state]"""
    words, shifts, masks = _fields(packing).T
    return np.ascontiguousarray((states[:, words] >> shifts & masks).T, np.uint16)


def _fields(packing: Packing) -> Array:
    return np.array([(field.word, field.shift, field.mask) for field in packing.fields], np.uint64)


def _lookups(rows: list[Partition], packing: Packing) -> Lookups:
    by_pattern: dict[Pattern, list[tuple[int, Array]]] = {}
    for row, tables in enumerate(rows):
        for pattern, table in tables.items():
            by_pattern.setdefault(pattern, []).append((row, table))
    listed = [each for tables in by_pattern.values() for each in tables]
    sizes = ([len(packing.domains[site]) for site in pattern[:-1]] for pattern in by_pattern)
    return Lookups(
        fields=_fields(packing),
        first_digit=offsets(list(map(len, by_pattern))),
        sites=np.array([site for pattern in by_pattern for site in pattern], np.int32),
        strides=np.array(
            [stride for each in sizes for stride in accumulate(each, mul, initial=1)], np.uint32
        ),
        first_table=offsets(list(map(len, by_pattern.values()))),
        rows=np.array([row for row, _ in listed], np.int32),
        first_entry=np.cumsum([0, *(len(table) for _, table in listed)], dtype=np.int64),
        entries=np.concatenate([np.empty(0, np.int32), *(table for _, table in listed)]),
    )
