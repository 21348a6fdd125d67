"""fewest solve"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .._api.answering import Answers, Wanted, answer, flattened
from .._api.posing import pose, variant_of
from .._api.solving import opened
from .._model.errors import InputError
from .._model.puzzle import Puzzle, Question, Variant
from .._model.result import Result
from .._search.budget import Budget
from .._search.options import METHODS, Options
from .._view.wording import counted
from . import shared
from .output import (
    BAD_INPUT,
    NO_SOLUTION,
    OUT_OF_BUDGET,
    SUCCESS,
    complain,
    is_colourful,
    say,
    say_json,
)

if TYPE_CHECKING:
    from .._api.table import Table

_EXIT = {
    "solved": SUCCESS,
    "unreachable": NO_SOLUTION,
    "beyond_limit": NO_SOLUTION,
    "out_of_budget": OUT_OF_BUDGET,
}
_WANTED: dict[tuple[bool, bool], Wanted] = {
    (False, False): "first",
    (False, True): "count",
    (True, False): "all",
    (True, True): "all and count",
}


@click.command("solve", cls=shared.Command)
@shared.puzzle_argument
@shared.start_argument
@shared.goal_option
@shared.scramble_option
@click.option("--batch", metavar="FILE", help="Solve each line, START or START -> GOAL; - is standard input.")
@shared.limit_option
@click.option("--count", is_flag=True, help="Also count the shortest solutions.")
@click.option("--all", "every", is_flag=True, help="Print every shortest solution.")
@shared.variant_options
@click.option("--method", default="auto", metavar="|".join(METHODS), help="The answer is the same with each.")
@click.option("--table", metavar="FILE", help="Answer from a table that `fewest table` saved.")
@shared.budget_options
@shared.disk_options
@click.option("--html", metavar="FILE", help="Write a page that replays the solution.")
@shared.json_option
def command(
    name: str, start: str | None, goal: str | None, batch: str | None, as_json: bool, **given: Any
) -> int:
    """Find a shortest solution."""
    options = Options(given["method"], given["max_moves"], given["work_dir"], given["cluster"])
    budget = Budget(given["threads"], given["memory"], given["timeout"])
    for option, value in {
        "START": start,
        **{f"--{k.replace('_', '-')}": given[k] for k in ("scramble", "html", "work_dir")},
    }.items():
        if batch is not None and value is not None:
            raise InputError(f"--batch does not go with {option}")
    if given["html"] is not None:
        shared.check_writable(given["html"], name, given["table"])
    with shared.opened(name) as puzzle:
        variant = variant_of(
            puzzle, given["metric"], given["moves"], shared.variant_keywords(puzzle, given)["avoid"]
        )
        target, table = shared.position(puzzle, goal), opened(given["table"], puzzle)

        def answered(questions: list[Question]) -> Answers:
            return answer(questions, options, budget, _WANTED[given["every"], given["count"]], table)

        if batch is not None:
            lines = _read_lines(puzzle, batch, target, variant, table)
            return _print_batch(
                lines, answered([line for line in lines if isinstance(line, Question)]), as_json
            )
        question = pose(puzzle, shared.position(puzzle, start), target, variant, given["scramble"])
        return _print_one(puzzle, answered([question]), as_json, given["every"], given["html"])


def _print_one(puzzle: Puzzle, answers: Answers, as_json: bool, every: bool, html: str | None) -> int:
    with shared.searching() as progress:
        results = flattened(answers)
        first = last = next(results)
        if as_json or every:
            progress.erase()
            _print_line(first, as_json)
        for last in results:
            progress.erase()
            _print_line(last, as_json)
    if not (as_json or every):
        _print_in_full(first)
    if html is not None and first:
        _write_page(html, puzzle, first)
    elif html is not None:
        complain(f"there is no solution to replay, so {html} was not written")
    return _EXIT[last.status]


def _read_lines(
    puzzle: Puzzle, path: str, goal: Any, variant: Variant, table: Table | None
) -> list[Question | InputError]:
    from .._formats.batch import read_batch

    lines: list[Question | InputError] = []
    for case in read_batch(shared.read_input(path)):
        try:
            target = goal if case.goal is None else shared.typed(puzzle, case.goal)
            question = pose(puzzle, shared.typed(puzzle, case.start), target, variant)
            if table is not None:
                from .._api.table_solving import check_fit

                check_fit(table, question)
            lines.append(question)
        except InputError as error:
            inside = error.line if error.file is None and error.line else 1  # a scramble spans several lines
            placed = InputError(
                str(error) if error.file else ": ".join(filter(None, [error.part, error.cause]))
            )
            placed.file, placed.line = "standard input" if path == "-" else path, case.line + inside - 1
            lines.append(placed)
    return lines


def _print_batch(lines: list[Question | InputError], answers: Answers, as_json: bool) -> int:
    code = SUCCESS
    with shared.searching() as progress:
        for line in lines:
            if isinstance(line, InputError):
                complain(str(line))
                if as_json:
                    say_json({"status": "invalid", "line": line.line, "error": line.cause})
                else:
                    say(f"invalid: line {line.line}: {line.cause}")
                code = BAD_INPUT
                continue
            for result in next(answers):
                progress.erase()
                _print_line(result, as_json)
                if result.status == "out_of_budget" and code == SUCCESS:
                    code = OUT_OF_BUDGET
    return code


def _print_line(result: Result, as_json: bool) -> None:
    if not as_json:
        say(" ".join([f"{_headline(result)}:", *result.moves]) if result.moves else _headline(result))
    elif result:
        fields = {"status": "solved", "length": result.length, "cost": result.cost, "moves": result.moves}
        counts = {} if result.solutions is None else {"solutions": result.solutions}
        say_json({**fields, "path": list(map(str, result.path)), **counts})
    else:
        bound = {} if result.lower_bound is None else {"lower_bound": result.lower_bound}
        say_json({"status": result.status, "length": None, **bound, "reason": result.reason})


def _headline(result: Result) -> str:
    if result.status == "out_of_budget":
        return f"out_of_budget: {result.reason}; the lower bound proved is {result.lower_bound}"
    if not result:
        return f"{result.status}: {result.reason}"
    cost = f", cost {result.cost}" if result.cost != result.length else ""
    count = "" if result.solutions is None else f" ({counted(result.solutions, 'shortest solution')})"
    return f"solved in {counted(len(result.moves), 'move')}{cost}{count}"


def _print_in_full(result: Result) -> None:
    if result and is_colourful():
        from .._view.terminal import print_steps

        print_steps(result.moves, result.path)
    say(_headline(result))
    if result.moves:
        say(" ".join(result.moves))


def _write_page(path: str, puzzle: Puzzle, result: Result) -> None:
    from .._storage.container import atomically
    from .._view.page import replay_page

    page = replay_page(puzzle.name, result.moves, result.path, result.cost or 0)
    try:
        with atomically(Path(path)) as file:
            file.write(page.encode(errors="xmlcharrefreplace"))
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", file=path) from None
