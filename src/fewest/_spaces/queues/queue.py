"""Cheapest-first search: what every queue of waiting states offers."""

from __future__ import annotations

from abc import ABC, abstractmethod

from ..space import Finishes


class Queue(ABC):
    """States wait in order of their estimate: the cost so far, plus a lower bound on the rest."""

    store: str  # its name in the statistics
    overflowed = False  # a total no longer fits the queue's integers
    expanded = 0  # states, where they are counted
    cheapest_goal: int | None = None

    @property
    @abstractmethod
    def size(self) -> int:
        """The states seen so far."""

    @property
    @abstractmethod
    def least(self) -> int | None:
        """The least estimate; None if no state waits."""

    @abstractmethod
    def expand(self, ceiling: float) -> None:
        """Expand a few of the first states, up to this estimate. A goal is noted, and not expanded."""

    @abstractmethod
    def mark_paths(self, total: int) -> Finishes:
        """Find the states on the way to the cheapest goals: all of them, once every tie is expanded."""
