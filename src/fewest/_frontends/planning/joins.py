"""The values of a schema's parameters under which all its required atoms are among those reached so far.

This is semi-naive evaluation of Datalog: each call gives only what needs an atom that is new since the last.
A *row* holds the schema's constants, and then the values of the variables that are bound so far.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter

from ..._model.checkpoints import CHECK
from .formulas import EQUALS, Literal

Row = tuple[str, ...]
Facts = defaultdict[str, list[Row]]  # the objects of each atom, by predicate, in the order of their reaching
_ROWS_AT_ONCE = 512


def _picker(places: Sequence[int]) -> Callable[[Row], Row]:
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


class _Step:
    """One atom of a join. Its index leads from the terms that are bound to the values of the others."""

    def __init__(self, atom: Literal, bound: list[str], allowed: dict[str, set[str]], facts: Facts) -> None:
        terms, self._facts = atom.terms, facts[atom.predicate]
        self.new = [term for term in dict.fromkeys(terms) if term not in bound]
        known = [place for place, term in enumerate(terms) if term in bound]
        self._key_of_row = _picker([bound.index(terms[place]) for place in known])
        self._key_of_fact, self._values = _picker(known), _picker(list(map(terms.index, self.new)))
        self._types = [(terms.index(term), allowed[term]) for term in self.new]
        firsts = enumerate(map(terms.index, terms))
        self._repeats = [(place, first) for place, first in firsts if place != first]
        self._index: dict[Row, list[Row]] = {}
        self._indexed = 0

    def catch_up(self, only_from: int | None = None) -> None:
        if only_from is not None:
            self._index, self._indexed = {}, only_from
        facts, self._indexed = self._facts[self._indexed :], len(self._facts)
        for place, allowed in self._types:
            facts = [fact for fact in facts if fact[place] in allowed]
        for place, first in self._repeats:
            facts = [fact for fact in facts if fact[place] == fact[first]]
        for fact in facts:
            self._index.setdefault(self._key_of_fact(fact), []).append(self._values(fact))

    def extended(self, rows: list[Row]) -> list[Row]:
        matches, key = self._index.get, self._key_of_row
        return [row + values for row in rows for values in matches(key(row), ())]


class _Plan:
    def __init__(
        self, atoms: list[Literal], constants: Row, allowed: dict[str, set[str]], facts: Facts
    ) -> None:
        """It begins with the first atom, and goes on with whichever is most tied to those before."""
        self._constants, bound, waiting = constants, list(constants), atoms.copy()
        self._steps: list[_Step] = []

        def looseness(atom: Literal) -> tuple[bool, bool, int, int]:
            new = set(atom.terms).difference(bound)
            is_apart = bool(new) and set(bound[len(constants) :]).isdisjoint(atom.terms)
            return is_apart, is_apart and atom.predicate == EQUALS, len(new), len(facts[atom.predicate])

        while waiting:
            waiting.remove(atom := min(waiting, key=looseness) if self._steps else waiting[0])
            self._steps.append(_Step(atom, bound, allowed, facts))
            bound += self._steps[-1].new
        self._parameters = _picker(list(map(bound.index, allowed)))

    def matches(self, first_new: int) -> Iterator[Row]:
        """Those in which the first atom is that fact or a later one."""
        for step in self._steps:
            step.catch_up(first_new if step is self._steps[0] else None)
        return self._completed([self._constants], 0)

    def _completed(self, rows: list[Row], depth: int) -> Iterator[Row]:
        CHECK.get()()
        if depth == len(self._steps):
            yield from map(self._parameters, rows)
            return
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[first : first + _ROWS_AT_ONCE]
            yield from self._completed(self._steps[depth].extended(some), depth + 1)


class Join:
    def __init__(self, atoms: list[Literal], allowed: dict[str, set[str]], facts: Facts) -> None:
        """`allowed` has the objects of each parameter's type. The facts of `=` list every object."""
        mentioned = {term for atom in atoms for term in atom.terms}
        self._atoms = atoms + [Literal(EQUALS, (name, name)) for name in allowed if name not in mentioned]
        self._constants, self._allowed, self._facts = tuple(mentioned - allowed.keys()), allowed, facts
        self._plans: dict[int, _Plan] = {}
        self._seen: list[int] | None = None  # how many facts each atom had at the last call
        self._found: set[Row] = set()

    def new_matches(self) -> Iterator[Row]:
        counts = [len(self._facts[atom.predicate]) for atom in self._atoms]
        if not all(counts):
            return
        if self._seen is not None:
            news = [(number, seen) for number, seen in enumerate(self._seen) if seen < counts[number]]
        else:
            news = [(counts.index(min(counts)) if counts else 0, 0)]
        self._seen = counts
        for number, first_new in news:
            if number not in self._plans:
                atoms = self._atoms[number:] + self._atoms[:number]
                self._plans[number] = _Plan(atoms, self._constants, self._allowed, self._facts)
            for row in self._plans[number].matches(first_new):
                if row not in self._found:
                    self._found.add(row)
                    yield row
