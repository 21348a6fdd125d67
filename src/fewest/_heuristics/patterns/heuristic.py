"""A set of pattern databases, which the cache keeps from one run to the next.

Merging pieces keeps every path, so a table never overestimates. Tables add up where each move is paid for in
only one of them (Korf and Felner, 2002). A symmetry that keeps the goal keeps distances, so a table may be
read through it too.
"""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise

import numpy as np

from ..._analysis.fingerprint import digest, goal_fingerprint, ordered_fingerprint
from ..._encoding.machine import probe_of
from ..._model.guards import State
from ..._native.arrays import Array
from ..._native.heuristics import DEAD_END, PLACE, STEP, TABLE, Lookups
from ..._native.moves import PROBE
from ..._runtime.run import Run
from ..._stores.files import cache
from ..._stores.files.rankings import ranking_arrays, ranking_from
from ..abstract_distances import UNREACHED
from ..forms import Form, group_totals
from ..heuristic import Candidate, Heuristic, HeuristicTask
from ..manhattan import ManhattanDistance
from .selection import PatternPlan, PatternSelector, can_be_tabled, table_sizes
from .table import PatternTable, Rows, Skeleton

_LAYOUT_VERSION = 5  # part of the cache's key: raise it when the arrays, or what they mean, change
_ROW_MOVE_EFFORT = 20  # against an entry
_SEVERAL = 3  # splits, for a search that outlasts the largest tables


def pattern_databases(task: HeuristicTask, most_entries: float) -> list[Candidate]:
    if not can_be_tabled(task):
        return []
    selector = PatternSelector(task.analysis, task.goal, task.start)
    costs, structure = {rule.cost for rule in task.analysis.rules.rules}, task.analysis.structure
    are_lone = structure.only_permutes and max(structure.census(task.start).values()) == 1
    if 0 in costs or (len(costs) > 1 and are_lone and selector.paying_sites is not None):
        return []  # these tables count every move at the least cost; `costed_patterns.py` has the real ones
    plans = dict.fromkeys(selector.plan(size, task.most_groups) for size in table_sizes(most_entries))
    candidates = [_Builder(task, selector, plan, 1).candidate() for plan in plans if plan.tables]
    if selector.paying_sites is not None and task.most_groups is None:
        largest = [plan for plan in [*plans][-2:] if len(plan.tables) > 1]
        candidates += [_Builder(task, selector, plan, _SEVERAL).candidate() for plan in largest]
    return sorted(candidates, key=lambda candidate: candidate.entries)


class _Builder:
    def __init__(
        self, task: HeuristicTask, selector: PatternSelector, rough: PatternPlan, splits: int
    ) -> None:
        """`rough` has the sizes of the tables. Their pieces are shared out well only if they are needed."""
        self._task, self._selector, self._rough, self._splits = task, selector, rough, splits

    def candidate(self) -> Candidate:
        entries = self._rough.entries
        effort = 1 + _ROW_MOVE_EFFORT * self._selector.row_moves(self._rough) / max(1, entries)
        effort *= self._splits**2  # more splits save far less than larger tables do
        return Candidate(self._build, entries * self._splits, effort, lambda: cache.size_of(self._key) > 0)

    @cached_property
    def _plan(self) -> PatternPlan:
        return self._selector.split_anew(self._rough, self._splits, self._task.most_groups)

    @cached_property
    def _tables(self) -> list[PatternTable]:
        return [PatternTable(self._task, self._selector, pieces) for pieces in self._plan.tables]

    @cached_property
    def _key(self) -> str:
        rules, goal = ordered_fingerprint(self._task.analysis.rules), goal_fingerprint(self._task.goal)
        covered = [table.covered_pieces for table in self._tables]
        return digest([_LAYOUT_VERSION, rules, goal, self._plan.tables, self._selector.blank, covered])

    def _build(self, run: Run) -> PatternDatabases | None:
        run.budget.reserve(cache.size_of(self._key))
        if (arrays := cache.load(self._key, run.threads)) is None:
            if not all(table.goals for table in self._tables) or (skeletons := self._skeletons(run)) is None:
                return None
            arrays = _filled(self._tables, skeletons, len(self._task.analysis.rules.rules), run)
            cache.store(self._key, arrays)
        return PatternDatabases(self._task, self._selector, self._plan, self._tables, arrays)

    def _skeletons(self, run: Run) -> dict[str, Skeleton] | None:
        """One for each shape."""
        skeletons = {}
        for shape, table in {table.shape: table for table in self._tables}.items():
            goals = [goal for each in self._tables if each.shape == shape for goal in each.goals]
            if (skeleton := table.skeleton(goals, run)) is None:
                return None
            skeletons[shape] = skeleton
        return skeletons


class PatternDatabases(Heuristic):
    name = "patterns"

    def __init__(
        self,
        task: HeuristicTask,
        selector: PatternSelector,
        plan: PatternPlan,
        tables: list[PatternTable],
        arrays: dict[str, Array],
    ) -> None:
        super().__init__(task)
        self._selector, self._plan, self._tables = selector, plan, tables
        self._members = [lookup for group in plan.groups for lookup in group]
        self._read(arrays)

    def form(self) -> Form:
        return Form(lookups=self._lookups, places=self._places)

    def estimates(self, states: Array) -> Array:
        return np.asarray(np.minimum(group_totals(self._lookups, self._places(states)).max(axis=1), DEAD_END))

    def _places(self, states: Array) -> Array:
        symbols = self.task.program.packing.unpack_array(states)
        places = np.empty((len(states), len(self._members)), PLACE)
        for number, (table, rows) in enumerate(zip(self._tables, self._rows, strict=True)):
            own = [index for index, lookup in enumerate(self._members) if lookup.table == number]
            seen = np.concatenate([self._views[index].of(symbols) for index in own])
            for field, values in zip(("row", "column"), table.places(seen, rows), strict=True):
                places[field][:, own] = values.reshape(len(own), len(states)).T
        tables = self._lookups.tables
        entries = tables["first_distance"] + places["row"] * tables["width"] + places["column"]
        places["distance"] = self._lookups.distances[entries]
        return places

    def covers(self, state: State) -> bool:
        plain = self._selector.symmetries[0].action
        return all(table.covers(table.view(plain).of(np.array([state])))[0] for table in self._tables)

    def dominates(self, other: Heuristic) -> bool:
        """Tables that add up, track every piece and count real costs see all that single pieces do."""
        analysis, tracked = self.task.analysis, frozenset().union(*self._plan.tables)
        return (
            isinstance(other, ManhattanDistance)
            and self._selector.paying_sites is not None
            and not analysis.rules.has_costs
            and all(
                analysis.structure.piece_at[site][symbol] in tracked
                for site, symbol in analysis.piece_moves.atoms
            )
        )

    def _read(self, arrays: dict[str, Array]) -> None:
        symmetries, costs = self._selector.symmetries, self.task.program.costs
        shapes = arrays["shapes"].tolist()
        rows = {n: Rows(ranking_from(arrays, f"{n}."), arrays[f"{n}.merged"]) for n in set(shapes)}
        self._rows = [rows[shape] for shape in shapes]
        self._views = [
            self._tables[each.table].view(symmetries[each.symmetry].action) for each in self._members
        ]
        first_lookup = np.cumsum([0, *map(len, self._plan.groups)]).astype(np.uint64)
        payers, moved = self._payers(first_lookup.tolist())
        self._lookups = Lookups(
            first_lookup=first_lookup,
            payers=payers,
            moved=moved,
            tables=arrays["tables"].view(TABLE)[[each.table for each in self._members]],
            rule_as=np.array([symmetries[each.symmetry].rule_as for each in self._members], np.uint32),
            steps=arrays["steps"].view(STEP),
            shuffles=arrays["shuffles"],
            distances=arrays["distances"],
            # The tables count moves, and none costs less than the cheapest.
            cost_of=np.append(min(costs, default=1) * np.arange(UNREACHED), DEAD_END),
        )

    def _payers(self, first_lookup: list[int]) -> tuple[Array, Array]:
        """For each group and rule, a probe of the site that pays. It gives the look-up that tracks the piece.

        To the others the move is free, so they stay where they are.
        """
        fields, rules = self.task.program.packing.fields, len(self.task.analysis.rules.rules)
        paying = np.array(self._selector.paying_sites or [0] * rules, np.int64)
        payers, moved = np.zeros((len(self._plan.groups), rules), PROBE), list[int]()
        for group, (first, stop) in enumerate(pairwise(first_lookup)):
            symmetry = self._selector.symmetries[self._members[first].symmetry]
            tracked = [self._tables[each.table].tracked for each in self._members[first:stop]]
            seen = self._views[first:stop]
            for site in np.unique(paying).tolist():
                field = fields[seen[0].sources[site]]
                payers[group, paying[symmetry.rule_as] == site] = probe_of(field, len(moved))
                tracks = [
                    each[site, view.symbols[site, field.symbols]]
                    for each, view in zip(tracked, seen, strict=True)
                ]
                moved += (first + np.argmax(tracks, axis=0)).tolist()
        return payers, np.array(moved, np.uint16)


def _filled(
    tables: list[PatternTable], by_shape: dict[str, Skeleton], rules: int, run: Run
) -> dict[str, Array]:
    """Lay the tables end to end and search them. The result holds only whole numbers, as the cache needs."""
    skeletons, shapes = [*by_shape.values()], np.array([[*by_shape].index(table.shape) for table in tables])
    heights = np.array([skeleton.rows.height for skeleton in skeletons])
    widths = np.array([skeleton.rows.ranking.width for skeleton in skeletons])
    shuffle_counts = np.array([len(skeleton.graph.maps) for skeleton in skeletons])
    step_counts = heights * rules
    map_sizes = shuffle_counts * widths
    entry_counts = (heights * widths)[shapes]
    layout = np.zeros(len(tables), TABLE)
    layout["first_step"] = (step_counts.cumsum() - step_counts)[shapes]
    layout["first_shuffle"] = (map_sizes.cumsum() - map_sizes)[shapes]
    layout["first_distance"] = entry_counts.cumsum() - entry_counts
    layout["width"], layout["shuffle_count"] = widths[shapes], shuffle_counts[shapes]

    bitmaps = 0.4 * entry_counts.max()
    run.budget.reserve(STEP.itemsize * step_counts.sum() + 2 * map_sizes.sum() + entry_counts.sum() + bitmaps)
    steps, distances = np.zeros(step_counts.sum(), STEP), np.full(entry_counts.sum(), UNREACHED, np.uint8)
    arrays: dict[str, Array] = {
        "shapes": shapes,
        "tables": layout.view(np.uint64),
        "steps": steps.view(np.uint32),
        "shuffles": np.concatenate([skeleton.graph.maps.T.ravel() for skeleton in skeletons]),
        "distances": distances,
    }
    for shape, own in enumerate(np.split(steps, step_counts.cumsum()[:-1])):
        skeletons[shape].fill_steps(own.reshape(heights[shape], rules))
        rows = skeletons[shape].rows
        arrays |= ranking_arrays(rows.ranking, f"{shape}.") | {f"{shape}.merged": rows.merged}
    for table, shape, own in zip(
        tables, shapes, np.split(distances, entry_counts.cumsum()[:-1]), strict=True
    ):
        skeletons[shape].fill_distances(table.goals, own.reshape(heights[shape], -1), run)
    return arrays
