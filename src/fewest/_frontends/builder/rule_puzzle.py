"""Puzzles made of rules."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..._model.board import ThinWalls
from ..._model.errors import InputError, located
from ..._model.goal import Goal
from ..._model.guards import State
from ..._model.levels import Opened, OpenLevel
from ..._model.notation.drawing import USUAL_STYLE, Style
from ..._model.notation.ground import BARE
from ..._model.notation.notation import Notation
from ..._model.notation.position import Position, as_text
from ..._model.pickling import Remembered
from ..._model.question import AnyOf, Question
from ..._model.rule_question import RuleQuestion
from ..._model.rules import only
from ..puzzle import Puzzle, Variant
from .definition import Definition, Stated
from .level import Level, Terrain
from .opening import RuleLevel, can_be_opened, opened, with_thin_walls


class RulePuzzle(Puzzle):
    def __init__(self, name: str, definition: Definition, start: Any, goal: Any) -> None:
        self._spelling = spelling = definition.spelling
        self.name, self.symbols = name, spelling.alphabet.listed
        self._style = spelling.style
        self._level = Remembered(partial(Level, definition), 256)
        self._goal_from_text = Remembered(partial(Stated.goal, spelling=spelling), 16)
        self._goal_from_json = Remembered(lambda text: Stated.goal(json.loads(text), spelling), 16)
        self._opened = Remembered(partial(_opened, definition), 8) if can_be_opened(definition) else None
        with located(part="start"):
            self._start = None if start is None else spelling.written(start)
            self._thin_walls = None if start is None else spelling.thin_walls(start)
        with located(part="goal"):
            self._goal = None if goal is None else Stated.goal(goal, spelling)
        conditions = definition.avoid.conditions + (self._goal.conditions if self._goal else ())
        patterns = (pattern for condition in conditions for pattern in condition.patterns)
        slips = (slip for pattern in patterns for slip in pattern.slips("a condition", spelling.alphabet))
        self._notes = tuple(dict.fromkeys([*definition.notes, *slips]))
        self._level(self._terrain(None, self._start, self._goal))  # so that a cycle through a wall is met now

    def _pose(self, start: Any, goal: Any, variant: Variant) -> RuleQuestion:
        part = "start"
        try:
            written = self._start if start is None else self._spelling.written(start)
            if isinstance(start, str):
                variant = variant.with_usual_metric(self._spelling.notation._metric_in(start))
            part = "goal"
            stated = self._goal if goal is None else self._read_goal(self._goal_beside(goal, start))
        except InputError as error:
            error.part = part
            raise
        level = self._level(self._terrain(start, written, stated))
        return RuleQuestion(
            rules=level.rules(variant),
            start=written and level.state(written),
            goal=stated and level.goal(stated),
            spelling=level.spelling,
            own_goal=partial(self._own_goal, level),
            describe_goal=partial(level.goal_descriptions, stated or Stated()),
            move_groups=partial(level.groups, variant),
            typed_start=start,
        )

    def _open_level(self, start: Any, goal: Any, variant: Variant) -> OpenLevel | None:
        if (of_board := self._open_game(start, goal, variant)) is None:
            return None
        if (written := self._start if start is None else self._spelling.written(start)) is None:
            return None
        level, has_walls = RuleLevel(of_board, bytes(written)), of_board.game.wall in written
        if has_walls and not of_board.takes_walls:
            return None
        # With no walls or marks, all starts share one analysis and its tables already.
        has_terrain = has_walls or of_board.game.ground.has_marks or level.thin_walls
        return level if has_terrain or not of_board.game.is_plain else None

    def _open_game(self, position: Any, goal: Any, variant: Variant) -> Opened | None:
        if self._opened is None or (stated := self._goal if goal is None else self._read_goal(goal)) is None:
            return None
        of_board = self._opened((stated, variant))
        return of_board and with_thin_walls(of_board, self._thin_walls_in(position))

    def _read_goal(self, goal: Any) -> Stated:
        """The same text or condition gives the same object, for which the rest is remembered."""
        if isinstance(goal, Mapping):
            return self._goal_from_json(json.dumps(goal, default=list))
        return self._goal_from_text(goal) if isinstance(goal, str) else Stated.goal(goal, self._spelling)

    def _thin_walls_in(self, position: Any) -> ThinWalls | None:
        thin_walls = self._spelling.board.thin_walls
        if not self._style.has_thin_walls:
            return thin_walls
        drawn = None if position is None else self._spelling.thin_walls(position)
        return (self._thin_walls or thin_walls) if drawn is None else drawn

    def _goal_beside(self, goal: Any, start: Any) -> Any:
        notation = self._spelling.notation
        if type(notation)._goal_beside is Notation._goal_beside or isinstance(goal, Mapping):
            return goal
        if not isinstance(goal, str | Position):
            several = map(_text_or_table, self._spelling.several(goal))
            return AnyOf(tuple(self._goal_beside(each, start) for each in several))
        with located(part="goal"):
            return notation._goal_beside(as_text(goal), None if start is None else as_text(start))

    def _own_goal(self, level: Level) -> Goal | None:
        return self._goal and level.goal(self._goal)

    def _drawn(self, text: str, extra: str = "") -> str:
        symbols = (*self._spelling.alphabet.names, *extra)
        return self._style.read(text, symbols, self._spelling.board.columns).text

    def _blank(self) -> Position:
        return self._spelling.position([self._style.floor] * self._spelling.board.sites)

    def _terrain(self, position: Any, start: State | None, goal: Stated | None) -> Terrain:
        """Walls and marks never change, so the start, or failing that the goal, settles them."""
        wall, ground = self._spelling.alphabet.wall, self._spelling.alphabet.ground
        thin_walls = self._thin_walls_in(position)
        if start is not None and not ground.has_marks and wall not in start:
            return Terrain((), (), thin_walls)

        known = dict(enumerate(start or ()))
        if start is None and goal is not None and (patterns := goal.positions.as_patterns):
            known = {site: only(allowed) for site, allowed in patterns[0].guard if len(allowed) == 1}
        sites = range(self._spelling.board.sites if ground.has_marks else 0)
        return Terrain(
            walls=tuple(site for site, symbol in known.items() if symbol == wall),
            marks=tuple(ground.mark_of[known[site]] if site in known else BARE for site in sites),
            thin_walls=thin_walls,
        )


def _opened(definition: Definition, asked: tuple[Stated, Variant]) -> Opened | None:
    return opened(definition, *asked)


def _text_or_table(goal: Any) -> Any:
    return goal if isinstance(goal, Mapping) else as_text(goal)


@dataclass(eq=False, repr=False)
class PuzzleFamily(Puzzle):
    """One puzzle for each start, as when a level gives the board its shape."""

    name: str
    _member: Callable[[str, str | None], Puzzle]
    _metrics: tuple[str, ...]
    _start: Any
    symbols: tuple[str, ...] = ()
    _style: Style = USUAL_STYLE
    _notes: tuple[str, ...] = ()
    #: From a start's text and the metric, where levels have a game in common that their members do not show.
    _level_of: Callable[[str, str | None], OpenLevel | None] | None = None
    _has_levels = True

    def _pose(self, start: Any, goal: Any, variant: Variant) -> Question:
        start = self._start if start is None else start
        member, variant = self._member_for(start, goal, variant)
        return member._pose(start, goal, variant)

    def _open_level(self, start: Any, goal: Any, variant: Variant) -> OpenLevel | None:
        if (start := self._start if start is None else start) is None:
            return None
        if self._level_of is None:
            member, variant = self._member_for(start, goal, variant)
            return member._open_level(start, goal, variant)
        is_usual = goal is None and variant == Variant(variant.metric)
        return self._level_of(as_text(start), variant.chosen_metric(self._metrics)) if is_usual else None

    def _open_game(self, position: Any, goal: Any, variant: Variant) -> Opened | None:
        if self._level_of is not None:
            return None
        position = self._start if position is None else position
        member, variant = self._member_for(position, goal, variant)
        return member._open_game(position, goal, variant)

    def _member_for(self, start: Any, goal: Any, variant: Variant) -> tuple[Puzzle, Variant]:
        """And what is left of the variant for it."""
        like = goal.positions[0] if isinstance(goal, AnyOf) else goal
        shape = like if start is None and isinstance(like, str | Position) else start
        metric = variant.chosen_metric(self._metrics) if self._metrics else None
        with located(part=None if start is None else "start"):
            member = self._member("" if shape is None else as_text(shape), metric)
        return member, variant._replace(metric=None) if variant.metric in self._metrics else variant
