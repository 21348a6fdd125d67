"""What stands beside a picture: the goal, and a legend of what its shapes mean."""

from __future__ import annotations

from typing import NamedTuple

from .._model.notation.alphabet import FLOOR, natural_order
from .._model.notation.position import ANY
from .._model.pictured import OFF_THE_BOARD
from .scene import Scene

THIN_WALL, WANTED, TWIST = "thin wall", "place in the goal", "piece 3, twisted by one step"
_MOST_ENTRIES = 24


class LegendEntry(NamedTuple):
    symbol: str | None  # None for what the board draws by itself
    words: str


def legend_entries(scene: Scene) -> list[LegendEntry]:
    """A symbol that is drawn as its own name is listed only where the puzzle says how others look."""
    entries = [LegendEntry(symbol, _meaning(symbol, scene)) for symbol in _explained(scene)]
    entries += [LegendEntry(None, THIN_WALL)] * bool(scene.board.thin_walls)
    is_twisted = scene.style == "sets" and any("+" in look.label for look in scene.looks.values())
    entries += [LegendEntry(None, TWIST)] * is_twisted
    return entries + [LegendEntry(None, WANTED)] * bool(scene.wanted)


def _explained(scene: Scene) -> list[str]:
    if scene.style == "sprites":
        return _objects_in_play(scene)
    if scene.style != "sites":
        return []
    legend, looks = scene.legend, scene.looks
    seen = set[str]().union(*(scene.cells(index) for index in scene.stills)) - {ANY, OFF_THE_BOARD}
    seen |= {part for symbol in seen & legend.on_marks.keys() for part in legend.on_marks[symbol]}
    is_by_show = legend.floor is not None and not legend.symbols
    is_told = any(told.role != "floor" for told in legend.appearances.values())
    if not (is_by_show or is_told or legend.on_marks or scene.board.thin_walls):
        seen = {symbol for symbol in seen if _meaning(symbol, scene) != symbol}
        seen -= {FLOOR} if len(seen) == 1 else set()

    def order(symbol: str) -> tuple[bool, bool, bool, list[tuple[int, str]]]:
        look = looks[symbol]
        return look.shape in ("floor", "wall"), not look.piece, bool(look.mark), natural_order(symbol)

    is_crowded = len(seen) > _MOST_ENTRIES
    listed = [symbol for symbol in seen if not is_crowded or _meaning(symbol, scene) != symbol]
    return sorted(listed, key=order)[:_MOST_ENTRIES]


def _objects_in_play(scene: Scene) -> list[str]:
    """Those at the start that can be seen and that a level is drawn with, but for the lowest of each cell."""
    assert scene.legend.artwork is not None
    sprites, glyphs, _ = scene.legend.artwork
    upper = {name for symbol in set(scene.cells(0)) for name in symbol.split("+")[1:]}
    return [name for name in glyphs if name in upper and any(sprites[name])][:_MOST_ENTRIES]


def _meaning(symbol: str, scene: Scene) -> str:
    """With the symbol, so that it can be found in a position's text."""
    if scene.legend.artwork is not None:
        return f"{symbol} ({scene.legend.artwork.glyphs[symbol]})"
    name, shape = scene.legend.name_of(symbol), scene.looks[symbol].shape
    if name == symbol and shape in ("floor", "player"):
        name = shape
    elif name == symbol and any(symbol in goal.targets for goal in scene.goals):
        name = "goal"
    return symbol if name == symbol else f"{name} ({symbol})"


def goal_words(scene: Scene) -> str:
    """What its pictures leave unsaid."""
    return "; or ".join(dict.fromkeys(goal.phrase for goal in scene.goals if goal.phrase))


def goal_scenes(scene: Scene) -> list[Scene]:
    return [scene.of_goal(goal) for goal in scene.goals if goal.position is not None]


def shows_its_goal(scene: Scene) -> bool:
    """Whether its frames, seen side by side, say all that a picture of the goal would."""
    return bool(scene.goals) and all(
        not goal.fits_anywhere and (scene.wanted or goal.position == scene.cells(-1)) for goal in scene.goals
    )
