"""For each dial that a goal sets, an equation in the amounts of the axes.

Each axis is a vector of what it does to the sites, followed by a 1 in a place of its own:

    | sites | axes |      every entry is scaled up to one modulus

A sum of these that is 0 on the sites is in the null space. All solutions are one solution plus such a sum.
"""

from __future__ import annotations

from math import lcm, prod
from typing import NamedTuple

from ..._analysis.modular import Span
from ..._analysis.pieces import components
from ..._model.checkpoints import with_checks
from .axes import Axes


class Block(NamedTuple):
    """Axes that the null space ties together. Each block has its lightest amounts, whatever the others do."""

    axes: list[int]
    basis: list[tuple[int, list[int]]]  # how many multiples each vector has, and its amounts

    @property
    def size(self) -> int:
        return prod(multiples for multiples, _ in self.basis)


class Equations:
    def __init__(self, axes: Axes, moduli: dict[int, int]) -> None:
        self.axes, count = axes, len(axes.dials)
        self._span = span = Span(count + len(moduli), lcm(*moduli.values()))
        self._places = {site: place for place, site in enumerate(moduli, count)}
        self._site_scales = {site: span.modulus // modulus for site, modulus in moduli.items()}
        self._scales = [span.modulus // dial.order for dial in axes.dials]
        for axis, shift in enumerate(axes.shifts):
            span.add(self._on_sites(dict(shift)) + span.vector({axis: self._scales[axis]}))
        nulls = [span.remainder(row, keeps_lead=True) for place, row in span.rows.items() if place < count]
        basis = [(span.modulus // span.lead(row)[1], self._amounts(row)) for row in with_checks(nulls)]
        tied = components(range(count), ((max(amounts), axis) for _, amounts in basis for axis in amounts))
        self.blocks = [Block(own, []) for own in tied]
        #: Of each axis: its block, and its place there.
        self.homes = {axis: (block, at) for block, own in enumerate(tied) for at, axis in enumerate(own)}
        for multiples, amounts in with_checks(basis):
            block = self.blocks[self.homes[max(amounts)][0]]
            block.basis.append((multiples, [amounts.get(axis, 0) for axis in block.axes]))

    def one_solution(self, gap: dict[int, int]) -> dict[int, int] | None:
        """The amounts that bring each dial's gap to 0. None proves that there are none."""
        left = self._span.remainder(self._on_sites(gap))
        return None if left and self._span.lead(left)[0] >= len(self._scales) else self._amounts(left)

    def _on_sites(self, amounts: dict[int, int]) -> int:
        scales = self._site_scales
        return self._span.vector({self._places[site]: each * scales[site] for site, each in amounts.items()})

    def _amounts(self, vector: int) -> dict[int, int]:
        return {axis: entry // self._scales[axis] for axis, entry in self._span.entries(vector).items()}
