"""A second search beside A*, for questions where it cannot be told beforehand which will end first."""

from __future__ import annotations

import time

from .outcome import Exhaustive, Handover, Outcome


class Rival:
    def __init__(self, search: Exhaustive | None, shares: tuple[float, float]) -> None:
        """`shares` are times A*'s time: the first while this search has proved less, else the second."""
        self._search, self._shares = search, shares
        self._credit, self._proved = 0.0, 0

    def follow(self, seconds: float, proved: int) -> Outcome | None:
        """Take its turn, after the other search took so long and has proved so much."""
        self._credit += seconds * self._shares[self._proved > proved]
        deadline = time.monotonic() + self._credit
        if self._search is None or self._credit <= 0:
            return None
        found = self._search.advance(lambda: time.monotonic() < deadline)
        self._credit, self._proved = deadline - time.monotonic(), self._search.proved
        if found is Handover.NO_ROOM:
            self._search = None
        return None if isinstance(found, Handover) else found
