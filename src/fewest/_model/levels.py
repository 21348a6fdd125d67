"""A game on a board whose walls, marks and thin walls are not yet known, and a level as mere data for it.

Its stencils are placed everywhere, and test each cell's mark as they are played. So it serves every level.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from .board import Board, ThinWalls
from .notation.ground import Ground
from .notation.position import Position
from .notation.spelling import Spelling
from .places import OUTSIDE, Place
from .rules import Naming, Rule
from .stencil import Stencil


class Placed(NamedTuple):
    stencil: Stencil
    sites: Place  # with a run, all that are left of the line
    hub: int | None = None  # a term that is never outside. To the others, a thin wall on the way is the edge

    def within(self, thin_walls: ThinWalls) -> Placed:
        if self.hub is None:
            return self
        sites = list(self.sites)
        for outward in (range(self.hub, len(sites)), range(self.hub, -1, -1)):
            for near, far in pairwise(outward):
                if sites[near] == OUTSIDE or tuple(sorted((sites[near], sites[far]))) in thin_walls:
                    sites[far] = OUTSIDE
        return self._replace(sites=tuple(sites))


class Count(NamedTuple):
    """Of these, from `least` to `most` fit."""

    patterns: tuple[Placed, ...]
    least: int
    most: int


AllOf = tuple[Count, ...]


class OpenAction(NamedTuple):
    name: str
    group: str
    cost: int
    placed: Placed | None
    everywhere: tuple[Placed, ...] = ()  # in place of that: it is applied as a consequence is
    when: AllOf | None = None
    naming: Naming | None = None
    landing: int | None = None  # where the piece on its first site goes, if pieces have ranks
    renamed: Callable[[Board, Place], Rule] | None = None  # thin walls may leave it a shorter name


@dataclass(frozen=True, eq=False)
class OpenGame:
    sites: int
    ground: Ground
    wall: int  # the symbol
    actions: tuple[OpenAction, ...]  # in move order
    goals: tuple[AllOf, ...]  # any will do
    after: tuple[tuple[Placed, ...], ...] = ()
    avoid: tuple[AllOf, ...] = ()
    has_free_moves: bool = False
    columns: int = 0  # where it may have thin walls

    @cached_property
    def has_costs(self) -> bool:
        return self.has_free_moves or any(action.cost != 1 for action in self.actions)

    @cached_property
    def terrain_of(self) -> bytes:
        """For `bytes.translate`: each symbol's mark, or 255 for the wall."""
        marks = enumerate(self.ground.mark_of)
        return bytes(255 if symbol == self.wall else mark for symbol, mark in marks).ljust(256)

    @cached_property
    def is_plain(self) -> bool:
        """Whether each of its levels has plain rules."""
        are_plain = (each.placed and not each.placed.stencil.runs and not each.when for each in self.actions)
        return not self.after and all(are_plain)


class Opened(NamedTuple):
    """A game whose levels users write as just their symbols."""

    game: OpenGame
    spelling: Spelling
    takes_walls: bool  # it has no cycle, which might go through one

    def position(self, symbols: bytes) -> Position:
        return self.spelling.position(list(map(self.spelling.alphabet.names.__getitem__, symbols)))


class Played(NamedTuple):
    """A solution of a level."""

    moves: Sequence[tuple[int, int, int]]  # an action, its run's length, and whether another has its name
    positions: bytes  # their symbols, end to end


class OpenLevel(ABC):
    game: OpenGame
    symbols: bytes  # by site, as written
    thin_walls: ThinWalls | None = None
    has_proofs = True  # that speak of its symbols and sites
    ranks: bytes | None = None  # by site. Pieces of a lower rank move first, whatever the actions' order

    @property
    def terrain(self) -> Hashable | None:
        """Equal for levels that differ only in where their pieces stand; None if those share nothing."""
        return None

    @abstractmethod
    def names(self, played: Played) -> list[str]: ...

    @abstractmethod
    def positions(self, played: Played) -> Iterable[Any]: ...
