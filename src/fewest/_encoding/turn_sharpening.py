"""A turn game's rules without the writes and the matches that can change nothing. It plays the same."""

from __future__ import annotations

from functools import partial

from .._model.turns import EMPTY, Cell, Test, TurnGame, TurnRule, Write


def sharpened(game: TurnGame) -> TurnGame:
    late = {
        rule.line for block in game.blocks if block.is_late for group in block.groups for rule in group.rules
    }

    def sharpened_rule(rule: TurnRule) -> TurnRule:
        moving = set() if rule.line in late else set(map(game.movement_track, game.mobile_layers))
        tracks = {*range(len(game.layers)), *moving}
        rule = rule.with_cells(partial(_without_idle_writes, tracks, len(rule.brackets) == 1))
        is_rigid, writes = (
            any(cell.rigid_layers for cell in rule.cells),
            sum(len(cell.writes) for cell in rule.cells),
        )
        return (
            rule.with_cells(partial(_only_where_it_changes, game))
            if writes == 1 and not rule.commands and not is_rigid
            else rule
        )

    return game.with_rules(sharpened_rule)


def _without_idle_writes(tracks: set[int], is_as_tested: bool, cell: Cell) -> Cell:
    """With several brackets, an earlier one may have written over what this cell's tests found."""

    def is_idle(write: Write) -> bool:
        return write.track not in tracks or (
            is_as_tested and Test(write.track, frozenset([write.value])) in cell.tests
        )

    return cell._replace(writes=tuple(write for write in cell.writes if not is_idle(write)))


def _only_where_it_changes(game: TurnGame, cell: Cell) -> Cell:
    """For a rule with one write. Its other matches write the same value, so one that is idle stays so."""
    if not cell.writes:
        return cell
    ((track, value, only_over),), layers = cell.writes, len(game.layers)
    if value != EMPTY:
        test = Test(track, frozenset([value]), is_negated=True)
    elif any(each.track == track and not each.is_negated for each in cell.tests) and not only_over:
        return cell
    else:
        test = Test(
            track, only_over or (game.layers[track] if track < layers else game.movements(track - layers))
        )
    return cell._replace(tests=tuple(dict.fromkeys([*cell.tests, test])))
