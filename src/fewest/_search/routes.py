"""What every search that has found its goal can say about the ways there."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

from .._model.costs import Cost
from .._model.question import Question, Step, Steps


class Route(NamedTuple):
    start: Any
    steps: Steps
    cost: Cost


class Solved(ABC):
    """The answer to a question that has one. Routes are worked out on demand."""

    __slots__ = ()

    @property
    @abstractmethod
    def cost(self) -> Cost: ...

    @abstractmethod
    def first(self) -> Route: ...


class AllSolved(Solved):
    """From a search that can also tell of the ties."""

    __slots__ = ()

    def first(self) -> Route:
        return next(self.every())

    @abstractmethod
    def every(self) -> Iterator[Route]:
        """By start, and then in move order. Two that pass through the same positions are one."""

    @abstractmethod
    def how_many(self) -> int: ...

    @abstractmethod
    def graph(self, question: Question) -> dict[Any, list[Step]]:
        """Each state on any of them, with its steps that stay on one."""


class OneRoute(Solved):
    """From a search that was asked for no more."""

    def __init__(self, route: Route) -> None:
        self._route = route

    @property
    def cost(self) -> Cost:
        return self._route.cost

    def first(self) -> Route:
        return self._route
