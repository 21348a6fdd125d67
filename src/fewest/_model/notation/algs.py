"""Move sequences as cubers write them: `R U2'`, `(R U)3`, the commutator `[R, U]`, the conjugate `[F: R]`."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..errors import InputError, quoted
from ..limits import MAX_NESTING, MAX_SCRAMBLE_MOVES, within_limit

#: Each move's word, with 1, or -1 where a group inverts it.
Alg = list[tuple[str, int]]

_COMMENT = re.compile(r"(?<![^\s\w')\]])//.*|/\*(?s:.*?)\*/|(?<!\S)#(?!\S).*")
_LIST = re.compile(r"""\s*\[((?:[^\[\](),:]*,){2,}[^\[\](),:]*|\s*"[^\[\]]*)\]\s*""")
_TOKEN = re.compile(r"""[\])][0-9]*'?|[\[(,:]|[^\[\](),:;{}"]+""")
_SHORT_TURN = re.compile(r"[A-Za-z]w?[0-9]*'?")
_PAUSE = "."
BRACKETED_ROTATION = re.compile(r"\[\s*([urfdlb])([0-9]?'?)\s*\]")  # of the whole cube, as the WCA wrote it


def read_alg(text: str, is_move: Callable[[str], bool], *, may_run_together: bool = False) -> Alg:
    """Write a sequence out in full. A word that `is_move` is never split, whatever punctuation it holds."""
    text = _COMMENT.sub(" ", text)
    if rotation := BRACKETED_ROTATION.search(text):
        raise InputError(
            f"{quoted(rotation[0])} may be a turn of the whole puzzle; write that by its name, such as x, "
            "or the move without brackets"
        )
    if listed := _LIST.fullmatch(text):  # as programs print moves; no commutator has quotes or two commas
        text = listed[1]
    tokens: list[tuple[str, bool]] = []
    for word in text.split():
        for part in [word] if is_move(word) else _TOKEN.findall(word):
            if is_move(part):
                tokens.append((part, True))
            elif may_run_together and not _SHORT_TURN.sub("", part):
                turns = _SHORT_TURN.findall(part)
                tokens += [(turn, True) for turn in (turns if all(map(is_move, turns)) else [part])]
            elif part != _PAUSE:
                tokens.append((part, part[0] not in "()[],:"))
    return _Parser(tokens).whole()


def _inverse(alg: Alg) -> Alg:
    return [(word, -sign) for word, sign in reversed(alg)]


def _check_length(length: int) -> None:
    within_limit(length, MAX_SCRAMBLE_MOVES, "moves in one sequence")


class _Parser:
    def __init__(self, tokens: list[tuple[str, bool]]) -> None:
        self._ahead = tokens[::-1]

    def whole(self) -> Alg:
        alg, stop = self._sequence(0, commas_separate=True)
        if stop:
            raise InputError(f"unexpected {quoted(stop)} among the moves")
        return alg

    def _sequence(self, depth: int, *, commas_separate: bool) -> tuple[Alg, str]:
        """The moves up to the next mark that ends them, and that mark: empty at the end of the text."""
        within_limit(depth, MAX_NESTING, "levels of nesting")
        alg: Alg = []
        while self._ahead:
            token, is_word = self._ahead.pop()
            if is_word:
                alg.append((token, 1))
            elif token == "(":
                alg += _closed(*self._sequence(depth + 1, commas_separate=True), ")")
            elif token == "[":
                alg += self._brackets(depth + 1)
            elif token != "," or not commas_separate:
                return alg, token
            _check_length(len(alg))
        return alg, ""

    def _brackets(self, depth: int) -> Alg:
        first, mark = self._sequence(depth, commas_separate=False)
        if mark not in (",", ":"):
            return _closed(first, mark, "]")
        second, stop = self._sequence(depth, commas_separate=False)
        alg = first + second + _inverse(first)
        return _closed(alg + _inverse(second) if mark == "," else alg, stop, "]")


def _closed(alg: Alg, stop: str, bracket: str) -> Alg:
    """A group's moves, repeated and inverted as the token that closes it says."""
    if not stop.startswith(bracket):
        found = quoted(stop) if stop else "the end"
        raise InputError(f"expected {quoted(bracket)} among the moves, found {found}")
    if not (times := int(stop[1:].removesuffix("'")[:18] or 1)):
        raise InputError("the count after a bracket must be 1 or more")
    _check_length(max(1, len(alg)) * times)
    return (_inverse(alg) if stop.endswith("'") else alg) * times
