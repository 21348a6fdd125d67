"""fewest generate"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .._api.arguments import names_in
from .._api.generate import USUAL_SECONDS, wanted_distance
from .._api.level_requests import Request
from .._api.levels import is_level_file
from .._frontends.packs.writer import level_lines
from .._model.design import Brief
from .._model.errors import InputError, quoted
from .._runtime.outputs import PAGE
from .._runtime.progress import WATCHER
from .._runtime.run import Run
from .._view.wording import counted
from . import shared
from .output import OUT_OF_BUDGET, SUCCESS, complain, say_json, text_line

if TYPE_CHECKING:
    from .._planner.generator import Generator


@click.command("generate", cls=shared.Command)
@shared.puzzle_argument
@click.argument("template")
@click.option("--place", multiple=True, metavar="SYMBOL=N|MIN..MAX", help="A piece, a mark or #. Repeatable.")
@click.option("--distance", default="max", metavar="N|MIN..MAX|max", help="The par. Default: max, for 10 s.")
@click.option("--count", type=int, default=1, metavar="K", help="How many different levels. Default: 1.")
@click.option("--unique", is_flag=True, help="Each has exactly one shortest solution.")
@click.option("--needs", multiple=True, metavar="RULE", help="No solution does without this. Repeatable.")
@click.option("--seed", type=int, metavar="S", help="Unless the distance is max, it gives the same levels.")
@shared.goal_option
@shared.variant_options
@shared.budget_options
@click.option("--html", metavar="FILE", help="Write a page that reports on the levels.")
@shared.json_option
def command(name: str, template: str, count: int, as_json: bool, html: str | None, **given: Any) -> int:
    """Design levels with a proved par, by filling the ? cells of TEMPLATE, a position or a level file."""
    brief, place = Brief(wanted_distance(given["distance"]), count, given["unique"]), _amounts(given["place"])
    if brief.distance is None and given["timeout"] is None:
        given["timeout"] = USUAL_SECONDS
    if html is not None:
        PAGE.check(html, name, template)
    with shared.opened(name) as puzzle:
        with shared.budgeted(given, as_json) as run:
            source = Path(template) if is_level_file(template) else puzzle._argument(template)
            request = Request.of(
                puzzle, source, shared.goal(puzzle, given["goal"]), shared.variant(puzzle, given)
            )
            generator = request.generator(
                place, brief, names_in(" ".join(given["needs"])), given["seed"], run
            )
        with shared.searching() as progress:
            WATCHER.set(None)  # there is no one depth to show
            for _ in generator.rounds():
                progress.show(lambda seconds: f"{seconds:.0f} s: {_progress_line(generator, brief)}")

        levels = request.levels(generator)
        for level in levels:
            if as_json:
                say_json({"position": str(level.position), "distance": level.distance})
            else:
                sys.stdout.writelines(map(text_line, level_lines(level.position, level.distance)))
        if html is not None and levels:
            sys.stdout.flush()
            request.write_report(html, levels, Run.within(given["threads"], given["memory"]))
    if len(levels) < count:
        complain(f"{generator.why_stopped}: {_progress_line(generator, brief)}")
    return SUCCESS if len(levels) == count else OUT_OF_BUDGET


def _amounts(texts: tuple[str, ...]) -> dict[str, str]:
    amounts: dict[str, str] = {}
    for text in texts:
        symbol, _, amount = text.rpartition("=")
        if not symbol:
            raise InputError(
                f"--place takes a symbol and a number, like '$=3' or '#=0..8', not {quoted(text)}"
            )
        if amounts.setdefault(symbol, amount) != amount:
            raise InputError(f"--place gives two numbers for {quoted(symbol)}")
    return amounts


def _progress_line(generator: Generator, brief: Brief) -> str:
    found = f"found {len(generator.designs):,} of {counted(brief.how_many, 'level')}"
    best = f"the longest par so far is {generator.longest:,}" if generator.longest else "none has a par yet"
    return f"{found} in {generator.tries:,} tries; {best}"
