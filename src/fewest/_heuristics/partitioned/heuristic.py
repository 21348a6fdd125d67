"""The greatest of several partitions of the costs, as a heuristic."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from operator import mul

import numpy as np

from ..._native.arrays import Array, offsets
from ..._native.jit import fixed
from ..._native.partition_sums import Lookups, Readers, greatest_sums
from ..._runtime import thresholds
from ..._runtime.run import Run
from ..heuristic import Heuristic, HeuristicTask
from .partitions import Partition
from .projector import Pattern

_STATES_AT_ONCE = 256


class Partitioned(Heuristic):
    name = "cost_partitioning"
    helps_later = True

    def __init__(self, task: HeuristicTask, lookups: Lookups, run: Run) -> None:
        super().__init__(task)
        self._lookups, self._progress = fixed(lookups), run.progress
        self._variables, self._rows = len(lookups.readers.bare), 1 + int(lookups.rows.max(initial=0))
        looked_up = 2 * len(lookups.readers.probes) + len(lookups.variables) / 4 + len(lookups.rows)
        self._price = thresholds.SUMMED * looked_up

    def estimates(self, states: Array) -> Array:
        width, estimates = max(1, min(len(states), _STATES_AT_ONCE)), np.empty(len(states), np.int64)
        values, sums = np.empty((self._variables, width), np.uint16), np.empty((self._rows, width), np.int64)
        greatest_sums(self._lookups, states, values, np.empty(width, np.uint32), sums, estimates)
        self._progress.work += self._price * len(states)
        return estimates

    def dominates(self, other: Heuristic) -> bool:
        """Where no piece travels the others see one site at a time, which the smallest projections do too."""
        return self.task.is_over_variables


def lookups_for(
    dead_ends: Partition, partitions: Sequence[Partition], sizes: Sequence[int], readers: Readers
) -> Lookups:
    by_pattern: dict[Pattern, list[tuple[int, Array]]] = {}
    for row, tables in enumerate([dead_ends, *partitions]):
        for pattern, table in tables.items():
            by_pattern.setdefault(pattern, []).append((row, table))
    listed = [each for tables in by_pattern.values() for each in tables]
    radices = ([sizes[variable] for variable in pattern[:-1]] for pattern in by_pattern)
    strides = [stride for each in radices for stride in accumulate(each, mul, initial=1)]
    return Lookups(
        readers=readers,
        first_digit=offsets(list(map(len, by_pattern))),
        variables=np.array([variable for pattern in by_pattern for variable in pattern], np.int32),
        strides=np.array(strides, np.uint32),
        first_table=offsets(list(map(len, by_pattern.values()))),
        rows=np.array([row for row, _ in listed], np.int32),
        first_entry=np.cumsum([0, *(len(table) for _, table in listed)], dtype=np.int64),
        entries=np.concatenate([np.empty(0, np.int32), *(table for _, table in listed)]),
    )
