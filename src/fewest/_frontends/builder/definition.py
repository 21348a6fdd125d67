"""All that was said of a puzzle made of rules, before any level gives it walls and ground."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..._model.errors import InputError
from ..._model.goal import Goal, Pattern
from ..._model.notation.spelling import Spelling
from .conditions import Condition
from .moves import Move
from .placement import Placement


class Stated(NamedTuple):
    """A goal, or what to avoid: any of some positions, whose symbols are as written, and some conditions."""

    positions: Goal = Goal()
    conditions: tuple[Condition, ...] = ()
    text: str | None = None  # if it was given as one text

    @classmethod
    def read(cls, given: Any, spelling: Spelling) -> Stated:
        if isinstance(given, str):
            return cls(spelling.goal([given]), (), given)
        items = spelling.several(given)
        tables = [item for item in items if isinstance(item, Mapping)]
        return cls(
            spelling.goal([item for item in items if not isinstance(item, Mapping)]),
            tuple(Condition.read(table, spelling.board, spelling.alphabet) for table in tables),
        )

    @classmethod
    def goal(cls, given: Any, spelling: Spelling) -> Stated:
        if (stated := cls.read(given, spelling)) == cls():
            raise InputError("the list of goals is empty")
        return stated

    def joined(self, patterns: tuple[Pattern, ...], conditions: tuple[Condition, ...]) -> Stated:
        return Stated(Goal((), patterns + self.positions.as_patterns), conditions + self.conditions)


class Definition(NamedTuple):
    spelling: Spelling
    moves: tuple[Move, ...]
    after: tuple[tuple[str, Placement], ...]
    avoid: Stated
    metrics: tuple[str, ...]  # the first is the default
    notes: tuple[str, ...]  # of likely slips
