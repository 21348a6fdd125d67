"""Searches of a compiled function.

Each ends with the states on its paths, and plain Python then finds the answer among those. So every move of
an answer comes from the user's own function, and ties are broken as they are without compiling.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from .._kernels import descent as kernels
from .._kernels import entries
from .._model.costs import Cost
from .._runtime.run import Run
from .._spaces.function import FunctionSpace
from .._spaces.graphs.compiled import CompiledGraph, lengthened, marked_keys, vast_totals
from .._spaces.pacing import Pace
from .._translator.program import MOST_MOVES, ROLES, Program, disagreement
from .bidirectional import Bidirectional, FromTheGoal
from .cheapest import CheapestFirst, among
from .deepening import Deepening, Tree
from .jobs import Work
from .options import Options
from .outcome import Handover, Outcome, unreachable
from .routes import AllSolved, OneRoute, Solved


def has_own_order(program: Program) -> bool:
    """Whether its first path may not be plain Python's. Then all are found, and plain Python chooses."""
    return "key" in program.drafts or any(draft.takes_sets_in_order for draft in program.drafts.values())


def _replayed(
    program: Program, states: Any, cost: Cost, has_free_moves: bool, options: Options, run: Run
) -> Outcome:
    question = program.plan.request.question
    found = among(question, set(question.functions.keys_of(states)), has_free_moves, options, run)
    if not isinstance(found, Solved) or found.cost != cost:
        raise disagreement(question.start)
    return found


class CompiledFirst(CheapestFirst):
    graph: CompiledGraph

    def __init__(self, program: Program, options: Options, run: Run) -> None:
        marks_all = options.wants_ties or (has_own_order(program) and not options.takes_any)
        graph = CompiledGraph(program, run, seeks_goal=True, marks_all=marks_all)
        super().__init__(graph, replace(options, count=marks_all), run)
        self._program, self._asked = program, options
        self.method = "breadth_first" if graph.is_uniform else "astar"

    def _solved(self) -> Outcome:
        graph = self.graph
        states = graph.states_on_paths()
        return _replayed(
            self._program, states, graph.cheapest_goal, graph.met_free_move, self._asked, self._run
        )


class CompiledLayers:
    """Breadth first on all threads, from both ends where it can."""

    def __init__(self, program: Program, options: Options, run: Run) -> None:
        self._program = program
        self._question = program.plan.request.question
        self._options = options
        self._run = run
        kind = FromTheGoal if options.method == "table" else Bidirectional
        self.search = kind.in_memory(FunctionSpace(program), self._question.starts, 0, options, None, run)

    def work(self) -> Work[Outcome | Handover]:
        """All that may bail out is done here, while there is still another way."""
        found = yield from self.search.work()
        if not isinstance(found, AllSolved):
            return found
        if has_own_order(self._program):
            return _replayed(
                self._program, found.graph(self._question), found.cost, False, self._options, self._run
            )
        if not self._options.wants_ties:
            return OneRoute(found.first())
        found.how_many()
        return found


class CompiledDeepening(Deepening):
    def __init__(self, program: Program, options: Options, run: Run) -> None:
        super().__init__(program.plan.request.question, CompiledTree(program, run), options, run)
        self._takes_first = not has_own_order(program)

    def _among(self, keys: set[Any]) -> Outcome | Handover:
        if (found := super()._among(keys)) == unreachable():
            raise disagreement(self._question.start)
        return found


class CompiledTree(Tree):
    def __init__(self, program: Program, run: Run) -> None:
        self._program, self._run, self._pace = program, run, Pace()
        self.using = ("compiled", "lower_bound") if "bound" in program.drafts else ("compiled",)
        self._starts = program.pack(program.plan.request.question.starts)
        marks = marked_keys(program, run, with_goals=True)
        self._descent = kernels.Descent(
            now=np.zeros(1, kernels.NOW),
            marks=marks.lend_cells(marks.size, 0)[0],
            levels=np.empty((2, 2), np.uint32),
            keys=np.empty((2, program.key_layout.words), np.uint64),
            states=self._starts.copy(),
            totals=np.zeros(len(self._starts)),
        )

    def walk(self, ceiling: Cost) -> Iterator[tuple[list[Any], Cost] | None]:
        program, now, status = self._program, self._descent.now[0], entries.PAUSED
        now["depth"], now["ceiling"], now["least_cut_off"] = 0, ceiling, math.inf
        self._descent.levels[0] = 0, len(self._starts)
        while status != entries.DONE:
            with self._pace.slice() as turns:
                status = kernels.descend(program.entries(), self._descent, turns)
            self._run.progress.expanded += int(now["expanded"])
            now["expanded"], self.met_free_move = 0, bool(now["met_free_move"])
            self.least_cut_off = program.exact(now["least_cut_off"])
            yield self._seen_to(status)

    def _seen_to(self, status: int) -> tuple[list[Any], Cost] | None:
        program, descent, now = self._program, self._descent, self._descent.now[0]
        taken = descent.levels[: now["depth"] + 1, kernels.NEXT].astype(np.int64) - 1
        if status == entries.FOUND:
            return program.layout.unpack(descent.states[taken]), program.exact(descent.totals[taken[-1]])
        if status == entries.VAST:
            raise vast_totals()
        if status == entries.FULL:
            self._lengthen("levels", "keys")
        elif (
            status == entries.BAILED_OUT
            and now["result"] == entries.NO_ROOM
            and len(descent.totals) < MOST_MOVES
        ):
            descent.levels[now["depth"], kernels.NEXT] -= 1
            self._lengthen("states", "totals")
        elif status == entries.BAILED_OUT:
            raise program.bail_out(ROLES[now["role"]], descent.states[taken[-1]], int(now["result"]))
        elif status == entries.PAUSED:
            self._pace.now_and_then(lambda: program.check(descent.states[taken[-2:-1]]))
        return None

    def _lengthen(self, *names: str) -> None:
        arrays = {name: getattr(self._descent, name) for name in names}
        longer: Any = {
            name: lengthened(each, len(each), 8 * len(each), self._run) for name, each in arrays.items()
        }
        self._descent = self._descent._replace(**longer)
