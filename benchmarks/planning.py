"""Tasks of the planning competitions, against Fast Downward and Scorpion."""

from __future__ import annotations

import json
import os
import re
import runpy
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

from .timing import FEWEST, Bench, Row, Run, altogether, expect

_SECONDS_EACH, _SECONDS_IN_SAMPLE, _SECONDS_BLIND = 20, 10, 3
_NAMES = {"lmcut": "Fast Downward with LM-cut", "scorpion": "Scorpion"}
_NO_SYMMETRY = """
from fewest._cli.main import main
from fewest._runtime import thresholds
thresholds.LARGE = float("inf")
main()
"""
_NO_PLAN, _PAST_A_LIMIT = 1, 2  # exit codes
_ANSWERED = ("solved", "unreachable", "unsolvable")


class Task(NamedTuple):
    domain: Path
    problem: Path

    @property
    def name(self) -> str:
        return f"{self.problem.parent.name}-{self.problem.stem}"


def _listed(bench: Bench, kind: str) -> dict[Task, int]:
    """With their costs."""
    tasks, folder = json.loads(bench.path("planning_tasks").read_text()), bench.path("planning_files")
    return {Task(folder / t["domain"], folder / t["problem"]): t["cost"] for t in tasks if t["kind"] == kind}


def _is_valid(bench: Bench, task: Task, plan: Path) -> bool:
    """By VAL; or, where that cannot read the domain, by unified-planning. Neither shares code with fewest."""
    said = subprocess.run([bench.path("val"), *task, plan], capture_output=True, text=True)
    if "Problem in domain definition" not in said.stderr:
        return "Plan valid" in said.stdout
    from unified_planning.engines import SequentialPlanValidator
    from unified_planning.environment import get_environment
    from unified_planning.io import PDDLReader

    get_environment().error_used_name = False
    reader, validator = PDDLReader(), SequentialPlanValidator()
    validator.skip_checks = True
    problem = reader.parse_problem(*map(str, task))
    return bool(validator.validate(problem, reader.parse_plan(problem, str(plan))))


def _by_fewest(bench: Bench, task: Task, seconds: int, *options: Any) -> Run:
    plan, limits = bench.folder / "plan", ["--timeout", seconds, "--memory", "3G"]
    command = [*FEWEST, "solve", *task, "--any", "--json", "--stats", "--plan", plan, *limits, *options]
    run = bench.once(command, may_give_up=True, other_codes=(_NO_PLAN, _PAST_A_LIMIT))
    if not run.output:
        return run._replace(output=json.dumps({"status": "refused"}))
    expect(run.objects[0]["status"] != "solved" or _is_valid(bench, task, plan), task.name)
    return run


def _peer_command(bench: Bench, peer: str, task: Task, seconds: int) -> list[Any]:
    driver = [bench.path("planner_python"), bench.path("planner_driver")]
    return ["env", f"SCORPION_BIN={bench.path('scorpion')}", *driver, peer, *task, seconds]


def _peers(bench: Bench) -> list[str]:
    return ["lmcut", "scorpion"] if bench.paths["scorpion"] else ["lmcut"]


def planning(bench: Bench) -> Iterator[Row]:
    for kind in ("easy", "hard"):
        costs, sides = _listed(bench, kind), {side: list[Run]() for side in ["fewest", *_peers(bench)]}
        for task, cost in costs.items():
            sides["fewest"].append(run := _by_fewest(bench, task, _SECONDS_EACH))
            expect(
                run.objects[0]["status"] == "out_of_budget" or run.objects[0].get("cost") == cost, task.name
            )
            for peer in _peers(bench):
                sides[peer].append(bench.once(_peer_command(bench, peer, task, _SECONDS_EACH)))
        means = {
            side: altogether(runs).taking(geometric_mean(run.seconds for run in runs))
            for side, runs in sides.items()
        }
        solved = {side: sum(each["status"] == "solved" for each in means[side].objects) for side in sides}
        for peer in _peers(bench):
            note = f"geometric means; {solved['fewest']} solved against {solved[peer]}"
            work = f"{len(costs)} {kind} planning tasks, {_SECONDS_EACH} s each"
            yield Row(work, means["fewest"], _NAMES[peer], means[peer], note)


def _blind_downward(bench: Bench, task: Task) -> float:
    command = [bench.path("planner_python"), bench.path("downward"), *task, "--search"]
    command.append(f"astar(blind(), max_time={_SECONDS_BLIND})")
    said = subprocess.run(command, capture_output=True, text=True, cwd=bench.folder).stdout
    (expanded,), (seconds,) = (
        re.findall(r"Expanded (\d+) state", said),
        re.findall(r"Search time: (.+)s", said),
    )
    return int(expanded) / float(seconds)


def _blind_fewest(bench: Bench, task: Task, program: list[str]) -> float:
    blind = ["--method", "bidirectional", "--metric", "moves", "--timeout", _SECONDS_BLIND]
    run = bench.once([*program, "solve", *task, "--any", "--json", "--stats", *blind], may_give_up=True)
    return float(run.objects[0]["stats"]["expanded"] / run.objects[0]["stats"]["seconds"])


def blind_planning(bench: Bench) -> Iterator[Row]:
    """Fast Downward's rate is over its search. fewest's also counts its analysis and loading its kernels.

    Under symmetry one expansion does the work of many, and Fast Downward has none, so both rates are given.
    """
    sides = [partial(_blind_fewest, program=each) for each in (FEWEST, [sys.executable, "-c", _NO_SYMMETRY])]
    rates = [[side(bench, task) for side in [*sides, _blind_downward]] for task in _listed(bench, "hard")]
    own, bare, peer = (Run(1e6 / geometric_mean(each), 0, "") for each in zip(*rates, strict=True))
    work = "a million expansions with no heuristic, on the hard planning tasks"
    note = f"without symmetry: {peer.seconds / bare.seconds:.2f}"
    yield Row(work, own, "Fast Downward's blind search", peer, note)


def every_fifth(folder: Path) -> list[Task]:
    """Of each STRIPS domain of the optimal tracks, in the order of the problems' numbers."""
    tasks = []
    for domain in runpy.run_path(str(folder / "suites.py"))["suite_optimal_strips"]():
        problems = [each for each in (folder / domain).glob("*.pddl") if "domain" not in each.name]
        problems.sort(key=lambda each: re.sub(r"\d+", lambda number: number[0].zfill(9), each.name))
        tasks += [Task(_domain_of(each), each) for each in problems[::5]]
    return tasks


def _domain_of(problem: Path) -> Path:
    name = problem.name
    names = ["domain.pddl", f"{problem.stem}-domain.pddl", f"{name[:3]}-domain.pddl", f"domain_{name}"]
    return next(filter(Path.exists, map(problem.with_name, [*names, f"domain-{name}"])))


def kept_result(bench: Bench, peer: str, task: Task) -> dict[str, Any]:
    """A peer's limit is on CPU time, so a folder of its results can serve a later run on the same machine."""
    kept = Path(bench.paths["planner_results"] or bench.folder, f"{task.name}.{peer}.json")
    if not kept.exists():
        command = _peer_command(bench, peer, task, _SECONDS_IN_SAMPLE)
        kept.write_bytes(subprocess.check_output(list(map(str, command))))
    return dict(json.loads(kept.read_text()))


def _in_sample(bench: Bench, task: Task) -> dict[str, Any]:
    run = _by_fewest(bench.apart(task.name), task, _SECONDS_IN_SAMPLE, "--threads", 1)
    answer = run.objects[0] if run.seconds <= _SECONDS_IN_SAMPLE else {"status": "timeout"}
    return answer | {"total_cpu": run.seconds}


def planning_sample(bench: Bench) -> Iterator[Row]:
    """Each task has one core, and all cores are busy. A failure counts as the whole limit."""
    tasks = every_fifth(bench.path("planning_files"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        own = list(pool.map(partial(_in_sample, bench), tasks))
        others = {peer: list(pool.map(partial(kept_result, bench, peer), tasks)) for peer in _peers(bench)}

    def solved(results: list[dict[str, Any]]) -> int:
        return sum(each["status"] in _ANSWERED for each in results)

    def total(results: list[dict[str, Any]]) -> Run:
        times = (each["total_cpu"] if each["status"] in _ANSWERED else _SECONDS_IN_SAMPLE for each in results)
        return Run(sum(times), 0, "")

    for peer, results in others.items():
        for task, ours, theirs in zip(tasks, own, results, strict=True):
            expect(solved([ours, theirs]) < 2 or ours.get("cost") == theirs["cost"], task.name)
        work = f"every fifth optimal-track task: {len(tasks)}, {_SECONDS_IN_SAMPLE} s each, one core"
        yield Row(
            work, total(own), _NAMES[peer], total(results), f"{solved(own)} solved against {solved(results)}"
        )
