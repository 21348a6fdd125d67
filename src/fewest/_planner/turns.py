"""The methods for a turn game: those of plain rules where it has a twin in them, and else breadth first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from .._model.question import Question, Step
from .._model.rule_question import RuleQuestion
from .._model.turn_question import Pressed, TurnQuestion
from .._runtime.pausing import finished
from .._runtime.run import Run
from .._search.bidirectional import Bidirectional
from .._search.options import Options
from .._search.paths import Route, Solutions
from .._search.search import Ending
from .context import task_of


def solve_turns(
    question: TurnQuestion, solve_rules: Callable[[Question], Ending], options: Options, run: Run
) -> Ending:
    if (twin := question.twin_of(question)) is not None:
        ending = solve_rules(twin)
        return _InKeys(ending, twin, question) if isinstance(ending, Solutions) else ending
    space = task_of(question).packed_space()
    return finished(Bidirectional.in_memory(space, [question.start], 0, options, None, run).to_the_end())


class _InKeys(Solutions):
    """A twin's solutions, for the game itself."""

    def __init__(self, found: Solutions, twin: RuleQuestion, question: TurnQuestion) -> None:
        self._found, self._twin, self._question, self.cost = found, twin, question, found.cost

    def first(self) -> Route:
        return self._pressed(self._found.first())

    def every(self) -> Iterator[Route]:
        return map(self._pressed, self._found.every())

    def how_many(self) -> int:
        return self._found.how_many()

    def graph(self, question: Question) -> dict[Any, list[Step]]:
        of_twin, graph = self._found.graph(self._twin), dict[Any, list[Step]]()
        waiting = [(self._twin.start, self._question.start)]
        for like, state in waiting:
            if state not in graph:
                graph[state] = [
                    step for each in of_twin[like] for step in question.steps_named(state, _key(each))
                ]
                waiting += [
                    (each.state, step.state) for each, step in zip(of_twin[like], graph[state], strict=True)
                ]
        return graph

    def _pressed(self, route: Route) -> Route:
        start = self._question.start
        return Route(start, Pressed(self._question, start, list(map(_key, route.steps))), route.cost)


def _key(step: Step) -> str:
    return str(step.name).partition("_")[0]
