"""fewest check"""

from __future__ import annotations

from typing import Any

import click

from .._api.arguments import pose
from .._api.replay import replay
from .._view.wording import counted
from . import shared
from .output import NO_SOLUTION, SUCCESS, say, say_json


@click.command("check", cls=shared.Command)
@shared.puzzle_argument
@shared.start_argument
@click.option("--solution", required=True, metavar="MOVES", help="The moves, as `solve` prints them.")
@shared.level_options
@shared.goal_option
@shared.scramble_option
@shared.variant_options
@shared.json_option
def command(
    name: str, start: str | None, solution: str, goal: tuple[str, ...], as_json: bool, **given: Any
) -> int:
    """Replay a solution."""
    with shared.budgeted(given), shared.opened(name) as puzzle:
        variant = shared.variant(puzzle, given)
        origin, target = shared.start(puzzle, start, given), shared.goal(puzzle, goal)
        verdict = replay(pose(puzzle, origin, target, variant, given["scramble"]), solution)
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
    return SUCCESS if verdict else NO_SOLUTION
