"""A card that holds a position's text."""

from __future__ import annotations

from ..colours import DARK
from ..looks import Cells
from ..scene import TEXT_COLUMNS, Scene
from ..shapes import CHARACTER, box, element, label
from ..wording import width_of
from .figure import Figure, Sprite

_LINES = 40
_FONT, _LEADING = 20, 26


class Card(Figure):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        texts = [_wrapped(frame.position) for frame in scene.frames]
        columns = max((width_of(line) for lines in texts for line in lines), default=0)
        rows = max(1, *map(len, texts))
        self.size = complex(max(columns, 2) * CHARACTER * _FONT + 40, rows * _LEADING + 32)
        self.backdrop = box(self.size / 2, self.size - (6 + 6j), 10, fill="#dde6f5")

    def _pieces(self, cells: Cells) -> list[Sprite]:
        lines = "".join(
            label(line, row * _LEADING * 1j, _FONT, DARK, **{"xml:space": "preserve"})
            for row, line in enumerate(_wrapped(cells))
        )
        return [Sprite(element("g", lines, font_family="monospace", text_anchor="start"), 20 + 29j)]


def _wrapped(lines: Cells) -> list[str]:
    width = TEXT_COLUMNS
    rows = [line[first : first + width] for line in lines for first in range(0, len(line) or 1, width)]
    return rows if len(rows) <= _LINES else [*rows[: _LINES - 1], "…"]
