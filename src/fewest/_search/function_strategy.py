"""The strategy for a puzzle that is a function. Little follows from one, so there are few choices.

                      plain                       compiled
every move costs 1    layers, from both ends      layers on all threads; or, one-sided or narrow, a graph
costs, or a bound     a graph                     a graph
method="heuristic"    a tree, beside the above    the same
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from .._model.costs import Cost
from .._model.function_question import FunctionQuestion
from .._model.question import costs_in_the_way
from .._runtime.run import Run
from .._spaces.graphs.plain import PlainGraph
from .._spaces.layers.layers import MemoryLayers
from .._spaces.plain import PlainFunctionSpace
from . import thresholds
from .cheapest import CheapestFirst, distances_in
from .compiling import Compiling, NotCompiledError, Ways
from .jobs import Job, Work, finished
from .options import Options
from .outcome import Handover, Outcome, unreachable
from .retracing import Retracing

if TYPE_CHECKING:
    from .._translator.compilation import Request
    from .._translator.program import Program
    from .._translator.refusal import Role

T = TypeVar("T")
Search = Work[Outcome | Handover]


class FunctionStrategy:
    def __init__(self, question: FunctionQuestion, options: Options, run: Run) -> None:
        self._question, self._options, self._run = question, options, run
        self._seen: Callable[[], list[Any]] = list  # by the plain search

    def solve(self) -> Outcome | Handover:
        question = self._question
        if not question.starts:
            return unreachable("the start is a forbidden position")
        plain = self._plain()
        if self._options.method == "heuristic":
            from .deepening import Deepening, PlainTree

            deepening = Deepening(question, PlainTree(question, self._run), self._options, self._run)
            plain = self._beside(deepening.work(), plain)
        return self._either(plain, self._request_to_solve, self._compiled)

    def layers(
        self, seeds: list[Any], limit: int | None, *, backward: bool, seeks_goals: bool
    ) -> MemoryLayers:
        """`seeks_goals` if the caller will go back from the goals among them."""
        request = partial(self._request_for_layers, seeds, backward, seeks_goals)
        compiled = partial(self._compiled_layers, seeds, limit, backward)
        plain = self._plain_layers(seeds, limit, backward)
        return self._either(plain, request, compiled) if seeds else finished(plain)

    def distances(self, most: Cost) -> dict[Any, Cost]:
        plain, starts = self._plain_distances(most), self._question.starts
        request = partial(self._request, ["moves"], starts, True)
        return self._either(plain, request, partial(self._compiled_distances, most)) if starts else {}

    def _either(self, plain: Work[T], request: Callable[[], Request], compiled: Callable[[Program], T]) -> T:
        functions = self._question.functions
        if not functions.compiled:
            return finished(plain)
        return Compiling(functions, Ways(plain, lambda: self._seen(), request, compiled), self._run).result()

    def _beside(self, main: Search, sideline: Search) -> Search:
        """The second gets a little time, since it may end where the first never would."""
        began, spent, progress = time.monotonic() + thresholds.SIDELINE_DELAY, 0.0, self._run.progress
        first, second = Job(main), Job(sideline)
        while not first.ends_in_a_step():
            now = time.monotonic()
            if spent < thresholds.SIDELINE_SHARE * (now - began):
                if second.ends_in_a_step():
                    return second.result
                spent += time.monotonic() - now
                if not self._run.budget.has_room(thresholds.SIDELINE_BYTES * progress.positions):
                    sideline.close()
                    spent = math.inf
            yield
        return first.result

    # Plain

    def _plain(self) -> Search:
        question, space = self._question, PlainFunctionSpace(self._question)
        if not question.has_costs and question.lower_bound is None:
            search = Retracing(question, self._options, self._run)
            self._seen = search.states
            if (found := (yield from search.work())) is not Handover.MET_COSTS:
                return found
            if self._options.max_moves is not None:
                raise costs_in_the_way("--max-moves")
            space = search.space
        problem = space.problem._replace(keeps_costs=self._options.every)
        graph = PlainGraph(problem, question.starts, self._run.progress)
        self._seen = graph.states
        found = yield from CheapestFirst(graph, self._options, self._run).work()
        if graph.met_costs and self._options.max_moves is not None:
            raise costs_in_the_way("--max-moves")
        return found

    def _plain_layers(self, seeds: list[Any], limit: int | None, backward: bool) -> Work[MemoryLayers]:
        layers = PlainFunctionSpace(self._question).layers(seeds, self._run, backward=backward)
        self._seen = layers.states
        yield from layers.growing_to(math.inf if limit is None else limit)
        if layers.met_costs:
            raise costs_in_the_way("this")
        return layers

    def _plain_distances(self, most: Cost) -> Work[dict[Any, Cost]]:
        question, space = self._question, PlainFunctionSpace(self._question)
        if not question.has_costs:
            layers = space.layers(list(question.starts), self._run)
            self._seen = layers.states
            yield from layers.growing_to(most + 1)  # the last layer may have free moves
            if not layers.met_costs:
                return layers.by_state(most)
        problem = space.problem._replace(is_goal=lambda _: False, bound=None)
        graph = PlainGraph(problem, question.starts, self._run.progress)
        self._seen = graph.states
        return (yield from distances_in(graph, most, self._run))

    # Compiled

    def _request(self, roles: list[Role], seeds: Sequence[Any], allows_costs: bool) -> Request:
        from .._translator.compilation import Request

        key: list[Role] = ["key"] if self._question.functions.key else []
        return Request(self._question, (*roles, *key), seeds, allows_costs)

    def _request_to_solve(self) -> Request:
        question, seeds = self._question, self._question.starts
        roles: list[Role] = ["moves", "goal"] if callable(question.goal) else ["moves"]
        if question.lower_bound is not None:
            roles.append("bound")
        elif question.functions.predecessors and question.goal_states and not question.has_costs:
            if question.functions.key:
                raise NotCompiledError("a search from both ends with key= is not compiled")
            roles, seeds = ["moves", "predecessors"], (*seeds, *question.goal_states)
        return self._request(roles, seeds, self._options.max_moves is None)

    def _request_for_layers(self, seeds: list[Any], backward: bool, seeks_goals: bool) -> Request:
        question = self._question
        if question.functions.key:
            raise NotCompiledError("explore, sample and table with key= are not compiled")
        # Other predecessors than its own moves could lead, later on, to states that the layout does not hold.
        goes_back = backward or question.functions.predecessors is question.functions.neighbors
        roles: list[Role] = ["moves", "predecessors"] if goes_back else ["moves"]
        return self._request(
            [*roles, "goal"] if seeks_goals and callable(question.goal) else roles, seeds, False
        )

    def _compiled(self, program: Program) -> Outcome | Handover:
        from .compiled import CompiledDeepening

        search = self._compiled_search(program)
        if self._options.method == "heuristic":
            search = self._beside(CompiledDeepening(program, self._options, self._run).work(), search)
        return finished(search)

    def _compiled_search(self, program: Program) -> Search:
        from .compiled import CompiledFirst, CompiledLayers

        drafts, options = program.drafts, self._options
        is_uniform = not drafts["moves"].has_costs and "bound" not in drafts and "key" not in drafts
        if not is_uniform or not ("predecessors" in drafts or options.wants_ties):
            return (yield from CompiledFirst(program, options, self._run).work())
        layered = CompiledLayers(program, options, self._run)
        forward, job = layered.search.forward, Job(work := layered.work())
        while (
            options.wants_ties
            or forward.depth < thresholds.NARROW_DEPTH
            or forward.total > thresholds.NARROW_WIDTH * forward.depth
        ):
            if job.ends_in_a_step():
                return job.result
            yield
        return (yield from self._beside(CompiledFirst(program, options, self._run).work(), work))

    def _compiled_layers(
        self, seeds: list[Any], limit: int | None, backward: bool, program: Program
    ) -> MemoryLayers:
        from .._spaces.function import FunctionSpace

        space = FunctionSpace(program)
        layers = space.layers(space.pack(seeds), self._run, backward=backward)
        layers.grow_to(limit)
        if "goal" in program.drafts:  # if it is to bail out, then now
            space.is_goal(layers.states())
        return layers

    def _compiled_distances(self, most: Cost, program: Program) -> dict[Any, Cost]:
        from .._spaces.graphs.compiled import CompiledGraph

        return finished(distances_in(CompiledGraph(program, self._run, seeks_goal=False), most, self._run))
