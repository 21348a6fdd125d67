"""The greatest of several sums of look-ups. Many states go through each step together, so no loop waits.

Row 0 of the sums counts the tables that find a dead end. Each other row is one partition of the costs.
"""

from __future__ import annotations

from typing import NamedTuple

from .arrays import I32, I64, U16, U32, I64x2, States, U16x2, U64x2
from .heuristics import DEAD_END
from .jit import inline, kernel, u64, vector_kernel


class Readers(NamedTuple):
    """A variable's value is a sum, modulo 2^16, of what some fields of a packed state add to it."""

    bare: U16  # [variable]: where it begins
    probes: U64x2  # [probe] -> a field's word, shift and mask, and the entry for its code 0
    entries: U16x2  # [entry] -> a variable, and what is added to it


class Lookups(NamedTuple):
    readers: Readers
    first_digit: I32  # [pattern], and one past the end
    variables: I32  # [digit]
    strides: U32  # [digit]
    first_table: I32  # [pattern], and one past the end
    rows: I32  # [table]
    first_entry: I64  # [table]
    entries: I32


@inline
def _read(readers: Readers, states: States, values: U16x2) -> None:
    for variable in range(len(readers.bare)):
        values[variable, : len(states)] = readers.bare[variable]
    for probe in range(len(readers.probes)):
        word, shift, mask = readers.probes[probe, 0], readers.probes[probe, 1], readers.probes[probe, 2]
        entries = readers.entries[readers.probes[probe, 3] :]
        for state in range(len(states)):
            code = (states[state, word] >> shift) & mask
            values[entries[code, 0], state] += entries[code, 1]


@kernel
def read_variables(readers: Readers, states: States, values: U16x2) -> None:
    """Fill in `values[variable, state]`."""
    _read(readers, states, values)


@vector_kernel
def greatest_sums(
    lookups: Lookups, states: States, values: U16x2, indices: U32, sums: I64x2, out: I64
) -> None:
    """`values[variable]`, `indices` and `sums[row]` are scratch space, for as many states as go together."""
    for batch in range((len(states) + len(indices) - 1) // len(indices)):
        some, best = states[batch * len(indices) :][: len(indices)], out[batch * len(indices) :]
        _read(lookups.readers, some, values)
        sums[:] = 0
        for pattern in range(len(lookups.first_digit) - 1):
            indices[:] = 0
            for digit in range(lookups.first_digit[pattern], lookups.first_digit[pattern + 1]):
                digits, stride = values[lookups.variables[digit]], lookups.strides[digit]
                for state in range(len(some)):
                    indices[state] += digits[state] * stride
            for table in range(lookups.first_table[pattern], lookups.first_table[pattern + 1]):
                entries, row = lookups.entries[lookups.first_entry[table] :], sums[lookups.rows[table]]
                for state in range(len(some)):
                    row[state] += entries[u64(indices[state])]
        for state in range(len(some)):
            best[state] = DEAD_END if sums[0, state] else 0
        for number in range(1, len(sums)):
            for state in range(len(some)):
                best[state] = max(best[state], sums[number, state])
