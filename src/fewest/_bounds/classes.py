"""The bound from one table of symmetry classes, where the moves form a group.

Merging colours keeps every path, so the table never overestimates. It is read through each symmetry that
shows it other facelets, and on the inverse position where that is as far from the goal.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from .._analysis.facelets import facelets_of
from .._analysis.fingerprint import digest, goal_fingerprint, ordered_fingerprint
from .._analysis.group import Group
from .._kernels.arrays import Array
from .._kernels.class_table import Codes, Table, class_bound
from .._kernels.coordinates import Numbering
from .._kernels.group_search import MOST_RULES
from .._model.guards import State
from .._runtime.run import Run
from .._storage import cache
from .bound import Aim, Bound
from .class_choice import Planner, rules_seen, views_of
from .class_table import fill
from .coordinates import Colouring

_LAYOUT_VERSION = 1  # part of the cache's key: raise it when the arrays, or what they mean, change
_PLANS_TO_TRY = 3


class ClassBound(Bound):
    name = "classes"
    has_tables = stands_alone = True
    effort = 3
    table: Table
    plain_views: int  # the rest are of the inverse
    seen: Array  # [view] -> a bit for each rule that changes the solved position in its eyes

    def __init__(self, aim: Aim, group: Group, planner: Planner, sizes: tuple[int, int]) -> None:
        """Its table is larger than the first size, or else a smaller offer would do."""
        super().__init__(aim)
        self.group, self._planner, (self._least_size, self.entries) = group, planner, sizes

    @classmethod
    def offers(cls, aim: Aim, sizes: Sequence[int]) -> list[Self]:
        facelets, goal = aim.analysis.extension(facelets_of), aim.goal.single_state
        if (
            facelets is None
            or goal is None
            or len(facelets.moves) > MOST_RULES
            or aim.most_groups is not None
        ):
            return []
        if facelets.position(aim.start, goal) is None:
            return []
        planner = Planner(group := Group(facelets, goal))
        return [cls(aim, group, planner, each) for each in zip((0, *sizes), sizes, strict=False)]

    @property
    def is_cached(self) -> bool:
        return cache.size_of(self._key) > 0

    def build(self, run: Run) -> bool:
        if len(self.group.symmetries) == 1:
            return False
        run.budget.reserve(cache.size_of(self._key))
        arrays = cache.load(self._key, run.threads)
        if arrays is None or not np.array_equal(arrays["symmetries"], self.group.symmetries):
            best = self._planner.plans(self.entries, run.budget)[:_PLANS_TO_TRY]
            plans = [plan for plan in best if plan.size > self._least_size]
            if (arrays := next(filter(None, (fill(self.group, plan, run) for plan in plans)), None)) is None:
                return False
            cache.store(self._key, arrays)
        self._read(arrays)
        return True

    def release(self) -> None:
        del self.table

    def position(self, packed: Array) -> Array | None:
        return self.group.facelets.position(self.aim.program.packing.unpack(packed[None])[0], self.group.goal)

    def estimates(self, states: Array) -> Array:
        positions = map(self.position, states)
        return np.array(
            [0 if each is None else class_bound(self.table, each) for each in positions], np.int64
        )

    def covers(self, state: State) -> bool:
        return self.group.facelets.position(state, self.group.goal) is not None

    def outdoes(self, other: Bound) -> bool:
        """True if this is the larger table, or reaches as far as the other says of the start."""
        if other.has_tables and other.entries <= self.entries:
            return True
        reach = self.table.base + 2 ** (2 * self.table.codes.log_bits) - 1
        return bool(other.estimates(self.aim.packed_start())[0] <= reach)

    @cached_property
    def _key(self) -> str:
        rules, goal = ordered_fingerprint(self.aim.analysis.rules), goal_fingerprint(self.aim.goal)
        return digest([self.name, _LAYOUT_VERSION, rules, goal, self.entries])

    def _read(self, arrays: dict[str, Array]) -> None:
        group, (bits, base, width) = self.group, arrays["numbers"].tolist()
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
