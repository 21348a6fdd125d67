"""What many questions can share: a saved table, a table for each goal, or the kernel for pairs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from .._model.errors import OutOfBudgetError
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._model.rules import Rules
from .._runtime import thresholds
from .._runtime.budget import OutOfMemoryError
from .._runtime.run import Run
from .._search.options import Options
from .._successors.task import Task
from .batch import Group, QuestionBatch
from .bitmaps import rank_count
from .context import Context
from .spaces import WholeSpaces

if TYPE_CHECKING:
    from .._heuristics.kinds import PairMaker
    from .tables import DistanceTable


class Bulk:
    def __init__(self, options: Options, run: Run, context: Context, spaces: WholeSpaces) -> None:
        self._options, self._run, self._spaces = options, run, spaces
        self._method, self._limit = options.method, options.whole_limit
        self._context = context

    def settle(self, questions: Sequence[Question], table: DistanceTable | None) -> QuestionBatch:
        """Those that it leaves open need a search each."""
        batch = QuestionBatch(questions, self._options, self._run)
        self._run.budget.begin_question()
        with suppress(OutOfBudgetError, MemoryError):  # each question that is left will report it
            for group in batch.by_kin():
                if table is not None:
                    Context.lasting.has_paid_for_kernels = True
                    batch.walk_down(table, group, thresholds.WORTH_A_PACKED_WALK)
                self._in_bulk(batch, batch.still_open(group))
        return batch

    def _in_bulk(self, batch: QuestionBatch, group: Group) -> None:
        least = 2 if self._method == "table" else thresholds.WORTH_BULK
        if self._method == "heuristic" or len(group) < least:
            return
        if (task := batch.task_of(group)).exact is None or task.question.has_costs:
            return
        if self._method == "auto" and task.commutes and task.bits > thresholds.SHARED_TABLE_BITS:
            return
        Context.lasting.has_paid_for_kernels = True
        for sharing in batch.by_goal(task, group) if self._method != "bidirectional" else ():
            if len(sharing) >= thresholds.WORTH_BULK or self._method == "table":
                batch.disprove(task, sharing)
                with suppress(OutOfMemoryError):
                    self._by_shared_table(batch, task, batch.still_open(sharing))
        group = batch.still_open(group)
        batch.solve_pairs(task, group, self.pair_heuristics(len(group)), self._options.wants_ties)

    def takes_as_pairs(self, question: RuleQuestion, lines: int, goals: int) -> bool:
        """Whether so many lines like this one, with so many different goals, go straight to that kernel."""
        has_own_goals = thresholds.WORTH_PAIR_TABLES <= lines < thresholds.WORTH_BULK * goals
        may_meet = self._method in ("auto", "bidirectional")
        return has_own_goals and may_meet and question.names_are_fixed and self.suits_pairs(question)

    def suits_pairs(self, question: Question) -> bool:
        """That kernel counts moves, keeps one path, and does not ask whether the ends are forbidden."""
        if not isinstance(question, RuleQuestion) or self._options.wants_ties:
            return False
        is_plain = isinstance(question.rules, Rules) and not question.rules.avoid
        return is_plain and not question.has_costs and question.goal_state is not None

    def pair_heuristics(self, questions: int) -> dict[str, PairMaker]:
        """From both ends, a heuristic helps only to keep within a limit. The first needs no tables."""
        Context.lasting.has_paid_for_kernels = True
        if self._limit is None:
            return {}
        from .._heuristics.kinds import BETWEEN_PAIRS

        return dict(islice(BETWEEN_PAIRS.items(), None if questions >= thresholds.WORTH_PAIR_TABLES else 1))

    def _by_shared_table(self, batch: QuestionBatch, task: Task, sharing: Group) -> None:
        """Search back from their goal as far as the starts repay, or over a whole bitmap if that is small."""
        if not sharing:
            return
        subject = batch.subject(task, sharing)
        if self._context.distances is not None and self._context.distances[0] == subject:
            batch.read_off(self._context.distances[1], sharing)
            return
        most_goals = max(
            thresholds.LARGE_GOALS, min(thresholds.TABLE_GOALS, thresholds.GOALS_PER_QUESTION * len(sharing))
        )
        if (layers := batch.layers_from_goal(task, sharing, most_goals)) is None:
            return
        per_question = math.inf if self._method == "table" else thresholds.STATES_PER_QUESTION
        unseen = batch.grow_towards_starts(layers, sharing, per_question)
        ranks = rank_count(task, layers, self._run) if unseen else None
        if (
            ranks is not None
            and ranks < thresholds.RANKS_PER_QUESTION * unseen
            and self._run.budget.has_room(2 * ranks)
        ):
            self._context.distances = None  # to make room
            whole = self._spaces.map_out(task, layers, self._limit, "depths")
            self._context.distances = subject, whole
            batch.read_off(whole, sharing)
        else:
            batch.read_off(layers, sharing)
