"""fewest explore"""

from __future__ import annotations

from typing import Any

import click

from .._api.explore import explore
from . import shared
from .output import OUT_OF_BUDGET, SUCCESS, complain, say_layers


@click.command("explore", cls=shared.Command)
@shared.puzzle_argument
@shared.start_argument
@shared.limit_option
@click.option("--dead-ends", is_flag=True, help="Count the positions from which no goal can be reached.")
@shared.goal_option
@shared.variant_options
@shared.budget_options
@shared.disk_options
@click.option("--plot", metavar="FILE", help="Draw the layers as a PNG, SVG or PDF.")
@shared.stats_option
@shared.json_option
def command(
    name: str,
    start: str | None,
    goal: tuple[str, ...],
    plot: str | None,
    with_stats: bool,
    as_json: bool,
    **options: Any,
) -> int:
    """Count the positions at each distance from START."""
    if plot is not None:
        from .._view.plot import require_plotting, save_plot

        require_plotting(plot)
    with shared.opened(name) as puzzle, shared.searching():
        origin, target = shared.position(puzzle, start), shared.goal(puzzle, goal)
        found = explore(puzzle, origin, goal=target, **shared.variant_keywords(puzzle, options))
    stop = (
        {"status": "out_of_budget", "lower_bound": len(found.layers) - 1, "reason": found.reason}
        if found.reason
        else {}
    )
    stats = found.stats if with_stats else None
    say_layers(found.layers, found.complete, found.farthest, found.dead_ends, stats, as_json, **stop)
    if plot is not None:
        save_plot(puzzle.name, found.layers, plot)
    if found.reason:
        complain(f"{found.reason}; the layers up to distance {len(found.layers) - 1} are exact")
    return OUT_OF_BUDGET if found.reason else SUCCESS
