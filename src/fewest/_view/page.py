"""One self-contained web page that replays a solution."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Callable, Sequence
from importlib.resources import files
from string import Template
from typing import Any

from .figures import Sprite, figure_of
from .shapes import document, element
from .wording import counted, escaped, printable, shortened

_MAX_ZOOM = 1.8


def replay_page(title: str, moves: Sequence[str], path: Sequence[Any], cost: int) -> str:
    figure = figure_of(path)
    shapes: dict[str, int] = {}
    data = {
        "moves": [printable(move) for move in moves],
        "layers": [_layer(sprites, len(path), shapes) for sprites in (figure.marks, figure.pieces)],
    }
    definitions = "".join(element("g", markup, id=f"s{index}") for markup, index in shapes.items())
    picture = element("defs", definitions) + figure.backdrop + '<g id="marks"/><g id="pieces"/>'
    ends = (shortened(str(position), 400) for position in (path[0], path[-1]))
    style, script = _resource("replay.css"), _resource("replay.js")
    return Template(_resource("replay.html")).substitute(
        policy=f"default-src 'none'; base-uri 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
        title=escaped(title),
        summary=_summary(len(moves), cost),
        picture=document(picture, figure.size, "The board, from {} to {}".format(*ends), _MAX_ZOOM),
        # With no "<" in it, the data can neither end its element nor open a comment.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        style=style,
        script=script,
    )


def _layer(sprites_at: Callable[[int], list[Sprite]], frames: int, shapes: dict[str, int]) -> dict[str, Any]:
    """Every sprite once, and for each frame those that come or go, which serves in both directions."""
    numbers: dict[Sprite, int] = {}
    toggles = []
    before: set[int] = set()
    for step in range(frames):
        after = {numbers.setdefault(sprite, len(numbers)) for sprite in sprites_at(step)}
        toggles.append(sorted(before ^ after))
        before = after
    sprites = [
        (shapes.setdefault(markup, len(shapes)), round(at.real, 1), round(at.imag, 1))
        for markup, at in numbers
    ]
    return {"sprites": sprites, "toggles": toggles}


def _summary(length: int, cost: int) -> str:
    if not length:
        return "Already solved: 0 moves"
    if cost == length:
        return f"A shortest solution: {counted(length, 'move')}"
    return f"A cheapest solution: {counted(length, 'move')}, cost {cost:,}"


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
