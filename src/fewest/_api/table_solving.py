"""Solving by walking down a table."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .._derive.fingerprint import goal_fingerprint, rules_fingerprint
from .._model.errors import InputError
from .._model.function_puzzle import FunctionQuestion
from .._model.puzzle import Question
from .._model.rule_puzzle import RuleQuestion
from .._search.budget import Budget
from .._search.outcome import Outcome, beyond, unreachable
from .._search.reference_paths import PlainSolutions
from .._storage.distances import ArrayDistances
from .table import PAST_LIMIT, UNREACHABLE, Table

_WORTH_THE_ENGINE = 2_000  # steps


def answers(
    table: Table, questions: Sequence[Question], limit: int | None, budget: Budget
) -> dict[int, Outcome]:
    """A question that the table does not cover is left out, for a search to answer."""
    for question in questions:
        check_fit(table, question)
    settled: dict[int, Outcome] = {}
    deepest = len(table.layers) - 1
    distances = table._look_up([question.start for question in questions])
    for index, (question, distance) in enumerate(zip(questions, distances, strict=True)):
        if distance == UNREACHABLE:
            settled[index] = unreachable(
                "the table holds every position that can reach the goal, and not this one"
            )
        elif distance == PAST_LIMIT and (limit is None or limit <= deepest):
            settled[index] = beyond(deepest if limit is None else limit)
        elif limit is not None and distance > limit:
            settled[index] = beyond(limit)
        elif distance >= 0:
            settled[index] = PlainSolutions(question, distance, table._distances.look_up, budget)
    walks = {
        index: distances[index] for index, outcome in settled.items() if isinstance(outcome, PlainSolutions)
    }
    if sum(walks.values()) > _WORTH_THE_ENGINE and isinstance(table._distances, ArrayDistances):
        settled |= _walked_together(table._distances, questions, walks, budget)
    return settled


def _walked_together(
    stored: ArrayDistances, questions: Sequence[Question], walks: dict[int, int], budget: Budget
) -> dict[int, Outcome]:
    from .._search.paths import Paths, TunedSolutions
    from .._search.space import RuleSpace

    question = questions[min(walks)]
    assert isinstance(question, RuleQuestion)
    space = RuleSpace(question.rules)
    paths = Paths(
        space, lambda states, left: stored.distances(space.packing.unpack_array(states)) == left, budget
    )
    firsts = paths.first_paths(
        space.pack(questions[index].start for index in walks), np.array([*walks.values()])
    )
    return {
        index: TunedSolutions(paths, questions[index].start, distance, first)
        for (index, distance), first in zip(walks.items(), firsts, strict=True)
        if getattr(questions[index], "rules", None) is question.rules  # the same moves may have other names
    }


def check_fit(table: Table, asked: Question) -> None:
    own = table._question
    if isinstance(own, RuleQuestion) and isinstance(asked, RuleQuestion) and own.goal and asked.goal:
        if rules_fingerprint(own.rules) != rules_fingerprint(asked.rules):
            raise InputError(
                "the table was made for other rules: another board, --metric, --moves or --avoid"
            )
        same_goal = own.goal == asked.goal or goal_fingerprint(own.goal) == goal_fingerprint(asked.goal)
    else:
        is_function = isinstance(own, FunctionQuestion) and isinstance(asked, FunctionQuestion)
        if not is_function or any(
            getattr(own, part) != getattr(asked, part) for part in ("puzzle", "avoid", "has_costs")
        ):
            raise InputError("the table was made for other rules")
        same_goal = own.goal == asked.goal
    if not same_goal:
        raise InputError("the table was made for another goal; give the --goal it was made with")
