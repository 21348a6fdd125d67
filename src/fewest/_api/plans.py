"""Writing a solution as the planning competitions write a plan."""

from __future__ import annotations

from .._frontends.puzzle import Puzzle
from .._model.errors import InputError
from .._runtime.outputs import PLAN, FileName
from .results import Result


def check_plan_file(path: FileName, puzzle: Puzzle, *inputs: object) -> None:
    if not puzzle._has_plans:
        raise InputError("--plan is for a task in PDDL or SAS+")
    PLAN.check(path, *inputs)


def write_plan(path: FileName, result: Result) -> None:
    assert result._question is not None
    kind = "general" if result._question.has_costs else "unit"
    PLAN.write_text(
        path, [*(f"{move}\n" for move in result.moves), f"; cost = {result.cost} ({kind} cost)\n"]
    )
