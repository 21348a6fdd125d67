"""Where the rules and the levels come from, and noticing when those files are saved."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..._frontends.puzzle import Puzzle, Start, Variant
from ..._model.errors import InputError
from ..._runtime.outputs import FileName
from ..arguments import Moves, pose
from ..levels import as_start, pack_of
from ..load import PYTHON_PUZZLE, load


class Rules(NamedTuple):
    puzzle: Puzzle
    goal: Any
    variant: Variant


class Loaded(NamedTuple):
    rules: Rules
    pack: list[Start]


@dataclass
class Source:
    given: Puzzle | FileName
    asked: Callable[[Puzzle], tuple[Any, Any, Variant]]  # the start, the goal and the variant
    levels: FileName | None = None
    scramble: Moves | None = None

    def load(self) -> Loaded:
        puzzle = self.given if isinstance(self.given, Puzzle) else load(self.given)
        start, goal, variant = self.asked(puzzle)
        if self.scramble is not None:
            scrambled = pose(puzzle, start, goal, variant, self.scramble)
            start = scrambled.show(scrambled.start)
        if start is not None and self.levels is not None:
            raise InputError("give a start or --levels, not both")
        pack = pack_of(puzzle, self.levels, None) if start is None else []
        return Loaded(Rules(puzzle, goal, variant), pack or [Start(0, "", as_start(puzzle, start))])

    def stamp(self) -> list[tuple[int, int]]:
        """It changes when one of the files does."""
        stamps = []
        for name in (self.given, self.levels):
            if isinstance(name, str | os.PathLike):
                match = PYTHON_PUZZLE.fullmatch(path := os.fspath(name))
                with suppress(OSError):
                    found = os.stat(match[1] if match else path)
                    stamps.append((found.st_mtime_ns, found.st_size))
        return stamps
