"""A level in which one player only walks and pushes, as plain rules, for all that follows from those."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..._model.goal import Goal, Pattern
from ..._model.guards import Guard
from ..._model.notation.drawing import WALL
from ..._model.places import ORTHOGONAL
from ..._model.rule_question import RuleQuestion
from ..._model.turn_question import TurnQuestion
from ..._model.turns import EMPTY, KEYS, Presence, TurnGame, TurnRule, Values, WinCondition, Write
from ..builder.builder import Builder
from ..puzzle import Variant

_FLOOR = "-"
_MOST_CHAINS, _MOST_GOALS = 32, 64


class _Push(NamedTuple):
    """A moving pusher passes its movement on to what it meets."""

    group: int
    key: int
    pushers: Values
    pushed: Values


def twin_of(names: list[str], question: TurnQuestion) -> RuleQuestion | None:
    """Each move's name begins with its key. `names` has the objects', by value."""
    game, start = question.rules.merged, question.start
    (layer, *other_layers), sites = game.by_layer(game.player.objects), start.rows * start.columns
    if other_layers or start.is_won or not game.wins or (pushes := _pushes(game, layer)) is None:
        return None
    values = memoryview(start.merged).cast("H")
    stacks = [values[site : len(game.layers) * sites : sites].tolist() for site in range(sites)]
    stacks = [stack for row in range(start.rows) for stack in stacks[row :: start.rows]]
    held = [stack[layer] for stack in stacks]
    players = [value for value in held if value in game.player.objects]
    if len(players) != 1 or (chains := _all_chains(game, pushes, players[0], held)) is None:
        return None

    mobile = {value: names[value] for _, chain in chains for value in chain} | {EMPTY: _FLOOR}
    builder = Builder("twin", symbols=mobile.values(), grid=(start.rows, start.columns), floor=_FLOOR)
    for number, (key, chain) in enumerate(chains):
        row = " ".join(map(mobile.__getitem__, chain))
        builder.rule(
            f"{KEYS[key]}_{number}", f"{row} {_FLOOR} -> {_FLOOR} {row}", directions=[ORTHOGONAL[key]]
        )
    twin = builder.build()._pose([mobile.get(value, WALL) for value in held], None, Variant())
    assert isinstance(twin, RuleQuestion)
    numbers = twin.spelling.alphabet.numbers
    choices = [
        {
            numbers[mobile.get(value, WALL)]: {*stack, value} - {stack[layer]} | {value}
            for value in (mobile if stack[layer] in mobile else [stack[layer]])
        }
        for stack in stacks
    ]
    goal = _goal(game.wins, choices)
    # No win is tested before the first key, which plain rules cannot say.
    return None if goal is None or goal.matches(twin.start or ()) else replace(twin, goal=goal)


def _pushes(game: TurnGame, layer: int) -> list[_Push] | None:
    """None unless every rule is one."""
    if any(block.is_late or block.is_loop for block in game.blocks):
        return None
    groups = (group for block in game.blocks for group in block.groups)
    pushes = [
        _as_push(rule, number, game, layer) for number, group in enumerate(groups) for rule in group.rules
    ]
    return [push for push in pushes if push] if all(pushes) else None


def _as_push(rule: TurnRule, group: int, game: TurnGame, layer: int) -> _Push | None:
    """Like `[ > A | B ] -> [ > A | > B ]`, which may have been turned round."""
    if rule.commands or [[len(segment) for segment in bracket] for bracket in rule.brackets] != [[2]]:
        return None
    first, second = rule.cells
    for key, pusher, pushed in ((rule.direction, first, second), (rule.direction ^ 1, second, first)):
        track, movement = game.movement_track(layer), game.movement(layer, key)
        shape = [(test.track, test.is_negated) for test in pusher.tests + pushed.tests]
        is_push = shape == [(layer, False), (track, False), (layer, False)] and pushed.tests[0].track == layer
        if (
            is_push
            and pusher.tests[-1].values == {movement}
            and (pusher.writes, pushed.writes) == ((), (Write(track, movement),))
        ):
            return _Push(group, key, pusher.tests[0].values, pushed.tests[0].values)
    return None


def _all_chains(
    game: TurnGame, pushes: list[_Push], player: int, held: list[int]
) -> list[tuple[int, tuple[int, ...]]] | None:
    """Each key with each row of objects that it moves. None if they are too many."""
    chains = []
    for key in (key for key in game.keys if key < len(ORTHOGONAL)):
        for count, chain in enumerate(_chains([push for push in pushes if push.key == key], (player,), held)):
            if count == _MOST_CHAINS:
                return None
            chains.append((key, chain))
    return chains or None


def _chains(pushes: list[_Push], chain: tuple[int, ...], held: list[int]) -> Iterator[tuple[int, ...]]:
    """A movement is passed on only by the group that gave it, or by a later one."""
    yield chain
    for value in sorted({*held} - {EMPTY}):
        groups = [push.group for push in pushes if chain[-1] in push.pushers and value in push.pushed]
        if groups and chain.count(value) < held.count(value):
            yield from _chains([push for push in pushes if push.group >= groups[0]], (*chain, value), held)


def _goal(wins: tuple[WinCondition, ...], choices: list[dict[int, set[int]]]) -> Goal | None:
    """`choices` has, for each site, each symbol that it may hold and the objects that are then there."""
    everywhere, somewhere = [set(each) for each in choices], list[list[set[int]]]()
    for win in wins:
        found = [{symbol for symbol, objects in each.items() if _is_found(win, objects)} for each in choices]
        if win.quantifier == "some":
            somewhere.append(found)
        else:
            everywhere = [allowed - barred for allowed, barred in zip(everywhere, found, strict=True)]
    ways = [everywhere]
    for found in somewhere:
        ways = [
            [*way[:site], way[site] & each, *way[site + 1 :]]
            for way in ways
            for site, each in enumerate(found)
            if each
        ]
        if len(ways) > _MOST_GOALS:
            return None

    def guard(way: list[set[int]]) -> Guard:
        return tuple(
            (site, frozenset(each)) for site, each in enumerate(way) if len(each) < len(choices[site])
        )

    return (
        Goal(patterns=tuple(Pattern(guard(way)) for way in ways if all(way))) if any(map(all, ways)) else None
    )


def _is_found(win: WinCondition, objects: set[int]) -> bool:
    """Whether a cell with these bears out a `some`, or belies an `all` or a `no`."""

    def holds(presence: Presence | None) -> bool:
        return presence is None or (
            presence.objects <= objects if presence.needs_all else bool(presence.objects & objects)
        )

    return holds(win.subject) and holds(win.place) != (win.quantifier == "all")
