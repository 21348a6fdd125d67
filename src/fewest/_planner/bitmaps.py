"""The choice of store for the layers of a whole space: hashed, under symmetry, or as bitmaps."""

from __future__ import annotations

from contextlib import suppress
from typing import Literal

from .._model.goal import Goal
from .._runtime import thresholds
from .._runtime.budget import OutOfMemoryError
from .._runtime.run import Run
from .._stores.layers.in_memory import continued_in
from .._stores.layers.layers import Layers, MemoryLayers
from .._successors.task import Task

Keep = Literal["sizes", "depths", "states"]  # what is wanted of layers once they are grown


def at_scale(task: Task, layers: MemoryLayers, limit: int | None, keep: Keep, run: Run) -> Layers:
    ranks, images = rank_count(task, layers, run), 1
    if keep == "sizes" and (ranks is None or ranks > thresholds.FAR_OFF_RANKS):
        if layers.grow_to(limit, lambda: layers.next_total <= thresholds.LARGE):
            return layers
        if (
            layers.depth <= thresholds.LONG
            and (symmetric := task.rule_space(fixing=(Goal((task.start,)),))).symmetries
        ):
            layers, images = continued_in(symmetric, layers, run), symmetric.group_order
    if ranks is None or layers.grow_to(
        limit, lambda: layers.next_total <= ranks * images / thresholds.RANKS_PER_HASHED_STATE
    ):
        return layers
    if layers.depth > thresholds.LONG and run.budget.has_room(thresholds.BYTES_PER_HASHED_STATE * ranks):
        return layers  # a bitmap is swept whole for each layer
    from .._stores.layers.bitmap import BitmapLayers

    with suppress(OutOfMemoryError):
        return (
            BitmapLayers.replacing(layers, task.rule_space(), thresholds.LEAST_WIDTH, keep == "depths", run)
            or layers
        )
    return layers


def rank_count(task: Task, layers: MemoryLayers, run: Run) -> int | None:
    """About how many ranks a bitmap for these layers needs; None if it is out of the question."""
    from .._encoding.ranking import can_be_ranked

    inward = task.relaxation if layers.is_backward else task.relaxation.backward
    if inward is None or not layers.total or not can_be_ranked(inward.rules):
        return None
    ranks = inward.rank_count(layers.a_seed())
    return ranks if ranks >= thresholds.LEAST_RANKS and run.budget.has_room(ranks / 2) else None


def is_vast(task: Task, layers: MemoryLayers) -> bool:
    """Whether this is a permutation puzzle with no blank, and too large for plain Python."""
    if task.exact is None or not layers.total:
        return False
    structure = task.exact.structure
    moves_freely = structure.only_permutes and structure.filler is None
    most = thresholds.PLAIN_WORK / thresholds.PLAIN_MOVE
    return moves_freely and structure.arrangements(structure.census(layers.a_seed())) > most
