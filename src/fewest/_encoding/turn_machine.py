"""A turn game as the tables that `_native/turn_rules.py` and `_native/turn_play.py` read."""

from __future__ import annotations

import numpy as np

from .._model.checkpoints import with_checks
from .._model.turns import Block, Bracket, Group, Presence, Segment, TurnGame, TurnRule, Values
from .._native import turn_play as play
from .._native import turn_rules as tables
from .._native.arrays import Array
from .._native.turn_board import EVERYWHERE
from .turn_sharpening import sharpened

_QUANTIFIERS = {"all": play.ALL, "some": play.SOME, "no": play.NO}
_Rows = list[tuple[int, ...]]


class TurnMachine:
    """It serves boards of any size."""

    def __init__(self, game: TurnGame) -> None:
        self.source, self._plane_of = game, {frozenset[int](): EVERYWHERE}
        self._blocks, self._rules, self._brackets, self._segments = _Rows(), _Rows(), _Rows(), _Rows()
        self._tests, self._writes, self._rigids, self._parts = _Rows(), _Rows(), _Rows(), _Rows()
        self._needs, self._rigid_layers = list[int](), list[int]()
        self._known_segments: dict[Segment, tuple[int, ...]] = {}
        for block in sharpened(game).blocks:
            self._add_block(block)
        self.game = self._game()
        self.planes = len(self._plane_of)
        self.first_plane, self.planes_of = self._planes_by_value()

    def _game(self) -> play.Game:
        game = self.source
        presences = [game.player, *(each for win in game.wins for each in (win.subject, win.place))]
        return play.Game(
            rules=self._rule_tables(),
            first_late=sum(not block.is_late for block in game.blocks),
            mobiles=np.array(
                [(self._plane(game.movements(layer)), layer) for layer in sorted(game.mobile_layers)],
                play.MOBILE,
            ),
            first_movement=game.movement(0, 0),
            values=game.values,
            presences=np.array(list(map(self._presence, presences)), play.PRESENCE),
            parts=np.array(self._parts, play.PART),
            quantifiers=np.array([_QUANTIFIERS[win.quantifier] for win in game.wins], np.uint32),
            opens_with_rules=game.opens_with_rules,
            needs_player_to_move=game.needs_player_to_move,
            keeps_checkpoint=game.keeps_checkpoint,
        )

    def _rule_tables(self) -> tables.Rules:
        return tables.Rules(
            blocks=np.array(self._blocks, tables.BLOCK),
            rules=np.array(self._rules, tables.RULE),
            needs=np.array(self._needs, np.uint32),
            brackets=np.array(self._brackets, tables.BRACKET),
            segments=np.array(self._segments, tables.SEGMENT),
            tests=np.array(self._tests, tables.TEST),
            writes=np.array(self._writes, tables.WRITE),
            rigids=np.array(self._rigids, tables.RIGID),
            rigid_layers=np.array(self._rigid_layers, np.uint32),
            layers=len(self.source.layers),
        )

    def _planes_by_value(self) -> tuple[Array, Array]:
        """The checkpoint's values follow the others, and have none."""
        pairs = sorted((value, plane) for values, plane in self._plane_of.items() for value in values)
        values, planes = np.array(pairs, np.uint32).reshape(-1, 2).T
        return np.searchsorted(values, np.arange(2 * self.source.values + 1)).astype(np.uint32), planes.copy()

    def _plane(self, values: Values | None) -> int:
        return self._plane_of.setdefault(values or frozenset(), len(self._plane_of))

    def _presence(self, presence: Presence | None) -> tuple[int, int, bool]:
        """None holds everywhere."""
        first, parts = len(self._parts), self.source.by_layer(presence.objects) if presence else {}
        self._parts += [(self._plane(objects), layer) for layer, objects in parts.items()]
        return first, len(self._parts), presence is None or presence.needs_all

    def _add_block(self, block: Block) -> None:
        first = len(self._rules)
        for group in block.groups:
            span = len(self._rules), len(self._rules) + len(group.rules)
            self._rules += [self._rule(rule, group, span) for rule in with_checks(group.rules)]
        self._blocks.append((first, len(self._rules), block.is_loop))

    def _rule(self, rule: TurnRule, group: Group, span: tuple[int, int]) -> tuple[int, ...]:
        """Objects are needed before movements, so that a rule sleeps on what is absent for longer."""
        first_need, first_bracket = len(self._needs), len(self._brackets)
        tests = sorted((test for cell in rule.cells for test in cell.tests), key=lambda test: test.track)
        self._needs += dict.fromkeys(self._plane(test.values) for test in tests if not test.is_negated)
        for bracket in rule.brackets:
            self._add_bracket(bracket)
        own = rule.direction, rule.commands, rule.line
        return (
            first_need,
            len(self._needs),
            first_bracket,
            len(rule.brackets),
            *own,
            *span,
            group.rigid_number,
        )

    def _add_bracket(self, bracket: Bracket) -> None:
        self._brackets.append((len(self._segments), len(bracket)))
        for segment in bracket:
            if segment not in self._known_segments:
                self._known_segments[segment] = self._segment(segment)
            self._segments.append(self._known_segments[segment])

    def _segment(self, segment: Segment) -> tuple[int, ...]:
        first_test, first_write, first_rigid = len(self._tests), len(self._writes), len(self._rigids)
        tests = [(place, test) for place, cell in enumerate(segment) for test in cell.tests]
        plain = [(place, self._plane(test.values)) for place, test in tests if not test.is_negated]
        self._tests += plain or [(0, EVERYWHERE)]
        first_negated = len(self._tests)
        self._tests += [(place, self._plane(test.values)) for place, test in tests if test.is_negated]
        for place, cell in enumerate(segment):
            self._writes += [(place, track, value, self._plane(over)) for track, value, over in cell.writes]
            if cell.rigid_layers:
                self._rigid_layers += cell.rigid_layers
                stop = len(self._rigid_layers)
                self._rigids.append((place, stop - len(cell.rigid_layers), stop))
        stops = len(self._tests), first_write, len(self._writes), first_rigid, len(self._rigids)
        return len(segment), first_test, first_negated, *stops
