"""Breadth-first search over bitmaps of ranks: three bits a position, whatever its size."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np

from .._derive.invariants import invariants_of
from .._derive.packing import Array, StateSet, packing_of
from .._derive.pieces import structure_of
from .._derive.ranking import Ranking, Shuffles, Split, choose_split
from .._kernels import sweep as kernels
from .._model.rules import Rules, State
from .budget import Budget
from .layers import HashedLayers, Layers
from .outcome import TooLargeError
from .space import RuleSpace
from .state_table import StateTable

_MOST_RULES, _MOST_SITES = 4096, 256
_LEAST_WIDTH = 64  # narrower rows waste their words
_RANKS_PER_CALL = 1 << 22
_WORDS_PER_PIECE = 1 << 11
_BYTES_PER_ROW_MOVE = 64  # while they are being worked out


class RowGraph(NamedTuple):
    """A ranking, and every rule's effect on every row, listed by row."""

    ranking: Ranking
    rows: Array
    rules: Array
    targets: Array
    shuffles: Array
    maps: Array  # [shuffle, column]


def rank_count(rules: Rules, like: State) -> int | None:
    """About how many ranks the states with these pieces need; None if the rules are too many to rank."""
    if len(rules.rules) > _MOST_RULES or len(rules.domains) > _MOST_SITES:
        return None
    structure = structure_of(rules)
    census = structure.census(like)
    sums = [each for each in invariants_of(structure, census) if len(each.terms) == 1]
    return structure.arrangements(census) // prod(
        each.modulus for each in sums if each.terms[0][0].kind == "twist"
    )


def row_graph(rules: Rules, split: Split, seeds: list[State], budget: Budget) -> RowGraph:
    """Rank every state from which these rules lead to a seed."""
    space = RuleSpace(split.rows.rules(rules, keep_avoid=True))
    if space.backward is None:
        raise TooLargeError
    layers = HashedLayers(space, space.backward, space.pack(map(split.rows.state, seeds)), budget)
    layers.exhaust()
    ranking = Ranking.of(rules, split, StateSet(layers.states()))
    numbering = StateTable(space.words, budget)
    numbering.lower(ranking.rows.states, np.arange(len(ranking.rows)))

    found = [np.empty((3, 0), np.int32)]
    for moves in space.forward(ranking.rows.states):
        budget.reserve(_BYTES_PER_ROW_MOVE * sum(each.shape[1] for each in found))
        budget.check()
        targets = numbering.numbers(moves.states)
        found.append(np.array([moves.parents, moves.numbers, targets], np.int32)[:, targets >= 0])
    rows, numbers, targets = np.concatenate(found, axis=1)

    shuffles, shuffle_of = Shuffles(ranking, split), np.zeros(len(rows), np.int32)
    by_rule = np.split(
        np.argsort(numbers.astype(np.uint16), kind="stable"), np.bincount(numbers).cumsum()[:-1]
    )
    for rule, moves_of_rule in zip(rules.rules, by_rule, strict=False):
        budget.check()
        if len(moves_of_rule):
            shuffle_of[moves_of_rule] = shuffles.numbers(rule, rows[moves_of_rule])
    return RowGraph(ranking, rows, numbers, targets, shuffle_of, np.array(shuffles.maps))


class Sweep:
    """Distances to the seeds, layer by layer."""

    def __init__(self, graph: RowGraph, height: int, seeds: Array, budget: Budget) -> None:
        self._budget, self.width = budget, graph.maps.shape[1]
        words = self.width // 64 + 1
        budget.reserve(3 * 8 * height * (words + 1) + 2 * graph.maps.nbytes)
        self._moves = _row_moves(graph, height, words)
        self.seen, self.frontier, self.spare = (
            kernels.Layer(np.zeros((height, words), np.uint64), np.zeros(height, np.int64)) for _ in range(3)
        )
        self.seen.bits[:, -1] = ~np.uint64(0) << np.uint64(self.width % 64)
        rows, columns = np.divmod(np.unique(seeds), self.width)
        for layer in (self.seen, self.frontier):
            np.bitwise_or.at(
                layer.bits, (rows, columns >> 6), np.uint64(1) << (columns & 63).astype(np.uint64)
            )
            np.add.at(layer.counts, rows, 1)
        step = max(1, _RANKS_PER_CALL // (64 * words))
        self.spans = [(first, min(first + step, height)) for first in range(0, height, step)]

    def advance(self) -> int:
        """Make the next layer the frontier, and return its size. `spare` then holds the one before."""

        def sweep(span: tuple[int, int]) -> None:
            marks = np.zeros(64 * self.seen.bits.shape[1], np.uint8)
            scratch = kernels.Scratch(np.empty(self.width, np.uint16), marks, marks.view(np.uint64))
            kernels.sweep_rows(self._moves, span, self.frontier, self.seen, self.spare, scratch)

        self._budget.share(sweep, self.spans)
        self.frontier, self.spare = self.spare, self.frontier
        return int(self.frontier.counts.sum())

    def stamp(self, distance: int, distances: Array) -> None:
        rows = distances.reshape(-1, self.width)
        self._budget.share(lambda span: kernels.stamp_rows(self.frontier, span, distance, rows), self.spans)


def _row_moves(graph: RowGraph, height: int, words: int) -> kernels.RowMoves:
    count, width = graph.maps.shape
    outward = np.full((count, 64 * words), width, np.uint16)
    outward[np.arange(count)[:, None], graph.maps] = np.arange(width, dtype=np.uint16)
    outward[:, width] = width
    arrives = outward < width
    return kernels.RowMoves(
        np.searchsorted(graph.rows, np.arange(height + 1, dtype=graph.rows.dtype)).astype(np.uint64),
        graph.targets.astype(np.uint32),
        graph.shuffles.astype(np.uint32),
        graph.maps,
        outward,
        arrives.sum(axis=1) == (graph.maps < width).sum(axis=1),
        np.packbits(arrives, axis=1, bitorder="little").view("<u8").astype(np.uint64),
    )


class RankedLayers(Layers):
    """The states from which `inward` leads to a seed, by distance. All seeds hold the same pieces."""

    def __init__(self, inward: Rules, seeds: list[State], budget: Budget, *, keep_distances: bool) -> None:
        split = choose_split(structure_of(inward), structure_of(inward).census(seeds[0]))
        if len(split.columns) < _LEAST_WIDTH:
            raise TooLargeError
        graph = row_graph(inward, split, seeds, budget)
        self.ranking, self._budget = graph.ranking, budget
        budget.reserve(len(self.ranking) * (1.4 if keep_distances else 0.4))
        self._sweep = Sweep(graph, len(self.ranking.rows), self.ranking.ranks(np.array(seeds)), budget)
        self.distances = np.zeros(len(self.ranking) if keep_distances else 0, np.uint8)  # plus 1; 0 is unseen
        self.sizes = []
        self._note(int(self._sweep.frontier.counts.sum()))

    def grow(self) -> None:
        self._note(self._sweep.advance())

    def _note(self, size: int) -> None:
        if len(self.distances):
            if len(self.sizes) == np.iinfo(self.distances.dtype).max:
                self._budget.reserve(2 * self.distances.nbytes)
                self.distances = self.distances.astype(f"u{2 * self.distances.itemsize}")
            self._sweep.stamp(len(self.sizes) + 1, self.distances)
        self.sizes.append(size)
        self._budget.progress = self.depth, sum(self.sizes)

    def frontier(self) -> Iterator[Array]:
        layer = self._sweep.frontier if self.sizes[-1] else self._sweep.spare
        for first, last in self._sweep.spans:
            self._budget.check()
            rows = first + np.flatnonzero(layer.counts[first:last])
            words = layer.bits[rows]
            filled = np.flatnonzero(words != 0)
            for some in np.array_split(filled, 1 + len(filled) // _WORDS_PER_PIECE):
                bits = np.unpackbits(words.take(some).astype("<u8").view(np.uint8), bitorder="little")
                which, bit = np.divmod(np.flatnonzero(bits.view(bool)), 64)
                row, word = np.divmod(some[which], words.shape[1])
                symbols = self.ranking.symbols(rows[row] * self.ranking.width + 64 * word + bit)
                yield packing_of(self.ranking.domains).pack_array(symbols)
