"""Rewrite rules such as `$tile . -> . $tile`, and patterns, which are a left side alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from math import prod

from ..._model.errors import InputError, quoted
from ..._model.guards import SymbolSet
from ..._model.notation.alphabet import Alphabet
from ..._model.notation.drawing import WALL
from ..._model.stencil import Effect, Runs, Stencil, Take, Test
from .terms import Side, Term, read_side


@dataclass(frozen=True)
class Rewrite:
    left: Side
    right: Side | None  # None in a pattern

    @classmethod
    def parse(cls, text: object, symbols: Collection[str]) -> Rewrite:
        if not isinstance(text, str) or text.count("->") != 1:
            raise InputError(f'a rule has one arrow, like "o . -> . o"; found {quoted(text)}')
        if "<->" in text:
            raise InputError("a rule goes one way; write its reverse as a second move")
        left, right = (read_side(side, symbols) for side in text.split("->"))
        _check_shapes(left, right)
        _check_variables(left, right)
        # Past as many repeats as there are terms, a longer run brings no new pair face to face.
        for repeats in range(1 if left.run is None else len(left.terms) + 1):
            for before, after in zip(left.stretched(repeats), right.stretched(repeats), strict=True):
                _check_facing(before, after)
        return cls(left, right)

    @classmethod
    def pattern(cls, text: object, symbols: Collection[str]) -> Rewrite:
        if not isinstance(text, str) or "->" in text:
            raise InputError(f'a pattern is text with no arrow, like "a b"; found {quoted(text)}')
        if not (side := read_side(text, symbols)).terms:
            raise InputError("the pattern is empty")
        return cls(side, None)

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.left.terms + (self.right.terms if self.right else ())

    @property
    def symbols(self) -> list[str]:
        return [name for term in self.terms for name in term.names]

    @property
    def counts_up(self) -> bool:
        return any(term.offset for term in self.terms)

    @property
    def has_set_or_run(self) -> bool:
        return self.left.run is not None or any(term.is_set for term in self.terms)

    def variants(self, alphabet: Alphabet) -> int:
        """How many ground rules it needs at one place: one for each value of the variables that recur."""
        uses = Counter(term.variable for term in self.left.terms if term.variable)
        return prod(len(self._values(name, alphabet)) for name, count in uses.items() if count > 1)

    def slips(self, owner: str, alphabet: Alphabet) -> list[str]:
        """A note for each variable that matches the floor although the rule does not say so."""
        floor, notes = alphabet.floor, []
        for name in dict.fromkeys(term.variable for term in self.left.terms if term.variable):
            uses = [term for term in self.left.terms if term.variable == name]
            is_told = any(term.names and not term.is_negated for term in uses)
            if not is_told and alphabet.ground.floor in self._values(name, alphabet):
                fix = f"{uses[0].word}{'|' if uses[0].names else '!'}{floor}"
                notes.append(
                    f"in {owner}, {name} also matches the floor {quoted(floor)}; for pieces only, write {fix}"
                )
        return notes

    def stencil(self, alphabet: Alphabet) -> Stencil:
        tests = tuple(self._test(cell, alphabet) for cell in range(len(self.left.terms)))
        right = self.right or self.left
        effects = tuple(self._effect(term, alphabet) if self.right else None for term in right.terms)
        runs = None if self.left.run is None or right.run is None else Runs(self.left.run, right.run)
        return Stencil(tests, effects, runs, self.left.rows)

    def _values(self, variable: str, alphabet: Alphabet) -> SymbolSet:
        uses = (_matched(term, alphabet) for term in self.left.terms if term.variable == variable)
        return frozenset.intersection(*uses)

    def _test(self, cell: int, alphabet: Alphabet) -> Test:
        term, ground = self.left.terms[cell], alphabet.ground
        written = _matched(term, alphabet)
        by_mark = tuple(ground.pieces(written, mark) for mark in range(len(ground.spellings)))
        first = self._take(term, alphabet) if term.variable else None
        takes_outside = term.is_negated and alphabet.wall in written
        return Test(by_mark, takes_outside, first if first and first.source != cell else None)

    def _effect(self, term: Term, alphabet: Alphabet) -> Effect:
        if term.variable:
            return self._take(term, alphabet)
        if term.is_set or term.word == WALL:
            return None
        return alphabet.ground.piece_of[alphabet.number(term.word)]

    def _take(self, term: Term, alphabet: Alphabet) -> Take:
        """From the variable's first cell on the left."""
        source = [each.variable for each in self.left.terms].index(term.variable)
        offset = term.offset - self.left.terms[source].offset
        return Take(source, alphabet.advance(offset) if offset else None)


def _matched(term: Term, alphabet: Alphabet) -> SymbolSet:
    """The written symbols that a term on the left matches."""
    named = alphabet.ground.in_rules(map(alphabet.number, term.names))
    if term.names and not term.is_negated:
        return named
    return (alphabet.movable if term.variable else alphabet.movable | {alphabet.wall}) - named


def _check_shapes(left: Side, right: Side) -> None:
    if (left.run is None) != (right.run is None):
        raise InputError("a run (...) is written on both sides, as in `P . ... !. -> . ... P !.`")
    if left.rows != right.rows:
        raise InputError(f"the rule's sides differ in rows: {left.rows} and {right.rows}")
    if len(left.terms) != len(right.terms):
        lengths = f"{len(left.terms)} and {len(right.terms)} symbols"
        hint = "; a set stays as it is if the right repeats it" * any(term.is_set for term in left.terms)
        raise InputError(f"the rule's sides differ in length: {lengths}{hint}")
    if not left.terms:
        raise InputError("the rule is empty")


def _check_variables(left: Side, right: Side) -> None:
    bound = {term.variable for term in left.terms}
    for term in right.terms:
        if term.variable and term.variable not in bound:
            raise InputError(f"the variable {term.variable} is only on the right")
        if term.variable and term.names:
            raise InputError(f"on the right a variable is plain: write {term.variable}, not {term.word}")


def _check_facing(before: Term, after: Term) -> None:
    if (before.word == WALL) != (after.word == WALL):
        raise InputError("a rule may require a wall (#), but never moves or changes one")
    if after.is_set and not after.is_same_set(before):
        named = f"$v{'' if after.is_negated else '='}{after.word}"
        raise InputError(
            f"a set on the right means unchanged, so {quoted(after.word)} must face the same set, not "
            f"{quoted(before.word)}; to move a piece, write {named} on the left and $v on the right"
        )
