"""The methods for a puzzle that is a function. Little follows from one, so there are few choices.

                       plain                  compiled
every move costs 1     meet in the middle     the same on all threads; or, one-sided or narrow, A*
costs or a heuristic   A*                     A*
method="heuristic"     IDA*, with the above beside it
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from .._model.costs import Cost
from .._model.function_question import FunctionQuestion
from .._model.question import costs_in_the_way
from .._runtime import thresholds
from .._runtime.pausing import Pausable, finished
from .._runtime.run import Run
from .._search.astar import AStar, among, distances_in
from .._search.bidirectional import Bidirectional
from .._search.options import Options
from .._search.paths import Solutions
from .._search.search import Ending, Handover, Search
from .._stores.frontiers.plain import PlainGraph
from .._stores.layers.in_memory import new_layers
from .._stores.layers.layers import MemoryLayers
from .._successors.plain import PlainFunctionSpace
from .compiling import Compiling, NotCompiledError, Tiers
from .portfolio import InSequence, Shares, SideBySide, Stage

if TYPE_CHECKING:
    from .._pycompile.compilation import Request
    from .._pycompile.program import CompiledProgram
    from .._pycompile.refusal import Role
    from .._search.idastar.functions import PathTree

T = TypeVar("T")


class FunctionMethods:
    def __init__(self, question: FunctionQuestion, options: Options, run: Run) -> None:
        self._question, self._options, self._run = question, options, run
        self._seen: list[MemoryLayers | PlainGraph] = []  # by the plain search, as samples for the compiler

    def solve(self) -> Ending:
        return self._either(self._plain(), self._request_to_solve, self._compiled)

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

    def _either(
        self, plain: Pausable[T], request: Callable[[], Request], compiled: Callable[[CompiledProgram], T]
    ) -> T:
        functions = self._question.functions
        if not functions.compiled:
            return finished(plain)
        with closing(plain):
            return Compiling(functions, Tiers(plain, self._samples, request, compiled), self._run).result()

    def _samples(self) -> list[Any]:
        return [state for store in self._seen for state in store.states()]

    def _beside_idastar(self, tree: PathTree, second: Callable[[], Search]) -> Search:
        from .._search.idastar.functions import FunctionIdaStar

        return self._side_by_side(FunctionIdaStar(self._question, tree, self._options, self._run), second)

    def _side_by_side(self, first: Search, second: Callable[[], Search]) -> Search:
        share, spare = thresholds.BESIDE_FUNCTION, thresholds.SPARE_BYTES_FOR_FUNCTION
        return SideBySide(first, second, Shares.of(share), self._run, spare_bytes=spare)

    # Plain

    def _plain(self) -> Pausable[Ending]:
        if self._options.method == "heuristic":
            from .._search.idastar.functions import PlainTree

            search = self._beside_idastar(PlainTree(self._question, self._run), self._storing_states)
        else:
            search = self._storing_states()
        with closing(search):
            ending = yield from search.to_the_end()
        met_costs = any(store.met_costs for store in self._seen)
        if met_costs and self._options.max_moves is not None:
            raise costs_in_the_way("--max-moves")
        return ending

    def _storing_states(self) -> Search:
        """Layers, until a move turns out to have a cost. A* then has the moves that the space remembers."""
        question, options, run = self._question, self._options, self._run
        may_layer = not question.has_costs and question.lower_bound is None
        space = PlainFunctionSpace(question, remembers_all=may_layer and options.wants_ties)

        def next_stage(why: Handover) -> Stage | None:
            if why is Handover.NO_ROOM:
                self._seen = []
                return None
            if why is Handover.MET_COSTS and options.max_moves is not None:
                raise costs_in_the_way("--max-moves")
            if may_layer and why is not Handover.MET_COSTS:
                search = Bidirectional.in_memory(space, question.starts, 0, options, None, run)
                self._seen = [
                    side for side in (search.forward, search.backward) if isinstance(side, MemoryLayers)
                ]
                return Stage(search)
            graph = PlainGraph(space.problem._replace(keeps_costs=options.every), question.starts, run)
            self._seen = [graph]
            return Stage(AStar(graph, question.starts, options, run))

        return InSequence(next_stage, run)

    def _plain_layers(self, seeds: list[Any], limit: int | None, backward: bool) -> Pausable[MemoryLayers]:
        layers = new_layers(PlainFunctionSpace(self._question), seeds, self._run, backward=backward)
        self._seen = [layers]
        yield from layers.growing_to(limit)
        if layers.met_costs:
            raise costs_in_the_way("this")
        return layers

    def _plain_distances(self, most: Cost) -> Pausable[dict[Any, Cost]]:
        question, space = self._question, PlainFunctionSpace(self._question)
        if not question.has_costs:
            layers = new_layers(space, list(question.starts), self._run)
            self._seen = [layers]
            yield from layers.growing_to(
                None if most == math.inf else int(most) + 1
            )  # the last may have free moves
            if not layers.met_costs:
                return layers.by_state(most)
        graph = PlainGraph(
            space.problem._replace(is_goal=lambda _: False, heuristic=None), question.starts, self._run
        )
        self._seen = [graph]
        return (yield from distances_in(graph, most, self._run))

    # Compiled

    def _request(self, roles: list[Role], seeds: Sequence[Any], allows_costs: bool) -> Request:
        from .._pycompile.compilation import Request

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

    def _compiled(self, program: CompiledProgram) -> Ending:
        """Paths are followed here too, so that plain Python can still take over if compiled code gives up."""
        if self._options.method == "heuristic":
            from .._search.idastar.compiled_tree import CompiledTree

            search = self._beside_idastar(
                CompiledTree(program, self._run), partial(self._compiled_storing, program)
            )
        else:
            search = self._compiled_storing(program)
        with closing(search):
            ending = finished(search.to_the_end())
        if isinstance(ending, Handover):
            raise self._run.budget.out_of_memory()
        if not isinstance(ending, Solutions) or ending.is_plain:
            return ending
        if program.has_own_order:
            return self._replayed(ending)
        ending.work_out(counts=self._options.wants_ties)
        return ending

    def _replayed(self, found: Solutions) -> Solutions:
        from .._pycompile.program import disagreement

        keys = set(self._question.functions.keys_of(found.graph(self._question)))
        plain = among(self._question, keys, False, self._options, self._run)
        if not isinstance(plain, Solutions) or plain.cost != found.cost:
            raise disagreement(self._question.start)
        return plain

    def _compiled_storing(self, program: CompiledProgram) -> Search:
        from .._successors.compiled import CompiledSpace

        drafts, options, run = program.drafts, self._options, self._run
        is_uniform = not drafts["moves"].has_costs and "bound" not in drafts and "key" not in drafts
        if not is_uniform or not ("predecessors" in drafts or options.wants_ties):
            return self._compiled_astar(program)
        layered = Bidirectional.in_memory(
            CompiledSpace(program), self._question.starts, 0, options, None, run
        )

        def is_wide() -> bool:
            """Handling many narrow layers would cost more than their states."""
            depth, total = layered.forward.depth, layered.forward.total
            is_narrow = (
                depth >= thresholds.NARROW_FUNCTION_DEPTH
                and total <= thresholds.NARROW_FUNCTION_WIDTH * depth
            )
            return options.wants_ties or not is_narrow

        def stages() -> Iterator[Stage]:
            yield Stage(layered, is_wide)
            yield Stage(self._side_by_side(self._compiled_astar(program), lambda: layered))

        waiting = stages()
        return InSequence(lambda why: next(waiting, None) if why is Handover.OUTGROWN else None, run)

    def _compiled_astar(self, program: CompiledProgram) -> Search:
        from .._stores.frontiers.compiled import CompiledGraph

        options = self._options
        marks_all = options.wants_ties or (program.has_own_order and not options.takes_any)
        graph = CompiledGraph(
            program, self._run, seeks_goal=True, marks_all=marks_all, keeps_costs=options.every
        )
        return AStar(graph, self._question.starts, options, self._run)

    def _compiled_layers(
        self, seeds: list[Any], limit: int | None, backward: bool, program: CompiledProgram
    ) -> MemoryLayers:
        from .._successors.compiled import CompiledSpace

        space = CompiledSpace(program)
        layers = new_layers(space, space.pack(seeds), self._run, backward=backward)
        layers.grow_to(limit)
        if "goal" in program.drafts:  # if it is to bail out, then now
            space.is_goal(layers.states())
        return layers

    def _compiled_distances(self, most: Cost, program: CompiledProgram) -> dict[Any, Cost]:
        from .._stores.frontiers.compiled import CompiledGraph

        return finished(distances_in(CompiledGraph(program, self._run, seeks_goal=False), most, self._run))
