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
from .table import Coverage, Table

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
            backward = start is None and question.goal_state is not None and question.puzzle._predecessors
            distances = tabulate.function_table(
                question if backward else _started(question), not backward, limit, budget
            )
            return Table(puzzle, question, variant, distances, "goal" if backward else "start")
        assert isinstance(question, RuleQuestion)
        return _rule_table(puzzle, question, start is not None, variant, limit, budget)
    except MemoryError:
        raise OutOfBudgetError("memory ran out") from None


def _rule_table(
    puzzle: Puzzle,
    question: RuleQuestion,
    from_start: bool,
    variant: Variant,
    limit: int | None,
    budget: Budget,
) -> Table:
    assert question.goal is not None
    is_level = isinstance(puzzle, PuzzleFamily) and question.goal.patterns
    if not from_start and not is_level and reversed_rules(question.rules) is not None:
        own_goal = question.puzzle._goal
        like = question.start or (own_goal and own_goal.single_state) if question.goal.patterns else None
        if (goals := goal_states(question.rules, question.goal, like, _MOST_GOAL_STATES)) is not None:
            coverage: Coverage = "goal" if like is None else "pieces"
            distances = tabulate.goal_table(question, goals, limit, budget)
            return Table(
                puzzle, replace(question, start=like or question.start), variant, distances, coverage
            )
    return Table(
        puzzle, question, variant, tabulate.reachable_table(_started(question), limit, budget), "start"
    )


def _started(question: Any) -> Any:
    assert isinstance(question, Question)
    if question.start is None:
        raise InputError(
            "the search cannot run backward from this goal; give a start to cover what it reaches"
        )
    if question.forbids(question.start):
        raise InputError("the start is a forbidden position")
    return question
