"""An *axis* is a shift and the moves that are multiples of it, such as a dial's turns up and down.

A solution turns each axis by some *amount*, modulo its order, and does so in a cheapest way.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from math import gcd, lcm
from typing import NamedTuple

from ..._analysis.shifts import Shift
from ..._model.checkpoints import with_checks

MOST_ORDER = 100_000
Lengths = Counter[int]  # how many ways there are of each length


class Dial:
    """The least weight of each amount, by Dijkstra's search."""

    def __init__(self, order: int, turns: Sequence[tuple[int, int]]) -> None:
        """Each turn is an amount and a weight. One of them is by 1."""
        self.order, self._turns = order, turns
        self._settled: dict[int, int] = {}  # the lightest first
        waiting = [(0, 0)]
        while len(self._settled) < order:
            weight, amount = heapq.heappop(waiting)
            if amount not in self._settled:
                self._settled[amount] = weight
                for turn, price in turns:
                    heapq.heappush(waiting, (weight + price, (amount + turn) % order))
        self.weights = [self._settled[amount] for amount in range(order)]

    def after(self, amount: int, turn: int, weight: int) -> int | None:
        """What is left of the amount, if some cheapest way to it has this turn."""
        left = (amount - turn) % self.order
        return left if self.weights[left] + weight == self.weights[amount] else None

    @cached_property
    def ways(self) -> dict[int, Lengths]:
        ways = {amount: Lengths() if amount else Lengths([0]) for amount in self._settled}
        for amount in with_checks(self._settled):
            for left in (self.after(amount, *turn) for turn in self._turns):
                if left is not None:
                    ways[amount].update({length + 1: count for length, count in ways[left].items()})
        return ways


class Axes(NamedTuple):
    shifts: list[Shift]
    dials: list[Dial]
    turns: dict[Shift, tuple[int, int]]  # of each move: its axis, and the amount


def axes_of(weights: dict[Shift, int], moduli: dict[int, int]) -> Axes | None:
    """Only the sites in `moduli` are seen. None if some axis has too great an order."""
    seen = {move: tuple(each for each in move if each[0] in moduli) for move in weights}
    orders = {
        move: lcm(*(moduli[site] // gcd(amount, moduli[site]) for site, amount in shift))
        for move, shift in seen.items()
    }
    if max(orders.values()) > MOST_ORDER:
        return None
    sharing = Counter(tuple(dict(shift)) for shift in seen.values())
    axes, turns = list[Shift](), dict[Shift, tuple[int, int]]()
    multiples, moves_of = dict[Shift, tuple[int, int]](), list[list[Shift]]()
    for move in with_checks(sorted(filter(seen.get, weights), key=lambda move: -orders[move])):
        if (shift := seen[move]) not in multiples:
            for times in range(1, orders[move] if sharing[tuple(dict(shift))] > 1 else 2):
                multiple = tuple((site, times * amount % moduli[site]) for site, amount in shift)
                multiples.setdefault(multiple, (len(axes), times))
            axes.append(shift)
            moves_of.append([])
        turns[move] = multiples[shift]
        moves_of[turns[move][0]].append(move)
    dial = cache(Dial)
    dials = [dial(orders[own[0]], tuple((turns[move][1], weights[move]) for move in own)) for own in moves_of]
    return Axes(axes, dials, turns)
