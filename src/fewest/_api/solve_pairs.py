"""solve_pairs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import Any

from .._frontends.puzzle import Puzzle, Variant
from .._model.checkpoints import with_checks
from .._model.costs import Cost
from .._model.errors import InputError, OutOfBudgetError, located, quoted
from .._model.question import Question
from .._model.rule_question import RuleQuestion
from .._model.type_hints import StateT
from .._model.user_errors import keeps_user_errors
from .._planner.planner import Planner
from .._runtime.budget import OverrunError
from .._runtime.run import Run
from .._search.options import Options
from .answers import Attempt, unanswered, worded
from .arguments import Avoid, Moves, ends_of, pose, variant_of
from .levels import as_start
from .results import Result


@keeps_user_errors
def solve_pairs(
    puzzle: Puzzle[StateT],
    pairs: Iterable[Sequence[Any]],
    *,
    max_moves: int | None = None,
    max_cost: Cost | None = None,
    count: bool = False,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Avoid = (),
    without: Moves = (),
    method: str = "auto",
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
    timeout_each: float | None = None,
    first: bool = True,
) -> list[Result[StateT]]:
    """Solve many questions, each with a goal of its own. They share their tables and one budget.

    Args:
        puzzle: From `load`, `loads`, `from_function` or a `Builder`.
        pairs: A `(start, goal)` for each question.
        max_moves: Look no farther than so many moves. Every move must cost 1.
        max_cost: Look only for solutions that cost at most this.
        count: Also count the shortest solutions.
        metric: What counts as one move; "moves" makes every cost 1.
        moves: The names of the only moves to use, for a rule puzzle.
        avoid: Positions never to touch. For a function's puzzle, also predicates, alone or in the list.
        without: The names of moves not to use, for a rule puzzle.
        method: "auto", "bidirectional", "table" or "heuristic". The answer is the same with each.
        threads: How many to use. By default one for each core.
        memory: The most to use, in bytes or like "2G". By default most of what is free.
        timeout: The seconds that the whole call may take.
        timeout_each: The seconds that each question may take.
        first: If false, any shortest solution will do, which may be quicker.

    Returns:
        A `Result` for each, in order.

    Raises:
        FewestError: The input is bad.

    Example:
        >>> roads = fewest.from_function({"a": {"b": 5, "c": 1}, "c": {"b": 1}})
        >>> [each.cost for each in fewest.solve_pairs(roads, [("a", "b"), ("b", "a")])]
        [2, None]
    """
    variant, (starts, goals) = variant_of(puzzle, metric, moves, avoid, without), _ends(pairs)
    options = Options(method, max_moves, count=count, first=first, max_cost=max_cost)
    run = Run.within(threads, memory, timeout, timeout_each)
    results: list[Any] = [None] * len(starts)
    try:
        with run.budget.in_force(), Planner(options, run) as planner:
            _fill(results, puzzle, starts, goals, variant, planner)
    except OverrunError as error:
        return [unanswered(str(error)) if each is None else each for each in results]
    return results


def _fill(
    results: list[Any],
    puzzle: Puzzle,
    starts: list[Any],
    goals: list[Any],
    variant: Variant,
    planner: Planner,
) -> None:
    known: dict[int, Result] = {}
    if starts and not puzzle._has_levels:
        with suppress(OutOfBudgetError, MemoryError):  # each pair will then report it
            known = _answered_as_arrays(_posed(puzzle, starts, goals, 0, variant), starts, goals, planner)
    results[:] = map(known.get, range(len(results)))
    left = [index for index in range(len(results)) if index not in known]
    questions = [_posed(puzzle, starts, goals, index, variant) for index in with_checks(left)]
    for index, question, outcome in zip(left, questions, planner.solve_all(questions, None), strict=True):
        (results[index],) = worded([Attempt(question, outcome)], planner)


def _answered_as_arrays(
    like: Question, starts: list[Any], goals: list[Any], planner: Planner
) -> dict[int, Result]:
    lines = [ends if set(map(type, ends)) == {str} else ("", "") for ends in zip(starts, goals, strict=True)]
    different_goals = len({goal for _, goal in lines})
    if not isinstance(like, RuleQuestion) or not planner.bulk.takes_as_pairs(
        like, len(lines), different_goals
    ):
        return {}
    from .pair_lines import answer_pairs

    return answer_pairs(like, lines, planner, to_print=False, with_stats=True)


def _ends(pairs: Iterable[Sequence[Any]]) -> tuple[list[Any], list[Any]]:
    if isinstance(pairs, str) or not isinstance(pairs, Iterable):
        raise InputError(f"solve_pairs takes a list of (start, goal) pairs, not {quoted(pairs)}")
    listed = list(pairs)
    if not set(map(type, listed)) <= {tuple, list} or not set(map(len, listed)) <= {2}:
        for number, pair in enumerate(listed, 1):
            if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
                raise InputError(f"expected a start and a goal, not {quoted(pair)}", file=f"pair {number}")
    return list(map(itemgetter(0), listed)), list(map(itemgetter(1), listed))


def _posed(puzzle: Puzzle, starts: list[Any], goals: list[Any], index: int, variant: Variant) -> Question:
    with located(file=f"pair {index + 1}"):
        start, goal = ends_of(puzzle, starts[index], goals[index])
        return pose(puzzle, as_start(puzzle, start), goal, variant)
