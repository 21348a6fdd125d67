"""Sokoban, as any user would write it."""

from __future__ import annotations

from .._formats.toml_puzzle import read_toml
from .._language.puzzle import Puzzle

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
