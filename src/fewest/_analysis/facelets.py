"""Rules that form a group, written as permutations.

A *facelet* is a site with a twist, like one sticker of a corner. A move permutes the facelets, and `turn`
takes each to the next of its site. Pieces are numbered as the sites where the goal has them, and a *position*
says for each piece where its site's first facelet has gone.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._model.guards import State
from .._model.rules import Carry
from .._native.arrays import Array
from .analysis import Analysis
from .pieces import Structure

MOST_FACELETS = 256
Facelet = tuple[int, int]  # site, twist


@dataclass(frozen=True, eq=False)
class Facelets:
    structure: Structure
    facelets: list[Facelet]  # those of one site lie together
    moves: Array  # [rule, facelet] -> facelet

    @cached_property
    def piece_of(self) -> Array:
        return np.unique([site for site, _ in self.facelets], return_inverse=True)[1]

    @cached_property
    def homes(self) -> Array:
        """The solved position."""
        return np.unique(self.piece_of, return_index=True)[1]

    @cached_property
    def twists(self) -> Array:
        """[piece] -> how many facelets it has"""
        return np.bincount(self.piece_of)

    @cached_property
    def orbit_of(self) -> Array:
        """[piece]"""
        return np.array([self.structure.orbit_of[self.facelets[home][0]] for home in self.homes])

    @cached_property
    def turned(self) -> Array:
        """[times, facelet] -> facelet"""
        first, twists = self.homes[self.piece_of], self.twists[self.piece_of]
        times = np.arange(self.twists.max())[:, None]
        return np.asarray(first + (np.arange(len(self.facelets)) - first + times) % twists)

    @cached_property
    def twist_of(self) -> Array:
        return np.asarray(np.arange(len(self.facelets)) - self.homes[self.piece_of])

    @cached_property
    def undoing(self) -> Array:
        """[rule, facelet]: the moves in reverse, which need not be moves."""
        return np.argsort(self.moves, axis=1)

    @property
    def has_inverses(self) -> bool:
        return set(map(bytes, self.undoing)) == set(map(bytes, self.moves))

    def showing(self, state: State) -> list[tuple[int, int]]:
        """[facelet] -> (orbit, symbol). A move carries what a facelet shows along with it."""
        structure = self.structure
        return [
            (structure.orbit_of[site], _twisted(structure, site, state[site], -twist))
            for site, twist in self.facelets
        ]

    def position(self, state: State, goal: State) -> Array | None:
        """None if the pieces differ. Of pieces that look alike, any may stand for any."""
        moving = {site for site, _ in self.facelets}
        if any(state[site] != goal[site] for site in range(len(goal)) if site not in moving):
            return None
        waiting, taken, position = defaultdict(list), set(), []
        for facelet, shown in reversed(list(enumerate(self.showing(state)))):
            waiting[shown].append(facelet)
        for shown in map(self.showing(goal).__getitem__, self.homes):
            free = next((each for each in waiting[shown] if self.piece_of[each] not in taken), None)
            if free is None:
                return None
            taken.add(self.piece_of[free])
            position.append(free)
        return np.array(position, np.uint8)


def facelets_of(analysis: Analysis) -> Facelets | None:
    """None unless every move is always allowed, costs 1, and only moves and twists pieces."""
    rules, structure = analysis.rules, analysis.structure
    if rules.avoid or rules.has_costs or not all(rule.only_permutes for rule in rules.rules):
        return None
    sites = {carry.site for rule in rules.rules for carry in rule.carries}
    orbits = [orbit for orbit in structure.orbits if orbit.sites[0] in sites]
    if not 0 < len(sites) <= MOST_FACELETS or not all(orbit.twists for orbit in orbits):
        return None
    steps = [
        {each.source: (each.site, _twist(structure, each)) for each in rule.carries} for rule in rules.rules
    ]

    def moved(facelet: Facelet, step: dict[int, Facelet]) -> Facelet:
        site, twist = step.get(facelet[0], (facelet[0], 0))
        return site, (facelet[1] + twist) % structure.orbits[structure.orbit_of[site]].twists

    # Only the twists that moves can bring about count. Some puzzles name more.
    reached = [(orbit.sites[0], 0) for orbit in orbits]
    for facelet in reached:
        reached += {moved(facelet, step) for step in steps}.difference(reached)
        if len(reached) > MOST_FACELETS:
            return None
    number = {facelet: index for index, facelet in enumerate(sorted(reached))}
    moves = [[number[moved(facelet, step)] for facelet in number] for step in steps]
    return Facelets(structure, list(number), np.array(moves))


def _twisted(structure: Structure, site: int, symbol: int, twist: int) -> int:
    symbols = structure.pieces[structure.piece_at[site][symbol]].symbols
    return symbols[(symbols.index(symbol) + twist) % len(symbols)]


def _twist(structure: Structure, carry: Carry) -> int:
    held = structure.rules.domains[carry.source]
    return next(
        twist
        for twist in range(structure.orbits[structure.orbit_of[carry.site]].twists)
        if all(_twisted(structure, carry.site, symbol, twist) == carry.image(symbol) for symbol in held)
    )
