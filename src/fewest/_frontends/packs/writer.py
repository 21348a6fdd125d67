"""Writing a level as a pack holds it."""

from __future__ import annotations

from ..._model.notation.drawing import with_thin_walls
from ..._model.notation.position import Position


def level_lines(position: Position, par: int) -> list[str]:
    """With its notes. Symbols of several characters make no drawing, so such a level stands on one line."""
    if position._board and position._board.thin_walls is not None:
        rows = list(with_thin_walls(position, position._board))
    elif len(position._rows) > 1 and all(len(symbol) == 1 for symbol in position):
        rows = list(map("".join, position._rows))
    else:
        rows = [on_one_line(position)]
    return [*rows, f"Par: {par}", ""]


def on_one_line(position: Position) -> str:
    """A slash tells it from a row of a drawing, so a grid of one row ends in one."""
    is_one_row = position._board is not None and position._board.kind == "grid" and "/" not in str(position)
    return f"{position} /" if is_one_row and position._drawing is None else str(position)
