"""Printing the result of a search for a solution."""

from __future__ import annotations

from .._api.results import Result
from .._model.notation.move_names import in_a_row
from .._view.wording import counted
from .output import (
    NO_SOLUTION,
    OUT_OF_BUDGET,
    SUCCESS,
    is_colourful,
    json_line,
    say,
    say_stats,
    stats_fields,
    stats_line,
    text_line,
)

EXIT_CODES = {
    "solved": SUCCESS,
    "unreachable": NO_SOLUTION,
    "beyond_limit": NO_SOLUTION,
    "out_of_budget": OUT_OF_BUDGET,
}


def result_text(result: Result, as_json: bool, with_stats: bool) -> str:
    stats = result.stats if with_stats else None
    if not as_json:
        line = f"{_headline(result)}: {in_a_row(result.moves)}" if result.moves else _headline(result)
        return text_line(line if result.title is None else f"{result.title}: {line}") + stats_line(stats)
    title = {} if result.title is None else {"title": result.title}
    if result:
        fields = {"status": "solved", "length": result.length, "cost": result.cost, "moves": result.moves}
        counts = {} if result.solutions is None else {"solutions": result.solutions}
        return json_line(
            {**title, **fields, "path": list(map(str, result.path)), **counts, **stats_fields(stats)}
        )
    bound = {} if result.lower_bound is None else {"lower_bound": result.lower_bound}
    return json_line(
        {
            **title,
            "status": result.status,
            "length": None,
            **bound,
            "reason": result.reason,
            **stats_fields(stats),
        }
    )


def _headline(result: Result) -> str:
    if result.status == "out_of_budget":
        return f"out_of_budget: {result.reason}; the lower bound proved is {result.lower_bound}"
    if not result:
        return f"{result.status}: {result.reason}"
    cost = f", cost {result.cost}" if result.cost != result.length else ""
    count = "" if result.solutions is None else f" ({counted(result.solutions, 'shortest solution')})"
    return f"solved in {counted(len(result.moves), 'move')}{cost}{count}"


def print_in_full(result: Result, with_stats: bool) -> None:
    if result and is_colourful():
        from .._view.terminal import print_steps

        print_steps(result.moves, result.path)
    say(_headline(result))
    if result.moves:
        say(in_a_row(result.moves))
    say_stats(result.stats if with_stats else None)
