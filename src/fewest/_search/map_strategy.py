"""The choice of store for the layers of a whole space: hashed, under symmetry, or as bitmaps."""

from __future__ import annotations

from contextlib import suppress
from typing import Literal

from .._model.goal import Goal
from .._model.rules import Rules
from .._runtime.budget import OutOfMemoryError
from .._runtime.run import Run
from .._spaces.layers.layers import Layers, MemoryLayers
from . import thresholds
from .task import RuleTask, Task

Keep = Literal["sizes", "depths", "states"]  # what is wanted of layers once they are grown


def at_scale(task: RuleTask, layers: MemoryLayers, limit: int | None, keep: Keep, run: Run) -> Layers:
    ranks, images = rank_count(task, layers, run), 1
    if keep == "sizes" and (ranks is None or ranks > thresholds.FAR_OFF_RANKS):
        if layers.grow_to(limit, lambda: layers.next_total <= thresholds.LARGE):
            return layers
        if (
            layers.depth <= thresholds.LONG
            and (symmetric := task.packed_space(fixing=(Goal((task.start,)),))).symmetries
        ):
            layers, images = symmetric.layers_continuing(layers, run), symmetric.group_order
    if ranks is None or layers.grow_to(
        limit, lambda: layers.next_total <= ranks * images / thresholds.RANKS_PER_HASHED_STATE
    ):
        return layers
    if layers.depth > thresholds.LONG and run.budget.has_room(thresholds.BYTES_PER_HASHED_STATE * ranks):
        return layers  # a bitmap is swept whole for each layer
    from .._spaces.layers.bitmap import BitmapLayers

    with suppress(OutOfMemoryError):
        return (
            BitmapLayers.replacing(layers, task.packed_space(), thresholds.LEAST_WIDTH, keep == "depths", run)
            or layers
        )
    return layers


def rank_count(task: RuleTask, layers: MemoryLayers, run: Run) -> int | None:
    """About how many ranks a bitmap for these layers needs; None if it is out of the question."""
    inward = task.analysis if layers.is_backward else task.analysis.backward
    if inward is None or not layers.total or not can_be_ranked(inward.rules):
        return None
    ranks = inward.rank_count(layers.a_seed())
    return ranks if ranks >= thresholds.LEAST_RANKS and run.budget.has_room(ranks / 2) else None


def can_be_ranked(rules: Rules) -> bool:
    return (
        len(rules.rules) <= thresholds.MOST_RANKED_RULES
        and len(rules.domains) <= thresholds.MOST_RANKED_SITES
    )


def is_vast(task: Task, layers: MemoryLayers) -> bool:
    """Pieces that change places with no blank to wait for, in more ways than plain Python could visit."""
    if not isinstance(task, RuleTask) or not layers.total:
        return False
    structure = task.analysis.structure
    moves_freely = structure.only_permutes and structure.filler is None
    return moves_freely and structure.arrangements(structure.census(layers.a_seed())) > thresholds.PLAIN_WORK
