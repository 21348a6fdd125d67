"""Which atoms can hold together, by the h^2 test of Haslum and Geffner (2000), and groups of which one can.

A set of atoms is an integer with a bit for each. The test only ever errs towards "they can": negative
conditions and derived atoms are taken to hold, any add to happen, and only a sure delete. So a pair that it
never reaches is in no state that the start reaches, and nor does an action apply that needs such a pair.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..._model.checkpoints import with_checks
from .grounding import GroundAction, GroundTask

_MOST_PLAIN_PAIRS = 100_000  # in all rounds, past which NumPy repays its import
_ROWS_AT_ONCE = 1024


def as_bits(atoms: Iterable[int]) -> int:
    """Negations are left out."""
    bits = 0
    for atom in atoms:
        if atom >= 0:
            bits |= 1 << atom
    return bits


def members(bits: int) -> Iterator[int]:
    digits = f"{bits:b}"[::-1]
    place = digits.find("1")
    while place >= 0:
        yield place
        place = digits.find("1", place + 1)


class _Relaxed(NamedTuple):
    needs: list[int]
    needed: int  # the same, as bits
    adds: list[int]
    added: int
    kept: int


class Mutexes:
    def __init__(self, task: GroundTask) -> None:
        self._derived, start = task.axioms.keys(), as_bits(task.start)
        #: For each atom, those that can hold beside it. That has the atom itself if it can hold at all.
        self.beside = [start if atom in task.start else 0 for atom in range(len(task.atoms))]
        self.reached, self._mirrored = start, 0
        actions = list(map(self._relaxed, with_checks(task.actions)))
        while self._spread(actions):
            pass

    def beside_all(self, literals: Iterable[int]) -> int | None:
        """The atoms that can hold where these do. None if these cannot."""
        needs = [atom for atom in literals if atom >= 0 and atom not in self._derived]
        beside = self.reached
        for atom in needs:
            beside &= self.beside[atom]
        return None if as_bits(needs) & ~beside else beside

    def _relaxed(self, action: GroundAction) -> _Relaxed:
        needs = [atom for atom in action.condition if atom >= 0 and atom not in self._derived]
        adds = [atom for atom in (*action.effects, *(each for _, each in action.conditional)) if atom >= 0]
        return _Relaxed(
            needs, as_bits(needs), adds, as_bits(adds), ~as_bits(~each for each in action.effects)
        )

    def _spread(self, actions: list[_Relaxed]) -> bool:
        """One round over the actions. False if it found no new pair."""
        rows, before, reached = self.beside, self.beside.copy(), self.reached
        for needs, needed, adds, added, kept in with_checks(actions):
            beside = reached
            for atom in needs:
                beside &= rows[atom]
            if beside & needed == needed:
                after, reached = beside & kept | added, reached | added
                for atom in adds:
                    rows[atom] |= after
        self.reached = reached
        gains = [now ^ then for now, then in zip(rows, before, strict=True)]
        self._mirrored += sum(map(int.bit_count, gains))
        for atom, bits in enumerate(_transposed(gains, self._mirrored > _MOST_PLAIN_PAIRS)):
            rows[atom] |= bits
        return any(gains)


def _transposed(rows: list[int], is_dense: bool) -> list[int]:
    columns = [0] * len(rows)
    if not is_dense:
        for atom, bits in enumerate(rows):
            for other in members(bits):
                columns[other] |= 1 << atom
        return columns
    import numpy as np

    width = (len(rows) + 7) // 8
    for first in with_checks(range(0, len(rows), _ROWS_AT_ONCE)):
        packed = b"".join(row.to_bytes(width, "little") for row in rows[first : first + _ROWS_AT_ONCE])
        flags = np.unpackbits(np.frombuffer(packed, np.uint8).reshape(-1, width), 1, len(rows), "little")
        for atom, column in enumerate(np.packbits(np.ascontiguousarray(flags.T), 1, "little")):
            columns[atom] |= int.from_bytes(column.tobytes(), "little") << first
    return columns


def mutex_groups(mutexes: Mutexes, actions: list[GroundAction], eligible: int) -> list[int]:
    """Groups that may overlap. Each grows along the swaps that actions make of one atom for another."""
    swaps = [0] * len(mutexes.beside)
    for action in with_checks(actions):
        used_up = [atom for atom in action.condition if atom >= 0 and ~atom in action.effects]
        for made in (atom for atom in action.effects if atom >= 0):
            for atom in used_up:
                swaps[atom] |= 1 << made
                swaps[made] |= 1 << atom
    rivals = [eligible & ~beside for beside in mutexes.beside]
    groups, grouped_with = [], [0] * len(swaps)
    for atom in with_checks(members(eligible)):
        while partners := swaps[atom] & rivals[atom] & ~grouped_with[atom]:
            group, near, room, choices = 1 << atom, swaps[atom], rivals[atom], partners
            while choices:
                joining = (choices & -choices).bit_length() - 1
                group, near, room = group | 1 << joining, near | swaps[joining], room & rivals[joining]
                choices = near & room
            groups.append(group)
            for member in members(group):
                grouped_with[member] |= group
    return groups
