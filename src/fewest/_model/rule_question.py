"""A question about a puzzle made of rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from .game import AnyRules
from .goal import Goal
from .guards import State
from .notation.move_names import MoveLetter, grouped_moves, letters_in, placed_name, spelled_out
from .notation.notation import Notation
from .notation.position import Position, as_text
from .notation.spelling import Spelling
from .notation.text import plain_typography
from .pictured import GoalDescription, Stage
from .question import Question, Step, Steps
from .rules import Rule, Rules


class RuleStep(Step):
    """A step with its rule and the state that it left, since its name may depend on both."""

    __slots__ = ("before", "rule")

    def __init__(self, rule: Rule, before: State, after: State, cost: int) -> None:
        self.rule, self.before, self.state, self.name, self.cost = rule, before, after, rule.name, cost


class RulePath:
    """Steps that are made afresh each time, since a long path's states would not fit in memory together."""

    def __init__(self, start: State, rules: list[Rule]) -> None:
        self._start, self.rules = start, rules

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[RuleStep]:
        state = self._start
        for rule in self.rules:
            yield (step := RuleStep(rule, state, rule.apply(state), rule.cost))
            state = step.state


@dataclass(frozen=True, eq=False, slots=True)
class RuleQuestion(Question):
    rules: AnyRules
    start: State | None
    goal: Goal | None
    spelling: Spelling
    own_goal: Callable[[], Goal | None]  # the puzzle's, whichever was asked for
    describe_goal: Callable[[], list[GoalDescription]]
    move_groups: Callable[[], list[str]]  # as `--without` names them
    typed_start: Any
    is_planning_task: ClassVar[bool] = False  # whose sites are variables, and no board

    @property
    def kin(self) -> AnyRules:
        return self.rules

    @property
    def has_costs(self) -> bool:
        return self.rules.has_costs

    @property
    def has_free_moves(self) -> bool:
        return self.rules.has_free_moves

    @property
    def goal_state(self) -> State | None:
        return self.goal and self.goal.single_state

    @property
    def names_are_fixed(self) -> bool:
        """Whether a position is written as just its symbols, and a move as just its rule's name."""
        return self.spelling.writes_symbols and not any(rule.naming for rule in self.rules.move_rules)

    def is_goal(self, state: State) -> bool:
        return self.goal is not None and self.goal.matches(state)

    def forbids(self, state: State) -> bool:
        return self.rules.forbids(state)

    def steps(self, state: State) -> Iterator[RuleStep]:
        for rule, after in self.rules.successors(state):
            # A game has left out the moves that change nothing, and its consequences may undo others.
            if after != state or not rule.must_change or not isinstance(self.rules, Rules):
                yield RuleStep(rule, state, after, rule.cost)

    def read(self, position: Any) -> State:
        return self.spelling.state(position)

    def show(self, state: State) -> Position:
        return self.spelling.show(state)

    def follow(self, shown: Position, step: Step) -> tuple[str, Position]:
        return self.spelling.follow(shown, self._name(step), step.state)

    def names(self, start: State, steps: Steps) -> list[str]:
        if self.spelling.names_moves_as_played:
            return Question.names(self, start, steps)
        if isinstance(steps, RulePath) and not any(rule.naming for rule in steps.rules):
            return [rule.name for rule in steps.rules]
        return list(map(self._name, steps))

    def _name(self, step: Step) -> str:
        assert isinstance(step, RuleStep)
        rule = step.rule
        if rule.naming is not None and rule.naming.is_letter:
            namesakes = {other.state for other in self.steps(step.before) if other.name == rule.name}
            if len(namesakes) == 1:
                return MoveLetter(rule.name)
        return placed_name(rule, step.before, self.spelling.board)

    def read_moves(self, text: str) -> list[str]:
        # A name may hold punctuation that elsewhere separates moves.
        rules, notation = self.rules.move_rules, self.spelling.notation
        names = {rule.name for rule in rules}
        words = text.split()
        letters = {rule.name for rule in rules if rule.naming and rule.naming.is_letter}
        if not all(word in names for word in words):
            if letters and names.isdisjoint(set(words) - letters) and (saved := letters_in(text, letters)):
                return saved
            text, is_usual = plain_typography(text), type(notation).read_moves is Notation.read_moves
            words = (grouped_moves(text, rules) if is_usual else None) or notation.read_moves(text)
        if letters:
            return [
                move for word in words for move in ([word] if word in names else spelled_out(word, letters))
            ]
        if all(len(name) == 1 for name in names):
            return [move for word in words for move in (word if names.issuperset(word) else [word])]
        return words

    def scrambled(self, moves: str) -> str | None:
        """What they make of the goal, if the notation knows more turns than the rules do."""
        assert self.goal_state is not None
        return self.spelling.notation._scrambled(
            self.spelling.names(self.goal_state), plain_typography(moves)
        )

    def starting_at(self, state: State | None) -> RuleQuestion:
        return replace(self, start=state)

    def goal_descriptions(self) -> list[GoalDescription]:
        return self.describe_goal()

    def painter(self) -> Callable[[Position], Position]:
        typed = self.typed_start
        colours = {} if typed is None else self.spelling.notation._colours_as_typed(as_text(typed))
        if not colours:
            return lambda shown: shown
        return lambda shown: self.spelling.position([colours.get(cell, cell) for cell in shown])

    def stages(self, before: Position, move: str, after: Position) -> list[Stage]:
        if isinstance(self.rules, Rules) or not self.rules.consequences:
            passing = map(self.spelling.position, self.spelling.notation._passing(before, move))
            return [*map(Stage, passing), Stage(after)]
        state, end = self.read(before), self.read(after)
        ways = [step for step in self.steps(state) if step.state == end]
        step = next((way for way in ways if self._name(way) == move), ways[0])
        return [Stage(self.show(each), name) for name, each in self.rules.unfolding(step.rule, state)]
