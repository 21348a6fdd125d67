"""An optimal engine for unified-planning. Importing this gives its default environment one named `fewest`."""

from __future__ import annotations

from typing import Any

from unified_planning import engines
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.environment import get_environment
from unified_planning.io import PDDLWriter
from unified_planning.model import ProblemKind
from unified_planning.plans import ActionInstance, SequentialPlan

from ._api.load import loads
from ._api.solve import solve
from ._model.errors import InputError

__all__ = ["FewestEngine"]
_FEATURES = """
    ACTION_BASED FLAT_TYPING HIERARCHICAL_TYPING NEGATIVE_CONDITIONS DISJUNCTIVE_CONDITIONS EQUALITIES
    EXISTENTIAL_CONDITIONS UNIVERSAL_CONDITIONS CONDITIONAL_EFFECTS FORALL_EFFECTS PLAN_LENGTH ACTIONS_COST
    STATIC_FLUENTS_IN_ACTIONS_COST INT_NUMBERS_IN_ACTIONS_COST REAL_NUMBERS_IN_ACTIONS_COST
    UNDEFINED_INITIAL_NUMERIC
"""


class FewestEngine(engines.Engine, engines.mixins.OneshotPlannerMixin):  # type: ignore[misc]
    """Its `params` are keywords of `fewest.solve`, such as `threads`, `memory` and `first`."""

    def __init__(self, **options: Any) -> None:
        engines.Engine.__init__(self)
        engines.mixins.OneshotPlannerMixin.__init__(self)
        self._options: dict[str, Any] = {"first": False} | options

    @property
    def name(self) -> str:
        return "fewest"

    @staticmethod
    def supported_kind() -> Any:
        return ProblemKind(_FEATURES.split(), version=3)

    @staticmethod
    def supports(problem_kind: Any) -> bool:
        return bool(problem_kind <= FewestEngine.supported_kind())

    @staticmethod
    def satisfies(optimality_guarantee: Any) -> bool:
        return True

    def _solve(
        self, problem: Any, heuristic: Any = None, timeout: float | None = None, output_stream: Any = None
    ) -> Any:
        writer = PDDLWriter(problem)
        try:
            result = solve(loads(writer.get_domain()), writer.get_problem(), timeout=timeout, **self._options)
        except InputError as error:
            return self._without_plan(Status.UNSUPPORTED_PROBLEM, error.cause)
        if not result:
            reason = result.reason or ""
            stopped = Status.MEMOUT if "memory" in reason else Status.TIMEOUT
            by_status = {"unreachable": Status.UNSOLVABLE_PROVEN, "out_of_budget": stopped}
            return self._without_plan(by_status.get(result.status, Status.UNSOLVABLE_INCOMPLETELY), reason)
        named = (map(writer.get_item_named, move.strip("()").split()) for move in result.moves)
        actions = [ActionInstance(action, objects) for action, *objects in named]
        plan = SequentialPlan(actions, problem.environment)
        return engines.PlanGenerationResult(Status.SOLVED_OPTIMALLY, plan, self.name)

    def _without_plan(self, status: Any, reason: str) -> Any:
        message = engines.LogMessage(engines.LogLevel.INFO, reason)
        return engines.PlanGenerationResult(status, None, self.name, log_messages=[message])


if "fewest" not in get_environment().factory.engines:
    get_environment().factory.add_engine("fewest", __name__, "FewestEngine")
