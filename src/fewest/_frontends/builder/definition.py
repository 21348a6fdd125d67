"""All that was said of a puzzle made of rules, before any level gives it walls and ground."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..._model.errors import InputError, unknown
from ..._model.goal import Goal, Pattern
from ..._model.notation.spelling import Spelling
from ..._model.question import COUNT_MOVES
from ..puzzle import Variant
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

    def avoided(self, variant: Variant) -> list[Stated]:
        return [self.avoid, *(Stated.read(each, self.spelling) for each in variant.avoided())]

    def priced_moves(self, variant: Variant) -> Iterator[tuple[Move, int]]:
        """Those that the variant has, if only in some places."""
        moves = self.moves
        priced = [metric for move in moves for metric in move.cost.by_metric]
        metric = variant.chosen_metric(self.metrics, priced)
        moves = tuple(move for move in moves if move.metrics is None or metric in move.metrics)
        if variant.moves is not None or variant.without:
            self._check_choice(variant, moves)
            moves = tuple(
                m for m in moves if any(variant.keeps(m.group, n) for n in m.names(self.spelling.board))
            )
        return ((move, 1 if variant.metric == COUNT_MOVES else move.cost.under(metric)) for move in moves)

    def _check_choice(self, variant: Variant, moves: Sequence[Move]) -> None:
        if self.spelling.names_moves_as_played:
            option = "--without" if variant.moves is None else "--moves"
            raise InputError(
                f"{option} does not apply to this puzzle, whose moves are named as they are played"
            )
        groups = {move.group for move in moves}
        names = set[str]().union(*(move.names(self.spelling.board) for move in moves))
        for wanted in (*(variant.moves or ()), *variant.without):
            if wanted not in groups and wanted in dict(self.after):
                raise InputError(f"{wanted} is a consequence, not a move, so it cannot be chosen or left out")
            if wanted not in groups and names.isdisjoint([wanted, wanted.removesuffix("1")]):
                raise unknown("move", wanted, sorted(groups) + sorted(names))
