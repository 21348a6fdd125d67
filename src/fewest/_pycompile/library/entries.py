"""What kernels call. Each entry reads one packed state, and gives states, numbers, or both."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, ClassVar

from ..._model.question import Step
from .core import (
    as_pythons,
    clear_state,
    get_bits,
    give,
    is_a,
    is_float,
    is_int_for,
    is_number,
    load_state,
    put_bits,
    results,
    stands_in_for,
)


@dataclass(frozen=True, eq=False)
class Move:
    stands_for: ClassVar[type] = Step
    state: Any
    cost: Any


@stands_in_for(Step)
def step(state: Any, name: Any = None, cost: Any = 1) -> Move:
    assert not is_number(name) and cost >= 0
    return Move(state, as_pythons(cost))


class _Bits:
    """The compiled twin of `layouts.Bits`."""

    def __init__(self) -> None:
        self.get, self.put, self.is_int_for, self.is_a = get_bits, put_bits, is_int_for, is_a


_BITS = _Bits()


def moves(
    function: Any, layout: Any, avoids: Any, gives_pairs: bool, counts_moves: bool, allows_costs: bool
) -> None:
    for move in results(function, _state(layout)):
        if isinstance(move, Move):
            after, cost = move.state, move.cost
        elif gives_pairs:
            after, cost = move
        else:
            after, cost = move, 1
        assert is_number(cost) and cost >= 0
        if (not is_float(cost) or cost < math.inf) and (avoids is None or not avoids(after)):
            assert counts_moves or allows_costs or cost == 1
            _give_state(layout, after, cost if allows_costs and not counts_moves else 1)


def key(function: Any, layout: Any, key_layout: Any) -> None:
    _give_state(key_layout, function(_state(layout)), 0)


def goal(function: Any, layout: Any) -> None:
    give(0, 1 if function(_state(layout)) else 0)


def bound(function: Any, layout: Any) -> None:
    value = function(_state(layout))
    give(0, value if value > 0 else 0)


def _state(layout: Any) -> Any:
    load_state(layout.words)
    return layout.shape.read(_BITS, 0)


def _give_state(layout: Any, state: Any, number: Any) -> None:
    clear_state(layout.words)
    layout.shape.write(_BITS, 0, state)
    give(layout.words, number)
