"""What every search for a goal offers to whoever runs it: a step at a time, and what the next would cost."""

from __future__ import annotations

from abc import ABC, abstractmethod
from enum import Enum, auto

from .._model.costs import Cost
from .._runtime.pausing import Pausable
from .._runtime.run import Run
from .outcome import Outcome


class Handover(Enum):
    """Why a search stopped short of an outcome, so that another may take the question."""

    OUTGROWN = auto()  # it passed what the planner allowed it, and can go on
    NO_ROOM = auto()
    MET_COSTS = auto()  # a function gave a move a cost after all
    VAST_COSTS = auto()  # totals do not fit in 64 bits


Ending = Outcome | Handover


class Search(ABC):
    method = ""  # its name in the statistics. A search that only runs others has none
    proved: Cost = 0  # that no solution costs less

    def __init__(self, run: Run) -> None:
        self._run, self._steps = run, self._search()

    @abstractmethod
    def _search(self) -> Pausable[Ending]:
        """The algorithm, which pauses after each step. It adds what it does to the run's counted work."""

    @property
    def using(self) -> tuple[str, ...]:
        return ()

    @property
    def next_size(self) -> float:
        """About how many positions it will hold after the next step."""
        return 0

    @property
    def next_work(self) -> float:
        """A guess at the work of the next step; 0 if steps are small."""
        return 0

    @property
    def can_hand_over(self) -> bool:
        """False while stopping would throw away part of a layer."""
        return True

    def step(self) -> Ending | None:
        """None while there is more to do."""
        if self.method:
            self._run.progress.method, self._run.progress.using = self.method, self.using
        try:
            next(self._steps)
        except StopIteration as end:
            ending: Ending = end.value
            return ending
        return None

    def to_the_end(self) -> Pausable[Ending]:
        while (ending := self.step()) is None:
            yield
        return ending

    def close(self) -> None:
        """A paused search refers to itself, so without this its memory would wait for the collector."""
        self._steps.close()

    def _prove(self, lower_bound: Cost) -> None:
        self.proved = lower_bound
        self._run.progress.prove(lower_bound)
