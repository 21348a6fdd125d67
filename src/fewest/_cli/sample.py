"""fewest sample"""

from __future__ import annotations

from typing import Any

import click

from .._api.sample import draw
from .._frontends.packs.writer import on_one_line
from .._model.notation.position import Position
from .._planner.sampling import Sampler
from .._view.wording import counted
from . import shared
from .output import NO_SOLUTION, OUT_OF_BUDGET, SUCCESS, complain, say, say_json, say_stats, stats_fields


@click.command("sample", cls=shared.Command)
@shared.puzzle_argument
@shared.start_argument
@click.option(
    "--distance", required=True, metavar="N|MIN..MAX|max|unreachable", help="How far from the goal."
)
@click.option("--count", type=int, default=1, metavar="K", help="How many different positions. Default: 1.")
@click.option("--seed", type=int, metavar="S", help="The same seed draws the same positions.")
@click.option("--same-pieces", is_flag=True, help="As many of each piece as START has, standing anywhere.")
@shared.goal_option
@shared.variant_options
@shared.budget_options
@shared.stats_option
@shared.json_option
def command(
    name: str, start: str | None, distance: str, count: int, seed: int | None, as_json: bool, **given: Any
) -> int:
    """Draw positions at a distance from the goal; with START, among those that it reaches."""
    with (
        shared.budgeted(given, as_json) as run,
        shared.opened(name) as puzzle,
        shared.searching() as progress,
    ):
        variant = shared.variant(puzzle, given)
        origin, goal = shared.position(puzzle, start), shared.goal(puzzle, given["goal"])
        sampler = Sampler(distance, count, seed, run)
        positions, is_exhaustive, is_from_start = draw(
            sampler, puzzle, origin, goal, variant, given["same_pieces"]
        )
        stats, drawn = run.progress.stats() if given["with_stats"] else None, 0
        progress.erase()
        for position, found in positions:
            drawn += 1
            if as_json:
                say_json({"position": str(position), "distance": found} | stats_fields(stats))
            else:
                say(on_one_line(position) if isinstance(position, Position) else str(position))
    say_stats(None if as_json else stats)
    if drawn < count:
        among = " among those that the start reaches" * is_from_start
        doubt = "" if is_exhaustive else "; the random tries ran out, so there may be more"
        complain(f"found {counted(drawn, 'position')} at distance {distance}{among}{doubt}")
    if drawn:
        return SUCCESS
    return NO_SOLUTION if is_exhaustive else OUT_OF_BUDGET
