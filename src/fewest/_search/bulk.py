"""What many questions can share: a saved table, a table for each goal, or the kernel for pairs."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from .._model.errors import OutOfBudgetError
from .._model.game import AnyRules
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._model.rules import Rules
from .._runtime.budget import OutOfMemoryError
from .._runtime.run import Run
from .._spaces.layers.layers import Layers
from . import thresholds
from .batch import Batch, Group
from .bound_strategy import bound_kinds
from .map_strategy import rank_count
from .mapper import Mapper
from .options import Options
from .shuffles import first_paths, only_shuffles
from .task import RuleTask

if TYPE_CHECKING:
    from .._bounds.bound import Bound
    from .tables import DistanceTable


class Bulk:
    def __init__(self, options: Options, run: Run, maps: Mapper) -> None:
        self._options, self._run, self._maps = options, run, maps
        self._method, self._limit = options.method, options.whole_limit
        self._mapped: tuple[object, Layers] | None = None  # a whole space, for the next part of a batch

    def settle(self, questions: Sequence[Question], table: DistanceTable | None) -> Batch:
        """Those that it leaves open need a search each."""
        batch = Batch(questions, self._options, self._run)
        self._run.budget.begin_question()
        with suppress(OutOfBudgetError, MemoryError):  # each question that is left will report it
            for group in batch.by_kin():
                if table is not None:
                    batch.walk_down(table, group, thresholds.WORTH_A_PACKED_WALK)
                self._in_bulk(batch, batch.still_open(group))
        return batch

    def _in_bulk(self, batch: Batch, group: Group) -> None:
        least = 2 if self._method == "table" else thresholds.WORTH_BULK
        if self._method == "heuristic" or len(group) < least:
            return
        if not isinstance(task := batch.task_of(group), RuleTask) or task.question.has_costs:
            return
        for sharing in batch.by_goal(task, group) if self._method != "bidirectional" else ():
            if len(sharing) >= thresholds.WORTH_BULK or self._method == "table":
                batch.disprove(task, sharing)
                with suppress(OutOfMemoryError):
                    self._by_shared_table(batch, task, batch.still_open(sharing))
        group = batch.still_open(group)
        batch.solve_pairs(task, group, self.pair_bounds(len(group)), self._options.wants_ties)

    def takes_as_pairs(self, question: Question, lines: int, goals: int) -> bool:
        """Whether so many lines like this one, with so many different goals, go straight to that kernel."""
        has_own_goals = thresholds.WORTH_PAIR_TABLES <= lines < thresholds.WORTH_BULK * goals
        return has_own_goals and self._method in ("auto", "bidirectional") and self.suits_pairs(question)

    def takes_as_shuffles(self, question: RuleQuestion, pairs: int) -> bool:
        """Whether so many pairs like this one are worth one search for all, with their pieces renamed."""
        if pairs < thresholds.WORTH_BULK or self._method not in ("auto", "table") or self._options.wants_ties:
            return False
        pieces_differ = len(set(question.start or ())) == len(question.rules.domains)
        return pieces_differ and only_shuffles(question.rules) and question.names_are_fixed

    def shuffle_paths(
        self, rules: AnyRules, shuffles: Collection[bytes], pairs: int
    ) -> dict[bytes, tuple[str, ...]]:
        assert isinstance(rules, Rules)
        most_states = (thresholds.PLAIN_WORK * 4 + thresholds.MOVES_PER_PAIR * pairs) // max(
            1, len(rules.rules)
        )
        return first_paths(rules, shuffles, most_states, self._limit, self._run)

    def suits_pairs(self, question: Question) -> bool:
        """That kernel counts moves, keeps one path, and does not ask whether the ends are forbidden."""
        if not isinstance(question, RuleQuestion) or self._options.wants_ties:
            return False
        is_plain = isinstance(question.rules, Rules) and not question.rules.avoid
        return is_plain and not question.has_costs and question.goal_state is not None

    def pair_bounds(self, questions: int) -> list[type[Bound]]:
        """From both ends, a bound helps only to keep within a limit."""
        kinds = bound_kinds() if self._limit is not None else []
        return [kind for kind in kinds if questions >= thresholds.WORTH_PAIR_TABLES or not kind.has_tables]

    def _by_shared_table(self, batch: Batch, task: RuleTask, sharing: Group) -> None:
        """Search back from their goal as far as the starts repay, or over a whole bitmap if that is small."""
        subject = sharing and batch.subject(task, sharing)
        if subject and self._mapped is not None and self._mapped[0] == subject:
            batch.read_off(self._mapped[1], sharing)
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
            self._mapped = None  # to make room
            self._mapped = subject, self._maps.map_out(task, layers, self._limit, "depths")
            batch.read_off(self._mapped[1], sharing)
        else:
            batch.read_off(layers, sharing)
