"""A PDDL domain or a SAS+ task as a puzzle. A domain's starts are its problems."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..._model.board import Board
from ..._model.errors import InputError, located, quoted, unknown
from ..._model.game import AnyRules
from ..._model.goal import Goal, Pattern
from ..._model.guards import State
from ..._model.notation.alphabet import Alphabet
from ..._model.notation.drawing import USUAL_STYLE
from ..._model.notation.legend import Legend
from ..._model.notation.notation import Notation
from ..._model.notation.position import Position
from ..._model.notation.spelling import Spelling
from ..._model.notation.text import plain_lines, read_text
from ..._model.pickling import Remembered
from ..._model.pictured import GoalDescription, Stage
from ..._model.question import COUNT_MOVES, Step
from ..._model.rule_question import RuleQuestion
from ..puzzle import Puzzle, Start, Variant
from .expressions import Expression, expressions_in
from .grounding import Grounder
from .pddl import Domain, read_domain, read_problem
from .sas import read_task
from .task import FiniteTask, rules_of
from .variables import finite_task


def read_pddl(text: str, _: str) -> Puzzle:
    domain = read_domain(text)
    return PlanningPuzzle(domain.name, [action.name for action in domain.actions], domain)


def read_sas(text: str, name: str) -> Puzzle:
    task = read_task(text)
    return PlanningPuzzle(name, [operator.schema for operator in task.operators], task)


class Atoms(Position):
    """A state as the atoms that hold in it, less those of predicates that never change."""

    _drawing = "phrases"
    _task: FiniteTask
    _state: State

    def __str__(self) -> str:
        return " ".join(self)


class _AtomNotation(Notation):
    def write(self, symbols: Any) -> list[str]:
        return sorted(symbol for symbol in symbols if symbol.startswith("("))


@dataclass(frozen=True, eq=False, slots=True)
class PlanningQuestion(RuleQuestion):
    task: FiniteTask
    is_planning_task = True

    def show(self, state: State) -> Atoms:
        atoms = Atoms(self.spelling.notation.write([self.rules.symbols[symbol] for symbol in state]))
        atoms._task, atoms._state = self.task, state
        return atoms

    def read(self, position: Any) -> State:
        if not isinstance(position, Atoms) or position._task.symbols != self.task.symbols:
            raise InputError("a planning task takes only the positions that its own results hold")
        return position._state

    def follow(self, shown: Position, step: Step) -> tuple[str, Position]:
        return str(step.name), self.show(step.state)

    def steps_named(self, state: State, name: str) -> Iterator[Step]:
        return (step for step in self.steps(state) if step.name == name)

    def read_moves(self, text: str) -> list[str]:
        """Or those of the file that it names."""
        if not os.path.isfile(text):
            return _actions_in(text)
        with located(file=text):
            return _actions_in(read_text(text))

    def painter(self) -> Callable[[Position], Position]:
        return lambda shown: shown

    def stages(self, before: Position, move: str, after: Position) -> list[Stage]:
        return [Stage(after)]


def _actions_in(plan: str) -> list[str]:
    """It may have comments, a time before each action, and a duration after it."""
    parts = expressions_in(re.sub(r"\b[0-9.]+:|\[[0-9.]+\]", "", plan))
    for part in (part for part in parts if not isinstance(part, Expression)):
        raise InputError(f"{quoted(part)} is no file, nor an action in brackets like (pick-up a)")
    return list(map(str, parts))


class PlanningPuzzle(Puzzle):
    _has_levels = _has_plans = True

    def __init__(self, name: str, schemas: list[str], source: Domain | FiniteTask) -> None:
        self.name, self._schemas, self._source = name, list(dict.fromkeys(schemas)), source
        self._grounded = Remembered(partial(_grounded, source), 2)
        self._rules = Remembered(_rules, 8)

    def _pose(self, start: Any, goal: Any, variant: Variant) -> PlanningQuestion:
        variant.chosen_metric(())
        if goal is not None or variant.avoid:
            raise InputError(f"a planning task takes no {'--avoid' if variant.avoid else '--goal'}")
        for name in (*(variant.moves or ()), *variant.without):
            if name.lower() not in self._schemas:
                raise unknown("action", name, self._schemas)
        task = self._task_of(start)
        rules, state = self._rules((task, variant))
        board = Board("row", len(rules.domains))
        target = Goal(patterns=tuple(map(Pattern, task.goals)))
        return PlanningQuestion(
            rules=rules,
            start=start._state if isinstance(start, Atoms) else state,
            goal=target,
            spelling=Spelling(board, Alphabet(()), rules.domains, _AtomNotation(), USUAL_STYLE, Legend()),
            own_goal=lambda: target,
            describe_goal=lambda: [GoalDescription(task.goal_text, task.goal_text)],
            move_groups=lambda: [name for name in self._schemas if _keeps(variant, name)],
            typed_start=start,
            task=task,
        )

    def _task_of(self, start: Any) -> FiniteTask:
        if isinstance(start, Atoms):
            return start._task
        if isinstance(self._source, FiniteTask):
            if start is not None:
                raise InputError("a SAS+ task has its own start, and takes no other")
            return self._source
        if not isinstance(start, str | os.PathLike):
            raise InputError(f"{self.name} is a domain; give a problem's file after it")
        if isinstance(start, str) and "(" in start and not os.path.isfile(start):
            return self._grounded(plain_lines(start))
        with located(file=os.fspath(start)):
            return self._grounded(read_text(start))

    def _argument(self, text: str) -> str:
        return text

    def _avoided(self, position: Any) -> Hashable:
        return str(position)

    def _levels_in(self, text: str, name: str, extra: str = "") -> list[Start]:
        raise InputError("a planning task has no levels; --batch takes a list of problems' files")

    def _paints(self, drawing: Position) -> dict[str, str]:
        return {}


def _grounded(domain: Any, text: str) -> FiniteTask:
    problem = read_problem(text, domain)
    return finite_task(Grounder(domain, problem).grounded(), problem.goal_text)


def _rules(asked: tuple[FiniteTask, Variant]) -> tuple[AnyRules, State]:
    task, variant = asked
    operators = task.operators
    if variant.moves is not None or variant.without:
        operators = [operator for operator in operators if _keeps(variant, operator.schema)]
    if variant.metric == COUNT_MOVES:
        operators = [operator._replace(cost=1) for operator in operators]
    return rules_of(task, operators)


def _keeps(variant: Variant, schema: str) -> bool:
    is_chosen = variant.moves is None or schema in map(str.lower, variant.moves)
    return is_chosen and schema not in map(str.lower, variant.without)
