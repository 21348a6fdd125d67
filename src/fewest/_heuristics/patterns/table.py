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

from ..._analysis.abstraction import telling_apart
from ..._analysis.analysis import Analysis
from ..._analysis.fingerprint import digest, ordered_fingerprint
from ..._encoding.ranking import Ranking, choose_split
from ..._model.guards import State
from ..._model.rules import Rule
from ..._native.arrays import Array
from ..._native.components import number_components
from ..._runtime.run import Run
from ..._stores.layers.row_graph import RowGraph, rank_rows
from ..abstract_distances import UNREACHED, fill_distances
from ..heuristic import HeuristicTask
from .selection import PatternSelector, Pieces

_DEEPEST = UNREACHED - 1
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


class Skeleton(NamedTuple):
    """The rows and moves of tables that differ only in their goals."""

    rows: Rows
    graph: RowGraph  # without the moves that change nothing
    idle: RowGraph  # those

    def fill_steps(self, steps: Array) -> None:
        """`steps[row, rule]` is zeros, and becomes the next row and the shuffle."""
        # A move that the graph lacks leads to a row from which the search back never came.
        steps["row"] = self.rows.dead
        steps["row"][self.rows.uncovered] = self.rows.uncovered
        steps["row"][self.idle.rows, self.idle.rules] = self.idle.rows
        steps["row"][self.graph.rows, self.graph.rules] = self.graph.targets
        steps["shuffle"][self.graph.rows, self.graph.rules] = self.graph.shuffles

    def fill_distances(self, goals: list[State], distances: Array, run: Run) -> None:
        """`distances[row, column]` comes in as UNREACHED."""
        distances[self.rows.uncovered] = 0
        ranking, joined = self.rows
        rows, columns = np.divmod(ranking.ranks(np.array(goals)), ranking.width)
        seeds = joined[rows].astype(np.int64) * ranking.width + columns
        fill_distances(self.graph, seeds, distances[: self.rows.dead], _DEEPEST, run)


class PatternTable:
    def __init__(self, task: HeuristicTask, selector: PatternSelector, pieces: Pieces) -> None:
        self._task, self._selector, self._pieces = task, selector, pieces
        self._abstraction = telling_apart(selector.structure, pieces | selector.blank)
        self._start = self._abstraction.state(task.start)

    @cached_property
    def _merged(self) -> Analysis:
        return Analysis(self._abstraction.rules(self._task.analysis.rules))

    @property
    def covered_pieces(self) -> list[tuple[int, int]]:
        """Merging can close a door between sites, so this may say more than the real rules conserve."""
        return sorted(self._merged.structure.conserved_census(self._start))

    @cached_property
    def shape(self) -> str:
        """Tables of one shape can share a skeleton."""
        census = sorted(self._merged.structure.census(self._start).items())
        return digest([ordered_fingerprint(self._merged.rules), census, self.tracked.tolist()])

    @cached_property
    def goals(self) -> list[State]:
        """Empty if they cannot be listed."""
        goal = self._abstraction.goal(self._task.goal)
        return [*(self._merged.goal_states(goal, self._start, _MOST_GOAL_STATES) or ())]

    def skeleton(self, goals: list[State], run: Run) -> Skeleton | None:
        """For the goals of all the tables of its shape. None if the merged moves cannot be reversed."""
        merged, tracked = self._merged, self.tracked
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
        joined = np.empty(len(ranking.rows), np.int32)  # such as the blank's places within one region
        number_components(graph.rows[is_free], graph.targets[is_free], joined)
        graph = graph._replace(
            rows=joined[graph.rows],
            targets=joined[graph.targets],
            shuffles=np.where(is_free, 0, graph.shuffles),
        )
        is_idle = (graph.rows == graph.targets) & (graph.shuffles == 0)
        moving = graph.taking(~is_idle)
        in_order = moving.taking(np.argsort(moving.rows, kind="stable"))
        return Skeleton(Rows(ranking, joined), in_order, graph.taking(is_idle))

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
        table = np.full((len(by_site), len(self._task.analysis.rules.symbols)), default, np.int32)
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
        """[site, merged symbol]"""
        sites, symbols = np.nonzero(
            np.isin(self._by_atom(self._selector.structure.piece_at, -1), [*self._pieces])
        )
        tracked = np.zeros(self._stand_ins.shape, bool)
        tracked[sites, self._stand_ins[sites, symbols]] = True
        return tracked

    def _free_moves(self, ranking: Ranking, graph: RowGraph, tracked: Array) -> Array:
        """Where tables add up, a move costs nothing in those that do not track the piece that pays for it."""
        if self._selector.paying_sites is None:
            return np.zeros(len(graph.rows), bool)
        sites = np.array(self._selector.paying_sites, np.int64)[graph.rules]
        return np.asarray(~ranking.rows_holding(tracked)[sites, graph.rows])


class View(NamedTuple):
    """How a table sees states: through a symmetry that keeps the goal, and then merged."""

    sources: Array  # [site] -> the site that it shows
    symbols: Array  # [site, symbol] -> merged symbol

    def of(self, states: Array) -> Array:
        return np.asarray(self.symbols[np.arange(len(self.sources)), states[:, self.sources]])
