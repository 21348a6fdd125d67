"""A group of moves with one goal: what the goal shows on each facelet, and the symmetries that keep both."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .._model.guards import State
from .._native.arrays import Array
from .automorphisms import automorphisms
from .facelets import Facelets
from .pieces import components

_MOST_SYMMETRIES = 120  # those of an icosahedron
_MOVES, _ON, _SHOWS = range(3)


class Subgroup(NamedTuple):
    members: tuple[int, ...]  # symmetries, identity first
    generators: tuple[int, ...]


class Group:
    def __init__(self, facelets: Facelets, goal: State) -> None:
        self.facelets, self.goal = facelets, goal
        #: [facelet] -> colour. A position is solved if it takes each facelet to one of the same colour.
        self.colours = np.unique(facelets.showing(goal), axis=0, return_inverse=True)[1].ravel()

    @property
    def can_be_inverted(self) -> bool:
        """Whether a position is as far from the goal as its inverse.

        A solution read backward solves the inverse. That needs a move to undo each move, and a goal that
        only one position meets: with pieces that look alike, the inverse depends on which stands for which.
        """
        return self.facelets.has_inverses and len(np.unique(self.colours)) == len(self.colours)

    @cached_property
    def symmetries(self) -> Array:
        """[symmetry, facelet] -> facelet. Each keeps the moves and the colouring. Identity first."""
        return self._images[1]

    @cached_property
    def _images(self) -> tuple[Array, Array]:
        """What each symmetry does to the rules, and to the facelets."""
        rules, count = self.facelets.moves.shape
        first_facelet, first_piece, first_colour = np.cumsum([rules, count, len(self.facelets.homes)])
        kinds = np.repeat(
            np.arange(4, dtype=np.uint64), [rules, count, len(self.facelets.homes), self.colours.max() + 1]
        )
        links = [
            (_MOVES, rule, first_facelet + facelet, first_facelet + image)
            for rule, move in enumerate(self.facelets.moves.tolist())
            for facelet, image in enumerate(move)
            if image != facelet
        ]
        for kind, first, nodes in (
            (_ON, first_piece, self.facelets.piece_of),
            (_SHOWS, first_colour, self.colours),
        ):
            links += [
                (kind, first_facelet + facelet, first + node, first + node)
                for facelet, node in enumerate(nodes)
            ]
        found = np.array(automorphisms(kinds, np.array(links, np.int64), rules, _MOST_SYMMETRIES))
        return found[:, :rules], found[:, first_facelet:first_piece] - first_facelet

    @cached_property
    def products(self) -> Array:
        """[a, b] -> the symmetry that is b and then a.

        Two that rename the moves alike count as one, since they do the same to any product of moves.
        """
        renamings = self._images[0]
        number = {renaming.tobytes(): index for index, renaming in enumerate(renamings)}
        return np.array([[number[b.tobytes()] for b in a[renamings]] for a in renamings])

    @cached_property
    def subgroups(self) -> list[Subgroup]:
        """One from each set of conjugates, largest first."""
        products, inverses = self.products.tolist(), self.products.argmin(axis=1)
        found, seen = [Subgroup((0,), ())], {frozenset([0])}
        for smaller in found:
            tried = set(smaller.members)
            for extra in range(len(products)):
                if extra in tried:
                    continue
                tried.update(products[extra][member] for member in smaller.members)
                larger = _generated((*smaller.generators, extra), products)
                if frozenset(larger.members) not in seen:
                    conjugates = self.products[self.products[:, larger.members], inverses[:, None]]
                    seen.update(map(frozenset, conjugates.tolist()))
                    found.append(larger)
        return sorted(found, key=lambda each: -len(each.members))

    def parity(self, position: Array) -> int | None:
        """Of the length of every solution, if each move is an odd permutation of some unlike pieces."""
        facelets = self.facelets
        for orbit in np.unique(facelets.orbit_of):
            pieces = np.flatnonzero(facelets.orbit_of == orbit)
            colours = self.colours[facelets.turned[:, facelets.homes[pieces]]].min(axis=0)
            images = facelets.piece_of[np.vstack([facelets.moves[:, facelets.homes], position])[:, pieces]]
            *of_moves, own = (
                (len(pieces) - len(components(pieces, zip(pieces, each, strict=True)))) % 2 for each in images
            )
            if len(set(colours)) == len(pieces) and all(of_moves):
                return own
        return None


def _generated(generators: tuple[int, ...], products: list[list[int]]) -> Subgroup:
    members, seen = [0], {0}
    for member in members:
        members += (fresh := sorted({products[generator][member] for generator in generators} - seen))
        seen.update(fresh)
    return Subgroup(tuple(members), generators)
