"""Deciding which positions a table covers, and building it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from .._derive.goal_states import goal_states
from .._derive.reversal import reversed_rules
from .._model.errors import InputError, OutOfBudgetError
from .._model.function_puzzle import FunctionQuestion
from .._model.puzzle import Puzzle, Question, Variant
from .._model.rule_puzzle import PuzzleFamily, RuleQuestion
from .._search import tabulate
from .._search.budget import Budget
from .._search.reference_graph import CostsFoundError
from .posing import with_goal
from .table import Table

_MOST_GOAL_STATES = 200_000


def build_table(
    puzzle: Puzzle, start: Any, goal: Any, variant: Variant, limit: int | None, budget: Budget
) -> Table:
    """Search back from the goal where it can be listed; else cover what the start can reach."""
    question = with_goal(puzzle._pose(start, goal, variant), puzzle)
    if question.has_costs:
        raise CostsFoundError("a table")
    try:
        if isinstance(question, FunctionQuestion):
            return _function_table(question, start is not None, variant, limit, budget)
        assert isinstance(question, RuleQuestion)
        is_level = isinstance(puzzle, PuzzleFamily) and question.goal_state is None
        return _rule_table(question, start is not None or is_level, variant, limit, budget)
    except MemoryError:
        raise OutOfBudgetError("memory ran out") from None


def _function_table(
    question: FunctionQuestion, from_start: bool, variant: Variant, limit: int | None, budget: Budget
) -> Table:
    if from_start := from_start or question.goal_state is None or not question.puzzle._predecessors:
        _check_start(question)
    distances = tabulate.function_table(question, from_start, limit, budget)
    return Table(question, variant, distances, "start" if from_start else "goal")


def _rule_table(
    question: RuleQuestion, from_start: bool, variant: Variant, limit: int | None, budget: Budget
) -> Table:
    assert question.goal is not None
    if not from_start and reversed_rules(question.rules) is not None:
        # An open goal is written out with the pieces of the puzzle's own start, or else of its own goal.
        own_goal = question.puzzle._goal
        like = question.start or (own_goal and own_goal.single_state) if question.goal.patterns else None
        if (goals := goal_states(question.rules, question.goal, like, _MOST_GOAL_STATES)) is not None:
            distances = tabulate.goal_table(question, goals, limit, budget)
            return Table(
                replace(question, start=like or question.start),
                variant,
                distances,
                "pieces" if like else "goal",
            )
    _check_start(question)
    return Table(question, variant, tabulate.reachable_table(question, limit, budget), "start")


def _check_start(question: Question) -> None:
    if question.start is None:
        raise InputError(
            "the search cannot run backward from this goal; give a start to cover what it reaches"
        )
    if question.forbids(question.start):
        raise InputError("the start is a forbidden position")
