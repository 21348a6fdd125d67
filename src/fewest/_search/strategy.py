"""Every choice of method, and every threshold behind one. All methods give the same answer.

There are three jobs, each a ladder that is read from the top:

    solve       in a loop, the kernel for pairs; a proof; plain Python; packed states;
                and at scale, symmetry, A* or IDA*. A mover's walks are contracted at once
    solve_all   a saved table; one table for each shared goal; the kernel for pairs; then `solve`
    map_out     for `explore` and tables: plain Python; packed states; symmetry; bitmaps

A rung hands its search to the next, which goes on from there where it can. NumPy and the kernels are
imported only by the rungs that need them, so a small question never waits for them.
"""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, Self

from .._model.costs import Cost
from .._model.errors import OutOfBudgetError, why_stopped
from .._model.function_question import FunctionQuestion
from .._model.game import AnyRules
from .._model.goal import Goal
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._model.rules import Rules, State
from .._runtime.budget import OutOfMemoryError
from .._runtime.progress import Stats
from .._runtime.run import Run
from .._runtime.watchdog import OverrunError
from .._spaces.graphs.plain import PlainGraph
from .._spaces.layers.layers import Layers, MemoryLayers
from .._spaces.plain import PlainSpace
from .._spaces.space import Estimator, Space
from .batch import Batch, Group, solve_one_pair
from .bidirectional import Bidirectional, FromTheGoal
from .cheapest import CheapestFirst, distances_in
from .function_strategy import FunctionStrategy
from .jobs import Job
from .options import Options
from .outcome import Exhaustive, Handover, NoSolution, Outcome
from .pieces import PieceTask
from .rival import Rival
from .routes import Route, Solved
from .shuffles import first_paths, only_shuffles
from .sideline import Sideline
from .task import BoardTask, RuleTask, Task, board_task_of, task_of

if TYPE_CHECKING:
    from .._analysis.words import Words
    from .._bounds.best import BestBounds
    from .._bounds.bound import Aim, Bound
    from .astar import AStar
    from .tables import DistanceTable

Keep = Literal["sizes", "depths", "states"]  # what is wanted of layers once they are grown

# Plain Python. Work is counted in small states made.
PLAIN_WORK = 60_000  # about half the time that loading the kernels takes
PLAIN_WORK_ONCE_LOADED = 2_000
VAST_SHARE = 32  # a space that looks vast gets only one part in so many of that
ENGINE_BYTES = 96 << 20  # what loading them takes
GREATEST_PACKED_COST = 1 << 32  # of a move. Past this, totals could overflow 64 bits
GREATEST_COST_BESIDE_FREE = 1 << 20  # the same, where a total holds the number of moves too

# How many states an open goal may be written out as, for a small search, a large one and a table.
# Past that, a search runs forward only.
SMALL_GOALS, LARGE_GOALS, TABLE_GOALS = 500, 20_000, 200_000

# Large searches.
LARGE = 200_000  # positions, from which it pays to look for symmetry or a better method
LARGE_FOR_SEVERAL = 100 * LARGE  # the same, for several starts at once. Past it each has its own search
MOST_MAPPED = 100_000  # positions, in plain Python, for solutions with slack
LONG = 256  # moves. So deep a search with so few positions is no tree, and is quickest without symmetry
TREE_LIKE = 0.85  # see `tree_likeness`
SIDELINE_DELAY = 0.5  # seconds of IDA* before an exhaustive search joins it
SIDELINE_RATE = 300_000  # its states for each second after that: a few percent of the time
MANY_BONDS = 12  # moves that the bonds prove at the start. No table of a few pieces says as much
LEAST_USEFUL_WAYS = 3  # what the pieces' ways home must prove at the start, to repay A*
LARGE_WALK = 30_000  # positions between walks, from which it pays to look for symmetry and a rival
STRETCH, LEAST_STRETCH = 1.3, 2_000  # how A* grows, times and plus, before it looks for a better bound
RIVAL_SHARES = (2, 8)  # of the time that A* takes: while it has proved more than its rival, and once less

# Bounds that need tables. They are built once the search so far, and its next stretch, would pay for them.
TABLE_SIZES = (200_000, 20_000_000, 200_000_000, 600_000_000, 2_000_000_000, 12_000_000_000)
CLASS_SIZES = (5_000_000, 100_000_000, 600_000_000, 1_500_000_000, 3_200_000_000, 12_000_000_000)
SECONDS_TO_PLAN, SECONDS_TO_CHOOSE_CLASSES = 0.02, 0.6
SECONDS_TO_BUILD, SECONDS_TO_LOAD = 16e-9, 0.4e-9  # for each entry, on one thread
LEAP, LEAP_COST = 30, 5  # a table of classes so many times larger waits: a smaller one may well do
TABLES_SHARE_OF_MEMORY = 0.8
WORDS_PER_SECOND, MOST_WORDS = 100_000, 4_000_000  # tried for repeats: a few percent of the time
ASTAR_GROUPS = 1  # of look-ups: A* ranks each state afresh, where IDA* carries its ranks along

# Bitmaps.
MOST_RANKED_RULES, MOST_RANKED_SITES = 4096, 256  # for tables of bounds too
LEAST_RANKS, LEAST_WIDTH = 1 << 16, 64  # narrower rows waste their words
RANKS_PER_HASHED_STATE = 128  # what a bitmap covers in the time that hashing takes for one state
BYTES_PER_HASHED_STATE = 80
FAR_OFF_RANKS = 1024 * LARGE  # a bitmap so large is due so late that symmetry pays meanwhile

# Batches.
WORTH_BULK = 16  # questions
FEW_CASES = 3  # of a contest's input, up to which each is a question of its own
LOOP_QUESTIONS = 4  # asked one by one, from which more are to be expected
STATES_PER_QUESTION = 2_000  # about what a search of its own would visit
GOALS_PER_QUESTION = 200  # that can be listed in the time of such a search
RANKS_PER_QUESTION = 100_000
MOVES_PER_PAIR = 200  # that plain Python shuffles, in the time that the kernel for pairs and its wording take
WORTH_A_PACKED_WALK = 2_000  # steps down a saved table
WORTH_PAIR_TABLES = 1_000  # questions with goals of their own


def bound_kinds() -> list[type[Bound]]:
    from .._bounds.bonds import BondBound
    from .._bounds.classes import ClassBound
    from .._bounds.costed import CostedBound
    from .._bounds.dead_sets import DeadSetBound
    from .._bounds.matching import MatchingBound
    from .._bounds.patterns import PatternBound
    from .._bounds.projections import ProjectionBound
    from .._bounds.travel import TravelBound

    return [
        TravelBound,
        BondBound,
        MatchingBound,
        ClassBound,
        PatternBound,
        CostedBound,
        DeadSetBound,
        ProjectionBound,
    ]


def may_have_tables(aim: Aim) -> bool:
    return aim.cells is not None or _can_be_ranked(aim.analysis.rules)


class Strategy:
    """For one command. A work folder stays locked, and a cluster open, until it is closed."""

    def __init__(self, options: Options, run: Run) -> None:
        self.options, self.run = options, run
        self._method, self._limit, self._progress = options.method, options.max_moves, run.progress
        self._resources = ExitStack()
        self._last: tuple[BestBounds, Words] | None = None  # IDA*'s, for the next question like it
        self._mapped: tuple[object, Layers] | None = None  # a whole space, for the next part of a batch
        self._repeats = 1.0  # about how many such questions its tables will serve
        self._lacks_room_for_kernels = False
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
        if self._method != "auto" or self.options.work_dir is not None or not self._suits_pairs(question):
            return None
        task = task_of(question, starts=())
        assert isinstance(task, RuleTask)
        if task.history.questions < LOOP_QUESTIONS or task.history.plain_work <= PLAIN_WORK:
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
            found = search.advance(lambda: self._stays_plain(space, search.next_expansions, allowance))
            task.note_plain_work(space.work_after(0))
            if found is Handover.OUTGROWN:
                found = self._packed(task, search)
        else:
            found = self._packed(task, None)
        return self._exhaustive(task, space, None).advance() if found is Handover.VAST_COSTS else found

    def _packed(self, task: BoardTask, earlier: Exhaustive | None) -> Outcome | Handover:
        if _has_vast_costs(task.analysis.rules):
            return Handover.VAST_COSTS
        if not isinstance(task, RuleTask):
            search = self._exhaustive(task, task.packed_space(), earlier)
            found = search.advance_to(LARGE)
            if found is not Handover.OUTGROWN:
                return found
            return self._by_pieces(task, search) or search.advance()
        if (self._method == "heuristic" and self._may_deepen(task)) or self._is_like_the_last(task):
            return self._by_idastar(task, earlier)
        if self._method in ("auto", "heuristic") and (pieces := PieceTask(task, self.run)).walks:
            return self._by_ways(pieces)
        if self._may_deepen(task) and self._has_many_bonds(task):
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
        found = search.advance_to(LARGE)
        if found is Handover.OUTGROWN and search.method == "breadth_first":
            # At this size more goals are worth listing, which may open a second side.
            search = self._exhaustive(task, task.packed_space(), search, is_large=True)
            found = search.advance_to(LARGE)
        if found is not Handover.OUTGROWN:
            return found
        if (by_pieces := self._by_pieces(task, search)) is not None:
            return by_pieces
        if search.method != "astar" and search.proved > LONG:
            return search.advance()
        if self._may_deepen(task) and tree_likeness(task.packed_space(), task.start, self.run) > TREE_LIKE:
            return self._by_idastar(task, search)  # few paths meet, so remembering states saves little

        symmetric = task.packed_space(fixing=(Goal((task.start,)), task.goal))
        is_one_sided = self._method == "auto" and search.method == "breadth_first"
        if is_one_sided and self._sees_farther(bounds := self._first_bounds(task.aim(ASTAR_GROUPS))):
            search = self._astar(symmetric, task.start, bounds.current)
        elif symmetric.symmetries:
            search = self._exhaustive(task, symmetric, search, is_large=True)
        if isinstance(search, AStar):
            return self._by_astar(search, self._first_bounds(task.aim(ASTAR_GROUPS)))
        return search.advance()

    def _by_pieces(self, task: BoardTask, search: Exhaustive) -> Outcome | Handover | None:
        """In place of a large one-sided search, if the pieces are few and their ways say enough."""
        if self._method not in ("auto", "heuristic") or search.method == "bidirectional":
            return None
        pieces = PieceTask(task, self.run)
        if pieces.walks is None:
            if not pieces.cast.is_sparse or pieces.ways is None:
                return None
            bounds = self._first_bounds(pieces.aim(pieces.space(takes_any=False)))
            if bounds.current.estimate(task.start) < LEAST_USEFUL_WAYS:
                return None
        return self._by_ways(pieces)

    def _by_ways(self, pieces: PieceTask) -> Outcome | Handover:
        """A* under the pieces' ways home, with walks contracted.

        If it grows large, it gets symmetry and a rival that meets in the middle. Ways say most on open
        boards, and in tight ones it is the way back from the goal that has few branches.
        """
        takes_any = self.options.takes_any
        space, self._has_walked = pieces.space(takes_any=takes_any), pieces.walks is not None
        bounds = self._first_bounds(pieces.aim(space))
        search = self._astar(space, pieces.start, bounds.current)
        if (found := self._by_astar(search, bounds, most=LARGE_WALK)) is not Handover.OUTGROWN:
            return found
        if (symmetric := pieces.symmetric_space(takes_any=takes_any)) is not None:
            space, search = symmetric, self._astar(symmetric, pieces.start, bounds.current)
        rival = None
        if (layered := pieces.layered_space(space)) is not None:
            rival = Bidirectional.in_memory(
                layered, [pieces.start], LARGE_GOALS, self.options, None, self.run
            )
        return self._by_astar(search, bounds, rival if rival and rival.backward else None)

    def _by_astar(
        self, search: AStar, bounds: BestBounds, rival: Exhaustive | None = None, most: float = math.inf
    ) -> Outcome | Handover:
        """After each stretch, larger tables may be due."""
        beside = Rival(rival, RIVAL_SHARES)
        while True:
            began = time.monotonic()
            found = search.advance_to(min(STRETCH * search.next_size + LEAST_STRETCH, most))
            if found is Handover.NO_ROOM and rival is not None:
                return rival.advance()
            if found is not Handover.OUTGROWN or search.next_size >= most:
                return found
            bounds.seconds_searched += time.monotonic() - began
            has_improved = self._improve(bounds, bounds.seconds_searched)
            if has_improved and (bounds.current.bounds[-1].only_prunes or self._sees_farther(bounds)):
                search.adopt(bounds.current)
            if (outcome := beside.follow(time.monotonic() - began, search.proved)) is not None:
                return outcome

    def _by_idastar(self, task: RuleTask, earlier: Exhaustive | None) -> Outcome:
        from .._analysis.words import Words
        from .idastar import IdaStar

        if (
            self._last is None
            or not self._is_like_the_last(task)
            or not self._last[0].current.covers(task.start)
        ):
            self._last = self._first_bounds(task.aim(None)), Words(task.analysis, task.start)
        bounds, words = self._last
        sideline = Sideline(
            lambda: self._exhaustive(task, task.packed_space(), earlier, is_large=True),
            SIDELINE_DELAY,
            SIDELINE_RATE,
            self.run,
        )
        with closing(
            IdaStar(task.packed_space(), task.start, bounds, words, self.options, self.run)
        ) as search:
            while True:
                if search.is_between_iterations:
                    worth = (bounds.seconds_searched + search.seconds_ahead) * self._repeats
                    if worth >= SECONDS_TO_PLAN:
                        words.grow_to(min(MOST_WORDS, WORDS_PER_SECOND * worth), self.run.budget)
                    self._improve(bounds, search.seconds_ahead)
                if found := search.step() or sideline.step():
                    return found

    def _exhaustive(
        self, task: BoardTask, space: Space, earlier: Exhaustive | None, *, is_large: bool = False
    ) -> Exhaustive:
        """Cheapest first where there are costs; else breadth first, from both ends."""
        if task.question.has_costs and isinstance(space, PlainSpace):
            return CheapestFirst(
                PlainGraph(space.problem, [task.start], self._progress), self.options, self.run
            )
        if task.question.has_costs:
            bounds = self._first_bounds(task.aim(ASTAR_GROUPS)) if isinstance(task, RuleTask) else None
            return self._astar(space, task.start, bounds.current if bounds else None)
        kind = FromTheGoal if self._method == "table" else Bidirectional
        most_goals = LARGE_GOALS if is_large or self._method == "table" else SMALL_GOALS
        return kind.in_memory(space, [task.start], most_goals, self.options, earlier, self.run)

    def _astar(self, space: Space, start: State, bound: Estimator | None) -> AStar:
        from .._spaces.packed import PackedSpace
        from .astar import AStar

        assert isinstance(space, PackedSpace)
        return AStar(space, start, bound, self.options, self.run)

    def _may_deepen(self, task: RuleTask) -> bool:
        """A tree with free moves has no bottom."""
        return self._method in ("auto", "heuristic") and not task.analysis.rules.has_free_moves

    def _has_many_bonds(self, task: RuleTask) -> bool:
        """Then the goal is too far to meet in the middle, and the bound is too good to need that."""
        if len(task.start) < MANY_BONDS or not task.analysis.structure.only_permutes:
            return False
        from .._bounds.bonds import BondBound

        aim = task.aim(None)
        bounds = [bound for bound in BondBound.offers(aim, ()) if bound.build(self.run)]
        return any(bound.estimates(aim.packed_start())[0] >= MANY_BONDS for bound in bounds)

    def _is_like_the_last(self, task: RuleTask) -> bool:
        return self._last is not None and self._last[0].aim.suits(task.analysis, task.goal, task.start)

    # Plain Python, or kernels

    def _plain_allowance(self, task: BoardTask) -> float:
        if self._method != "auto" or (isinstance(task, RuleTask) and self._is_like_the_last(task)):
            return 0
        if self._has_walked and isinstance(task, RuleTask):
            return 0
        return PLAIN_WORK_ONCE_LOADED if _kernels_are_loaded() else PLAIN_WORK

    def _stays_plain(self, space: PlainSpace, next_expansions: int, allowance: float) -> bool:
        if space.work_after(next_expansions) < allowance or self._lacks_room_for_kernels:
            return True
        if not _kernels_are_loaded() and not self.run.budget.has_room(ENGINE_BYTES):
            import logging

            logging.getLogger("fewest").warning("--memory leaves no room for the kernels, so this is slow")
            self._lacks_room_for_kernels = True
        return self._lacks_room_for_kernels

    # Bounds

    def _first_bounds(self, aim: Aim) -> BestBounds:
        """Those that need no tables."""
        from .._bounds.best import BestBounds

        bounds = BestBounds(aim, self.run)
        for kind in bound_kinds():
            if not kind.has_tables:
                bounds.improve(kind, (), lambda _: True)
        return bounds

    def _improve(self, bounds: BestBounds, seconds_ahead: float) -> bool:
        """Build the largest tables that so long a search would pay for. True if there are new ones."""
        worth, before = (bounds.seconds_searched + seconds_ahead) * self._repeats, bounds.current
        if worth < SECONDS_TO_PLAN or not may_have_tables(bounds.aim):
            return False
        if "bonds" in before.names and before.estimate(bounds.aim.start) >= MANY_BONDS:
            return False
        room = TABLES_SHARE_OF_MEMORY * (self.run.budget.room() + sum(each.entries for each in before.bounds))

        def is_worth(bound: Bound) -> bool:
            if bound.entries >= room or bound.entries * SECONDS_TO_LOAD > worth:
                return False
            seconds = bound.entries * bound.effort * SECONDS_TO_BUILD / self.run.threads.count
            if bound.stands_alone:
                is_leap = bound.entries > max(
                    [CLASS_SIZES[0], *(LEAP * each.entries for each in before.bounds)]
                )
                seconds = SECONDS_TO_CHOOSE_CLASSES + seconds * (LEAP_COST if is_leap else 1)
            return seconds <= worth or bound.is_cached

        for kind in bound_kinds():
            if kind.has_tables:
                sizes = CLASS_SIZES if kind.stands_alone else TABLE_SIZES
                bounds.improve(kind, [size for size in sizes if size < 2 * room], is_worth)
        return bounds.current is not before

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
        batch = Batch(questions, self._limit, self.run)
        self.run.budget.begin_question()
        with suppress(OutOfBudgetError, MemoryError):  # each question that is left will report it
            for group in batch.by_kin():
                if table is not None:
                    batch.walk_down(table, group, WORTH_A_PACKED_WALK)
                self._in_bulk(batch, batch.still_open(group))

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
        most_goals = 0 if task.goal.patterns else LARGE_GOALS  # each start would have its own
        found: Outcome | Handover | None = None
        with suppress(OutOfBudgetError, MemoryError):  # each question will report it
            space, allowance = task.plain_space(), self._plain_allowance(task)
            search = Bidirectional.in_memory(space, starts, most_goals, options, None, self.run)
            found = search.advance(lambda: self._stays_plain(space, search.next_expansions, allowance))
            if found is Handover.OUTGROWN:
                search = Bidirectional.in_memory(
                    task.packed_space(), starts, most_goals, options, search, self.run
                )
                found = search.advance_to(LARGE_FOR_SEVERAL)
        return found.cost if isinstance(found, Solved) else None

    def _within(self, limit: int) -> Strategy:
        return self._resources.enter_context(Strategy(replace(self.options, max_moves=limit), self.run))

    def routes_within(self, question: Question, most: Cost) -> Iterator[Route]:
        """If too much lies within that cost of the start to map, each distance is searched for."""
        from .slack import NearSolutions, SearchedDistances

        if all(map(question.forbids, question.starts)):
            return iter(())
        most = most if self._limit is None else min(most, self._limit)
        space = task_of(question).plain_space()
        near = NearSolutions(question, space.problem, self.run)
        has_better = isinstance(question, RuleQuestion) or (space.goes_backward and not question.has_costs)
        remaining = near.mapped(most, MOST_MAPPED if has_better else math.inf)
        return near.routes(most, remaining or SearchedDistances(question, self._solve_aside).remaining)

    def _solve_aside(self, question: Question, limit: int | None) -> Outcome:
        return Strategy(Options(self._method, limit, first=False), self.run.aside()).solve(question)

    def _in_bulk(self, batch: Batch, group: Group) -> None:
        least = 2 if self._method == "table" else WORTH_BULK
        if self._method == "heuristic" or len(group) < least:
            return
        if not isinstance(task := batch.task_of(group), RuleTask) or task.question.has_costs:
            return
        for sharing in batch.by_goal(task, group) if self._method != "bidirectional" else ():
            if len(sharing) >= WORTH_BULK or self._method == "table":
                batch.disprove(task, sharing)
                with suppress(OutOfMemoryError):
                    self._by_shared_table(batch, task, batch.still_open(sharing))
        group = batch.still_open(group)
        batch.solve_pairs(task, group, self.pair_bounds(len(group)), self.options.wants_ties)

    def takes_as_pairs(self, question: Question, lines: int, goals: int) -> bool:
        """Whether so many lines like this one, with so many different goals, go straight to that kernel."""
        has_own_goals = WORTH_PAIR_TABLES <= lines < WORTH_BULK * goals
        return has_own_goals and self._method in ("auto", "bidirectional") and self._suits_pairs(question)

    def takes_as_shuffles(self, question: RuleQuestion, pairs: int) -> bool:
        """Whether so many pairs like this one are worth one search for all, with their pieces renamed."""
        if pairs < WORTH_BULK or self._method not in ("auto", "table") or self.options.wants_ties:
            return False
        pieces_differ = len(set(question.start or ())) == len(question.rules.domains)
        return pieces_differ and only_shuffles(question.rules) and question.names_are_fixed

    def shuffle_paths(
        self, rules: AnyRules, shuffles: Collection[bytes], pairs: int
    ) -> dict[bytes, tuple[str, ...]]:
        assert isinstance(rules, Rules)
        most_states = (PLAIN_WORK * 4 + MOVES_PER_PAIR * pairs) // max(1, len(rules.rules))
        return first_paths(rules, shuffles, most_states, self._limit, self.run)

    def _suits_pairs(self, question: Question) -> bool:
        """That kernel counts moves, keeps one path, and does not ask whether the ends are forbidden."""
        if not isinstance(question, RuleQuestion) or self.options.wants_ties:
            return False
        is_plain = isinstance(question.rules, Rules) and not question.rules.avoid
        return is_plain and not question.has_costs and question.goal_state is not None

    def pair_bounds(self, questions: int) -> list[type[Bound]]:
        """From both ends, a bound helps only to keep within a limit."""
        kinds = bound_kinds() if self._limit is not None else []
        return [kind for kind in kinds if questions >= WORTH_PAIR_TABLES or not kind.has_tables]

    def _by_shared_table(self, batch: Batch, task: RuleTask, sharing: Group) -> None:
        """Search back from their goal as far as the starts repay, or over a whole bitmap if that is small."""
        subject = sharing and batch.subject(task, sharing)
        if subject and self._mapped is not None and self._mapped[0] == subject:
            batch.read_off(self._mapped[1], sharing)
            return
        most_goals = max(LARGE_GOALS, min(TABLE_GOALS, GOALS_PER_QUESTION * len(sharing)))
        if (layers := batch.layers_from_goal(task, sharing, most_goals)) is None:
            return
        per_question = math.inf if self._method == "table" else STATES_PER_QUESTION
        unseen = batch.grow_towards_starts(layers, sharing, per_question)
        ranks = self._rank_count(task, layers) if unseen else None
        if ranks is not None and ranks < RANKS_PER_QUESTION * unseen and self.run.budget.has_room(2 * ranks):
            self._mapped = None  # to make room
            self._mapped = subject, self.map_out(task, layers, self._limit, "depths")
            batch.read_off(self._mapped[1], sharing)
        else:
            batch.read_off(layers, sharing)

    # Whole spaces

    def reachable(self, task: Task, limit: int | None, keep: Keep) -> Layers:
        seeds = [start for start in task.question.starts if not task.question.forbids(start)]
        if self.options.work_dir is None or not seeds:
            return self.layers_from(task, seeds, limit, keep, backward=False)
        from .on_disk import DiskSearch

        layers = DiskSearch(task, None, self.options, self.run, self._resources).forward()
        layers.grow_to(limit)
        return layers

    def layers_from(
        self, task: Task, seeds: list[Any], limit: int | None, keep: Keep, *, backward: bool
    ) -> Layers:
        if isinstance(task, BoardTask):
            return self.map_out(
                task, task.plain_space().layers(seeds, self.run, backward=backward), limit, keep
            )
        assert isinstance(task.question, FunctionQuestion)
        return FunctionStrategy(task.question, self.options, self.run).layers(
            seeds, limit, backward=backward, seeks_goals=keep == "states"
        )

    def distances(self, questions: Sequence[Question], most: Cost) -> dict[Any, Cost]:
        """From the nearest of their starts, by state. The questions have the same moves."""
        if isinstance(first := questions[0], FunctionQuestion):
            return FunctionStrategy(first, self.options, self.run).distances(most)
        assert isinstance(first, RuleQuestion)
        starts = [each.start for each in questions if not each.forbids(each.start)]
        task = board_task_of(replace(first, goal=Goal()), starts)
        if not first.has_costs:
            limit = None if most == math.inf else int(most)
            layers = self.layers_from(task, starts, limit, "states", backward=False)
            assert isinstance(layers, MemoryLayers)
            return layers.by_state(most)
        space = task.plain_space()
        allowance = math.inf if _has_vast_costs(task.analysis.rules) else self._plain_allowance(task)
        graph = PlainGraph(space.problem, starts, self._progress)
        if (job := Job(distances_in(graph, most, self.run))).ends_while(
            lambda: self._stays_plain(space, 0, allowance)
        ):
            return job.result
        from .astar import packed_distances

        return packed_distances(task.packed_space(), starts, most, self.run)

    def map_out(self, task: BoardTask, layers: MemoryLayers, limit: int | None, keep: Keep) -> Layers:
        """Grow the layers to the limit, moving them to whichever store suits their size."""
        if isinstance(space := layers.space, PlainSpace):
            allowance = self._plain_allowance(task) / (
                VAST_SHARE if limit is None and _is_vast(task, layers) else 1
            )
            if allowance and layers.grow_to(
                limit, lambda: self._stays_plain(space, layers.sizes[-1], allowance)
            ):
                return layers
            layers = task.packed_space().layers_continuing(layers, self.run)
        final = (
            self._at_scale(task, layers, limit, keep)
            if isinstance(task, RuleTask) and keep != "states"
            else layers
        )
        final.grow_to(limit)
        return final

    def _at_scale(self, task: RuleTask, layers: MemoryLayers, limit: int | None, keep: Keep) -> Layers:
        ranks, images = self._rank_count(task, layers), 1
        if keep == "sizes" and (ranks is None or ranks > FAR_OFF_RANKS):
            if layers.grow_to(limit, lambda: layers.next_total <= LARGE):
                return layers
            if (
                layers.depth <= LONG
                and (symmetric := task.packed_space(fixing=(Goal((task.start,)),))).symmetries
            ):
                layers, images = symmetric.layers_continuing(layers, self.run), symmetric.group_order
        if ranks is None or layers.grow_to(
            limit, lambda: layers.next_total <= ranks * images / RANKS_PER_HASHED_STATE
        ):
            return layers
        if layers.depth > LONG and self.run.budget.has_room(BYTES_PER_HASHED_STATE * ranks):
            return layers  # a bitmap is swept whole for each layer
        from .._spaces.layers.bitmap import BitmapLayers

        with suppress(OutOfMemoryError):
            return (
                BitmapLayers.replacing(layers, task.packed_space(), LEAST_WIDTH, keep == "depths", self.run)
                or layers
            )
        return layers

    def _rank_count(self, task: RuleTask, layers: MemoryLayers) -> int | None:
        """About how many ranks a bitmap for these layers needs; None if it is out of the question."""
        inward = task.analysis if layers.is_backward else task.analysis.backward
        if inward is None or not layers.total or not _can_be_ranked(inward.rules):
            return None
        ranks = inward.rank_count(layers.a_seed())
        return ranks if ranks >= LEAST_RANKS and self.run.budget.has_room(ranks / 2) else None


def _kernels_are_loaded() -> bool:
    return "fewest._kernels.jit" in sys.modules


def _has_vast_costs(rules: AnyRules) -> bool:
    greatest = GREATEST_COST_BESIDE_FREE if rules.has_free_moves else GREATEST_PACKED_COST
    return any(rule.cost > greatest for rule in rules.move_rules)


def _can_be_ranked(rules: Rules) -> bool:
    return len(rules.rules) <= MOST_RANKED_RULES and len(rules.domains) <= MOST_RANKED_SITES


def _is_vast(task: Task, layers: MemoryLayers) -> bool:
    """Pieces that change places with no blank to wait for, in more ways than plain Python could visit."""
    if not isinstance(task, RuleTask) or not layers.total:
        return False
    structure = task.analysis.structure
    moves_freely = structure.only_permutes and structure.filler is None
    return moves_freely and structure.arrangements(structure.census(layers.a_seed())) > PLAIN_WORK
