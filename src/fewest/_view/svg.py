"""Standalone SVG pictures, legible on light and dark backgrounds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from .chart import layers_svg
from .figures import figure_of
from .looks import GREY
from .shapes import CHARACTER, document, element, label, pair
from .wording import captions, counted, shortened, width_of

__all__ = ["layers_svg", "path_svg", "position_svg"]

_PAGE_WIDTH = 780
_FRAME_SIDE = 180
_MAX_FRAMES = 12
_GAP, _CAPTION, _FONT = 16, 24, 13


def position_svg(position: Any) -> str:
    figure = figure_of([position])
    scale = min(1, 480 / _side(figure.size), _PAGE_WIDTH / figure.size.real)
    return document(figure.frame(0), figure.size, shortened(str(position), 400), scale)


def path_svg(moves: Sequence[str], path: Sequence[Any]) -> str:
    """The positions in rows, each under the move that made it. The middle of a long path is left out."""
    figure, names = figure_of(path), captions(moves)
    scale = min(0.7, max(_FRAME_SIDE / _side(figure.size), 0.3), _PAGE_WIDTH / figure.size.real)
    steps = _shown_steps(len(path))
    titles = {step: shortened(names[step], 24) for step in steps if step is not None}
    size = figure.size * scale
    width = max(size.real, max(map(width_of, titles.values())) * CHARACTER * _FONT, 64)
    pitch = complex(width + _GAP, size.imag + _CAPTION + _GAP)
    columns = min(len(steps), max(1, int((_PAGE_WIDTH + _GAP) / pitch.real)))
    parts = []
    for index, step in enumerate(steps):
        top = complex(index % columns * pitch.real + width / 2, index // columns * pitch.imag)
        if step is None:
            middle = top + (_CAPTION + size.imag / 2) * 1j
            parts.append(label("\N{BULLET} \N{BULLET} \N{BULLET}", middle - 10j, _FONT, GREY))
            parts.append(label(f"{len(path) - len(titles):,} more", middle + 10j, _FONT, GREY))
        else:
            place = f"translate({pair(top - size.real / 2 + _CAPTION * 1j)}) scale({scale:.4g})"
            parts.append(label(titles[step], top + _CAPTION * 0.5j, _FONT, GREY, font_weight=600))
            parts.append(element("g", figure.frame(step), transform=place))
    whole = complex(columns * pitch.real - _GAP, math.ceil(len(steps) / columns) * pitch.imag - _GAP)
    return document("".join(parts), whole, f"A path of {counted(len(moves), 'move')}")


def _side(size: complex) -> float:
    """The side of a square of the same area, so that a long row is not shrunk like a large grid."""
    return math.sqrt(size.real * size.imag)


def _shown_steps(frames: int) -> list[int | None]:
    """None stands for the frames left out."""
    if frames <= _MAX_FRAMES:
        return [*range(frames)]
    head = _MAX_FRAMES // 2
    return [*range(head), None, *range(frames - (_MAX_FRAMES - head - 1), frames)]
