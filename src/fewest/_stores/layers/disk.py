"""Layers that live on disk. Whatever is already there, and whole, is kept: that is all resuming takes."""

from __future__ import annotations

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ..._encoding.state_set import StateSet
from ..._model.errors import InputError, OutOfBudgetError
from ..._native.arrays import Array, sorted_distinct
from ..._native.shards import mark_parts
from ..._runtime import thresholds
from ..._runtime.run import Run
from ..._runtime.workers import Workers
from ..._successors.game import GameSpace, UnsettledError
from ..._successors.rules import RuleSpace
from ..files.container import DamagedFileError
from ..files.shards import verify
from ..files.work_folder import WorkFolder
from .disk_tasks import Job, expand_shard, merge_part, sorted_parts
from .layers import KeptLayers

_COPIES_PER_TASK = 8  # of its capacity, at the worst moment
_LEAST_CAPACITY = 1 << 14
_MOST_REPAIRS = 16
_log = logging.getLogger("fewest")


class DiskLayers(KeptLayers):
    store = "disk"

    def __init__(
        self,
        space: RuleSpace | GameSpace,
        seeds: Array,
        is_backward: bool,
        folder: WorkFolder,
        workers: Workers,
        run: Run,
    ) -> None:
        super().__init__(space, is_backward, run)
        self._folder, self._workers, self._budget = folder, workers, run.budget
        self._side = "backward" if is_backward else "forward"
        self._seeds = sorted_distinct(space.canonical(seeds))
        capacity = run.budget.room() // run.threads.count // (_COPIES_PER_TASK * 8 * space.words)
        capacity = min(max(capacity, _LEAST_CAPACITY), thresholds.MOST_STATES_PER_TASK)
        self._job = Job(
            folder.search, space.words, space.expander(backward=is_backward), space.symmetries, capacity
        )
        # Where every move can be undone, a successor is new unless it lies in one of the last two layers.
        self._is_reversible = space.is_reversible
        self._stored: list[int] = []  # canonical states in each layer
        self.grow()

    def grow(self) -> None:
        depth = len(self.sizes)
        with self._writing():
            if self._folder.parts(self._side, depth) is None:
                self._folder.begin_layer(self._side, self._parts_for(depth))
            counts = self._complete(depth)
        self._run.progress.expanded += self._stored[-1] if depth else 0
        self._stored.append(sum(states for states, _ in counts))
        self._note(sum(positions for _, positions in counts))

    def pieces(self, depth: int) -> Iterator[Array]:
        return (self._read(depth, part) for part in range(self._parts(depth)))

    def holds(self, states: Array, depth: int) -> Array:
        parts, held = np.empty(len(states), np.int64), np.zeros(len(states), bool)
        mark_parts(states, self._parts(depth), parts)
        for part in np.unique(parts).tolist():
            shard = StateSet(self._read(depth, part), is_sorted=True)
            held[parts == part] = shard.holds(states[parts == part])
        return held

    def _parts(self, depth: int) -> int:
        return self._folder.parts(self._side, depth) or 1

    def _file(self, depth: int, part: int, kind: str = "shard") -> Path:
        return self._folder.file(self._side, depth, part, kind)

    def _parts_for(self, depth: int) -> int:
        """A power of two, such that the successors in one part fit in one task."""
        if not depth:
            return 1
        sample = self._read(depth - 1, 0)
        sample = np.ascontiguousarray(sample[:: 1 + len(sample) // 1000])
        successors = sum(len(moves.states) for moves in self._job.expand(sample))
        branching = successors / max(1, len(sample))
        return 1 << int(self._stored[-1] * branching / self._job.capacity).bit_length()

    def _read(self, depth: int, part: int) -> Array:
        self._budget.check()
        try:
            return self._job.read(self._file(depth, part))
        except DamagedFileError:
            with self._writing():
                self._complete(depth)
            return self._job.read(self._file(depth, part))

    def _complete(self, depth: int) -> list[tuple[int, int]]:
        """Build whichever shards of a layer are missing or damaged, and return the counts of all."""
        shards = [self._file(depth, part) for part in range(self._parts(depth))]
        shards[0].parent.mkdir(parents=True, exist_ok=True)
        counts = [self._verified(shard) for shard in shards]
        for _ in range(_MOST_REPAIRS):
            if None not in counts:
                for run in shards[0].parent.glob("*.run"):
                    run.unlink()
                return [count for count in counts if count]
            try:
                self._build(depth, [part for part, count in enumerate(counts) if count is None])
            except DamagedFileError as error:
                if (damaged := int(Path(error.file or "").parent.name)) < depth:
                    self._complete(damaged)
            counts = [count or self._verified(shard) for count, shard in zip(counts, shards, strict=True)]
        raise InputError(
            "its shards keep failing; do all workers share this folder?", file=str(self._folder.path)
        )

    def _verified(self, path: Path) -> tuple[int, int] | None:
        self._budget.check()
        try:
            return verify(path, self._job.search) if path.exists() else None
        except DamagedFileError as error:
            _log.warning("%s; rebuilding it", error)
            path.unlink()
            return None

    def _build(self, depth: int, missing: list[int]) -> None:
        job, parts = self._job, self._parts(depth)
        if not depth:
            job.write(self._file(0, 0), *sorted_parts(self._seeds, 1))
            return
        runs = {self._file(depth, n, "run"): self._file(depth - 1, n) for n in range(self._parts(depth - 1))}
        unexpanded = [(job, shard, run, parts) for run, shard in runs.items() if not self._verified(run)]
        self._workers.run(expand_shard, unexpanded)
        unmerged = [(job, list(runs), n, parts, self._older(depth, n), self._file(depth, n)) for n in missing]
        self._workers.run(merge_part, unmerged)

    def _older(self, depth: int, part: int) -> list[Path]:
        """The shards of earlier layers that can hold states of this part."""
        shards = []
        for earlier in range(max(0, depth - 2) if self._is_reversible else 0, depth):
            first = part * self._parts(earlier) // self._parts(depth)
            count = max(1, self._parts(earlier) // self._parts(depth))
            shards += [self._file(earlier, first + index) for index in range(count)]
        return shards

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except UnsettledError as error:
            list(self.space.forward(error.states))  # which names the move
            raise
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise OutOfBudgetError("the disk is full; make room and run the same command again") from None
            raise InputError(f"cannot write there: {error.strerror}", file=str(self._folder.path)) from None
