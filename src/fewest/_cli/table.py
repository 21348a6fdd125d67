"""fewest table"""

from __future__ import annotations

from typing import Any

import click

from .._api.table import build_table
from .._runtime.outputs import TABLE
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
    TABLE.check(file, name)
    with shared.budgeted(options, as_json) as run, shared.opened(name) as puzzle, shared.searching():
        target, origin = shared.goal(puzzle, goal), shared.position(puzzle, start)
        built = build_table(
            puzzle, origin, target, shared.variant(puzzle, options), options["max_moves"], run
        )
        built.save(file)
    stats = built.stats if with_stats else None
    say_layers(built.layers, built.complete, built.farthest, built._table.dead_ends, stats, as_json)
