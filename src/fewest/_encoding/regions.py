"""A mover's regions and its board's symmetries, as the arrays that `_native/regions.py` reads."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import or_

import numpy as np

from .._analysis.automorphisms import mixed
from .._analysis.pieces import components
from .._analysis.roles import Walks
from .._model.rules import Domains, Rule
from .._native import regions as kernels
from .._native.arrays import Array
from .cells import Cells


def gates_of(walks: Walks, domains: Domains, background: int, mover: int) -> list[int]:
    return [site for site in sorted(walks.steps) if not domains[site] <= {background, mover}]


def compile_regions(cells: Cells, walks: Walks, gates: list[int] | None) -> kernels.Regions:
    """With no `gates`, none merge. Every step must have its reverse."""
    sites, bit = range(cells.outside_site + 1), {site: 1 << gate for gate, site in enumerate(gates or ())}
    links = [
        (site, onward) for site, steps in walks.steps.items() for _, onward in steps if gates is not None
    ]
    near, shut_in = [bit.get(site, 0) for site in sites], list(sites)
    for a, b in links:
        near[a] |= 0 if a in bit else bit.get(b, 0)
    for room in (
        components(sites, [(a, b) for a, b in links if a not in bit and b not in bit]) if links else ()
    ):
        doors = reduce(or_, map(near.__getitem__, room))
        for site in room:
            near[site], shut_in[site] = doors, room[0]
    leads_to = dict.fromkeys(bit, 0)
    for a, b in links:
        if a in bit:
            leads_to[a] |= near[b]

    by_gate = _as_words([*leads_to.values(), *[0] * (-len(bit) % 8 if bit else 8)]).reshape(-1, 8, 2)
    onward = np.zeros((0 if gates is None else len(by_gate), 256, 2), np.uint64)
    for place in range(8 if len(onward) else 0):
        onward[:, 1 << place : 2 << place] = onward[:, : 1 << place] | by_gate[:, place, None]
    return kernels.Regions(
        own=_as_words([bit.get(site, 0) for site in sites]).view(kernels.GATES)[:, 0],
        near=_as_words(near).view(kernels.GATES)[:, 0],
        onward=onward.view(kernels.GATES)[..., 0],
        site_of_gate=np.array(gates or [], np.uint32),
        shut_in=np.array(shut_in, np.uint32),
    )


def compile_images(
    cells: Cells, mover: int, regions: kernels.Regions, actions: Sequence[Rule]
) -> kernels.Images:
    """Of these symmetries, the subgroup that leaves the background and the mover what they are."""
    images, kept = [np.arange(cells.atoms, dtype=np.uint32)], (cells.background, mover)
    for action in actions[1:]:
        atoms = [(carry, symbol) for carry in action.carries for symbol in cells.domains[carry.source]]
        if all(carry.image(symbol) == symbol for carry, symbol in atoms if symbol in kept):
            images.append(images[0].copy())
            for carry, symbol in atoms:
                images[-1][cells.atom(carry.source, symbol)] = cells.atom(carry.site, carry.image(symbol))
    keys = mixed(np.array(images, np.uint64).T)
    keys[mover :: 1 << cells.shift] = 0
    return kernels.Images(
        cells.layout, mover, regions, np.array(images), np.ascontiguousarray(keys), cells.bare_state()
    )


def _as_words(numbers: list[int]) -> Array:
    return np.array([(number & (1 << 64) - 1, number >> 64) for number in numbers], np.uint64)
