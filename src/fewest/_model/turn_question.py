"""A question about one level of a turn game."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

from .errors import InputError
from .notation.move_names import spelled_out
from .notation.position import Position
from .pictured import GoalDescription, Stage
from .question import Question, Step
from .rule_question import RuleQuestion
from .turn_reduction import Alike, Reduced
from .turns import KEYS, MOST_TICKS, Values

_LETTERS = dict(zip("udlrx", KEYS, strict=True))
_MOST_STAGES = 48


@dataclass(frozen=True, eq=False)
class TurnState:
    """Two are equal if they differ only in ways that can never matter."""

    cells: bytes  # uint16[layer, site], each an object or EMPTY; then the same for any checkpoint
    rows: int
    columns: int
    is_won: bool = False
    alike: Alike | None = field(default=None, repr=False)

    @property
    def values(self) -> memoryview:
        return memoryview(self.cells).cast("H")

    @property
    def objects(self) -> Values:
        return frozenset(self.values)

    @cached_property
    def merged(self) -> bytes:
        """The cells, with one object for all that are alike."""
        return array("H", map(self.alike.__getitem__, self.values)).tobytes() if self.alike else self.cells

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TurnState) and (self.merged, self.is_won) == (other.merged, other.is_won)

    def __hash__(self) -> int:
        return hash(self.merged)


class Player(Protocol):
    def after(self, state: TurnState, key: int, most_ticks: int = MOST_TICKS) -> TurnState | None:
        """None if the turn never settles. With fewer ticks, the board after so many."""


class TurnNotation(Protocol):
    goal: str  # in words

    def read(self, position: Any) -> TurnState:
        """Unless it is one that `show` gave, a level that has yet to be opened."""

    def show(self, state: TurnState) -> Position: ...

    def picture(self, state: TurnState) -> Position:
        """Each cell has the names of all its objects."""


@dataclass(frozen=True, eq=False)
class TurnQuestion(Question):
    rules: Reduced
    start: TurnState
    player: Player
    notation: TurnNotation
    #: It is told the line of the `again` that keeps a turn from settling.
    on_unsettled: Callable[[int], None]
    #: The same question in plain rules whose moves are named for the keys, where it is that simple.
    twin_of: Callable[[TurnQuestion], RuleQuestion | None]
    typed_start: Any
    never_opens: bool = False  # the turn that the level begins with never settles
    goal: Any = True  # the game's own

    @property
    def kin(self) -> Hashable:
        return self.rules.game, self.start.rows, self.start.columns

    @property
    def has_costs(self) -> bool:
        return False

    @property
    def goal_state(self) -> None:
        return None

    def is_goal(self, state: TurnState) -> bool:
        return state.is_won

    def forbids(self, state: TurnState) -> bool:
        return False

    def steps(self, state: TurnState) -> Iterator[Step]:
        pressed = (step for key in self.rules.game.keys for step in self.steps_named(state, KEYS[key]))
        return (step for step in pressed if step.state != state)

    def steps_named(self, state: TurnState, name: str) -> Iterator[Step]:
        """Any key may be pressed. One that the game does not have, or any after the win, changes nothing."""
        if name in KEYS and not self.never_opens:
            key = KEYS.index(name)
            is_heard = key in self.rules.game.keys and not state.is_won
            if after := self.player.after(state, key) if is_heard else state:
                yield Step(after, name)

    def move_groups(self) -> list[str]:
        return [f"line {line}" for line in sorted({rule.line for rule in self.rules.game.rules})]

    def read(self, position: Any) -> TurnState:
        state = self.notation.read(position)
        if (state.rows, state.columns) != (self.start.rows, self.start.columns):
            raise InputError("the position has another size than this level")
        return replace(state, alike=self.rules.alike)

    def show(self, state: TurnState) -> Position:
        return self.notation.show(state)

    def follow(self, shown: Position, step: Step) -> tuple[str, Position]:
        return str(step.name), self.show(step.state)

    def names(self, start: TurnState, steps: Any) -> list[str]:
        return steps.names if isinstance(steps, Pressed) else [step.name for step in steps]

    def read_moves(self, text: str) -> list[str]:
        """Keys by name, or by their letters `udlrx`."""
        keys = []
        for word in text.lower().replace(",", " ").split():
            is_spelled = re.fullmatch(r"([0-9]*[udlrx])+", word)
            keys += [_LETTERS[letter] for letter in spelled_out(word, _LETTERS)] if is_spelled else [word]
        return keys

    def starting_at(self, state: TurnState) -> TurnQuestion:
        return replace(self, start=state)

    def goal_descriptions(self) -> list[GoalDescription]:
        return [GoalDescription(self.notation.goal, self.notation.goal)]

    def painter(self) -> Callable[[Position], Position]:
        return lambda position: self.notation.picture(self.read(position))

    def players_in(self, position: Position) -> list[int]:
        """Their cells, in reading order."""
        state, game = self.read(position), self.rules.game
        sites = state.rows * state.columns
        held = enumerate(state.values[: len(game.layers) * sites])
        places = {divmod(cell % sites, state.rows) for cell, value in held if value in game.player.objects}
        return sorted(row * state.columns + column for column, row in places)

    def own_stage(self, before: Position, move: str, after: Position) -> Position:
        return self.show(self.player.after(self.read(before), KEYS.index(move), 1) or self.read(after))

    def stages(self, before: Position, move: str, after: Position) -> list[Stage]:
        """The board after each tick of `again`."""
        start, end, passed = self.read(before), self.read(after), list[TurnState]()
        while len(passed) < _MOST_STAGES and start.cells != end.cells:
            state = self.player.after(start, KEYS.index(move), len(passed) + 1)
            if state is None or state.cells == end.cells:
                break
            passed.append(state)
        shown = [*map(self.show, passed), after]
        return [Stage(position, "again" * bool(tick)) for tick, position in enumerate(shown)]


@dataclass
class Pressed:
    """A path as its keys. Its states are played afresh each time, with all that a search leaves out."""

    question: TurnQuestion
    start: TurnState
    names: list[str]

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[Step]:
        state = self.start
        for name in self.names:
            (step,) = self.question.steps_named(state, name)
            yield step
            state = step.state
