"""The part of a state space that a cheapest-first search has seen, with the moves that may lie on a path.

Each state is a numbered *node* with the least *total* found for it. Expanding a node keeps its moves that
beat or tie a total. A kept move is *tight* while it still ties, and the cheapest paths are those of tight
moves. So paths are listed and counted without asking for any state's moves again.

Long operations are generators, which pause after each slice of work.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from typing import Any

from ..._model.costs import Cost

ROOT = 0  # a node before the starts, with a move to each


class Graph(ABC):
    """Nodes wait in order of their estimate: the total, plus a lower bound on the rest."""

    using: tuple[str, ...]  # for the statistics
    has_bound: bool
    reached: Cost = 0  # the greatest estimate whose turn has come
    cheapest_goal: Cost = math.inf
    met_free_move = False

    @property
    @abstractmethod
    def size(self) -> int: ...

    @property
    @abstractmethod
    def least(self) -> Cost:
        """The least estimate; infinite if no node waits."""

    @abstractmethod
    def advance(self, ceiling: Cost) -> bool:
        """Expand some nodes, up to this estimate, and stop after a goal. False if none was left."""

    @abstractmethod
    def aim(self, total: Cost) -> None:
        """From now on, paths must end on a goal at no more than this. No path may cost less."""

    @abstractmethod
    def keep_fewest_moves(self) -> Iterator[None]:
        """Leave only the tight moves that a breadth-first search over them would take."""

    @abstractmethod
    def finishes(self) -> Generator[None, None, bool]:
        """Whether tight moves lead to a goal. Depth first, in move order, expanding what it must.

        It gives up, with False, once a free move may have made a cycle of them.
        """

    @abstractmethod
    def totals(self, most: Cost) -> dict[Any, Cost]:
        """By state."""
