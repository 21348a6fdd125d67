"""Stories and distance tables in colour. Everything is a `Text`, so users' names are never read as markup."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from .colours import BLUE, GOAL, GREY
from .key import THIN_WALL, TWIST, goal_scenes, goal_words, legend_entries, shows_its_goal
from .scene import Scene, scene_of
from .story import Story
from .text_boards import TextBoards
from .wording import printable

_GAP = 3
_SIGNS = {THIN_WALL: "|", TWIST: "3+1"}
_EIGHTHS = " ▏▎▍▌▋▊▉"


def print_story(story: Story) -> None:
    """Each position under the move that made it, as many side by side as fit; then the key."""
    console, scene = Console(), scene_of(story)
    boards = TextBoards(scene, console)
    panels = [[Text(printable(scene.caption(index)), "bold"), *boards.lines(index)] for index in scene.stills]
    if story.is_solved:
        panels[-1].append(Text("goal reached", f"bold {GOAL}"))
    elif not story.moves:
        del panels[0][0]
    if not shows_its_goal(scene):
        panels += [
            [Text("goal", f"bold {GOAL}"), *TextBoards(goal, console).lines(0)] for goal in goal_scenes(scene)
        ]
    pitch = max((line.cell_len for panel in panels for line in panel), default=0) + _GAP
    across = max(1, (console.width + _GAP) // pitch)
    for first in range(0, len(panels), across):
        rows = zip_longest(*panels[first : first + across], fillvalue=Text())
        _print(console, [Text()] * (first > 0) + [_side_by_side(row, pitch) for row in rows])
    if key := _key(scene, boards, console.width):
        _print(console, key)


def print_layers(layers: Sequence[int]) -> None:
    console = Console()
    peak = max([1, *layers])
    width = max(len("positions"), len(f"{peak:,}"))
    room = max(1, min(60, console.width - width - len("distance") - 4))
    lines = [Text(f"distance  {'positions':>{width}}", "bold")]
    for distance, size in enumerate(layers):
        eighths = max(8 * room * size // peak, size > 0)
        bar = "█" * (eighths // 8) + _EIGHTHS[eighths % 8].strip()
        if console.options.ascii_only:
            bar = "#" * len(bar)
        lines.append(Text.assemble(f"{distance:>8}  {size:>{width},}  ", (bar, BLUE)))
    _print(console, lines)


def _key(scene: Scene, boards: TextBoards, width: int) -> list[Text]:
    lines: list[Text] = []
    for symbol, words in legend_entries(scene):
        drawn = Text(_SIGNS[words], GREY) if symbol is None and words in _SIGNS else boards.swatch(symbol)
        entry = Text.assemble(drawn, " ", (printable(words), GREY))
        if lines and lines[-1].cell_len + _GAP + entry.cell_len <= width:
            lines[-1].append(" " * _GAP).append_text(entry)
        else:
            lines.append(entry)
    words = "" if shows_its_goal(scene) else goal_words(scene)
    return lines + [Text.assemble(("goal: ", f"bold {GOAL}"), printable(words))] * bool(words)


def _print(console: Console, lines: list[Text]) -> None:
    console.print(Text("\n").join(lines), soft_wrap=True)


def _side_by_side(parts: Sequence[Text], pitch: int) -> Text:
    line = Text()
    for index, part in enumerate(parts):
        line.append(" " * (index * pitch - line.cell_len)).append_text(part)
    return line
