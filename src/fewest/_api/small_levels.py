"""Answering small levels without posing them, which would take longer than solving them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

from .._frontends.puzzle import Puzzle, Variant
from .._model.errors import InputError, OutOfBudgetError
from .._model.levels import OpenLevel
from .._model.notation.position import as_text
from .._planner.levels import LevelOutcome, SmallLevels, SolvedLevel
from .arguments import pose
from .levels import is_level_file
from .results import Result

#: In place of a start: it is to be left to the usual way.
SKIPPED = object()


class LevelsAsData(NamedTuple):
    """An answer of None leaves that start to be posed, so messages and proofs come the usual way."""

    puzzle: Puzzle
    goal: Any
    variant: Variant
    search: SmallLevels | None

    def answer(self, start: Any) -> Result | None:
        (found,) = self.answers([start], [None])
        return found

    def answers(self, starts: Sequence[Any], titles: Sequence[str | None]) -> Iterator[Result | None]:
        puzzle, goal, variant, search = self
        may_try = puzzle._has_drawings and not puzzle._own_levels and not isinstance(goal, Iterator)
        if not (search and may_try and search.are_worth_trying(len(starts), puzzle, (repr(goal), variant))):
            yield from repeat(None, len(starts))
            return
        texts = list(map(_as_text, starts))
        for text, title, found in zip(texts, titles, search.solve(map(self._level, texts)), strict=True):
            yield found and _worded(*found, title)._to_be_posed(partial(pose, puzzle, text, goal, variant))

    def _level(self, start: Any) -> OpenLevel | None:
        with suppress(InputError, OutOfBudgetError):
            return None if start is SKIPPED else self.puzzle._open_level(start, self.goal, self.variant)
        return None


def _as_text(start: Any) -> Any:
    """A list may change before the level is posed, and an iterator can be read only once."""
    if isinstance(start, list | tuple):
        with suppress(InputError):
            return as_text(start)
    return start if start is None or (isinstance(start, str) and not is_level_file(start)) else SKIPPED


def _worded(level: OpenLevel, ended: LevelOutcome, title: str | None) -> Result:
    outcome, stats = ended
    if not isinstance(outcome, SolvedLevel):
        status, reason, lower_bound = outcome
        return Result(status=status, lower_bound=lower_bound, reason=reason, title=title, stats=stats)
    cost, solutions, played = outcome
    moves = level.names(played)
    found: Result = Result(
        status="solved",
        length=len(moves),
        cost=cost,
        moves=moves,
        solutions=solutions,
        title=title,
        stats=stats,
    )
    return found._with_path_to_come(type(level).positions, level, played)
