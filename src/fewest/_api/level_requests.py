"""A request for new levels, for each kind of puzzle that can have them."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from .._frontends.builder.opening import MOST_SITES
from .._frontends.builder.template import read_template
from .._frontends.puzzle import Puzzle, Variant
from .._model.design import Brief, Need, Template
from .._model.errors import InputError, located
from .._model.levels import Opened
from .._model.limits import whole_number
from .._model.notation.position import Position, as_text
from .._model.notation.text import read_text
from .._model.turn_question import TurnQuestion
from .._planner.planner import Planner
from .._runtime.outputs import FileName
from .._runtime.run import Run
from .._search.options import Options
from .answers import Attempt, worded
from .arguments import pose
from .levels import drawn_in, names_a_level_file

if TYPE_CHECKING:
    from .._frontends.puzzlescript.puzzle import TurnPuzzle
    from .._planner.generator import Generator
    from .._search.grading import Grader


@dataclass(frozen=True, kw_only=True)
class Level:
    """A level that `generate` made.

    Attributes:
        position: Its start.
        distance: Its par: the cost of a shortest solution.

    Example:
        >>> (level,) = fewest.generate(fewest.load("sokoban"), "#@???#", place={"$": 1, ".": 1}, distance=2)
        >>> level.distance
        2
    """

    position: Position
    distance: int


class Request(ABC):
    """A puzzle and a template, whose levels are bytes until they are shown."""

    def __init__(self, puzzle: Puzzle, goal: Any, variant: Variant) -> None:
        self._puzzle, self._goal, self._variant = puzzle, goal, variant

    @staticmethod
    def of(puzzle: Puzzle, template: Any, goal: Any, variant: Variant) -> Request:
        if not puzzle._has_drawings:
            raise InputError("levels need a rule puzzle: a function's states have no drawing")
        return (_ForTurns if puzzle._own_levels else _ForRules)(puzzle, template, goal, variant)

    @abstractmethod
    def _read(self, place: Mapping[str, object]) -> Template: ...

    @abstractmethod
    def _graders(self, brief: Brief, needs: Sequence[str], run: Run) -> Callable[[], Grader]: ...

    @abstractmethod
    def _position(self, symbols: bytes) -> Position: ...

    def generator(
        self, place: Mapping[str, object], brief: Brief, needs: Sequence[str], seed: int | None, run: Run
    ) -> Generator:
        if not isinstance(place, Mapping):
            raise InputError('place gives a number for each symbol, like {"$": 3, "#": (0, 8)}')
        self._template = self._read(place)
        brief = brief._replace(how_many=whole_number(brief.how_many, "the count"))

        from .._planner.generator import Generator, whichever_way_up
        from .._search.variations import Rearranging

        graders = self._graders(brief, needs, run)
        if not (variations := Rearranging(self._template)).can_be_dealt():
            raise InputError(
                "the open cells are too few, since some of these pieces cannot stand on the marks"
            )
        identity = partial(whichever_way_up, columns=self._template.board.columns)
        return Generator(graders, variations, brief, seed, run, identity)

    def levels(self, generator: Generator) -> list[Level]:
        return [Level(position=self._position(symbols), distance=cost) for symbols, cost in generator.designs]

    def write_report(self, path: FileName, levels: Sequence[Level], run: Run) -> None:
        from .report import Report

        report = Report(self._puzzle, self._goal, self._variant, Options(), run)
        with Planner(Options(), run) as planner:
            for number, level in enumerate(levels, 1):
                question = pose(self._puzzle, level.position, self._goal, self._variant)
                report.add(worded([Attempt(question, planner.solve(question))], planner, str(number)))
        report.examine()
        report.write(path)


class _ForRules(Request):
    def __init__(self, puzzle: Puzzle, template: Any, goal: Any, variant: Variant) -> None:
        super().__init__(puzzle, goal, variant)
        with located(part="template"):
            is_file = names_a_level_file(template)
            self._text = drawn_in(puzzle, template, is_template=True) if is_file else as_text(template)
        self._opened = self._open(variant)

    def _read(self, place: Mapping[str, object]) -> Template:
        return read_template(self._opened, self._text, place)

    def _graders(self, brief: Brief, needs: Sequence[str], run: Run) -> Callable[[], Grader]:
        from .._planner.generator import open_graders

        return open_graders(self._opened.game, list(map(self._need, needs)), self._template, brief, run)

    def _position(self, symbols: bytes) -> Position:
        return self._opened.position(symbols)

    def _open(self, variant: Variant) -> Opened:
        found = self._puzzle._open_game(self._text, self._goal, variant)
        if found is None:
            raise InputError(
                f"levels cannot be generated for {self._puzzle.name}: that takes rules on a grid of up to "
                f"{MOST_SITES:,} cells, which may each hold any symbol, and a goal"
            )
        return found

    def _need(self, rule: str) -> Need:
        variant = self._variant.leaving_out(rule)
        game_without = self._open(variant).game
        is_left_out = (not variant.keeps(action.group, action.name) for action in self._opened.game.actions)
        return Need(tuple(is_left_out), game_without)


class _ForTurns(Request):
    def __init__(self, puzzle: Any, template: Any, goal: Any, variant: Variant) -> None:
        super().__init__(puzzle, goal, variant)
        self._game: TurnPuzzle = puzzle
        is_file = names_a_level_file(template) or isinstance(template, os.PathLike)
        self._text = (
            read_text(template) if is_file else template if isinstance(template, str) else as_text(template)
        )

    def _read(self, place: Mapping[str, object]) -> Template:
        return self._game._template(self._text, place)

    def _graders(self, brief: Brief, needs: Sequence[str], run: Run) -> Callable[[], Grader]:
        from .._search.turn_grading import TurnGrader

        without = (self._variant.leaving_out(rule) for rule in needs if rule != "line")
        posers = [partial(self._posed, variant) for variant in (self._variant, *without)]
        for posed in posers:  # so that a rule that the game lacks is refused at once
            posed(self._template.symbols)
        return partial(TurnGrader, posers, brief.is_unique, run.budget)

    def _position(self, symbols: bytes) -> Position:
        return self._game._level_of(self._template, symbols)

    def _posed(self, variant: Variant, symbols: bytes) -> TurnQuestion:
        return self._game._pose(self._position(symbols), self._goal, variant)
