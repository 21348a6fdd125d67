"""The tree that IDA* walks for a compiled function. `_native/descent.py` does the walking."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..._model.costs import Cost
from ..._native import descent as kernels
from ..._native import entries
from ..._pycompile.program import MOST_MOVES, ROLES, CompiledProgram, disagreement
from ..._runtime import thresholds
from ..._runtime.run import Run
from ..._stores.frontiers.compiled import lengthened, marked_keys, vast_totals
from ..._successors.slices import Slices
from ..outcome import unreachable
from ..search import Ending
from .functions import PathTree


class CompiledTree(PathTree):
    def __init__(self, program: CompiledProgram, run: Run) -> None:
        self._program, self._run, self._slices = program, run, Slices(run.budget)
        self.keeps_order = not program.has_own_order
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
            for turns in self._slices.of_a_step():
                if (status := kernels.descend(program.entries(), self._descent, turns)) != entries.PAUSED:
                    break
            expanded = int(now["expanded"])
            self._run.progress.count(expanded, expanded * thresholds.COMPILED_EXPANSION)
            now["expanded"], self.met_free_move = 0, bool(now["met_free_move"])
            self.least_cut_off = program.exact(now["least_cut_off"])
            yield self._seen_to(status, expanded)

    def check(self, ending: Ending) -> None:
        if ending == unreachable():
            raise disagreement(self._program.plan.request.question.start)

    def _seen_to(self, status: int, expanded: int) -> tuple[list[Any], Cost] | None:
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
            program.check_now_and_then(expanded, descent.states[taken[-2:-1]])
        return None

    def _lengthen(self, *names: str) -> None:
        arrays = {name: getattr(self._descent, name) for name in names}
        longer: Any = {
            name: lengthened(each, len(each), 8 * len(each), self._run) for name, each in arrays.items()
        }
        self._descent = self._descent._replace(**longer)
