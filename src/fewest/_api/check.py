"""check."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .._language.puzzle import Puzzle
from .._model.user_errors import keeps_user_errors
from .arguments import Moves, pose, variant_of
from .levels import as_start
from .replay import replay
from .results import Replay


@keeps_user_errors
def check(
    puzzle: Puzzle,
    start: Any = None,
    moves: Moves = (),
    *,
    goal: Any = None,
    scramble: Moves | None = None,
    metric: str | None = None,
    avoid: Iterable[Any] = (),
    without: Moves = (),
) -> Replay:
    """Replay the moves, given as names or as text. The status is `solved`, `illegal` or `unfinished`."""
    variant = variant_of(puzzle, metric, None, avoid, without)
    return replay(pose(puzzle, as_start(puzzle, start), goal, variant, scramble), moves)
