"""check."""

from __future__ import annotations

from typing import Any

from .._frontends.puzzle import Puzzle
from .._model.question import OMITTED
from .._model.type_hints import StateT
from .._model.user_errors import keeps_user_errors
from .._runtime.outputs import FileName
from .arguments import Avoid, Moves, ends_of, pose, variant_of
from .levels import as_start, start_of
from .replay import replay
from .results import Replay


@keeps_user_errors
def check(
    puzzle: Puzzle[StateT],
    start: Any = OMITTED,
    moves: Moves = (),
    *,
    goal: Any = OMITTED,
    scramble: Moves | None = None,
    levels: FileName | None = None,
    level: int | None = None,
    metric: str | None = None,
    avoid: Avoid = (),
    without: Moves = (),
) -> Replay[StateT]:
    """Replay some moves, to see whether they are legal and reach a goal.

    Args:
        puzzle: From `load`, `loads`, `from_function` or a `Builder`.
        start: A position. By default the puzzle's own.
        moves: Their names, in a list or as text.
        goal: A position, `any_of` several, a condition or a predicate. By default the puzzle's own.
        scramble: In place of a start, the moves that make it from the goal.
        levels: The path of a pack, to take the level from.
        level: In place of a start, the number of a level of that pack, or of a PuzzleScript game.
        metric: What counts as one move; "moves" makes every cost 1.
        avoid: Positions never to touch. For a function's puzzle, also predicates, alone or in the list.
        without: The names of moves not to use, for a rule puzzle.

    Returns:
        A `Replay`, true only when solved. An illegal move is in its `status` and `reason`.

    Raises:
        FewestError: The input is bad.

    Example:
        >>> fewest.check(fewest.load("pancake:3"), "3 1 2", "flip3 flip2").status
        'solved'
    """
    start, goal = ends_of(puzzle, start, goal, scramble)
    start = start_of(puzzle, start, levels, level)
    variant = variant_of(puzzle, metric, None, avoid, without)
    return replay(pose(puzzle, as_start(puzzle, start), goal, variant, scramble), moves)
