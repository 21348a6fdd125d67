"""A frontier that keeps the moves which may lie on a path, so that no state's moves are asked for again.

Each state is a numbered *node* with the least *total* found for it. Expanding a node keeps its moves that
beat or tie a total. A kept move is *tight* while it still ties, and the cheapest paths are those of tight
moves. One depth-first pass along them finds the first in move order. Of the states whose estimates tie with
the answer, it expands only those that come before that path.
"""

from __future__ import annotations

import math
from abc import abstractmethod

from ..._model.costs import Cost
from ..._runtime.pausing import Pausable
from .frontier import OneEndedFrontier

ROOT = 0  # a node before the starts, with a move to each
_FEW_NODES = 500


class Graph(OneEndedFrontier):
    @abstractmethod
    def _look_for(self, total: Cost) -> None:
        """From now on, paths must end on a goal at no more than this. No path may cost less."""

    @abstractmethod
    def _keep_fewest_moves(self) -> Pausable[None]:
        """Leave only the tight moves that a breadth-first search over them would take."""

    @abstractmethod
    def _finishes(self) -> Pausable[bool]:
        """Whether tight moves lead to a goal. Depth first, in move order, expanding what it must.

        It gives up, with False, once a free move may have made a cycle of them.
        """

    def probe(self, ceiling: Cost) -> Pausable[None]:
        """Try a depth-first pass at each estimate, since it may be the answer, until that gets costly."""
        walked = 0
        while (
            self.has_heuristic and self.least <= ceiling and self.least < math.inf and not self.met_free_move
        ):
            if walked > max(_FEW_NODES, self.size // 2):
                return
            walked, estimate = walked + self.size, self.least
            self._look_for(estimate)
            if (yield from self._finishes()):
                return
            while self.cheapest_goal == math.inf and self.expand(estimate):
                yield
            if self.cheapest_goal < math.inf:
                return

    def _mark_first_path(self) -> Pausable[None]:
        """Where a move is free, the cheapest paths with the fewest moves are the ones that count."""
        self._look_for(self.cheapest_goal)
        if self.met_free_move or not (yield from self._finishes()):
            self._look_for(self.cheapest_goal)
            yield from self._keep_fewest_moves()
            yield from self._finishes()
