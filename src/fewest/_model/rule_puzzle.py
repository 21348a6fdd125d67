"""Puzzles made of rules, and the questions they pose."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from .alphabet import Alphabet
from .board import Board
from .errors import InputError, located, unknown
from .goal import Goal
from .notation import Notation
from .position import Position, as_text, position_on
from .puzzle import COUNT_MOVES, Puzzle, Question, Step, Variant
from .reading import Reader
from .rules import Domains, Guard, Rule, Rules, State, rules_within
from .text import plain_typography


class Move(NamedTuple):
    """A rule, and what decides whether a variant of the puzzle has it."""

    rule: Rule
    group: str
    metrics: frozenset[str] | None = None
    unconditional: bool = False


class Definition(NamedTuple):
    board: Board
    alphabet: Alphabet
    domains: Domains
    moves: tuple[Move, ...]
    avoid: tuple[Guard, ...]
    metrics: tuple[str, ...]
    notation: Notation


class RulePuzzle(Puzzle):
    def __init__(self, name: str, definition: Definition, start: Any, goal: Any, avoid: Any) -> None:
        self.name = name
        self.symbols = definition.alphabet.listed
        self._definition = definition
        self._goal_text = goal if isinstance(goal, str) else None
        self._reader = reader = Reader(*definition[:3], definition.notation)
        self._rules_for = lru_cache(maxsize=256)(self._make_rules)
        self._goal_from_text = lru_cache(maxsize=16)(reader.goal)
        with located(part="start"):
            self._start = None if start is None else reader.state(start)
        with located(part="goal"):
            self._goal = None if goal is None else reader.goal(goal)
        with located(part="avoid"):
            self._avoid = definition.avoid + tuple(map(reader.guard, reader.several(avoid)))
        self._check_walls(self._walls(self._start, self._goal))

    def _pose(self, start: Any, goal: Any, variant: Variant) -> RuleQuestion:
        part = "start"
        try:
            state = self._start if start is None else self._reader.state(start)
            part = "goal"
            read_goal = self._goal_from_text if isinstance(goal, str) else self._reader.goal
            target = self._goal if goal is None else read_goal(goal)
        except InputError as error:
            error.part = part
            raise
        return RuleQuestion(self, self._rules_for(self._walls(state, target), variant), state, target)

    def _walls(self, start: State | None, goal: Goal | None) -> tuple[int, ...]:
        """Walls never move, so the start, or failing that the goal, settles where they are."""
        wall = self._definition.alphabet.wall
        if start is not None:
            return tuple(site for site, symbol in enumerate(start) if symbol == wall) if wall in start else ()
        guard = goal.as_patterns[0].guard if goal else ()
        return tuple(site for site, allowed in guard if allowed == {wall})

    def _check_walls(self, walls: tuple[int, ...]) -> None:
        for move in self._definition.moves if walls else ():
            if move.unconditional and (hit := move.rule.touched_sites.intersection(walls)):
                site = self._definition.board.site_name(min(hit))
                with located(part=f"move {move.group}"):
                    raise InputError(f"it cycles through the wall on site {site}")

    def _make_rules(self, walls: tuple[int, ...], variant: Variant) -> Rules:
        self._check_walls(walls)
        alphabet, domains = self._definition.alphabet, list(self._definition.domains)
        for site in walls:
            domains[site] = frozenset([alphabet.wall])
        rules = [move.rule for move in self._moves_in(variant)]
        if variant.metric == COUNT_MOVES:
            rules = [rule._replace(cost=1) for rule in rules]
        with located(part="avoid"):
            avoid = self._avoid + tuple(map(self._reader.guard, variant.avoid))
        return Rules(alphabet.names, tuple(domains), rules_within(rules, tuple(domains)), avoid)

    def _moves_in(self, variant: Variant) -> list[Move]:
        metric = variant.chosen_metric(self._definition.metrics)
        moves = [move for move in self._definition.moves if move.metrics is None or metric in move.metrics]
        if variant.moves is None:
            return moves
        if type(self._definition.notation).follow is not Notation.follow:
            raise InputError(
                f"--moves does not apply to {self.name}, whose moves are named as they are played"
            )
        names, groups = {move.rule.name for move in moves}, {move.group for move in moves}
        chosen_names = set()
        for wanted in variant.moves:
            if wanted in names or wanted in groups:
                chosen_names.add(wanted)
            elif wanted.removesuffix("1") in names:
                chosen_names.add(wanted.removesuffix("1"))
            else:
                raise unknown("move", wanted, sorted(groups) + sorted(names))
        return [move for move in moves if move.group in variant.moves or move.rule.name in chosen_names]


@dataclass(eq=False, repr=False)
class PuzzleFamily(Puzzle):
    """One puzzle for each start, as when a level gives the board its shape."""

    name: str
    _member: Callable[[str, str | None], Puzzle]
    _metrics: tuple[str, ...]
    _start: Any
    symbols: tuple[str, ...] = ()

    def _pose(self, start: Any, goal: Any, variant: Variant) -> Question:
        start = self._start if start is None else start
        shape = goal if start is None and isinstance(goal, str | Position) else start
        metric = variant.chosen_metric(self._metrics)
        with located(part=None if start is None else "start"):
            member = self._member("" if shape is None else as_text(shape), metric)
        own_metric = variant.metric in self._metrics
        return member._pose(start, goal, variant._replace(metric=None) if own_metric else variant)


@dataclass(frozen=True, eq=False, slots=True)
class RuleQuestion(Question):
    puzzle: RulePuzzle
    rules: Rules
    start: State | None
    goal: Goal | None

    @property
    def has_costs(self) -> bool:
        return self.rules.has_costs

    @property
    def goal_state(self) -> State | None:
        return self.goal and self.goal.single_state

    @property
    def board(self) -> Board:
        return self.puzzle._definition.board

    def is_goal(self, state: State) -> bool:
        return self.goal is not None and self.goal.matches(state)

    def forbids(self, state: State) -> bool:
        return self.rules.forbids(state)

    def steps(self, state: State) -> Iterator[Step]:
        return (Step(after, rule.name, rule.cost) for rule, after in self.rules.successors(state))

    def read(self, position: Any) -> State:
        return self.puzzle._reader.state(position)

    def show(self, state: State) -> Position:
        notation = self.puzzle._definition.notation
        return self._position(notation.write(self._names(state)))

    def follow(self, shown: Position, step: Step) -> tuple[str, Position]:
        notation = self.puzzle._definition.notation
        move, symbols = notation.follow(shown, step.name or "", self._names(step.state))
        return move, self._position(symbols)

    def read_moves(self, text: str) -> list[str]:
        # A name may hold punctuation that elsewhere separates moves.
        names = {rule.name for rule in self.rules.rules}
        if all(word in names for word in text.split()):
            return text.split()
        return self.puzzle._definition.notation.read_moves(plain_typography(text))

    def starting_at(self, state: State | None) -> RuleQuestion:
        return replace(self, start=state)

    def _position(self, shown: Sequence[str]) -> Position:
        notation = self.puzzle._definition.notation
        board = Board("grid", len(shown), notation.columns) if notation.columns else self.board
        return position_on(board, shown, notation.drawing)

    def _names(self, state: State) -> list[str]:
        symbols = self.rules.symbols
        return [symbols[symbol] for symbol in state]
