"""The arrays that the kernels play a turn game on. They take memory only as far as they are used."""

from __future__ import annotations

from math import comb

import numpy as np

from .._model.limits import within_limit
from .._native import turns as kernels
from .._native.arrays import Array
from .._native.turn_board import CHANGE, EVERYWHERE, NOW, Board, Grid
from .._native.turn_play import Scratch
from .._native.turn_rules import MOST_SEGMENTS, Matches
from .turn_machine import TurnMachine

_MOST_MATCHES = 1 << 28  # of one rule


def new_grid(machine: TurnMachine, rows: int, columns: int) -> Grid:
    sites, longest = rows * columns, int(machine.game.rules.segments["length"].max(initial=0))
    column, row = np.divmod(np.arange(sites), rows)
    across = row * columns + column
    return Grid(
        sites=sites,
        words=-(-sites // 64),
        margin=2 + longest * rows // 64,
        steps=np.array([-1, 1, -rows, rows], np.int64),
        room=np.concatenate([row + 1, rows - row, column + 1, columns - column]).astype(np.uint16),
        across=across.astype(np.uint16),
        site_across=np.argsort(across).astype(np.uint16),
        first_plane=machine.first_plane,
        planes_of=machine.planes_of,
    )


def new_atoms(machine: TurnMachine, grid: Grid, first_board: Array) -> kernels.Atoms:
    game = machine.source
    most = grid.sites * (game.values * game.keeps_checkpoint + game.movement(0, 0))
    bit_of, claims = np.zeros((2, most), np.int64)
    return kernels.Atoms(first_board, np.ones(1, np.int64), bit_of, claims, np.empty(most + 1, kernels.ATOM))


def new_workspace(machine: TurnMachine, grid: Grid, atoms: kernels.Atoms) -> kernels.Workspace:
    """It holds the first board."""
    board, sites = _empty_board(machine, grid, len(atoms.first_board)), np.empty(grid.sites, np.uint16)
    kernels.lay_out(grid, atoms.first_board, board)
    scratch = Scratch(_matches(machine, grid), sites, np.empty_like(atoms.first_board))
    return kernels.Workspace(board, scratch, np.zeros(len(atoms.each) // 32 + 2, np.uint64))


def _empty_board(machine: TurnMachine, grid: Grid, cells: int) -> Board:
    rule_words = len(machine.game.rules.rules) // 64 + 1
    planes = np.zeros(2 * grid.margin + machine.planes * grid.words, np.uint64)
    everywhere = np.packbits(np.arange(64 * grid.words) < grid.sites, bitorder="little").view("<u8")
    planes[grid.margin : grid.margin + grid.words] = everywhere
    population = np.zeros(machine.planes, np.uint32)
    population[EVERYWHERE] = grid.sites
    return Board(
        now=np.zeros(1, NOW),
        cells=np.zeros(cells, np.uint16),
        planes=planes,
        population=population,
        awake=np.full(rule_words, ~np.uint64(0)),
        sleepers=np.zeros(machine.planes * rule_words, np.uint64),
        tick_log=np.empty(cells, CHANGE),
        turn_log=np.empty(cells, CHANGE),
        written_in=np.zeros(cells, np.int64),
        rigid=np.zeros(cells, np.uint8),
        marked=np.empty(cells, np.uint32),
    )


def _matches(machine: TurnMachine, grid: Grid) -> Matches:
    rules, line = machine.game.rules, int(grid.room.max())
    gaps, brackets = (
        int(rules.brackets["segments"].max(initial=1)) - 1,
        int(rules.rules["brackets"].max(initial=1)),
    )
    most = brackets * grid.sites * max(1, line, comb(line, gaps)) if gaps else brackets * grid.sites
    within_limit(most, _MOST_MATCHES, "ways for one rule's ellipses to lie on this board")
    first, picked = np.empty((2, brackets + 1), np.int64)
    starts, in_order = np.empty(grid.sites, np.uint16), np.zeros(grid.words, np.uint64)
    return Matches(starts, in_order, np.empty(MOST_SEGMENTS * most, np.uint16), first, picked)
