"""A great many pairs under moves that only shuffle, read and answered in bulk.

It takes the pairs whose ends hold the first start's pieces, and that its search settles. Any other is left to
become a question of its own, so every message and every proof comes from the usual way.
"""

from __future__ import annotations

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, repeat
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


def answer_shuffles(
    like: RuleQuestion, starts: list[Any], goals: list[Any], strategy: Strategy
) -> list[Result | None]:
    """By pair. `like` is the first of them."""
    began, pieces = time.perf_counter(), bytes(like.start or ())
    sources, targets = _read(like.spelling, starts), _read(like.spelling, goals)
    is_fit = _holding(pieces, sources), _holding(pieces, targets)
    if not all(map(all, is_fit)):
        fits = list(map(min, *is_fit))
        sources = [source if fit else pieces for source, fit in zip(sources, fits, strict=True)]
        targets = [target if fit else b"" for target, fit in zip(targets, fits, strict=True)]

    with _collector_paused():
        shuffles = shuffles_between(sources, targets, len(pieces))
        paths = strategy.shuffle_paths(like.rules, shuffles)
        expanded, seconds = strategy.run.progress.expanded, time.perf_counter() - began
        stats = Stats("table", -(-expanded // len(starts)), 0, seconds / len(starts), ("shuffles",))
        narrate = partial(_positions, like.spelling, {rule.name: rule for rule in like.rules.move_rules})
        return Result._many(map(paths.get, shuffles), sources, narrate, stats)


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


def _holding(pieces: bytes, states: list[bytes]) -> list[bool]:
    return [not missing for missing in map(pieces.translate, repeat(None), states)]


def _positions(spelling: Spelling, rules: dict[str, Rule], start: bytes, moves: tuple[str, ...]) -> list[Any]:
    states = accumulate(moves, lambda state, move: rules[move].apply(state), initial=tuple(start))
    return list(map(spelling.show, states))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """It would look through the growing heap again and again, and nothing here makes a cycle."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
