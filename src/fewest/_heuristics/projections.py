"""Two views of the board with sites merged, such as its rows and its columns, for questions with any goal.

A view sees only how many of each piece stand in each class of sites. That leaves so few states that a table
can hold the distance between every two. A view keeps every move, so it never overestimates; and no move
changes both views, so their distances add up.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, product
from math import comb, prod
from typing import NamedTuple

import numpy as np

from .._analysis.pieces import components
from .._encoding.machine import Weight, compile_tallies
from .._encoding.program import Program
from .._model.guards import State
from .._native.arrays import Array
from .._native.heuristics import NO_WAY, VIEW_BITS, Projections
from .._runtime.run import Run
from .._stores.layers.row_graph import RowGraph
from .abstract_distances import UNREACHED, fill_distances
from .between_pairs import numbered_atoms

Spot = tuple[int, int]  # a piece in a class of sites
_MOST_STATES, _MOST_KEYS = 2048, 1 << VIEW_BITS  # in each view
_FARTHEST = NO_WAY // 2 - 1  # two of these still add up to less than NO_WAY


class _Stride(NamedTuple):
    """What a rule does to counted pieces: it moves one, past others that it needs in their places."""

    source: int
    site: int
    pieces: dict[int, int]  # that may be the one, by symbol
    needs: list[tuple[int, int]]  # (piece, site)


def projections_between_pairs(program: Program, like: State, run: Run) -> Projections | None:
    """For one goal, a pattern database sees more."""
    analysis = program.analysis
    if analysis.piece_moves.together > 1 or not (atoms := numbered_atoms(program)):
        return None
    piece_of = {(site, s): analysis.structure.piece_at[site][s] for site, s in analysis.piece_moves.atoms}
    counts = Counter(dict.fromkeys(piece_of.values(), 0))
    counts.update(piece_of[atom] for atom in enumerate(like) if atom in piece_of)
    strides = list(_strides(program, piece_of))
    views = [_View(classes, piece_of, counts) for classes in _two_partitions(strides, len(like))]
    if not views or not all(view.is_small for view in views):
        return None

    def weight(site: int, symbol: int) -> int:
        first, second = (view.weight(piece_of.get((site, symbol), -1), site) for view in views)
        return first + (second << VIEW_BITS)

    places, distances = zip(*(view.tables(strides, run) for view in views), strict=True)
    to_goal = _stacked(distances)
    return Projections(
        weights=np.array([weight(*atom) for atom in atoms], np.int64),
        sums=compile_tallies([weight, *(_counter(piece, piece_of) for piece in counts)], program.packing),
        counts=np.array(list(counts.values()), np.int64),
        places=_stacked(places),
        distances=np.ascontiguousarray([to_goal.transpose(0, 2, 1), to_goal]),
    )


class _View:
    """Its states are numbered by a key: the sum of each piece's weight in its class."""

    def __init__(
        self, classes: list[list[int]], piece_of: dict[tuple[int, int], int], counts: Counter[int]
    ) -> None:
        self._class_of = {site: number for number, sites in enumerate(classes) for site in sites}
        self._counts = +counts
        spots = sorted(
            {(piece, self._class_of[site]) for (site, _), piece in piece_of.items() if counts[piece]}
        )
        self._spots = {piece: [spot for spot in spots if spot[0] == piece] for piece in self._counts}
        self._weights: dict[Spot, int] = {}
        self._keys = 1
        for piece, own in self._spots.items():
            # A lone piece needs one digit. Alike ones need a digit for each class but the first.
            count = self._counts[piece]
            digits = range(len(own)) if count == 1 else [0, *((count + 1) ** n for n in range(len(own) - 1))]
            self._weights |= {spot: digit * self._keys for spot, digit in zip(own, digits, strict=True)}
            self._keys *= count * digits[-1] + 1

    @property
    def is_small(self) -> bool:
        states = prod(
            comb(len(self._spots[piece]) + count - 1, count) for piece, count in self._counts.items()
        )
        return 1 < states <= _MOST_STATES and self._keys <= _MOST_KEYS

    def weight(self, piece: int, site: int) -> int:
        return self._weights.get((piece, self._class_of[site]), 0)

    def tables(self, strides: list[_Stride], run: Run) -> tuple[Array, Array]:
        """[key] -> state, and [state, goal] -> distance."""
        column = {spot: index for index, spot in enumerate(self._weights)}
        choices = (combinations_with_replacement(self._spots[piece], n) for piece, n in self._counts.items())
        held = np.array([[column[spot] for spots in each for spot in spots] for each in product(*choices)])
        counts = (held[:, :, None] == np.arange(len(column))).sum(axis=1)  # [state, spot]
        keys = counts @ np.array(list(self._weights.values()))
        places = np.zeros(self._keys, np.uint16)
        places[keys] = np.arange(len(keys))

        successors = [places[keys]]  # [move, state]; a state that cannot make the move stays
        for before, after, needs in self._moves(strides):
            if all(spot in column for spot in needs):
                wanted = np.bincount([column[spot] for spot in needs], minlength=len(column))
                change = self._weights[after] - self._weights[before]
                successors.append(places[keys + change * (counts >= wanted).all(axis=1)])
        return places, _all_distances(np.array(successors), run)

    def _moves(self, strides: list[_Stride]) -> set[tuple[Spot, Spot, tuple[Spot, ...]]]:
        """From where to where, and what must be there, the piece itself included."""
        moves = set()
        for stride in strides:
            others = [(piece, self._class_of[site]) for piece, site in stride.needs]
            for piece in stride.pieces.values():
                before, after = (piece, self._class_of[stride.source]), (piece, self._class_of[stride.site])
                if before != after:
                    moves.add((before, after, (before, *others)))
        return moves


def _strides(program: Program, piece_of: dict[tuple[int, int], int]) -> Iterator[_Stride]:
    for rule, flow in zip(program.rules.rules, program.analysis.structure.flows, strict=True):
        for move in flow.moves:
            held = dict(rule.guard).get(move.source, program.rules.domains[move.source])
            if pieces := {s: piece_of[move.source, s] for s in held if (move.source, s) in piece_of}:
                pinned = (atom for atom in flow.pinned.items() if atom in piece_of and atom[0] != move.source)
                yield _Stride(move.source, move.site, pieces, [(piece_of[atom], atom[0]) for atom in pinned])


def _two_partitions(strides: list[_Stride], sites: int) -> list[list[list[int]]]:
    """First the classes that the shortest moves join, then those joined by every move that leaves one."""
    links = {(each.source, each.site) for each in strides if each.source != each.site}
    if not links:
        return []
    shortest = min(abs(a - b) for a, b in links)
    first = components(range(sites), [(a, b) for a, b in links if abs(a - b) == shortest])
    class_of = {site: number for number, members in enumerate(first) for site in members}
    return [first, components(range(sites), [(a, b) for a, b in links if class_of[a] != class_of[b]])]


def _all_distances(successors: Array, run: Run) -> Array:
    """[state, goal]. All goals are searched for at once, as the columns of one table."""
    states = np.arange(successors.shape[1])
    rows, moves = np.nonzero(states[:, None] != successors.T)
    graph = RowGraph(
        rows, moves, successors[moves, rows], np.zeros_like(rows), states[None].astype(np.uint16)
    )
    distances = np.full((len(states), len(states)), UNREACHED, np.uint8)
    fill_distances(graph, states * (len(states) + 1), distances, _FARTHEST, run)
    return distances


def _counter(piece: int, piece_of: dict[tuple[int, int], int]) -> Weight:
    return lambda site, symbol: int(piece_of.get((site, symbol)) == piece)


def _stacked(arrays: Sequence[Array]) -> Array:
    """One array, each padded to the largest."""
    stacked = np.zeros((len(arrays), *np.max([each.shape for each in arrays], axis=0)), arrays[0].dtype)
    for own, array in zip(stacked, arrays, strict=True):
        own[tuple(map(slice, array.shape))] = array
    return stacked
