"""The best bound so far of each kind, taken together. The greatest of lower bounds is a lower bound."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from .._kernels import bounds as kernels
from .._kernels.arrays import Array
from .._kernels.gaps import TERM, Adjacencies
from .._kernels.moves import PROBE, Tallies
from .._model.guards import State
from .._runtime.budget import OutOfMemoryError
from .._runtime.run import Run
from .bound import Aim, Bound, compile_sums

_NO_LOOKUPS = kernels.Lookups(
    first_lookup=np.zeros(1, np.uint64),
    payers=np.zeros((0, 0), PROBE),
    moved=np.zeros(0, np.uint16),
    tables=np.zeros(0, kernels.TABLE),
    rule_as=np.zeros((0, 0), np.uint32),
    steps=np.zeros(0, kernels.STEP),
    shuffles=np.zeros(0, np.uint16),
    distances=np.zeros(0, np.uint8),
    cost_of=np.zeros(0, np.int64),
)
_NO_KEYED = kernels.Keyed(
    Tallies(np.zeros(0, PROBE), np.zeros((0, 0), np.int64)),
    np.zeros(0, np.int64),
    np.zeros(0, np.uint16),
    1,
    1,
)
_NO_ADJACENCIES = Adjacencies(
    fields=np.zeros(0, PROBE),
    symbols=np.zeros(0, np.uint32),
    width=0,
    terms=np.zeros(0, TERM),
    first_term=np.zeros(1, np.uint32),
    values=np.zeros(0, np.int8),
    cost_of=np.zeros(0, np.int64),
)


class Greatest:
    """Some bounds that are built, as one."""

    def __init__(self, aim: Aim, bounds: Sequence[Bound]) -> None:
        self._aim, self.bounds = aim, bounds
        self.names = tuple(bound.name for bound in bounds)
        # The kernels carry one set of look-ups through the moves.
        self._looked_up = next((bound for bound in reversed(bounds) if bound.lookups is not None), None)
        self._last_places: dict[bytes, Array] = {}
        self._last_estimate: dict[State, int] = {}

    def estimates(self, states: Array) -> Array:
        """Dead ends are ruled out first, and spared the rest."""
        greatest = None
        for bound in sorted(self.bounds, key=lambda bound: not bound.only_prunes):
            if greatest is None:
                greatest = bound.estimates(states)
            elif len(alive := (greatest < kernels.DEAD_END).nonzero()[0]) == len(states):
                np.maximum(greatest, bound.estimates(states), out=greatest)
            else:
                greatest[alive] = np.maximum(greatest[alive], bound.estimates(states.take(alive, 0)))
        return np.zeros(len(states), np.int64) if greatest is None else greatest

    def estimate(self, state: State) -> int:
        if state not in self._last_estimate:
            packed = self._aim._replace(start=state).packed_start()
            self._last_estimate = {state: int(self.estimates(packed)[0])}
        return self._last_estimate[state]

    def covers(self, state: State) -> bool:
        return all(bound.covers(state) for bound in self.bounds)

    @cached_property
    def terms(self) -> kernels.Terms:
        sums = compile_sums([each for bound in self.bounds for each in bound.shares], self._aim.program)
        keyed = next((bound.keyed for bound in self.bounds if bound.keyed), _NO_KEYED)
        adjacencies = next((bound.adjacencies for bound in self.bounds if bound.adjacencies), _NO_ADJACENCIES)
        return kernels.Terms(
            sums, (self._looked_up and self._looked_up.lookups) or _NO_LOOKUPS, keyed, adjacencies
        )

    def places(self, state: Array) -> Array:
        """[1, lookup], for one packed state. Every iteration asks for the same, so the last is kept."""
        if self._looked_up is None:
            return np.zeros((1, 0), kernels.PLACE)
        if state.tobytes() not in self._last_places:
            self._last_places = {state.tobytes(): self._looked_up.places(state[None])}
        return self._last_places[state.tobytes()]


class BestBounds:
    def __init__(self, aim: Aim, run: Run) -> None:
        self.aim, self._run = aim, run
        self._offers: dict[type[Bound], list[Bound]] = {}  # those stronger than the one in use
        self.current = Greatest(aim, ())
        self.seconds_searched = 0.0  # since `current` last changed

    def improve(self, kind: type[Bound], sizes: Sequence[int], is_worth: Callable[[Bound], bool]) -> None:
        """Build the strongest bound of this kind that is worth it, if there is one."""
        if kind not in self._offers:
            suits_the_space = kind.reads_cells == (self.aim.cells is not None)
            self._offers[kind] = [*kind.offers(self.aim, sizes)] if suits_the_space else []
        if any(bound.stands_alone and type(bound) is not kind for bound in self.current.bounds):
            return
        offers = self._offers[kind]
        while (bound := next(filter(is_worth, reversed(offers)), None)) is not None:
            if self._builds(bound):
                del offers[: offers.index(bound) + 1]
                self._adopt(bound)
                return
            offers.remove(bound)

    def _builds(self, bound: Bound) -> bool:
        """A table that stands alone makes room for the next, and comes back if that fails."""
        replaced = [old for old in self.current.bounds if old.stands_alone]
        for old in replaced:
            old.release()
        with suppress(OutOfMemoryError):
            if bound.build(self._run):
                return True
        for old in replaced:
            old.build(self._run)
        return False

    def _adopt(self, bound: Bound) -> None:
        kept = [old for old in self.current.bounds if type(old) is not type(bound) and not bound.outdoes(old)]
        if kept and bound.stands_alone:
            self._offers[type(bound)].clear()  # these rules are better served by the other kinds
        else:
            self.current, self.seconds_searched = Greatest(self.aim, [*kept, bound]), 0.0
