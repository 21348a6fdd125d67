"""fewest explore"""

from __future__ import annotations

from typing import Any

import click

from .._api.explore import surveyed, unexplored
from .._model.errors import OutOfBudgetError
from .._runtime.outputs import PLOTS, checked_suffix
from .._search.options import Options
from . import shared
from .output import OUT_OF_BUDGET, SUCCESS, complain, say_layers


@click.command("explore", cls=shared.Command)
@shared.puzzle_argument
@shared.start_argument
@shared.level_options
@shared.limit_option
@click.option("--dead-ends", is_flag=True, help="Count the positions from which no goal can be reached.")
@shared.goal_option
@shared.variant_options
@shared.budget_options
@shared.disk_options
@click.option("--plot", metavar="FILE", help="Draw the layers as a PNG, SVG or PDF.")
@click.option("--graph", metavar="FILE", help="Write the positions and moves as .dot or .graphml.")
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
        from .._view.plot import require_matplotlib, save_plot

        suffix = checked_suffix(plot, PLOTS, "a plot")
        require_matplotlib()
    how = Options(max_moves=options["max_moves"], work_dir=options["work_dir"], cluster=options["cluster"])
    try:
        with shared.budgeted(options) as run, shared.opened(name) as puzzle, shared.searching():
            origin, target, name = (
                shared.start(puzzle, start, options),
                shared.goal(puzzle, goal),
                puzzle.name,
            )
            variant = shared.variant(puzzle, options)
            found = surveyed(
                puzzle, origin, target, variant, how, options["dead_ends"], options["graph"], run
            )
    except OutOfBudgetError as error:
        found = unexplored(str(error))
    stop = (
        {"status": "out_of_budget", "lower_bound": len(found.layers) - 1, "reason": found.reason}
        if found.reason
        else {}
    )
    stats = found.stats if with_stats else None
    say_layers(found.layers, found.complete, found.farthest, found.dead_ends, stats, as_json, **stop)
    if plot is not None:
        with PLOTS[suffix].writing(plot) as file:
            save_plot(name, found.layers, file, suffix)
    if found.reason:
        complain(f"{found.reason}; the layers up to distance {len(found.layers) - 1} are exact")
    return OUT_OF_BUDGET if found.reason else SUCCESS
