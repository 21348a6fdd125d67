"""The ways to settle many questions in bulk. Each settles what it can, and leaves the rest open."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING, Any

from .._analysis.narrowing import is_within
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._runtime.progress import Stats
from .._runtime.run import Run
from .._search.options import Options
from .._search.outcome import Outcome, none_within, unreachable
from .._search.paths import Paths, Solutions
from .._search.search import Handover
from .._stores.layers.in_memory import new_layers
from .._stores.layers.layers import UNSEEN, Depths, Layers, MemoryLayers
from .._successors.task import Task
from .context import task_of

if TYPE_CHECKING:
    from .._encoding.packing import Packing
    from .._heuristics.kinds import PairMaker
    from .._native.arrays import Array
    from .tables import DistanceTable

Group = list[int]  # questions, by their place in the batch
_PROVED = Stats("proof")


def solve_one_pair(task: Task, limit: int | None, run: Run) -> Solutions | Handover | None:
    """None if the kernel for pairs cannot be asked, or finds no solution. The rules need not be narrowed."""
    from .._native.pairs import UNDECIDED
    from .._search.pairs import solve_pairs

    space, goal = task.rule_space(), task.goal.states[0]
    if not space.goes_backward or not is_within(goal, task.relaxation.rules.domains):
        return None
    run.budget.check()
    answers = solve_pairs(space.program, space.pack([task.start, goal]), {}, limit, run, with_paths=True)
    run.progress.expanded += int(answers.expanded[0])
    if (length := int(answers.lengths[0])) < 0:
        return Handover.OUTGROWN if length == UNDECIDED else None
    run.progress.method = "pairs"
    return Solutions(Paths(space, None, run), (task.start,), length, answers.paths[0, :length].tolist())


def _has_clauses(question: Question) -> bool:
    return isinstance(question, RuleQuestion) and question.goal is not None and question.goal.has_clauses


def _subject(task: Task, question: Any) -> Hashable:
    """An open goal is written out for one set of pieces, so those must be the same too."""
    return question.goal, question.goal.patterns and task.relaxation.structure.conserved_census(
        question.start
    )


class QuestionBatch:
    def __init__(self, questions: Sequence[Question], options: Options, run: Run) -> None:
        self._questions: Sequence[Any] = questions
        self._options, self._limit, self._run = options, options.whole_limit, run
        self.settled: dict[int, tuple[Outcome, Stats]] = {}

    def take(self, index: int) -> Outcome:
        outcome, stats = self.settled.pop(index)
        self._run.progress.restart(stats)
        return outcome

    def still_open(self, group: Group) -> Group:
        return [index for index in group if index not in self.settled]

    def by_kin(self) -> Iterable[Group]:
        return self._grouped(
            range(len(self._questions)), lambda question: (question.kin, _has_clauses(question))
        )

    def by_goal(self, task: Task, group: Group) -> Iterable[Group]:
        return self._grouped(group, partial(_subject, task))

    def subject(self, task: Task, group: Group) -> Hashable:
        """Equal for groups that one table serves."""
        return task.analysis, _subject(task, self._questions[group[0]])

    def task_of(self, group: Group) -> Task:
        """The first question's, with rules that hold every start."""
        return task_of(self._questions[group[0]], self._starts(group))

    def disprove(self, task: Task, group: Group) -> None:
        for index in group:
            if (reason := Task(self._questions[index], task.analysis).why_unreachable()) is not None:
                self.settled[index] = unreachable(reason), _PROVED

    def walk_down(self, table: DistanceTable, group: Group, most_plain_steps: int) -> None:
        from .tables import read_off

        self._run.progress.restart()
        task, starts = task_of(self._questions[group[0]], ()), self._starts(group)
        distances = table.look_up(starts)
        is_packed = task.exact is not None and sum(max(0, each) for each in distances) > most_plain_steps
        space = task.packed_space() if is_packed else task.plain_space()
        paths = Paths(space, table.finishes_in(space), self._run)
        # Past a cut-off table a function's moves may cost less than 1, so its depth then proves no cost.
        proves_no_cost = task.analysis is None and self._options.is_limited_by_cost
        outcomes = read_off(paths, starts, distances, -1 if proves_no_cost else table.depth, self._options)
        self._share_out(group, outcomes, ("saved", "packed" if is_packed else "plain"))

    def layers_from_goal(self, task: Task, group: Group, most_goals: int) -> MemoryLayers | None:
        self._run.progress.restart()
        first = self._questions[group[0]]
        space = Task(first, task.analysis).packed_space()
        if (goals := space.backward_seeds(first.start, most_goals)) is None:
            return None
        return new_layers(space, goals, self._run, backward=True)

    def grow_towards_starts(self, layers: MemoryLayers, group: Group, states_per_start: float) -> int:
        """Grow while there are under so many states for each unseen start. Returns how many are unseen."""
        unseen = layers.space.pack(self._starts(group))

        def repays() -> bool:
            nonlocal unseen
            unseen = unseen[layers.depths(unseen) == UNSEEN]
            return len(unseen) > 0 and layers.next_total < states_per_start * len(unseen)

        return 0 if layers.grow_to(self._limit, repays) else len(unseen)

    def read_off(self, layers: Layers, group: Group) -> None:
        """The layers go back from the group's goal. They may stop short of the limit, and of some starts."""
        from .tables import NOT_COVERED, PAST_LIMIT, UNREACHABLE, read_off

        assert isinstance(layers, Depths)
        if layers.is_complete:
            unseen = UNREACHABLE
        else:
            unseen = PAST_LIMIT if layers.depth == self._limit else NOT_COVERED
        starts = self._starts(group)
        depths = layers.depths(layers.space.pack(starts)).tolist()
        distances = [unseen if depth == UNSEEN else depth for depth in depths]
        paths = Paths(layers.space, lambda states, left: layers.depths(states) == left, self._run)
        self._share_out(group, read_off(paths, starts, distances, layers.depth, self._options), layers.using)

    def solve_pairs(self, task: Task, group: Group, kinds: dict[str, PairMaker], wants_ties: bool) -> None:
        """Those with a goal of one state. The kernels keep one path, so for ties they only rule out."""
        from .._native.pairs import BEYOND_LIMIT
        from .._search.pairs import may_be_disproved, solve_pairs

        began, space = time.perf_counter(), task.rule_space()
        if task.relaxation.rules.avoid:  # the kernel does not look at the ends
            self.disprove(task, group)
        group, symbols = self._ends(space.packing, self.still_open(group))
        if not group or not space.goes_backward:
            return
        ends = space.packing.pack_array(symbols.reshape(2 * len(group), -1))
        pairs = solve_pairs(space.program, ends, kinds, self._limit, self._run, with_paths=True)

        seconds, paths = (time.perf_counter() - began) / len(group), Paths(space, None, self._run)
        unsolved = none_within(self._options)
        columns = (
            pairs.lengths,
            pairs.expanded,
            pairs.start_bounds,
            may_be_disproved(task.relaxation, symbols),
        )
        rows = zip(group, *(column.tolist() for column in columns), strict=True)
        for row, (index, length, expanded, bound, is_suspect) in enumerate(rows):
            question, stats = self._questions[index], Stats("pairs", expanded, bound, seconds, pairs.using)
            if length >= 0 and not wants_ties:
                first = pairs.paths[row, :length].tolist()
                self.settled[index] = Solutions(paths, (question.start,), length, first), stats
            elif length == BEYOND_LIMIT:  # a proof would say more
                reason = Task(question, task.analysis).why_unreachable() if is_suspect else None
                self.settled[index] = unreachable(reason) if reason else unsolved, stats

    def _ends(self, packing: Packing, group: Group) -> tuple[Group, Array]:
        """The questions whose goal is one state that can be packed, and [question, end, site] -> symbol."""
        goals = {index: goal for index in group if (goal := self._questions[index].goal_state) is not None}
        ends = (end for index, goal in goals.items() for end in (self._questions[index].start, goal))
        symbols = packing.as_array(ends).reshape(len(goals), 2, len(packing.fields))
        fits = packing.fits(symbols[:, 1])
        return list(compress(goals, fits.tolist())), symbols[fits]

    def _share_out(self, group: Group, outcomes: Sequence[Outcome | None], using: tuple[str, ...]) -> None:
        """Each question is given an equal part of the work."""
        whole = self._run.progress.stats()
        stats = Stats("table", -(-whole.expanded // len(group)), 0, whole.seconds / len(group), using)
        self.settled |= {index: (found, stats) for index, found in zip(group, outcomes, strict=True) if found}

    def _starts(self, group: Group) -> list[Any]:
        return [self._questions[index].start for index in group]

    def _grouped(self, indices: Iterable[int], key: Callable[[Any], Hashable]) -> Iterable[Group]:
        groups: dict[Hashable, Group] = {}
        for index in indices:
            groups.setdefault(key(self._questions[index]), []).append(index)
        return groups.values()
