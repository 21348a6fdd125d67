"""A game's rules for a whole size of board, and one level's cells. A level is only data.

A cell holds a *written* symbol, which is a piece on some ground; a wall, or the outside after the last site.
Rules test those, and put a piece's *code* on whatever ground is there. The floor's code is 0.

    state    | code | code | code | ... | spare |      a field for each site that is no wall, in reading order

Stencils are listed under the pieces that they need, so a move costs the same on a board of any size.
"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple

import numpy as np

from .arrays import I64, U8, U16, U32, U64, Array, U8x2
from .jit import i64, inline, lowest_bit, short_loop, u64

NO_SYMBOL = 255
MOVES, GOALS, AVOIDED, CONDITIONS, CONSEQUENCES = range(5)  # the lists. Each consequence has one of its own

#: A stencil at one place. Its links are its tests, then its ties, then its effects. `owner` is a clause.
PLACED = np.dtype(
    [(name, "u4") for name in ["first_site", "first_test", "first_tie", "first_effect", "stop", "owner"]]
)
#: Where the sites of a placed stencil begin and stop, and its hub among them. A thin wall may cut it short.
LINE = np.dtype([(name, "u4") for name in ["first", "hub", "stop"]])
WALL_ON_RIGHT, WALL_BELOW = 1, 2  # a site's thin walls
LINK = np.dtype([("term", "u2"), ("source", "u2"), ("table", "u4")])
CHANGE = np.dtype([("site", "u2"), ("symbol", "u2")])
_COUNTS = "words nodes arrivals slots buckets made expanded move touched are_exact has_pairs"
NOW = np.dtype([(name, "i8") for name in _COUNTS.split()])


class Stencils(NamedTuple):
    placed: Annotated[Array, PLACED, 1]
    links: Annotated[Array, LINK, 1]
    sites: U16  # under the terms of each placed stencil; after a run, those of the rest of its line
    lines: Annotated[Array, LINE, 1]
    uncut_sites: U16  # with no thin walls. Each thread has its own `sites`
    tables: U8  # [table + symbol]: whether a test takes it, or the code that a tie or an effect makes of it
    code_of: U8  # [symbol]
    spelled: U8x2  # [symbol, code] -> that piece on the same ground, or NO_SYMBOL
    first_listed: U32  # [(list * cells + site) * codes + code]. The outside lists those that need no piece
    listed: U32
    bits: int  # of a field
    columns: int


class Board(NamedTuple):
    now: Annotated[Array, NOW, 1]  # just one
    cells: U8
    state: U64  # that the cells hold
    bit_of: U16  # [site] -> where its field begins
    site_at: U16  # [bit]
    changes: Annotated[Array, CHANGE, 1]
    shares: I64  # [site * codes + code] -> the piece's distance from a place where a goal may have it


class Run(NamedTuple):
    """How many terms come before the run on each side, and how long it is."""

    left: int
    right: int
    length: int


@inline
def _cut_line(stencils: Stencils, hub: int, stop: int, step: int, thin_walls: U8) -> None:
    """From the hub in one direction. Past a thin wall, all is outside."""
    outside = len(thin_walls)
    for index in range(hub + step, stop, step):
        near, far = i64(stencils.sites[index - step]), i64(stencils.uncut_sites[index])
        side = WALL_BELOW if abs(far - near) == stencils.columns else WALL_ON_RIGHT
        is_cut = max(near, far) == outside or thin_walls[min(near, far)] & side
        stencils.sites[index] = outside if is_cut else far


@inline
def cut_lines(stencils: Stencils, thin_walls: U8) -> None:
    for index in range(len(stencils.lines)):
        line = stencils.lines[index]
        _cut_line(stencils, i64(line.hub), i64(line.stop), i64(1), thin_walls)
        _cut_line(stencils, i64(line.hub), i64(line.first) - 1, i64(-1), thin_walls)


@inline
def lay_out(stencils: Stencils, symbols: U8, board: Board) -> None:
    """Begin on a level. Whatever can hold the floor gets a field."""
    bit = i64(0)
    for word in range(len(board.state)):
        board.state[word] = 0
    for site in range(len(symbols)):
        board.cells[site] = symbols[site]
        if stencils.spelled[symbols[site], 0] == NO_SYMBOL:
            continue
        if (bit & 63) + stencils.bits > 64:
            bit = (bit | 63) + 1
        board.bit_of[site] = bit
        board.state[bit >> 6] |= u64(stencils.code_of[symbols[site]]) << u64(bit & 63)
        for _ in range(stencils.bits):
            board.site_at[bit], bit = site, bit + 1
    board.now[0].words = max(1, (bit + 63) >> 6)


@inline
def first_field(stencils: Stencils, board: Board, word: int, fields: int) -> tuple[int, int]:
    """The site of the first field that is not 0 in this word of a state, and the word without that field."""
    site = u64(board.site_at[u64(word) * u64(64) + u64(lowest_bit(fields))])
    mask = (u64(1) << u64(stencils.bits)) - u64(1)
    return site, u64(fields) & ~(mask << (u64(board.bit_of[site]) & u64(63)))


@inline
def field_in(stencils: Stencils, board: Board, site: int, word: int) -> int:
    """The site's code, from the word of a state that has its field."""
    return u64(word) >> (u64(board.bit_of[site]) & u64(63)) & ((u64(1) << u64(stencils.bits)) - u64(1))


@inline
def show(stencils: Stencils, states: U64, first: int, board: Board) -> None:
    """Make the cells hold the state that begins at `states[first]`. Only those that differ are written."""
    for word in range(board.now[0].words):
        short_loop()
        wanted = states[u64(first + word)]
        differing, board.state[word] = wanted ^ board.state[word], wanted
        while differing:
            site, differing = first_field(stencils, board, word, differing)
            code = field_in(stencils, board, site, wanted)
            board.cells[site] = stencils.spelled[board.cells[site], code]


@inline
def flip(stencils: Stencils, board: Board, site: int, old: int, new: int, states: U64, first: int) -> None:
    """Change one field of the state that begins at `states[first]`."""
    bit = u64(board.bit_of[site])
    states[u64(first) + (bit >> u64(6))] ^= u64(stencils.code_of[old] ^ stencils.code_of[new]) << (
        bit & u64(63)
    )


@inline
def listing(stencils: Stencils, board: Board, which: int, site: int) -> tuple[int, int]:
    """The span of `listed` for what this site holds."""
    codes = u64(stencils.spelled.shape[1])
    key = (u64(which) * u64(len(board.cells)) + u64(site)) * codes + u64(stencils.code_of[board.cells[site]])
    return u64(stencils.first_listed[key]), u64(stencils.first_listed[key + u64(1)])


@inline
def list_pieces(stencils: Stencils, state: U64, first: int, board: Board, sites: U16) -> int:
    """The sites of the pieces of the state that begins at `state[first]`, after the outside."""
    sites[0], count = len(board.cells) - 1, u64(1)
    for word in range(board.now[0].words):
        short_loop()
        fields = state[u64(first + word)]
        while fields:
            sites[count], fields = first_field(stencils, board, word, fields)
            count += u64(1)
    return i64(count)


@inline
def site_under(stencils: Stencils, placed: Any, term: int, before_run: int, length: int) -> int:
    return u64(stencils.sites[u64(placed.first_site) + u64(term) + u64(length * (term >= before_run))])


@inline
def _image(stencils: Stencils, placed: Any, link: Any, run: Run, cells: U8) -> int:
    source = site_under(stencils, placed, link.source, run.left, run.length)
    return stencils.tables[u64(link.table) + u64(cells[source])]


@inline
def fits(stencils: Stencils, placed: Any, run: Run, cells: U8) -> bool:
    for index in range(u64(placed.first_test), u64(placed.first_tie)):
        short_loop()
        if not _image(stencils, placed, stencils.links[index], run, cells):
            return False
    for index in range(u64(placed.first_tie), u64(placed.first_effect)):
        short_loop()
        tie = stencils.links[index]
        held = cells[site_under(stencils, placed, tie.term, run.left, run.length)]
        if stencils.code_of[held] != _image(stencils, placed, tie, run, cells):
            return False
    return True


@inline
def add_change(stencils: Stencils, site: int, code: int, count: int, board: Board) -> int:
    """The new count; or -1, now and from then on, if the piece cannot stand there."""
    old = board.cells[site]
    new = stencils.spelled[old, code]
    if count < 0 or new == NO_SYMBOL:
        return -1
    board.changes[u64(count)].site, board.changes[u64(count)].symbol = site, new
    return count + (new != old)


@inline
def list_changes(stencils: Stencils, placed: Any, run: Run, board: Board) -> int:
    """Those of the terms outside the run. Negative if one cannot be made."""
    count = i64(0)
    for index in range(u64(placed.first_effect), u64(placed.stop)):
        short_loop()
        effect = stencils.links[index]
        site = site_under(stencils, placed, effect.term, run.right, run.length)
        count = add_change(stencils, site, _image(stencils, placed, effect, run, board.cells), count, board)
    return count
