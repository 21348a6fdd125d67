"""Replaying named moves, to check a solution or to make a scramble."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from .._model.costs import Cost
from .._model.errors import InputError, quoted
from .._model.limits import MAX_SCRAMBLE_MOVES, within_limit
from .._model.notation.move_names import MoveLetter
from .._model.question import Question
from .._model.turn_question import TurnQuestion
from .._model.turns import KEYS
from .results import Replay

_MOST_OFFERED = 20


class _Walk(NamedTuple):
    """One reading of the words so far. There can be several, since moves may share a name."""

    state: Any
    shown: Any
    cost: Cost = 0
    move: str = ""
    before: _Walk | None = None


def moves_text(moves: str | Sequence[str]) -> str:
    if isinstance(moves, os.PathLike):  # a plan's file
        return os.fsdecode(moves)
    if not isinstance(moves, Iterable):
        raise InputError(f"moves are text or a list of names, not {quoted(moves)}")
    return moves if isinstance(moves, str) else " ".join(map(str, moves))


def replay(question: Question, moves: str | Sequence[str]) -> Replay:
    verdict = _replayed(question, moves)
    if isinstance(question, TurnQuestion):
        rows = question.painter()(verdict.path[-1])._rows
        verdict = replace(
            verdict, objects=[[sorted(filter(None, cell.split("+"))) for cell in row] for row in rows]
        )
    return verdict._to(question)


def _replayed(question: Question, moves: str | Sequence[str]) -> Replay:
    words = question.read_moves(moves_text(moves))
    within_limit(len(words), 10 * MAX_SCRAMBLE_MOVES, "moves")
    first = _Walk(question.start, question.show(question.start))
    if question.forbids(question.start):
        return _verdict(first, "illegal", "the start is a forbidden position")

    walks = {0: {first.state: first}}  # by words used, then by state
    while (used := min(walks)) < len(words):
        stuck = walks.pop(used)
        for walk in stuck.values():
            _extend(question, walk, words, used, walks)
        if not walks:
            walk = next(iter(stuck.values()))
            return _verdict(walk, "illegal", _complaint(question, walk, words[used]))

    best = min(walks[used].values(), key=lambda walk: (not question.is_goal(walk.state), walk.cost))
    if question.is_goal(best.state):
        return _verdict(best, "solved", None)
    return _verdict(best, "unfinished", "the moves are legal but do not end on a goal")


def _extend(
    question: Question, walk: _Walk, words: list[str], used: int, walks: dict[int, dict[Any, _Walk]]
) -> None:
    moves = [
        (step, *question.follow(walk.shown, step)) for step in question.steps_named(walk.state, words[used])
    ]
    names = {move for _, move, _ in moves}
    for step, move, shown in moves:
        spelling = question.read_moves(move) if " " in move else [move]
        # A push is a capital, but many programs save all their moves in one case.
        is_other_case = (
            isinstance(move, MoveLetter) and words[used] == move.swapcase() and words[used] not in names
        )
        if words[used : used + len(spelling)] == spelling or is_other_case:
            rivals = walks.setdefault(used + len(spelling), {})
            if step.state not in rivals or walk.cost + step.cost < rivals[step.state].cost:
                rivals[step.state] = _Walk(step.state, shown, walk.cost + step.cost, move, walk)


def _complaint(question: Question, walk: _Walk, word: str) -> str:
    if isinstance(question, TurnQuestion):
        cause = "begins a turn that never settles" if word in KEYS else f"is no key ({' '.join(KEYS)})"
        return f"move {len(_chain(walk))}, {quoted(word)}, {cause}"
    legal = list(dict.fromkeys(question.follow(walk.shown, step)[0] for step in question.steps(walk.state)))
    choices = " ".join(legal[:_MOST_OFFERED]) + " ..." * (len(legal) > _MOST_OFFERED) or "none"
    return f"move {len(_chain(walk))}, {quoted(word)}, is not legal there (legal: {choices})"


def _chain(last: _Walk) -> list[_Walk]:
    chain = [last]
    while (before := chain[-1].before) is not None:
        chain.append(before)
    return chain[::-1]


def _verdict(last: _Walk, status: Any, reason: str | None) -> Replay:
    chain = _chain(last)
    moves, path = [walk.move for walk in chain[1:]], [walk.shown for walk in chain]
    return Replay(status=status, length=len(moves), cost=last.cost, moves=moves, path=path, reason=reason)
