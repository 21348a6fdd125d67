"""generate: new levels for a game on a grid, each with a proved par."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

from .._frontends.puzzle import Puzzle
from .._model.design import Amount, Brief, Span
from .._model.errors import memory_as_budget
from .._model.question import OMITTED
from .._runtime.outputs import PAGE, FileName
from .._runtime.run import Run
from .arguments import Avoid, Moves, ends_of, names_in, variant_of
from .level_requests import Level, Request

USUAL_SECONDS = 10  # to look for the longest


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
        puzzle: One made of rules on a grid, or a PuzzleScript game.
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
        request = Request.of(puzzle, template, goal, variant)
        generator = request.generator(place, Brief(span, count, unique), names_in(needs), seed, run)
    for _ in generator.rounds():
        pass
    levels = request.levels(generator)
    if html is not None:
        request.write_report(html, levels, Run.within(threads, memory))
    return levels


def wanted_distance(given: object) -> Span | None:
    return None if given == "max" else Span.read(given, "the distance", ", max")
