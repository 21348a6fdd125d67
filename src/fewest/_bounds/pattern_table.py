"""One pattern database (Culberson and Schaeffer, 1998): every distance to the goal, with most pieces merged.

Its rows are those of a ranking, except that rows which free moves join are one. Two more come last:

    | row 0 | row 1 | ... | dead | uncovered |

A *covered* state holds the same pieces as the start, in the eyes of the merged rules. The search back from
the goal reaches all of those that have a way there, so the rest of them are dead. Of an *uncovered* state
nothing is known, and its distance is 0. No move leaves either row.
"""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .._analysis.abstraction import telling_apart
from .._analysis.analysis import Analysis
from .._compile.ranking import Ranking, choose_split
from .._kernels.arrays import Array
from .._model.rules import Rule
from .._runtime.run import Run
from .._spaces.layers.bitmap import Sweep
from .._spaces.layers.row_graph import RowGraph, rank_rows
from .bound import Aim
from .pattern_choice import Pieces, Planner

UNREACHED, _DEEPEST = 255, 254
_MOST_GOAL_STATES = 100_000
_NOT_CONSERVED = -1


class Rows(NamedTuple):
    ranking: Ranking
    merged: Array  # [row of the ranking] -> row of the table

    @property
    def dead(self) -> int:
        return int(self.merged.max()) + 1

    @property
    def uncovered(self) -> int:
        return self.dead + 1

    @property
    def height(self) -> int:
        return self.dead + 2


class Draft(NamedTuple):
    """A table whose size is known, and whose distances are still to be found."""

    rows: Rows
    graph: RowGraph
    goals: Array  # their entries

    def fill_steps(self, steps: Array) -> None:
        """`steps[row, rule]` is zeros, and becomes the next row and the shuffle."""
        # A move that the graph lacks leads to a row from which the search back never came.
        steps["row"] = self.rows.dead
        steps["row"][self.rows.uncovered] = self.rows.uncovered
        steps["row"][self.graph.rows, self.graph.rules] = self.graph.targets
        steps["shuffle"][self.graph.rows, self.graph.rules] = self.graph.shuffles

    def fill_distances(self, distances: Array, run: Run) -> None:
        """`distances[row, column]` comes in as UNREACHED."""
        distances[self.rows.uncovered] = 0
        graph, ranked = self.graph, distances[: self.rows.dead]
        goes_somewhere = (graph.rows != graph.targets) | (graph.shuffles != 0)
        sweep = Sweep(graph.taking(goes_somewhere), len(ranked), self.goals, run)
        for distance in range(_DEEPEST):
            sweep.stamp(distance, ranked)
            if not sweep.advance():
                return
        np.minimum(ranked, _DEEPEST, out=ranked)  # what is left may be farther still, or dead


class PatternTable:
    def __init__(self, aim: Aim, planner: Planner, pieces: Pieces) -> None:
        self._aim, self._planner, self._pieces = aim, planner, pieces
        self._abstraction = telling_apart(planner.structure, pieces | planner.blank)
        self._start = self._abstraction.state(aim.start)

    @cached_property
    def _merged(self) -> Analysis:
        return Analysis(self._abstraction.rules(self._aim.analysis.rules))

    @property
    def covered_pieces(self) -> list[tuple[int, int]]:
        """Merging can close a door between sites, so this may say more than the real rules conserve."""
        return sorted(self._merged.structure.conserved_census(self._start))

    def draft(self, run: Run) -> Draft | None:
        """None if the merged rules' goal cannot be listed, or their moves reversed."""
        merged, tracked = self._merged, self.tracked
        goals = merged.goal_states(self._abstraction.goal(self._aim.goal), self._start, _MOST_GOAL_STATES)
        if not goals:
            return None
        # Untracked pieces stay in the rows, so that their free moves leave the columns alone.
        by_site = enumerate(merged.structure.piece_at)
        untracked = {
            piece for site, at in by_site for symbol, piece in at.items() if not tracked[site, symbol]
        }
        split = choose_split(merged.structure, merged.structure.census(self._start), frozenset(untracked))
        if (ranked := rank_rows(merged, split, goals, run)) is None:
            return None

        ranking, graph = ranked
        is_free = self._free_moves(ranking, graph, tracked)
        joined = _components(len(ranking.rows), graph.rows[is_free], graph.targets[is_free])
        graph = graph._replace(
            rows=joined[graph.rows],
            targets=joined[graph.targets],
            shuffles=np.where(is_free, 0, graph.shuffles),
        )
        rows, columns = np.divmod(ranking.ranks(np.array(goals)), ranking.width)
        in_order = graph.taking(np.argsort(graph.rows, kind="stable"))
        return Draft(Rows(ranking, joined), in_order, joined[rows].astype(np.int64) * ranking.width + columns)

    def view(self, symmetry: Rule) -> View:
        sources, symbols = np.arange(len(self._start)), self._stand_ins.copy()
        for carry in symmetry.carries:
            sources[carry.site] = carry.source
            if carry.mapping is not None:
                symbols[carry.site] = self._stand_ins[carry.site, list(carry.mapping)]
        return View(sources, symbols)

    def covers(self, seen: Array) -> Array:
        """For rows of merged symbols."""
        sites = np.arange(len(self._start))
        pieces, wanted = self._conserved[sites, seen], self._conserved[sites, self._start]
        return np.asarray((np.sort(pieces, axis=1) == np.sort(wanted)).all(axis=1))

    def places(self, seen: Array, rows: Rows) -> tuple[Array, Array]:
        """The row and the column for each row of merged symbols."""
        ranks = rows.ranking.ranks(seen)
        row, column = np.divmod(ranks, rows.ranking.width)
        row = np.where(ranks >= 0, rows.merged[row], rows.dead)
        return np.where(self.covers(seen), row, rows.uncovered), column

    def _by_atom(self, by_site: list[dict[int, int]], default: int) -> Array:
        table = np.full((len(by_site), len(self._aim.analysis.rules.symbols)), default, np.int32)
        for site, by_symbol in enumerate(by_site):
            table[site, list(by_symbol)] = list(by_symbol.values())
        return table

    @cached_property
    def _stand_ins(self) -> Array:
        return self._by_atom(list(self._abstraction.stand_ins), 0)

    @cached_property
    def _conserved(self) -> Array:
        """[site, merged symbol] -> piece"""
        structure = self._merged.structure
        pieces = self._by_atom(structure.piece_at, _NOT_CONSERVED)
        return np.where(np.isin(pieces, list(structure.conserved)), pieces, _NOT_CONSERVED)

    @cached_property
    def tracked(self) -> Array:
        """[site, symbol]"""
        return np.isin(self._by_atom(self._planner.structure.piece_at, -1), list(self._pieces))

    def _free_moves(self, ranking: Ranking, graph: RowGraph, tracked: Array) -> Array:
        """Where tables add up, a move costs nothing in those that do not track the piece that pays for it."""
        if self._planner.paying_sites is None:
            return np.zeros(len(graph.rows), bool)
        sites = np.array(self._planner.paying_sites, np.int64)[graph.rules]
        return np.asarray(~tracked[sites, ranking.row_states(slice(None))[graph.rows, sites]])


class View(NamedTuple):
    """How a table sees states: through a symmetry that keeps the goal, and then merged."""

    sources: Array  # [site] -> the site that it shows
    symbols: Array  # [site, symbol] -> merged symbol

    def of(self, states: Array) -> Array:
        return np.asarray(self.symbols[np.arange(len(self.sources)), states[:, self.sources]])


def _components(count: int, ends: Array, other_ends: Array) -> Array:
    """Number the sets of rows that free moves join, such as the blank's places within one region."""
    labels = np.arange(count)
    while not np.array_equal(labels[ends], labels[other_ends]):
        np.minimum.at(labels, ends, labels[other_ends])
        np.minimum.at(labels, other_ends, labels[ends])
        labels = labels[labels]
    return np.unique(labels, return_inverse=True)[1].astype(np.int32)
