"""A candidate level of a turn game, graded by breadth-first search. An object serves one thread."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from .._model.design import Span
from .._model.turn_question import TurnQuestion
from .._runtime import thresholds
from .._runtime.budget import Budget
from .._runtime.progress import Progress
from .._runtime.run import Run
from .._runtime.threads import Threads
from .._successors.turns import TurnSpace
from .bidirectional import Bidirectional
from .grading import Grade, Grader
from .options import Options
from .outcome import NoSolution
from .paths import Solutions
from .search import Ending

Poser = Callable[[bytes], TurnQuestion]


class TurnGrader(Grader):
    def __init__(self, posers: Sequence[Poser], is_unique: bool, budget: Budget) -> None:
        """They pose a level in the game, and then in the game without each needed rule."""
        self._pose, *self._poses_without = posers
        self._is_unique, self._run = is_unique, Run(budget, Threads(1, budget), Progress())

    def grade(self, level: bytearray, distance: Span | None, salt: int, *, surveys: bool) -> Grade:
        before, limit = self._run.progress.expanded, distance and distance.most
        ending = self._searched(self._pose(bytes(level)), limit)
        cost, suits = None, False
        if isinstance(ending, Solutions):
            cost, suits = int(ending.cost), not self._is_unique or ending.how_many() == 1
            suits = suits and all(self._is_unsolvable(pose(bytes(level))) for pose in self._poses_without)
        return Grade(
            cost, suits, thresholds.MOVES_PER_EXPANDED_TURNS * (self._run.progress.expanded - before)
        )

    def _is_unsolvable(self, question: TurnQuestion) -> bool:
        ending = self._searched(question, None)
        return isinstance(ending, NoSolution) and ending.status == "unreachable"

    def _searched(self, question: TurnQuestion, limit: int | None) -> Ending | None:
        """None if it is too large, or never opens."""
        options = Options(max_moves=limit, count=self._is_unique, first=False)
        search = Bidirectional.in_memory(TurnSpace(question), [question.start], 0, options, None, self._run)
        while not question.never_opens and search.next_size < thresholds.MOST_GRADED_STATES:
            if (ending := search.step()) is not None:
                return ending
        search.close()
        return None
