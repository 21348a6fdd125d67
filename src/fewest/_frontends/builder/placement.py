"""A stencil, with the directions or the lists of sites that say where it goes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..._model.board import Board, as_list
from ..._model.checkpoints import with_checks
from ..._model.errors import InputError, quoted
from ..._model.game import Ray
from ..._model.limits import MAX_RULE_PARTS, MAX_RULES, within_limit
from ..._model.places import (
    NOWHERE,
    ORTHOGONAL,
    Direction,
    Directions,
    Place,
    origins,
    read_directions,
    rectangles,
)
from ..._model.rules import Rule
from ..._model.stencil import Stencil, Surface

UNNAMED = Rule((), (), ())


class Placement(NamedTuple):
    stencil: Stencil
    directions: tuple[Direction, ...] = (NOWHERE,)
    listed: tuple[Place, ...] | None = None  # its places, if they follow no direction

    @classmethod
    def checked(cls, stencil: Stencil, board: Board, directions: Directions | None, at: object) -> Placement:
        if at is not None:
            if directions is not None:
                raise InputError("a rule has `at` or `directions`, not both")
            return cls(stencil, listed=_listed(stencil, board, at))
        if board.kind != "grid" and directions is not None:
            raise InputError("directions need a grid")
        steps = read_directions("orthogonal" if directions is None else directions)
        if len(stencil.tests) == 1 and stencil.runs is None:
            return cls(stencil, listed=tuple((site,) for site in range(board.sites)))
        if board.kind != "grid":
            return cls(stencil, listed=_along_edges(stencil, board))
        is_orthogonal = set(steps) <= set(ORTHOGONAL)
        if board.thin_walls is not None and (stencil.rows > 1 or not is_orthogonal):
            raise InputError('a board with walls = "between" takes only orthogonal rules of one row')
        if stencil.rows > 1 and not is_orthogonal:
            raise InputError(
                "a pattern with rows is turned by quarters, so its directions must be orthogonal"
            )
        placement = cls(stencil, steps)
        most = min(MAX_RULES, MAX_RULE_PARTS // len(stencil.tests))
        within_limit(placement.count(board), most, "places for one rule")
        return placement

    @property
    def has_rays(self) -> bool:
        return self.stencil.runs is not None and self.listed is None

    def count(self, board: Board) -> int:
        """About how many places it has. A ray counts once."""
        if self.listed is not None:
            return len(self.listed)
        before, after = self.stencil.overhang
        reach = max(0, self.stencil.shortest // self.stencil.rows - 1 - before - after)
        return sum(
            max(0, board.rows - abs(down) * reach) * max(0, board.columns - abs(right) * reach)
            for down, right in self.directions
        )

    def places(self, board: Board, direction: Direction) -> list[Place]:
        """Where it has no rays."""
        stencil, length = self.stencil, len(self.stencil.tests)
        if self.listed is not None:
            return list(self.listed)
        if stencil.rows > 1:
            margin = length if any(test.takes_outside for test in stencil.tests) else 0
            places = rectangles(board, direction, stencil.rows, length // stencil.rows, margin)
            return [place for place in places if stencil.may_lie_on(place)]
        return [
            place
            for origin in origins(board, direction, *stencil.overhang)
            if len(place := origin.place(length)) == length
        ]

    def rays(self, board: Board, direction: Direction) -> list[Ray]:
        return [Ray(self.stencil, origin) for origin in origins(board, direction, *self.stencil.overhang)]

    def rules_at(self, place: Place, surface: Surface, like: Rule) -> Iterator[Rule]:
        return self.stencil_for(place).rules_at(place, surface, like)

    def stencil_for(self, place: Place) -> Stencil:
        """With its run, if any, as long as the place needs."""
        return self.stencil.stretched(len(place) - self.stencil.shortest)

    def written_out(self, board: Board, surface: Surface, directions: tuple[Direction, ...]) -> list[Rule]:
        """Its ground rules in move order, each length of a run apart."""
        places = with_checks(self.every_place(board, surface, directions))
        return [rule for place in places for rule in self.rules_at(place, surface, UNNAMED)]

    def every_place(
        self, board: Board, surface: Surface | None, directions: tuple[Direction, ...]
    ) -> list[Place]:
        """With no surface, a run may cover any site."""
        if not self.has_rays:
            places = [place for direction in directions for place in self.places(board, direction)]
        else:
            rays = [ray for direction in directions for ray in self.rays(board, direction)]
            lengths = [
                ray.possible_repeats(surface) if surface else ray.repeats(lambda _: True) for ray in rays
            ]
            within_limit(sum(map(len, lengths)), MAX_RULES, "places and lengths for one run")
            within_limit(sum(map(sum, lengths)), MAX_RULE_PARTS, "sites tested by all lengths of one run")
            places = [
                ray.origin.place(self.stencil.shortest + repeats)
                for ray, possible in zip(rays, lengths, strict=True)
                for repeats in possible
            ]
        return list(dict.fromkeys(places))


def _listed(stencil: Stencil, board: Board, at: object) -> tuple[Place, ...]:
    places = tuple(dict.fromkeys(map(board.place, as_list(at, "lists of sites, like [[1, 2]]"))))
    for place in places:
        if len(place) < stencil.shortest or (len(place) > stencil.shortest and stencil.runs is None):
            numbers = quoted([site + 1 for site in place])
            raise InputError(f"the rule covers {stencil.shortest} sites, but {numbers} has {len(place)}")
    return places


def _along_edges(stencil: Stencil, board: Board) -> tuple[Place, ...]:
    if board.kind == "row":
        raise InputError("the board has no grid or edges to run along; list the rule's sites with `at`")
    if stencil.runs is not None or stencil.rows > 1:
        raise InputError("runs and rows need a grid; or list the rule's sites with `at`")
    if len(stencil.tests) != 2:
        raise InputError(
            f"an edge joins two sites, not {len(stencil.tests)}; list the rule's sites with `at`"
        )
    return tuple(place for a, b in board.edges for place in ((a, b), (b, a)))
