"""Layers as bitmaps of ranks: three bits a position, whatever its size."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..._encoding.ranking import Ranking, choose_split
from ..._native import sweep as kernels
from ..._native.arrays import Array, sorted_distinct
from ..._runtime.run import Run
from ..._successors.rules import RuleSpace
from .layers import UNSEEN, Depths, KeptLayers
from .row_graph import RowGraph, rank_rows

_RANKS_PER_CALL = 1 << 22
_WORDS_PER_PIECE = 1 << 11


class Sweep:
    """Distances to the seeds along a graph's moves, layer by layer."""

    def __init__(self, graph: RowGraph, height: int, seeds: Array, run: Run) -> None:
        self._threads, self.width = run.threads, graph.maps.shape[1]
        words = self.width // 64 + 1
        run.budget.reserve(3 * 8 * height * (words + 1) + 2 * graph.maps.nbytes)
        self._moves = _row_moves(graph, height, words)
        self.seen, self.frontier, self.spare = (
            kernels.Layer(np.zeros((height, words), np.uint64), np.zeros(height, np.int64)) for _ in range(3)
        )
        self.seen.bits[:, -1] = ~np.uint64(0) << np.uint64(self.width % 64)
        rows, columns = np.divmod(sorted_distinct(seeds[:, None])[:, 0], self.width)
        bits = np.uint64(1) << (columns & 63).astype(np.uint64)
        for layer in (self.seen, self.frontier):
            np.bitwise_or.at(layer.bits, (rows, columns >> 6), bits)
            np.add.at(layer.counts, rows, 1)
        step = max(1, _RANKS_PER_CALL // (64 * words))
        self.spans = [kernels.Span(first, min(first + step, height)) for first in range(0, height, step)]

    def advance(self) -> int:
        """Make the next layer the frontier, and return its size. `spare` then holds the one before."""

        def sweep(span: kernels.Span) -> None:
            marks = np.zeros(64 * self.seen.bits.shape[1], np.uint8)
            scratch = kernels.Scratch(np.empty(self.width, np.uint16), marks, marks.view(np.uint64))
            kernels.sweep_rows(self._moves, span, self.frontier, self.seen, self.spare, scratch)

        self._threads.share(sweep, self.spans)
        self.frontier, self.spare = self.spare, self.frontier
        return int(self.frontier.counts.sum())

    def stamp(self, distance: int, distances: Array) -> None:
        """Write the distance at each rank of the frontier."""
        as_bytes = distances.view(np.uint8).reshape(-1, self.width, distances.itemsize)

        def stamp(span: kernels.Span) -> None:
            for byte, value in enumerate(distances.dtype.type(distance).tobytes()):
                kernels.stamp_rows(self.frontier, span, value, byte, as_bytes)

        self._threads.share(stamp, self.spans)


def _row_moves(graph: RowGraph, height: int, words: int) -> kernels.RowMoves:
    count, width = graph.maps.shape
    outward = np.full((count, 64 * words), width, np.uint16)
    outward[np.arange(count)[:, None], graph.maps] = np.arange(width, dtype=np.uint16)
    outward[:, width] = width
    arrives = outward < width
    return kernels.RowMoves(
        first_move=np.searchsorted(graph.rows, np.arange(height + 1, dtype=graph.rows.dtype)).astype(
            np.uint64
        ),
        nearer=graph.targets.astype(np.uint32),
        shuffle=graph.shuffles.astype(np.uint32),
        inward=graph.maps,
        outward=outward,
        has_outward=arrives.sum(axis=1) == (graph.maps < width).sum(axis=1),
        arrivals=np.packbits(arrives, axis=1, bitorder="little").view("<u8").astype(np.uint64),
    )


class BitmapLayers(Depths):
    store = "bitmap"
    space: RuleSpace

    def __init__(
        self, space: RuleSpace, ranking: Ranking, sweep: Sweep, is_backward: bool, keep_depths: bool, run: Run
    ) -> None:
        super().__init__(space, is_backward, run)
        self.ranking, self._sweep = ranking, sweep
        self.stored = np.zeros(len(ranking) if keep_depths else 0, np.uint8)  # [rank] -> depth + 1, or 0
        self._note(int(sweep.frontier.counts.sum()))

    @classmethod
    def replacing(
        cls, earlier: KeptLayers, space: RuleSpace, least_width: int, keep_depths: bool, run: Run
    ) -> BitmapLayers | None:
        """The same search from its seeds again, since sweeping its layers is quicker than ranking them.

        None if the rules give no ranking, or none whose rows are wide enough.
        """
        seeds = earlier.space.unpack(earlier.space.joined(earlier.pieces(0)))
        inward = space.analysis if earlier.is_backward else space.analysis.backward
        if inward is None or len(set(map(inward.structure.conserved_census, seeds))) != 1:
            return None
        split = choose_split(inward.structure, inward.structure.census(seeds[0]))
        if len(split.columns) < least_width or (ranked := rank_rows(inward, split, seeds, run)) is None:
            return None
        ranking, graph = ranked
        run.budget.reserve(len(ranking) * (1.4 if keep_depths else 0.4))
        sweep = Sweep(graph, len(ranking.rows), ranking.ranks(np.array(seeds)), run)
        return cls(space, ranking, sweep, earlier.is_backward, keep_depths, run)

    def grow(self) -> None:
        self._run.progress.expanded += self.sizes[-1]
        self._note(self._sweep.advance())

    def depths(self, states: Array) -> Array:
        ranks = self.ranking.ranks(self.space.packing.unpack_array(states))
        return np.where(ranks >= 0, self.stored[ranks].astype(np.int64) - 1, UNSEEN)

    def frontier(self) -> Iterator[Array]:
        layer = self._sweep.frontier if self.sizes[-1] else self._sweep.spare
        for span in self._sweep.spans:
            self._run.budget.check()
            rows = span.first + np.flatnonzero(layer.counts[span.first : span.stop])
            words = layer.bits[rows]
            filled = np.flatnonzero(words != 0)
            for some in np.array_split(filled, 1 + len(filled) // _WORDS_PER_PIECE):
                bits = np.unpackbits(words.take(some).astype("<u8").view(np.uint8), bitorder="little")
                which, bit = np.divmod(np.flatnonzero(bits.view(bool)), 64)
                row, word = np.divmod(some[which], words.shape[1])
                symbols = self.ranking.symbols(rows[row] * self.ranking.width + 64 * word + bit)
                yield self.space.packing.pack_array(symbols)

    def _note(self, size: int) -> None:
        if len(self.stored):
            if len(self.sizes) == np.iinfo(self.stored.dtype).max:
                self._run.budget.reserve(2 * self.stored.nbytes)
                self.stored = self.stored.astype(f"u{2 * self.stored.itemsize}")
            self._sweep.stamp(len(self.sizes) + 1, self.stored)
        super()._note(size)
