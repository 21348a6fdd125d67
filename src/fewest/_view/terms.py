"""The options that a page's claims rest on, in words."""

from __future__ import annotations

from typing import NamedTuple

from .._model.costs import Cost
from .._model.question import COUNT_MOVES
from .wording import grouped


class Terms(NamedTuple):
    clauses: tuple[str, ...] = ()  # such as "without push"
    metric: str | None = None

    @property
    def sentence(self) -> str:
        counting = [f"counting {'every move as 1' if self.metric == COUNT_MOVES else self.metric}"]
        text = "; ".join([*counting * bool(self.metric), *self.clauses])
        return text[:1].upper() + text[1:]

    def cost(self, cost: Cost | None) -> str:
        return f"cost {grouped(cost)}" + f" in {self.metric}" * (self.metric not in (None, COUNT_MOVES))


USUAL_TERMS = Terms()
