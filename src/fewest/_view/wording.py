"""Users' text made safe to show, and the phrases that several pictures share."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable


def printable(text: str) -> str:
    """Spell out control characters, which would break XML or command a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def escaped(text: str) -> str:
    """Text for an element or an attribute of SVG or HTML."""
    import html  # every command imports this file, and few need this

    return html.escape(printable(text))


def width_of(text: str) -> int:
    """The width in narrow characters."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def shortened(text: str, width: int) -> str:
    text = printable(text)
    if width_of(text) <= width:
        return text
    text = text[:width]
    while width_of(text) >= width:
        text = text[:-1]
    return text + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def grouped(number: object) -> str:
    """A function's cost may be a `Fraction`, which takes no format."""
    return f"{number:,}" if isinstance(number, int) else str(number)


def abbreviated(number: float) -> str:
    """Three figures at most, as in 39.9M."""
    for suffix in ("", "k", "M", "G", "T", "P"):
        if number < 999.5:
            return f"{number:.3g}{suffix}"
        number /= 1000
    return f"{number:.3g}E"


def listed(rules: Iterable[str]) -> str:
    """Those that are named by line say so once."""
    names = list(rules)
    if len(names) > 1 and all(name.startswith("line ") for name in names):
        return "lines " + ", ".join(name.removeprefix("line ") for name in names)
    return ", ".join(names)
