"""Generating levels: several populations take turns, and what they find is gathered after each round.

A turn is so much counted work, and any machine has as many populations. So a seed gives the same levels.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from random import Random

from .._model.design import Brief, Design, Need, Template
from .._model.errors import OutOfBudgetError, why_stopped
from .._model.levels import OpenGame
from .._runtime import thresholds
from .._runtime.run import Run
from .._search.grading import Grader, OpenGrader
from .._search.map_elites import Population
from .._search.variations import Variations
from .levels import compiled, new_search


class Generator:
    def __init__(
        self,
        new_grader: Callable[[], Grader],
        variations: Variations,
        brief: Brief,
        seed: int | None,
        run: Run,
        identity: Callable[[bytes], Hashable | None],
    ) -> None:
        """Levels with the same identity count as one, and those with None are left out."""
        self._new_grader, self._brief, self._run = new_grader, brief, run
        self._identity, self._kept = identity, dict[Hashable, Design]()
        self._own = threading.local()  # each thread's grader
        seeds, populations = Random(seed), thresholds.POPULATIONS if brief.distance else run.threads.count
        self._populations = [
            Population(variations, brief, seeds.getrandbits(64), run.budget) for _ in range(populations)
        ]
        self.why_stopped: str | None = None

    @property
    def designs(self) -> list[Design]:
        """In the order that they were found in, or longest first."""
        return list(self._kept.values())

    @property
    def tries(self) -> int:
        return sum(population.tries for population in self._populations)

    @property
    def longest(self) -> int:
        return max(population.longest for population in self._populations)

    def rounds(self) -> Iterator[None]:
        """Until there are enough, or the budget ends. With no timeout, it gives up when long in vain."""
        last_gain = 0
        while not self._brief.distance or len(self._kept) < self._brief.how_many:
            try:
                self._play_round()
            except (OutOfBudgetError, MemoryError) as error:
                self.why_stopped = why_stopped(error)
            if self._gather():
                last_gain = self._work
            is_in_vain = self._work - last_gain > thresholds.MOST_MOVES_IN_VAIN
            if is_in_vain and not self._run.budget.has_timeout and not self.why_stopped:
                self.why_stopped = "many tries found no more; a timeout sets how long to try"
            if self.why_stopped:
                return
            yield

    @property
    def _work(self) -> int:
        return sum(population.work for population in self._populations)

    def _play_round(self) -> None:
        if self._work > 2 * thresholds.MOVES_PER_TRY * self.tries:
            self._run.threads.share(self._take_turn, self._populations)
            return
        for (
            population
        ) in self._populations:  # tries so small are mostly Python, for which threads would only contend
            self._take_turn(population)

    def _take_turn(self, population: Population) -> None:
        if not hasattr(self._own, "grader"):
            self._own.grader = self._new_grader()
        is_full = len(self._kept) == self._brief.how_many
        bar = next(reversed(self._kept.values())).cost if is_full else 0
        # The first turns are short, for an easy request.
        population.advance(self._own.grader, min(population.work // 4 + 1, thresholds.MOVES_PER_TURN), bar)

    def _gather(self) -> bool:
        """False if nothing was gained."""
        has_gained = False
        for population in self._populations:
            for design in population.found:
                if (identity := self._identity(design.symbols)) is not None and identity not in self._kept:
                    self._kept[identity], has_gained = design, True
            population.found.clear()
        if has_gained and (not self._brief.distance or len(self._kept) > self._brief.how_many):
            kept = list(self._kept.items())
            if not self._brief.distance:
                kept.sort(key=lambda each: -each[1].cost)
            self._kept = dict(kept[: self._brief.how_many])
        return has_gained


def open_graders(
    game: OpenGame, needs: Sequence[Need], template: Template, brief: Brief, run: Run
) -> Callable[[], Grader]:
    games = list(map(compiled, (game, *(need.game_without for need in needs))))
    return lambda: OpenGrader(
        template, brief, needs, [new_search(each, run, len(games)) for each in games], run.budget
    )


def whichever_way_up(symbols: bytes, columns: int) -> Hashable:
    """The same for a level's turns and mirror images."""
    rows = [symbols[first : first + columns] for first in range(0, len(symbols), columns)]
    turned = [symbols[column::columns] for column in range(columns)]
    ways = (lines[::step] for lines in (rows, turned) for step in (1, -1))
    return min(tuple(line[::step] for line in lines) for lines in ways for step in (1, -1))
