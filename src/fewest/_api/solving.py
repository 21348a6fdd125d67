"""solve, solve_many, solutions and check."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from .._model.errors import InputError, OutOfBudgetError, located
from .._model.puzzle import Puzzle
from .._model.replay import replay
from .._model.result import Replay, Result
from .._search.budget import Budget
from .._search.options import Options
from .answering import Wanted, answer, flattened
from .posing import Moves, pose, variant_of

if TYPE_CHECKING:
    from .table import Table

Path = str | os.PathLike[str]


def solve(
    puzzle: Puzzle,
    start: Any = None,
    goal: Any = None,
    *,
    scramble: Moves | None = None,
    max_moves: int | None = None,
    count: bool = False,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Iterable[Any] = (),
    method: str = "auto",
    table: Table | Path | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
    work_dir: Path | None = None,
    cluster: str | None = None,
) -> Result:
    """The first shortest solution in the puzzle's move order. With `count`, also how many there are."""
    question = pose(puzzle, start, goal, variant_of(puzzle, metric, moves, avoid), scramble)
    options, budget = Options(method, max_moves, work_dir, cluster), Budget(threads, memory, timeout)
    (result,) = results(puzzle, [question], options, budget, "count" if count else "first", table)
    return result


def solve_many(
    puzzle: Puzzle,
    starts: Iterable[Any],
    goal: Any = None,
    *,
    max_moves: int | None = None,
    count: bool = False,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Iterable[Any] = (),
    method: str = "auto",
    table: Table | Path | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
) -> list[Result]:
    """A result for each start, in order. The starts share their tables and one budget."""
    if isinstance(starts, str):
        raise InputError("solve_many takes a list of starts; solve takes one")
    variant, questions = variant_of(puzzle, metric, moves, avoid), []
    for number, start in enumerate(starts, 1):
        with located(file=f"start {number}"):
            questions.append(pose(puzzle, start, goal, variant))
    options, budget = Options(method, max_moves), Budget(threads, memory, timeout)
    return list(results(puzzle, questions, options, budget, "count" if count else "first", table))


def solutions(
    puzzle: Puzzle,
    start: Any = None,
    goal: Any = None,
    *,
    scramble: Moves | None = None,
    max_moves: int | None = None,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Iterable[Any] = (),
    method: str = "auto",
    table: Table | Path | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
) -> Iterator[Result]:
    """Every shortest solution, lazily and in move order. Raises FewestError if the budget runs out."""
    question = pose(puzzle, start, goal, variant_of(puzzle, metric, moves, avoid), scramble)
    options, budget = Options(method, max_moves), Budget(threads, memory, timeout)
    return _only_solved(results(puzzle, [question], options, budget, "all", table))


def _only_solved(found: Iterator[Result]) -> Iterator[Result]:
    for result in found:
        if result.status == "out_of_budget":
            raise OutOfBudgetError(result.reason)
        if result:
            yield result


def results(
    puzzle: Puzzle,
    questions: list[Any],
    options: Options,
    budget: Budget,
    wanted: Wanted,
    table: Table | Path | None,
) -> Iterator[Result]:
    return flattened(answer(questions, options, budget, wanted, opened(table, puzzle)))


def opened(table: Table | Path | None, puzzle: Puzzle) -> Table | None:
    if not isinstance(table, str | os.PathLike):
        return table
    from .table import Table

    return Table.open(table, puzzle)


def check(
    puzzle: Puzzle,
    start: Any = None,
    moves: Moves = (),
    *,
    goal: Any = None,
    scramble: Moves | None = None,
    metric: str | None = None,
    avoid: Iterable[Any] = (),
) -> Replay:
    """Replay the moves, given as names or as text. The status is `solved`, `illegal` or `unfinished`."""
    return replay(pose(puzzle, start, goal, variant_of(puzzle, metric, None, avoid), scramble), moves)[0]
