"""A question seen as a few pieces on a background: its space, and what its bounds are aimed at."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from .._analysis.analysis import Analysis
from .._analysis.games import game_analysis_of
from .._analysis.narrowing import is_within
from .._analysis.roles import roles_of, walks_of
from .._model.goal import Goal
from .._model.rules import Domains, Rule
from .._runtime.run import Run
from .._spaces.space import Space
from .task import BoardTask

if TYPE_CHECKING:
    from .._bounds.bound import Aim
    from .._bounds.ways import Ways
    from .._spaces.cells import CellSpace


class PieceTask:
    def __init__(self, task: BoardTask, run: Run) -> None:
        self.start, self._goal, self._run, analysis = task.start, task.goal, run, task.analysis
        if isinstance(analysis, Analysis):
            self._relaxation, self._game, is_exact = analysis, None, True
        else:
            self._relaxation, self._game, is_exact = analysis.relaxation, analysis, analysis.exact is not None
        self.roles = roles_of(self._relaxation.structure, task.start)
        self.walks = walks_of(self._relaxation.structure, self.roles, task.goal) if is_exact else None

    @cached_property
    def ways(self) -> Ways | None:
        """Of the pieces; or, if the goal leaves those free, of the mover."""
        from .._bounds.ways import ways_home

        roles, domains = self.roles, self._relaxation.rules.domains
        ways = ways_home(self._relaxation, roles, self._goal, self.start, self._run)
        if ways is None and (mover := roles.mover) is not None:
            atoms = tuple((site, mover) for site, domain in enumerate(domains) if mover in domain)
            ways = ways_home(
                self._relaxation, roles._replace(mover=None, atoms=atoms), self._goal, self.start, self._run
            )
        return ways

    def space(self, *, takes_any: bool, actions: Sequence[Rule] = ()) -> CellSpace:
        from .._spaces.cells import cells_for
        from .._spaces.game import GameSpace
        from .._spaces.walking import WalkPlan, WalkSpace

        if self.walks is None:
            game = self._game or game_analysis_of(self._relaxation.rules)
            return GameSpace(game, self._goal, cells_for(game, self.start, self.roles.background))
        plan = WalkPlan(self._relaxation, self.roles, self.walks, self._live)
        return WalkSpace(plan, self._goal, self.start, actions, takes_any=takes_any)

    def symmetric_space(self, *, takes_any: bool) -> CellSpace | None:
        """None unless there are walks, and some symmetry keeps the goal and the start's pieces."""
        if self.walks is None or self._goal.has_clauses:
            return None
        census = self._relaxation.structure.conserved_census
        actions = [each.action for each in self._relaxation.symmetries((self._goal,))]
        actions = [action for action in actions if census(action.apply(self.start)) == census(self.start)]
        space = self.space(takes_any=takes_any, actions=actions) if len(actions) > 1 else None
        return space if space and "symmetry" in space.using else None

    def layered_space(self, walking: CellSpace) -> Space | None:
        """One in which every move costs 1: the same, or else the real moves without the dead sites."""
        from .._spaces.rules import RuleSpace

        if self.walks is None or self._goal.has_clauses:
            return None
        if self._relaxation.rules.has_costs:
            return walking if walking.goes_backward else None
        fixing = (Goal((self.start,)), self._goal) if "symmetry" in walking.using else ()
        return RuleSpace(self._relaxation.within(self._live), self._goal, fixing)

    @cached_property
    def _live(self) -> Domains:
        """A start that is dead must still be packed, for its bound to say so."""
        domains = self._relaxation.rules.domains
        live = domains if self.ways is None else self.ways.live_domains(domains)
        return live if is_within(self.start, live) else domains

    def aim(self, space: CellSpace) -> Aim:
        from .._bounds.bound import Aim

        return Aim(self._relaxation, self._goal, self.start, cells=space.cells, ways=self.ways)
