"""Counting the bonds that are not good, and what each move would add to that count, without making it."""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import I64, U32, Array, States, Words
from .jit import inline, kernel, short_loop, u64
from .moves import Probes, entry

# Two sites, and a table of their symbols.
TERM = np.dtype([("first", "u4"), ("second", "u4"), ("offset", "u4")])


class Bonds(NamedTuple):
    fields: Probes  # [site], and then the edge. Empty if there are no bonds
    symbols: U32  # [entry]
    width: int  # of each table
    terms: Annotated[Array, TERM, 1]  # the bonds as they stand; then what each rule breaks and makes
    first_term: U32  # [rule], and one past the end
    values: Annotated[Array, np.int8, 1]
    cost_of: I64  # [count]


@inline
def _total(bonds: Bonds, first: int, stop: int, held: U32) -> int:
    total = 0
    for index in range(first, stop):
        short_loop()
        term = bonds.terms[index]
        total += bonds.values[
            u64(term.offset) + u64(held[term.first]) * u64(bonds.width) + u64(held[term.second])
        ]
    return total


@inline
def count_missing(bonds: Bonds, state: Words, held: U32) -> int:
    """It leaves each site's symbol in `held`."""
    for site in range(len(bonds.fields)):
        short_loop()
        held[site] = bonds.symbols[entry(bonds.fields[site], state, len(state))]
    return _total(bonds, u64(0), bonds.first_term[0], held)


@inline
def bound_after(bonds: Bonds, rule: int, missing: int, held: U32) -> int:
    return bonds.cost_of[
        u64(missing + _total(bonds, bonds.first_term[rule], bonds.first_term[rule + u64(1)], held))
    ]


@kernel
def bond_bounds(bonds: Bonds, states: States, held: U32, out: I64) -> None:
    for index in range(len(states)):
        out[index] = bonds.cost_of[count_missing(bonds, states[index], held)]
