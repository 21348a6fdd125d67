"""A game that is played in turns, as PuzzleScript's are. `_native/turn_play.py` has what a turn does.

A cell has two *tracks* for each layer: the object on it, and how that is about to move. Each track holds one
*value*, and no two tracks share any but EMPTY:

    values   | EMPTY | objects, from the lowest layer up | five movements for each layer |
    tracks   | each layer's object | each layer's movement |

Sites are numbered down each column, which is the order that movements are resolved in.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntFlag
from functools import cached_property
from typing import Literal, NamedTuple

EMPTY = 0
KEYS = ("up", "down", "left", "right", "action")  # in move order. The first four are the directions too
UP, DOWN, LEFT, RIGHT, ACTION = range(5)

OPENING = len(KEYS)  # in place of a key: the turn that a level may begin with
MOST_TICKS = 10_000  # of one turn, by `again`

Values = frozenset[int]


class Command(IntFlag):
    CANCEL = 1
    RESTART = 2
    WIN = 4
    AGAIN = 8
    CHECKPOINT = 16


class Test(NamedTuple):
    """The track holds one of the values; or, if it is negated, none. EMPTY is never among them."""

    track: int
    values: Values
    is_negated: bool = False


class Write(NamedTuple):
    track: int
    value: int
    only_over: Values | None = None


class Cell(NamedTuple):
    tests: tuple[Test, ...]
    writes: tuple[Write, ...]  # at most one a track
    rigid_layers: tuple[int, ...] = ()  # a movement that is blocked on one of them bans the rule's group


Segment = tuple[Cell, ...]
Bracket = tuple[Segment, ...]  # with an ellipsis between each two


class TurnRule(NamedTuple):
    line: int
    direction: int
    brackets: tuple[Bracket, ...]
    commands: Command

    @property
    def cells(self) -> Iterator[Cell]:
        return (cell for bracket in self.brackets for segment in bracket for cell in segment)

    def with_cells(self, changed: Callable[[Cell], Cell]) -> TurnRule:
        brackets = (tuple(tuple(map(changed, segment)) for segment in bracket) for bracket in self.brackets)
        return self._replace(brackets=tuple(brackets))


class Group(NamedTuple):
    """Its rules are applied in order, again and again, until none changes anything."""

    rules: tuple[TurnRule, ...]
    rigid_number: int = 0  # from 1, if it has a rigid rule


class Block(NamedTuple):
    groups: tuple[Group, ...]
    is_loop: bool
    is_late: bool


class Presence(NamedTuple):
    """Of all these objects in one cell, or of any."""

    objects: Values
    needs_all: bool


class WinCondition(NamedTuple):
    quantifier: Literal["all", "some", "no"]
    subject: Presence
    place: Presence | None


@dataclass(frozen=True, eq=False)
class TurnGame:
    layers: tuple[Values, ...]  # the objects of each
    blocks: tuple[Block, ...]  # the late ones last
    player: Presence
    wins: tuple[WinCondition, ...]
    keys: tuple[int, ...]
    opens_with_rules: bool  # a level begins with a turn that has no key
    needs_player_to_move: bool  # or else the turn is cancelled
    keeps_checkpoint: bool  # a state also holds the board that a restart goes back to

    @cached_property
    def layer_of(self) -> dict[int, int]:
        return {each: layer for layer, objects in enumerate(self.layers) for each in objects}

    @property
    def values(self) -> int:
        return self.movement(len(self.layers), 0)

    def movement(self, layer: int, key: int) -> int:
        return 1 + len(self.layer_of) + len(KEYS) * layer + key

    def movements(self, layer: int) -> Values:
        return frozenset(self.movement(layer, key) for key in range(len(KEYS)))

    def movement_track(self, layer: int) -> int:
        return len(self.layers) + layer

    def by_layer(self, objects: Values) -> dict[int, Values]:
        layers = sorted({self.layer_of[each] for each in objects})
        return {layer: objects & self.layers[layer] for layer in layers}

    @cached_property
    def rules(self) -> tuple[TurnRule, ...]:
        return tuple(rule for block in self.blocks for group in block.groups for rule in group.rules)

    @cached_property
    def commands(self) -> Command:
        """All that its rules may give."""
        return Command(sum({command for rule in self.rules for command in rule.commands}))

    @cached_property
    def mobile_layers(self) -> frozenset[int]:
        """Those that a key or a rule may set moving."""
        writes = (write for rule in self.rules for cell in rule.cells for write in cell.writes)
        written = {track - len(self.layers) for track, value, _ in writes if value >= self.movement(0, 0)}
        return frozenset(written | self.by_layer(self.player.objects).keys())

    def with_rules(self, changed: Callable[[TurnRule], TurnRule | None]) -> TurnGame:
        """A rule that is changed to None is left out."""
        blocks = []
        for block in self.blocks:
            groups = (
                each._replace(rules=tuple(filter(None, map(changed, each.rules)))) for each in block.groups
            )
            blocks.append(block._replace(groups=tuple(group for group in groups if group.rules)))
        return replace(self, blocks=tuple(block for block in blocks if block.groups))
