"""The values of a schema's parameters under which all its required atoms are among those reached so far.

This is semi-naive evaluation of Datalog: each call gives only what needs an atom that is new since the last.
A *row* holds the schema's constants, and then the values of the variables that are bound so far.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from ..._model.checkpoints import CHECK
from .formulas import EQUALS, Literal

Row = tuple[str, ...]
Allowed = dict[str, frozenset[str]]  # the objects of each parameter's type
_ROWS_AT_ONCE = 512


def _picker(places: Sequence[int]) -> Callable[[Row], Row]:
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


class _Shape(NamedTuple):
    """How a join looks at an atom's places."""

    predicate: str
    known: tuple[int, ...]
    new: tuple[tuple[int, frozenset[str]], ...]  # each with the objects that it may have
    repeats: tuple[tuple[int, int], ...]  # pairs that are the same


class _Index:
    """From the objects in a shape's known places to those in its new ones. All schemas share it."""

    def __init__(self, shape: _Shape, facts: list[Row]) -> None:
        self._shape, self._facts, self._indexed = shape, facts, 0
        self._key, self._values = _picker(shape.known), _picker([place for place, _ in shape.new])
        self.values: dict[Row, list[Row]] = {}
        self._numbers: dict[Row, list[int]] = {}  # of the facts behind those

    def catch_up(self) -> None:
        facts, self._indexed = list(enumerate(self._facts[self._indexed :], self._indexed)), len(self._facts)
        for place, allowed in self._shape.new:
            facts = [(number, fact) for number, fact in facts if fact[place] in allowed]
        for place, first in self._shape.repeats:
            facts = [(number, fact) for number, fact in facts if fact[place] == fact[first]]
        for number, fact in facts:
            self.values.setdefault(self._key(fact), []).append(self._values(fact))
            self._numbers.setdefault(self._key(fact), []).append(number)

    def values_from(self, key: Row, first_fact: int) -> list[Row]:
        return self.values.get(key, [])[bisect_left(self._numbers.get(key, []), first_fact) :]


class Facts(defaultdict[str, list[Row]]):
    """The objects of each atom, by predicate, in the order of their reaching."""

    def __init__(self) -> None:
        super().__init__(list)
        self._indices: dict[_Shape, _Index] = {}

    def index(self, shape: _Shape) -> _Index:
        if shape not in self._indices:
            self._indices[shape] = _Index(shape, self[shape.predicate])
        return self._indices[shape]


class _Step:
    """One atom of a join, and the pairs of terms that must differ once it is bound."""

    def __init__(self, atom: Literal, bound: list[str], allowed: Allowed, facts: Facts) -> None:
        terms = atom.terms
        self.new = [term for term in dict.fromkeys(terms) if term not in bound]
        known = tuple(place for place, term in enumerate(terms) if term in bound)
        typed = tuple((terms.index(term), allowed[term]) for term in self.new)
        repeats = tuple(pair for pair in enumerate(map(terms.index, terms)) if pair[0] != pair[1])
        self.index = facts.index(_Shape(atom.predicate, known, typed, repeats))
        self.key = _picker([bound.index(terms[place]) for place in known])
        self.unequal: list[tuple[int, int]] = []  # places in a row

    def extended(self, rows: list[Row]) -> list[Row]:
        matches, key = self.index.values.get, self.key
        return [row + values for row in rows for values in matches(key(row), ())]

    def allowed_of(self, rows: list[Row]) -> list[Row]:
        for one, other in self.unequal:
            rows = [row for row in rows if row[one] != row[other]]
        return rows


class _Plan:
    def __init__(self, atoms: list[Literal], join: Join) -> None:
        """It begins with the first atom, and goes on with whichever is most tied to those before."""
        self._constants, bound, waiting = join.constants, list(join.constants), atoms.copy()
        self._steps: list[_Step] = []

        def looseness(atom: Literal) -> tuple[bool, bool, int, int]:
            new = set(atom.terms).difference(bound)
            is_apart = bool(new) and set(bound[len(join.constants) :]).isdisjoint(atom.terms)
            return is_apart, is_apart and atom.predicate == EQUALS, len(new), len(join.facts[atom.predicate])

        while waiting:
            waiting.remove(atom := min(waiting, key=looseness) if self._steps else waiting[0])
            self._steps.append(step := _Step(atom, bound, join.allowed, join.facts))
            bound += step.new
            for one, other in join.unequal:
                if one in bound and other in bound and (one in step.new or other in step.new):
                    step.unequal.append((bound.index(one), bound.index(other)))
        self._parameters = _picker(list(map(bound.index, join.allowed)))

    def matches(self, first_new: int) -> Iterator[Row]:
        """Those in which the first atom is that fact or a later one."""
        if not self._steps:
            return iter([()])
        first = self._steps[0]
        first.index.catch_up()
        values = first.index.values_from(first.key(self._constants), first_new)
        for step in self._steps[1:] if values else ():
            step.index.catch_up()
        return self._completed([self._constants + each for each in values], 1)

    def _completed(self, rows: list[Row], depth: int) -> Iterator[Row]:
        CHECK.get()()
        rows = self._steps[depth - 1].allowed_of(rows)
        if depth == len(self._steps):
            yield from map(self._parameters, rows)
            return
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[first : first + _ROWS_AT_ONCE]
            yield from self._completed(self._steps[depth].extended(some), depth + 1)


class Join:
    def __init__(self, required: list[Literal], allowed: Allowed, facts: Facts) -> None:
        """The facts of `=` list every object. Of the required negations, only inequalities are heeded."""
        atoms = [each for each in required if each.is_positive]
        self.unequal = [each.terms for each in required if not each.is_positive and each.predicate == EQUALS]
        mentioned = {term for atom in atoms for term in atom.terms}
        self._atoms = atoms + [Literal(EQUALS, (name, name)) for name in allowed if name not in mentioned]
        self.constants, self.allowed, self.facts = tuple(mentioned - allowed.keys()), allowed, facts
        self._plans: dict[int, _Plan] = {}
        self._seen: list[int] | None = None  # how many facts each atom had at the last call
        self._found: set[Row] = set()

    def new_matches(self) -> Iterator[Row]:
        counts = [len(self.facts[atom.predicate]) for atom in self._atoms]
        if not all(counts):
            return
        if self._seen is not None:
            news = [(number, seen) for number, seen in enumerate(self._seen) if seen < counts[number]]
        else:
            news = [(counts.index(min(counts)) if counts else 0, 0)]
        self._seen = counts
        for number, first_new in news:
            if number not in self._plans:
                self._plans[number] = _Plan(self._atoms[number:] + self._atoms[:number], self)
            for row in self._plans[number].matches(first_new):
                if row not in self._found:
                    self._found.add(row)
                    yield row
