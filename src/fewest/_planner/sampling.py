"""Drawing positions at some distance from the goal: from a table, by the generator, or by random tries."""

from __future__ import annotations

import random
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import compress, islice, repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from .._analysis.analysis import Analysis
from .._analysis.games import MOST_WRITTEN_OUT
from .._analysis.narrowing import is_within
from .._analysis.proofs import why_unreachable
from .._analysis.rearrangements import Rearrangements
from .._model.checkpoints import with_checks
from .._model.design import Brief, Span
from .._model.errors import InputError
from .._model.goal import Goal, Pattern
from .._model.guards import State
from .._model.levels import Opened
from .._model.limits import whole_number
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._runtime import thresholds
from .._runtime.run import Run
from .._search.options import Options
from .._search.outcome import NoSolution, settled
from .context import analysis_of, exact_analysis
from .distances import tabulate, tabulate_around, tabulate_back
from .planner import Planner

if TYPE_CHECKING:
    from .tables import DistanceTable

_MOST_LISTED, _MOST_TABLED = 50_000, 1 << 28  # positions
_MOST_REARRANGED_SITES = 20_000_000  # in all the rearrangements that are listed
_BYTES_PER_PICK = 200
_AT_ONCE = 16
Opener = Callable[[], Opened | None]  # gives the rules for any level, if they can be stated so


class Sample(NamedTuple):
    positions: Iterable[tuple[Any, int | None]]  # each with its distance, or None for a dead end
    is_exhaustive: bool = True  # if there are fewer positions than were wanted, no others exist
    is_from_start: bool = False  # only what the start reaches was looked at


class Sampler:
    def __init__(self, distance: object, count: object, seed: int | None, run: Run) -> None:
        self._count, self._generator, self._run = whole_number(count, "the count"), random.Random(seed), run
        self._wants_dead_ends, self._span = distance == "unreachable", None
        if distance not in ("max", "unreachable"):
            self._span = Span.read(distance, "the distance", ", max, unreachable")
        self._strategy = Planner(Options(max_moves=self._span and self._span.most, first=False), run)

    def generated(self, question: Question, opened: Opener, *, is_from_start: bool) -> Sample | None:
        """For when no table can be had. It is not uniform. None if the generator cannot do it."""
        if self._span is None or not isinstance(question, RuleQuestion) or (game := opened()) is None:
            return None
        self._run.budget.check_between_questions()
        from .generated_samples import generator_for

        self._strategy = Planner(self._strategy.options, self._run)  # without the memory that it kept
        brief, seed = Brief(self._span, self._count), self._generator.getrandbits(64)
        if (generator := generator_for(question, game, brief, seed, self._run, is_from_start)) is None:
            return None
        for _ in generator.rounds():
            pass
        if not generator.designs:
            self._run.budget.check()
        found = [(game.position(symbols), cost) for symbols, cost in generator.designs]
        return Sample(found, is_exhaustive=False, is_from_start=is_from_start)

    def sparing(self, question: Question, opened: Opener) -> AbstractContextManager[None]:
        """Where the generator can stand in, a table of a whole level may not fill the machine."""
        can_generate = self._span is not None and isinstance(question, RuleQuestion) and opened() is not None
        return self._run.budget.sparing(thresholds.SAMPLE_TABLE_BYTES) if can_generate else nullcontext()

    def from_the_start(self, question: Question) -> Sample:
        return self._from_table(tabulate(question, self._strategy, from_start=True))

    def from_the_goal(self, question: Question) -> Sample:
        """Where no search can run back from it, from the puzzle's own start."""
        if not self._wants_dead_ends:
            return self._from_table(tabulate(question, self._strategy, from_start=False))
        if isinstance(question, RuleQuestion) and question.goal_state is not None:
            analysis = exact_analysis(question, MOST_WRITTEN_OUT)
            if analysis is not None:
                return self._unsolvable(question, analysis)
        if not question.has_start:
            raise InputError("give a start, and the sample is drawn from the dead ends that it can reach")
        return self.from_the_start(question)

    def with_the_same_pieces(self, question: RuleQuestion, opened: Opener) -> Sample:
        assert question.goal is not None
        like = question.start or next(iter(question.goal.states), None)
        if like is None:
            raise InputError("--same-pieces takes the pieces from the start; give one")
        rearrangements = Rearrangements(analysis_of(question.rules), like)
        table = None if self._wants_dead_ends else tabulate_back(question, self._strategy)
        if (
            table is None
            and (
                listed := rearrangements.listed(
                    min(thresholds.MOST_REARRANGED, _MOST_REARRANGED_SITES // len(like))
                )
            )
            is not None
        ):
            if not listed:
                return Sample([])
            table = tabulate_around(question.starting_at(like), listed, self._strategy)
        if table is not None:
            return self._from_table(table, rearrangements)._replace(is_from_start=False)
        if self._span is None and not self._wants_dead_ends:
            raise InputError(
                "no search runs back from this goal, and the pieces can stand in too many ways to try "
                "them all; give a number for the distance, not max"
            )
        tried = islice(self._tried(question, rearrangements), self._count)
        return self.generated(question, opened, is_from_start=False) or Sample(tried, is_exhaustive=False)

    def _from_table(self, table: DistanceTable, among: Container[Any] | None = None) -> Sample:
        from .._stores.files.distances import DEAD_END

        layers = list(enumerate(table.distances.layers))
        if self._wants_dead_ends:
            choices = [{DEAD_END: table.dead_ends or 0}]
        elif self._span is not None:
            choices = [dict(layers[self._span.least : self._span.most + 1])]
        else:
            choices = [{layer: size} for layer, size in reversed(layers)]
        picked = next(filter(None, (self._picked(table, sizes, among) for sizes in choices)), [])
        shown = (
            (table.question.show(state), None if layer == DEAD_END else layer) for state, layer in picked
        )
        return Sample(shown, True, table.coverage == "start")

    def _picked(
        self, table: DistanceTable, sizes: dict[int, int], among: Container[Any] | None
    ) -> list[tuple[Any, int]]:
        """From the layers of these sizes. If too few will do, it picks more afresh, which favours none."""
        wanted, size = self._count, sum(sizes.values())
        while True:
            self._run.budget.reserve(min(wanted, size) * _bytes_to_hold(table.question))
            picks = self._generator.sample(range(size), min(wanted, size))
            states = dict(with_checks(_looked_up(table, sizes, picks)))
            fitting = (
                each for each in with_checks(map(states.pop, picks)) if among is None or each[0] in among
            )
            if len(found := list(islice(fitting, self._count))) == self._count or wanted >= size:
                return found
            wanted *= 16

    def _tried(
        self, question: RuleQuestion, rearrangements: Rearrangements
    ) -> Iterator[tuple[Any, int | None]]:
        """Random rearrangements, each of which is solved, until many in a row have missed."""
        seen, tries, shuffles = set[State](), 0, 0
        while (
            tries < thresholds.SAMPLE_TRIES
            and shuffles < thresholds.SAMPLE_TRIES * thresholds.SHUFFLES_PER_TRY
        ):
            self._run.budget.check()
            shuffles += 1
            if (state := rearrangements.shuffled(self._generator)) in seen or state not in rearrangements:
                continue
            seen.add(state)
            tries += 1
            distance = self._distance(question.starting_at(state))
            if self._is_wanted(distance):
                tries = shuffles = 0
                yield question.show(state), distance

    def _is_wanted(self, distance: int | None) -> bool:
        return (
            distance is None if self._span is None else distance is not None and distance >= self._span.least
        )

    def _distance(self, question: Question) -> int | None:
        """None if no goal lies within the limit."""
        outcome = settled(self._strategy.solve(question))
        return None if isinstance(outcome, NoSolution) else int(outcome.cost)

    def _unsolvable(self, question: RuleQuestion, analysis: Analysis) -> Sample:
        """Among the positions that hold the goal's pieces. Where no table fits, only those with a proof."""
        from .tables import UNREACHABLE

        rules = question.rules
        goal = question.goal
        target = question.goal_state
        structure = analysis.structure
        assert goal is not None and target is not None
        arrangements, table = structure.arrangements(structure.census(target)), None
        if arrangements <= _MOST_TABLED:
            table = tabulate(question, self._strategy, from_start=False)
            if sum(table.distances.layers) == arrangements:
                return Sample([])

        def are_unsolvable(states: list[State]) -> list[bool]:
            if table is not None:
                return [found == UNREACHABLE for found in table.look_up(states)]
            name = question.spelling.site_name
            return [
                why_unreachable(analysis.narrowed([each]), each, goal, name) is not None for each in states
            ]

        listed = analysis.goal_states(Goal(patterns=(Pattern(),)), target, _MOST_LISTED)
        if listed is None:
            rearrangements = Rearrangements(analysis, target, only_conserved=True)
            shuffled = (rearrangements.shuffled(self._generator) for _ in repeat(None))
            candidates: Iterator[State] = (state for state in shuffled if is_within(state, rules.domains))
        else:
            candidates = iter(self._generator.sample(listed, len(listed)))
        found: dict[State, None] = {}
        for _ in range(len(listed) if listed else self._count + thresholds.SAMPLE_TRIES // _AT_ONCE):
            self._run.budget.check()
            states = [state for state in islice(candidates, _AT_ONCE) if not rules.forbids(state)]
            found.update(dict.fromkeys(compress(states, are_unsolvable(states))))
            if len(found) >= self._count:
                break
        is_exhaustive = table is not None and listed is not None
        return Sample([(question.show(state), None) for state in islice(found, self._count)], is_exhaustive)


def _looked_up(
    table: DistanceTable, sizes: dict[int, int], picks: list[int]
) -> Iterator[tuple[int, tuple[Any, int]]]:
    """Each pick with its state and its layer. The picks number these layers' states, layer by layer."""
    import numpy as np

    in_order, first = np.sort(picks), 0
    for layer, size in sizes.items():
        own = in_order[slice(*np.searchsorted(in_order, [first, first + size]))]
        if len(own):
            states = table.distances.at(layer, (own - first).tolist())
            yield from zip(own.tolist(), zip(states, repeat(layer)), strict=True)
        first += size


def _bytes_to_hold(question: Question) -> int:
    return _BYTES_PER_PICK + (8 * len(question.rules.domains) if isinstance(question, RuleQuestion) else 0)
