"""Puzzles that put a stack or a row in order."""

from __future__ import annotations

from itertools import permutations

from ..._model.errors import InputError
from ..._model.limits import check_rule_sizes
from ..._model.notation.notation import Notation
from ..builder.builder import Builder
from ..puzzle import Puzzle


class _Stack(Notation):
    drawing = "stack"


class _Pegs(Notation):
    drawing = "pegs"


def pancake(size: int) -> Puzzle:
    stack = range(1, size + 1)
    builder = Builder(f"{size} pancakes", symbols=stack, sites=size)
    check_rule_sizes(size, size * (size + 1) // 2 - 1)
    for top in stack[1:]:
        builder.move(f"flip{top}", take=_reversal(top))
    return builder.build(goal=stack, notation=_Stack())


def burnt_pancake(size: int) -> Puzzle:
    stack = range(1, size + 1)
    builder = Builder(
        f"{size} burnt pancakes", symbols=(side * n for side in (1, -1) for n in stack), sites=size
    )
    check_rule_sizes(size, size * (size + 1) // 2)
    turn_over = {str(side * n): str(-side * n) for side in (1, -1) for n in stack}
    for top in stack:
        builder.move(f"flip{top}", take=_reversal(top), change=dict.fromkeys(stack[:top], turn_over))
    return builder.build(goal=stack, notation=_Stack())


def _reversal(top: int) -> dict[int, int]:
    return {site: top + 1 - site for site in range(1, top + 1)}


def lrx(size: int) -> Puzzle:
    row = range(1, size + 1)
    builder = Builder(f"LRX on {size}", symbols=row, sites=size)
    builder.cycles("L", [row[::-1]])
    builder.cycles("R", [row])
    builder.cycles("X", [row[:2]])
    return builder.build(goal=row)


def topspin(size: int, width: int = 4) -> Puzzle:
    """A move is named for the first of the sites that it reverses."""
    if not 2 <= width <= size:
        raise InputError(f"k must lie from 2 to the size of the ring, {size}")
    ring = range(1, size + 1)
    builder = Builder(f"Top Spin with {size} pieces", symbols=ring, edges=[(n, n % size + 1) for n in ring])
    check_rule_sizes(size, size * width)
    for first in range(size):
        sites = [ring[(first + offset) % size] for offset in range(width)]
        builder.move(f"spin{first + 1}", take=dict(zip(sites, reversed(sites), strict=True)))
    return builder.build(goal=ring)


def hanoi(discs: int, pegs: int = 3) -> Puzzle:
    """A site for each disc, smallest first, holds its peg. The move `1-3` is from peg 1 to peg 3."""
    builder = Builder(f"Hanoi with {discs} discs on {pegs} pegs", symbols=range(1, pegs + 1), sites=discs)
    check_rule_sizes(pegs * (pegs - 1) * discs, pegs * (pegs - 1) * discs * (discs + 3) // 2)
    names = [str(peg) for peg in range(1, pegs + 1)]
    for source, target in permutations(names, 2):
        elsewhere = set(names) - {source, target}
        for disc in range(1, discs + 1):
            smaller_elsewhere = dict.fromkeys(range(1, disc), elsewhere)
            builder.move(f"{source}-{target}", when={**smaller_elsewhere, disc: source}, put={disc: target})
    return builder.build(start=[1] * discs, goal=[pegs] * discs, notation=_Pegs())
