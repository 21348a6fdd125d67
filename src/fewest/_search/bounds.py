"""Lower bounds that grow with need: larger tables are built once they cost less than the search they save."""

from __future__ import annotations

from functools import cached_property

from .._derive.machine import Tallies, as_blocks, compile_tallies
from .._derive.pattern_choice import Plan, Planner
from .._derive.redundancy import useful_successors
from .._derive.travel import travel_of
from .._kernels.deepening import STRANDED, Problem
from .._model.goal import Goal
from .._model.rules import Rules, State
from .budget import Budget, OutOfMemoryError
from .outcome import TooLargeError
from .patterns import Patterns
from .ranked import rank_count
from .space import RuleSpace

_TABLE_SIZES = (200_000, 20_000_000, 200_000_000, 600_000_000, 2_000_000_000, 12_000_000_000)
_SECONDS_TO_PLAN = 0.02
_SECONDS_TO_BUILD, _SECONDS_TO_LOAD = 16e-9, 2e-9  # for each entry, on one thread
_SHARE_OF_MEMORY = 0.6


class Bounds:
    """For one goal, and every start that holds the same pieces as this one."""

    def __init__(self, rules: Rules, goal: Goal, start: State, budget: Budget) -> None:
        self.space, self._goal, self._start, self._budget = RuleSpace(rules, goal), goal, start, budget
        self._planner = Planner(rules, goal, start)
        self._searching = 0.0  # seconds spent with the present tables
        self._adopt(self._patterns(Plan((), (), 0)))

    def spend(self, seconds: float) -> None:
        self._searching += seconds

    def prepare_for(self, seconds: float, repeats: float) -> bool:
        """Take the largest tables worth having, with so long a search ahead. True if they changed."""
        worth = (self._searching + seconds) * repeats
        if worth < _SECONDS_TO_PLAN:
            return False
        for patterns in reversed(self._larger):
            per_entry = _SECONDS_TO_LOAD if patterns.is_cached else _SECONDS_TO_BUILD / self._budget.threads
            if patterns.plan.entries * per_entry <= worth:
                larger = self._larger[self._larger.index(patterns) + 1 :]
                try:
                    self._adopt(patterns)
                except (TooLargeError, OutOfMemoryError):
                    self._larger.remove(patterns)
                    continue
                self._larger, self._searching = larger, 0.0
                return True
        return False

    @cached_property
    def _larger(self) -> list[Patterns]:
        if rank_count(self.space.rules, self._start) is None:
            return []
        room = _SHARE_OF_MEMORY * self._budget.room()
        plans = dict.fromkeys(self._planner.plan(size) for size in _TABLE_SIZES if size < 2 * room)
        return [self._patterns(plan) for plan in plans if plan.tables and plan.entries < room]

    def _patterns(self, plan: Plan) -> Patterns:
        return Patterns(self.space.rules, self._goal, self._start, self._planner, plan)

    def _adopt(self, patterns: Patterns) -> None:
        patterns.load(self._budget)
        rules, travel = self.space.rules, travel_of(self.space.rules)
        # Tables that add up, track every piece and count real costs make the single-piece sum pointless.
        tracked = frozenset().union(*patterns.plan.tables)
        pieces = self._planner.structure.piece_at
        outdone = (
            self._planner.charged
            and not rules.has_costs
            and all(pieces[s][t] in tracked for s, t in travel.atoms)
        )
        blocks = len(self.space.machine.guards.everything)
        successors = [*useful_successors(rules), (1 << len(rules.rules)) - 1]
        self.patterns = patterns
        self.problem = Problem(
            self.space.machine,
            self.space.rule_costs,
            as_blocks(successors, blocks).reshape(len(successors), blocks),
            self.space.goal_test,
            compile_tallies([], self.space.packing) if outdone else self._travel_tallies,
            travel.together,
            patterns.lookups,
        )

    @cached_property
    def _travel_tallies(self) -> Tallies:
        travel = travel_of(self.space.rules)
        known = travel.costs_to_goal(self._goal, self._planner.structure.census(self._start))
        costs = {atom: min(known[atom], 1 << 31) if atom in known else STRANDED for atom in travel.atoms}
        return compile_tallies([lambda site, symbol: costs.get((site, symbol), 0)], self.space.packing)
