"""sample: positions at a given distance from the goal, or from which it cannot be reached."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any, Literal

from .._analysis.rearrangements import mover_in
from .._frontends.puzzle import Puzzle, Variant
from .._model.checkpoints import with_checks
from .._model.design import Amount
from .._model.errors import InputError, OutOfBudgetError, memory_as_budget
from .._model.goal import Goal, Pattern
from .._model.levels import Opened
from .._model.question import OMITTED, Question
from .._model.rule_question import RuleQuestion
from .._model.rules import only
from .._model.type_hints import StateT
from .._model.user_errors import keeps_user_errors
from .._planner.context import relaxation_of
from .._planner.sampling import Sample, Sampler
from .._runtime.run import Run
from .arguments import Avoid, Moves, ends_of, variant_of
from .levels import as_start
from .table import is_level, table_question


@keeps_user_errors
def sample(
    puzzle: Puzzle[StateT],
    start: Any = OMITTED,
    *,
    distance: Amount | Literal["max", "unreachable"],
    count: int = 1,
    seed: int | None = None,
    goal: Any = OMITTED,
    same_pieces: bool = False,
    metric: str | None = None,
    moves: Moves | None = None,
    avoid: Avoid = (),
    without: Moves = (),
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
) -> list[StateT]:
    """Draw different positions, uniformly from those at some distance from the goal.

    Where a grid game's positions are too many for that, the generator finds some, but not uniformly.

    Args:
        puzzle: From `load`, `loads`, `from_function` or a `Builder`.
        start: Draw only from what this position reaches.
        distance: A number of moves, the least and the most, "max" for the farthest, or "unreachable".
        count: How many to draw.
        seed: The same seed draws the same positions.
        goal: A position, `any_of` several, a condition or a predicate. By default the puzzle's own.
        same_pieces: Draw from all positions with the start's pieces, whether it reaches them or not.
        metric: What counts as one move; "moves" makes every cost 1.
        moves: The names of the only moves to use, for a rule puzzle.
        avoid: Positions never to touch. For a function's puzzle, also predicates, alone or in the list.
        without: The names of moves not to use, for a rule puzzle.
        threads: How many to use. By default one for each core.
        memory: The most to use, in bytes or like "2G". By default most of what is free.
        timeout: The seconds that the whole call may take.

    Returns:
        The positions: fewer than `count` if no more were found.

    Raises:
        FewestError: The input is bad, the moves have costs, or the budget ran out.

    Example:
        >>> fewest.sample(fewest.load("pancake:3"), distance="max")
        [Position('1 3 2')]
    """
    start, goal = ends_of(puzzle, start, goal)
    variant, run = variant_of(puzzle, metric, moves, avoid, without), Run.within(threads, memory, timeout)
    start, sampler = as_start(puzzle, start), Sampler(distance, count, seed, run)
    with run.budget.in_force(), memory_as_budget():
        drawn = draw(sampler, puzzle, start, goal, variant, same_pieces).positions
        return [position for position, _ in with_checks(drawn)]


def draw(
    sampler: Sampler, puzzle: Puzzle, start: Any, goal: Any, variant: Variant, same_pieces: bool
) -> Sample:
    question = table_question(puzzle, start, goal, variant)
    if isinstance(question, RuleQuestion):
        question = _with_the_mover_anywhere(question)
    if same_pieces and not isinstance(question, RuleQuestion):
        raise InputError("--same-pieces needs a rule puzzle: a function's states have no pieces")
    # Blocks are never lost, and their parts cannot be dealt.
    deals = same_pieces and isinstance(question, RuleQuestion) and question.spelling.shows_symbols
    is_from_start = not deals and (start is not None or (question.has_start and is_level(puzzle, question)))
    opened = partial(_opened, puzzle, question, start, goal, variant)
    try:
        if not deals and not is_from_start:
            return sampler.from_the_goal(question)
        with sampler.sparing(question, opened):
            if deals and isinstance(question, RuleQuestion):
                return sampler.with_the_same_pieces(question, opened)
            return sampler.from_the_start(question)
    except (OutOfBudgetError, MemoryError) as error:
        shortage = error.with_traceback(None)  # which held the table
    if (generated := sampler.generated(question, opened, is_from_start=is_from_start)) is None:
        raise shortage
    return generated


def _opened(puzzle: Puzzle, question: Question, start: Any, goal: Any, variant: Variant) -> Opened | None:
    opened = puzzle._open_game(start, goal, variant)
    has_walls = isinstance(question, RuleQuestion) and any(len(each) == 1 for each in question.rules.domains)
    return opened if opened and (opened.takes_walls or not has_walls) else None


def _with_the_mover_anywhere(question: RuleQuestion) -> RuleQuestion:
    """For a goal that does not place the mover, where nothing else says that there is just one.

    It stands on any open site, and the others are floor. If no site is open, it stands on any floor.
    """
    floor, held = question.spelling.alphabet.ground.floor, _held_by_the_goal(question)
    if floor is None or held is None:
        return question
    mover, domains = mover_in(question.rules, floor), question.rules.domains
    if mover is None or mover in held.values():
        return question
    if sites := [site for site in range(len(domains)) if site not in held]:
        own_goal = question.own_goal()
        are_pieces_known = question.start is not None or (own_goal and own_goal.single_state)
        if are_pieces_known:
            return question
    elif _is_kept(question, mover):
        sites = [site for site, symbol in held.items() if symbol == floor]
    else:
        return question
    bare = tuple(held.get(site, floor) for site in range(len(domains)))
    states = tuple((*bare[:site], mover, *bare[site + 1 :]) for site in sites if mover in domains[site])
    return replace(question, goal=Goal(states))


def _held_by_the_goal(question: RuleQuestion) -> dict[int, int] | None:
    """By site, if the goal is one position, of which some sites may be open."""
    assert question.goal is not None
    match question.goal.as_patterns:
        case [Pattern(guard, (), ())] if all(len(allowed) == 1 for _, allowed in guard):
            return {site: only(allowed) for site, allowed in guard}
    return None


def _is_kept(question: RuleQuestion, symbol: int) -> bool:
    """No move takes it off the board, so a goal without it could never be reached."""
    structure = relaxation_of(question.rules).structure
    return all(symbol not in structure.pieces[piece].symbols for piece in structure.may_shrink)
