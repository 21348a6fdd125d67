"""`solve --batch`: a bad line gets its own answer, and spoils no other."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._api.answering import Answers
from .._api.posing import pose
from .._model.errors import InputError
from .._model.puzzle import Puzzle, Question, Variant
from . import shared
from .output import BAD_INPUT, OUT_OF_BUDGET, SUCCESS, complain, say, say_json
from .results import print_line

if TYPE_CHECKING:
    from .._api.table import Table


def read_lines(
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


def print_batch(lines: list[Question | InputError], answers: Answers, as_json: bool) -> int:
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
                print_line(result, as_json)
                if result.status == "out_of_budget" and code == SUCCESS:
                    code = OUT_OF_BUDGET
    return code
