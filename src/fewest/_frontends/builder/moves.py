"""Moves as they were stated, and the actions that they stand for on one level."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..._model.board import Board
from ..._model.checkpoints import with_checks
from ..._model.errors import InputError, quoted
from ..._model.game import Action, Consequence
from ..._model.limits import whole_number
from ..._model.notation.ground import Ground
from ..._model.notation.move_names import ends, label
from ..._model.places import NOWHERE, ORTHOGONAL, Direction, Place, direction_name
from ..._model.question import COUNT_MOVES
from ..._model.rules import Naming, Rule
from ..._model.stencil import Surface
from .conditions import Condition
from .placement import Placement

_FEW_PLACES = 16  # past this estimate, a rule surely has more than one


class Cost(NamedTuple):
    usual: int
    by_metric: Mapping[str, int]

    @classmethod
    def read(cls, given: object) -> Cost:
        if not isinstance(given, Mapping):
            return cls(whole_number(given, "a cost", 0), {})
        if COUNT_MOVES in given:
            raise InputError(f"the metric `{COUNT_MOVES}` makes every cost 1; give this one another name")
        return cls(1, {str(metric): whole_number(cost, "a cost", 0) for metric, cost in given.items()})

    def under(self, metric: str | None) -> int:
        return self.by_metric.get(metric or "", self.usual)


class Rewriting(NamedTuple):
    """A rewrite rule as a move."""

    placement: Placement
    letters: str | None
    is_everywhere: bool
    by_changes: bool  # it is named by the cells that it changes

    def actions(self, name: str, cost: int, board: Board, surface: Surface) -> Iterator[Action]:
        placement = self.placement
        for direction, like, place in self.placings(name, cost, board):
            if self.is_everywhere:
                rules = placement.written_out(board, surface, (direction,))
                yield Action(like, everywhere=Consequence(name, tuple(rules)))
            elif place is None:
                yield from (Action(like, ray=ray) for ray in placement.rays(board, direction))
            else:
                yield from map(Action, placement.rules_at(place, surface, like))

    def placings(self, name: str, cost: int, board: Board) -> Iterator[tuple[Direction, Rule, Place | None]]:
        """In move order, each with an empty rule that names and prices it. Rays have no one place."""
        placement, labels = self.placement, self.labels(board)
        for direction in placement.directions:
            like = self.unplaced(name, cost, direction)
            if self.is_everywhere or placement.has_rays:
                yield direction, like, None
                continue
            for place in with_checks(placement.places(board, direction)):
                yield direction, self.named_at(like, place, labels), place

    def unplaced(self, name: str, cost: int, direction: Direction) -> Rule:
        return Rule((), (), (), cost, self._stem(name, direction), self._naming(()), must_change=True)

    def named_at(self, like: Rule, place: Place, labels: Mapping[Place, str]) -> Rule:
        if not labels:
            return like._replace(naming=self._naming(place))
        return like._replace(name=like.name + labels[place], naming=like.naming if self.letters else None)

    def names(self, name: str, board: Board) -> set[str]:
        """Those that do not depend on the position."""
        stems = {self._stem(name, direction) for direction in self.placement.directions}
        return {name + each for each in self.labels(board).values()} or stems

    def labels(self, board: Board) -> dict[Place, str]:
        """What each place adds to the name; empty where that depends on the position."""
        placement = self.placement
        has_no_labels = self.letters or self.by_changes
        if (
            self.is_everywhere
            or placement.has_rays
            or (has_no_labels and placement.count(board) > _FEW_PLACES)
        ):
            return {}
        places = [place for direction in placement.directions for place in placement.places(board, direction)]
        if len(places) == 1:
            return {places[0]: ""}
        if has_no_labels:
            return {}
        sharing = Counter(map(ends, places))
        return {place: label(ends(place) if sharing[ends(place)] == 1 else place, board) for place in places}

    def _stem(self, name: str, direction: Direction) -> str:
        if self.letters:
            return self.letters[ORTHOGONAL.index(direction)]
        return f"{name}@{direction_name(direction)}" if self.is_everywhere and direction != NOWHERE else name

    def _naming(self, place: Place) -> Naming:
        return Naming(place, bool(self.letters), self.by_changes)


class Move(NamedTuple):
    group: str
    body: Rule | Rewriting  # a rule's sites are given by number, and its symbols as written
    cost: Cost
    when: Condition | None = None
    metrics: frozenset[str] | None = None  # those in which it exists

    def actions(self, cost: int, board: Board, surface: Surface, ground: Ground) -> Iterator[Action]:
        if isinstance(self.body, Rewriting):
            yield from self.body.actions(self.group, cost, board, surface)
            return
        rule = self.body._replace(cost=cost)
        if ground.has_marks:
            tests = ((site, ground.in_rules(symbols)) for site, symbols in rule.guard)
            rule = rule._replace(
                guard=tuple((site, ground.pieces(written, surface.marks[site])) for site, written in tests),
                writes=tuple((site, ground.piece_of[symbol]) for site, symbol in rule.writes),
            )
        if (simple := rule.within(surface.domains)) is not None:
            yield Action(simple)

    def names(self, board: Board) -> set[str]:
        return self.body.names(self.group, board) if isinstance(self.body, Rewriting) else {self.body.name}


def checked_letters(letters: object, placement: Placement) -> str:
    is_four = isinstance(letters, str) and len(letters) == 4 and letters.isprintable()
    if not is_four or not isinstance(letters, str) or any(c in ' ,;@()[]{}"' for c in letters):
        raise InputError(
            f'letters are four, for up, down, left and right, like "udlr"; not {quoted(letters)}'
        )
    if not set(placement.directions) <= set(ORTHOGONAL):
        raise InputError("letters name up, down, left and right, so the rule must run along a grid in those")
    return letters
