"""Batches of small questions that each have their own goal, answered inside one kernel."""

from __future__ import annotations

import numpy as np

from .._derive.machine import machine_of
from .._derive.packing import Array
from .._derive.travel import Atoms
from .._kernels import pairs as kernels
from .budget import Budget
from .space import RuleSpace

TOO_LARGE = kernels.TOO_LARGE
_NODES = (1 << 12, 1 << 16)  # most questions fit in the first, which stays in the fastest cache
_NODES_PER_CALL = 1 << 22
_LONGEST = 128


def solve_pairs(
    space: RuleSpace, ends: Array, limit: int | None, budget: Budget, *, with_paths: bool
) -> tuple[Array, Array]:
    """The length, BEYOND_LIMIT or TOO_LARGE for each row (start, goal), and the first paths' move numbers.

    Without a limit, BEYOND_LIMIT means unreachable.
    """
    atoms = Atoms(space.rules, is_wanted=limit is not None)
    travel = atoms.table()
    deepest = min(_NODES[-1], _NODES[-1] if limit is None else limit)
    lengths = np.full(len(ends), TOO_LARGE)
    paths = np.zeros((len(ends), min(deepest, _LONGEST) if with_paths else 0), np.uint32)
    directions = [
        (machine_of(rules), atoms.strides(rules)) for rules in (space.rules, space.reversed) if rules
    ]
    most_rules = max(machine.rule_count for machine, _ in directions)

    def solve(task: tuple[Array, int]) -> None:
        rows, nodes = task
        sides = [
            kernels.Side(machine, strides, np.zeros(len(travel.counted), np.int32), np.zeros(3, np.int64))
            for machine, strides in directions
        ]
        workspace = kernels.Workspace(
            np.zeros(2 * nodes, np.uint32),
            np.empty((nodes, space.words), np.uint64),
            np.empty(nodes, kernels.NODE),
            np.empty(most_rules, np.uint32),
            np.empty(most_rules, np.int64),
            np.empty((2, len(travel.fields) + 1), np.uint32),
            np.empty(len(travel.fields), np.int32),
        )
        found, routes = lengths[rows], paths[rows]
        kernels.solve_pairs(sides[0], sides[1], travel, workspace, ends[rows], deepest, found, routes)
        lengths[rows], paths[rows] = found, routes

    for nodes in _NODES if len(directions) == 2 else ():
        budget.reserve(budget.threads * nodes * (8 * space.words + 32))
        rows, length = np.flatnonzero(lengths == TOO_LARGE), _NODES_PER_CALL // nodes
        budget.share(solve, [(rows[first : first + length], nodes) for first in range(0, len(rows), length)])
    return lengths, paths
