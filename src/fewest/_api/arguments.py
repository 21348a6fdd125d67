"""Turning the arguments that every call shares into a question."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .._frontends.puzzle import Puzzle, Variant
from .._model.errors import InputError, located, quoted
from .._model.function_question import Predicate
from .._model.notation.position import Position
from .._model.notation.text import plain_typography
from .._model.question import OMITTED, AnyOf, Question, unnested
from .._model.rule_question import RuleQuestion
from .._search.options import Options
from .._view.terms import Terms
from .._view.wording import counted, listed
from .levels import as_start
from .replay import moves_text, replay

Moves = str | Sequence[str]
Avoid = Iterable[Any] | Predicate


def variant_of(
    puzzle: Puzzle, metric: str | None, moves: Moves | None, avoid: Avoid, without: Moves
) -> Variant:
    _check_is_a_puzzle(puzzle)
    if (chosen := None if moves is None else names_in(moves)) == ():
        raise InputError("--moves names no move")
    return Variant(
        metric, chosen, tuple(map(puzzle._avoided, _listed(puzzle, avoid))), names_in(without or ())
    )


def terms_of(goal: Any, variant: Variant, options: Options) -> Terms:
    """For a page. A rule that is named by a number is a game's line."""
    rules = (f"line {name}" if name.isdecimal() else name for name in variant.without if name != "line")
    clauses = {
        f"only with {', '.join(variant.moves or ())}": variant.moves,
        f"without {listed(rules)}": variant.without,
        f"with {counted(len(variant.avoid), 'thing')} to avoid": variant.avoid,
        "to the goal that was given": goal is not None,
        f"within {counted(options.max_moves or 0, 'move')}": options.max_moves is not None,
        f"within a cost of {options.max_cost}": options.max_cost < math.inf,
    }
    return Terms(tuple(clause for clause, holds in clauses.items() if holds), variant.metric)


def ends_of(puzzle: Puzzle, start: Any, goal: Any, scramble: Moves | None = None) -> tuple[Any, Any]:
    """A public call's start and goal as the rest of fewest takes them, where None is one not given."""
    _check_is_a_puzzle(puzzle)
    return puzzle._ends(OMITTED if start is None and scramble is not None else start, goal)


def _check_is_a_puzzle(puzzle: object) -> None:
    if not isinstance(puzzle, Puzzle):
        raise InputError(
            f"{quoted(puzzle)} is not a puzzle; get one from fewest.load or fewest.from_function"
        )


def _listed(puzzle: Puzzle, avoid: Any) -> list[Any]:
    """What to avoid, one by one."""
    is_condition = isinstance(avoid, Mapping) and puzzle._has_drawings
    is_predicate = callable(avoid) and not isinstance(avoid, Iterable)
    if is_condition or is_predicate or isinstance(avoid, str | Position | AnyOf):
        return unnested([avoid])
    if avoid is not None and not isinstance(avoid, Iterable):
        raise InputError(f"--avoid takes a list of positions, not {quoted(avoid)}")
    return [] if avoid is None else unnested(avoid)


def names_in(moves: Moves) -> tuple[str, ...]:
    return tuple(plain_typography(moves).replace(",", " ").split() if isinstance(moves, str) else moves)


def pose(puzzle: Puzzle, start: Any, goal: Any, variant: Variant, scramble: Moves | None = None) -> Question:
    """A question with both a start and a goal."""
    if scramble is not None:
        if start is not None:
            raise InputError("give a start or a scramble, not both")
        start, goal = _scrambled(puzzle, goal, scramble)
    return with_goal(_with_start(puzzle._pose(start, goal, variant), puzzle), puzzle)


def pose_each(
    puzzle: Puzzle, start: Any, goal: Any, variant: Variant, scramble: Moves | None = None
) -> list[Question]:
    """The same, where the start may be `any_of` several."""
    if scramble is not None:
        return [pose(puzzle, start, goal, variant, scramble)]
    return [with_goal(question, puzzle) for question in from_each_start(puzzle, start, goal, variant)]


def from_each_start(puzzle: Puzzle, start: Any, goal: Any, variant: Variant) -> list[Question]:
    """A function's starts make one question. With rules, each makes its own."""
    if not puzzle._has_drawings:
        return [_with_start(puzzle._pose(start, goal, variant), puzzle)]
    starts = start.positions if isinstance(start, AnyOf) else [start]
    questions = (_with_start(puzzle._pose(as_start(puzzle, each), goal, variant), puzzle) for each in starts)
    return list({(question.kin, question.start): question for question in questions}.values())


def _with_start(question: Question, puzzle: Puzzle) -> Question:
    if not question.has_start:
        raise InputError(f"{puzzle.name} has no start of its own; give one")
    return question


def with_goal(question: Question, puzzle: Puzzle) -> Question:
    if question.goal is None:
        raise InputError(f"{puzzle.name} has no goal of its own; give one with --goal")
    return question


def _scrambled(puzzle: Puzzle, goal: Any, scramble: Moves) -> tuple[Any, Any]:
    """The start and the goal. Any move of the puzzle may scramble it, whichever the search is held to."""
    for target in (goal, None):
        question = puzzle._pose(None, target, Variant())
        if question.has_goal_state:
            break
    else:
        raise InputError("a scramble starts from the goal, which must be one position")
    with located(part="scramble"):
        start = question.scrambled(moves_text(scramble)) if isinstance(question, RuleQuestion) else None
        if start is not None:
            return start, goal if target is None else question.show(question.goal_state)
        verdict = replay(question.starting_at(question.goal_state), scramble)
        if verdict.status == "illegal":
            raise InputError(verdict.reason or "")
    return puzzle._position(verdict.path[-1]), goal
