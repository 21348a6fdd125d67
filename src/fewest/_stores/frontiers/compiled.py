"""A graph of a compiled function's packed states. `_native/graph.py` does the work, and this makes room."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..._model.costs import ROUNDING, Cost
from ..._native import entries
from ..._native import graph as kernels
from ..._native.arrays import Array
from ..._native.heap import WAITING
from ..._pycompile.program import MOST_MOVES, ROLES, CompiledProgram, disagreement
from ..._pycompile.refusal import BailOutError
from ..._runtime import thresholds
from ..._runtime.pausing import Pausable
from ..._runtime.run import Run
from ..._successors.slices import Slices
from ..layers.layers import BYTES_PER_STATE
from ..state_table import StateTable
from .frontier import PathTest
from .graph import ROOT, Graph
from .plain import graph_among

_FIRST_MOVES = 512  # that a batch has room for
_SPARE_TIMES, _MOST_SPARE_BYTES = 100, 1 << 30


def marked_keys(program: CompiledProgram, run: Run, *, with_goals: bool) -> StateTable:
    question, table = program.plan.request.question, StateTable(program.key_layout.words, run)
    goals = question.functions.keys_of(question.goal_states or ()) if with_goals else ()
    for keys, mark in (goals, entries.GOAL_MARK), (question.avoid, entries.AVOID_MARK):
        packed = program.pack(keys, program.key_layout)
        table.assign(packed, np.full(len(packed), mark))
    return table


def vast_totals() -> BailOutError:
    return BailOutError("the costs add up to 2**53, where floats skip ints")


def lengthened(array: Array, used: int, length: int, run: Run) -> Array:
    """Memory costs nothing until it is used, so there is far more behind the array, and copies are rare."""
    if length <= len(array):
        return array
    row_bytes = array.itemsize * math.prod(array.shape[1:])
    run.budget.reserve((length - used) * row_bytes // 2)  # the budget sees the rest as it fills
    if isinstance(array.base, np.ndarray) and length <= len(array.base):
        return array.base[:length]
    run.budget.reserve(used * row_bytes)
    spare = min(_SPARE_TIMES * length, _MOST_SPARE_BYTES // row_bytes)
    longer = np.empty((length + spare, *array.shape[1:]), array.dtype)
    longer[:used] = array[:used]
    return longer[:length]


class CompiledGraph(Graph):
    def __init__(
        self,
        program: CompiledProgram,
        run: Run,
        *,
        seeks_goal: bool,
        marks_all: bool = False,
        keeps_costs: bool = False,
    ) -> None:
        self._program, self._run, self._entries, self._slices = (
            program,
            run,
            program.entries(),
            Slices(run.budget),
        )
        self.needs_all_ties, self._keeps_costs = marks_all, keeps_costs
        self.has_heuristic = "bound" in program.drafts
        self.using = ("compiled", "lower_bound") if self.has_heuristic else ("compiled",)
        self.is_uniform = not self.has_heuristic and not program.drafts["moves"].has_costs
        keeps_ties = seeks_goal and (marks_all or not self.is_uniform)
        self._table = marked_keys(program, run, with_goals=seeks_goal)
        self._marks, words = self._table.size, program.layout.words

        starts = program.pack(program.plan.request.question.starts)
        self._graph = kernels.Graph(
            now=np.zeros(1, kernels.NOW),
            settings=kernels.Settings(self.is_uniform, seeks_goal, keeps_ties, marks_all),
            cells=np.empty(0, np.uint64),
            nodes=np.zeros(1, kernels.NODE),
            states=np.zeros((1, words), np.uint64),
            targets=np.empty(0, np.uint32),
            heap=np.empty(0, WAITING),
            trail=np.empty((0, 2), np.uint32),
            batch=self._new_batch(np.full(kernels.BATCH, ROOT, np.uint32), max(_FIRST_MOVES, len(starts))),
            culprit=np.empty(words, np.uint64),
        )
        self._now = now = self._graph.now[0]
        self._graph.batch.states[: len(starts)], self._graph.batch.costs[:] = starts, 0
        now["starts"], now["nodes"], now["next"], now["batch"] = len(starts), 1, 1, 1  # the root
        now["cheapest_goal"] = math.inf
        while self.expand(-1):
            pass
        run.progress.expanded -= 1

    @property
    def size(self) -> int:
        return int(self._now["nodes"]) - 1

    @property
    def least(self) -> Cost:
        now = self._now
        if self.is_uniform:
            return int(self._graph.nodes[now["next"]]["total"]) if now["next"] < now["nodes"] else math.inf
        return self._program.exact(self._graph.heap[0]["estimate"]) if now["waiting"] else math.inf

    def expand(self, ceiling: Cost) -> bool:
        self._now["ceiling"] = ceiling
        return self._step_of(kernels.IN_ORDER) != entries.DONE

    def _look_for(self, total: Cost) -> None:
        self._now["sought"], self._now["reached"] = total, max(total, self.reached)
        self.reached = max(total, self.reached)
        self._nodes["verdict"] = kernels.UNKNOWN

    def _keep_fewest_moves(self) -> Pausable[None]:
        self._now["next"], self._now["goal_depth"], self._nodes["depth"][ROOT] = 0, 1 << 31, 0
        yield from self._from_the_root(kernels.BY_DEPTH)

    def _finishes(self) -> Pausable[bool]:
        yield from self._from_the_root(kernels.DEPTH_FIRST)
        return bool(self._nodes[ROOT]["verdict"] == kernels.YES and not self._now["height"])

    def path_test(self) -> Pausable[PathTest]:
        """Plain Python goes over the states on the paths, so every move of an answer is the user's own."""
        yield from self._mark_first_path()
        question = self._program.plan.request.question
        keys = set(question.functions.keys_of(self._unpacked(self._nodes["verdict"] == kernels.YES)))
        plain = graph_among(
            question, keys, self._run, has_free_moves=self.met_free_move, keeps_costs=self._keeps_costs
        )
        while plain.expand(math.inf):
            yield
        if plain.cheapest_goal != self.cheapest_goal:
            raise disagreement(question.start)
        self.cheapest_goal = plain.cheapest_goal  # in the type that Python gives it
        return (yield from plain.path_test())

    def totals(self, most: Cost) -> dict[Any, Cost]:
        totals = self._nodes["total"]
        states, kept = self._unpacked(is_kept := totals <= most), totals[1:][is_kept[1:]]
        is_whole = not self._program.drafts["moves"].has_floats and not (kept % 1).any()
        return dict(zip(states, (kept.astype(np.int64) if is_whole else kept).tolist(), strict=True))

    @property
    def _nodes(self) -> Array:
        return self._graph.nodes[: self._now["nodes"]]

    def _unpacked(self, mask: Array) -> list[Any]:
        numbers = np.flatnonzero(mask[1:]) + 1
        self._run.budget.reserve(BYTES_PER_STATE * len(numbers))
        return self._program.layout.unpack(self._graph.states[numbers])

    def _from_the_root(self, task: int) -> Pausable[None]:
        self._now["ceiling"], self._now["height"] = self.reached * (1 + ROUNDING), 1
        self._graph.trail[0] = ROOT, self._nodes[ROOT]["first_move"]
        while self._step_of(task) != entries.DONE:
            yield

    def _step_of(self, task: int) -> int:
        now, program = self._now, self._program
        for turns in self._slices.of_a_step():
            if (status := kernels.work(self._entries, self._graph, task, turns)) != entries.PAUSED:
                break
        expanded = int(now["expanded"])
        self._run.progress.count(expanded, expanded * thresholds.COMPILED_EXPANSION)
        now["expanded"], self.met_free_move = 0, bool(now["met_free_move"])
        self.reached, self.cheapest_goal = program.exact(now["reached"]), program.exact(now["cheapest_goal"])

        room = len(self._graph.batch.costs)
        if status == entries.BAILED_OUT and now["result"] == entries.NO_ROOM and room < MOST_MOVES:
            self._graph = self._graph._replace(batch=self._new_batch(self._graph.batch.nodes, 4 * room))
        elif status == entries.BAILED_OUT:
            raise program.bail_out(ROLES[now["role"]], self._graph.culprit, int(now["result"]))
        elif status == entries.VAST:
            raise vast_totals()
        elif status == entries.FULL:
            self._make_room(room + kernels.BATCH)
        elif status == entries.PAUSED and self.size:
            program.check_now_and_then(expanded, self._graph.states[self.size : self.size + 1])
        return status

    def _make_room(self, more: int) -> None:
        graph, now, run = self._graph, self._now, self._run
        used = max(int(now["nodes"]), int(now["height"]))
        cells, most = self._table.lend_cells(used + self._marks, more)

        def with_room(array: Array, used: int) -> Array:
            return array if used + more <= len(array) else lengthened(array, used, 2 * (used + more), run)

        if now["moves"] + more >= kernels.END:
            raise MemoryError
        nodes = most - self._marks
        self._graph = graph._replace(
            cells=cells,
            nodes=lengthened(graph.nodes, now["nodes"], nodes, run),
            states=lengthened(graph.states, now["nodes"], nodes, run),
            trail=lengthened(graph.trail, now["height"], nodes, run),
            targets=with_room(graph.targets, int(now["moves"])),
            heap=with_room(graph.heap, int(now["waiting"])),
        )

    def _new_batch(self, nodes: Array, moves: int) -> kernels.Batch:
        program = self._program
        self._run.budget.reserve(8 * moves * (2 + program.layout.words + program.key_layout.words))
        states = np.empty((moves, program.layout.words), np.uint64)
        keys = np.empty((moves, program.key_layout.words), np.uint64) if "key" in program.drafts else states
        return kernels.Batch(
            nodes, np.empty_like(nodes), states, keys, np.empty(moves), np.empty(moves, np.uint64)
        )
