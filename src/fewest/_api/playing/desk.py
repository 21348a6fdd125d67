"""The game in progress: the level, the moves made, and what the solver is to do next.

Every method is called with `changed` held. None of them searches.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any, NamedTuple

from ..._model.costs import Cost
from ..._model.errors import InputError
from ..._model.notation.position import Position, position_on
from ..._model.question import Question
from ..._runtime.run import Run
from .level import Outlook, PlayedLevel, message_of
from .solver import Job, Solver, Store
from .source import Loaded

_SECONDS_EACH = 10  # for a level's par and its facts


class Made(NamedTuple):
    """A position, with the move that led to it."""

    state: Any
    shown: Any
    move: str = ""
    cost: Cost = 0


class Desk:
    def __init__(self, loaded: Loaded, number: int, new_run: Callable[[float | None], Run]) -> None:
        self.changed, self.version, self.board_version = threading.Condition(), 0, 0
        self.rules = loaded.rules
        self.levels = [PlayedLevel(self.rules, each) for each in loaded.pack]
        self.mistake: str | None = None  # in the file as it was last saved
        self.trouble: str | None = None  # that keeps this position from being played
        self.is_painting = self.has_advanced = False
        self.open(number)
        with self.changed:  # so that neither starts before both exist
            self._near = Solver(self._next_near, self.changed, new_run)
            self._far = Solver(self._next_far, self.changed, new_run)

    def close(self) -> None:
        for solver in (self._near, self._far):
            solver.close()

    def publish(self, *, has_new_board: bool) -> None:
        self.version, self.board_version = self.version + 1, self.board_version + has_new_board
        for solver in (self._near, self._far):
            solver.reconsider()

    # What the player does

    def open(self, number: int) -> None:
        if not 0 <= number < len(self.levels):
            raise InputError(f"there is no level {number + 1}; the last is {len(self.levels)}")
        self.number, self.level = number, self.levels[number]
        posed = self.level.posed
        self._stand([] if isinstance(posed, str) else [Made(posed.start, posed.show(posed.start))])

    def move(self, index: int) -> None:
        if 0 <= index < len(self.options):
            self._stand([*self.walk, self.options[index]])
            self.has_advanced = True

    def undo(self, count: int) -> None:
        self._stand(self.walk[: max(1, len(self.walk) - count)])

    def paint(self, site: int, symbol: str) -> None:
        if (drawing := self.drawing) is None or not 0 <= site < len(drawing) or symbol not in self.paints:
            raise InputError("that cannot be painted")
        assert drawing._board is not None
        cells = (*drawing[:site], symbol, *drawing[site + 1 :])
        self.set_draft(position_on(drawing._board, cells, drawing._drawing, drawing._legend))

    def set_draft(self, draft: Position | None) -> None:
        self.levels[self.number] = PlayedLevel(self.rules, self.level.source, draft)
        self.open(self.number)

    def reload(self, loaded: Loaded) -> None:
        """A painted level stays, unless its file now draws it otherwise. The moves stay while legal."""
        self.rules, earlier, moves = loaded.rules, self.levels, self.walk[1:]
        self.levels, self.mistake = [PlayedLevel(self.rules, each) for each in loaded.pack], None
        for level, old in zip(self.levels, earlier, strict=False):
            level.earlier = copy(old)
            level.earlier.earlier = None
            level.draft = old.draft if str(old.source.position) == str(level.source.position) else None
        self.open(min(self.number, len(self.levels) - 1))
        for made in moves:
            alike = [each for each in self.options if each.move == made.move]
            if not alike:
                break
            self._stand([*self.walk, next((each for each in alike if each.shown == made.shown), alike[0])])

    def _stand(self, walk: list[Made]) -> None:
        self.walk, self.options, self.has_advanced = walk, list[Made](), False
        if isinstance(question := self.level.posed, str):
            self.trouble = question
            return
        state, shown, _, cost = walk[-1]
        try:
            self.trouble, steps = None, [] if question.is_goal(state) else list(question.steps(state))
            named = zip(steps, question.shown_steps(shown, steps), strict=True)
            self.options = [
                Made(step.state, each.state, str(each.name), cost + step.cost) for step, each in named
            ]
        except Exception as error:  # a user's own function may raise anything
            self.trouble = message_of(error)

    # What is known

    @property
    def drawing(self) -> Position | None:
        return drawing_of(self.level)

    @property
    def paints(self) -> dict[str, str]:
        return {} if (drawing := self.drawing) is None else self.rules.puzzle._paints(drawing)

    def outlook(self, step: int) -> Outlook | None:
        """All that follows a dead position is dead."""
        for made in reversed(self.walk[: step + 1]):
            known = self.level.outlooks.get(made.state)
            if known and (made is self.walk[step] or known.status == "unreachable"):
                return known
        return None

    def _doubtful_steps(self) -> range:
        """Where the first dead position may lie, but for the last, which is known to be one."""
        outlooks = (self.level.outlooks.get(each.state) for each in self.walk)
        statuses = [known and known.status for known in outlooks]
        dead = statuses.index("unreachable")
        settled = [step for step, status in enumerate(statuses[:dead]) if status is not None]
        return range(max(settled, default=-1) + 1, dead)

    @property
    def fatal_step(self) -> int | None:
        """In a dead position: how many moves led to the first such one. None until that is proved."""
        doubtful = self._doubtful_steps()
        before = self.level.outlooks.get(self.walk[doubtful.stop - 1].state) if doubtful.stop else None
        return None if doubtful or (before and before.status != "solved") else doubtful.stop

    @property
    def lower_bound(self) -> Cost:
        """So far, while the position is being searched."""
        job, run = self._near.job, self._near.run
        is_own = job is not None and self.walk and job.subject == (self.level, self.walk[-1].state)
        return run.progress.lower_bound if run and is_own else 0

    # What the solvers do

    def _next_near(self) -> Job | None:
        """The position; and if that is dead, a bisection for the move that killed it."""
        if not self.walk or not isinstance(self.level.posed, Question):
            return None
        made, known = self.walk[-1], self.outlook(len(self.walk) - 1)
        if known and known.status == "unreachable" and (doubtful := self._doubtful_steps()):
            made = self.walk[doubtful[len(doubtful) // 2]]
        elif known:
            return None
        return self._job((self.level, made.state), partial(self.level.solving, made.state, made.shown), None)

    def _next_far(self) -> Job | None:
        """This level's par and facts first, then the other levels' pars."""
        own = self.level
        if own.par and own.par.status == "solved" and own.facts is None:
            return self._job((own, "facts"), own.examining, _SECONDS_EACH)
        for level in (own, *self.levels):
            for each in (level, level.earlier):
                if each is not None and each.par is None:
                    return self._job((each, "par"), each.finding_par, _SECONDS_EACH)
        return None

    def _job(self, subject: Any, work: Callable[[Run], Store], seconds: float | None) -> Job:
        def worked(run: Run) -> Store:
            store = work(run)

            def stored() -> None:
                store()
                self.publish(has_new_board=False)

            return stored

        return Job(subject, worked, seconds)


def drawing_of(level: PlayedLevel) -> Position | None:
    """Its start as it is drawn, before any rule. None where positions are no drawings."""
    if isinstance(level.start, Position) and level.rules.puzzle._has_drawings:
        return level.start
    question = level.posed
    shown = question.show(question.start) if isinstance(question, Question) else None
    return shown if isinstance(shown, Position) and level.rules.puzzle._has_drawings else None
