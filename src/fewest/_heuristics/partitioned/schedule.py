"""When a round of cost partitioning is due, and how much work it gets. Each has twice that of the last.

Where pieces travel, projections often say little. So until a round has helped there, each is a *trial*, and
all trials together get only a small share of the search's work.
"""

from __future__ import annotations

from collections import Counter
from functools import cached_property, partial
from typing import TYPE_CHECKING

from ..._runtime import thresholds
from ..._runtime.run import Run
from ..heuristic import Candidate, Heuristic, HeuristicTask

if TYPE_CHECKING:
    from .rounds import Rounds

_ROUNDS, _SAMPLES = 12, 400


def cost_partitioning(task: HeuristicTask, _most_entries: float) -> list[Candidate]:
    if task.waiting is None or (task.game and task.game.has_too_many_rays):
        return []
    schedule, per_work = Schedule(task), thresholds.ROUND_BYTES_PER_WORK
    works = (thresholds.FIRST_ROUND * 2**number for number in range(_ROUNDS))
    effort = thresholds.SEARCH_PER_ROUND / (per_work * thresholds.ENTRY_TO_BUILD or 1)
    return [Candidate(partial(schedule.improved, work), int(work * per_work), effort) for work in works]


class Schedule:
    def __init__(self, task: HeuristicTask) -> None:
        self._task, self._is_on_trial = task, task.may_have_pieces
        self._failures = 0  # rounds in a row. Each leaves more of the work to the search
        self._set_up = _relating_work(task) if self._is_on_trial else 0.0  # that is still to be done
        self._work_of_trials = self._set_up

    def improved(self, most_work: float, run: Run) -> Heuristic | None:
        """None if no round is due, or if it said little more of the waiting states than the search knows."""
        assert self._task.waiting is not None
        states, estimates = self._task.waiting(_SAMPLES)
        searched = run.progress.work
        if self._is_on_trial:
            work = thresholds.FIRST_ROUND * 2**self._failures
            if self._work_of_trials + work > self._for_trials(searched, is_guided=bool(estimates.any())):
                return None
            self._work_of_trials += work
        else:
            work = min(most_work, thresholds.FIRST_ROUND + 2 * searched) / (1 + 2 * self._failures)
        run.progress.work += work + self._set_up
        heuristic = self.rounds.improved(states, estimates, work, run, is_trial=self._is_on_trial)
        self._set_up, self._failures = 0, 0 if heuristic else self._failures + 1
        self._is_on_trial &= heuristic is None
        return heuristic

    @cached_property
    def rounds(self) -> Rounds:
        from .rounds import Rounds  # most searches end without it

        return Rounds(self._task)

    def _for_trials(self, searched: float, *, is_guided: bool) -> float:
        """More at first, unless the search has a heuristic already that knows more than one piece."""
        distances = self._task.distances
        if is_guided and (distances is None or distances.piece_count > 1):
            return thresholds.TRIALS * searched
        return max(thresholds.TRIALS * searched, min(thresholds.FIRST_TRIALS, 2 * searched))


def _relating_work(task: HeuristicTask) -> float:
    """A guess. A lone symbol that moves is a piece, whose variable reads most sites."""
    structure, held = task.analysis.structure, Counter(task.start)
    moved = {flow.pinned.get(move.source) for flow in structure.flows for move in flow.moves}
    pieces = sum(count == 1 and (symbol in moved or None in moved) for symbol, count in held.items())
    touched = sum(1 + len(rule.guard) + len(rule.carries) for rule in structure.rules.rules)
    elsewhere = len(structure.rules.rules) * len(task.start)  # a rule leaves it be on each other site
    return thresholds.RELATED * touched * (1 + pieces) + thresholds.RELATED_SITE * elsewhere * pieces
