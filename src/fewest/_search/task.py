"""A question made ready for searching. It gives the spaces, whether it has rules or a function."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .._analysis.analysis import Analysis, analysis_of
from .._analysis.games import GameAnalysis, game_analysis_of, whole_analysis
from .._analysis.proofs import why_unreachable
from .._model.function_question import FunctionQuestion
from .._model.goal import Goal
from .._model.guards import State
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._model.rules import Rules
from .._spaces.plain import PlainFunctionSpace, PlainRuleSpace, PlainSpace
from .outcome import NoSolution, unreachable

if TYPE_CHECKING:
    from .._bounds.bound import Aim
    from .._spaces.game import GameSpace
    from .._spaces.packed import PackedSpace
    from .._spaces.rules import RuleSpace

#: A game that is only a few rays is written out as plain rules, from which more follows. Past so many
#: rules that takes longer than most searches.
MOST_RAYS_WRITTEN_OUT = 1024


def task_of(question: Question, starts: Iterable[Any] | None = None) -> Task:
    """Narrows rules to what `starts` reach: by default the question's own, and if empty not at all."""
    if isinstance(question, FunctionQuestion):
        return FunctionTask(question)
    return board_task_of(question, starts)


def board_task_of(question: Question, starts: Iterable[Any] | None = None) -> BoardTask:
    assert isinstance(question, RuleQuestion)
    starts = [question.start] if starts is None else list(starts)
    if (analysis := plain_analysis(question, MOST_RAYS_WRITTEN_OUT)) is not None:
        return RuleTask(question, analysis.narrowed(starts) if starts else analysis)
    game = game_analysis_of(question.rules)
    return GameTask(question, game.narrowed(starts) if starts else game)


def plain_analysis(question: RuleQuestion, most_rules: int) -> Analysis | None:
    """None unless plain rules can state the question. A game may be written out as so many."""
    if question.goal is not None and question.goal.has_clauses:
        return None
    if isinstance(question.rules, Rules):
        return analysis_of(question.rules)
    game = game_analysis_of(question.rules)
    return game.exact if game.has_only_rays and game.is_written_in(most_rules) else None


class Task(ABC):
    question: Question

    @abstractmethod
    def plain_space(self) -> PlainSpace: ...

    def disproof(self) -> NoSolution | None:
        """`unreachable`, if that is plain without a search."""
        if all(self.question.forbids(start) for start in self.question.starts):
            return unreachable("the start is a forbidden position")
        return None


class History:
    """What has been asked of one set of rules in this process. It bears only on the choice of method."""

    def __init__(self, _analysis: object) -> None:
        self.questions, self.plain_work = 0, 0.0


class BoardTask(Task):
    """For a puzzle made of rules."""

    question: RuleQuestion
    analysis: Analysis | GameAnalysis

    @property
    def start(self) -> State:
        assert self.question.start is not None
        return self.question.start

    @property
    def goal(self) -> Goal:
        assert self.question.goal is not None
        return self.question.goal

    @property
    @abstractmethod
    def relaxation(self) -> Analysis:
        """Plain rules that reach at least what the real ones do."""

    @abstractmethod
    def packed_space(self) -> PackedSpace: ...

    def plain_space(self) -> PlainSpace:
        return PlainRuleSpace(self.analysis, self.question.goal)

    def note_plain_work(self, work: float) -> None:
        """Plain rules keep count of it, from one call to the next."""

    def disproof(self) -> NoSolution | None:
        spelling = self.question.spelling
        if (verdict := super().disproof()) is not None:
            return verdict
        reason = why_unreachable(self.relaxation, self.start, self.goal, spelling.site_name)
        if reason is None:
            return None
        if not spelling.shows_symbols:
            reason = "no moves can bring the pieces to where the goal has them"
        return unreachable(reason)


@dataclass(slots=True)
class RuleTask(BoardTask):
    question: RuleQuestion
    analysis: Analysis

    @property
    def relaxation(self) -> Analysis:
        return self.analysis

    @property
    def history(self) -> History:
        return whole_analysis(self.question.rules).extension(History)

    def note_plain_work(self, work: float) -> None:
        self.history.questions += 1
        self.history.plain_work += work

    def aim(self, most_groups: int | None) -> Aim:
        from .._bounds.bound import Aim

        return Aim(self.analysis, self.goal, self.start, most_groups, self.question.spelling.board.edges)

    def packed_space(self, fixing: tuple[Goal, ...] = ()) -> RuleSpace:
        from .._spaces.rules import RuleSpace

        return RuleSpace(self.analysis, self.question.goal, fixing)


@dataclass(slots=True)
class GameTask(BoardTask):
    question: RuleQuestion
    analysis: GameAnalysis

    @property
    def relaxation(self) -> Analysis:
        is_small = self.analysis.is_written_in(MOST_RAYS_WRITTEN_OUT)
        return self.analysis.relaxation if is_small else self.analysis.rough_relaxation

    def packed_space(self) -> GameSpace:
        from .._spaces.cells import cells_for
        from .._spaces.game import GameSpace

        return GameSpace(self.analysis, self.question.goal, cells_for(self.analysis, self.start))


@dataclass(slots=True)
class FunctionTask(Task):
    question: FunctionQuestion

    def plain_space(self) -> PlainSpace:
        return PlainFunctionSpace(self.question)
