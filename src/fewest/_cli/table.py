"""fewest table"""

from __future__ import annotations

from typing import Any

import click

from .._api.table import table
from . import shared
from .output import say_layers


@click.command("table", cls=shared.Command)
@shared.puzzle_argument
@click.argument("file")
@shared.goal_option
@click.option("--start", metavar="POS", help="Cover only the positions reachable from this one.")
@shared.limit_option
@shared.variant_options
@shared.budget_options
@shared.stats_option
@shared.json_option
def command(
    name: str,
    file: str,
    goal: tuple[str, ...],
    start: str | None,
    with_stats: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Save every distance to the goal in FILE."""
    shared.check_writable(file, name)
    with shared.opened(name) as puzzle, shared.searching(), shared.reporting_budget(as_json):
        target, origin = shared.goal(puzzle, goal), shared.position(puzzle, start)
        built = table(puzzle, target, start=origin, **shared.variant_keywords(puzzle, options))
        built.save(file)
    stats = built.stats if with_stats else None
    say_layers(built.layers, built.complete, built.farthest, built._table.dead_ends, stats, as_json)
