"""What an open game's moves may do to single pieces, for the heuristic of `_native/level_distances.py`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import numpy as np

from .._model.levels import AllOf, OpenGame
from .._model.places import OUTSIDE
from .._model.stencil import Stencil, Take
from .._native.arrays import Array
from .._native.level_distances import JOURNEY, Journeys
from .open_game import Codes

_MOST_JOURNEYS = 20_000  # more would take longer for each level than they save


def compile_journeys(game: OpenGame, codes: Codes) -> Journeys:
    """A piece is counted if the goals keep it from some site, and only moves without a run can touch it."""
    is_astray = np.ones((game.sites, codes.outside + 1), bool)
    for goal in game.goals:
        is_astray &= ~_at_goal(goal, game, codes)
    of_moves = {action.placed.stencil for action in game.actions if action.placed}
    steady = {stencil for stencil in of_moves if stencil.runs is None}
    repeated = [*game.after, *(action.everywhere for action in game.actions)]
    others = (of_moves - steady) | {placed.stencil for consequence in repeated for placed in consequence}
    touched = {code for stencil in others for code in _touched(stencil, codes)}
    is_astray[:, np.isin(codes.of_symbol, [0, len(codes.pieces) - 1, *touched])] = False
    counted = frozenset(np.compress(is_astray.any(axis=0), codes.of_symbol).tolist())

    of_stencil = cache(lambda stencil: list(_journeys(stencil, counted, codes)))
    each = [
        (number, placed.sites[term], code, game.sites if end is None else placed.sites[end], end_code, 0)
        for number, (_, _, _, placed, *_) in enumerate(game.actions)
        if placed and placed.stencil in steady
        for term, code, end, end_code in of_stencil(placed.stencil)
        if OUTSIDE not in (placed.sites[term], placed.sites[term if end is None else end])
    ]
    if len(each) > _MOST_JOURNEYS:
        each, counted, is_astray = [], frozenset(), np.zeros_like(is_astray)
    together = max((len({term for term, *_ in of_stencil(stencil)}) for stencil in steady), default=1)
    is_counted = np.isin(range(len(codes.pieces)), list(counted))
    return Journeys(
        np.array(each, JOURNEY), is_astray.view(np.uint8), is_counted.view(np.uint8), max(1, together)
    )


def _at_goal(goal: AllOf, game: OpenGame, codes: Codes) -> Array:
    """[site, symbol]: false where the goal surely does not have it."""
    allowed, taken_by = np.ones((game.sites, codes.outside + 1), bool), cache(codes.taken_by)
    for patterns, least, most in goal:
        for stencil, sites, _ in patterns:
            for site, test in zip(sites, stencil.tests, strict=True):
                if not test.takes_outside and site != OUTSIDE and least == len(patterns):
                    allowed[site] &= taken_by(test)
                elif site != OUTSIDE and not most and len(sites) == 1:
                    allowed[site] &= np.logical_not(taken_by(test))
    return allowed


def _touched(stencil: Stencil, codes: Codes) -> Iterator[int]:
    """The codes of the pieces that it may take off a site. Past a run, any term may face any effect."""
    for test, effect in zip(stencil.tests, stencil.effects, strict=True):
        if effect is not None or stencil.runs is not None:
            yield from codes.of_test(test)


def _journeys(
    stencil: Stencil, counted: frozenset[int], codes: Codes
) -> Iterator[tuple[int, int, int | None, int]]:
    """The term and the code of each piece that it may take off a site; and where it ends, as what."""
    carried_to = {
        effect.source: (term, effect)
        for term, effect in enumerate(stencil.effects)
        if isinstance(effect, Take)
    }
    for code in sorted(counted):
        piece = codes.pieces[code]
        leaving = [
            term
            for term, effect in enumerate(stencil.effects)
            if effect is not None and piece in stencil.tests[term].anywhere
        ]
        ends = [term for term, effect in enumerate(stencil.effects) if effect == piece]
        spare_ends = iter([end for end in ends if end not in leaving or end in carried_to])
        for term in leaving:
            if term in carried_to:
                end_term, take = carried_to[term]
                yield term, code, end_term, codes.made_by(take)[piece]
            else:
                end = term if term in ends else next(spare_ends, None)
                yield term, code, end, 0 if end is None else code
