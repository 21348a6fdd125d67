"""Printing the result of a search for a solution."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any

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
_LONG_PATH = 100  # moves
_MOST_DRAWN = 200_000  # characters, in the text of all positions


def result_text(result: Result, as_json: bool, with_stats: bool) -> Iterable[str]:
    """In pieces. Those of a long path are made as they are written, and only once."""
    stats = result.stats if with_stats else None
    if not as_json:
        line = f"{_headline(result)}: {in_a_row(result.moves)}" if result.moves else _headline(result)
        return [text_line(line if result.title is None else f"{result.title}: {line}") + stats_line(stats)]
    title = {} if result.title is None else {"title": result.title}
    if result:
        fields = {
            **title,
            "status": "solved",
            "length": result.length,
            "cost": result.cost,
            "moves": result.moves,
        }
        rest = ({} if result.solutions is None else {"solutions": result.solutions}) | stats_fields(stats)
        path = map(str, result._positions())
        if len(result.moves) < _LONG_PATH:
            return [json_line({**fields, "path": list(path), **rest})]
        return _in_pieces(fields, path, rest)
    bound = {} if result.lower_bound is None else {"lower_bound": result.lower_bound}
    fields = {**title, "status": result.status, "length": None, **bound, "reason": result.reason}
    return [json_line(fields | stats_fields(stats))]


def _in_pieces(fields: dict[str, Any], path: Iterator[str], rest: dict[str, Any]) -> Iterator[str]:
    before, _, after = json_line({**fields, "path": [], **rest}).partition(', "path": []')
    yield f'{before}, "path": [{json.dumps(next(path))}'
    yield from (f", {json.dumps(position)}" for position in path)
    yield f"]{after}"


def _headline(result: Result) -> str:
    if result.status == "out_of_budget":
        return f"out_of_budget: {result.reason}; the lower bound proved is {result.lower_bound}"
    if not result:
        return f"{result.status}: {result.reason}"
    cost = f", cost {result.cost}" if result.cost != result.length else ""
    count = "" if result.solutions is None else f" ({counted(result.solutions, 'shortest solution')})"
    return f"solved in {counted(len(result.moves), 'move')}{cost}{count}"


def _is_worth_drawing(result: Result) -> bool:
    return len(result.moves) * len(str(next(iter(result._positions())))) <= _MOST_DRAWN


def print_in_full(result: Result, with_stats: bool) -> None:
    if result and is_colourful() and _is_worth_drawing(result):
        from .._view.terminal import print_story

        print_story(result._story())
    say(_headline(result))
    if result.moves:
        say(in_a_row(result.moves))
    say_stats(result.stats if with_stats else None)
