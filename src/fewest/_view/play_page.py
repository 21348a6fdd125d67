"""The page for playing, and the pictures that it asks for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from .._model.notation.position import Position
from .._model.turn_question import TurnQuestion
from .figures import figure_of
from .figures.figure import Figure
from .film import Film
from .gestures import Gesture, gestures_of, of_players
from .key import LegendEntry
from .page import filled, key_of, page, terms_line
from .scene import scene_of
from .story import Story
from .svg import swatch
from .terms import Terms
from .wording import escaped, printable, shortened

_PAINTED_STYLES = ("sites", "blocks", "sprites")
_MOST_GESTURES = 200  # moves. Where there are more, each has only its button


def play_page(title: str, terms: Terms) -> str:
    body = filled("play.html", title=escaped(title), terms=terms_line(terms))
    return page(title, body, ["page.css", "play.css"], ["film.js", "play.js"], talks_back=True)


def board_of(story: Story) -> dict[str, Any]:
    """Its one move, if any, as a film; and how to point at each of its options."""
    options = story.options
    pointed = options if len(options) <= _MOST_GESTURES else ()
    figure = figure_of(scene := scene_of(story._replace(options=pointed)))
    frames = len(scene.frames) - 2 * len(pointed)
    film, moves = Film(figure, frames), []
    for number, name in enumerate(str(option.name) for option in options):
        gestures = _gestures(story, figure, frames + 2 * number + 1, name) if pointed else []
        ways = [
            {"from": _pairs(each.sources), "to": _pairs(each.targets), "key": each.key} for each in gestures
        ]
        moves.append({"name": printable(name), "gestures": ways})
    picture = film.picture(f"The board: {shortened(str(story.path[-1]), 400)}")
    return {
        "picture": picture,
        "film": film.data,
        "key": key_of(scene),
        "moves": moves,
        "cells": _pairs(figure.points if scene.style in _PAINTED_STYLES else ()),
    }


def brushes(story: Story, symbols: dict[str, str]) -> list[dict[str, str]]:
    """`symbols` maps each one to paint with to what pictures call it. Empty if the board has no cells."""
    scene = scene_of(story)
    if scene.style not in _PAINTED_STYLES or not isinstance(story.path[0], Position):
        return []
    pictures = {
        symbol: swatch(scene, LegendEntry(drawn, "")).as_document(symbol)
        for symbol, drawn in symbols.items()
        if drawn in scene.looks or scene.legend.artwork
    }
    return [{"symbol": symbol, "picture": pictures.get(symbol, "")} for symbol in symbols]


def _gestures(story: Story, figure: Figure, frame: int, name: str) -> list[Gesture]:
    if isinstance(story.question, TurnQuestion):
        return of_players(figure, story.question.players_in(story.path[-1]), name)
    return gestures_of(figure, frame, name)


def _pairs(points: Iterable[complex]) -> Sequence[tuple[float, float]]:
    return [(round(point.real, 1), round(point.imag, 1)) for point in points]
