"""A puzzle on one level: the walls, marks and thin walls that no move changes, and the rules on them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ..._model.board import ThinWalls
from ..._model.checkpoints import with_checks
from ..._model.errors import InputError, located
from ..._model.game import Action, AnyRules, Consequence, Game
from ..._model.goal import Goal, Pattern, exactly
from ..._model.guards import Guard, State
from ..._model.notation.ground import BARE
from ..._model.notation.move_names import placed_name
from ..._model.pictured import GoalDescription
from ..._model.rules import Rule, Rules
from ..._model.stencil import Surface
from ..puzzle import Variant
from .definition import Definition, Stated
from .goal_descriptions import describe_goal
from .moves import Move


class Terrain(NamedTuple):
    walls: tuple[int, ...]
    marks: tuple[int, ...]  # by site; empty if the puzzle has no ground
    thin_walls: ThinWalls | None


class Level:
    def __init__(self, definition: Definition, terrain: Terrain) -> None:
        self._definition, self._terrain, self.spelling = definition, terrain, definition.spelling
        if terrain.marks or terrain.thin_walls:
            board = replace(self.spelling.board, thin_walls=terrain.thin_walls)
            self.spelling = replace(self.spelling, board=board, marks=terrain.marks)
        self._board, self._alphabet = self.spelling.board, self.spelling.alphabet
        self._ground = ground = self._alphabet.ground
        marks = terrain.marks or (BARE,) * self._board.sites
        domains = list(map(ground.pieces, map(ground.in_rules, self.spelling.domains), marks))
        for site in terrain.walls:
            domains[site] = frozenset([self._alphabet.wall])
        self._surface = Surface(tuple(domains), marks)
        self._check_walls(terrain.walls)
        self.rules = lru_cache(maxsize=16)(self._rules)
        self._goal = lru_cache(maxsize=16)(self._placed)

    def __reduce__(self) -> tuple[type[Level], tuple[Definition, Terrain]]:
        return Level, (self._definition, self._terrain)

    def state(self, written: State) -> State:
        return tuple(map(self._ground.piece_of.__getitem__, written)) if self.spelling.marks else written

    def goal(self, stated: Stated) -> Goal:
        return self._goal(stated) if stated.conditions or self.spelling.marks else stated.positions

    def goal_descriptions(self, stated: Stated) -> list[GoalDescription]:
        thinly_walled = replace(self._definition.spelling, board=self._board)
        return describe_goal(stated, self._definition._replace(spelling=thinly_walled))

    def _placed(self, stated: Stated) -> Goal:
        """Ground never changes, so a position that has other ground than the level's is left out."""
        states = [self.state(state) for state in stated.positions.states if self._guard(exactly(state))]
        guards = (self._guard(pattern.guard) for pattern in stated.positions.patterns)
        patterns = [Pattern(guard) for guard in guards if guard is not None]
        for condition in stated.conditions:
            patterns += condition.alternatives(self._board, self._surface, self._alphabet)
        return Goal(tuple(states), tuple(patterns))

    def _guard(self, written: Guard) -> Guard | None:
        guard = tuple(
            (site, self._ground.pieces(allowed, self._surface.marks[site])) for site, allowed in written
        )
        return guard if all(allowed for _, allowed in guard) else None

    def _check_walls(self, walls: tuple[int, ...]) -> None:
        for move in self._definition.moves if walls else ():
            rule = move.body
            if isinstance(rule, Rule) and not rule.guard and (hit := rule.touched_sites.intersection(walls)):
                with located(part=f"move {move.group}"):
                    raise InputError(f"it cycles through the wall on site {self._board.site_name(min(hit))}")

    def _rules(self, variant: Variant) -> AnyRules:
        """A `Game` only where plain `Rules`, of which far more can be derived, cannot state them."""
        priced = list(self._definition.priced_moves(variant))
        actions = [
            action for move, cost in with_checks(priced) for action in self._actions(move, cost, variant)
        ]
        avoid = self._avoided(variant)
        is_free = any(cost == 0 for _, cost in priced)
        is_plain = not self._definition.after and not any(each.counts or each.clauses for each in avoid)
        if is_plain and not any(when or ray or everywhere for _, when, ray, everywhere in actions):
            rules, guards = tuple(action.rule for action in actions), tuple(each.guard for each in avoid)
            return Rules(self._alphabet.names, self._surface.domains, rules, guards, is_free)
        after = tuple(
            Consequence(name, tuple(placement.written_out(self._board, self._surface, placement.directions)))
            for name, placement in self._definition.after
        )
        return Game(
            self._alphabet.names, *self._surface, tuple(actions), after, avoid, is_free, self._name_move
        )

    def _name_move(self, rule: Rule, before: State) -> str:
        return f"the move {placed_name(rule, before, self._board)} from {self.spelling.show(before)}"

    def _avoided(self, variant: Variant) -> tuple[Pattern, ...]:
        with located(part="avoid"):
            goals = map(self.goal, self._definition.avoided(variant))
            return tuple(pattern for goal in goals for pattern in goal.as_patterns)

    def _actions(self, move: Move, cost: int, variant: Variant) -> Iterator[Action]:
        when = move.when.pattern(self._board, self._surface, self._alphabet) if move.when else None
        if move.when and when is None:
            return
        for action in move.actions(cost, self._board, self._surface, self._ground):
            if variant.keeps(move.group, action.rule.name):
                yield action if when is None else action._replace(when=when)

    def groups(self, variant: Variant) -> list[str]:
        """The names by which its moves can be left out."""
        if self.spelling.names_moves_as_played:
            return []
        return list(dict.fromkeys(move.group for move, _ in self._definition.priced_moves(variant)))
