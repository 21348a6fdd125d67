"""Going backward through a space that only knows its way forward, by recording the moves."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .._derive.packing import Array
from .budget import Budget
from .space import Expand, Moves, Space, batch_length
from .state_table import StateTable


def recorded_backward(space: Space, states: Array, budget: Budget) -> Expand:
    """Reverse the moves among `states`, which no move leaves."""
    numbering = StateTable(space.words, budget)
    numbering.lower(states, np.arange(len(states)))

    def record(first: int) -> Array:
        found = [np.empty(0, np.int64)]
        for moves in space.forward(states[first : first + batch_length(space.words)]):
            sources, targets = (
                moves.parents + np.int64(first),
                numbering.numbers(space.canonical(moves.states)),
            )
            found.append(targets << 32 | sources)
        return np.concatenate(found)

    pieces = budget.share(record, range(0, max(1, len(states)), batch_length(space.words)))
    budget.reserve(sum(piece.nbytes for piece in pieces))
    arrivals = np.concatenate(pieces)  # | target | source |, 32 bits each
    arrivals.sort()

    def backward(targets: Array) -> Iterator[Moves]:
        keys = numbering.numbers(targets) << 32
        firsts = np.searchsorted(arrivals, keys)
        counts = np.searchsorted(arrivals, keys + (1 << 32)) - firsts
        parents = np.repeat(np.arange(len(targets)), counts)
        numbers = np.arange(len(parents)) - (np.cumsum(counts) - counts)[parents]
        yield Moves(states[arrivals[firsts[parents] + numbers] & 0xFFFFFFFF], parents, numbers)

    return backward
