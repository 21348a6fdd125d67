"""Sokoban, as any user would write it."""

from __future__ import annotations

from ..puzzle import Puzzle
from ..toml.reader import read_toml

_RULES = """
goal = { count = { "$" = 0 } }

[board]
grid = "auto"
floor = "-"
ground = { "." = { "$" = "*", "@" = "+" } }

[moves]
walk = { rule = "@ - -> - @", letters = "udlr", cost = { pushes = 0 } }
push = { rule = "@ $ - -> - @ $", letters = "UDLR" }

[look]
"@" = "player"
"$" = "box"
"." = "target"
"""


def sokoban() -> Puzzle:
    return read_toml(_RULES, "Sokoban")
