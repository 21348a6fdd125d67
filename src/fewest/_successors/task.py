"""A question made ready for searching. It says what it can offer, and a method asks for what it needs.

offer            plain rules   game   turn game   function
plain space           yes       yes      yes         yes
packed space          yes       yes      yes         once it is compiled, by way of the planner
relaxation            itself    yes
exact, symmetries     yes

A space says whether it has predecessors. The kernels are imported only when a packed space is asked for.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from .._analysis.analysis import Analysis
from .._analysis.games import GameAnalysis, as_game
from .._analysis.proofs import why_unreachable
from .._analysis.roles import Roles, Walks, roles_of, walks_of
from .._model.function_question import FunctionQuestion
from .._model.goal import Goal
from .._model.guards import State
from .._model.notation.drawing import WALL
from .._model.pictured import Stuck
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._model.rules import Domains, Rule
from .._model.turn_question import TurnQuestion
from .._runtime import thresholds
from .plain import PlainFunctionSpace, PlainRuleSpace, PlainSpace, PlainStepSpace

if TYPE_CHECKING:
    from .cells import CellSpace
    from .packed import PackedSpace
    from .rules import RuleSpace


class Task:
    def __init__(self, question: Question, analysis: Analysis | GameAnalysis | None) -> None:
        """A function has no analysis, and nor has a turn game."""
        self.question, self.analysis = question, analysis
        #: Plain rules that state the question in full, if there are any.
        self.exact = analysis if isinstance(analysis, Analysis) else None
        self.game = analysis if isinstance(analysis, GameAnalysis) else None

    def plain_space(self) -> PlainSpace:
        if isinstance(self.question, FunctionQuestion):
            return PlainFunctionSpace(self.question)
        if isinstance(self.question, TurnQuestion):
            return PlainStepSpace(self.question)
        return PlainRuleSpace(self._analysis, self.question.goal)

    def packed_space(self) -> PackedSpace:
        if isinstance(self.question, TurnQuestion):
            from .turns import TurnSpace

            return TurnSpace(self.question)
        return self.space_of_moves()

    def why_unreachable(self) -> str | None:
        """None unless that is certain without a search."""
        if all(self.question.forbids(start) for start in self.question.starts):
            return "the start is a forbidden position"
        if isinstance(self.question, TurnQuestion) and self.question.never_opens:
            return "the turn that the level begins with never settles"
        if not isinstance(self.question, RuleQuestion):
            return None
        analysis, spelling = self._analysis, self.question.spelling
        if isinstance(analysis, GameAnalysis):
            is_small = analysis.is_written_in(thresholds.MOST_RAYS_WRITTEN_OUT)
            analysis = analysis.relaxation if is_small else analysis.rough_relaxation
        reason = why_unreachable(analysis, self.start, self.goal, spelling.site_name)
        if reason is not None and not spelling.shows_symbols:
            return "no moves can bring the pieces to where the goal has them"
        if isinstance(reason, Stuck) and reason.held not in (spelling.legend.floor, WALL):
            piece, site = spelling.legend.name_of(reason.held), spelling.site_name(reason.site)
            return Stuck.at(reason.site, piece, f"the {piece} at {site} is stuck, and no goal has it there")
        return reason

    # The rest is for rules and games

    @property
    def start(self) -> State:
        start: State = self.question.start
        return start

    @property
    def goal(self) -> Goal:
        assert isinstance(self.question.goal, Goal)
        return self.question.goal

    @property
    def edges(self) -> Sequence[tuple[int, int]]:
        assert isinstance(self.question, RuleQuestion)
        return self.question.spelling.board.edges

    @property
    def relaxation(self) -> Analysis:
        """Plain rules that can copy every real move at no greater cost."""
        analysis = self._analysis
        return analysis if isinstance(analysis, Analysis) else analysis.relaxation

    @property
    def is_plain(self) -> bool:
        """Whether plain rules could state its moves, even if it is played as a game."""
        return self.game is None or self.game.exact is not None

    @property
    def commutes(self) -> bool:
        """Whether its moves do, and its positions are too many for any search to be as quick."""
        return self.exact is not None and self.exact.shifts is not None and self.bits >= thresholds.FEW_BITS

    @property
    def bits(self) -> float:
        """That a state takes, site by site."""
        return sum(math.log2(len(domain)) for domain in self._analysis.rules.domains)

    @property
    def has_vast_costs(self) -> bool:
        """Whether totals might not fit in the 64 bits of a packed search."""
        rules = self._analysis.rules
        most = (
            thresholds.GREATEST_COST_BESIDE_FREE if rules.has_free_moves else thresholds.GREATEST_PACKED_COST
        )
        return any(rule.cost > most for rule in rules.move_rules)

    def space_of_moves(self) -> RuleSpace | CellSpace:
        return self.rule_space() if self.exact else self._game_space(None)

    def rule_space(self, fixing: tuple[Goal, ...] = (), within: Domains | None = None) -> RuleSpace:
        """Where the relaxation is exact. States merge under the symmetries that keep each of `fixing`."""
        from .rules import RuleSpace

        analysis = self.relaxation if within is None else self.relaxation.within(within)
        return RuleSpace(analysis, self.question.goal, fixing)

    @cached_property
    def roles(self) -> Roles:
        return roles_of(self.relaxation.structure, self.start)

    @cached_property
    def walks(self) -> Walks | None:
        """A lone mover's steps, if they can be made part of macro moves."""
        return walks_of(self.relaxation.structure, self.roles, self.goal) if self.is_plain else None

    def piece_space(self, live: Domains, *, takes_any: bool, symmetries: Sequence[Rule] = ()) -> CellSpace:
        """On cells, with macro moves if the mover walks. States outside `live` must be dead ends."""
        from .macro_moves import MacroPlan, MacroSpace

        if self.walks is None:
            return self._game_space(self.roles.background)
        plan = MacroPlan(self.relaxation, self.roles, self.walks, live)
        return MacroSpace(plan, self.goal, self.start, symmetries, takes_any=takes_any)

    def goal_symmetries(self) -> list[Rule]:
        """Of the relaxation: those that keep the goal and the start's pieces. The identity is one."""
        census = self.relaxation.structure.conserved_census
        actions = [each.action for each in self.relaxation.symmetries((self.goal,))]
        return [action for action in actions if census(action.apply(self.start)) == census(self.start)]

    def _game_space(self, background: int | None) -> CellSpace:
        from .cells import cells_for
        from .game import GameSpace

        game = as_game(self._analysis)
        return GameSpace(game, self.question.goal, cells_for(game, self.start, background))

    @property
    def _analysis(self) -> Analysis | GameAnalysis:
        assert self.analysis is not None, "a function has no rules"
        return self.analysis
