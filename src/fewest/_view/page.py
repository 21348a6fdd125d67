"""One self-contained web page that replays a solution. A report is made of the same parts."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Iterable
from importlib.resources import files
from string import Template
from typing import Any

from .._model.costs import Cost
from .figures import figure_of
from .figures.figure import Figure, Sprite
from .key import LegendEntry, goal_words, legend_entries
from .scene import Scene, scene_of
from .shapes import document, element
from .story import Story
from .svg import goal_pictures, swatch
from .wording import counted, escaped, grouped, printable, shortened

_MOST_ZOOM = 1.8
_LAYERS = ("marks", "pieces", "arrows")  # from the bottom


def replay_page(title: str, story: Story, cost: Cost) -> str:
    summary = solution_summary(len(story.moves), cost)
    replay = replay_template("solution", title, summary, story, scene_of(story))
    return page(title, filled("player.html", title=escaped(title), summary=summary) + replay, ["replay.css"])


def page(title: str, body: str, sheets: list[str]) -> str:
    style, script = "".join(map(_resource, sheets)), _resource("replay.js")
    policy = f"default-src 'none'; base-uri 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    return filled("page.html", policy=policy, title=escaped(title), body=body, style=style, script=script)


def filled(name: str, **markup: str) -> str:
    return Template(_resource(name)).substitute(markup)


def tag(name: str, content: str, **attributes: str) -> str:
    """HTML closes an element even if it is empty."""
    return element(name, "\0", **attributes).replace("\0", content)


def replay_template(name: str, title: str, summary: str, story: Story, scene: Scene) -> str:
    """What the player loads: the picture, the key and the data, in that order."""
    film = _Film(figure_of(scene))
    layers = "".join(f'<g id="{layer}"/>' for layer in _LAYERS)
    ends = (shortened(str(position), 400) for position in (story.path[0], story.path[-1]))
    description = "The board, from {} to {}".format(*ends)
    picture = document(film.definitions() + film.backdrop + layers, film.size, description, _MOST_ZOOM)
    key = tag("div", _goal(scene) + legend_list((scene, entry) for entry in legend_entries(scene)))
    # With no "<" in it, the data can neither end its element nor open a comment.
    data = json.dumps(film.data, separators=(",", ":")).replace("<", "\\u003c")
    content = picture + key + tag("script", data, type="application/json")
    return tag("template", content, id=name, data_title=title, data_summary=summary)


def legend_list(entries: Iterable[tuple[Scene, LegendEntry]]) -> str:
    items = "".join(
        tag("li", swatch(scene, entry).as_document(entry.words) + escaped(entry.words))
        for scene, entry in entries
    )
    return items and tag("ul", items, **{"class": "legend"})


def solution_summary(length: int, cost: Cost) -> str:
    if not length:
        return "Already solved: 0 moves"
    if cost == length:
        return f"A shortest solution: {counted(length, 'move')}"
    return f"A cheapest solution: {counted(length, 'move')}, cost {grouped(cost)}"


def _goal(scene: Scene) -> str:
    pictures = "or".join(part.as_document("The goal") for part in goal_pictures(scene))
    words = escaped(goal_words(scene))
    return tag("div", f"<b>Goal:</b> {words}{pictures}", **{"class": "goal"}) if words or pictures else ""


class _Film:
    """Every sprite once, and for each frame those that come or go, which serves in both directions."""

    def __init__(self, figure: Figure) -> None:
        self.backdrop, self.size, scene = figure.backdrop, figure.size, figure.scene
        self._shapes: dict[str, int] = {}
        numbers: dict[str, dict[Sprite, int]] = {layer: {} for layer in _LAYERS}
        toggles: dict[str, list[list[int]]] = {layer: [] for layer in _LAYERS}
        shown, slides = {layer: set[int]() for layer in _LAYERS}, []
        for index in range(len(scene.frames)):
            for layer, known in numbers.items():
                now = {known.setdefault(sprite, len(known)) for sprite in getattr(figure, layer)(index)}
                toggles[layer].append(sorted(shown[layer] ^ now))
                shown[layer] = now
            slides.append([[numbers["pieces"][sprite] for sprite in pair] for pair in figure.slides(index)])
        ends = {frame.step: index for index, frame in enumerate(scene.frames)}
        self.data: dict[str, Any] = {
            "moves": list(map(printable, scene.moves)),
            "ends": list(ends.values()) if len(ends) < len(scene.frames) else None,
            "notes": {
                n: printable(each.consequence) for n, each in enumerate(scene.frames) if each.consequence
            },
            "slides": slides,
            "layers": {
                name: {"sprites": self._placed(numbers[name]), "toggles": toggles[name]} for name in _LAYERS
            },
        }

    def definitions(self) -> str:
        return element(
            "defs", "".join(element("g", markup, id=f"s{n}") for markup, n in self._shapes.items())
        )

    def _placed(self, sprites: Iterable[Sprite]) -> list[tuple[int, float, float]]:
        shapes = self._shapes
        return [
            (shapes.setdefault(markup, len(shapes)), round(at.real, 1), round(at.imag, 1))
            for markup, at, _ in sprites
        ]


def _resource(name: str) -> str:
    return files(__package__).joinpath("web", name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
