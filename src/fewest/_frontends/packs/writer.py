"""Writing a level as a pack holds it."""

from __future__ import annotations

from itertools import zip_longest

from ..._model.costs import Cost
from ..._model.notation.drawing import with_thin_walls
from ..._model.notation.position import Position


def level_lines(position: Position, par: Cost | None, title: str | None = None) -> list[str]:
    """With its notes. Symbols of several characters make no drawing, so such a level stands on one line."""
    rows = drawing_lines(position)
    is_drawn = len(rows) > 1 and all(len(symbol) == 1 for symbol in position)
    notes = [f"Title: {title}"] * bool(title) + [f"Par: {par}"] * (par is not None)
    line = str(position) if "/" in str(position) else f"{position} /"
    return [*(rows if is_drawn else [line]), *notes, ""]


def drawing_lines(position: Position) -> list[str]:
    if position._board and position._board.thin_walls is not None:
        return list(with_thin_walls(position, position._board))
    if len(rows := position._rows) == 1:
        return [str(position)]
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    gap = " " * (max(widths) > 1)
    return [gap.join(map(str.ljust, row, widths)).rstrip() for row in rows]


def on_one_line(position: Position) -> str:
    """A slash tells it from a row of a drawing, so a grid of one row ends in one."""
    is_one_row = position._board is not None and position._board.kind == "grid" and "/" not in str(position)
    return f"{position} /" if is_one_row and position._drawing is None else str(position)
