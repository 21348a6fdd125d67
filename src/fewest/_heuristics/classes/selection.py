"""Choosing what a table of symmetry classes sees: a subgroup, and two colourings that it keeps.

The subgroup splits the goal's colours into *units*, which it and the twists each mix. A unit is seen by the
rows, by the columns, or by neither, and may be seen with its colours merged into blocks. Plans are compared
by how many positions they tell apart, and the best by how slowly their tables would fill.
"""

from __future__ import annotations

from collections import Counter
from functools import cache, cached_property
from itertools import product
from math import comb, gcd, log, prod
from typing import NamedTuple

import numpy as np

from ..._analysis.group import Group, Subgroup
from ..._analysis.pieces import components
from ..._native.arrays import Array
from ..._runtime.budget import Budget
from .coordinates import Colouring

MOST_VIEWS = 12
_WORTH_OF_VIEWS = 0.7  # a table read in n ways prunes about as one that is n ** 0.7 times as large
_STEEP = 6  # growth from one layer to the next, past which two bits hold nearly all distances
_TIE = 0.001  # of a move: between plans that are as deep, the smaller and then the wider wins
_MOST_COSETS, _MOST_UNITS = 24, 16
_FINALISTS, _NEAR, _RANDOM = 60, 40_000, 128
_SCAFFOLD_SHARE, _LEAST_SCAFFOLD = 1 / 6, 1 << 23  # of the size: bytes that only the building needs

Kinds = tuple[tuple[int, int, int], ...]  # orbit, how many pieces look alike, how many twists they show


class ClassPlan(NamedTuple):
    subgroup: Subgroup
    rows: Array  # [facelet] -> colour
    columns: Array
    height: int  # values of the rows' coordinate, before symmetry. This and the rest are estimates
    width: int
    bits: int
    size: float  # bytes
    filled: float  # the share of entries that are positions


class _Option(NamedTuple):
    """One way to see a unit."""

    colours: Array  # [facelet]; 0 outside the unit
    kinds: Kinds
    seen: int  # a bit for each rule that changes the solved position in its eyes


class _Side(NamedTuple):
    options: tuple[_Option, ...] = ()
    kinds: Kinds = ()
    values: int = 1


class _Draft(NamedTuple):
    merit: float
    subgroup: Subgroup
    rows: _Side
    columns: _Side
    joint: Kinds
    seen: int


class ClassSelector:
    def __init__(self, group: Group) -> None:
        self._group, self._facelets = group, group.facelets
        self._joined = cache(self._join)
        self._units = cache(self._find_units)
        self._ways = 2 if group.can_be_inverted else 1

    def plans(self, size: int, budget: Budget) -> list[ClassPlan]:
        """For a table of up to so many bytes, best first."""
        drafts = list[_Draft]()
        for subgroup in self._subgroups:
            budget.check()
            drafts += self._drafts(subgroup, size)
        drafts.sort(key=lambda draft: -draft.merit)
        rated = (self._rated(draft) for draft in drafts[:_FINALISTS])
        return [plan for _, plan in sorted(rated, key=lambda each: -each[0]) if plan.size <= size]

    @cached_property
    def _subgroups(self) -> list[Subgroup]:
        whole, *rest = self._group.subgroups
        large = [each for each in rest if len(each.members) * _MOST_COSETS >= len(whole.members)]
        return [whole, *(each for each in large if len(self._unit_colours(each)) <= _MOST_UNITS)]

    @cached_property
    def _bits(self) -> int:
        *_, earlier, last = (len(layer) for layer in self._layers)
        return 2 if last >= _STEEP * earlier else 4

    # Units, and the ways to see each

    def _mixers(self, subgroup: Subgroup) -> list[list[int]]:
        """What the generators, and a twist, do to the goal's colours. The twist comes last."""
        colours = self._group.colours
        firsts = np.unique(colours, return_index=True)[1]
        turn = self._facelets.turned[1 % len(self._facelets.turned)]
        return [
            colours[each[firsts]].tolist()
            for each in (*self._group.symmetries[list(subgroup.generators)], turn)
        ]

    def _unit_colours(self, subgroup: Subgroup) -> list[list[int]]:
        mixers = self._mixers(subgroup)
        return components(range(len(mixers[0])), (pair for mixer in mixers for pair in enumerate(mixer)))

    def _find_units(self, subgroup: Subgroup) -> list[list[_Option]]:
        mixers, units = self._mixers(subgroup), []
        for unit in self._unit_colours(subgroup):
            first, untwisting = unit[0], (unit[0], mixers[-1][unit[0]])
            merges = [[(first, other), *more] for other in unit for more in ([], [untwisting])]
            merges.append([(first, other) for other in unit])
            units.append(
                [
                    self._option(unit, blocks)
                    for blocks in dict.fromkeys(_blocks(unit, each, mixers) for each in merges)
                ]
            )
        # The drafts depend on this order, so it must not be the puzzle file's. Small orbits come first.
        sizes = Counter(self._facelets.orbit_of.tolist())
        return sorted(units, key=lambda options: [(sizes[orbit], *rest) for orbit, *rest in options[0].kinds])

    def _option(self, unit: list[int], blocks: tuple[int, ...]) -> _Option:
        facelets, merged = self._facelets, np.zeros(len(self._group.colours), np.int64)
        merged[unit] = np.add(blocks, 1)
        colours = merged[self._group.colours]
        shown = map(frozenset, colours[facelets.turned[:, facelets.homes]].T.tolist())
        alike = Counter(
            each for each in zip(facelets.orbit_of.tolist(), shown, strict=True) if 0 not in each[1]
        )
        kinds = tuple(sorted((orbit, count, len(twists)) for (orbit, twists), count in alike.items()))
        return _Option(colours, kinds, rules_seen(self._facelets.moves, colours))

    # How many values a colouring has

    def _join(self, some: Kinds, others: Kinds) -> tuple[Kinds, int]:
        """With how many values they have together."""
        kinds = tuple(sorted(some + others))
        free, values, moduli = Counter(self._facelets.orbit_of.tolist()), 1, dict(self._kept_twists)
        for orbit, count, twists in kinds:
            values *= comb(free[orbit], count) * twists**count
            free[orbit], moduli[orbit] = free[orbit] - count, gcd(moduli[orbit], twists)
        return kinds, values // prod(modulus for orbit, modulus in moduli.items() if not free[orbit])

    @cached_property
    def _kept_twists(self) -> dict[int, int]:
        """For each orbit, the modulus to which every move keeps the sum of its twists."""
        facelets = self._facelets
        added = facelets.twist_of[facelets.moves[:, facelets.homes]]
        return {
            orbit: gcd(twists, *added[:, facelets.orbit_of == orbit].sum(axis=1).tolist())
            for orbit, twists in zip(facelets.orbit_of.tolist(), facelets.twists.tolist(), strict=True)
        }

    # Drafts

    def _drafts(self, subgroup: Subgroup, size: int) -> list[_Draft]:
        """Unit by unit. Of drafts with about the same shape, only the best goes on."""
        rules, order = len(self._facelets.moves), len(subgroup.members)
        views = min(MOST_VIEWS, len(self._group.symmetries) // order)
        most_entries = size * 8 / self._bits * order
        most_values = (size * _SCAFFOLD_SHARE + _LEAST_SCAFFOLD) / (
            4 * (rules + order) + 2 * len(self._facelets.homes) + 40
        )

        def fits(height: int, width: int) -> bool:
            return height * width <= most_entries and height + width <= most_values

        best = {(0, 0): _Draft(0, subgroup, _Side(), _Side(), (), 0)}
        for options in self._units(subgroup):
            for (_, _, rows, columns, joint, seen), option in product([*best.values()], options):
                (joint, values), seen = self._joined(joint, option.kinds), seen | option.seen
                if values > most_entries:
                    continue
                # A table fills later if some moves leave its goal as it is.
                merit = log(values * views**_WORTH_OF_VIEWS * rules / max(1, seen.bit_count()))
                taller = _Side((*rows.options, option), *self._joined(rows.kinds, option.kinds))
                wider = _Side((*columns.options, option), *self._joined(columns.kinds, option.kinds))
                for one, other in (taller, columns), (rows, wider):
                    shape = one.values.bit_length(), other.values.bit_length()
                    if fits(one.values, other.values) and (shape not in best or merit > best[shape].merit):
                        best[shape] = _Draft(merit, subgroup, one, other, joint, seen)
        return [draft for draft in best.values() if draft.columns.options]

    def _rated(self, draft: _Draft) -> tuple[float, ClassPlan]:
        """By the distance at which the table would be full, if it kept growing as it does near the goal."""
        group, blank = self._group, np.zeros(len(self._group.colours), np.int64)
        rows, columns = (
            sum((each.colours for each in side.options), blank) for side in (draft.rows, draft.columns)
        )
        joint, (_, joint_values) = rows + columns, self._joined(draft.joint, ())
        keys = [Colouring(self._facelets, joint).keys(group.symmetries[0], layer) for layer in self._layers]
        near = len(np.unique(np.concatenate(keys)))
        views = len(views_of(group, joint)) * self._ways
        growth = max(2, sum(map(len, keys)) / sum(map(len, keys[:-1])))
        depth = log(joint_values * views**_WORTH_OF_VIEWS / near, growth)

        # Burnside's lemma: the classes are as many as the rows that a symmetry keeps, on average.
        images = np.array(
            [
                Colouring(self._facelets, rows).keys(group.symmetries[each], self._random)
                for each in draft.subgroup.members
            ]
        )
        classes = draft.rows.values * float((images == images[0]).mean())
        size = classes * (draft.columns.values * self._bits / 8 * 1.045 + 32)
        filled = joint_values / (draft.rows.values * draft.columns.values)
        plan = ClassPlan(
            draft.subgroup, rows, columns, draft.rows.values, draft.columns.values, self._bits, size, filled
        )
        return depth + _TIE * log(draft.columns.values) - _TIE * 4 * log(size), plan

    @cached_property
    def _layers(self) -> list[Array]:
        """The positions at each distance from the goal, up to a few thousand."""
        undoing, layers = (
            self._facelets.undoing.astype(np.uint8),
            [self._facelets.homes.astype(np.uint8)[None]],
        )
        seen = {layers[0].tobytes()}
        while len(layers) < 2 or 0 < len(layers[-1]) * len(undoing) < _NEAR:
            reached = undoing[:, layers[-1]].reshape(-1, layers[0].shape[1])
            fresh = [key for key in dict.fromkeys(map(bytes, reached)) if key not in seen]
            seen.update(fresh)
            layers.append(np.frombuffer(b"".join(fresh), np.uint8).reshape(-1, layers[0].shape[1]))
        return layers

    @cached_property
    def _random(self) -> Array:
        moves, chance = self._facelets.moves, np.random.default_rng(0)
        positions = np.tile(self._facelets.homes, (_RANDOM, 1))
        for rules in chance.integers(len(moves), size=(10 * positions.shape[1], _RANDOM, 1)):
            positions = moves[rules, positions]
        return positions


def rules_seen(moves: Array, colours: Array) -> int:
    return sum(1 << int(rule) for rule in np.flatnonzero((colours[moves] != colours).any(axis=1)))


def views_of(group: Group, colours: Array) -> list[int]:
    """Symmetries through which a colouring tells other facelets apart."""
    images = colours[group.symmetries]
    firsts = (images[:, :, None] == images[:, None, :]).argmax(axis=2)
    return sorted(np.unique(firsts, axis=0, return_index=True)[1].tolist())[:MOST_VIEWS]


def _blocks(unit: list[int], merges: list[tuple[int, int]], mixers: list[list[int]]) -> tuple[int, ...]:
    """For each colour, the least in its block: the finest blocks that the mixers keep, given these merges."""
    block, waiting = {colour: [colour] for colour in unit}, list(merges)
    for a, b in waiting:
        if block[a] is not block[b]:
            joined = sorted(block[a] + block[b])
            block.update(dict.fromkeys(joined, joined))
            waiting += [(mixer[a], mixer[b]) for mixer in mixers]
    return tuple(block[colour][0] for colour in unit)
