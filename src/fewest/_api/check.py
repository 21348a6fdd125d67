"""check."""

from __future__ import annotations

from typing import Any

from .._language.puzzle import Puzzle
from .._model.question import OMITTED
from .._model.user_errors import keeps_user_errors
from .arguments import Avoid, Moves, ends_of, pose, variant_of
from .levels import as_start
from .replay import replay
from .results import Replay


@keeps_user_errors
def check(
    puzzle: Puzzle,
    start: Any = OMITTED,
    moves: Moves = (),
    *,
    goal: Any = OMITTED,
    scramble: Moves | None = None,
    metric: str | None = None,
    avoid: Avoid = (),
    without: Moves = (),
) -> Replay:
    """Replay the moves, given as names or as text. The status is `solved`, `illegal` or `unfinished`."""
    start, goal = ends_of(puzzle, start, goal, scramble)
    variant = variant_of(puzzle, metric, None, avoid, without)
    return replay(pose(puzzle, as_start(puzzle, start), goal, variant, scramble), moves)
