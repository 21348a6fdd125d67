"""solve, solve_many and solutions."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from .._frontends.puzzle import Puzzle, Start, Variant
from .._model.checkpoints import with_checks
from .._model.costs import Cost
from .._model.errors import InputError, OutOfBudgetError, located
from .._model.question import OMITTED, Question
from .._model.type_hints import StateT
from .._model.user_errors import keeps_user_errors
from .._planner.levels import SmallLevels
from .._planner.planner import Planner
from .._runtime.budget import OverrunError
from .._runtime.outputs import PAGE, FileName
from .._runtime.run import Run
from .._search.options import Options
from .._view.terms import Terms
from .answers import Attempt, invalid, unanswered, worded
from .arguments import Avoid, Moves, ends_of, pose, pose_each, terms_of, variant_of
from .levels import as_start, pack_of, start_of
from .plans import check_plan_file, write_plan
from .results import Result
from .small_levels import LevelsAsData

if TYPE_CHECKING:
    from .._planner.tables import DistanceTable
    from .distance_table import Table


@keeps_user_errors
def solve(
    puzzle: Puzzle[StateT],
    start: Any = OMITTED,
    goal: Any = OMITTED,
    *,
    scramble: Moves | None = None,
    levels: FileName | None = None,
    level: int | None = None,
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
    plan: FileName | None = None,
) -> Result[StateT]:
    """Find a shortest solution: of those that cost least, the first in move order.

    Args:
        puzzle: From `load`, `loads`, `from_function` or a `Builder`.
        start: A position, or `any_of` several. By default the puzzle's own.
        goal: A position, `any_of` several, a condition or a predicate. By default the puzzle's own.
        scramble: In place of a start, the moves that make it from the goal.
        levels: The path of a pack, to take the level from.
        level: In place of a start, the number of a level of that pack, or of a PuzzleScript game.
        max_moves: Look no farther than so many moves. Every move must cost 1.
        max_cost: Look only for solutions that cost at most this.
        count: Also count the shortest solutions.
        metric: What counts as one move; "moves" makes every cost 1.
        moves: The names of the only moves to use, for a rule puzzle.
        avoid: Positions never to touch. For a function's puzzle, also predicates, alone or in the list.
        without: The names of moves not to use, for a rule puzzle.
        method: "auto", "bidirectional", "table" or "heuristic". The answer is the same with each.
        table: A `Table` to answer from, or the path of a saved one.
        threads: How many to use. By default one for each core.
        memory: The most to use, in bytes or like "2G". By default most of what is free.
        timeout: The seconds that the whole call may take.
        work_dir: A folder to keep a rule puzzle's layers in, and to resume from.
        cluster: The address of a Dask scheduler, or "local". It needs `work_dir`.
        first: If false, any shortest solution will do, which may be quicker.
        html: A file to write a page to, which replays the solution if there is one.
        plan: For a planning task, a file to write the plan to, if there is one.

    Returns:
        A `Result`, true only when solved. A limit or a budget that ends the search is in its `status`.

    Raises:
        FewestError: The input is bad.

    Example:
        >>> roads = fewest.from_function({"a": {"b": 5, "c": 1}, "c": {"b": 1}})
        >>> result = fewest.solve(roads, "a", "b")
        >>> result.cost, result.path
        (2, ['a', 'c', 'b'])
        >>> fewest.solve(roads, "a", "b", max_cost=1).status
        'beyond_limit'
    """
    if html is not None:
        PAGE.check(html, start, table, levels)
    start, goal = ends_of(puzzle, start, goal, scramble)
    if plan is not None:
        check_plan_file(plan, puzzle, start)
    start = start_of(puzzle, start, levels, level)
    variant = variant_of(puzzle, metric, moves, avoid, without)
    options = Options(method, max_moves, work_dir, cluster, count, first=first, max_cost=max_cost)
    run = Run.within(threads, memory, timeout)
    try:
        with run.budget.in_force():
            small = SmallLevels(options, run) if table is None and scramble is None else None
            result = LevelsAsData(puzzle, goal, variant, small).answer(start)
            if result is None:
                questions = pose_each(puzzle, start, goal, variant, scramble)
                (result,) = _from_the_best(questions, options, run, opened(table, puzzle))
    except OverrunError as error:
        return unanswered(str(error))
    if result and plan is not None:
        write_plan(plan, result)
    if result and html is not None:
        write_replay(html, puzzle.name, result, terms_of(goal, variant, options))
    return result


@keeps_user_errors
def solve_many(
    puzzle: Puzzle[StateT],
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
) -> list[Result[StateT]]:
    """Solve from each of many starts, or each level of a pack. They share their tables and one budget.

    Args:
        puzzle: From `load`, `loads`, `from_function` or a `Builder`.
        starts: The positions to solve from.
        goal: A position, `any_of` several, a condition or a predicate. By default the puzzle's own.
        levels: In place of the starts, the path of a pack. With neither, a PuzzleScript game's own levels.
        max_moves: Look no farther than so many moves. Every move must cost 1.
        max_cost: Look only for solutions that cost at most this.
        count: Also count the shortest solutions.
        metric: What counts as one move; "moves" makes every cost 1.
        moves: The names of the only moves to use, for a rule puzzle.
        avoid: Positions never to touch. For a function's puzzle, also predicates, alone or in the list.
        without: The names of moves not to use, for a rule puzzle.
        method: "auto", "bidirectional", "table" or "heuristic". The answer is the same with each.
        table: A `Table` to answer from, or the path of a saved one.
        threads: How many to use. By default one for each core.
        memory: The most to use, in bytes or like "2G". By default most of what is free.
        timeout: The seconds that the whole call may take.
        timeout_each: The seconds that each question may take.
        first: If false, any shortest solution will do, which may be quicker.
        html: A file to write a report on the pack to.

    Returns:
        A `Result` for each, in order. A level that cannot be read gets the status `invalid`.

    Raises:
        FewestError: The input is bad.

    Example:
        >>> [each.length for each in fewest.solve_many(fewest.load("pancake:3"), ["2 1 3", "1 3 2"])]
        [1, 3]
    """
    if isinstance(starts, str):
        raise InputError("solve_many takes a list of starts; solve takes one")
    _, goal = ends_of(puzzle, OMITTED, goal)
    variant = variant_of(puzzle, metric, moves, avoid, without)
    options = Options(method, max_moves, count=count, first=first, max_cost=max_cost)
    run, entries = Run.within(threads, memory, timeout, timeout_each), list(starts)
    if levels is not None and entries:
        raise InputError("give starts or levels, not both")
    if html is not None and levels is None and (entries or not puzzle._own_levels):
        raise InputError("--html reports on a pack; give one with --levels")
    if html is not None:
        PAGE.check(html, levels, table)
    bare = [Start(0, "", ends_of(puzzle, each, OMITTED)[0]) for each in entries]
    pack = bare or pack_of(puzzle, levels, None)
    results = solved_levels(puzzle, pack, goal, variant, options, run, table, levels)
    if html is not None:
        from .report import Report

        report = Report(puzzle, goal, variant, options, run)
        report.add(results)
        with run.budget.in_force():
            report.examine()
        report.write(html)
    return results


def solved_levels(
    puzzle: Puzzle,
    pack: Sequence[Start],
    goal: Any,
    variant: Variant,
    options: Options,
    run: Run,
    table: Table | FileName | None = None,
    path: FileName | None = None,
) -> list[Result]:
    """One with no line is a bare start, whose mistake is raised."""
    posed, titles = partial(pose, puzzle, goal=goal, variant=variant), [each.title or None for each in pack]
    results: list[Result] = []
    try:
        with run.budget.in_force(), Planner(options, run) as planner:
            search = SmallLevels(options, run) if table is None else None
            as_data = LevelsAsData(puzzle, goal, variant, search)
            answers = as_data.answers([each.position for each in pack], titles)
            lines: list[Question | Result] = []
            for index, small in with_checks(enumerate(answers)):
                if small is not None:
                    lines.append(small)
                elif pack[index].line:
                    lines.append(_level(pack[index], posed, path))
                else:
                    with located(file=f"start {index + 1}"):
                        lines.append(posed(as_start(puzzle, pack[index].position)))
            questions = [line for line in lines if isinstance(line, Question)]
            outcomes = planner.solve_all(questions, opened(table, puzzle))
            for line, title in zip(lines, titles, strict=True):
                if isinstance(line, Result):
                    results.append(line)
                else:
                    results += worded([Attempt(line, next(outcomes))], planner, title)
    except OverrunError as error:
        results += [unanswered(str(error), title) for title in titles[len(results) :]]
    return results


def write_replay(path: FileName, title: str, result: Result, terms: Terms) -> None:
    from .._view.page import replay_page

    PAGE.write_text(path, [replay_page(title, result._story(), result.cost, terms)])


def _level(start: Start, posed: Callable[[Any], Question], path: FileName | None) -> Question | Result:
    """A bad level gets a result of its own, and spoils no other."""
    with located(file=None if path is None else os.fspath(path), line=start.line):
        if isinstance(found := start.posed(posed), Question):
            return found
    return invalid(start.title, start.line, found.cause)


@keeps_user_errors
def solutions(
    puzzle: Puzzle[StateT],
    start: Any = OMITTED,
    goal: Any = OMITTED,
    *,
    scramble: Moves | None = None,
    levels: FileName | None = None,
    level: int | None = None,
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
) -> Iterator[Result[StateT]]:
    """List every shortest solution, lazily and in move order.

    Args:
        puzzle: From `load`, `loads`, `from_function` or a `Builder`.
        start: A position, or `any_of` several. By default the puzzle's own.
        goal: A position, `any_of` several, a condition or a predicate. By default the puzzle's own.
        scramble: In place of a start, the moves that make it from the goal.
        levels: The path of a pack, to take the level from.
        level: In place of a start, the number of a level of that pack, or of a PuzzleScript game.
        max_moves: Look no farther than so many moves. Every move must cost 1.
        max_cost: Look only for solutions that cost at most this.
        metric: What counts as one move; "moves" makes every cost 1.
        moves: The names of the only moves to use, for a rule puzzle.
        avoid: Positions never to touch. For a function's puzzle, also predicates, alone or in the list.
        without: The names of moves not to use, for a rule puzzle.
        method: "auto", "bidirectional", "table" or "heuristic". The answer is the same with each.
        table: A `Table` to answer from, or the path of a saved one.
        threads: How many to use. By default one for each core.
        memory: The most to use, in bytes or like "2G". By default most of what is free.
        timeout: The seconds that the whole call may take.
        slack: Also list those that cost up to so much more and repeat no position, cheapest first.

    Yields:
        A `Result` for each solution.

    Raises:
        FewestError: The input is bad, or the budget ran out.
        RuntimeError: One of your functions raised StopIteration, which is its `__cause__`.

    Example:
        >>> square = fewest.from_function({"a": ["b", "c"], "b": ["d"], "c": ["d"]})
        >>> [each.path for each in fewest.solutions(square, "a", "d")]
        [['a', 'b', 'd'], ['a', 'c', 'd']]
    """
    start, goal = ends_of(puzzle, start, goal, scramble)
    start = start_of(puzzle, start, levels, level)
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
    with Planner(options, run) as planner:
        yield from worded(list(map(Attempt, questions, planner.solve_any(questions, table))), planner)


def opened(table: Table | FileName | None, puzzle: Puzzle) -> DistanceTable | None:
    if isinstance(table, str | os.PathLike):
        from .distance_table import Table

        table = Table.open(table, puzzle)
    return None if table is None else table._table
