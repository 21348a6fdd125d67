"""Sharing pieces out among tables that add up.

A table sees only how its own pieces get in each other's way, and that is mostly near their homes. So a good
split keeps the distances between the homes in each table short.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ..._native.arrays import Array

_ATTEMPTS = 48


def compact_split(
    tables: Sequence[frozenset[int]], apart: Callable[[int, int], int], kind: Callable[[int], object]
) -> list[frozenset[int]]:
    """The best that swaps find, with as many pieces of each kind in each table as these have."""
    pieces = np.array([piece for table in tables for piece in sorted(table)])
    distances = np.array([[apart(one, other) for other in pieces.tolist()] for one in pieces.tolist()])
    distances = (distances + distances.T) * (pieces[:, None] != pieces)
    kinds = list(map(kind, pieces.tolist()))
    kind_of, chance = np.array(list(map(kinds.index, kinds))), np.random.default_rng(0)
    members = np.repeat(np.eye(len(tables), dtype=np.int64), list(map(len, tables)), axis=0)  # [piece, table]

    spreads = {}
    for _ in range(_ATTEMPTS):
        _swap_while_better(members, distances, kind_of[:, None] == kind_of)
        split = tuple(frozenset(pieces[column > 0].tolist()) for column in members.T)
        spreads[split] = int((distances @ members * members).sum())
        members[kind_of.argsort(kind="stable")] = members[np.lexsort([chance.random(len(pieces)), kind_of])]
    return list(min(spreads, key=spreads.__getitem__))


def _swap_while_better(members: Array, distances: Array, may_swap: Array) -> None:
    while True:
        # [piece, other] -> its distance to all in the other's table
        joining = distances @ members @ members.T
        gains = joining.diagonal()[:, None] - joining + distances * (1 - members @ members.T)
        gains = (gains + gains.T) * may_swap
        if gains.max() <= 0:
            return
        pair = list(np.unravel_index(gains.argmax(), gains.shape))
        members[pair] = members[pair[::-1]]
