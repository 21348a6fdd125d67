"""Answering one question with the cheapest means that will do: a proof, plain Python, or the tuned engine."""

from __future__ import annotations

import math
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from .._derive.narrowing import narrowed
from .._derive.proofs import why_unreachable
from .._model.function_puzzle import FunctionQuestion
from .._model.puzzle import Question
from .._model.result import Result
from .._model.rule_puzzle import RuleQuestion
from .._model.rules import Rules
from . import reference
from .budget import Budget
from .options import Options
from .outcome import Outcome, TooLargeError, unreachable
from .reference_graph import FunctionGraph, RuleGraph

if TYPE_CHECKING:
    from .engine import Engine

_GREATEST_TUNED_COST = 1 << 32  # past this, totals could overflow 64 bits, so Python's integers take over


def disproof(question: Question, rules: Rules | None) -> Result | None:
    """`unreachable`, if that is plain from the start. `rules` are narrowed to hold the start."""
    if question.forbids(question.start):
        return unreachable("the start is a forbidden position")
    if isinstance(question, RuleQuestion) and rules and question.start is not None and question.goal:
        reason = why_unreachable(rules, question.start, question.goal, question.board.site_name)
        if reason is not None:
            shows_sites = (
                not question.puzzle._definition.notation.columns
            )  # else the reason would mean nothing
            return unreachable(
                reason if shows_sites else "no moves can bring the pieces to where the goal has them"
            )
    return None


class Solver:
    def __init__(self, options: Options, budget: Budget, resources: ExitStack) -> None:
        self.options, self.budget, self._resources = options, budget, resources

    def solve(self, question: Question, repeats: float = 1) -> Outcome:
        """`repeats` is about how many questions like this one are still to come."""
        self.budget.lower_bound = 0
        if isinstance(question, FunctionQuestion):
            return self._solve_function(question)
        assert isinstance(question, RuleQuestion) and question.start is not None and question.goal is not None
        rules, limit = narrowed(question.rules, [question.start]), self.options.max_moves
        if (verdict := disproof(question, rules)) is not None:
            return verdict
        self.budget.check()
        if self.options.work_dir is not None:
            from .disk import DiskSearch
            from .engine import finish

            search = DiskSearch(
                rules, question.start, question.goal, self.options, self.budget, self._resources
            )
            return finish(search.bidirectional())
        if self.options.method == "auto":
            with suppress(TooLargeError):
                return reference.solve(RuleGraph(question, rules, self.budget), limit)
        if all(rule.cost <= _GREATEST_TUNED_COST for rule in rules.rules):
            with suppress(TooLargeError):
                return self._engine.solve(rules, question.start, question.goal, repeats)
        return reference.solve(RuleGraph(question, rules, self.budget, math.inf), limit)

    def _solve_function(self, question: FunctionQuestion) -> Outcome:
        if (verdict := disproof(question, None)) is not None:
            return verdict
        if question.puzzle._compiled:
            from .engine import exhaustive, finish
            from .function_space import FunctionSpace

            by_cost = question.has_costs or question.lower_bound is not None
            method, limit = self.options.method, self.options.max_moves
            with suppress(TooLargeError):
                return finish(
                    exhaustive(FunctionSpace(question), question.start, by_cost, method, limit, self.budget)
                )
        return reference.solve(FunctionGraph(question, self.budget), self.options.max_moves)

    @cached_property
    def _engine(self) -> Engine:
        from .engine import Engine

        return Engine(self.options.method, self.options.max_moves, self.budget)
