"""`solve --batch` and `solve --levels`: a bad line or level gets its own answer, and spoils no other."""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from .._api.answers import Attempt, invalid, unanswered, worded
from .._api.arguments import pose
from .._api.levels import is_level_file, pack_of
from .._api.results import Result
from .._api.small_levels import SKIPPED, LevelsAsData
from .._frontends.batch import Case, read_batch
from .._frontends.puzzle import Puzzle, Start, Variant
from .._model.errors import InputError, OutOfBudgetError, located
from .._model.notation.drawing import WALL
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._planner.levels import SmallLevels
from .._planner.planner import Planner
from .._runtime import thresholds
from .._view.progress import ProgressLine
from . import shared
from .output import BAD_INPUT, OUT_OF_BUDGET, SUCCESS, complain, json_line, text_line
from .results import result_text

if TYPE_CHECKING:
    from .._api.report import Report
    from .._planner.tables import DistanceTable

_LINES_AT_ONCE = 4096  # printed
_BYTES_PER_LINE = 8_000  # while it is solved
_TALLEST_DRAWING = 128


class Invalid(NamedTuple):
    file: str
    line: int
    cause: str
    title: str | None = None

    @classmethod
    def of(cls, error: InputError, path: str, line: int, title: str | None = None) -> Invalid:
        inside = error.line if error.file is None and error.line else 1  # a scramble spans several lines
        cause = error.with_flags if error.file else ": ".join(filter(None, [error.part, error.cause]))
        return cls(_name_of(path), line + inside - 1, cause, title)


Answer = Result | Invalid
Line = Question | Answer


@dataclass
class BatchCommand:
    puzzle: Puzzle
    goal: Any
    variant: Variant
    table: DistanceTable | None
    planner: Planner
    as_json: bool
    with_stats: bool

    def solve_lines(self, path: str) -> int:
        if is_level_file(path):
            raise InputError("--batch takes one position a line; give a pack with --levels", file=path)
        code, budget = SUCCESS, self.planner.run.budget
        with closing(self._parts(path)) as parts, shared.searching() as progress:
            for number, cases in enumerate(parts):
                if number and (reason := budget.why_over()):
                    complain(f"{reason}; from line {cases[0].line} on, {_name_of(path)} has no answers")
                    return code or OUT_OF_BUDGET
                lines = self._lines(path, cases)
                if not number and self.puzzle._has_levels:
                    with located(file=_name_of(path)):
                        _refuse_rows(cases, lines)
                code = self._print(self._answers(lines, [None] * len(lines)), progress, code)
                sys.stdout.flush()
        return code

    def solve_levels(self, pack: str | None, puzzle_file: str, report: Report | None) -> int:
        """With no pack, the puzzle's own."""
        path = pack or puzzle_file
        with located(file=_name_of(path)):
            starts = pack_of(self.puzzle, pack and _name_of(pack), None, pack and shared.read_input(pack))
        with shared.searching() as progress:
            runs = self._answers_to_levels(path, starts)
            code = self._print(runs if report is None else _reported(runs, report), progress, SUCCESS)
            if report is not None and not report.examine():
                progress.erase()
                complain("the budget ran out before some of the report's figures; it says which")
        return code

    def _answers_to_levels(self, path: str, starts: list[Start]) -> Iterator[Sequence[Answer]]:
        """Small ones go out at once. A larger one is posed with those after it, to share its tables."""
        small = self._as_data.answers([start.position for start in starts], [start.title for start in starts])
        waiting = zip(starts, small, strict=True)
        for start, answer in waiting:
            if answer is not None:
                yield [answer]
                continue
            part = [(start, answer), *islice(waiting, self._lines_at_once())]
            lines = [self._level(path, each) if known is None else known for each, known in part]
            yield from self._answers(lines, [each.title for each, _ in part])

    @cached_property
    def _as_data(self) -> LevelsAsData:
        search = SmallLevels(self.planner.options, self.planner.run) if self.table is None else None
        return LevelsAsData(self.puzzle, self.goal, self.variant, search)

    def _parts(self, path: str) -> Generator[list[Case]]:
        with shared.input_file(path) as file, located(file=_name_of(path)):
            yield from read_batch(file, self._lines_at_once)

    def _lines_at_once(self) -> int:
        budget = self.planner.run.budget
        is_roomy = budget.has_room(
            thresholds.MOST_LINES * _BYTES_PER_LINE
        )  # quicker to ask than the room itself
        return thresholds.MOST_LINES if is_roomy else budget.room() // _BYTES_PER_LINE

    def _lines(self, path: str, cases: list[Case]) -> list[Line]:
        known: dict[int, Result] = {}
        self.planner.run.budget.begin_question()
        if self.table is None and not self.puzzle._has_levels:
            with suppress(OutOfBudgetError, MemoryError):  # each line will then report it
                known = self._answered_as_pairs(cases, self._line(path, cases[0]))
        if not known and self.puzzle._has_drawings:
            starts = [SKIPPED if case.refusal or case.goal or case.metric else case.start for case in cases]
            small = enumerate(self._as_data.answers(starts, [None] * len(starts)))
            known = {index: answer for index, answer in small if answer is not None}
        return [
            known[index] if index in known else self._line(path, case) for index, case in enumerate(cases)
        ]

    def _line(self, path: str, case: Case) -> Line:
        with located(file=_name_of(path), line=case.line):  # for a warning
            try:
                if case.refusal:
                    raise InputError(case.refusal)
                goal = self.goal if case.goal is None else self.puzzle._typed(case.goal)
                return self._posed(self.puzzle._typed(case.start), goal, case.metric)
            except InputError as error:
                return Invalid.of(error, path, case.line)
            except OutOfBudgetError as error:
                return unanswered(str(error))

    def _level(self, path: str, start: Start) -> Line:
        try:
            with located(file=_name_of(path), line=start.line):
                posed = start.posed(partial(self._posed, goal=self.goal))
        except OutOfBudgetError as error:
            return unanswered(str(error), start.title)
        return posed if isinstance(posed, Question) else Invalid.of(posed, path, start.line, start.title)

    def _posed(self, start: Any, goal: Any, metric: str | None = None) -> Question:
        self.planner.run.budget.check_between_questions()
        question = pose(self.puzzle, start, goal, self.variant.with_usual_metric(metric))
        if self.table is not None:
            self.table.check_fit(question)
        return question

    def _answered_as_pairs(self, cases: list[Case], first: Line) -> dict[int, Result]:
        if not isinstance(first, RuleQuestion):
            return {}
        if not self.planner.bulk.takes_as_pairs(first, len(cases), len({case.goal for case in cases})):
            return {}
        from .._api.pair_lines import answer_pairs

        pairs = [("" if case.refusal else case.start, case.goal or "") for case in cases]
        return answer_pairs(first, pairs, self.planner, to_print=True, with_stats=self.with_stats)

    def _answers(self, lines: list[Line], titles: Sequence[str | None]) -> Iterator[Sequence[Answer]]:
        """In order, in runs: whatever is known by the time that a search must begin."""
        planner = self.planner
        outcomes = planner.solve_all([line for line in lines if not isinstance(line, Answer)], self.table)
        run: list[Answer] = []
        for line, title in zip(lines, titles, strict=True):
            if isinstance(line, Answer):
                run.append(line)
            if run and (len(run) == _LINES_AT_ONCE or not isinstance(line, Answer)):
                yield run
                run = []
            if not isinstance(line, Answer):
                yield from ([result] for result in worded([Attempt(line, next(outcomes))], planner, title))
        yield run

    def _print(self, runs: Iterator[Sequence[Answer]], progress: ProgressLine, code: int) -> int:
        for run in runs:
            progress.erase()
            # Lines that have no solution may share one result, which is then worded once.
            distinct = {id(answer): answer for answer in run}
            texts = {key: self._text(answer) for key, answer in distinct.items()}
            for answer in distinct.values():
                if isinstance(answer, Invalid):
                    level = "" if answer.title is None else f"level {answer.title}: "
                    complain(f"{answer.file}, line {answer.line}: {level}{answer.cause}")
                    code = BAD_INPUT
                elif answer.status == "out_of_budget" and code == SUCCESS:
                    code = OUT_OF_BUDGET
            sys.stdout.writelines(chain.from_iterable(texts[id(answer)] for answer in run))
            if run and run[-1].title is not None:  # a pack may take minutes
                sys.stdout.flush()
        return code

    def _text(self, answer: Answer) -> Iterable[str]:
        if isinstance(answer, Result):
            return result_text(answer, self.as_json, self.with_stats)
        if self.as_json:
            title = {} if answer.title is None else {"title": answer.title}
            return [json_line({**title, "status": "invalid", "line": answer.line, "error": answer.cause})]
        line = f"invalid: line {answer.line}: {answer.cause}"
        return [text_line(line if answer.title is None else f"{answer.title}: {line}")]


def _reported(runs: Iterator[Sequence[Answer]], report: Report) -> Iterator[Sequence[Answer]]:
    for run in runs:
        report.add(
            each if isinstance(each, Result) else invalid(each.title, each.line, each.cause) for each in run
        )
        yield run


def _refuse_rows(cases: list[Case], lines: list[Line]) -> None:
    """The rows of one drawing read as boards of one row each. A row of bare wall is surely no level."""
    top = list(zip(cases[:_TALLEST_DRAWING], lines, strict=False))
    rows = [case for case, line in top if "/" not in case.start and _is_one_row(line)]
    walls = [case for case, _ in top if set(case.start) == {WALL}]
    doubt = "--batch takes a whole board from each line; if these are the rows of a drawing, use --levels"
    if walls and (rows or len(walls) > 1):
        raise InputError(doubt, line=walls[0].line)
    if any(b.line == a.line + 1 and len(a.start) == len(b.start) and not a.goal for a, b in pairwise(rows)):
        raise InputError(f"{doubt}, and if not, put a blank line after each", line=rows[0].line)


def _is_one_row(line: Line) -> bool:
    question = line._question if isinstance(line, Result) else line
    board = question.spelling.board if isinstance(question, RuleQuestion) else None
    return board is not None and board.columns == board.sites


def _name_of(path: str) -> str:
    return "standard input" if path == "-" else path
