"""A template in a game's characters. A cell of a new level must have a character too."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..._model.board import Board
from ..._model.design import Span, Template
from ..._model.errors import InputError, located, quoted
from ..._model.notation.drawing import WALL
from ..._model.notation.ground import Ground
from ..._model.notation.position import ANY
from ..._model.turns import Values
from .glyphs import Glyphs


def read_template(glyphs: Glyphs, text: str, place: Mapping[str, Any]) -> Template:
    """Its symbols number the glyphs."""
    objects = list(map(glyphs.objects_over_ground, glyphs.stacks))
    number_of = {each: objects.index(each) for each in objects}
    if (floor := number_of.get(frozenset())) is None:
        raise InputError("the legend needs a character for the bare background, to fill the open cells with")

    def number(symbol: str) -> int:
        if (found := number_of.get(glyphs.objects_over_ground(symbol))) is None:
            raise InputError(f"the legend has no character for {quoted(symbol)}")
        return found

    with located(part="template"):
        rows = glyphs.rows_in(text)
        if len(set(map(len, rows))) > 1:
            raise InputError("its rows differ in length")
        cells = [cell for row in rows for cell in row]
        symbols = bytes(floor if cell == ANY else number(cell) for cell in cells)
    with located(part="--place"):
        amounts = {
            number(str(name)): Span.read(each, f"the number of {name}") for name, each in place.items()
        }
        if floor in amounts:
            raise InputError("the background fills the open cells that are left, and is not placed")
    ground = Ground(len(objects), floor, _marks({kind: objects[kind] for kind in amounts}, number_of))
    wall = next(
        (kind for kind in amounts if [*glyphs.stacks][kind] == WALL and kind == ground.piece_of[kind]), None
    )
    open_sites = tuple(site for site, cell in enumerate(cells) if cell == ANY)
    return Template(
        ground, wall, Board("grid", len(cells), len(rows[0])), symbols, open_sites, amounts
    ).checked()


def _marks(kinds: dict[int, Values], number_of: dict[Values, int]) -> dict[int, dict[int, int]]:
    """A kind is a mark if the legend has a character for a higher one on it."""
    marks: dict[int, dict[int, int]] = {}
    for lower in sorted(kinds, key=lambda kind: max(kinds[kind])):
        together = {
            upper: number_of.get(kinds[lower] | kinds[upper])
            for upper in kinds
            if upper not in (lower, *marks)
        }
        spellings = {
            upper: both for upper, both in together.items() if both is not None and both not in kinds
        }
        if spellings and not any(lower in others for others in marks.values()):
            marks[lower] = spellings
    return marks
