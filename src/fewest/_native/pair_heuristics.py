"""Fitting the heuristics to a goal that comes with each question. `heuristics.py` has their two forms.

A state's *key* is the sum of its atoms' potentials, so a move changes it by one difference for each piece:

    | the sum of the journeys, signed | key in the second projection | key in the first |
      24 bits                           20 bits                        20 bits
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .arrays import I32, I64, U8, Array, U32x2, Words
from .heuristics import FAR, VIEW_BITS, Journeys, PairTerms, Projections
from .jit import i64, inline, u64
from .moves import entry, tally


class Scratch(NamedTuple):
    atoms: U32x2  # [end, n]: the counted atoms of the start and of the goal
    nearest: I32
    shares: I32  # [atom] -> its share of the journeys


class Sight(NamedTuple):
    """What one side of a search knows of the way to the other end."""

    key: int  # of its root
    first: U8  # [place] -> the distance in each projection
    second: U8


@inline
def _place(projections: Projections, view: int, key: int) -> int:
    return u64(projections.places[view, (u64(key) >> u64(VIEW_BITS * view)) & u64((1 << VIEW_BITS) - 1)])


@inline
def journeys_in(key: int) -> int:
    return key >> 2 * VIEW_BITS


@inline
def projected_estimate(projections: Projections, sight: Sight, key: int) -> int:
    return i64(sight.first[_place(projections, 0, key)]) + i64(sight.second[_place(projections, 1, key)])


@inline
def fit_to_ends(
    terms: PairTerms, ends: Array, forward: I64, backward: I64, scratch: Scratch
) -> tuple[Sight, Sight]:
    """Fill in each side's potentials for a start and a goal."""
    start, goal, projections = ends[0], ends[1], terms.projections
    here = scratch.atoms[0, : _list_atoms(terms.journeys, start, scratch.atoms[0])]
    there = scratch.atoms[1, : _list_atoms(terms.journeys, goal, scratch.atoms[1])]
    # States with other pieces than the projections know are read as key 0, whose distance to itself is 0.
    is_known = i64(_has_the_pieces(projections, start) & _has_the_pieces(projections, goal))
    at_start = is_known * tally(projections.sums, 0, start)
    at_goal = is_known * tally(projections.sums, 0, goal)
    return (
        _aim_side(terms, i64(0), here, there, at_start, at_goal, is_known, forward, scratch),
        _aim_side(terms, i64(1), there, here, at_goal, at_start, is_known, backward, scratch),
    )


@inline
def _aim_side(
    terms: PairTerms,
    side: int,
    own: Array,
    targets: Array,
    key: int,
    target_key: int,
    is_known: int,
    potential: I64,
    scratch: Scratch,
) -> Sight:
    journeys, projections, tables = terms.journeys, terms.projections, terms.projections.distances[side]
    total = _set_shares(
        journeys.distances[side], journeys.counted, own, targets, scratch.nearest, scratch.shares
    )
    for atom in range(len(potential)):
        potential[atom] = (i64(scratch.shares[atom]) << 2 * VIEW_BITS) + (
            projections.weights[atom] & -is_known
        )
    first = tables[0, _place(projections, 0, target_key)]
    second = tables[1, _place(projections, 1, target_key)]
    return Sight((total << 2 * VIEW_BITS) + key, first, second)


@inline
def _has_the_pieces(projections: Projections, state: Words) -> bool:
    holds = True
    for piece in range(len(projections.counts)):
        holds &= tally(projections.sums, 1 + piece, state) == projections.counts[piece]
    return holds


@inline
def _list_atoms(journeys: Journeys, state: Words, atoms: Array) -> int:
    count = 0
    for field in range(len(journeys.fields)):
        atom = entry(journeys.fields[field], state, len(state))
        atoms[u64(count)] = atom
        count += journeys.counted[atom]
    return count


@inline
def _set_shares(
    distances: Array, counted: Array, own: Array, targets: Array, nearest: Array, shares: Array
) -> int:
    """Fill `shares`, and return the bound at the root, whose atoms are `own`.

    Identical pieces must end on different targets. So a target that is nobody's nearest adds its detour
    to the bound, and refunds it to whichever piece heads there.
    """
    for index in range(len(own)):
        nearest[index] = FAR
        for target in targets:
            nearest[index] = min(nearest[index], distances[target, own[index]])
    for atom in range(len(shares)):
        shares[atom] = FAR * counted[atom]
    bound = 0
    for target in targets:
        detour, to_target = FAR, distances[target]
        for index in range(len(own)):
            detour = min(detour, to_target[own[index]] - nearest[index])
        bound += detour
        for atom in range(len(shares)):
            shares[atom] = min(shares[atom], np.int32((to_target[atom] - detour) * counted[atom]))
    for atom in own:
        bound += shares[atom]
    return bound
