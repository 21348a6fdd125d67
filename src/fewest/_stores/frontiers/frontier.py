"""What A* needs of the place where it keeps its states. There is one for each kind of successor generator.

plain.py      any hashable states, with any numbers as costs. It asks for no state's moves twice
packed.py     rules and games: batches on all cores, with whole costs
two_ended.py  the same, from the goals as well
compiled.py   a compiled function: one state after another inside a kernel, however narrow the search is
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from ..._model.costs import Cost
from ..._runtime.pausing import Pausable
from ..._successors.space import Confirms, Finishes, Space


class PathTest(NamedTuple):
    """All that `Paths` needs, to follow the cheapest paths."""

    space: Space
    finishes: Finishes | None
    confirms: Confirms | None
    total: Any  # what is left at a start, in the space's weights


class Frontier(ABC):
    """States wait in order of their *estimate*, f: the cost so far, g, plus the heuristic's value, h."""

    using: tuple[str, ...]  # for the statistics
    has_heuristic: bool
    has_whole_costs = False
    is_uniform = False  # every move costs 1 and there is no heuristic, so the order is breadth first
    needs_all_ties = False  # even for the first solution
    has_overflowed = False  # a total no longer fits, and another frontier must begin again
    met_free_move = False  # which its order does not account for
    reached: Cost = 0  # the greatest estimate whose turn has come
    cheapest_goal: Cost = math.inf  # once a goal's turn has come

    @property
    @abstractmethod
    def size(self) -> int: ...

    @property
    @abstractmethod
    def least(self) -> Cost:
        """The least estimate; infinite if no state waits."""

    @abstractmethod
    def expand(self, ceiling: Cost) -> bool:
        """Expand some of the first states, up to this estimate. False if none was left."""

    def probe(self, ceiling: Cost) -> Pausable[None]:
        """A first look for the goal, for a frontier that can take ties in a better order than `expand`."""
        yield from ()

    @abstractmethod
    def path_test(self) -> Pausable[PathTest]:
        """Once the cheapest goal is known, and its ties are expanded if all solutions are wanted."""


class OneEndedFrontier(Frontier):
    @abstractmethod
    def totals(self, most: Cost) -> dict[Any, Cost]:
        """The least cost of each state, up to the most."""
