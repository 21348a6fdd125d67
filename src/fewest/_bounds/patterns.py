"""The bound from a set of pattern databases, which the cache keeps from one run to the next.

Merging pieces keeps every path, so a table never overestimates. Tables add up where each move is paid for in
only one of them (Korf and Felner, 2002). A symmetry that keeps the goal keeps distances, so a table may be
read through it too.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from .._analysis.fingerprint import digest, goal_fingerprint, ordered_fingerprint
from .._compile.machine import probe_of
from .._kernels.arrays import Array
from .._kernels.bounds import DEAD_END, PLACE, STEP, TABLE, Lookups
from .._kernels.moves import PROBE
from .._model.guards import State
from .._runtime.run import Run
from .._storage import cache
from .._storage.rankings import ranking_arrays, ranking_from
from .bound import Aim, Bound, group_totals
from .pattern_choice import Lookup, Plan, Planner
from .pattern_table import UNREACHED, Draft, PatternTable, Rows
from .travel import TravelBound

_LAYOUT_VERSION = 5  # part of the cache's key: raise it when the arrays, or what they mean, change
_ROW_MOVE_EFFORT = 20  # against an entry
_SEVERAL = 3  # splits, for a search that outlasts the largest tables


class PatternBound(Bound):
    name = "patterns"
    has_tables = True
    lookups: Lookups

    def __init__(self, aim: Aim, planner: Planner, relaxation: Plan, splits: int = 1) -> None:
        super().__init__(aim)
        self._planner, self._relaxation, self._splits = planner, relaxation, splits
        self.entries = relaxation.entries * splits
        self.effort = 1 + _ROW_MOVE_EFFORT * planner.row_moves(relaxation) / max(1, relaxation.entries)
        self.effort *= splits**2  # more splits save far less than larger tables do

    @cached_property
    def _plan(self) -> Plan:
        return self._planner.split_anew(self._relaxation, self._splits, self.aim.most_groups)

    @cached_property
    def _tables(self) -> list[PatternTable]:
        return [PatternTable(self.aim, self._planner, pieces) for pieces in self._plan.tables]

    @cached_property
    def _members(self) -> list[Lookup]:
        return [lookup for group in self._plan.groups for lookup in group]

    @classmethod
    def offers(cls, aim: Aim, sizes: Sequence[int]) -> list[Self]:
        planner = Planner(aim.analysis, aim.goal, aim.start)
        costs, structure = {rule.cost for rule in aim.analysis.rules.rules}, aim.analysis.structure
        are_lone = structure.only_permutes and max(structure.census(aim.start).values()) == 1
        if 0 in costs or (len(costs) > 1 and are_lone and planner.paying_sites is not None):
            return []  # these tables count every move at the least cost; `costed.py` has the real ones
        plans = dict.fromkeys(planner.plan(size, aim.most_groups) for size in sizes)
        offers = [cls(aim, planner, plan) for plan in plans if plan.tables]
        if planner.paying_sites is not None and aim.most_groups is None:
            offers += [cls(aim, planner, plan, _SEVERAL) for plan in [*plans][-2:] if len(plan.tables) > 1]
        return sorted(offers, key=lambda offer: offer.entries)

    @property
    def is_cached(self) -> bool:
        return cache.size_of(self._key) > 0

    def build(self, run: Run) -> bool:
        run.budget.reserve(cache.size_of(self._key))
        if (arrays := cache.load(self._key, run.threads)) is None:
            if not all(table.goals for table in self._tables) or (drafts := self._drafts(run)) is None:
                return False
            arrays = _filled(self._tables, drafts, len(self.aim.analysis.rules.rules), run)
            cache.store(self._key, arrays)
        self._read(arrays)
        return True

    def _drafts(self, run: Run) -> dict[str, Draft] | None:
        """One for each shape."""
        drafts = {}
        for shape, table in {table.shape: table for table in self._tables}.items():
            goals = [goal for each in self._tables if each.shape == shape for goal in each.goals]
            if (draft := table.draft(goals, run)) is None:
                return None
            drafts[shape] = draft
        return drafts

    def estimates(self, states: Array) -> Array:
        return np.asarray(np.minimum(group_totals(self.lookups, self.places(states)).max(axis=1), DEAD_END))

    def places(self, states: Array) -> Array:
        symbols = self.aim.program.packing.unpack_array(states)
        places = np.empty((len(states), len(self._members)), PLACE)
        for number, (table, rows) in enumerate(zip(self._tables, self._rows, strict=True)):
            own = [index for index, lookup in enumerate(self._members) if lookup.table == number]
            seen = np.concatenate([self._views[index].of(symbols) for index in own])
            for field, values in zip(("row", "column"), table.places(seen, rows), strict=True):
                places[field][:, own] = values.reshape(len(own), len(states)).T
        tables = self.lookups.tables
        entries = tables["first_distance"] + places["row"] * tables["width"] + places["column"]
        places["distance"] = self.lookups.distances[entries]
        return places

    def covers(self, state: State) -> bool:
        plain = self._planner.symmetries[0].action
        return all(table.covers(table.view(plain).of(np.array([state])))[0] for table in self._tables)

    def outdoes(self, other: Bound) -> bool:
        """Tables that add up, track every piece and count real costs see all that single pieces do."""
        analysis, tracked = self.aim.analysis, frozenset().union(*self._plan.tables)
        return (
            isinstance(other, TravelBound)
            and self._planner.paying_sites is not None
            and not analysis.rules.has_costs
            and all(
                analysis.structure.piece_at[site][symbol] in tracked for site, symbol in analysis.travel.atoms
            )
        )

    @cached_property
    def _key(self) -> str:
        rules, goal = ordered_fingerprint(self.aim.analysis.rules), goal_fingerprint(self.aim.goal)
        covered = [table.covered_pieces for table in self._tables]
        return digest([_LAYOUT_VERSION, rules, goal, self._plan.tables, self._planner.blank, covered])

    def _read(self, arrays: dict[str, Array]) -> None:
        symmetries, costs = self._planner.symmetries, self.aim.program.costs
        shapes = arrays["shapes"].tolist()
        rows = {n: Rows(ranking_from(arrays, f"{n}."), arrays[f"{n}.merged"]) for n in set(shapes)}
        self._rows = [rows[shape] for shape in shapes]
        self._views = [
            self._tables[each.table].view(symmetries[each.symmetry].action) for each in self._members
        ]
        first_lookup = np.cumsum([0, *map(len, self._plan.groups)]).astype(np.uint64)
        payers, moved = self._payers(first_lookup.tolist())
        self.lookups = Lookups(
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
        fields, rules = self.aim.program.packing.fields, len(self.aim.analysis.rules.rules)
        paying = np.array(self._planner.paying_sites or [0] * rules, np.int64)
        payers, moved = np.zeros((len(self._plan.groups), rules), PROBE), list[int]()
        for group, (first, stop) in enumerate(pairwise(first_lookup)):
            symmetry = self._planner.symmetries[self._members[first].symmetry]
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


def _filled(tables: list[PatternTable], by_shape: dict[str, Draft], rules: int, run: Run) -> dict[str, Array]:
    """Lay the tables end to end and search them. The result holds only whole numbers, as the cache needs."""
    drafts, shapes = [*by_shape.values()], np.array([[*by_shape].index(table.shape) for table in tables])
    heights = np.array([draft.rows.height for draft in drafts])
    widths = np.array([draft.rows.ranking.width for draft in drafts])
    shuffle_counts = np.array([len(draft.graph.maps) for draft in drafts])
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
        "shuffles": np.concatenate([draft.graph.maps.T.ravel() for draft in drafts]),
        "distances": distances,
    }
    for shape, own in enumerate(np.split(steps, step_counts.cumsum()[:-1])):
        drafts[shape].fill_steps(own.reshape(heights[shape], rules))
        rows = drafts[shape].rows
        arrays |= ranking_arrays(rows.ranking, f"{shape}.") | {f"{shape}.merged": rows.merged}
    for table, shape, own in zip(
        tables, shapes, np.split(distances, entry_counts.cumsum()[:-1]), strict=True
    ):
        drafts[shape].fill_distances(table.goals, own.reshape(heights[shape], -1), run)
    return arrays
