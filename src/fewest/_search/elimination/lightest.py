"""The lightest members of a coset, by weighing them all.

A member is a *row* plus a *column*, each a sum of some of the basis. Its weight is a sum over the axes, which
is a product of two matrices: one says which amount each row has, the other what that weighs in each column.
Weights are whole numbers below 2^53, so floats add them exactly.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

import numpy as np

from ..._native.arrays import Array
from ..._runtime import thresholds
from ..._runtime.pausing import Pausable
from ..._runtime.run import Run
from .axes import Dial
from .equations import Block

Basis = list[tuple[int, list[int]]]
_MOST_SIDE, _MOST_CELLS = 1024, 1 << 22  # of a matrix
_BYTES_PER_AMOUNT = 40


def lightest_in(
    block: Block, dials: Sequence[Dial], first: Sequence[int], run: Run, *, takes_any: bool
) -> Pausable[list[tuple[int, ...]]]:
    """`first` is any member. There is one dial for each of the block's axes."""
    orders, weights = (
        np.array([dial.order for dial in dials]),
        np.concatenate([dial.weights for dial in dials]),
    )
    offsets, axis_of = np.cumsum(orders) - orders, np.repeat(np.arange(len(dials)), orders)
    amount_of = np.arange(len(weights)) - offsets[axis_of]
    side = min(_MOST_SIDE, _MOST_CELLS // len(weights), int(block.size**0.5) + 1)
    columns, rest = _sums_of_some(block.basis, orders, side)
    rows, rest = _sums_of_some(rest, orders, side)
    in_columns = (
        weights[offsets[axis_of] + (amount_of + columns[:, axis_of]) % orders[axis_of]].astype(float).T
    )
    outer = np.array([amounts for _, amounts in rest], np.int64).reshape(len(rest), len(dials))
    least, found = np.inf, list[tuple[int, ...]]()
    for times in product(*(range(multiples) for multiples, _ in rest)):
        some = (rows + first + np.array(times, np.int64) @ outer) % orders
        totals = (some[:, axis_of] == amount_of).astype(float) @ in_columns
        if totals.min() < least:
            least, found = totals.min(), []
        row, column = (each[: 1 - len(found) if takes_any else None] for each in np.nonzero(totals == least))
        run.budget.reserve(_BYTES_PER_AMOUNT * len(row) * len(dials))
        found += map(tuple, ((some[row] + columns[column]) % orders).tolist())
        run.progress.work += thresholds.WEIGHED * totals.size * len(weights)
        run.budget.check()
        yield
    return found


def _sums_of_some(basis: Basis, orders: Array, most: int) -> tuple[Array, Basis]:
    """[sum, axis], for as many vectors as have at most so many sums; and the other vectors."""
    sums, others = np.zeros((1, len(orders)), np.int64), Basis()
    for multiples, amounts in basis:
        if len(sums) * multiples <= most:
            sums = np.concatenate([(sums + times * np.array(amounts)) % orders for times in range(multiples)])
        else:
            others.append((multiples, amounts))
    return sums, others
