"""Holding a pack to its pars: every level is solved again, and compared with what was written down."""

from __future__ import annotations

import json
import os
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .._frontends.puzzle import Puzzle, Start, Variant
from .._model.costs import Cost
from .._model.errors import InputError, located, quoted
from .._model.notation.text import read_text
from .._runtime.outputs import FileName
from .._runtime.run import Run
from .._search.options import Options
from .replay import replay
from .results import Result
from .solve import solved_levels

_PAR = re.compile(r"([0-9]{1,18})(?:\s+[a-z]+)?", re.IGNORECASE)  # such as `12` or `12 moves`
_MOST_SAVED_BYTES = 1 << 30


@dataclass(frozen=True, kw_only=True)
class PackCheck:
    """What `check` found in a whole pack or game. It is true only if every level passes.

    Attributes:
        results: Each level's `Result`, in order.
        faults: For each of those, why it fails; or None.

    Example:
        >>> with open("pack.xsb", "w") as file:
        ...     print("######", "#@$ .#", "######", "Par: 3", sep="\\n", file=file)
        >>> found = fewest.check(fewest.load("sokoban"), levels="pack.xsb")
        >>> bool(found), found.faults
        (False, ['its par is 2, not 3'])
    """

    results: list[Result]
    faults: list[str | None]

    def __bool__(self) -> bool:
        return not any(self.faults)


def checked_levels(
    puzzle: Puzzle,
    pack: Sequence[Start],
    goal: Any,
    variant: Variant,
    against: FileName | None,
    run: Run,
) -> Iterator[tuple[Result, str | None]]:
    """With no pack, the puzzle's own start is the one level."""
    saved = None if against is None else _SavedPars(against)
    pack = pack or [Start(0, "", None)]
    results = solved_levels(puzzle, pack, goal, variant, Options(first=False), run)
    for level, result in zip(pack, results, strict=True):
        wrong_par = _wrong_par(level, result) if saved is None else saved.fault(level.title, result)
        yield result, _unsolved(result) or wrong_par or _bad_solution(level, result)


def _unsolved(result: Result) -> str | None:
    if result.status == "out_of_budget":
        return f"not checked: {result.reason}; the lower bound proved is {result.lower_bound}"
    if result.status == "invalid":
        return f"invalid: {result.reason}"
    return None if result else f"no solution: {result.reason}"


def stated_par(level: Start) -> int | None:
    match = _PAR.fullmatch(level.par or "")
    return int(match[1]) if match else None


def _wrong_par(level: Start, result: Result) -> str | None:
    if level.par is not None and stated_par(level) is None:
        return f"its par is no whole number, but {quoted(level.par)}"
    return None if level.par is None else _differing(stated_par(level), result)


def _differing(par: Cost | None, result: Result) -> str | None:
    if par == result.cost:
        return None
    return f"its par is {result.cost}, {'where it had no solution' if par is None else f'not {par}'}"


def _bad_solution(level: Start, result: Result) -> str | None:
    for moves in level.solutions:
        assert result._question is not None
        try:
            reason = replay(result._question, moves).reason
        except InputError as error:
            reason = error.cause
        if reason:
            return f"its saved solution fails: {reason}"
    return None


class _SavedPars:
    """The output of `solve --json`. Levels are matched by title, and those of one title in order."""

    def __init__(self, path: FileName) -> None:
        self._name, self._by_title = os.fspath(path), defaultdict[str, deque[dict[str, Any]]](deque)
        for number, line in enumerate(read_text(path, _MOST_SAVED_BYTES).split("\n"), 1):
            with located(file=self._name, line=number):
                if line.strip():
                    answer = _answer_in(line)
                    self._by_title[str(answer.get("title", ""))].append(answer)
        if not self._by_title:
            raise InputError("it is empty; save the output of `fewest solve --json` in it", file=self._name)

    def fault(self, title: str, result: Result) -> str | None:
        """One that was solved alone has no title."""
        answers = self._by_title[title] or self._by_title[""]
        answer = answers.popleft() if answers else {}
        if answer.get("status") not in ("solved", "unreachable"):
            return f"{self._name} has no par for it"
        return _differing(answer.get("cost"), result)


def _answer_in(line: str) -> dict[str, Any]:
    try:
        answer = json.loads(line)
    except (ValueError, RecursionError):
        answer = None
    is_an_answer = isinstance(answer, dict) and "status" in answer
    if not is_an_answer or not isinstance(answer.get("cost"), int | float | None):
        raise InputError("this is not what `fewest solve --json` prints")
    return dict(answer)
