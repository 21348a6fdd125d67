"""The gap heuristic (Helmert, 2010): the neighbours that no goal has, times the least cost of mending one."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from typing import Self

import numpy as np

from .._analysis.gaps import EDGE, Adjacencies, adjacencies_of
from .._compile.machine import probe_of
from .._compile.packing import Field
from .._kernels import gaps as kernels
from .._kernels.arrays import Array
from .._kernels.moves import PROBE
from .._model.rules import Carry
from .._runtime.run import Run
from .bound import Aim, Bound
from .travel import TravelBound

_MOST_SYMBOLS = 512
End = Carry | int


class GapBound(Bound):
    name = "bonds"
    adjacencies: kernels.Adjacencies

    def __init__(self, aim: Aim, found: Adjacencies) -> None:
        super().__init__(aim)
        self._found = found

    @classmethod
    def offers(cls, aim: Aim, sizes: Sequence[int]) -> list[Self]:
        rules, structure = aim.analysis.rules, aim.analysis.structure
        if len(rules.symbols) > _MOST_SYMBOLS or not structure.only_permutes or structure.filler is not None:
            return []  # with a blank, each piece's way says more
        found = adjacencies_of(rules, aim.goal, aim.edges)
        return [] if found is None else [cls(aim, found)]

    def build(self, run: Run) -> bool:
        found, symbols = self._found, len(self.aim.analysis.rules.symbols)
        self._is_missing = np.ones((symbols + 1, symbols + 1), np.int8)  # the edge comes last
        self._is_missing[tuple(np.array(sorted(found.good), np.int64).reshape(-1, 2).T)] = 0
        self._tables: dict[object, int] = {}
        self._entries: list[Array] = []

        terms = [self._term(Carry(a, a), Carry(b, b), 1) for a, b in found.adjacencies]
        first_term = [len(terms)]
        for broken, made in found.changes:
            terms += [self._term(Carry(a, a), Carry(b, b), -1) for a, b in broken]
            terms += [self._term(a, b, 1) for a, b in made]
            first_term.append(len(terms))
        fields = [*self.aim.program.packing.fields, Field(0, 0, 0, (symbols,))]
        offsets = np.cumsum([0, *(len(field.symbols) for field in fields)]).tolist()
        self.adjacencies = kernels.Adjacencies(
            fields=np.array(list(map(probe_of, fields, offsets)), PROBE),
            symbols=np.array([symbol for field in fields for symbol in field.symbols], np.uint32),
            width=symbols + 1,
            terms=np.array(terms, kernels.TERM),
            first_term=np.array(first_term, np.uint32),
            values=np.concatenate(self._entries),
            cost_of=np.array(
                [ceil(found.price * count) for count in range(len(found.adjacencies) + 1)], np.int64
            ),
        )
        return bool(self._is_missing[:-1, :-1].sum() > symbols)

    def estimates(self, states: Array) -> Array:
        bounds = np.empty(len(states), np.int64)
        kernels.gap_bounds(
            self.adjacencies, states, np.empty(len(self.adjacencies.fields), np.uint32), bounds
        )
        return bounds

    def outdoes(self, other: Bound) -> bool:
        """A move that mends so few gaps carries so many pieces that their distances often say little."""
        start = self.aim.packed_start()
        return isinstance(other, TravelBound) and 2 * other.estimates(start)[0] < self.estimates(start)[0]

    def _term(self, a: End, b: End, sign: int) -> tuple[int, int, int]:
        """The sites to read, and the table of what their symbols add to the count."""
        key = (*(end.mapping if isinstance(end, Carry) else end for end in (a, b)), sign)
        if key not in self._tables:
            self._tables[key] = len(self._entries) * self._is_missing.size
            self._entries.append(sign * self._is_missing[np.ix_(self._images(a), self._images(b))].ravel())
        edge = len(self.aim.analysis.rules.domains)
        first, second = (
            end.source if isinstance(end, Carry) and end.source != EDGE else edge for end in (a, b)
        )
        return first, second, self._tables[key]

    def _images(self, end: End) -> list[int]:
        edge = len(self._is_missing) - 1
        return [*map(end.image, range(edge)), edge] if isinstance(end, Carry) else [end] * (edge + 1)
