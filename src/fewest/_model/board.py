"""The shape of a board: its sites, and which of them lie in a line or along an edge."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from .errors import InputError, quoted
from .limits import MAX_SITES, whole_number, within_limit

ThinWalls = frozenset[tuple[int, int]]  # each between two sites, the lesser first


@dataclass(frozen=True)
class Board:
    kind: Literal["grid", "hypercube", "graph", "row"]
    sites: int
    columns: int = 0
    edges: tuple[tuple[int, int], ...] = ()
    thin_walls: ThinWalls | None = None  # None unless it is drawn with room for them

    @property
    def rows(self) -> int:
        return self.sites // self.columns

    def site_name(self, site: int) -> str:
        if self.kind == "grid":
            return f"r{site // self.columns + 1}c{site % self.columns + 1}"
        return str(site + 1)

    def site(self, number: object) -> int:
        """The site that users call `number`: they count from 1."""
        site = whole_number(number, "a site") - 1
        if site >= self.sites:
            raise InputError(f"site {site + 1} is off the board, which has sites 1 to {self.sites}")
        return site

    def place(self, numbers: object) -> tuple[int, ...]:
        sites = tuple(map(self.site, as_list(numbers, "a list of sites")))
        if len(set(sites)) < len(sites):
            raise InputError(f"{quoted(numbers)} names a site twice")
        return sites


def as_list(value: Any, expected: str) -> list[Any]:
    if isinstance(value, str | dict) or not hasattr(value, "__iter__"):
        raise InputError(f"expected {expected}, found {quoted(value)}")
    return list(value)


def as_pair(value: object, expected: str) -> list[Any]:
    pair = as_list(value, expected)
    if len(pair) != 2:
        raise InputError(f"expected {expected}, found {quoted(value)}")
    return pair


def make_board(
    grid: object = None, hypercube: object = None, edges: object = None, sites: object = None
) -> Board:
    if (grid is not None) + (hypercube is not None) + (edges is not None or sites is not None) != 1:
        raise InputError("a board has one of: grid, hypercube, or edges and sites")
    if grid is not None:
        rows, columns = (whole_number(n, "a grid's side") for n in as_pair(grid, "grid = [rows, columns]"))
        within_limit(rows * columns, MAX_SITES, "sites")
        return Board("grid", rows * columns, columns)
    if hypercube is not None:
        return _hypercube(whole_number(hypercube, "hypercube"))
    pairs = (
        [] if edges is None else [as_pair(edge, "an edge like [1, 2]") for edge in as_list(edges, "edges")]
    )
    if sites is None:
        sites = max((whole_number(end, "a site") for pair in pairs for end in pair), default=0)
    row = Board("row", whole_number(sites, "the number of sites"))
    within_limit(row.sites, MAX_SITES, "sites")
    if edges is None:
        return row
    distinct = {frozenset((a, b)): (a, b) for a, b in map(row.place, pairs)}
    return Board("graph", row.sites, edges=tuple(distinct.values()))


def _hypercube(dimensions: int) -> Board:
    within_limit(dimensions, MAX_SITES.bit_length() - 1, "dimensions")
    bits = [1 << axis for axis in range(dimensions)]
    edges = [(site, site | bit) for site in range(1 << dimensions) for bit in bits if not site & bit]
    return Board("hypercube", 1 << dimensions, edges=tuple(edges))
