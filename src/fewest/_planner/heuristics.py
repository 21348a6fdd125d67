"""The heuristics of one search. A table is built once the work so far and the next step would pay for it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, NamedTuple
from weakref import WeakMethod

import numpy as np

from .._analysis.move_pruning import MovePruner
from .._heuristics import kinds
from .._heuristics.gaps import GapHeuristic
from .._heuristics.heuristic import Candidate, Heuristic, HeuristicTask
from .._heuristics.maximum import Maximum
from .._native.arrays import Array
from .._runtime import thresholds
from .._runtime.budget import OutOfMemoryError
from .._runtime.run import Run
from .._stores.files import cache
from .ledger import Ledger


class _InUse(NamedTuple):
    heuristic: Heuristic
    candidate: Candidate | None = None  # if it has tables

    @property
    def entries(self) -> int:
        return self.candidate.entries if self.candidate else 0


class HeuristicPool:
    def __init__(self, task: HeuristicTask, *, for_idastar: bool = False) -> None:
        self.task, self._for_idastar = task, for_idastar
        self.uses = 1.0  # about how many searches its tables will serve
        self._in_use: dict[object, _InUse] = {}  # by kind
        self._candidates: dict[kinds.Builder, list[Candidate]] = {}  # those stronger than the one in use
        self._work = self._worth_when_asked = 0.0  # since `best` last changed
        self._sample: WeakMethod[Any] | None = None  # of the search that it follows now
        self._ledger: Ledger | None = None  # once IDA* has had to think of tables
        self.best = Maximum(task, ())
        self._left_out: list[Heuristic] = []  # they have no form that IDA* could read
        for make in kinds.WITHOUT_TABLES:
            if (heuristic := make(task)) is None:
                continue
            if for_idastar and heuristic.form() is None:
                self._left_out.append(heuristic)
            else:
                self._adopt(make, _InUse(heuristic))

    @property
    def lacks_the_best(self) -> bool:
        return any(each.at_start() > self.best.estimate(self.task.start) for each in self._left_out)

    @cached_property
    def pruner(self) -> MovePruner:
        return MovePruner(self.task.analysis, self.task.start)

    @property
    def has_many_gaps(self) -> bool:
        """Then the goal is too far to meet in the middle, and no table of a few pieces says as much."""
        gaps = [each for each in self.best.members if isinstance(each, GapHeuristic)]
        return any(each.moves_at_start() >= thresholds.MANY_GAPS for each in gaps)

    def follow(self, sample: Callable[[int], Array]) -> None:
        """Let heuristics be fitted to the waiting states of a search. It is not kept alive for that."""
        self._sample = WeakMethod(sample)
        self.task = self.task._replace(waiting=partial(_called, WeakMethod(self._waiting)))

    def _waiting(self, count: int) -> tuple[Array, Array]:
        states = np.concatenate([self.task.packing.pack([self.task.start]), _called(self._sample, count)])
        return states, self.best.estimates(states)

    def count(self, work: float) -> None:
        self._work += work
        if self._ledger is not None and work > thresholds.WORTH_RECORDING:
            self._ledger.add(work)

    def improve(self, work_ahead: float | None, run: Run) -> bool:
        """True if there are new tables. With no guess, as much work is taken to lie ahead as behind."""
        worth = (self._work + (self._work if work_ahead is None else work_ahead)) * self.uses
        if worth < max(thresholds.WORTH_TABLES, thresholds.LOOK_AGAIN * self._worth_when_asked):
            return False
        self._worth_when_asked = worth
        if self._for_idastar:
            self.pruner.grow_to(min(thresholds.MOST_WORDS, worth / thresholds.WORK_PER_WORD), run.budget)
        if self.has_many_gaps:
            return False
        to_build = worth + self._owed(worth, run)
        held = [each.entries for each in self._in_use.values()]
        room, has_improved = thresholds.TABLES_SHARE_OF_MEMORY * (run.budget.room() + sum(held)), False
        for builder in kinds.WITH_TABLES:
            if self._exclusive_kind() not in (None, builder):
                continue
            if builder not in self._candidates:
                self._candidates[builder] = builder(self.task, 2 * room)
            strongest_first = reversed(self._candidates[builder].copy())
            worthwhile = (
                each
                for each in strongest_first
                if _is_worth(each, worth, to_build, room, max(held, default=0))
            )
            has_improved |= self._builds_one(builder, worthwhile, run)
        return has_improved

    def _owed(self, worth: float, run: Run) -> float:
        """What earlier runs add. A search that is short, or has a time limit, does not wait for them."""
        if not self._for_idastar or worth < thresholds.WORTH_RECORDING:
            return 0
        self._ledger = self._ledger or Ledger(self.task, run.threads)
        owed = min(thresholds.EARLIER_RUNS * self._ledger.earlier, thresholds.MOST_FOR_EARLIER_RUNS * worth)
        return 0 if run.budget.has_time_limit else owed

    def _builds_one(self, builder: kinds.Builder, worthwhile: Iterable[Candidate], run: Run) -> bool:
        candidates = self._candidates[builder]
        for candidate in worthwhile:
            if self._ledger is not None and not candidate.is_cached():
                self._ledger.clear()  # first, so that a build which is interrupted is not tried at once again
            if (heuristic := self._built(candidate, run)) is None:
                candidates.remove(candidate)
                continue
            del candidates[: candidates.index(candidate) + 1]
            is_adopted = self._adopt(builder, _InUse(heuristic, candidate))
            if not is_adopted:
                candidates.clear()  # these rules are better served by the other kinds
            return is_adopted
        return False

    def _built(self, candidate: Candidate, run: Run) -> Heuristic | None:
        """Any exclusive table is freed first, and is loaded again if this fails."""
        kind = self._exclusive_kind()
        replaced = self._in_use.pop(kind).candidate if kind else None
        self.best = Maximum(self.task, ()) if replaced else self.best
        with suppress(OutOfMemoryError):
            if (heuristic := candidate.build(run)) is not None:
                return heuristic
        if replaced and (again := replaced.build(run)) is not None:
            self._adopt(kind, _InUse(again, replaced))
        return None

    def _adopt(self, kind: object, new: _InUse) -> bool:
        """False if it is exclusive, and something in use is worth keeping beside it."""
        is_exclusive = new.candidate is not None and new.candidate.is_exclusive
        kept = {
            other: old
            for other, old in self._in_use.items()
            if other != kind
            and not (is_exclusive and 0 < old.entries <= new.entries)
            and not new.heuristic.dominates(old.heuristic)
        }
        if is_exclusive and kept:
            return False
        self._in_use = kept | {kind: new}
        self.best = Maximum(self.task, [each.heuristic for each in self._in_use.values()])
        self._work = self._worth_when_asked = 0.0
        return True

    def _exclusive_kind(self) -> object | None:
        in_use = self._in_use.items()
        return next((kind for kind, each in in_use if each.candidate and each.candidate.is_exclusive), None)


def _called(reference: WeakMethod[Callable[[int], Any]] | None, count: int) -> Any:
    method = None if reference is None else reference()
    assert method is not None, "only a search that is going on asks for a better heuristic"
    return method(count)


def _is_worth(candidate: Candidate, worth: float, to_build: float, room: float, largest_held: int) -> bool:
    entries = candidate.entries
    if entries >= room or entries * thresholds.ENTRY_TO_LOAD > worth:
        return False
    work = entries * candidate.effort * thresholds.ENTRY_TO_BUILD
    if candidate.is_exclusive:
        is_leap = entries > max(thresholds.CLASS_SIZES[0], thresholds.LEAP * largest_held)
        work = thresholds.CHOOSING_CLASSES + work * (thresholds.LEAP_COST if is_leap else 1)
    may_serve_later = to_build > worth and entries < cache.capacity()
    return work <= (to_build if may_serve_later else worth) or candidate.is_cached()
