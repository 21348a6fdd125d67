"""Conflicts: what a few pieces cost beyond their own distances, since they are in each other's way.

Each target has a *price*. A set of pieces is worth its least cost to any targets, less their prices, with the
other cells unknown. All targets that a goal fills are paid for once, so their prices plus the worths of
disjoint sets never exceed a true cost, whatever the prices (a Lagrangian relaxation). They are those at which
single pieces say as much as the start's matching. A set that has no way to any targets is a deadlock.
"""

from __future__ import annotations

from functools import partial
from itertools import combinations
from math import comb

import numpy as np

from .._encoding.cells import Cells
from .._native import conflicts as kernels
from .._native.arrays import Array
from .._native.conflicts import DEADLOCK, MOST_IN_A_SET
from .._native.few_pieces import NO_WAY
from .._native.jit import fixed
from .._runtime.run import Run
from .few_pieces import search_back, with_every_mover
from .heuristic import Candidate, Heuristic, HeuristicTask
from .matching import MatchingHeuristic
from .piece_distances import MOST_MATCHED, PieceDistances

_MOST_GOALS = 2_000_000
_EFFORT = 6
_BYTES_PER_ENTRY = 8  # while it is made
_SETS_AT_ONCE = 1024
_GREATEST_PRICE = 1 << 12  # so that costs stay within 16 bits
_MOST_CONFLICTS = 256  # of one state, that are weighed


class ConflictTables(Heuristic):
    name = "dead_sets"
    helps_later = True

    def __init__(
        self, task: HeuristicTask, distances: PieceDistances, cells: Cells, tables: kernels.Tables
    ) -> None:
        super().__init__(task)
        self._pieces, self._tables = distances.pieces, fixed(tables)
        self._roster = fixed(distances.roster(cells, distances.live))

    def estimates(self, states: Array) -> Array:
        totals, held = np.empty(len(states), np.int64), np.empty(MOST_MATCHED + 1, np.int64)
        scratch = kernels.Scratch(held, np.empty(_MOST_CONFLICTS + 1, kernels.CONFLICT))
        kernels.conflict_estimates(self._roster, self._tables, states, scratch, totals)
        return self._pieces.as_costs(totals)


def conflict_tables(task: HeuristicTask, _most_entries: float) -> list[Candidate]:
    distances, cells = task.distances, task.cells
    if distances is None or cells is None or distances.fills_targets:  # then any one piece may end anywhere
        return []
    homes = [sum(len(distances.targets[target]) for target in pattern) for pattern in distances.patterns]
    movers, live = distances.pieces.movers, len(distances.live)
    return [
        Candidate(partial(_built, task, distances, cells, size), movers * comb(live, size), _EFFORT)
        for size in range(2, min(MOST_IN_A_SET, distances.piece_count) + 1)
        if 0 < movers * sum(comb(count, size) for count in homes) <= _MOST_GOALS
    ]


def _built(
    task: HeuristicTask, distances: PieceDistances, cells: Cells, size: int, run: Run
) -> ConflictTables:
    """For sets of up to so many pieces."""
    movers, live = distances.pieces.movers, len(distances.live)
    run.budget.reserve(_BYTES_PER_ENTRY * movers * comb(live, size))
    prices = MatchingHeuristic(task, distances, cells).prices()
    discounts = (prices.max() - prices).clip(0, _GREATEST_PRICE)  # the same, and none is negative
    # A sorted set's index is the sum of binomials: the count of all sets that sort before it.
    binomials = np.array(
        [[comb(n, place + 1) for n in range(live)] for place in range(MOST_IN_A_SET)], np.int64
    )
    worths = [_worths(distances, discounts, binomials[:count], run) for count in range(1, size + 1)]
    excesses = [_excesses(worths[:count], binomials, run) for count in range(2, size + 1)]
    dearest = (
        sorted(discounts[targets].tolist())[-distances.piece_count :] for targets in distances.patterns
    )
    tables = kernels.Tables(
        binomials=binomials,
        singles=np.ascontiguousarray(worths[0].T),
        first=np.cumsum([0, *(each.shape[1] for each in excesses)]),
        excesses=np.hstack(excesses),
        discounts=max(map(sum, dearest)),
    )
    return ConflictTables(task, distances, cells, tables)


def _worths(distances: PieceDistances, discounts: Array, binomials: Array, run: Run) -> Array:
    """[set, mover], which keeps a walk within the cache. A set has a piece for each row of binomials."""
    (size, live), movers = binomials.shape, distances.pieces.movers
    number_of = {atom: number for number, atom in enumerate(distances.live)}
    homes = (
        sorted((number_of[atom], discounts[target]) for target in each for atom in distances.targets[target])
        for each in distances.patterns
    )
    goals = np.array([each for atoms in homes for each in combinations(atoms, size)], np.int64).reshape(
        -1, size, 2
    )
    goals = goals[(goals[:, 1:, 0] > goals[:, :-1, 0]).all(axis=1)]
    offsets = np.zeros((size + 1, movers + live), np.int64)
    offsets[0, :movers], offsets[1:, movers:] = np.arange(movers), binomials * movers
    seeds, costs = with_every_mover(movers + goals[..., 0], movers), goals[..., 1].sum(axis=1).repeat(movers)
    steps = distances.pieces.steps(distances.live)
    return search_back(steps, offsets, movers * comb(live, size), seeds, run, costs).reshape(-1, movers)


def _excesses(worths: list[Array], binomials: Array, run: Run) -> Array:
    """[mover, set], for the largest sets: the worth beyond that of their singles. 0 if a split has it."""
    excesses = np.empty(worths[-1].shape[::-1], np.uint8)
    for first in range(0, len(worths[-1]), _SETS_AT_ONCE):
        run.budget.check()
        some = np.arange(first, min(first + _SETS_AT_ONCE, len(worths[-1])))
        excesses[:, first : first + len(some)] = _excesses_of(some, worths, binomials).T
    return excesses


def _excesses_of(sets: Array, worths: list[Array], binomials: Array) -> Array:
    size, whole = len(worths), worths[-1][sets]
    members, places = _members(sets, binomials[:size]), range(size)

    def worth_of(part: list[int]) -> Array:
        indices = sum(binomials[rank, members[place]] for rank, place in enumerate(part))
        return np.asarray(worths[len(part) - 1].take(indices, 0), np.int32)

    is_new = np.ones(whole.shape, bool)
    for part in (each for count in range(1, size // 2 + 1) for each in combinations(places, count)):
        is_new &= whole > worth_of([*part]) + worth_of([place for place in places if place not in part])
    excesses = (whole - sum(worth_of([place]) for place in places)).clip(0, DEADLOCK - 1)
    return np.where(whole == NO_WAY, DEADLOCK, excesses * is_new)


def _members(sets: Array, binomials: Array) -> Array:
    """[place, set] -> its piece."""
    members, rest = np.empty((len(binomials), len(sets)), np.int64), sets.copy()
    for place in reversed(range(len(binomials))):
        members[place] = np.searchsorted(binomials[place], rest, "right") - 1
        rest -= binomials[place, members[place]]
    return members
