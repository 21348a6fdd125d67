"""SVG elements. They carry attributes only: a style sheet or an id would leak into a notebook's page."""

from __future__ import annotations

from collections.abc import Sequence

from .colours import ACCENT, DARK
from .wording import escaped

CELL = 48  # pixels
CHARACTER = 0.62  # the width of a character, as a share of the font's size
RIM = {"stroke": DARK, "stroke_opacity": "0.25"}  # so that white shows on white


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def pair(point: complex) -> str:
    return f"{number(point.real)} {number(point.imag)}"


def element(name: str, content: str = "", **attributes: str | float) -> str:
    """`content` is markup; an underscore in an attribute's name stands for a hyphen."""
    written = "".join(
        f' {key.replace("_", "-")}="{escaped(value) if isinstance(value, str) else number(value)}"'
        for key, value in attributes.items()
    )
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def box(centre: complex, size: complex, radius: float, **attributes: str | float) -> str:
    corner = centre - size / 2
    place = {"x": corner.real, "y": corner.imag, "width": size.real, "height": size.imag}
    return element("rect", "", **place, rx=radius, **attributes)


def label(text: str, at: complex, size: float, fill: str, **attributes: str | float) -> str:
    """Text whose middle is at `at`."""
    baseline = at.imag + 0.35 * size
    return element("text", escaped(text), x=at.real, y=baseline, font_size=size, fill=fill, **attributes)


def arrow(route: Sequence[complex], short_by: complex = 0j, *, has_rim: bool = False) -> str:
    """Drawn from the origin, which stands for the route's first point. It ends at the rim of an ellipse."""
    *points, end = (point - route[0] for point in route)
    along = (end - points[-1]) / abs(end - points[-1])
    tip = end - complex(along.real * short_by.real, along.imag * short_by.imag)
    barbs = [tip - along * (9 + side * 8j) for side in (1, -1)]
    shaft = "L".join(map(pair, [*points, tip - along * 2]))
    path = f"M{shaft}M{pair(barbs[0])}L{pair(tip - along * 2)}L{pair(barbs[1])}"
    lines = element("path", d=path, stroke=DARK, stroke_width=9, stroke_opacity=0.85) * has_rim
    lines += element("path", d=path, stroke=ACCENT, stroke_width=4.5)
    return element("g", lines, fill="none", stroke_linecap="round", stroke_linejoin="round")


def moved(content: str, to: complex, scale: float = 1) -> str:
    return element("g", content, transform=f"translate({pair(to)})" + f" scale({scale:.4g})" * (scale != 1))


def document(content: str, size: complex, description: str, scale: float = 1) -> str:
    return element(
        "svg",
        content,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {pair(size)}",
        width=size.real * scale,
        height=size.imag * scale,
        font_family="system-ui, sans-serif",
        text_anchor="middle",
        role="img",
        aria_label=description,
    )
