"""The answers that the library gives."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from .puzzle import Drawable

Status = Literal["solved", "unreachable", "beyond_limit", "out_of_budget"]


@dataclass(frozen=True, kw_only=True)
class Result(Drawable):
    """The answer to one question. It is true only when solved."""

    status: Status
    length: int | None = None
    cost: int | None = None
    moves: list[str] = field(default_factory=list)
    path: list[Any] = field(default_factory=list)
    solutions: int | None = None
    lower_bound: int | None = None
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.status == "solved"


@dataclass(frozen=True, kw_only=True)
class Exploration(Drawable):
    """How many positions lie at each distance. `reason` is set if the budget cut the search short."""

    layers: list[int]
    complete: bool
    farthest: list[Any]
    dead_ends: int | None = None
    reason: str | None = None

    @property
    def states(self) -> int:
        return sum(self.layers)


@dataclass(frozen=True, kw_only=True)
class Replay(Drawable):
    """What became of a sequence of moves: the legal ones, and their path. It is true only when solved."""

    status: Literal["solved", "illegal", "unfinished"]
    length: int
    cost: int
    moves: list[str]
    path: list[Any]
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.status == "solved"
