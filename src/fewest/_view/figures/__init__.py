"""A scene in SVG, with a file for each style."""

from __future__ import annotations

from collections.abc import Callable

from ..scene import Scene, Style
from .artwork import Painted
from .blocks import Blocks
from .card import Card
from .cube import Cube
from .figure import Figure
from .sets import Sets
from .sites import Sites
from .towers import Pegs, Stack

_BY_STYLE: dict[Style, Callable[[Scene], Figure]] = {
    "sites": Sites,
    "blocks": Blocks,
    "cube": Cube,
    "stack": Stack,
    "pegs": Pegs,
    "sets": Sets,
    "sprites": Painted,
    "text": Card,
}


def figure_of(scene: Scene) -> Figure:
    return _BY_STYLE[scene.style](scene)
