"""A great many pairs under moves that only shuffle, read and answered in bulk.

It takes the pairs whose ends hold the first start's pieces, and that its search settles. Any other is left to
become a question of its own, so every message and every proof comes from the usual way.
"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from functools import partial
from itertools import accumulate, count, repeat
from typing import Any

from .._model.errors import InputError
from .._model.notation.alphabet import NO_SYMBOL
from .._model.notation.notation import Notation
from .._model.notation.spelling import Spelling
from .._model.rule_question import RuleQuestion
from .._model.rules import Rule
from .._runtime.progress import Stats
from .._search.shuffles import shuffles_between
from .._search.strategy import Strategy
from .results import Result

_PAIRS_AT_ONCE = 2048  # so that what is made of them stays in the cache


def answer_shuffles(
    like: RuleQuestion, starts: list[Any], goals: list[Any], strategy: Strategy
) -> list[Result | None]:
    """By pair. `like` is the first of them."""
    began, spelling, pieces = time.perf_counter(), like.spelling, bytes(like.start or ())
    numbers = defaultdict[bytes, int](count().__next__)  # of the different shuffles
    by_pair: list[int] = []
    for first in range(0, len(starts), _PAIRS_AT_ONCE):
        strategy.run.budget.check()
        some = slice(first, first + _PAIRS_AT_ONCE)
        by_pair += map(numbers.__getitem__, _shuffles(spelling, pieces, starts[some], goals[some]))
    paths = strategy.bulk.shuffle_paths(like.rules, numbers, len(starts))
    found = list(map(paths.get, numbers))

    expanded, seconds = strategy.run.progress.expanded, time.perf_counter() - began
    stats = Stats("table", -(-expanded // len(starts)), 0, seconds / len(starts), ("shuffles",))
    narrate = partial(_positions, spelling, {rule.name: rule for rule in like.rules.move_rules})
    solutions = list(map([moves or () for moves in found].__getitem__, by_pair))
    kept = map(copy, starts) if set(map(type, starts)) - {str, tuple} else starts  # a list may be changed
    results: list[Any] = Result._many(solutions, kept, narrate, stats)
    if None in found:
        return [
            None if found[number] is None else each for number, each in zip(by_pair, results, strict=True)
        ]
    return results


def _shuffles(spelling: Spelling, pieces: bytes, starts: list[Any], goals: list[Any]) -> list[bytes]:
    """Empty for a pair that holds other pieces."""
    sources, targets = _read(spelling, starts), _read(spelling, goals)
    if any(_missing(pieces, sources)) or any(_missing(pieces, targets)):
        are_unfit = list(map(max, _missing(pieces, sources), _missing(pieces, targets)))
        sources = [pieces if is_unfit else each for each, is_unfit in zip(sources, are_unfit, strict=True)]
        targets = [b"" if is_unfit else each for each, is_unfit in zip(targets, are_unfit, strict=True)]
    return shuffles_between(sources, targets, len(pieces))


def _read(spelling: Spelling, positions: list[Any]) -> list[bytes]:
    """The symbols of each; empty where it is not a position."""
    numbering = spelling.alphabet.numbering
    if numbering and type(spelling.notation).read is Notation.read and set(map(type, positions)) == {str}:
        # A line break is no symbol either, so it parts them, and any other slip shows as a part too many.
        parts = (
            "\n".join(positions).encode(errors="replace").translate(numbering, b" ").split(bytes([NO_SYMBOL]))
        )
        if len(parts) == len(positions) and set(map(len, parts)) == {spelling.board.sites}:
            return parts
    return [_symbols(spelling, position) for position in positions]


def _symbols(spelling: Spelling, position: Any) -> bytes:
    try:
        return bytes(spelling.state(position))
    except InputError:
        return b""


def _missing(pieces: bytes, states: list[bytes]) -> Iterator[bytes]:
    return map(pieces.translate, repeat(None), states)


def _positions(spelling: Spelling, rules: dict[str, Rule], start: Any, moves: tuple[str, ...]) -> list[Any]:
    states = accumulate(moves, lambda state, move: rules[move].apply(state), initial=spelling.state(start))
    return list(map(spelling.show, states))
