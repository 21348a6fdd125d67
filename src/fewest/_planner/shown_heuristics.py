"""The heuristics that `show` lists: each kind that suits the rules, with small tables."""

from __future__ import annotations

from collections.abc import Iterator

from .._heuristics import kinds
from .._heuristics.heuristic import Heuristic, HeuristicTask
from .._model.rule_question import RuleQuestion
from .._native.heuristics import DEAD_END
from .._runtime.run import Run
from .context import task_of
from .few_pieces import FewPiecesView

_MOST_ENTRIES, _MOST_EFFORT = 20_000, 5_000_000  # of a table, and of a heuristic


def values_at_start(question: RuleQuestion) -> dict[str, int | None]:
    """None stands for a dead end."""
    task, run = task_of(question), Run.within()
    if task.why_unreachable() is not None:
        return {}
    tasks = [HeuristicTask(task.exact, task.goal, task.start, task.edges)] if task.exact else []
    if task.exact is None or task.walks or task.roles.is_sparse:
        tasks.append(FewPiecesView(task, run, takes_any=False).heuristic_task)
    values = {each.name: each.at_start() for one in tasks for each in _of_each_kind(one, run) if each}
    return {name: None if value >= DEAD_END else value for name, value in values.items()}


def _of_each_kind(task: HeuristicTask, run: Run) -> Iterator[Heuristic | None]:
    yield from (make(task) for make in kinds.WITHOUT_TABLES)
    for builder in kinds.WITH_TABLES:
        small = [each for each in builder(task, _MOST_ENTRIES) if each.entries * each.effort <= _MOST_EFFORT]
        yield next(filter(None, (each.build(run) for each in reversed(small))), None)
