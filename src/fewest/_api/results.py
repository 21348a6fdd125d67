"""The answers that the library gives."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from .._runtime.progress import NO_SEARCH, Stats

Status = Literal["solved", "unreachable", "beyond_limit", "out_of_budget", "invalid"]


@dataclass(frozen=True, kw_only=True)
class Result:
    """The answer to one question. It is true only when solved."""

    status: Status
    length: int | None = None
    cost: int | None = None
    moves: list[str] = field(default_factory=list)
    path: list[Any] = field(default_factory=list)
    solutions: int | None = None
    lower_bound: int | None = None
    reason: str | None = None
    title: str | None = field(default=None, repr=False)  # of a level in a pack
    stats: Stats = field(default=NO_SEARCH, compare=False, repr=False)

    def __bool__(self) -> bool:
        return self.status == "solved"

    def _repr_svg_(self) -> str:
        return _path_picture(self.status, self.moves, self.path)


@dataclass(frozen=True, kw_only=True)
class Exploration:
    """How many positions lie at each distance. `reason` is set if the budget cut the search short."""

    layers: list[int]
    complete: bool
    farthest: list[Any]
    dead_ends: int | None = None
    reason: str | None = None
    stats: Stats = field(default=NO_SEARCH, compare=False, repr=False)

    @property
    def states(self) -> int:
        return sum(self.layers)

    def _repr_svg_(self) -> str | None:
        return layers_picture(self.layers)


@dataclass(frozen=True, kw_only=True)
class Replay:
    """What became of a sequence of moves: the legal ones, and their path. It is true only when solved."""

    status: Literal["solved", "illegal", "unfinished"]
    length: int
    cost: int
    moves: list[str]
    path: list[Any]
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.status == "solved"

    def _repr_svg_(self) -> str:
        return _path_picture(self.status, self.moves, self.path)


def _path_picture(status: str, moves: list[str], path: list[Any]) -> str:
    from .._view import svg

    return svg.path_svg(moves, path) if path else svg.position_svg(status.replace("_", " "))


def layers_picture(layers: list[int]) -> str | None:
    from .._view import svg

    return svg.layers_svg(layers) if layers else None
