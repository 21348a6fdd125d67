"""What a level of a turn game can do without: rules that never match, and differences that nothing reads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .checkpoints import with_checks
from .turns import EMPTY, Cell, Command, Presence, Test, TurnGame, TurnRule, Values, Write

Alike = tuple[int, ...]  # by value: the one that stands for it


class Reduced(NamedTuple):
    game: TurnGame
    merged: TurnGame  # it makes the same moves, on boards whose values are replaced by those of `alike`
    alike: Alike | None  # None if it tells all values apart


def reduced(game: TurnGame, present: Values) -> Reduced:
    """For boards that begin with only these objects."""
    game = _within_reach(game, present)
    # `again` and loops go on while anything at all changes, and a rigid rule minds whatever is blocked.
    is_rigid = any(cell.rigid_layers for rule in game.rules for cell in rule.cells)
    if Command.AGAIN in game.commands or is_rigid or any(block.is_loop for block in game.blocks):
        return Reduced(game, game, None)
    return _Merging(game).result()


def _within_reach(game: TurnGame, present: Values) -> TurnGame:
    """A value can only come from the board, a key, or a rule whose own values can all come."""
    possible = {
        *present,
        *(each for layer in game.by_layer(game.player.objects) for each in game.movements(layer)),
    }
    waiting = list(game.rules)
    while ready := [rule for rule in with_checks(waiting) if _may_match(rule, possible)]:
        waiting = [rule for rule in waiting if not _may_match(rule, possible)]
        possible.update(write.value for rule in ready for cell in rule.cells for write in cell.writes)
    return game.with_rules(lambda rule: rule if _may_match(rule, possible) else None)


def _may_match(rule: TurnRule, possible: set[int]) -> bool:
    return all(
        test.is_negated or not possible.isdisjoint(test.values) for cell in rule.cells for test in cell.tests
    )


class _Merging:
    """Values are alike until a test that matters tells them apart.

    A rule matters, with its tests, if it gives a command or may replace a value by one that is not alike.
    So boards that are alike stay so after any key.
    """

    def __init__(self, game: TurnGame) -> None:
        self._game, self._tests = game, set[Test]()
        self._verdicts = defaultdict[int, tuple[int, ...]](tuple)  # by value: the tests that take it
        self._read_tracks: set[int] = set()

    def result(self) -> Reduced:
        game = self._game
        for presence in self._read_by_the_game():
            for layer, objects in game.by_layer(presence.objects).items():
                for part in [frozenset([each]) for each in objects] if presence.needs_all else [objects]:
                    self._read(Test(layer, part))
        known = -1
        while known < (known := len(self._tests)):
            self._read_on()
        alike = self._alike()
        merged = game.with_rules(lambda rule: self._merged(rule, alike) if self._matters(rule) else None)
        return Reduced(game, merged, None if alike == tuple(range(game.values)) else alike)

    def _read_by_the_game(self) -> Iterator[Presence]:
        yield self._game.player
        yield from (each for win in self._game.wins for each in (win.subject, win.place) if each)

    def _read_on(self) -> None:
        game = self._game
        for rule in with_checks(game.rules):
            for cell in rule.cells if self._matters(rule) else ():
                writes = self._telling_writes(rule, cell)
                for test in (
                    *cell.tests,
                    *(Test(each.track, each.only_over) for each in writes if each.only_over),
                ):
                    self._read(test)
        # Resolving movements reads them, and whether a cell is free; and it changes both.
        for layer in game.mobile_layers:
            if not self._read_tracks.isdisjoint((layer, game.movement_track(layer))):
                self._read(Test(layer, game.layers[layer]))
                for movement in game.movements(layer):
                    self._read(Test(game.movement_track(layer), frozenset([movement])))

    def _read(self, test: Test) -> None:
        if test not in self._tests:
            self._tests.add(test)
            self._read_tracks.add(test.track)
            for value in test.values:
                self._verdicts[value] += (len(self._tests),)

    def _matters(self, rule: TurnRule) -> bool:
        return bool(rule.commands) or any(self._telling_writes(rule, cell) for cell in rule.cells)

    def _telling_writes(self, rule: TurnRule, cell: Cell) -> list[Write]:
        """With several brackets, an earlier one may have written over what this cell's test found."""
        found = {
            test.track: test.values for test in cell.tests if not test.is_negated and len(rule.brackets) == 1
        }
        return [
            write
            for write in cell.writes
            if write.track in self._read_tracks
            and not (
                write.track in found
                and all(self._verdicts[value] == self._verdicts[write.value] for value in found[write.track])
            )
        ]

    def _alike(self) -> Alike:
        """A layer that never changes keeps its objects, for pictures."""
        game, alike = self._game, list(range(self._game.values))
        written = {write.track for rule in game.rules for cell in rule.cells for write in cell.writes}
        for layer in (written | game.mobile_layers) & set(range(len(game.layers))):
            firsts: dict[tuple[int, ...], int] = {(): EMPTY}
            for value in sorted(game.layers[layer]):
                alike[value] = firsts.setdefault(self._verdicts[value], value)
        return tuple(alike)

    def _merged(self, rule: TurnRule, alike: Alike) -> TurnRule:
        def merged(cell: Cell) -> Cell:
            writes = (write._replace(value=alike[write.value]) for write in self._telling_writes(rule, cell))
            return cell._replace(writes=tuple(writes))

        return rule.with_cells(merged)
