"""What stands on one site, drawn around the origin."""

from __future__ import annotations

from ..colours import DARK, GOAL, GREY, LIGHT
from ..looks import Look, Looks
from ..shapes import CELL, CHARACTER, RIM, box, element, label
from ..wording import escaped, shortened, width_of

_FONT = 20
_LABEL_WIDTH = 12
_GAP = 5 + 5j


class Tiles:
    """They are all as wide as the longest label needs."""

    def __init__(self, looks: Looks, *, are_round: bool = False, least_width: float = 0) -> None:
        self._looks, self._are_round = looks, are_round
        longest = max(width_of(shortened(look.label, _LABEL_WIDTH)) for look in looks.values())
        self.cell = complex(max(CELL, least_width, longest * CHARACTER * 15 + 16), CELL)
        self.size = self.cell - _GAP
        self.socket_paint = {"fill": GREY, "fill_opacity": "0.3" if are_round else "0.17"}

    def outline(self, at: complex = 0j, grow: float = 0, /, **attributes: str | float) -> str:
        size = self.size + complex(2 * grow, 2 * grow)
        return box(at, size, size.imag / 2 if self._are_round else max(2, 8 + grow), **attributes)

    def ground(self, mark: str) -> str:
        """Its rim shows beside whatever stands there."""
        look = self._looks[mark]
        if look.shape == "floor":
            return self.outline(fill=look.fill, fill_opacity=0.45) + self.label(look.label, GREY)
        pad = self.outline(0j, -1, fill=look.fill, fill_opacity=0.22, stroke=look.fill, stroke_width=2.5)
        if look.shape == "target" and not look.label:
            ring = element("circle", r=11, fill="none", stroke=look.fill, stroke_width=3)
            return pad + ring + element("circle", r=4, fill=look.fill)
        return pad + self.label(look.label, look.fill)

    def piece(self, symbol: str) -> str:
        """Empty for the floor and for ground, which belong to the backdrop."""
        look = self._looks[symbol]
        if look.shape == "nothing" or look.mark == symbol or (look.shape == "floor" and look.fill == GREY):
            return self.label(look.label, GREY) if look.shape == "floor" else ""
        if look.shape in ("floor", "mark", "target"):
            return self.ground(symbol)
        if look.shape == "any":
            return self.label(look.label, GREY)
        if look.shape == "wall":
            return box(0j, self.cell, 0, fill=look.fill) + self.label(look.label, look.ink)
        return self._solid(look, grow=0 if look.mark is None else -5)

    def swatch(self, symbol: str) -> str:
        mark = self._looks[symbol].mark
        return self.outline(**self.socket_paint) + (self.ground(mark) if mark else "") + self.piece(symbol)

    def label(self, text: str, ink: str, at: complex = 0j) -> str:
        if not text:
            return ""
        short = shortened(text, _LABEL_WIDTH)
        size = min(_FONT, (self.cell.real - 16) / (CHARACTER * max(width_of(short), 1)))
        written = label(short, at, size, ink, font_weight=600)
        return written if short == text else element("g", element("title", escaped(text)) + written)

    def _solid(self, look: Look, grow: float) -> str:
        if look.shape == "peg":
            return element("circle", r=17 + grow / 2, fill=look.fill)
        if look.shape == "player":
            return element("circle", r=19 + grow / 2, fill=look.fill) + (
                self.label(look.label, look.ink) or _FACE
            )
        body = self.outline(0j, grow, fill=look.fill, **RIM)
        if look.shape == "box" and not look.label:
            is_home = look.mark is not None and self._looks[look.mark].fill == GOAL
            return body + (_TICK if is_home else _BRACES)
        return body + self.label(look.label, look.ink)


def _lines(path: str, colour: str, width: float, opacity: float = 1) -> str:
    paint = {"fill": "none", "stroke": colour, "stroke_linecap": "round", "stroke_linejoin": "round"}
    return element("path", d=path, **paint, stroke_width=width, opacity=opacity)


_FACE = _lines("M-6-6v2M6-6v2M-7 5q7 7 14 0", LIGHT, 3)
_BRACES = _lines("M-12-12h24v24h-24zM-12-12l24 24M12-12l-24 24", DARK, 2.5, 0.45)
_TICK = _lines("M-8 1l6 6 10-13", DARK, 4, 0.7)
