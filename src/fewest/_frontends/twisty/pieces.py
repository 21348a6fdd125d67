"""Twisty puzzles as `.tws` and KPuzzle both see them: sets of pieces, and turns that move and twist them."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..._model.errors import InputError, quoted, unknown
from ..._model.limits import MAX_SITES, MAX_SYMBOLS, within_limit
from ..word_lines import checked_name


class PieceSet(NamedTuple):
    """Pieces that share slots. The slots of all sets are numbered together, from 0."""

    name: str
    slots: range
    twists: int


class TwistedPiece(NamedTuple):
    """What a slot holds. Its twist counts only modulo `period`, so a period of 1 ignores it."""

    number: int
    twist: int
    period: int


#: The pieces of the sets that a position mentions.
Arrangement = Mapping[PieceSet, Sequence[TwistedPiece]]


class Turn(NamedTuple):
    """Slot `i` gets the piece from `sources[i]`, twisted by `twists[i]` modulo `periods[i]`."""

    sources: tuple[int, ...]
    twists: tuple[int, ...]
    periods: tuple[int, ...]

    def then(self, other: Turn) -> Turn:
        sources = tuple(self.sources[source] for source in other.sources)
        twists = tuple((self.twists[s] + twist) % period for s, twist, period in zip(*other, strict=True))
        return Turn(sources, twists, self.periods)

    def inverse(self) -> Turn:
        sources = tuple(sorted(range(len(self.sources)), key=self.sources.__getitem__))
        return Turn(sources, tuple(-self.twists[s] % self.periods[s] for s in sources), self.periods)

    def power(self, amount: int) -> Turn:
        if amount < 0:
            return self.inverse().power(-amount)
        if amount <= 1:
            return self if amount else _still(self.periods)
        half = self.power(amount // 2)
        return half.then(half).then(self) if amount % 2 else half.then(half)

    def order(self) -> int:
        """How many times the turn must be made to change nothing."""
        order, unseen = 1, set(range(len(self.sources)))
        while unseen:
            cycle = [unseen.pop()]
            while (source := self.sources[cycle[-1]]) in unseen:
                unseen.remove(source)
                cycle.append(source)
            period, twist = self.periods[source], sum(self.twists[slot] for slot in cycle)
            order = math.lcm(order, len(cycle) * period // math.gcd(period, twist))
        return order


def _still(periods: tuple[int, ...]) -> Turn:
    return Turn(tuple(range(len(periods))), (0,) * len(periods), periods)


class SetLayout:
    """A puzzle's sets, in order."""

    def __init__(self) -> None:
        self.sets: dict[str, PieceSet] = {}
        self.periods: tuple[int, ...] = ()

    def add(self, name: str, size: int, twists: int) -> None:
        if checked_name(name) in self.sets:
            raise InputError(f"the set {quoted(name)} is defined twice")
        first = len(self.periods)
        within_limit(first + size, MAX_SITES, "sites")
        within_limit(len(self.sets) + twists, MAX_SYMBOLS, "symbols")
        self.sets[name] = PieceSet(name, range(first, first + size), twists)
        self.periods += (twists,) * size

    def named(self, name: str) -> PieceSet:
        if name not in self.sets:
            raise unknown("set", name, self.sets)
        return self.sets[name]

    def turn(self, parts: Mapping[PieceSet, tuple[Sequence[int], Sequence[int]]]) -> Turn:
        """The turn with these sources (from 0 in each set) and twists; it leaves the other sets alone."""
        sources, twists = list(range(len(self.periods))), [0] * len(self.periods)
        for each, (set_sources, set_twists) in parts.items():
            sources[each.slots.start : each.slots.stop] = (each.slots[source] for source in set_sources)
            twists[each.slots.start : each.slots.stop] = set_twists
        return Turn(tuple(sources), tuple(twists), self.periods)

    def completed(self, given: Arrangement, first: int) -> Arrangement:
        """A solved position, in which a set left out has distinct pieces numbered from `first`."""
        return {
            each: given.get(each) or [TwistedPiece(first + n, 0, each.twists) for n in range(len(each.slots))]
            for each in self.sets.values()
        }


def check_permutation(sources: Sequence[int]) -> None:
    """The sources are known to be in range."""
    if len(set(sources)) < len(sources):
        raise InputError("this is not a permutation: it names a slot twice")


def turned(position: Arrangement, turn: Turn) -> Arrangement:
    before = [piece for pieces in position.values() for piece in pieces]
    after = [
        before[source]._replace(twist=(before[source].twist + twist) % period)
        for source, twist, period in zip(*turn, strict=True)
    ]
    return {each: after[each.slots.start : each.slots.stop] for each in position}
