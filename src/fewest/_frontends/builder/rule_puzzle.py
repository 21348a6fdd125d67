"""Puzzles made of rules."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..._model.errors import InputError, located
from ..._model.goal import Goal
from ..._model.guards import State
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


class RulePuzzle(Puzzle):
    def __init__(self, name: str, definition: Definition, start: Any, goal: Any) -> None:
        self._spelling = spelling = definition.spelling
        self.name, self.symbols = name, spelling.alphabet.listed
        self._style = spelling.style
        self._level = Remembered(partial(Level, definition), 256)
        self._goal_from_text = Remembered(partial(Stated.goal, spelling=spelling), 16)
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
            if goal is None:
                stated = self._goal
            else:
                goal = self._goal_beside(goal, start)
                stated = (
                    self._goal_from_text(goal) if isinstance(goal, str) else Stated.goal(goal, self._spelling)
                )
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

    def _drawn(self, text: str) -> str:
        return self._style.read(text, self._spelling.alphabet.names, self._spelling.board.columns).text

    def _blank(self) -> Position:
        return self._spelling.position([self._style.floor] * self._spelling.board.sites)

    def _terrain(self, position: Any, start: State | None, goal: Stated | None) -> Terrain:
        """Walls and marks never change, so the start, or failing that the goal, settles them."""
        wall, ground = self._spelling.alphabet.wall, self._spelling.alphabet.ground
        thin_walls = self._spelling.board.thin_walls
        if self._style.has_thin_walls:
            drawn = None if position is None else self._spelling.thin_walls(position)
            thin_walls = (self._thin_walls or thin_walls) if drawn is None else drawn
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
    _has_levels = True

    def _pose(self, start: Any, goal: Any, variant: Variant) -> Question:
        start = self._start if start is None else start
        like = goal.positions[0] if isinstance(goal, AnyOf) else goal
        shape = like if start is None and isinstance(like, str | Position) else start
        metric = variant.chosen_metric(self._metrics) if self._metrics else None
        with located(part=None if start is None else "start"):
            member = self._member("" if shape is None else as_text(shape), metric)
        own_metric = variant.metric in self._metrics
        return member._pose(start, goal, variant._replace(metric=None) if own_metric else variant)
