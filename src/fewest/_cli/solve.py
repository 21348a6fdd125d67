"""fewest solve"""

from __future__ import annotations

import sys
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from .._api.answers import Attempt, worded
from .._api.arguments import pose, terms_of
from .._api.plans import check_plan_file, write_plan
from .._api.results import Result
from .._api.solve import opened, write_replay
from .._frontends.puzzle import Puzzle
from .._model.errors import InputError, OutOfBudgetError, quoted
from .._model.question import Question
from .._planner.planner import Planner
from .._runtime.outputs import PAGE
from .._search.options import METHODS, Options
from .._view.terms import Terms
from . import shared
from .output import OUT_OF_BUDGET, SUCCESS, complain
from .results import EXIT_CODES, print_in_full, result_text

if TYPE_CHECKING:
    from .._planner.tables import DistanceTable

_APART = {
    "batch": ("levels", "level", "START", "scramble", "html", "plan", "work_dir"),
    "levels": ("START", "scramble"),
}


@click.command("solve", cls=shared.Command)
@shared.puzzle_argument
@shared.start_argument
@shared.goal_option
@shared.scramble_option
@click.option("--batch", metavar="FILE", help="Solve each line, START or START -> GOAL; - is standard input.")
@click.option("--levels", metavar="FILE", help="Solve each drawing of a pack, such as an .xsb or .sok file.")
@shared.level_option
@shared.limit_option
@click.option("--max-cost", metavar="N", help="Look only for solutions that cost at most N.")
@click.option("--any", "takes_any", is_flag=True, help="Any shortest solution, not the first in move order.")
@click.option("--count", is_flag=True, help="Also count the shortest solutions.")
@click.option("--all", "every", is_flag=True, help="Print every shortest solution.")
@click.option("--slack", metavar="N", help="With --all: also those that cost up to N more, cheapest first.")
@shared.variant_options
@click.option("--method", default="auto", metavar="|".join(METHODS), help="The answer is the same with each.")
@click.option("--table", metavar="FILE", help="Answer from a table that `fewest table` saved.")
@shared.budget_options
@shared.timeout_each_option
@shared.disk_options
@click.option(
    "--html", metavar="FILE", help="Write a page that replays the solution, or reports on the pack."
)
@click.option("--plan", metavar="FILE", help="For a planning task: write the plan as the competitions do.")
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
        slack=_number(given["slack"], "--slack"),
        max_cost=_number(given["max_cost"], "--max-cost"),
    )
    _check_alone(given | {"START": start})
    page, report = given["html"], None
    if page is not None:
        PAGE.check(page, name, start, given["table"], given["levels"])
    with (
        shared.budgeted(given, as_json, length=None, lower_bound=0) as run,
        shared.opened(name) as puzzle,
        Planner(options, run) as planner,
    ):
        if given["plan"] is not None:
            check_plan_file(given["plan"], puzzle, name, start)
        variant = shared.variant(puzzle, given)
        target, table = shared.goal(puzzle, goal), opened(given["table"], puzzle)
        has_pack = given["levels"] is not None or (puzzle._own_levels and start is None)
        if given["batch"] is None and (given["level"] is not None or not has_pack):
            question = pose(puzzle, shared.start(puzzle, start, given), target, variant, given["scramble"])
            first, code = _solve_one(question, table, planner, as_json, with_stats)
            if given["plan"] is not None and first:
                write_plan(given["plan"], first)
            elif given["plan"] is not None:
                complain(f"there is no plan, so {given['plan']} was not written")
            if page is None:
                return code
            return _write_page(page, puzzle, first, terms_of(target, variant, options)) or code

        from .batches import BatchCommand

        batch = BatchCommand(puzzle, target, variant, table, planner, as_json, with_stats)
        if given["batch"] is not None:
            return batch.solve_lines(given["batch"])
        if given["work_dir"] is not None:
            raise InputError("--work-dir takes one level; choose it with --level")
        if page is not None:
            from .._api.report import Report

            report = Report(puzzle, target, variant, options, run)
        code = batch.solve_levels(given["levels"], name, report)
    if report is not None:  # even if the budget has run out
        report.write(page)
    return code


def _solve_one(
    question: Question, table: DistanceTable | None, planner: Planner, as_json: bool, with_stats: bool
) -> tuple[Result, int]:
    """Prints each result. Gives the first, and the exit code."""
    is_by_lines = as_json or planner.options.every
    with shared.searching() as progress:
        (outcome,) = planner.solve_all([question], table)
        results = worded([Attempt(question, outcome)], planner)
        first = last = next(results)
        for last in chain([first], results) if is_by_lines else ():
            progress.erase()
            sys.stdout.writelines(result_text(last, as_json, with_stats))
    if not is_by_lines:
        print_in_full(first, with_stats)
    return first, EXIT_CODES[last.status]


def _number(text: str | None, flag: str) -> float | None:
    if text is None:
        return None
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise InputError(f"{flag} must be a number, not {quoted(text)}") from None


def _check_alone(given: dict[str, Any]) -> None:
    for name, others in _APART.items():
        for other in others if given[name] is not None else ():
            if given[other] is not None:
                flag = other if other == "START" else "--" + other.replace("_", "-")
                raise InputError(f"--{name} does not go with {flag}")


def _write_page(path: str, puzzle: Puzzle, result: Result, terms: Terms) -> int:
    """The answer is printed already, so a budget that ends here adds no other."""
    try:
        if result:
            write_replay(path, puzzle.name, result, terms)
        else:
            complain(f"there is no solution to replay, so {path} was not written")
    except OutOfBudgetError as error:
        complain(f"{error}, so {path} was not written")
        return OUT_OF_BUDGET
    return SUCCESS
