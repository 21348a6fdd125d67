"""Standalone SVG pictures, legible on light and dark backgrounds."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from statistics import mode
from textwrap import wrap
from typing import NamedTuple

from .colours import GOAL, GREY, LIGHT
from .figures import artwork, figure_of
from .figures.figure import Figure
from .figures.sets import pips
from .figures.sites import THIN_WALL_LINE, WANTED_LINE
from .figures.tiles import Tiles
from .key import THIN_WALL, TWIST, LegendEntry, goal_scenes, goal_words, legend_entries, shows_its_goal
from .scene import Scene, scene_of
from .shapes import CHARACTER, box, document, element, label, moved
from .story import Story
from .wording import counted, printable, shortened, width_of

_PAGE_WIDTH = 780
_MOST_FRAMES = 12
_GAP, _LINE, _FONT = 16, 22, 13
_LEAST_CAPTION = 24  # characters on a line


class Part(NamedTuple):
    """Markup whose top left corner is the origin."""

    markup: str
    size: complex

    def scaled(self, scale: float) -> Part:
        return Part(moved(self.markup, 0j, scale), self.size * scale)

    def as_document(self, description: str) -> str:
        return document(self.markup, self.size, description)


def story_svg(story: Story) -> str:
    """The positions in rows, each under the move that made it, and then the key."""
    scene = scene_of(story)
    figure = figure_of(scene)
    if story.moves or story.is_solved:
        body, description = _flowed(_panels(scene, figure)), f"A path of {counted(len(story.moves), 'move')}"
    else:
        body, description = still(figure, 0, side=480, most=1), shortened(str(story.path[0]), 400)
    room = max(body.size.real, 420)
    legend = (_beside([swatch(scene, entry), *_lines(entry.words)], 5) for entry in legend_entries(scene))
    return _stacked([body, _flowed(_goal(scene), room), _flowed(legend, room, 6)], _GAP / 2).as_document(
        description
    )


def still(figure: Figure, index: int, side: float, most: float = 0.7, least: float = 0) -> Part:
    """Scaled to the area of a square with that side, so that a long row is not shrunk like a large grid."""
    scale = max(side / math.sqrt(figure.size.real * figure.size.imag), least)
    return Part(figure.frame(index), figure.size).scaled(min(scale, most, _PAGE_WIDTH / figure.size.real))


def swatch(scene: Scene, entry: LegendEntry) -> Part:
    if (own := scene.legend.artwork) is not None:
        ground = mode(cell.partition("+")[0] for cell in scene.cells(0))
        markup = box(0j, artwork.CELL, 0, fill=own.backdrop) + artwork.drawn(f"{ground}+{entry.symbol}", own)
        return Part(moved(markup, artwork.CELL / 2), artwork.CELL).scaled(0.625)
    tiles = Tiles(scene.looks, are_round=bool(scene.board.edges))
    if entry.symbol is not None:
        markup = tiles.swatch(entry.symbol)
    elif entry.words == TWIST:
        markup = tiles.outline(fill=GREY) + label("3", 0j, 24, LIGHT, font_weight=600) + pips(1, LIGHT)
    elif entry.words == THIN_WALL:
        markup = element("path", d="M0-18V18", **THIN_WALL_LINE)
    else:
        markup = tiles.outline(**WANTED_LINE)
    return Part(moved(markup, tiles.cell / 2), tiles.cell).scaled(0.5)


def goal_pictures(scene: Scene) -> list[Part]:
    return [thumbnail(figure_of(goal), most=0.55) for goal in goal_scenes(scene)]


def thumbnail(figure: Figure, most: float) -> Part:
    """Small, but not so that its labels cannot be read."""
    has_labels = "<text" in figure.frame(0)
    return still(figure, 0, side=130, most=most, least=0.46 if has_labels else 0.2)


def _goal(scene: Scene) -> Iterator[Part]:
    if shows_its_goal(scene):
        return
    pictures, words = goal_pictures(scene), goal_words(scene)
    if pictures or words:
        yield _stacked(_lines(f"Goal: {words}".strip(), GOAL, 100, font_weight="600"))
    for index, picture in enumerate(pictures):
        yield from _lines("or") * bool(index)
        yield picture


def _panels(scene: Scene, figure: Figure) -> Iterator[Part]:
    """The middle of a long path is left out."""
    shown, head = scene.stills, _MOST_FRAMES // 2
    if len(shown) > _MOST_FRAMES:
        shown = shown[:head] + shown[head + 1 - _MOST_FRAMES :]
    pictures = [still(figure, index, side=180, least=0.3) for index in shown]
    columns = max(_LEAST_CAPTION, int(pictures[0].size.real / (CHARACTER * _FONT)))
    captions = [_stacked(_lines(scene.caption(index), GREY, columns, font_weight="600")) for index in shown]
    width = max(part.size.real for part in pictures + captions)
    for number, (caption, picture) in enumerate(zip(captions, pictures, strict=True)):
        if number == head and len(shown) < len(scene.stills):
            gap = _lines("\N{BULLET} \N{BULLET} \N{BULLET}") + _lines(
                f"{len(scene.stills) - len(shown):,} more"
            )
            yield _stacked(
                [Part("", caption.size + picture.size.imag * 0.5j - _LINE * 1j), *gap], width=width
            )
        is_end = scene.is_solved and number == len(shown) - 1
        verdict = _lines("\N{CHECK MARK} goal reached", GOAL, font_weight="700") * is_end
        yield _stacked([caption, picture, *verdict], width=width)


def _lines(text: str, colour: str = GREY, columns: int = 60, **style: str) -> list[Part]:
    lines = wrap(printable(text), columns, break_on_hyphens=False)
    sized = [(line, complex(width_of(line) * CHARACTER * _FONT, _LINE)) for line in lines]
    return [Part(label(line, size / 2, _FONT, colour, **style), size) for line, size in sized]


def _stacked(parts: list[Part], gap: float = 0, width: float = 0) -> Part:
    """One under another: centred in a given width, and else flush left."""
    markup, height = "", -gap
    for part in (part for part in parts if part.size):
        markup += moved(part.markup, complex(max(0, width - part.size.real) / 2, height + gap))
        height += gap + part.size.imag
    return Part(markup, complex(max([width, *(part.size.real for part in parts)]), max(0, height)))


def _beside(parts: list[Part], gap: float, *, is_centred: bool = True) -> Part:
    markup, width, height = "", -gap, max(part.size.imag for part in parts)
    for part in parts:
        markup += moved(part.markup, complex(width + gap, (height - part.size.imag) / 2 * is_centred))
        width += gap + part.size.real
    return Part(markup, complex(width, height))


def _flowed(parts: Iterable[Part], room: float = _PAGE_WIDTH, leading: float = _GAP) -> Part:
    """In rows that fit the room."""
    rows: list[list[Part]] = []
    for part in parts:
        if not rows or sum(each.size.real + _GAP for each in rows[-1]) + part.size.real > room:
            rows.append([])
        rows[-1].append(part)
    return _stacked([_beside(row, _GAP, is_centred=False) for row in rows], leading)
