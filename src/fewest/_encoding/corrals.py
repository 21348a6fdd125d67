"""What a mover's exits touch, as the arrays that `_native/corrals.py` reads."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from .._analysis.piece_moves import Atom
from .._model.rules import Rule
from .._native import corrals as kernels
from .._native.walking import Walker
from . import walker as walkers
from .cells import Cells


def compile_corrals(
    cells: Cells, walker: Walker, exits: Sequence[Rule], finished: Collection[Atom]
) -> kernels.Corrals:
    """Steps must be free, and have their reverses. `finished` are the atoms that some goal has."""
    guards, lands_near = [], []
    for rule in exits:
        bare, site, landing = walkers.lifted(rule, walker.mover, cells.background)
        sources = [carry.source for carry in bare.carries]
        touched = [*bare.changed_sites, *sources, *{landing} - {site}]
        guards.append({each: cells.domains[each] for each in touched} | dict(bare.guard))
        lands_near.append(landing == site or landing in walker.steps[site])
    listings = [
        (cells.atom(site, symbol), number)
        for number, guard in enumerate(guards)
        for site, allowed in guard.items()
        for symbol in allowed
    ]
    is_unfinished = np.ones(cells.atoms, np.uint8)
    for site, symbol in finished:  # the mover is lifted off the board
        is_unfinished[cells.atom(site, cells.background if symbol == walker.mover else symbol)] = 0
    return kernels.Corrals(
        walker=walker,
        sites=np.array(cells.changing, np.uint32),
        touched=cells.ground_rules(Rule(tuple(guard.items()), (), ()) for guard in guards),
        touching=cells.index(listings),
        lands_near=np.array(lands_near, np.uint8),
        is_unfinished=is_unfinished,
    )


def scratch_for(cells: Cells, exits: int) -> kernels.Scratch:
    """A site that never changes is in every zone, and so is the outside."""
    zone, members = np.empty((2, cells.outside_site + 2), np.uint32)
    in_zone, member_of = np.ones(len(zone), np.uint8), np.zeros(len(zone), np.int64)
    walk = walkers.scratch_for(cells)
    return kernels.Scratch(walk, zone, in_zone, members, member_of, np.zeros(exits, np.int64))
