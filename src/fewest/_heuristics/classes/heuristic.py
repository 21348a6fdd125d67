"""One pattern database with an entry for each symmetry class, for moves that form a group.

Merging colours keeps every path, so the table never overestimates. It is read through each symmetry that
shows it other facelets, and on the inverse position where that is as far from the goal.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from ..._analysis.facelets import facelets_of
from ..._analysis.fingerprint import digest, goal_fingerprint, ordered_fingerprint
from ..._analysis.group import Group
from ..._model.guards import State
from ..._native.arrays import Array
from ..._native.class_table import Codes, Table, class_estimate
from ..._native.coordinates import Numbering
from ..._native.group_search import MOST_RULES
from ..._runtime import thresholds
from ..._runtime.run import Run
from ..._stores.files import cache
from ..heuristic import Candidate, Heuristic, HeuristicTask
from ..patterns.selection import can_be_tabled
from .coordinates import Colouring
from .selection import ClassSelector, rules_seen, views_of
from .table import fill

_LAYOUT_VERSION = 1  # part of the cache's key: raise it when the arrays, or what they mean, change
_PLANS_TO_TRY = 3
_EFFORT = 3


def class_tables(task: HeuristicTask, most_entries: float) -> list[Candidate]:
    if not can_be_tabled(task) or task.most_groups is not None:
        return []
    facelets, goal = task.analysis.extension(facelets_of), task.goal.single_state
    if facelets is None or goal is None or len(facelets.moves) > MOST_RULES:
        return []
    if facelets.position(task.start, goal) is None:
        return []
    selector = ClassSelector(group := Group(facelets, goal))
    sizes = [size for size in thresholds.CLASS_SIZES if size <= most_entries]
    if any(thresholds.STOPGAP_CLASSES < size <= most_entries / 2 for size in sizes):
        sizes = [size for size in sizes if size != thresholds.STOPGAP_CLASSES]
    return [
        Candidate(
            build=partial(_built, task, group, selector, smaller, size),
            entries=size,
            effort=_EFFORT,
            is_cached=partial(_is_cached, task, size),
            is_exclusive=True,
        )
        for smaller, size in zip((0, *sizes), sizes, strict=False)
    ]


def _key(task: HeuristicTask, size: int) -> str:
    rules, goal = ordered_fingerprint(task.analysis.rules), goal_fingerprint(task.goal)
    return digest([ClassHeuristic.name, _LAYOUT_VERSION, rules, goal, size])


def _is_cached(task: HeuristicTask, size: int) -> bool:
    return cache.size_of(_key(task, size)) > 0


def _built(
    task: HeuristicTask, group: Group, selector: ClassSelector, smaller: int, size: int, run: Run
) -> ClassHeuristic | None:
    """None unless the table is larger than the smaller size, which has a candidate of its own."""
    if len(group.symmetries) == 1:
        return None
    run.budget.reserve(cache.size_of(key := _key(task, size)))
    arrays = cache.load(key, run.threads)
    if arrays is None or not np.array_equal(arrays["symmetries"], group.symmetries):
        plans = [plan for plan in selector.plans(size, run.budget)[:_PLANS_TO_TRY] if plan.size > smaller]
        if (arrays := next(filter(None, (fill(group, plan, run) for plan in plans)), None)) is None:
            return None
        cache.store(key, arrays)
    return ClassHeuristic(task, group, arrays)


class ClassHeuristic(Heuristic):
    name = "classes"
    table: Table
    plain_views: int  # the rest are of the inverse
    seen: Array  # [view] -> a bit for each rule that changes the solved position in its eyes

    def __init__(self, task: HeuristicTask, group: Group, arrays: dict[str, Array]) -> None:
        super().__init__(task)
        self.group = group
        bits, base, width = arrays["numbers"].tolist()
        rows, columns = (Colouring(group.facelets, arrays[name]) for name in ("rows", "columns"))
        joint, symmetries = rows.colours + columns.colours, group.symmetries
        views, ways = views_of(group, joint), [False, True][: 1 + group.can_be_inverted]
        frames = group.products[arrays["members"]][:, views].T
        self.plain_views = len(views)
        self.seen = np.array(
            [rules_seen(group.facelets.moves, joint[symmetries[view]]) for view in views] * len(ways),
            np.uint64,
        )
        self.table = Table(
            rows=rows.coordinate(
                (rows.terms(symmetries[view], inverted=way) for way in ways for view in views),
                Numbering(arrays["row pilots"], len(arrays["classes"])),
                symmetries,
            ),
            classes=arrays["classes"],
            columns=columns.coordinate(
                (columns.terms(symmetry, inverted=way) for way in ways for symmetry in symmetries),
                Numbering(arrays["column pilots"], width),
                symmetries,
            ),
            frames=np.vstack([frames + way * len(symmetries) for way in ways]).astype(np.uint32, order="C"),
            codes=Codes(arrays["words"], arrays["least"], bits // 2),
            base=base,
        )

    def position(self, packed: Array) -> Array | None:
        return self.group.facelets.position(
            self.task.program.packing.unpack(packed[None])[0], self.group.goal
        )

    def estimates(self, states: Array) -> Array:
        positions = map(self.position, states)
        return np.array(
            [0 if each is None else class_estimate(self.table, each) for each in positions], np.int64
        )

    def covers(self, state: State) -> bool:
        return self.group.facelets.position(state, self.group.goal) is not None

    def dominates(self, other: Heuristic) -> bool:
        """True if this table reaches as far as the other says of the start."""
        return other.at_start() <= self.table.base + (1 << 2 * self.table.codes.log_bits) - 1
