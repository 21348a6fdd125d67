"""A mover's walks and exits, as the arrays that `_native/walking.py` reads."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .._model.rules import Rule
from .._native import walking as kernels
from .cells import Cells


def compile_walker(
    cells: Cells, mover: int, steps: dict[int, list[int]], step_weight: int, exits: Sequence[tuple[Rule, int]]
) -> kernels.Walker:
    """Each exit comes with its weight."""
    onward = np.full(
        (cells.outside_site, max(map(len, steps.values()), default=0)), cells.outside_site, np.uint32
    )
    for site, sites in steps.items():
        onward[site, : len(sites)] = sites
    bare = [lifted(rule, mover, cells.background) for rule, _ in exits]
    records = [
        (site, cells.atom(to, mover), weight) for (_, site, to), (_, weight) in zip(bare, exits, strict=True)
    ]
    listings = [
        (atom, number) for number, (rule, _, _) in enumerate(bare) for atom in cells.anchors(rule.guard)
    ]
    return kernels.Walker(
        layout=cells.layout,
        mover=mover,
        steps=onward,
        step_weight=step_weight,
        exits=np.array(records, kernels.EXIT),
        ground=cells.ground_rules(rule for rule, _, _ in bare),
        anchored=cells.index(listings),
    )


def lifted(rule: Rule, mover: int, background: int) -> tuple[Rule, int, int]:
    """The rule for a board without the mover, and the mover's sites before and after it."""
    site = next(site for site, allowed in rule.guard if allowed == {mover})
    landing = next((site for site, symbol in rule.writes if symbol == mover), site)
    guard = tuple(test for test in rule.guard if test[0] != site)
    writes = tuple(write for write in rule.writes if write[0] != landing and write != (site, background))
    return Rule(guard, writes, rule.carries), site, landing


def scratch_for(cells: Cells) -> kernels.Scratch:
    reached, stamps = np.empty(cells.outside_site + 2, np.uint32), np.zeros(cells.outside_site + 1, np.int64)
    return kernels.Scratch(cells.board(), reached, stamps, np.empty(cells.packing.words, np.uint64))
