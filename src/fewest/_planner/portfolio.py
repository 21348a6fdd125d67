"""Several searches as one: in sequence, or side by side. One that runs out of room lets the rest go on."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakSet

from .._runtime import thresholds
from .._runtime.budget import OutOfMemoryError
from .._runtime.pausing import Pausable
from .._runtime.progress import WATCHER
from .._runtime.run import Run
from .._search.search import Ending, Handover, Search


class Stage(NamedTuple):
    search: Search
    may_go_on: Callable[[], bool] = lambda: True

    @classmethod
    def up_to(cls, search: Search, positions: float) -> Stage:
        return cls(search, lambda: search.next_size < positions)


class InSequence(Search):
    """Each takes the question when the one before hands it over. The first outcome is the answer."""

    def __init__(self, next_stage: Callable[[Handover], Stage | None], run: Run) -> None:
        """`next_stage` hears why the last search stopped, and gives None if no method is left."""
        super().__init__(run)
        self._next_stage = next_stage
        self._stage: Stage | None = None
        self._paused: WeakSet[Search] = WeakSet()  # a later search may go on from any of them

    @property
    def next_size(self) -> float:
        return self._stage.search.next_size if self._stage else 0

    def _search(self) -> Pausable[Ending]:
        ending: Ending = Handover.OUTGROWN
        try:
            while isinstance(ending, Handover):
                if ending is Handover.NO_ROOM:
                    self._release()
                try:
                    self._stage = self._next_stage(ending)
                    if self._stage is None:
                        break
                    ending = yield from self._taken(self._stage)
                except (OutOfMemoryError, MemoryError):
                    ending = Handover.NO_ROOM
        finally:
            self._release()
        return ending

    def _taken(self, stage: Stage) -> Pausable[Ending]:
        self._paused.add(stage.search)
        while not stage.search.can_hand_over or stage.may_go_on():
            if (ending := stage.search.step()) is not None:
                return ending
            yield
        return Handover.OUTGROWN

    def _release(self) -> None:
        self._stage = None
        for search in list(self._paused):
            search.close()


class Shares(NamedTuple):
    """Of the first search's work, for the second."""

    usual: float
    when_ahead: float  # while it has proved more than the first
    credit: float  # the work that it is owed at the outset

    @classmethod
    def of(cls, usual: float) -> Shares:
        """With less than 1 the second is only a safeguard, and waits until the first has had a head start."""
        return cls(usual, usual * thresholds.LEAD_BONUS, -usual * thresholds.HEAD_START * (usual < 1))


class SideBySide(Search):
    """For a question where it cannot be told beforehand which of two searches will end first."""

    def __init__(
        self, first: Search, second: Callable[[], Search], shares: Shares, run: Run, *, spare_bytes: int = 0
    ) -> None:
        """The second waits unless `spare_bytes` a state are free."""
        super().__init__(run)
        self._first: Search | None = first
        self._second: Search | None = None
        self._begin_second: Callable[[], Search] | None = second
        self._shares, self._spare_bytes, self._credit = shares, spare_bytes, shares.credit

    def _search(self) -> Pausable[Ending]:
        try:
            while self._first is not None:
                ending = self._step_second() if self._is_second_due() else self._step_first()
                if ending is not None:
                    return ending
                yield
            if (second := self._begun_second()) is None:
                return Handover.NO_ROOM
            return (yield from second.to_the_end())
        finally:
            for search in filter(None, [self._first, self._second]):
                search.close()

    def _step_first(self) -> Ending | None:
        """The second is paid in advance, since one step of IDA* may outlast all the earlier ones."""
        first, progress = self._first, self._run.progress
        assert first is not None
        before = progress.work + first.next_work
        if (ending := _step_within_memory(first)) is Handover.NO_ROOM:
            self._first = None
            return None
        is_second_ahead = self._second is not None and self._second.proved > first.proved
        share = self._shares.when_ahead if is_second_ahead else self._shares.usual
        self._credit += share * (progress.work + first.next_work - before)
        return ending

    def _is_second_due(self) -> bool:
        if self._credit <= 0 or (second := self._begun_second()) is None:
            return False
        has_room = not self._spare_bytes or self._run.budget.has_room(self._spare_bytes * second.next_size)
        return self._credit >= second.next_work and has_room

    def _step_second(self) -> Ending | None:
        assert self._second is not None
        progress = self._run.progress
        watching = WATCHER.set(None)  # or its depth would show as the first's
        before = progress.work
        try:
            ending = _step_within_memory(self._second)
        finally:
            WATCHER.reset(watching)
        self._credit -= progress.work - before
        if isinstance(ending, Handover):
            self._second = None
            return None
        return ending

    def _begun_second(self) -> Search | None:
        begin, self._begin_second = self._begin_second, None
        if begin is not None:
            with suppress(OutOfMemoryError, MemoryError):
                self._second = begin()
        return self._second


def _step_within_memory(search: Search) -> Ending | None:
    try:
        return search.step()
    except (OutOfMemoryError, MemoryError):
        search.close()
        return Handover.NO_ROOM
