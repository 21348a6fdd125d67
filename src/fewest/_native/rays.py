"""Rules with a run, matched by walking along a line of sites. Each cell takes one look-up:

    fits[atom]    | the run | ... | term 1 | term 0 |      a bit for each term of the left side that takes it
                    bit 63

Terms are numbered without the run. One that comes after it lies as many cells farther on as the run is long.
"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple

import numpy as np

from .arrays import U8, U32, U64, Array
from .cells import Board, Layout, atom_of
from .jit import i64, inline, short_loop, u64

RUN_BIT = 63
DONE = -1
SHAPE = np.dtype(
    [
        ("first_fit", "i8"),
        ("terms", "i8"),
        ("left_run", "i8"),  # how many terms come before it
        ("right_run", "i8"),
        ("run_symbol", "i8"),  # that the right run writes; -1 if none
        ("is_clear", "i8"),  # the left run holds only that symbol, so where the two overlap nothing changes
        ("first_tie", "i8"),
        ("first_effect", "i8"),
        ("stop", "i8"),
    ]
)
LINK = np.dtype([("term", "i4"), ("source", "i4"), ("offset", "u4")])


class Rays(NamedTuple):
    shapes: Annotated[Array, SHAPE, 1]
    lines: U32  # sites, with the outside at each end of a line
    fits: U64  # [first_fit + atom]
    links: Annotated[Array, LINK, 1]  # a term must hold, or is given, the image of what its source holds
    images: U32  # [offset + symbol]
    is_possible: U8  # [atom]: its site's domain has it


@inline
def _fit(layout: Layout, rays: Rays, shape: Any, site: int, board: Board) -> int:
    return rays.fits[u64(shape.first_fit) + atom_of(layout, site, board.cells[site])]


@inline
def _terms_fit(
    layout: Layout, rays: Rays, shape: Any, line: U32, first: int, stop: int, board: Board
) -> bool:
    for term in range(first, stop):
        if not _fit(layout, rays, shape, line[u64(term)], board) >> u64(term) & u64(1):
            return False
    return True


@inline
def _site(line: U32, term: int, run: int, repeats: int) -> int:
    return u64(line[u64(term + repeats * (term >= run))])


@inline
def _image(rays: Rays, shape: Any, link: Any, line: U32, repeats: int, board: Board) -> int:
    return rays.images[u64(link.offset) + u64(board.cells[_site(line, link.source, shape.left_run, repeats)])]


@inline
def _ties_hold(rays: Rays, shape: Any, line: U32, repeats: int, board: Board) -> bool:
    for index in range(shape.first_tie, shape.first_effect):
        tie = rays.links[u64(index)]
        if board.cells[_site(line, tie.term, shape.left_run, repeats)] != _image(
            rays, shape, tie, line, repeats, board
        ):
            return False
    return True


@inline
def _list_changes(layout: Layout, rays: Rays, shape: Any, line: U32, repeats: int, board: Board) -> int:
    """0 if one of them cannot be made, as on a wall."""
    count, is_possible = u64(0), u64(1)
    first, stop = shape.right_run, shape.right_run + repeats * (shape.run_symbol >= 0)
    if shape.is_clear and shape.right_run < shape.left_run:
        stop = min(stop, shape.left_run)
    elif shape.is_clear:
        first = max(first, shape.left_run + repeats)
    for cell in range(first, stop):
        short_loop()
        site = line[u64(cell)]
        atom = board.changes[count] = atom_of(layout, site, shape.run_symbol)
        is_possible &= u64(rays.is_possible[atom])
        count += u64(shape.run_symbol != board.cells[site])
    for index in range(shape.first_effect, shape.stop):
        short_loop()
        effect = rays.links[u64(index)]
        site = _site(line, effect.term, shape.right_run, repeats)
        symbol = _image(rays, shape, effect, line, repeats, board)
        atom = board.changes[count] = atom_of(layout, site, symbol)
        is_possible &= u64(rays.is_possible[atom])
        count += u64(symbol != board.cells[site])
    return i64(count * is_possible)


@inline
def next_match(
    layout: Layout, rays: Rays, shape: Any, line: U32, repeats: int, board: Board
) -> tuple[int, int, int]:
    """The first match whose run is at least so long: its changes, its length, and the next to try or DONE."""
    head = shape.left_run
    if not repeats and not _terms_fit(layout, rays, shape, line, i64(0), head, board):
        return 0, 0, DONE
    # Walk while the run goes on and the term after it does not fit. If there is none, any cell fits.
    stops, runs = u64(1) << u64(head), u64(1) << u64(RUN_BIT)
    fit = _fit(layout, rays, shape, line[u64(head + repeats)], board)
    while fit & (stops | runs) == runs:
        repeats += 1
        fit = _fit(layout, rays, shape, line[u64(head + repeats)], board)

    following = repeats + 1 if fit & runs else DONE
    if not fit & stops or not _terms_fit(layout, rays, shape, line[repeats:], head + 1, shape.terms, board):
        return 0, 0, following
    if not _ties_hold(rays, shape, line, repeats, board):
        return 0, 0, following
    return _list_changes(layout, rays, shape, line, repeats, board), repeats, following
