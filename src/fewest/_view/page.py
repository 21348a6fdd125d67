"""One self-contained web page that replays a solution. A report is made of the same parts."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Iterable
from importlib.resources import files
from string import Template

from .._model.costs import Cost
from .figures import figure_of
from .film import Film
from .key import LegendEntry, goal_words, legend_entries
from .scene import Scene, scene_of
from .shapes import element
from .story import Story
from .svg import goal_pictures, swatch
from .terms import USUAL_TERMS, Terms
from .wording import counted, escaped, shortened


def replay_page(title: str, story: Story, cost: Cost, terms: Terms = USUAL_TERMS) -> str:
    summary = solution_summary(len(story.moves), cost, terms)
    player = filled("player.html", title=escaped(title), summary=escaped(summary), terms=terms_line(terms))
    replay = replay_template("solution", title, summary, story, scene_of(story))
    return page(title, player + replay, ["page.css", "replay.css"], ["film.js", "replay.js"])


def page(title: str, body: str, sheets: list[str], scripts: list[str], *, talks_back: bool = False) -> str:
    """It loads nothing. If it `talks_back`, it may ask its own server."""
    style, script = "".join(map(_resource, sheets)), "".join(map(_resource, scripts))
    policy = f"default-src 'none'; base-uri 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    policy += "; connect-src 'self'; img-src 'self'" * talks_back
    return filled("page.html", policy=policy, title=escaped(title), body=body, style=style, script=script)


def terms_line(terms: Terms) -> str:
    return terms.sentence and tag("p", escaped(terms.sentence), **{"class": "terms"})


def filled(name: str, **markup: str) -> str:
    return Template(_resource(name)).substitute(markup)


def tag(name: str, content: str, **attributes: str) -> str:
    """HTML closes an element even if it is empty."""
    return element(name, "\0", **attributes).replace("\0", content)


def replay_template(name: str, title: str, summary: str, story: Story, scene: Scene) -> str:
    """What the player loads: the picture, the key and the data, in that order."""
    film = Film(figure_of(scene), len(scene.frames))
    ends = (shortened(str(position), 400) for position in (story.path[0], story.path[-1]))
    picture, key = film.picture("The board, from {} to {}".format(*ends)), tag("div", key_of(scene))
    # With no "<" in it, the data can neither end its element nor open a comment.
    data = json.dumps(film.data, separators=(",", ":")).replace("<", "\\u003c")
    content = picture + key + tag("script", data, type="application/json")
    return tag("template", content, id=name, data_title=title, data_summary=summary)


def key_of(scene: Scene) -> str:
    return _goal(scene) + legend_list((scene, entry) for entry in legend_entries(scene))


def legend_list(entries: Iterable[tuple[Scene, LegendEntry]]) -> str:
    items = "".join(
        tag("li", swatch(scene, entry).as_document(entry.words) + escaped(entry.words))
        for scene, entry in entries
    )
    return items and tag("ul", items, **{"class": "legend"})


def solution_summary(length: int, cost: Cost, terms: Terms) -> str:
    if not length:
        return "Already solved: 0 moves"
    if cost == length:
        return f"A shortest solution: {counted(length, 'move')}"
    return f"A cheapest solution: {counted(length, 'move')}, {terms.cost(cost)}"


def _goal(scene: Scene) -> str:
    pictures = "or".join(part.as_document("The goal") for part in goal_pictures(scene))
    words = escaped(goal_words(scene))
    return tag("div", f"<b>Goal:</b> {words}{pictures}", **{"class": "goal"}) if words or pictures else ""


def _resource(name: str) -> str:
    return files(__package__).joinpath("web", name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
