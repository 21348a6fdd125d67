"""The interface of an admissible heuristic, and of a builder for one that needs tables.

A new kind is one file, and one line in `kinds.py`. Only `estimates` must be written, and A* then uses it.
IDA* runs inside a kernel, so it reads only a heuristic that also gives one of the forms in `forms.py`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from .._analysis.analysis import Analysis
from .._analysis.games import GameAnalysis
from .._encoding.cells import Cells
from .._encoding.packing import Packing
from .._encoding.piece_list import PieceList
from .._encoding.program import Program, program_of
from .._model.goal import Goal
from .._model.guards import State
from .._native.arrays import Array
from .._runtime.run import Run
from .forms import Form
from .piece_distances import PieceDistances


class HeuristicTask(NamedTuple):
    """A heuristic holds for this goal, and for every state with the same conserved pieces as the start."""

    analysis: Analysis  # of the rules, or of a game's relaxation
    goal: Goal
    start: State
    edges: Sequence[tuple[int, int]] = ()  # of the board
    most_groups: int | None = None  # of look-ups, for a search that cannot afford many
    cells: Cells | None = None  # for a search on cells; any other has a field for each site
    distances: PieceDistances | None = None  # on cells, where the pieces are few
    game: GameAnalysis | None = None  # if the analysis is only that of its relaxation
    #: For A*: its start and about so many of the states that it has yet to expand, with their estimates.
    waiting: Callable[[int], tuple[Array, Array]] | None = None

    @property
    def program(self) -> Program:
        return program_of(self.analysis)

    @property
    def packing(self) -> Packing | PieceList:
        """That of the search. Its `unpack_array` turns states into [state, site] -> symbol."""
        return (self.cells or self.program).packing

    @property
    def is_over_variables(self) -> bool:
        """Whether this is A* where no piece travels. Projections then say all that other tables would."""
        return self.waiting is not None and self.cells is None and self.analysis.structure.has_only_variables

    @property
    def may_have_pieces(self) -> bool:
        if self.game is None:
            return not self.analysis.structure.has_only_variables
        return self.game.rules.signal is None

    def suits(self, analysis: Analysis, goal: Goal, start: State) -> bool:
        census = analysis.structure.conserved_census
        return analysis is self.analysis and goal == self.goal and census(start) == census(self.start)


class Heuristic(ABC):
    name: ClassVar[str]  # in the statistics
    helps_later: ClassVar[bool] = False  # it helps with the waiting states, whatever it says of the start

    def __init__(self, task: HeuristicTask) -> None:
        self.task = task

    @abstractmethod
    def estimates(self, states: Array) -> Array:
        """For each packed state, an int64 that is at most its cost to the goal; DEAD_END if it has no way."""

    def form(self) -> Form | None:
        """The same values as data, for IDA*."""
        return None

    def covers(self, state: State) -> bool:
        """Whether it knows anything of this start, and so may serve a later question. If not, it says 0."""
        return True

    def dominates(self, other: Heuristic) -> bool:
        """Whether the other is so seldom greater that it is not worth its time."""
        return False

    def at_start(self) -> int:
        return int(self.estimates(self.task.packing.pack([self.task.start]))[0])


class Candidate(NamedTuple):
    """A heuristic with tables that are not built yet, and what they would cost."""

    build: Callable[[Run], Heuristic | None]  # None if it turns out to be of no use for these rules
    entries: int
    effort: float = 1  # how much longer a search must last to pay for an entry, than for one of a bitmap
    is_cached: Callable[[], bool] = lambda: False
    is_exclusive: bool = False  # it has a search tree of its own, which reads no other heuristic
