"""The choice of method, by the numbers in `thresholds.py`. All methods give the same answer.

There are three jobs, each a ladder that is read from the top:

    solve       in a loop, the kernel for pairs; a proof; plain Python; packed states;
                and at scale, symmetry, A* or IDA*. A mover's walks are contracted at once
    bulk        (`bulk.py`) a saved table; one table for each shared goal; the kernel for pairs; then `solve`
    maps        (`mapper.py`) for `explore` and tables: plain Python; packed states; symmetry; bitmaps

A rung hands its search to the next, which goes on from there where it can. NumPy and the kernels are
imported only by the rungs that need them, so a small question never waits for them.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from .._model.costs import Cost
from .._model.errors import OutOfBudgetError, why_stopped
from .._model.function_question import FunctionQuestion
from .._model.goal import Goal
from .._model.guards import State
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._runtime.budget import OverrunError
from .._runtime.progress import Stats
from .._runtime.run import Run
from .._spaces.graphs.plain import PlainGraph
from .._spaces.plain import PlainSpace
from .._spaces.space import Estimator, Space
from . import thresholds
from .batch import solve_one_pair
from .bidirectional import Bidirectional, FromTheGoal
from .bound_strategy import first_bounds, improve
from .bulk import Bulk
from .cheapest import CheapestFirst
from .function_strategy import FunctionStrategy
from .mapper import Mapper
from .options import Options
from .outcome import Exhaustive, Handover, NoSolution, Outcome
from .pieces import PieceTask
from .plain_first import PlainFirst, has_vast_costs
from .rival import Rival
from .routes import Route, Solved
from .sideline import Sideline
from .task import BoardTask, RuleTask, Task, board_task_of, task_of

if TYPE_CHECKING:
    from .._analysis.move_pruning import MovePruner
    from .._bounds.best import BestBounds
    from .astar import AStar
    from .tables import DistanceTable


class Strategy:
    """For one command. A work folder stays locked, and a cluster open, until it is closed."""

    def __init__(self, options: Options, run: Run) -> None:
        self.options, self.run = options, run
        self._method, self._limit, self._progress = options.method, options.whole_limit, run.progress
        self._resources = ExitStack()
        self._plain = PlainFirst(options, run)
        self.maps = Mapper(options, run, self._plain, self._resources)
        self.bulk = Bulk(options, run, self.maps)
        self._last: tuple[BestBounds, MovePruner] | None = None  # IDA*'s, for the next question like it
        self._repeats = 1.0  # about how many such questions its tables will serve
        self._has_walked = False  # a level outgrew plain Python, and others like it will

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    # One question

    def solve(self, question: Question) -> Outcome:
        self.options.check(question)
        self._progress.restart(Stats("proof"))
        try:
            self.run.budget.is_answering = True
            self.run.budget.check_between_questions()
            if (found := self._as_one_of_a_loop(question)) is not None:
                return found
            if isinstance(question, FunctionQuestion):
                ended = FunctionStrategy(question, self.options, self.run).solve()
            else:
                task = board_task_of(question)
                ended = task.disproof() or self._on_disk(task) or self._in_memory(task)
            if isinstance(ended, Handover):  # no method has room
                raise self.run.budget.out_of_memory()
        except (OutOfBudgetError, MemoryError) as error:
            self._last = None if isinstance(error, OverrunError) else self._last
            return NoSolution("out_of_budget", why_stopped(error), self._progress.lower_bound)
        finally:
            self.run.budget.is_answering = False
        return ended

    def _as_one_of_a_loop(self, question: Question) -> Outcome | None:
        """Once small questions about these rules have added up, the kernel for pairs gets the first try."""
        if self._method != "auto" or self.options.work_dir is not None or not self.bulk.suits_pairs(question):
            return None
        task = task_of(question, starts=())
        assert isinstance(task, RuleTask)
        if (
            task.history.questions < thresholds.LOOP_QUESTIONS
            or task.history.plain_work <= thresholds.PLAIN_WORK
        ):
            return None
        if isinstance(found := solve_one_pair(task, self._limit, self.run), Handover):
            task.history.questions = 0  # the next may be no smaller
            return None
        return found

    def _on_disk(self, task: Task) -> Outcome | Handover | None:
        if self.options.work_dir is None:
            return None
        from .on_disk import DiskSearch

        disk = DiskSearch(task, task.question.goal, self.options, self.run, self._resources)
        return disk.bidirectional().advance()

    def _in_memory(self, task: BoardTask) -> Outcome | Handover:
        space, allowance = task.plain_space(), self._plain_allowance(task)
        if allowance:
            search = self._exhaustive(task, space, None)
            found = search.advance(lambda: self._plain.goes_on(space, search.next_expansions, allowance))
            task.note_plain_work(space.work_after(0))
            if found is Handover.OUTGROWN:
                found = self._packed(task, search)
        else:
            found = self._packed(task, None)
        return self._exhaustive(task, space, None).advance() if found is Handover.VAST_COSTS else found

    def _packed(self, task: BoardTask, earlier: Exhaustive | None) -> Outcome | Handover:
        if has_vast_costs(task.analysis.rules):
            return Handover.VAST_COSTS
        if not isinstance(task, RuleTask):
            search = self._exhaustive(task, task.packed_space(), earlier)
            found = search.advance_to(thresholds.LARGE)
            if found is not Handover.OUTGROWN:
                return found
            return self._by_pieces(task, search) or search.advance()
        if (self._method == "heuristic" and self._may_deepen(task)) or self._is_like_the_last(task):
            return self._by_idastar(task, earlier)
        if self._method in ("auto", "heuristic") and (pieces := PieceTask(task, self.run)).walks:
            return self._by_ways(pieces)
        if self._may_deepen(task) and self._has_many_gaps(task):
            return self._by_idastar(task, earlier)
        found = self._by_its_growth(task, earlier)
        # Where pieces only change places, tables can stand in for the memory that ran out.
        if found is Handover.NO_ROOM and self._may_deepen(task) and task.analysis.structure.only_permutes:
            return self._by_idastar(task, earlier)
        return found

    def _by_its_growth(self, task: RuleTask, earlier: Exhaustive | None) -> Outcome | Handover:
        from .astar import AStar
        from .growth import tree_likeness

        search = self._exhaustive(task, task.packed_space(), earlier)
        found = search.advance_to(thresholds.LARGE)
        if found is Handover.OUTGROWN and search.method == "breadth_first":
            # At this size more goals are worth listing, which may open a second side.
            search = self._exhaustive(task, task.packed_space(), search, is_large=True)
            found = search.advance_to(thresholds.LARGE)
        if found is not Handover.OUTGROWN:
            return found
        if (by_pieces := self._by_pieces(task, search)) is not None:
            return by_pieces
        if search.method != "astar" and search.proved > thresholds.LONG:
            return search.advance()
        if (
            self._may_deepen(task)
            and tree_likeness(task.packed_space(), task.start, self.run) > thresholds.TREE_LIKE
        ):
            return self._by_idastar(task, search)  # few paths meet, so remembering states saves little

        symmetric = task.packed_space(fixing=(Goal((task.start,)), task.goal))
        is_one_sided = self._method == "auto" and search.method == "breadth_first"
        if is_one_sided and self._sees_farther(
            bounds := first_bounds(task.aim(thresholds.ASTAR_GROUPS), self.run)
        ):
            search = self._astar(symmetric, task.start, bounds.current)
        elif symmetric.symmetries:
            search = self._exhaustive(task, symmetric, search, is_large=True)
        if isinstance(search, AStar):
            return self._by_astar(search, first_bounds(task.aim(thresholds.ASTAR_GROUPS), self.run))
        return search.advance()

    def _by_pieces(self, task: BoardTask, search: Exhaustive) -> Outcome | Handover | None:
        """In place of a large one-sided search, if the pieces are few and their ways say enough."""
        if self._method not in ("auto", "heuristic") or search.method == "bidirectional":
            return None
        pieces = PieceTask(task, self.run)
        if pieces.walks is None:
            if not pieces.roles.is_sparse or pieces.ways is None:
                return None
            bounds = first_bounds(pieces.aim(pieces.space(takes_any=False)), self.run)
            if bounds.current.estimate(task.start) < thresholds.LEAST_USEFUL_WAYS:
                return None
        return self._by_ways(pieces)

    def _by_ways(self, pieces: PieceTask) -> Outcome | Handover:
        """A* under the pieces' ways home, with walks contracted.

        If it grows large, it gets symmetry and a rival that meets in the middle. Ways say most on open
        boards, and in tight ones it is the way back from the goal that has few branches.
        """
        takes_any = self.options.takes_any
        space, self._has_walked = pieces.space(takes_any=takes_any), pieces.walks is not None
        bounds = first_bounds(pieces.aim(space), self.run)
        search = self._astar(space, pieces.start, bounds.current)
        if (found := self._by_astar(search, bounds, most=thresholds.LARGE_WALK)) is not Handover.OUTGROWN:
            return found
        if (symmetric := pieces.symmetric_space(takes_any=takes_any)) is not None:
            space, search = symmetric, self._astar(symmetric, pieces.start, bounds.current)
        rival = None
        if (layered := pieces.layered_space(space)) is not None:
            rival = Bidirectional.in_memory(
                layered, [pieces.start], thresholds.LARGE_GOALS, self.options, None, self.run
            )
        return self._by_astar(search, bounds, rival if rival and rival.backward else None)

    def _by_astar(
        self, search: AStar, bounds: BestBounds, rival: Exhaustive | None = None, most: float = math.inf
    ) -> Outcome | Handover:
        """After each stretch, larger tables may be due."""
        beside = Rival(rival, thresholds.RIVAL_SHARES)
        while True:
            began = time.monotonic()
            found = search.advance_to(
                min(thresholds.STRETCH * search.next_size + thresholds.LEAST_STRETCH, most)
            )
            if found is Handover.NO_ROOM and rival is not None:
                return rival.advance()
            if found is not Handover.OUTGROWN or search.next_size >= most:
                return found
            bounds.seconds_searched += time.monotonic() - began
            has_improved = improve(bounds, bounds.seconds_searched, self._repeats, self.run)
            if has_improved and (bounds.current.bounds[-1].only_prunes or self._sees_farther(bounds)):
                search.adopt(bounds.current)
            if (outcome := beside.follow(time.monotonic() - began, search.proved)) is not None:
                return outcome

    def _by_idastar(self, task: RuleTask, earlier: Exhaustive | None) -> Outcome:
        from .._analysis.move_pruning import MovePruner
        from .idastar import IdaStar

        if (
            self._last is None
            or not self._is_like_the_last(task)
            or not self._last[0].current.covers(task.start)
        ):
            self._last = first_bounds(task.aim(None), self.run), MovePruner(task.analysis, task.start)
        bounds, pruner = self._last
        sideline = Sideline(
            lambda: self._exhaustive(task, task.packed_space(), earlier, is_large=True),
            thresholds.SIDELINE_DELAY,
            thresholds.SIDELINE_RATE,
            self.run,
        )
        with closing(
            IdaStar(task.packed_space(), task.start, bounds, pruner, self.options, self.run)
        ) as search:
            while True:
                if search.is_between_iterations:
                    worth = (bounds.seconds_searched + search.seconds_ahead) * self._repeats
                    if worth >= thresholds.SECONDS_TO_PLAN:
                        pruner.grow_to(
                            min(thresholds.MOST_WORDS, thresholds.WORDS_PER_SECOND * worth), self.run.budget
                        )
                    improve(bounds, search.seconds_ahead, self._repeats, self.run)
                if found := search.step() or sideline.step():
                    return found

    def _exhaustive(
        self, task: BoardTask, space: Space, earlier: Exhaustive | None, *, is_large: bool = False
    ) -> Exhaustive:
        """Cheapest first where there are costs; else breadth first, from both ends."""
        if task.question.has_costs and isinstance(space, PlainSpace):
            graph = PlainGraph(space.problem, [task.start], self._progress)
            return CheapestFirst(graph, self.options, self.run, has_whole_costs=True)
        if task.question.has_costs:
            bounds = (
                first_bounds(task.aim(thresholds.ASTAR_GROUPS), self.run)
                if isinstance(task, RuleTask)
                else None
            )
            return self._astar(space, task.start, bounds.current if bounds else None)
        kind = FromTheGoal if self._method == "table" else Bidirectional
        most_goals = thresholds.LARGE_GOALS if is_large or self._method == "table" else thresholds.SMALL_GOALS
        return kind.in_memory(space, [task.start], most_goals, self.options, earlier, self.run)

    def _astar(self, space: Space, start: State, bound: Estimator | None) -> AStar:
        from .._spaces.packed import PackedSpace
        from .astar import AStar

        assert isinstance(space, PackedSpace)
        return AStar(space, start, bound, self.options, self.run)

    def _may_deepen(self, task: RuleTask) -> bool:
        """A tree with free moves has no bottom."""
        return self._method in ("auto", "heuristic") and not task.analysis.rules.has_free_moves

    def _has_many_gaps(self, task: RuleTask) -> bool:
        """Then the goal is too far to meet in the middle, and the bound is too good to need that."""
        if len(task.start) < thresholds.MANY_GAPS or not task.analysis.structure.only_permutes:
            return False
        from .._bounds.gaps import GapBound

        aim = task.aim(None)
        bounds = [bound for bound in GapBound.offers(aim, ()) if bound.build(self.run)]
        return any(bound.estimates(aim.packed_start())[0] >= thresholds.MANY_GAPS for bound in bounds)

    def _is_like_the_last(self, task: RuleTask) -> bool:
        return self._last is not None and self._last[0].aim.suits(task.analysis, task.goal, task.start)

    def _plain_allowance(self, task: BoardTask) -> float:
        has_outgrown_it = isinstance(task, RuleTask) and (self._has_walked or self._is_like_the_last(task))
        return 0 if has_outgrown_it else self._plain.allowance

    def _sees_farther(self, bounds: BestBounds) -> bool:
        """Whether the bounds say more of the start than the search has proved, and so repay their time."""
        return bounds.current.estimate(bounds.aim.start) > int(self._progress.lower_bound)

    # Many questions

    def solve_all(self, questions: Sequence[Question], table: DistanceTable | None) -> Iterator[Outcome]:
        """In order. While an outcome is in hand, the run's progress is that question's."""
        for question in questions:
            self.options.check(question)
            if table is not None:
                table.check_fit(question)
        batch = self.bulk.settle(questions, table)
        searches, searched = len(questions) - len(batch.settled), 0
        for index, question in enumerate(questions):
            self.run.budget.begin_question()
            if index in batch.settled:
                yield batch.take(index)
            else:
                # Those still to come count for a quarter, as this one may be the hardest.
                searched += 1
                self._repeats = 1 + (searches - searched) / (4 * searched)
                yield self.solve(question)

    def solve_any(self, questions: Sequence[Question], table: DistanceTable | None) -> list[Outcome]:
        """For questions that differ in their start. One that cannot be the best may get `beyond_limit`."""
        nearest = self._nearest(questions) if len(questions) > 1 and table is None else None
        return list((self if nearest is None else self._within(nearest)).solve_all(questions, table))

    def _nearest(self, questions: Sequence[Question]) -> int | None:
        """The fewest moves from any of the starts, if a search from all at once can tell."""
        first, starts = questions[0], [each.start for each in questions if not each.forbids(each.start)]
        if not starts or first.has_costs or any(each.kin != first.kin for each in questions):
            return None
        task, options = board_task_of(first, starts), Options(max_moves=self._limit, first=False)
        most_goals = 0 if task.goal.patterns else thresholds.LARGE_GOALS  # each start would have its own
        found: Outcome | Handover | None = None
        with suppress(OutOfBudgetError, MemoryError):  # each question will report it
            space, allowance = task.plain_space(), self._plain_allowance(task)
            search = Bidirectional.in_memory(space, starts, most_goals, options, None, self.run)
            found = search.advance(lambda: self._plain.goes_on(space, search.next_expansions, allowance))
            if found is Handover.OUTGROWN:
                search = Bidirectional.in_memory(
                    task.packed_space(), starts, most_goals, options, search, self.run
                )
                found = search.advance_to(thresholds.LARGE_FOR_SEVERAL)
        return found.cost if isinstance(found, Solved) else None

    def _within(self, limit: int) -> Strategy:
        return self._resources.enter_context(Strategy(replace(self.options, max_moves=limit), self.run))

    def routes_within(self, question: Question, most: Cost) -> Iterator[Route]:
        """If too much lies within that cost of the start to map, each distance is searched for."""
        from .slack import NearSolutions, SearchedDistances

        if all(question.forbids(start) for start in question.starts):
            return iter(())
        most = min(most, self.options.limit)
        space = task_of(question).plain_space()
        near = NearSolutions(question, space.problem, self.run)
        has_better = isinstance(question, RuleQuestion) or (space.goes_backward and not question.has_costs)
        remaining = near.mapped(most, thresholds.MOST_MAPPED if has_better else math.inf)
        return near.routes(most, remaining or SearchedDistances(question, most, self._solve_aside).remaining)

    def _solve_aside(self, question: Question, most: Cost) -> Outcome:
        return Strategy(Options(self._method, first=False, max_cost=most), self.run.aside()).solve(question)
