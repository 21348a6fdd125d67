"""generate: new levels for a game on a grid, each with a proved par."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from .._frontends.builder.opening import MOST_SITES
from .._frontends.builder.template import read_template
from .._frontends.puzzle import Puzzle, Variant
from .._model.design import Amount, Brief, Need, Span
from .._model.errors import InputError, located, memory_as_budget
from .._model.levels import Opened
from .._model.limits import whole_number
from .._model.notation.position import Position, as_text
from .._model.question import OMITTED
from .._planner.planner import Planner
from .._runtime.outputs import PAGE, FileName
from .._runtime.run import Run
from .._search.options import Options
from .answers import Attempt, worded
from .arguments import Avoid, Moves, ends_of, names_in, pose, variant_of
from .levels import drawn_in, names_a_level_file

if TYPE_CHECKING:
    from .._planner.generator import Generator

USUAL_SECONDS = 10  # to look for the longest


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


def generate(
    puzzle: Puzzle,
    template: Any,
    *,
    place: Mapping[str, Amount],
    distance: Amount | Literal["max"] = "max",
    count: int = 1,
    unique: bool = False,
    needs: Moves = (),
    seed: int | None = None,
    goal: Any = OMITTED,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Avoid = (),
    without: Moves = (),
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
    html: FileName | None = None,
) -> list[Level]:
    """Design levels by varying walls, marks and pieces. None is a turn or a mirror image of another.

    Args:
        puzzle: One made of rules, on a grid.
        template: A position, or the path of a level file. Its `?` cells are open, and the rest stays.
        place: How many of each piece, mark or `#` go on those: a number, or the least and the most.
        distance: The par: a number, the least and the most, or "max" for the longest found in the time.
        count: How many levels to make.
        unique: Each must have exactly one shortest solution.
        needs: The names of moves that no solution may do without.
        seed: With a distance other than "max", the same seed makes the same levels.
        goal: A position, `any_of` several, or a condition. By default the puzzle's own.
        metric: What counts as one move; "moves" makes every cost 1.
        moves: The names of the only moves to use.
        avoid: Positions never to touch.
        without: The names of moves not to use.
        threads: How many to use. By default one for each core.
        memory: The most to use, in bytes or like "2G". By default most of what is free.
        timeout: The seconds to search for. With "max", 10 by default.
        html: A file to write a report on the levels to.

    Returns:
        The levels: fewer than `count` if no more were found. With "max", the longest first.

    Raises:
        FewestError: The input is bad, or the request is impossible.

    Example:
        >>> sokoban, room = fewest.load("sokoban"), "######/#????#/#????#/#????#/######"
        >>> pieces = {"@": 1, "$": 1, ".": 1, "#": (0, 3)}
        >>> [level.distance for level in fewest.generate(sokoban, room, place=pieces, distance=9, count=2)]
        [9, 9]
    """
    if html is not None:
        PAGE.check(html, template)
    _, goal = ends_of(puzzle, OMITTED, goal)
    variant, span = variant_of(puzzle, metric, moves, avoid, without), wanted_distance(distance)
    run = Run.within(threads, memory, USUAL_SECONDS if timeout is None and span is None else timeout)
    with run.budget.in_force(), memory_as_budget():
        request = Request(puzzle, template, goal, variant)
        generator = request.generator(place, Brief(span, count, unique), names_in(needs), seed, run)
    for _ in generator.rounds():
        pass
    levels = request.levels(generator)
    if html is not None:
        request.write_report(html, levels, Run.within(threads, memory))
    return levels


def wanted_distance(given: object) -> Span | None:
    return None if given == "max" else Span.read(given, "the distance", ", max")


class Request:
    def __init__(self, puzzle: Puzzle, template: Any, goal: Any, variant: Variant) -> None:
        self._puzzle, self._goal, self._variant = puzzle, goal, variant
        if not puzzle._has_drawings:
            raise InputError("levels need a rule puzzle: a function's states have no drawing")
        with located(part="template"):
            is_file = names_a_level_file(template)
            self._text = drawn_in(puzzle, template, is_template=True) if is_file else as_text(template)
        self._opened = self._open(variant)

    def generator(
        self, place: Mapping[str, object], brief: Brief, needs: Sequence[str], seed: int | None, run: Run
    ) -> Generator:
        if not isinstance(place, Mapping):
            raise InputError('place gives a number for each symbol, like {"$": 3, "#": (0, 8)}')
        template = read_template(self._opened, self._text, place)
        brief = brief._replace(
            how_many=whole_number(brief.how_many, "the count"), needs=tuple(map(self._need, needs))
        )

        from .._planner.generator import Generator, whichever_way_up
        from .._search.variations import Rearranging

        if not (variations := Rearranging(template)).can_be_dealt():
            raise InputError(
                "the open cells are too few, since some of these pieces cannot stand on the marks"
            )
        identity = partial(whichever_way_up, columns=template.board.columns)
        return Generator(template, variations, brief, seed, run, identity)

    def levels(self, generator: Generator) -> list[Level]:
        return [
            Level(position=self._opened.position(symbols), distance=cost)
            for symbols, cost in generator.designs
        ]

    def write_report(self, path: FileName, levels: Sequence[Level], run: Run) -> None:
        from .report import Report

        report = Report(self._puzzle, self._goal, self._variant, Options(), run)
        with Planner(Options(), run) as planner:
            for number, level in enumerate(levels, 1):
                question = pose(self._puzzle, level.position, self._goal, self._variant)
                report.add(worded([Attempt(question, planner.solve(question))], planner, str(number)))
        report.examine()
        report.write(path)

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
