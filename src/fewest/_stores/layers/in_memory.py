"""The layers in memory that suit a space. NumPy is imported only for a packed one."""

from __future__ import annotations

from functools import partial
from typing import Any

from ..._runtime.run import Run
from ..._successors.plain import PlainSpace
from ..._successors.space import Batch, Space
from .layers import KeptLayers, MemoryLayers
from .plain import KeyedLayers, PlainLayers


def new_layers(space: Space, seeds: Batch, run: Run, *, backward: bool = False) -> MemoryLayers:
    if isinstance(space, PlainSpace):
        keeps_ways_back = backward and space.may_hide_costs
        kind = KeyedLayers if keeps_ways_back or space.key is not None else PlainLayers
        return kind(space, partial(space.neighbors, backward=backward), seeds, backward, run)
    from ..._successors.packed import PackedSpace, WideningSpace
    from ..._successors.rules import RuleSpace
    from .hashed import HashedLayers
    from .narrow import NarrowLayers
    from .turns import TurnLayers

    assert isinstance(space, PackedSpace)
    if isinstance(space, WideningSpace):
        return TurnLayers(space, seeds, run)
    store = NarrowLayers if isinstance(space, RuleSpace) and space.symmetries is None else HashedLayers
    return store(space, space.predecessors if backward else space.successors, seeds, backward, run)


def continued_in(space: Space, earlier: KeptLayers, run: Run) -> MemoryLayers:
    """Take over a search that began in another space over the same states, with all that it found."""
    states = earlier.space.joined(
        piece for depth in range(earlier.depth + 1) for piece in earlier.pieces(depth)
    )
    sizes = [sum(map(len, earlier.pieces(depth))) for depth in range(earlier.depth + 1)]
    if type(earlier.space) is not type(space):
        states = space.pack(earlier.space.unpack(states))
    layers = new_layers(space, states[: sizes[0]], run, backward=earlier.is_backward)
    layers.adopt_all(states[sizes[0] :], sizes[1:])
    return layers


def layers_back_within(reachable: MemoryLayers, seeds: Batch, run: Run) -> MemoryLayers:
    """Back from the seeds, never leaving `reachable`. This works for moves that have no reverse too."""
    space = reachable.space
    if not isinstance(space, PlainSpace):
        from .recorded_moves import packed_layers_back_within

        return packed_layers_back_within(reachable, seeds, run)
    states = reachable.states()
    arrivals: dict[Any, list[Any]] = {key: [] for key in space.keys_of(states)}
    for state in states:
        run.budget.check()
        for key in space.keys_of([step.state for step in space.steps_from(state)]):
            arrivals[key].append(state)

    def sources(state: Any) -> list[Any]:
        return arrivals[state if space.key is None else space.key(state)]

    return KeyedLayers(space, lambda: sources, seeds, True, run)
