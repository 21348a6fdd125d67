"""Which levels are tried as small ones, and sharing those among threads. The others are posed."""

from __future__ import annotations

import time
from collections import Counter, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from .._model.errors import OutOfBudgetError
from .._model.levels import OpenGame, OpenLevel, Played
from .._runtime import thresholds
from .._runtime.progress import Stats
from .._runtime.run import Run
from .._search.options import Options
from .._search.outcome import NoSolution, beyond, unreachable
from .context import Context

if TYPE_CHECKING:
    from concurrent.futures import Future

    from .._search.small_levels import LevelAnswer, LevelSearch
    from .._stores.level_arrays import CompiledGame

    _Share = Future[list["LevelOutcome | None"]]

_MOST_TERMS = 64  # that are remembered for one puzzle
_STUCK = "a piece can never get to where the goal has it"


class SolvedLevel(NamedTuple):
    cost: int
    solutions: int | None
    played: Played


LevelOutcome = tuple[SolvedLevel | NoSolution, Stats]


def compiled(game: OpenGame) -> CompiledGame:
    from .._stores.level_arrays import CompiledGame

    Context.lasting.has_paid_for_kernels = True
    if game not in (known := Context.lasting.of_games):
        known[game] = CompiledGame(game)
    return known[game]


def new_search(game: CompiledGame, run: Run, per_thread: int = 1) -> LevelSearch:
    """With as many states as a level is allowed, or as each thread has room for."""
    from .._search.small_levels import LevelSearch

    most, size = thresholds.MOST_LEVEL_STATES, 2 * per_thread * run.threads.count * game.bytes_per_state()
    return LevelSearch(game, most if run.budget.has_room(most * size) else max(0, run.budget.room()) // size)


class SmallLevels:
    def __init__(self, options: Options, run: Run) -> None:
        self._options, self._run = options, run

    def are_worth_trying(self, count: int, puzzle: object, terms: Hashable) -> bool:
        """For so many more, on the same terms. A few would not repay compiling the game, but calls add up."""
        options, lasting = self._options, Context.lasting
        if options.method != "auto" or options.every or options.work_dir is not None:
            return False
        asked = lasting.levels.setdefault(puzzle, Counter())
        if terms not in asked and len(asked) == _MOST_TERMS:
            asked.clear()
        asked[terms] += count
        if asked[terms] < thresholds.WORTH_SMALL_LEVELS:
            return False
        return lasting.has_paid_for_kernels or self._run.budget.has_room(thresholds.KERNELS_BYTES)

    def solve(self, levels: Iterable[OpenLevel | None]) -> Iterator[tuple[OpenLevel, LevelOutcome] | None]:
        """In order, a round at a time. The threads solve the next round while this one is being worded."""
        waiting, rounds = iter(levels), deque[_Round]()
        try:
            while True:
                while len(rounds) < 2 and (some := list(islice(waiting, thresholds.LEVELS_PER_ROUND))):
                    rounds.append(self._begun(some))
                if not rounds:
                    return
                yield from self._ended(rounds[0])
                rounds.popleft()
        finally:
            for each in rounds:
                for future, _ in each.shares.values():
                    future.cancel()

    def _begun(self, levels: Sequence[OpenLevel | None]) -> _Round:
        # Many starts on the same walls share one table, which is quicker still.
        alike = Counter(terrains := [level and level.terrain for level in levels])
        by_game: dict[OpenGame, list[tuple[int, OpenLevel]]] = {}
        for index, (level, terrain) in enumerate(zip(levels, terrains, strict=True)):
            has_table = terrain is not None and alike[terrain] >= thresholds.WORTH_BULK
            if level and not has_table and not (level.game.has_costs and self._options.max_moves is not None):
                by_game.setdefault(level.game, []).append((index, level))
        begun = _Round(levels, {})
        for game, own in by_game.items():
            length = min(thresholds.LEVELS_PER_SHARE, -(-len(own) // self._run.threads.count))
            for share in (own[first : first + length] for first in range(0, len(own), length)):
                future = self._started(game, [level for _, level in share], is_alone=len(levels) == 1)
                begun.shares.update((index, (future, place)) for place, (index, _) in enumerate(share))
        return begun

    def _started(self, game: OpenGame, levels: list[OpenLevel], *, is_alone: bool) -> _Share:
        if not is_alone:
            return self._run.threads.start_long(self._solved, compiled(game), levels)
        from concurrent.futures import Future

        done: _Share = Future()
        done.set_result(self._solved(compiled(game), levels))
        return done

    def _ended(self, begun: _Round) -> Iterator[tuple[OpenLevel, LevelOutcome] | None]:
        for index, level in enumerate(begun.levels):
            future, place = begun.shares.get(index, (None, 0))
            outcome = future and future.result()[place]
            with suppress(OutOfBudgetError):  # the next level that is posed will report it
                self._run.budget.check()
            yield (level, outcome) if level and outcome and not _is_to_be_explained(level, outcome) else None

    def _solved(self, game: CompiledGame, levels: list[OpenLevel]) -> list[LevelOutcome | None]:
        """If the budget runs out, each level's own search will report it."""
        from .._native.level_solve import OUTGROWN

        began, options = time.perf_counter(), self._options
        search = self._search_for(game)
        try:
            answers = search.solve(levels, options.limit, self._run.budget, takes_any=options.takes_any)
        except OutOfBudgetError:
            return [None] * len(levels)
        if any(answer.status == OUTGROWN for answer in answers):
            Context.lasting.level_search = None  # the general search may need its memory
        seconds = round((time.perf_counter() - began) / len(levels), 6)
        return [self._outcome(answer, seconds) for answer in answers]

    def _search_for(self, game: CompiledGame) -> LevelSearch:
        """Each thread keeps its last, since making one takes longer than solving a small level."""
        lasting, size = Context.lasting, thresholds.MOST_LEVEL_STATES * game.bytes_per_state()
        if (last := lasting.level_search) and last.game is game and self._run.budget.has_room(size // 2):
            return last
        lasting.level_search = search = new_search(game, self._run)
        return search

    def _outcome(self, answer: LevelAnswer, seconds: float) -> LevelOutcome | None:
        """None for a level that is too large."""
        from .._native.level_solve import BEYOND_LIMIT, UNREACHABLE

        stats = Stats("astar", answer.expanded, answer.start_bound, seconds, ("level",))
        if answer.played is not None and (answer.ways is not None or not self._options.count):
            solutions = answer.ways if self._options.count else None
            return SolvedLevel(answer.cost, solutions, answer.played), stats
        if answer.status == UNREACHABLE:
            return (unreachable() if answer.expanded else unreachable(_STUCK)), stats
        return (beyond(self._options), stats) if answer.status == BEYOND_LIMIT else None


def _is_to_be_explained(level: OpenLevel, outcome: LevelOutcome) -> bool:
    """The general search's proofs say more about an unsolvable level, but it is too slow for thousands."""
    (ended, stats), lasting = outcome, Context.lasting
    is_unsolvable = isinstance(ended, NoSolution) and ended.status == "unreachable"
    if not is_unsolvable or not level.has_proofs or stats.expanded > thresholds.MOST_EXPLAINED_STATES:
        return False
    lasting.explained_levels += 1
    return lasting.explained_levels <= thresholds.MOST_EXPLAINED_LEVELS


class _Round(NamedTuple):
    levels: Sequence[OpenLevel | None]
    shares: dict[int, tuple[_Share, int]]  # by level: its share, and its place there
