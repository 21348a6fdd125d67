"""Counting a state's gaps, and what each move would add to that count without making the move."""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import I64, U32, Array, States, Words
from .jit import inline, kernel, short_loop, u64
from .moves import Probes, entry

# Two sites, and a table of their symbols.
TERM = np.dtype([("first", "u4"), ("second", "u4"), ("offset", "u4")])


class Adjacencies(NamedTuple):
    fields: Probes  # [site], and then the edge. Empty if there are no adjacencies
    symbols: U32  # [entry]
    width: int  # of each table
    terms: Annotated[Array, TERM, 1]  # the adjacencies as they stand; then what each rule breaks and makes
    first_term: U32  # [rule], and one past the end
    values: Annotated[Array, np.int8, 1]
    cost_of: I64  # [count]


@inline
def _total(adjacencies: Adjacencies, first: int, stop: int, held: U32) -> int:
    total = 0
    for index in range(first, stop):
        short_loop()
        term = adjacencies.terms[index]
        total += adjacencies.values[
            u64(term.offset) + u64(held[term.first]) * u64(adjacencies.width) + u64(held[term.second])
        ]
    return total


@inline
def count_missing(adjacencies: Adjacencies, state: Words, held: U32) -> int:
    """The number of gaps. Each site's symbol is left in `held`."""
    for site in range(len(adjacencies.fields)):
        short_loop()
        held[site] = adjacencies.symbols[entry(adjacencies.fields[site], state, len(state))]
    return _total(adjacencies, u64(0), adjacencies.first_term[0], held)


@inline
def bound_after(adjacencies: Adjacencies, rule: int, missing: int, held: U32) -> int:
    return adjacencies.cost_of[
        u64(
            missing
            + _total(adjacencies, adjacencies.first_term[rule], adjacencies.first_term[rule + u64(1)], held)
        )
    ]


@kernel
def gap_estimates(adjacencies: Adjacencies, states: States, held: U32, out: I64) -> None:
    for index in range(len(states)):
        out[index] = adjacencies.cost_of[count_missing(adjacencies, states[index], held)]
