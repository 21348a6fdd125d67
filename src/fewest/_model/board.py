"""The shape of a board: its sites, and which of them lie in a line or along an edge."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from .errors import InputError, quoted, unknown
from .limits import MAX_RULE_PARTS, MAX_RULES, MAX_SITES, whole_number, within_limit

Place = tuple[int, ...]
Directions = str | Sequence[Sequence[int]]

_ORTHOGONAL = ((-1, 0), (1, 0), (0, -1), (0, 1))
_DIAGONAL = ((-1, -1), (-1, 1), (1, -1), (1, 1))
_DIRECTIONS = {
    "orthogonal": _ORTHOGONAL,
    "diagonal": _DIAGONAL,
    "all": _ORTHOGONAL + _DIAGONAL,
    "knight": ((-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)),
}


@dataclass(frozen=True)
class Board:
    kind: Literal["grid", "hypercube", "graph", "row"]
    sites: int
    columns: int = 0
    edges: tuple[tuple[int, int], ...] = ()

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

    def place(self, numbers: object) -> Place:
        sites = tuple(map(self.site, as_list(numbers, "a list of sites")))
        if len(set(sites)) < len(sites):
            raise InputError(f"{quoted(numbers)} names a site twice")
        return sites

    def runs(self, length: int, directions: Directions | None) -> list[Place]:
        """Every place where a rule of this length applies, direction by direction."""
        if self.kind == "grid":
            steps = _steps("orthogonal" if directions is None else directions)
            return self._straight_runs(length, steps if length > 1 else [(0, 0)])
        if directions is not None:
            raise InputError("directions need a grid")
        if length == 1:
            return [(site,) for site in range(self.sites)]
        if self.kind == "row":
            raise InputError("the board has no grid or edges to run along; list the rule's sites with `at`")
        if length != 2:
            raise InputError(f"an edge joins two sites, not {length}; list the rule's sites with `at`")
        return [place for a, b in self.edges for place in ((a, b), (b, a))]

    def _straight_runs(self, length: int, steps: Sequence[tuple[int, int]]) -> list[Place]:
        rows, runs = self.sites // self.columns, []
        for down, right in steps:
            for row in _starts(rows, down * (length - 1)):
                for column in _starts(self.columns, right * (length - 1)):
                    first, stride = row * self.columns + column, down * self.columns + right
                    runs.append(tuple(first + index * stride for index in range(length)))
                within_limit(len(runs), min(MAX_RULES, MAX_RULE_PARTS // length), "places for one rule")
        return runs


def _starts(size: int, reach: int) -> range:
    return range(max(0, -reach), min(size, size - reach))


def _steps(directions: Directions) -> Sequence[tuple[int, int]]:
    if isinstance(directions, str):
        if directions not in _DIRECTIONS:
            error = unknown("directions", directions, _DIRECTIONS)
            raise InputError(f"{error} (or give steps of [rows, columns]: [[0, 1]] is right)")
        return _DIRECTIONS[directions]
    steps = []
    for step in as_list(directions, "a name or a list of [rows, columns] steps"):
        down, right = _pair(step, "a step like [1, 0]")
        if not (type(down) is type(right) is int and (down or right)):
            raise InputError(f"a step is two whole numbers, not both 0; found {quoted(step)}")
        steps.append((down, right))
    return list(dict.fromkeys(steps))


def as_list(value: Any, expected: str) -> list[Any]:
    if isinstance(value, str | dict) or not hasattr(value, "__iter__"):
        raise InputError(f"expected {expected}, found {quoted(value)}")
    return list(value)


def _pair(value: object, expected: str) -> list[Any]:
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
        rows, columns = (whole_number(n, "a grid's side") for n in _pair(grid, "grid = [rows, columns]"))
        within_limit(rows * columns, MAX_SITES, "sites")
        return Board("grid", rows * columns, columns)
    if hypercube is not None:
        return _hypercube(whole_number(hypercube, "hypercube"))
    pairs = [] if edges is None else [_pair(edge, "an edge like [1, 2]") for edge in as_list(edges, "edges")]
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
