"""A question about a puzzle made of rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from .game import AnyRules
from .goal import Goal
from .notation.move_names import Letter, placed_name, spelled_out
from .notation.position import Position
from .notation.spelling import Spelling
from .notation.text import plain_typography
from .question import Question, Step
from .rules import Rule, Rules, State


class RuleStep(Step):
    """It keeps its rule and where it was made from, since its name may depend on both."""

    __slots__ = ("before", "rule")

    def __init__(self, rule: Rule, before: State, after: State, cost: int) -> None:
        self.rule, self.before, self.state, self.name, self.cost = rule, before, after, rule.name, cost


@dataclass(frozen=True, eq=False, slots=True)
class RuleQuestion(Question):
    rules: AnyRules
    start: State | None
    goal: Goal | None
    spelling: Spelling
    own_goal: Callable[[], Goal | None]  # the puzzle's, whichever was asked for
    goal_words: Callable[[], list[str]]  # each of the goal's alternatives, as it was stated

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
            if after != state or rule.naming is None or not isinstance(self.rules, Rules):
                yield RuleStep(rule, state, after, rule.cost)

    def read(self, position: Any) -> State:
        return self.spelling.state(position)

    def show(self, state: State) -> Position:
        return self.spelling.show(state)

    def follow(self, shown: Position, step: Step) -> tuple[str, Position]:
        assert isinstance(step, RuleStep)
        name = step.rule.name if step.rule.naming is None else self._name(step)
        return self.spelling.follow(shown, name, step.state)

    def _name(self, step: RuleStep) -> str:
        rule = step.rule
        if rule.naming is not None and rule.naming.is_letter:
            namesakes = {other.state for other in self.steps(step.before) if other.name == rule.name}
            if len(namesakes) == 1:
                return Letter(rule.name)
        return placed_name(rule, step.before, self.spelling.board)

    def read_moves(self, text: str) -> list[str]:
        # A name may hold punctuation that elsewhere separates moves.
        rules = self.rules.move_rules
        names = {rule.name for rule in rules}
        words = text.split()
        if not all(word in names for word in words):
            words = self.spelling.notation.read_moves(plain_typography(text))
        if not (letters := {rule.name for rule in rules if rule.naming and rule.naming.is_letter}):
            return words
        return [move for word in words for move in ([word] if word in names else spelled_out(word, letters))]

    def starting_at(self, state: State | None) -> RuleQuestion:
        return replace(self, start=state)
