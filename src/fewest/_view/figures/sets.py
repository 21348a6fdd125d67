"""A twisty puzzle's pieces: a labelled row for each set, and a pip for each step of a twist."""

from __future__ import annotations

from dataclasses import replace

from ..colours import GREY
from ..looks import Look
from ..scene import Scene
from ..shapes import CELL, element, label
from ..wording import shortened
from .layout import set_rows
from .sites import MARGIN, Sites

_MOST_PIPS = 5


class Sets(Sites):
    def __init__(self, scene: Scene) -> None:
        twists = {symbol: _twist(look) for symbol, look in scene.looks.items()}
        looks = {
            symbol: look._replace(label=look.label.partition("+")[0]) if twists[symbol] else look
            for symbol, look in scene.looks.items()
        }
        super().__init__(replace(scene.unlabelled(), looks=looks))
        for symbol, twist in twists.items():
            self.markup[symbol] += pips(twist, looks[symbol].ink)
        for name, top, _ in set_rows(scene.legend.sets):
            at = MARGIN + complex(3, (top - 0.27) * CELL)
            self.backdrop += label(shortened(name, 30), at, 20, GREY, text_anchor="start", font_weight=600)


def _twist(look: Look) -> int:
    """0 too for a greater one than pips can show, which stays in the label."""
    steps = look.label.partition("+")[2]
    return int(steps) if steps.isdecimal() and int(steps) <= _MOST_PIPS else 0


def pips(count: int, ink: str) -> str:
    return "".join(
        element("circle", cx=8 * pip - 4 * (count - 1), cy=15, r=3.2, fill=ink) for pip in range(count)
    )
