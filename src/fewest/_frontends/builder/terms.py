"""The words of a rule or a pattern: symbols, sets, variables, a run and rows."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..._model.errors import InputError, quoted
from ..._model.limits import MAX_RAY_TERMS, within_limit
from ..._model.notation.drawing import WALL
from ..._model.notation.position import ANY

RUN = "..."
_VARIABLE = re.compile(r"(\$[^\W\d_]\w*)(\+?)")


class Term(NamedTuple):
    """A symbol; a set of them; or a variable, which may be held to a set and advanced through the symbols."""

    word: str
    names: tuple[str, ...] = ()
    is_negated: bool = False
    variable: str | None = None
    offset: int = 0

    @property
    def is_set(self) -> bool:
        return self.is_negated or len(self.names) > 1 or bool(self.variable and self.names)

    def is_same_set(self, other: Term) -> bool:
        return (set(self.names), self.is_negated) == (
            set(other.names),
            other.is_negated,
        ) and not other.variable


class Side(NamedTuple):
    """One side of a rule, or a pattern."""

    terms: tuple[Term, ...]  # row by row
    run: int | None  # which term is repeated
    rows: int

    @property
    def text(self) -> str:
        words = [
            f"{term.word} {RUN}" if cell == self.run else term.word for cell, term in enumerate(self.terms)
        ]
        width = len(words) // self.rows
        return " / ".join(" ".join(words[first : first + width]) for first in range(0, len(words), width))

    def stretched(self, repeats: int) -> tuple[Term, ...]:
        if self.run is None:
            return self.terms
        return (
            self.terms[: self.run]
            + self.terms[self.run : self.run + 1] * repeats
            + self.terms[self.run + 1 :]
        )


def read_side(text: str, symbols: Collection[str]) -> Side:
    """A word that is one of the `symbols` is that symbol, whatever it looks like."""
    rows = [list(split_side(row, symbols)) for row in text.split("/")]
    words = [word for row in rows for word in row]
    if len(rows) > 1 and RUN in words:
        raise InputError("rows and runs do not mix: leave out the / or the ...")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"row {number} has {len(row)} symbols, but row 1 has {len(rows[0])}; fill it out"
            )
    if words.count(RUN) > 1:
        raise InputError("a side has only one run (...); write the other as a move of its own")
    if RUN in words:
        within_limit(len(words) - 2, MAX_RAY_TERMS, "symbols beside a run")
    terms = tuple(_term(word, symbols) for word in words if word != RUN)
    run = words.index(RUN) - 1 if RUN in words else None
    if run is not None and (run < 0 or terms[run].variable):
        raise InputError("a run repeats the symbol or set before it, as in `. ...`; a variable cannot run")
    return Side(terms, run, len(rows))


def split_side(text: str, symbols: Collection[str]) -> Iterator[str]:
    for word in text.replace(",", " ").split():
        run_together = word not in symbols and not _VARIABLE.search(word) and set(word) <= set(symbols)
        if run_together and word != RUN and all(len(symbol) == 1 for symbol in symbols):
            yield from word
        else:
            yield RUN if word == "\u2026" and word not in symbols else word


def looks_like_a_set(word: str) -> bool:
    return not _VARIABLE.match(word) and (word.startswith("!") or "|" in word)


def _term(word: str, symbols: Collection[str]) -> Term:
    if match := _VARIABLE.match(word):
        return _variable(word, match, symbols)
    if word == ANY:
        raise InputError("`?` belongs in goals; in a rule, a variable like $x stands for any symbol")
    if word in symbols or not looks_like_a_set(word):
        return Term(word, (word,))
    return Term(word, _members(word, word.removeprefix("!"), symbols), word.startswith("!"))


def _variable(word: str, match: re.Match[str], symbols: Collection[str]) -> Term:
    name, offset, rest = match[1], len(match[2]), word[match.end() :]
    if not rest:
        return Term(word, variable=name, offset=offset)
    if rest.startswith("=!") or (rest.startswith("!=") and rest[2:] and not rest.startswith("!=|")):
        raise InputError(f"to keep {name} from some symbols, write {name}!{rest[2:]}")
    if rest[0] not in "=!":
        raise InputError(f"{quoted(word)} is not a variable like $name, $name+, $name=a|b or $name!a|b")
    names = _members(word, rest[1:], symbols)
    if rest[0] == "=" and WALL in names:
        raise InputError(
            f"no variable matches a wall; take # out of {quoted(word)}, or use a set with no name"
        )
    return Term(word, names, rest[0] == "!", name, offset)


def _members(word: str, listed: str, symbols: Collection[str]) -> tuple[str, ...]:
    names = listed.split("|")
    for name in set(names).difference(symbols):
        if not name:
            raise InputError(
                f"the set {quoted(word)} lacks a symbol; write it with no spaces, like a|b or !a"
            )
        if name.startswith("!"):
            raise InputError(f"in {quoted(word)}, one ! at the front covers the whole set, as in !a|b")
        if _VARIABLE.match(name):
            raise InputError(f"a set lists symbols, not variables like the {name} in {quoted(word)}")
        if name.endswith(RUN):
            raise InputError(f"in {quoted(word)}, put a space before the run's {RUN}")
        if len(name) > 1 and set(name) <= set(symbols):
            raise InputError(f"in {quoted(word)}, put | between the symbols: {'|'.join(name)}")
    return tuple(names)
