"""The bounds that `show` lists: each kind that suits the rules, with small tables."""

from __future__ import annotations

from itertools import product

from .._bounds.best import BestBounds
from .._kernels.bounds import DEAD_END
from .._model.rule_question import RuleQuestion
from .._runtime.run import Run
from .bound_strategy import bound_kinds, may_have_tables
from .pieces import PieceTask
from .task import BoardTask, RuleTask, task_of

_MOST_ENTRIES, _MOST_EFFORT = 20_000, 5_000_000  # of a table, and of a bound


def bounds_at_start(question: RuleQuestion) -> dict[str, int | None]:
    """None stands for a dead end."""
    task, run = task_of(question), Run.within()
    assert isinstance(task, BoardTask)
    if task.disproof() is not None:
        return {}
    aims = [task.aim(None)] if isinstance(task, RuleTask) else []
    if (pieces := PieceTask(task, run)).walks or pieces.roles.is_sparse:
        aims.append(pieces.aim(pieces.space(takes_any=False)))
    found: dict[str, int] = {}
    for aim, kind in product(aims, bound_kinds()):
        if kind.stands_alone:  # it takes long to plan, and so small a table would say little
            continue
        if not kind.has_tables or may_have_tables(aim):
            bounds = BestBounds(aim, run)
            bounds.improve(kind, [_MOST_ENTRIES], lambda bound: bound.entries * bound.effort <= _MOST_EFFORT)
            found |= {name: bounds.current.estimate(task.start) for name in bounds.current.names}
    return {name: None if value >= DEAD_END else value for name, value in found.items()}
