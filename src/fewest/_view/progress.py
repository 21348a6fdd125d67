"""One line on standard error that shows how a long search is going."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from math import ceil
from time import monotonic
from typing import TYPE_CHECKING, Self, TextIO

from .wording import abbreviated, counted

if TYPE_CHECKING:
    from rich.console import Console

_FIRST_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
_PLAIN_SECONDS = 10.0


def takes_escape_codes(stream: TextIO | None) -> bool:
    on_terminal = stream is not None and stream.isatty()
    return on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


class ProgressLine:
    """Redraws its line on a terminal and erases it on exit; elsewhere it writes a plain line now and then."""

    def __init__(self) -> None:
        self._plain = not takes_escape_codes(sys.stderr)
        self._console: Console | None = None
        self._started = monotonic()
        self._due = self._started + (_PLAIN_SECONDS if self._plain else _FIRST_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.erase()

    def erase(self) -> None:
        """Make way for a result. The next update draws the line again."""
        if self._console is not None:
            self._redraw("")
            self._console = None

    def update(
        self, depth: int, positions: int, bytes_in_use: Callable[[], int], seconds_left: float | None = None
    ) -> None:
        def line(seconds: float) -> str:
            rate = abbreviated(round(positions / seconds))
            left = "" if seconds_left is None else f", about {_duration(seconds_left)} left at this depth"
            return (
                f"depth {depth}: {counted(positions, 'position')}, {rate}/s, {_memory(bytes_in_use())}{left}"
            )

        self.show(line)

    def show(self, text: Callable[[float], str]) -> None:
        """The text is made from the seconds so far, and only if it is time to write."""
        now = monotonic()
        if now < self._due:
            return
        self._due, line = (
            now + (_PLAIN_SECONDS if self._plain else _REDRAW_SECONDS),
            text(now - self._started),
        )
        if not self._plain:
            self._redraw(line)
        elif sys.stderr is not None:
            print(line, file=sys.stderr, flush=True)

    def _redraw(self, line: str) -> None:
        """The cursor stays visible, so a killed search leaves the terminal as it was."""
        from rich.console import Console
        from rich.control import Control
        from rich.segment import ControlType

        console = self._console = self._console or Console(stderr=True)
        with console:  # one write, so the line does not flicker
            console.control(Control(ControlType.CARRIAGE_RETURN, (ControlType.ERASE_IN_LINE, 2)))
            console.out(line[: console.width - 1], end="", style="dim", highlight=False)


def _duration(seconds: float) -> str:
    for unit, length in ("day", 86_400), ("hour", 3600), ("minute", 60):
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return counted(ceil(seconds), "second")


def _memory(size: int) -> str:
    return f"{size / 2**30:.1f} GiB" if size >= 2**30 else f"{size / 2**20:.0f} MiB"
