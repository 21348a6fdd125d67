"""The rules as a few pieces see them, with all others unknown, and the search back from their goals.

Atoms are numbered afresh here. A state is the mover's atom and then its pieces' atoms in order:

    packed    | piece n | ... | piece 1 | mover |      16 bits each, or as many as fit

Its index in a table is the sum of `offsets[place, atom]`. Where there is no mover, atom 0 stands in for one.
"""

from __future__ import annotations

from typing import NamedTuple

from .arrays import I64, U8, U16, U32, U64, I64x2, U16x2
from .cells import Index
from .jit import i64, inline, kernel, short_loop, u64

MOST_PLACES, MOST_ATOMS = 6, 1 << 10  # with so many places
BLOCKED = NO_WAY = 0xFFFF


class Steps(NamedTuple):
    before: U16x2  # [rule, atom after it] -> the atom before; BLOCKED if the rule cannot have left it there
    shares: I64  # [rule] -> what each piece that it moves pays
    arriving: Index  # [atom] -> the rules that bring the mover there; or a piece, if they leave the mover


class Table(NamedTuple):
    offsets: I64x2
    costs: U16  # [index]


class Queue(NamedTuple):
    ring: U64  # of packed states; it has a power of two of places, more than the table
    is_waiting: U8  # [index]
    atom_bits: int
    atoms: U32  # scratch: a state, and one before it
    earlier: U32


@inline
def _step_back(steps: Steps, rule: int, places: int, queue: Queue) -> int:
    """Fill in the state before the rule. Returns how many pieces it moved, or -1 if it cannot apply."""
    moved, earlier = 0, queue.earlier
    for place in range(places):
        atom = steps.before[rule, queue.atoms[place]]
        if atom == BLOCKED:
            return -1
        moved += place > 0 and atom != queue.atoms[place]
        slot = place
        while slot > 1 and earlier[slot - 1] > atom:
            earlier[slot], slot = earlier[slot - 1], slot - 1
        earlier[slot] = atom
    return moved


@inline
def _index(table: Table, atoms: U32) -> int:
    index = 0
    for place in range(len(table.offsets)):
        short_loop()
        index += table.offsets[place, atoms[place]]
    return u64(index)


@inline
def _packed(atoms: U32, places: int, bits: int) -> int:
    packed = u64(0)
    for place in range(places):
        short_loop()
        packed |= u64(atoms[place]) << u64(bits * place)
    return packed


@kernel
def search_back(
    steps: Steps, table: Table, queue: Queue, first: int, stop: int, most: int
) -> tuple[int, int]:
    """Expand up to so many of the states `ring[first:stop]`, and return what is then left.

    A state is queued again whenever its cost falls: at the front after a free move, and else at the back.
    """
    places, mask, bits = len(table.offsets), len(queue.ring) - 1, queue.atom_bits
    while first != stop and most:
        packed, first, most = queue.ring[first & mask], first + 1, most - 1
        for place in range(places):
            short_loop()
            queue.atoms[place] = packed >> u64(bits * place) & u64((1 << bits) - 1)
        here = _index(table, queue.atoms)
        queue.is_waiting[here] = 0

        for place in range(places):
            atom = u64(queue.atoms[place])
            for member in range(steps.arriving.first[atom], steps.arriving.first[atom + u64(1)]):
                rule = u64(steps.arriving.members[member])
                moved = _step_back(steps, rule, places, queue)
                if moved < 0:
                    continue
                index, price = _index(table, queue.earlier), moved * steps.shares[rule]
                cost = min(i64(table.costs[here]) + price, NO_WAY - 1)
                if cost >= table.costs[index]:
                    continue
                table.costs[index] = cost
                if not queue.is_waiting[index]:
                    queue.is_waiting[index] = 1
                    first, stop = first - (price == 0), stop + (price != 0)
                    queue.ring[(stop - 1 if price else first) & mask] = _packed(queue.earlier, places, bits)
    return first, stop
