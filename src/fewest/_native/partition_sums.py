"""The greatest of several sums of look-ups. Many states go through each step together, so no loop waits.

Row 0 of the sums counts the tables that find a dead end. Each other row is one partition of the costs.
"""

from __future__ import annotations

from typing import NamedTuple

from .arrays import I32, I64, U32, I64x2, States, U16x2, U64x2
from .heuristics import DEAD_END
from .jit import u64, vector_kernel


class Lookups(NamedTuple):
    fields: U64x2  # [site] -> word, shift, mask
    first_digit: I32  # [pattern], and one past the end
    sites: I32  # [digit]
    strides: U32  # [digit]
    first_table: I32  # [pattern], and one past the end
    rows: I32  # [table]
    first_entry: I64  # [table]
    entries: I32


@vector_kernel
def greatest_sums(
    lookups: Lookups, states: States, codes: U16x2, indices: U32, sums: I64x2, out: I64
) -> None:
    """`codes[site]`, `indices` and `sums[row]` are scratch space, for as many states as go together."""
    for batch in range((len(states) + len(indices) - 1) // len(indices)):
        some, best = states[batch * len(indices) :][: len(indices)], out[batch * len(indices) :]
        for site in range(len(lookups.fields)):
            word, shift, mask = lookups.fields[site, 0], lookups.fields[site, 1], lookups.fields[site, 2]
            for state in range(len(some)):
                codes[site, state] = (some[state, word] >> shift) & mask
        sums[:] = 0
        for pattern in range(len(lookups.first_digit) - 1):
            indices[:] = 0
            for digit in range(lookups.first_digit[pattern], lookups.first_digit[pattern + 1]):
                digits, stride = codes[lookups.sites[digit]], lookups.strides[digit]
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
