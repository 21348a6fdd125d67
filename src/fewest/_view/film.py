"""A figure's first so many frames, as `web/film.js` plays them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .figures.figure import LAYERS, Figure, Sprite
from .shapes import document, element
from .wording import printable

_MOST_ZOOM = 1.8


class Film:
    """Every sprite once, and for each frame those that come or go, which serves in both directions."""

    def __init__(self, figure: Figure, frames: int) -> None:
        self._figure, moves, stills = figure, figure.scene.moves, figure.scene.frames[:frames]
        self._shapes: dict[str, int] = {}
        numbers: dict[str, dict[Sprite, int]] = {layer: {} for layer in LAYERS}
        toggles: dict[str, list[list[int]]] = {layer: [] for layer in LAYERS}
        shown, slides = {layer: set[int]() for layer in LAYERS}, []
        for index in range(frames):
            for layer, known in numbers.items():
                now = {known.setdefault(sprite, len(known)) for sprite in figure.layer(layer, index)}
                toggles[layer].append(sorted(shown[layer] ^ now))
                shown[layer] = now
            slides.append([[numbers["pieces"][sprite] for sprite in pair] for pair in figure.slides(index)])
        ends = {frame.step: index for index, frame in enumerate(stills)}
        self.data: dict[str, Any] = {
            "moves": list(map(printable, moves[: stills[-1].step])),
            "ends": list(ends.values()) if len(ends) < len(stills) else None,
            "notes": {n: printable(each.consequence) for n, each in enumerate(stills) if each.consequence},
            "slides": slides,
            "layers": {
                name: {"sprites": self._placed(numbers[name]), "toggles": toggles[name]} for name in LAYERS
            },
        }

    def picture(self, description: str) -> str:
        """With no sprite in it yet."""
        shapes = "".join(element("g", markup, id=f"s{number}") for markup, number in self._shapes.items())
        layers = "".join(f'<g id="{layer}"/>' for layer in LAYERS)
        return document(
            element("defs", shapes) + self._figure.backdrop + layers,
            self._figure.size,
            description,
            _MOST_ZOOM,
        )

    def _placed(self, sprites: Iterable[Sprite]) -> list[tuple[int, float, float]]:
        shapes = self._shapes
        return [
            (shapes.setdefault(markup, len(shapes)), round(at.real, 1), round(at.imag, 1))
            for markup, at, _ in sprites
        ]
