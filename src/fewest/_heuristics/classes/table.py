"""Filling a table of symmetry classes, by a breadth-first search back from the goal.

A symmetry of the subgroup keeps both colourings, the moves and the goal, so it keeps the table's distances.
One row therefore stands for its whole class, if the columns are shuffled to match.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..._analysis.group import Group
from ..._native import class_table as kernels
from ..._native.arrays import Array
from ..._native.class_table import BLOCK_WORDS, LINK, SYMMETRY_BITS, UNREACHED, Codes
from ..._runtime.run import Run
from .coordinates import Colouring, CoordinateValues, slots_of
from .selection import ClassPlan

_LEEWAY = 1.3  # over the plan's sizes, which are estimates
_TOO_FULL = 1.7  # of the entries, if growth went on unchecked. Past it a layer would leave too few farther
_WORDS_AT_ONCE = 1 << 22
_NO_SHUFFLE = np.zeros(0, np.uint32)


class _Images(NamedTuple):
    moved: Array  # [rule, slot] -> slot, backward
    mirrored: Array  # [member of the subgroup, slot] -> slot


def fill(group: Group, plan: ClassPlan, run: Run) -> dict[str, Array] | None:
    """None if the plan was far out. The result holds only whole numbers, as the cache needs."""
    colourings = [Colouring(group.facelets, colours) for colours in (plan.rows, plan.columns)]
    rows, columns = (
        each.values(int(_LEEWAY * size) + 8, run.budget)
        for each, size in zip(colourings, (plan.height, plan.width), strict=True)
    )
    if rows is None or columns is None:
        return None
    row_images, column_images = map(partial(_images, group, plan, run), colourings, (rows, columns))
    leaders = np.unique(row_images.mirrored.min(axis=0)[rows.used])
    class_of = np.searchsorted(leaders, row_images.mirrored.min(axis=0))
    blocks = -(-columns.numbering.slots * plan.bits // (64 * BLOCK_WORDS))
    if (size := len(leaders) * blocks * (8 * BLOCK_WORDS + 1)) > _LEEWAY * plan.size + 4096:
        return None
    arrays = {
        "rows": plan.rows,
        "columns": plan.columns,
        "symmetries": group.symmetries,
        "members": np.array(plan.subgroup.members),
        "row pilots": rows.numbering.pilots,
        "column pilots": columns.numbering.pilots,
        "classes": (class_of << SYMMETRY_BITS | row_images.mirrored.argmin(axis=0)).astype(np.uint32),
    }
    goal = [
        int((each.positions[each.used] == group.facelets.homes).all(axis=1).argmax())
        for each in (rows, columns)
    ]
    goal_row, goal_column = int(class_of[rows.used[goal[0]]]), int(columns.used[goal[1]])
    links, width = list(_links(row_images, leaders, class_of)), columns.numbering.slots
    del rows, columns, row_images

    run.budget.reserve(size)
    codes = Codes(
        np.full((len(leaders), blocks * BLOCK_WORDS), np.iinfo(np.uint64).max, np.uint64),
        np.full((len(leaders), blocks), UNREACHED, np.uint8),
        plan.bits // 2,
    )
    codes.words[goal_row, goal_column * plan.bits // 64] ^= np.uint64(1 << goal_column * plan.bits % 64)
    depth = _Search(codes, links, column_images, run).deepest_layer(plan.filled * len(leaders) * width)
    base = depth - (2**plan.bits - 2)
    return arrays | {
        "words": codes.words,
        "least": codes.least,
        "numbers": np.array([plan.bits, base, width]),
    }


def _images(
    group: Group, plan: ClassPlan, run: Run, colouring: Colouring, values: CoordinateValues
) -> _Images:
    symmetries = group.symmetries[list(plan.subgroup.members)]
    plain = colouring.terms(symmetries[0])
    frames = [*(plain[:, move] for move in group.facelets.undoing), *map(colouring.terms, symmetries)]
    coordinate = colouring.coordinate(frames, values.numbering, symmetries)
    run.budget.reserve(4 * len(frames) * len(values.positions))
    images = np.empty((len(frames), len(values.positions)), np.uint32)

    def find(frame: int) -> None:
        images[frame] = slots_of(coordinate, frame, values.positions)

    run.threads.share(find, range(len(frames)))
    return _Images(images[: -len(symmetries)], images[-len(symmetries) :])


def _links(rows: _Images, leaders: Array, class_of: Array) -> Iterator[tuple[int, int, Array]]:
    """For each move and symmetry, the classes whose leader they take to a leader. No two share a target.

    A row that is its own image gets a link for each symmetry that fits, so all its equal entries are set.
    """
    for rule, moved in enumerate(rows.moved):
        reached = moved[leaders]
        for member, mirrored in enumerate(rows.mirrored):
            sources = np.flatnonzero(mirrored[reached] == leaders[class_of[reached]])
            links = np.empty(len(sources), LINK)
            links["source"], links["target"] = sources, class_of[reached[sources]]
            yield rule, member, links


class _Search:
    def __init__(self, codes: Codes, links: list[tuple[int, int, Array]], columns: _Images, run: Run) -> None:
        self._codes, self._links, self._columns, self._run = codes, links, columns, run
        self._sizes = np.zeros(len(codes.words), np.int64)  # [class]: of the last layer
        self._rows_at_once = 1 + _WORDS_AT_ONCE // codes.words.shape[1]

    def deepest_layer(self, entries: float) -> int:
        """Search until another layer would say little more, and return the distance of the last."""
        is_touched = (self._codes.words != np.iinfo(np.uint64).max).any(axis=1)
        reached, last = 0, 1
        for depth in range(UNREACHED - 1):
            rows = self._parts(np.flatnonzero(is_touched))
            self._run.threads.share(partial(self._note, depth), rows)
            size = int(self._sizes.sum())
            reached += size
            is_waning = size < last and 2 * reached > entries
            if not size or is_waning or reached * size / last > _TOO_FULL * entries or depth == UNREACHED - 2:
                break
            self._run.threads.share(partial(kernels.slide_window, self._codes), rows)
            for rule, member, links in self._links:
                live = links[self._sizes[links["source"]] > 0]
                is_touched[live["target"]] = True
                self._spread(live, self._columns.moved[rule], self._columns.mirrored[member])
            last = size
        return depth

    def _note(self, depth: int, rows: Array) -> None:
        kernels.note_layer(self._codes, rows, depth, self._sizes)

    def _spread(self, links: Array, shuffle: Array, then: Array) -> None:
        entries, words = self._sizes[links["source"]].sum(), len(links) * self._codes.words.shape[1]
        if entries > len(shuffle):
            shuffle, then = then.take(shuffle), _NO_SHUFFLE
        is_dense = int(8 * entries > words)
        self._run.threads.share(
            lambda part: kernels.spread(self._codes, part, shuffle, then, is_dense), self._parts(links)
        )

    def _parts(self, rows: Array) -> list[Array]:
        """Short enough for the budget to be heard, and one for each thread unless there is little to do."""
        threads = self._run.threads.count if 256 * len(rows) > self._rows_at_once else 1
        rounds = 1 + len(rows) // (threads * self._rows_at_once)
        return np.array_split(rows, threads * rounds) if len(rows) else []
