"""A heuristic as data that IDA*'s kernel can read. `_native/heuristics.py` draws each form."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .._encoding.machine import Weight, compile_tallies
from .._encoding.program import Program
from .._native import heuristics as kernels
from .._native.arrays import Array
from .._native.gaps import TERM, Adjacencies
from .._native.moves import PROBE, Tallies

_NO_LOOKUPS = kernels.Lookups(
    first_lookup=np.zeros(1, np.uint64),
    payers=np.zeros((0, 0), PROBE),
    moved=np.zeros(0, np.uint16),
    tables=np.zeros(0, kernels.TABLE),
    rule_as=np.zeros((0, 0), np.uint32),
    steps=np.zeros(0, kernels.STEP),
    shuffles=np.zeros(0, np.uint16),
    distances=np.zeros(0, np.uint8),
    cost_of=np.zeros(0, np.int64),
)
_NO_KEYED = kernels.Keyed(
    Tallies(np.zeros(0, PROBE), np.zeros((0, 0), np.int64)),
    np.zeros(0, np.int64),
    np.zeros(0, np.uint16),
    1,
    1,
)
_NO_ADJACENCIES = Adjacencies(
    fields=np.zeros(0, PROBE),
    symbols=np.zeros(0, np.uint32),
    width=0,
    terms=np.zeros(0, TERM),
    first_term=np.zeros(1, np.uint32),
    values=np.zeros(0, np.int8),
    cost_of=np.zeros(0, np.int64),
)


class Shares(NamedTuple):
    """The sum of each site's share, over the divisor. STRANDED is the share of a dead end."""

    of: Weight
    divisor: int


class Form(NamedTuple):
    """Its value is the greatest of the parts that are given."""

    shares: Sequence[Shares] = ()
    keyed: kernels.Keyed | None = None
    adjacencies: Adjacencies | None = None
    lookups: kernels.Lookups | None = None
    places: Callable[[Array], Array] | None = None  # [state, lookup]: where states enter the look-ups


def joined(forms: Sequence[Form], program: Program) -> kernels.Terms:
    """The kernel has room for any number of sums, and for one of each other part."""
    return kernels.Terms(
        sums=compile_sums([each for form in forms for each in form.shares], program),
        lookups=next((form.lookups for form in forms if form.lookups), _NO_LOOKUPS),
        keyed=next((form.keyed for form in forms if form.keyed), _NO_KEYED),
        adjacencies=next((form.adjacencies for form in forms if form.adjacencies), _NO_ADJACENCIES),
    )


def compile_sums(shares: Sequence[Shares], program: Program) -> kernels.Sums:
    tallies = compile_tallies([each.of for each in shares], program.packing)
    return kernels.Sums(tallies, np.array([each.divisor for each in shares], np.int64))


def group_totals(lookups: kernels.Lookups, places: Array) -> Array:
    """[state, group]"""
    firsts = lookups.first_lookup[:-1].astype(np.int64)
    return np.add.reduceat(lookups.cost_of[places["distance"]], firsts, axis=1)
