"""The bar chart of how many positions lie at each distance."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import count

from .colours import BLUE, GREY
from .shapes import document, element, label, pair
from .wording import abbreviated, counted

_SIZE = 620 + 290j
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 604, 36, 246
_MAX_BARS = 276


def needs_log_scale(layers: Sequence[int]) -> bool:
    """Whether a linear scale would hide over a third of the bars."""
    peak = max(layers, default=0)
    return 3 * sum(0 < size * 100 < peak for size in layers) > len(layers)


def summary(layers: Sequence[int]) -> str:
    return f"{counted(sum(layers), 'position')} within {counted(max(len(layers) - 1, 0), 'move')}"


def layers_svg(layers: Sequence[int]) -> str:
    scale = _Scale(layers)
    pitch = (_RIGHT - _LEFT) / max(len(layers), 6)
    heading = summary(layers) + " (log scale)" * scale.log
    parts = [label(heading, _LEFT + 14j, 14, GREY, text_anchor="start", font_weight=600)]
    for size in scale.ticks():
        left = complex(_LEFT, scale.y(size))
        parts.append(element("path", d=f"M{pair(left)}H{_RIGHT}", stroke=GREY, stroke_opacity=0.3))
        parts.append(label(abbreviated(size), left - 8, 12, GREY, text_anchor="end"))
    parts.append(element("g", _bars(layers, scale, pitch), fill=BLUE))
    for distance in range(0, len(layers), _round_step(len(layers) / 14)):
        parts.append(label(str(distance), complex(_LEFT + (distance + 0.5) * pitch, _BOTTOM + 13), 12, GREY))
    parts.append(label("distance in moves", complex((_LEFT + _RIGHT) / 2, _BOTTOM + 33), 12, GREY))
    return document("".join(parts), _SIZE, heading)


class _Scale:
    def __init__(self, layers: Sequence[int]) -> None:
        self.log = needs_log_scale(layers)
        self.peak = max([1, *layers])

    def y(self, size: int) -> float:
        # The log scale starts at a half, so that a layer of one position has a bar.
        share = math.log(max(2 * size, 1), 2 * self.peak) if self.log else size / self.peak
        return _BOTTOM - share * (_BOTTOM - _TOP)

    def ticks(self) -> Sequence[int]:
        if not self.log:
            return range(0, self.peak + 1, _round_step(self.peak / 5))
        digits = len(str(self.peak))
        return [10**power for power in range(0, digits, math.ceil(digits / 7))]


def _bars(layers: Sequence[int], scale: _Scale, pitch: float) -> str:
    """Where layers outnumber the pixels, a bar stands for the largest of several."""
    stride = math.ceil(len(layers) / _MAX_BARS) or 1
    gap = 0.16 * pitch if pitch > 5 else 0
    bars = []
    for first in range(0, len(layers), stride):
        distance = max(range(first, min(first + stride, len(layers))), key=layers.__getitem__)
        height = max(_BOTTOM - scale.y(layers[distance]), layers[distance] > 0)
        tip = element("title", f"{counted(layers[distance], 'position')} at distance {distance}")
        x, width = _LEFT + first * pitch + gap / 2, stride * pitch - gap
        bars.append(element("rect", tip, x=x, y=_BOTTOM - height, width=width, height=height))
    return "".join(bars)


def _round_step(least: float) -> int:
    steps = (int(digit * 10**power) for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if step >= least)
