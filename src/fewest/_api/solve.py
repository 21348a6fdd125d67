"""solve, solve_many and solutions."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from .._language.puzzle import Puzzle
from .._model.costs import Cost
from .._model.errors import InputError, OutOfBudgetError, located
from .._model.notation.text import read_text
from .._model.question import OMITTED, Question
from .._model.user_errors import keeps_user_errors
from .._runtime.run import Run
from .._runtime.watchdog import OverrunError, watched
from .._search.options import Options
from .._search.strategy import Strategy
from .answers import Attempt, invalid, unanswered, worded
from .arguments import Avoid, Moves, ends_of, pose, pose_each, variant_of
from .files import FileName, check_writable, write_replay
from .levels import Start, as_start, starts_in
from .results import Result

if TYPE_CHECKING:
    from .._search.tables import DistanceTable
    from .distance_table import Table


@keeps_user_errors
def solve(
    puzzle: Puzzle,
    start: Any = OMITTED,
    goal: Any = OMITTED,
    *,
    scramble: Moves | None = None,
    max_moves: int | None = None,
    max_cost: Cost | None = None,
    count: bool = False,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Avoid = (),
    without: Moves = (),
    method: str = "auto",
    table: Table | FileName | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
    work_dir: FileName | None = None,
    cluster: str | None = None,
    first: bool = True,
    html: FileName | None = None,
) -> Result:
    """The `first` shortest solution in move order, or else any. With `count`, also how many there are.

    If there is one, `html` is written: a page that replays it.
    """
    if html is not None:
        check_writable(html, start, table)
    start, goal = ends_of(puzzle, start, goal, scramble)
    variant = variant_of(puzzle, metric, moves, avoid, without)
    options = Options(method, max_moves, work_dir, cluster, count, first=first, max_cost=max_cost)
    run = Run.within(threads, memory, timeout)
    try:
        with watched(run.budget, only_if_given=True):
            questions = pose_each(puzzle, start, goal, variant, scramble)
            (result,) = _from_the_best(questions, options, run, opened(table, puzzle))
    except OverrunError as error:
        return unanswered(str(error))
    if result and html is not None:
        write_replay(html, puzzle.name, result)
    return result


@keeps_user_errors
def solve_many(
    puzzle: Puzzle,
    starts: Iterable[Any] = (),
    goal: Any = OMITTED,
    *,
    levels: FileName | None = None,
    max_moves: int | None = None,
    max_cost: Cost | None = None,
    count: bool = False,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Avoid = (),
    without: Moves = (),
    method: str = "auto",
    table: Table | FileName | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
    timeout_each: float | None = None,
    first: bool = True,
    html: FileName | None = None,
) -> list[Result]:
    """A result for each start, or each level of a pack, in order. They share their tables and one budget.

    `html` is written as a report on the pack.
    """
    if isinstance(starts, str):
        raise InputError("solve_many takes a list of starts; solve takes one")
    _, goal = ends_of(puzzle, OMITTED, goal)
    variant = variant_of(puzzle, metric, moves, avoid, without)
    options = Options(method, max_moves, count=count, first=first, max_cost=max_cost)
    run, entries = Run.within(threads, memory, timeout, timeout_each), list(starts)
    if levels is not None and entries:
        raise InputError("give starts or levels, not both")
    if html is not None and levels is None:
        raise InputError("--html reports on a pack; give one with --levels")
    if html is not None:
        check_writable(html, levels, table)
    posed, pack = partial(pose, puzzle, goal=goal, variant=variant), _pack(puzzle, levels)
    titles: list[str | None] = [each.title for each in pack] or [None] * len(entries)
    results: list[Result] = []
    try:
        with watched(run.budget, only_if_given=True), Strategy(options, run) as strategy:
            lines = [_level(each, posed, levels) for each in pack]
            for number, entry in enumerate(entries, 1):
                start, _ = ends_of(puzzle, entry, OMITTED)
                with located(file=f"start {number}"):
                    lines.append(posed(as_start(puzzle, start)))
            questions = [line for line in lines if isinstance(line, Question)]
            outcomes = strategy.solve_all(questions, opened(table, puzzle))
            for line, title in zip(lines, titles, strict=True):
                if isinstance(line, Result):
                    results.append(line)
                else:
                    results += worded([Attempt(line, next(outcomes))], strategy, title)
    except OverrunError as error:
        results += [unanswered(str(error), title) for title in titles[len(results) :]]
    if html is not None:
        from .report import Report

        report = Report(puzzle, goal, variant, options, run)
        report.add(results)
        with watched(run.budget, only_if_given=True):
            report.examine()
        report.write(html)
    return results


def _pack(puzzle: Puzzle, path: FileName | None) -> list[Start]:
    if path is None:
        return []
    with located(file=os.fspath(path)):
        return starts_in(puzzle, read_text(path))


def _level(start: Start, posed: Callable[[Any], Question], path: FileName | None) -> Question | Result:
    """A bad level gets a result of its own, and spoils no other."""
    with located(file=str(path), line=start.line):
        if isinstance(found := start.posed(posed), Question):
            return found
    return invalid(start.title, start.line, found.cause)


@keeps_user_errors
def solutions(
    puzzle: Puzzle,
    start: Any = OMITTED,
    goal: Any = OMITTED,
    *,
    scramble: Moves | None = None,
    max_moves: int | None = None,
    max_cost: Cost | None = None,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Avoid = (),
    without: Moves = (),
    method: str = "auto",
    table: Table | FileName | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
    slack: Cost | None = None,
) -> Iterator[Result]:
    """Every shortest solution, lazily and in move order. Raises FewestError if the budget runs out.

    With `slack`, every one that visits no position twice and costs at most so much more, cheapest first.
    """
    start, goal = ends_of(puzzle, start, goal, scramble)
    variant = variant_of(puzzle, metric, moves, avoid, without)
    questions = pose_each(puzzle, start, goal, variant, scramble)
    options = Options(method, max_moves, every=True, slack=slack, max_cost=max_cost)
    run = Run.within(threads, memory, timeout)
    return _only_solved(_from_the_best(questions, options, run, opened(table, puzzle)))


def _only_solved(found: Iterator[Result]) -> Iterator[Result]:
    for result in found:
        if result.status == "out_of_budget":
            raise OutOfBudgetError(result.reason)
        if result:
            yield result


def _from_the_best(
    questions: list[Question], options: Options, run: Run, table: DistanceTable | None
) -> Iterator[Result]:
    with Strategy(options, run) as strategy:
        yield from worded(list(map(Attempt, questions, strategy.solve_any(questions, table))), strategy)


def opened(table: Table | FileName | None, puzzle: Puzzle) -> DistanceTable | None:
    if isinstance(table, str | os.PathLike):
        from .distance_table import Table

        table = Table.open(table, puzzle)
    return None if table is None else table._table
