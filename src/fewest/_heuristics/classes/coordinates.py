"""A colouring of the facelets as a coordinate: its keys in any frame, and all the values that moves reach."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..._analysis.automorphisms import mixed
from ..._analysis.facelets import MOST_FACELETS, Facelets
from ..._native import coordinates as kernels
from ..._native.arrays import Array
from ..._native.coordinates import Coordinate, Numbering
from ..._runtime.budget import Budget

_KEYS_PER_BUCKET = 4
_SPARE_SLOTS = 0.01


class CoordinateValues(NamedTuple):
    numbering: Numbering
    positions: Array  # [slot] -> a position with that value. A spare slot has the solved one
    used: Array  # the slots that are not spare


class Colouring:
    """Facelets of one colour must stay so when their pieces turn. Then a piece's place says what it shows."""

    def __init__(self, facelets: Facelets, colours: Array) -> None:
        self._facelets, self.colours = facelets, colours

    def terms(self, symmetry: Array, *, inverted: bool = False) -> Array:
        """[piece, facelet] -> what it adds to the key of the position, as the symmetry shows that."""
        facelets = self._facelets
        homes, places = (
            symmetry[facelets.turned[:, facelets.homes, None]],
            symmetry[facelets.turned[:, None, :]],
        )
        at, shown = (homes, places) if inverted else (places, homes)
        terms = mixed(mixed((at * MOST_FACELETS + self.colours[shown]).astype(np.uint64)))
        counts = np.arange(len(facelets.turned))[:, None, None] < facelets.twists[:, None]
        return np.asarray((terms * counts).sum(axis=0, dtype=np.uint64))

    def keys(self, symmetry: Array, positions: Array) -> Array:
        return np.asarray(self.terms(symmetry)[np.arange(positions.shape[1]), positions].sum(axis=1))

    def coordinate(self, frames: Iterable[Array], numbering: Numbering, symmetries: Array) -> Coordinate:
        """An orbit with one colour through all these symmetries is left out, and its terms added once."""
        facelets, terms = self._facelets, np.array(list(frames))
        orbit_of = facelets.orbit_of[facelets.piece_of]
        firsts = (orbit_of == orbit_of[:, None]).argmax(axis=1)
        varies = (self.colours[symmetries] != self.colours[symmetries[:, firsts]]).any(axis=0)
        matters = np.isin(facelets.orbit_of, orbit_of[varies] if varies.any() else orbit_of[0])
        rest = np.flatnonzero(~matters)
        kept = np.ascontiguousarray(terms[:, matters])
        kept[:, 0] += terms[:, rest, facelets.homes[rest]].sum(axis=1, dtype=np.uint64)[:, None]
        return Coordinate(np.flatnonzero(matters).astype(np.uint8), kept, numbering)

    def values(self, most: int, budget: Budget) -> CoordinateValues | None:
        """None if there are more than so many."""
        if (listed := self._listed(most, budget)) is None:
            return None
        positions, keys = listed
        if (numbering := _numbering(keys)) is None:
            return None
        identity = np.arange(len(self.colours))
        slots = slots_of(self.coordinate([self.terms(identity)], numbering, identity[None]), 0, positions)
        by_slot = np.tile(positions[0], (numbering.slots, 1))
        by_slot[slots] = positions
        return CoordinateValues(numbering, by_slot, np.sort(slots))

    def _listed(self, most: int, budget: Budget) -> tuple[Array, Array] | None:
        homes, identity = self._facelets.homes, np.arange(len(self.colours))
        budget.reserve(most * (2 * len(homes) + 40))
        pieces, terms, _ = self.coordinate([self.terms(identity)], Numbering(np.zeros(0), 0), identity[None])
        positions, keys = np.empty((most + 1, len(homes)), np.uint8), np.empty(most + 1, np.uint64)
        cells = np.full(2 * most + 2, -1, np.int32)
        positions[0], keys[:1] = homes, self.keys(identity, homes[None])
        cells[_scaled(keys[:1], len(cells))] = 0
        first, count, moves = 0, 1, _generators(self._facelets.moves)
        while first < count:
            budget.check()
            first, count = kernels.list_values(
                pieces, terms[0], self._sight, moves, positions, keys, cells, first, count
            )
        return None if count == kernels.TOO_MANY else (positions[:count], keys[:count])

    @cached_property
    def _sight(self) -> kernels.Sight:
        facelets = self._facelets
        back = -facelets.twist_of % facelets.twists[facelets.piece_of]
        shown = self.colours[facelets.turned[back, facelets.homes[:, None]]]
        return kernels.Sight(
            facelets.piece_of.astype(np.uint8),
            shown.astype(np.uint16, order="C"),
            np.empty(len(shown), np.uint16),
        )


def slots_of(coordinate: Coordinate, frame: int, positions: Array) -> Array:
    slots = np.empty(len(positions), np.uint32)
    kernels.find_slots(coordinate, frame, positions, slots)
    return slots


def _generators(moves: Array) -> Array:
    """Without those that are powers of earlier ones."""
    kept, powers = [], set[bytes]()
    for move in moves.astype(np.uint8):
        power = move
        if move.tobytes() not in powers:
            kept.append(move)
        while power.tobytes() not in powers and len(powers) < len(moves) ** 2:
            powers.add(power.tobytes())
            power = move[power]
    return np.array(kept)


def _scaled(keys: Array, size: int) -> Array:
    return np.asarray(((keys >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)).astype(np.int64))


def _numbering(keys: Array) -> Numbering | None:
    """The largest buckets choose first, while most slots are free."""
    keys, pilots = np.sort(keys), np.zeros(len(keys) // _KEYS_PER_BUCKET + 1, np.uint16)
    sizes = np.bincount(_scaled(keys, len(pilots)), minlength=len(pilots))
    taken = np.zeros(len(keys) + int(_SPARE_SLOTS * len(keys) + len(keys) ** 0.5), bool)
    order = np.argsort(-sizes.astype(np.int16), kind="stable")
    if not kernels.choose_pilots(keys, np.append(0, sizes.cumsum()), order, taken, pilots):
        return None
    return Numbering(pilots, len(taken))
