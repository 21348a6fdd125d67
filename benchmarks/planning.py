"""Tasks of the planning competitions, against Fast Downward's LM-cut or Scorpion."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from .timing import Bench, Row, Run, altogether, expect

_SECONDS_EACH = 20


def _is_valid(domain: Path, problem: Path, plan: Path) -> bool:
    """By unified-planning's reader and validator, which share nothing with fewest's."""
    from unified_planning.engines import SequentialPlanValidator
    from unified_planning.environment import get_environment
    from unified_planning.io import PDDLReader

    get_environment().error_used_name = False
    reader, validator = PDDLReader(), SequentialPlanValidator()
    validator.skip_checks = True
    task = reader.parse_problem(str(domain), str(problem))
    if task.has_fluent("total-cost"):  # some problems leave out that it begins at 0
        task.set_initial_value(task.fluent("total-cost"), 0)
    return bool(validator.validate(task, reader.parse_plan(task, str(plan))))


def _by_fewest(bench: Bench, task: dict[str, Any], files: list[Path]) -> Run:
    plan = bench.folder / "plan"
    limits = ["--timeout", _SECONDS_EACH, "--memory", "3G"]
    run = bench.cold("solve", *files, "--any", "--json", "--plan", plan, *limits, may_give_up=True)
    if run.objects[0]["status"] == "solved":
        expect(run.objects[0]["cost"] == task["cost"] and _is_valid(*files, plan), task["problem"])
    return run


def planning(bench: Bench) -> Iterator[Row]:
    """The peer is Scorpion if its folder is given."""
    peer, setting = (
        ("scorpion" if bench.paths["scorpion"] else "lmcut"),
        f"SCORPION_BIN={bench.path('scorpion')}",
    )
    driver = ["env", setting, bench.path("planner_python"), bench.path("planner_driver"), peer]
    tasks = json.loads(bench.path("planning_tasks").read_text())
    for kind in ("easy", "hard"):
        own, other = list[Run](), list[Run]()
        for task in (task for task in tasks if task["kind"] == kind):
            files = [bench.path("planning_files") / task[part] for part in ("domain", "problem")]
            own.append(_by_fewest(bench, task, files))
            other.append(bench.once([*driver, *files, _SECONDS_EACH]))
        ours, theirs = (sum(run.objects[0]["status"] == "solved" for run in runs) for runs in (own, other))
        means = [
            altogether(runs).taking(geometric_mean(run.seconds for run in runs)) for runs in (own, other)
        ]
        note = f"geometric means; {ours} solved against {theirs}"
        yield Row(f"{len(own)} {kind} planning tasks, {_SECONDS_EACH} s each", means[0], peer, means[1], note)
