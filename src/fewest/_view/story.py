"""What there is to show: some moves, their positions, and the question that they answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .._model.pictured import GoalDescription, Stage
from .._model.question import Question, Step

_MOST_STAGES = 48  # of one move
_MOST_GOALS = 4


class Still(NamedTuple):
    position: Any
    step: int = 0  # how many moves have been begun
    consequence: str = ""  # which one led here, if not the move itself
    is_passing: bool = False  # only an animation shows it


class Story(NamedTuple):
    moves: Sequence[str]
    path: Sequence[Any]
    question: Question | None = None
    is_solved: bool = False
    options: Sequence[Step] = ()  # moves that could come next. Each gets two frames: before and after

    @property
    def names(self) -> Sequence[str]:
        return [*self.moves, *(str(option.name) for option in self.options)] if self.options else self.moves

    @classmethod
    def of_question(cls, question: Question) -> Story | None:
        """Its start, or else its goal, if it has either."""
        if not question.has_start and not question.has_goal_state:
            return None
        state = question.start if question.has_start else question.goal_state
        return cls([], [question.show(state)], question)

    def frames(self) -> Iterator[Still]:
        if self.question is None:
            yield from map(Still, self.path, range(len(self.path)))
            return
        painted = self.question.painter()
        yield Still(painted(self.path[0]))
        for step, move in enumerate(self.moves, 1):
            stages = _thinned(self.question.stages(self.path[step - 1], move, self.path[step]))
            for (position, consequence), following in zip(stages, [*stages[1:], None], strict=True):
                is_passing = following is not None and following.consequence == consequence
                yield Still(painted(position), step, consequence, is_passing)
        for step, option in enumerate(self.options, len(self.moves) + 1):
            yield Still(painted(self.path[-1]), step)
            yield Still(painted(self.question.own_stage(self.path[-1], str(option.name), option.state)), step)

    def goal_descriptions(self) -> list[GoalDescription]:
        """A few of the goal's alternatives. Where only a function knows them, the one that was reached."""
        if self.question is None:
            return []
        goals, painted = self.question.goal_descriptions(), self.question.painter()
        if self.is_solved and not 0 < len(goals) <= _MOST_GOALS:
            goals = [GoalDescription("", "a position like this one", self.path[-1])]
        return [
            goal if goal.position is None else goal._replace(position=painted(goal.position))
            for goal in goals[:_MOST_GOALS]
        ]


def _thinned(stages: list[Stage]) -> list[Stage]:
    """The first, the last, and some at even spaces between them."""
    if len(stages) <= _MOST_STAGES:
        return stages
    return [stages[index * (len(stages) - 1) // (_MOST_STAGES - 1)] for index in range(_MOST_STAGES)]
