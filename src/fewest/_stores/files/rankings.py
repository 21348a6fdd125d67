"""A ranking as named arrays."""

from __future__ import annotations

import numpy as np

from ..._encoding.ranking import Ranking
from ..._encoding.state_set import StateSet
from ..._native.arrays import Array


def ranking_arrays(ranking: Ranking, prefix: str = "") -> dict[str, Array]:
    return {
        f"{prefix}row_symbols": ranking.row_symbols,
        f"{prefix}column_values": ranking.column_values,
        f"{prefix}rows": ranking.rows.states,
        f"{prefix}columns": ranking.columns,
    }


def ranking_from(arrays: dict[str, Array], prefix: str = "") -> Ranking:
    row_symbols, values, rows, columns = (
        arrays[prefix + name] for name in ("row_symbols", "column_values", "rows", "columns")
    )
    domains = tuple(frozenset(np.flatnonzero(site >= 0).tolist()) for site in row_symbols)
    return Ranking(domains, row_symbols, values, StateSet(rows, is_sorted=True), columns)
