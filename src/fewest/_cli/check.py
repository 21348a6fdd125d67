"""fewest check"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

import click

from .._api.arguments import pose
from .._api.levels import pack_of
from .._api.replay import replay
from .._api.results import Replay, Result
from .._frontends.packs.writer import drawing_lines
from .._model.errors import InputError
from .._model.notation.position import Position
from .._view.wording import counted
from . import shared
from .output import NO_SOLUTION, OUT_OF_BUDGET, SUCCESS, is_colourful, say, say_json


@click.command("check", cls=shared.Command)
@shared.puzzle_argument
@shared.start_argument
@click.option("--solution", metavar="MOVES", help="The moves, as `solve` prints them; or a plan's file.")
@click.option("--levels", metavar="FILE", help="Check each level of this pack, or the one of --level.")
@shared.level_option
@click.option("--against", metavar="FILE", help="The pars are in this saved output of `solve --json`.")
@shared.goal_option
@shared.scramble_option
@shared.variant_options
@shared.budget_options
@shared.timeout_each_option
@shared.json_option
def command(name: str, start: str | None, goal: tuple[str, ...], as_json: bool, **given: Any) -> int:
    """Replay a solution; or check that each level is solvable, in its par and by its saved solution."""
    solution, against, levels = given["solution"], given["against"], given["levels"]
    with shared.budgeted(given) as run, shared.opened(name) as puzzle:
        variant, target = shared.variant(puzzle, given), shared.goal(puzzle, goal)
        if solution is not None and against is None:
            question = pose(puzzle, shared.start(puzzle, start, given), target, variant, given["scramble"])
            return _say_replay(replay(question, solution), as_json)
        if solution is not None:
            raise InputError("--against does not go with --solution")
        if start is not None or given["scramble"] or not (levels or against or puzzle._own_levels):
            raise InputError("give --solution, or a pack to check with --levels")
        from .._api.pars import checked_levels

        pack = pack_of(puzzle, levels, given["level"], levels and shared.read_input(levels))
        with shared.searching() as progress:
            checked = list(checked_levels(puzzle, pack, target, variant, against, run))
            progress.erase()
    return _say_levels(checked, as_json)


def _say_replay(verdict: Replay, as_json: bool) -> int:
    if as_json:
        fields = {
            "status": verdict.status,
            "length": verdict.length,
            "cost": verdict.cost,
            "moves": verdict.moves,
        }
        objects = {} if verdict.objects is None else {"objects": verdict.objects}
        reason = {} if verdict else {"reason": verdict.reason}
        say_json(fields | {"path": list(map(str, verdict.path))} | objects | reason)
    elif verdict:
        cost = f", cost {verdict.cost}" if verdict.cost != verdict.length else ""
        say(f"solved in {counted(verdict.length, 'move')}{cost}")
    else:
        say(f"{verdict.status}: {verdict.reason}")
        _draw_last(verdict)
    return SUCCESS if verdict else NO_SOLUTION


def _draw_last(verdict: Replay) -> None:
    last = verdict.path[-1]
    if is_colourful():
        from .._view.story import Story
        from .._view.terminal import print_story

        print_story(Story([], [last], verdict._question))
    else:
        for line in drawing_lines(last) if isinstance(last, Position) else [str(last)]:
            say(line)


def _say_levels(checked: Iterable[tuple[Result, str | None]], as_json: bool) -> int:
    """As text, only those that fail, and then the count."""
    tally = Counter[str]()
    for result, fault in checked:
        status = "out_of_budget" if result.status == "out_of_budget" else "failed" if fault else "passed"
        tally[status] += 1
        if as_json:
            reason = {"reason": fault} if fault else {}
            say_json({"title": result.title, "status": status, "cost": result.cost} | reason)
        elif fault:
            say(f"level {result.title}: {fault}" if result.title else fault)
    failed, unchecked = tally["failed"], tally["out_of_budget"]
    if not as_json:
        others = f", {failed} failed" * bool(failed) + f", {unchecked} not checked" * bool(unchecked)
        say(f"{counted(tally.total(), 'level')}: {tally['passed']} passed{others}")
    return NO_SOLUTION if failed else OUT_OF_BUDGET if unchecked else SUCCESS
