"""The shortest solutions are the lightest members of a coset of the null space, for the nearest targets."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import combinations
from math import lcm

from ..._analysis.analysis import Analysis
from ..._analysis.shifts import Shifts, Target
from ..._model.goal import Goal
from ..._model.guards import State
from ..._runtime import thresholds
from ..._runtime.pausing import Pausable
from ..._runtime.run import Run
from ..options import Options
from ..outcome import beyond, unreachable
from ..paths import Solutions
from ..search import Ending, Search
from .axes import axes_of
from .equations import Equations
from .orderings import Left, Move, Orderings

_GREATEST_EXACT = 1 << 53


class _System:
    """What does not depend on the start or the goal."""

    def __init__(self, analysis: Analysis) -> None:
        assert analysis.shifts is not None
        self.shifts: Shifts = analysis.shifts
        # Where some move is free, weights count moves too. No cheapest way makes one as often as its order.
        rules, order = analysis.rules, lcm(*map(len, self.shifts.readings))
        self.unit = order * len(self.shifts.costs) if rules.has_free_moves else 1
        self._weights = {
            shift: cost * self.unit + (self.unit > 1) for shift, cost in self.shifts.costs.items()
        }
        made = zip(rules.rules, self.shifts.of_rules, strict=True)
        self.moves = [Move(rule, shift, self._weights[shift]) for rule, shift in made if shift]
        self.equations: Callable[[tuple[int, ...]], Equations | None] = lru_cache(4)(self._equations)

    def _equations(self, sites: tuple[int, ...]) -> Equations | None:
        moduli = {site: len(self.shifts.readings[site]) for site in sites}
        if (axes := axes_of(self._weights, moduli)) is None:
            return None
        return Equations(axes, moduli) if sum(max(d.weights) for d in axes.dials) < _GREATEST_EXACT else None


def elimination(
    analysis: Analysis, start: State, goal: Goal, options: Options, run: Run
) -> Elimination | None:
    """For rules that have shifts. None if the goal or their orders do not suit."""
    system = analysis.extension(_System)
    if (targets := system.shifts.targets(goal)) is None:
        return None
    if options.count and any(_overlap(*pair) for pair in combinations(targets, 2)):
        return None
    posed = []
    for target in targets:
        if (equations := system.equations(tuple(target))) is None:
            return None
        if (amounts := equations.one_solution(system.shifts.gap(start, target))) is not None:
            posed.append((equations, amounts))
    return Elimination(system, posed, start, options, run)


def _overlap(one: Target, other: Target) -> bool:
    return all(other.get(site, reading) == reading for site, reading in one.items())


class Elimination(Search):
    method = "elimination"

    def __init__(
        self,
        system: _System,
        posed: list[tuple[Equations, dict[int, int]]],
        start: State,
        options: Options,
        run: Run,
    ) -> None:
        """Each target that can be reached comes with one solution."""
        super().__init__(run)
        self._system, self._posed, self._start, self._options = system, posed, start, options

    def fits_in(self, work: float) -> bool:
        weighed = sum(
            block.size * sum(equations.axes.dials[axis].order for axis in block.axes)
            for equations, _ in self._posed
            for block in equations.blocks
        )
        return weighed < work / thresholds.WEIGHED

    def _search(self) -> Pausable[Ending]:
        by_weight: dict[int, list[Left]] = {}
        for equations, amounts in self._posed:
            weight, left = yield from self._lightest(equations, amounts)
            by_weight.setdefault(weight, []).append(left)
        if not by_weight:
            return unreachable("the moves commute, and no numbers of them add up to a goal")
        total = min(by_weight)
        if (cost := total // self._system.unit) > self._options.limit:
            return beyond(self._options)
        self._prove(cost)
        paths = Orderings(self._system.moves, self._start, by_weight[total], self._run)
        return Solutions(paths, [self._start], total, paths.first(), cost=cost)

    def _lightest(self, equations: Equations, amounts: dict[int, int]) -> Pausable[tuple[int, Left]]:
        weight, choices = 0, []
        for block in equations.blocks:
            dials = [equations.axes.dials[axis] for axis in block.axes]
            found = [tuple(amounts.get(axis, 0) for axis in block.axes)]
            if block.basis:
                from .lightest import lightest_in  # it needs NumPy

                found = yield from lightest_in(
                    block, dials, found[0], self._run, takes_any=self._options.takes_any
                )
            weight += sum(dial.weights[amount] for dial, amount in zip(dials, found[0], strict=True))
            choices.append(found)
        return weight, Left(equations, choices)
