"""fewest solve"""

from __future__ import annotations

import sys
from itertools import chain
from pathlib import Path
from typing import Any

import click

from .._api.answers import Attempt, worded
from .._api.arguments import pose
from .._api.results import Result
from .._api.solve import opened
from .._language.puzzle import Puzzle
from .._model.errors import InputError, cannot_write, quoted
from .._search.options import METHODS, Options
from .._search.strategy import Strategy
from . import shared
from .output import complain
from .results import EXIT_CODES, print_in_full, result_text


@click.command("solve", cls=shared.Command)
@shared.puzzle_argument
@shared.start_argument
@shared.goal_option
@shared.scramble_option
@click.option("--batch", metavar="FILE", help="Solve each line, START or START -> GOAL; - is standard input.")
@click.option("--levels", metavar="FILE", help="Solve each drawing of a pack, such as an .xsb or .sok file.")
@shared.limit_option
@click.option("--any", "takes_any", is_flag=True, help="Any shortest solution, not the first in move order.")
@click.option("--count", is_flag=True, help="Also count the shortest solutions.")
@click.option("--all", "every", is_flag=True, help="Print every shortest solution.")
@click.option("--slack", metavar="N", help="With --all: also those that cost up to N more, cheapest first.")
@shared.variant_options
@click.option("--method", default="auto", metavar="|".join(METHODS), help="The answer is the same with each.")
@click.option("--table", metavar="FILE", help="Answer from a table that `fewest table` saved.")
@shared.budget_options
@click.option("--timeout-each", type=float, metavar="SECONDS", help="The same for each line or level.")
@shared.disk_options
@click.option("--html", metavar="FILE", help="Write a page that replays the solution.")
@shared.stats_option
@shared.json_option
def command(
    name: str,
    start: str | None,
    goal: tuple[str, ...],
    with_stats: bool,
    as_json: bool,
    **given: Any,
) -> int:
    """Find a shortest solution."""
    options = Options(
        given["method"],
        given["max_moves"],
        given["work_dir"],
        given["cluster"],
        given["count"],
        given["every"],
        first=not given["takes_any"],
        slack=None if given["slack"] is None else _number(given["slack"], "--slack"),
    )
    _check_alone(given | {"START": start})
    if given["html"] is not None:
        shared.check_writable(given["html"], name, given["table"])
    with (
        shared.budgeted(given, as_json, length=None, lower_bound=0) as run,
        shared.opened(name) as puzzle,
        Strategy(options, run) as strategy,
    ):
        variant = shared.variant(puzzle, given)
        target, table = shared.goal(puzzle, goal), opened(given["table"], puzzle)
        if given["batch"] is not None or given["levels"] is not None:
            from .batches import Batch

            batch = Batch(puzzle, target, variant, table, strategy, as_json, with_stats)
            return (
                batch.solve_levels(given["levels"])
                if given["batch"] is None
                else batch.solve_lines(given["batch"])
            )

        question = pose(puzzle, shared.position(puzzle, start), target, variant, given["scramble"])
        with shared.searching() as progress:
            (outcome,) = strategy.solve_all([question], table)
            results = worded([Attempt(question, outcome)], strategy)
            first = last = next(results)
            for last in chain([first], results) if as_json or options.every else ():
                progress.erase()
                sys.stdout.writelines(result_text(last, as_json, with_stats))
        if not (as_json or options.every):
            print_in_full(first, with_stats)
        if given["html"] is not None:
            _write_page(given["html"], puzzle, first)
    return EXIT_CODES[last.status]


def _number(text: str, flag: str) -> float:
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise InputError(f"{flag} must be a number, not {quoted(text)}") from None


def _check_alone(given: dict[str, Any]) -> None:
    names = ("batch", "levels", "START", "scramble", "html", "work_dir")
    flags = [
        name if name == "START" else "--" + name.replace("_", "-")
        for name in names
        if given[name] is not None
    ]
    if len(flags) > 1 and flags[0] in ("--batch", "--levels"):
        raise InputError(f"{flags[0]} does not go with {flags[1]}")


def _write_page(path: str, puzzle: Puzzle, result: Result) -> None:
    from .._runtime.atomic import users_file
    from .._view.page import replay_page

    if not result:
        complain(f"there is no solution to replay, so {path} was not written")
        return
    page = replay_page(puzzle.name, result.moves, result.path, result.cost or 0)
    try:
        with users_file(Path(path)) as file:
            file.write(page.encode(errors="xmlcharrefreplace"))
    except OSError as error:
        raise cannot_write(path, error) from None
