"""check."""

from __future__ import annotations

from typing import Any, overload

from .._frontends.puzzle import Puzzle
from .._model.errors import InputError
from .._model.question import OMITTED
from .._model.type_hints import StateT
from .._model.user_errors import keeps_user_errors
from .._runtime.outputs import FileName
from .._runtime.run import Run
from .arguments import Avoid, Moves, ends_of, pose, variant_of
from .levels import as_start, pack_of, start_of
from .pars import PackCheck, checked_levels
from .replay import replay
from .results import Replay


@overload
def check(puzzle: Puzzle[StateT], *, moves: Moves, **options: Any) -> Replay[StateT]: ...
@overload
def check(puzzle: Puzzle[StateT], *, levels: FileName | None, **options: Any) -> PackCheck: ...
@overload
def check(puzzle: Puzzle[StateT], start: Any = ..., moves: Moves = ..., **options: Any) -> Replay[StateT]: ...
@keeps_user_errors  # type: ignore[misc]  # the overloads sum up its keywords
def check(
    puzzle: Puzzle[StateT],
    start: Any = OMITTED,
    moves: Moves = (),
    *,
    goal: Any = OMITTED,
    scramble: Moves | None = None,
    levels: FileName | None = None,
    level: int | None = None,
    against: FileName | None = None,
    metric: str | None = None,
    avoid: Avoid = (),
    without: Moves = (),
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
    timeout_each: float | None = None,
) -> Replay[StateT] | PackCheck:
    """Replay some moves; or, with none, check each level of a pack or a game against its par.

    Args:
        puzzle: From `load`, `loads`, `from_function` or a `Builder`.
        start: A position. By default the puzzle's own.
        moves: Their names, in a list or as text.
        goal: A position, `any_of` several, a condition or a predicate. By default the puzzle's own.
        scramble: In place of a start, the moves that make it from the goal.
        levels: The path of a pack.
        level: In place of a start, the number of a level of that pack, or of a PuzzleScript game.
        against: The path of the saved output of `fewest solve --json`, whose costs are then the pars.
        metric: What counts as one move; "moves" makes every cost 1.
        avoid: Positions never to touch. For a function's puzzle, also predicates, alone or in the list.
        without: The names of moves not to use, for a rule puzzle.
        threads: How many to solve levels with. By default one for each core.
        memory: The most to use, in bytes or like "2G". By default most of what is free.
        timeout: The seconds that solving all levels may take.
        timeout_each: The seconds that each level may take.

    Returns:
        A `Replay`, true only when solved, with any illegal move in its `reason`; or else a `PackCheck`.

    Raises:
        FewestError: The input is bad.

    Example:
        >>> fewest.check(fewest.load("pancake:3"), "3 1 2", "flip3 flip2").status
        'solved'
    """
    start, goal = ends_of(puzzle, start, goal, scramble)
    variant = variant_of(puzzle, metric, None, avoid, without)
    if moves == () and start is None and scramble is None and (levels or against or puzzle._own_levels):
        run = Run.within(threads, memory, timeout, timeout_each)
        checked = list(checked_levels(puzzle, pack_of(puzzle, levels, level), goal, variant, against, run))
        return PackCheck(results=[result for result, _ in checked], faults=[fault for _, fault in checked])
    if against is not None:
        raise InputError("against= checks pars, so it takes no start and no moves")
    start = as_start(puzzle, start_of(puzzle, start, levels, level))
    return replay(pose(puzzle, start, goal, variant, scramble), moves)
