"""The choice of lower bounds: which kinds there are, and when a table is worth building."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._runtime.run import Run
from . import thresholds
from .map_strategy import can_be_ranked

if TYPE_CHECKING:
    from .._bounds.best import BestBounds
    from .._bounds.bound import Aim, Bound


def bound_kinds() -> list[type[Bound]]:
    from .._bounds.classes import ClassBound
    from .._bounds.costed import CostedBound
    from .._bounds.deadlocks import DeadlockBound
    from .._bounds.gaps import GapBound
    from .._bounds.matching import MatchingBound
    from .._bounds.patterns import PatternBound
    from .._bounds.projections import ProjectionBound
    from .._bounds.travel import TravelBound

    return [
        TravelBound,
        GapBound,
        MatchingBound,
        ClassBound,
        PatternBound,
        CostedBound,
        DeadlockBound,
        ProjectionBound,
    ]


def may_have_tables(aim: Aim) -> bool:
    return aim.cells is not None or can_be_ranked(aim.analysis.rules)


def first_bounds(aim: Aim, run: Run) -> BestBounds:
    """Those that need no tables."""
    from .._bounds.best import BestBounds

    bounds = BestBounds(aim, run)
    for kind in bound_kinds():
        if not kind.has_tables:
            bounds.improve(kind, (), lambda _: True)
    return bounds


def improve(bounds: BestBounds, seconds_ahead: float, repeats: float, run: Run) -> bool:
    """Build the largest tables that so long a search would pay for. True if there are new ones."""
    worth, before = (bounds.seconds_searched + seconds_ahead) * repeats, bounds.current
    if worth < thresholds.SECONDS_TO_PLAN or not may_have_tables(bounds.aim):
        return False
    if "bonds" in before.names and before.estimate(bounds.aim.start) >= thresholds.MANY_GAPS:
        return False
    room = thresholds.TABLES_SHARE_OF_MEMORY * (
        run.budget.room() + sum(each.entries for each in before.bounds)
    )

    def is_worth(bound: Bound) -> bool:
        if bound.entries >= room or bound.entries * thresholds.SECONDS_TO_LOAD > worth:
            return False
        seconds = bound.entries * bound.effort * thresholds.SECONDS_TO_BUILD / run.threads.count
        if bound.stands_alone:
            is_leap = bound.entries > max(
                [thresholds.CLASS_SIZES[0], *(thresholds.LEAP * each.entries for each in before.bounds)]
            )
            seconds = thresholds.SECONDS_TO_CHOOSE_CLASSES + seconds * (
                thresholds.LEAP_COST if is_leap else 1
            )
        return seconds <= worth or bound.is_cached

    for kind in bound_kinds():
        if kind.has_tables:
            sizes = thresholds.CLASS_SIZES if kind.stands_alone else thresholds.TABLE_SIZES
            bounds.improve(kind, [size for size in sizes if size < 2 * room], is_worth)
    return bounds.current is not before
