"""The gap heuristic (Helmert, 2010): the neighbours that no goal has, times the least cost of mending one."""

from __future__ import annotations

from math import ceil

import numpy as np

from .._analysis.gaps import EDGE, GoalAdjacencies, adjacencies_of
from .._encoding.machine import probe_of
from .._encoding.packing import Field
from .._model.rules import Carry
from .._native import gaps as kernels
from .._native.arrays import Array
from .._native.moves import PROBE
from .forms import Form
from .heuristic import Heuristic, HeuristicTask
from .manhattan import ManhattanDistance

_MOST_SYMBOLS = 512
End = Carry | int


def gap_heuristic(task: HeuristicTask) -> GapHeuristic | None:
    rules, structure = task.analysis.rules, task.analysis.structure
    if task.cells is not None or len(rules.symbols) > _MOST_SYMBOLS or not structure.only_permutes:
        return None
    if structure.filler is not None:
        return None  # with a blank, the Manhattan distance says more
    if (found := adjacencies_of(rules, task.goal, task.edges)) is None:
        return None
    heuristic = GapHeuristic(task, found)
    return heuristic if heuristic.has_gaps else None


class GapHeuristic(Heuristic):
    name = "bonds"

    def __init__(self, task: HeuristicTask, found: GoalAdjacencies) -> None:
        super().__init__(task)
        symbols = len(task.analysis.rules.symbols)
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
        fields = [*self.task.program.packing.fields, Field(0, 0, 0, (symbols,))]
        offsets = np.cumsum([0, *(len(field.symbols) for field in fields)]).tolist()
        self._adjacencies = kernels.Adjacencies(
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
        self.has_gaps = bool(self._is_missing[:-1, :-1].sum() > symbols)

    def estimates(self, states: Array) -> Array:
        estimates = np.empty(len(states), np.int64)
        kernels.gap_estimates(
            self._adjacencies, states, np.empty(len(self._adjacencies.fields), np.uint32), estimates
        )
        return estimates

    def moves_at_start(self) -> float:
        return self.at_start() / max(1, min(rule.cost for rule in self.task.analysis.rules.rules))

    def form(self) -> Form:
        return Form(adjacencies=self._adjacencies)

    def dominates(self, other: Heuristic) -> bool:
        """A move that mends so few gaps carries so many pieces that their distances often say little."""
        return isinstance(other, ManhattanDistance) and 2 * other.at_start() < self.at_start()

    def _term(self, a: End, b: End, sign: int) -> tuple[int, int, int]:
        """The sites to read, and the table of what their symbols add to the count."""
        key = (*(end.mapping if isinstance(end, Carry) else end for end in (a, b)), sign)
        if key not in self._tables:
            self._tables[key] = len(self._entries) * self._is_missing.size
            self._entries.append(sign * self._is_missing[np.ix_(self._images(a), self._images(b))].ravel())
        edge = len(self.task.analysis.rules.domains)
        first, second = (
            end.source if isinstance(end, Carry) and end.source != EDGE else edge for end in (a, b)
        )
        return first, second, self._tables[key]

    def _images(self, end: End) -> list[int]:
        edge = len(self._is_missing) - 1
        return [*map(end.image, range(edge)), edge] if isinstance(end, Carry) else [end] * (edge + 1)
