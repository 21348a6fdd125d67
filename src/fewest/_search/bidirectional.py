"""Meet in the middle (Pohl, 1971): breadth first from the start and from the goals, growing the smaller side.

Sides grow by whole layers, so they first meet at the least distance, and in their newest layers. Where the
goals cannot be listed or the moves reversed, the forward side goes alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import compress, islice
from typing import Any

from .._runtime.run import Run
from .._spaces.layers.layers import KeptLayers
from .._spaces.space import Batch, DistinctStates, Mask, Numbers, Space
from .options import Options
from .outcome import Exhaustive, Handover, Outcome, beyond, unreachable
from .paths import Paths, Solutions


class Bidirectional(Exhaustive):
    def __init__(
        self,
        starts: Sequence[Any],
        forward: KeptLayers,
        backward: KeptLayers | None,
        options: Options,
        run: Run,
    ) -> None:
        self.forward, self.backward, self._space = forward, backward, forward.space
        self._starts, self._options, self._run = starts, options, run
        self._limit, self._takes_any = options.whole_limit, options.takes_any
        self._has_begun, self._wants_ties = False, options.wants_ties
        self.method = "breadth_first" if backward is None else "bidirectional"

    @classmethod
    def in_memory(
        cls,
        space: Space,
        starts: Sequence[Any],
        most_goals: int,
        options: Options,
        earlier: Exhaustive | None,
        run: Run,
    ) -> Bidirectional:
        """Goes on from where an `earlier` search, in another space over the same states, left off."""
        assert earlier is None or isinstance(earlier, Bidirectional)
        if earlier is None:
            forward = space.layers(space.pack(starts), run)
        else:
            forward = space.layers_continuing(earlier.forward, run)
        backward = None
        if earlier is not None and earlier.backward is not None:
            backward = space.layers_continuing(earlier.backward, run)
        elif (goals := space.backward_seeds(starts[0], most_goals)) is not None:
            backward = space.layers(goals, run, backward=True)
        return cls(starts, forward, backward, options, run)

    @property
    def using(self) -> tuple[str, ...]:
        return self.forward.using

    @property
    def next_size(self) -> float:
        return self._next_side.next_total

    @property
    def next_expansions(self) -> int:
        return self._next_side.sizes[-1] if self._has_begun else 0

    def step(self) -> Outcome | Handover | None:
        """Add a layer or more, and look for a meeting. The first step only looks."""
        if self._has_begun:
            side = self._next_side
            most = None if self._limit is None else self._limit - self._length
            other = self.backward if side is self.forward else self.forward
            side.grow_far(most, other, stops_at_goal=other is None)
            if side.met_costs:
                return Handover.MET_COSTS
        self._has_begun = True
        return self._look()

    def _look(self) -> Outcome | None:
        met = self._gathered(self._meeting())
        return self._solutions(met) if len(met.states) else self._no_meeting()

    @property
    def _length(self) -> int:
        return self.forward.depth + (self.backward.depth if self.backward else 0)

    def _no_meeting(self) -> Outcome | None:
        length = self._length
        self.proved = length + 1
        self._run.progress.prove(self.proved)
        if self._next_side.is_complete:
            return unreachable()
        return beyond(self._options) if length == self._limit else None

    @property
    def _next_side(self) -> KeptLayers:
        if self.backward is not None and self.backward.sizes[-1] < self.forward.sizes[-1]:
            return self.backward
        return self.forward

    def _meeting(self) -> Iterator[Batch]:
        where = self._space.where
        if self.backward is None:
            return (
                where(piece, self._space.is_goal(piece)) for piece in self.forward.pieces(self.forward.depth)
            )
        small, large = sorted([self.forward, self.backward], key=lambda side: side.sizes[-1])
        return (where(piece, large.holds(piece, large.depth)) for piece in small.pieces(small.depth))

    def _solutions(self, met: DistinctStates) -> Solutions:
        length, backward, behind = self._length, self.backward, self._length - self.forward.depth
        corridor = [met]  # the forward side's states on shortest paths, from the meeting back to the start

        def finishes(states: Batch, left: Numbers) -> Mask:
            rest = int(left[0]) if len(left) else 0  # every move costs 1, so all have the same left
            if rest < behind and backward is not None:
                return backward.holds(states, rest)
            return corridor[rest - behind].holds(states)

        starts = list(dict.fromkeys(self._starts))
        first = None
        if len(starts) == 1 and not self._wants_ties:
            first = self.forward.long_path(self._space.pack(starts), met.states, backward)
        # A lone start is known to lie on the corridor.
        for depth in reversed(range(len(starts) == 1, self.forward.depth)) if first is None else ():
            corridor.append(self._gathered(self._leading_to(corridor[-1], depth)))
        if len(starts) > 1:
            starts = list(compress(starts, corridor[-1].holds(self._space.pack(starts))))
        return Solutions(Paths(self._space, finishes, self._run.budget), starts, length, first)

    def _leading_to(self, targets: DistinctStates, depth: int) -> Iterator[Batch]:
        """The states of a forward layer that have a move to one of the targets."""
        if self.backward is not None or self._space.goes_backward_at_once:
            before = self._space.distinct(self._space.joined(self._space.predecessors(targets.states))).states
            yield self._space.where(before, self.forward.holds(before, depth))
        else:
            pieces = self.forward.pieces(depth)
            while some := list(islice(pieces, self._run.threads.count)):
                yield from self._run.threads.share(partial(self._leading_among, targets), some)

    def _leading_among(self, targets: DistinctStates, states: Batch) -> Batch:
        return self._space.leading_to(states, targets, self._run.budget)

    def _gathered(self, batches: Iterable[Batch]) -> DistinctStates:
        """Where any solution will do, the first state is enough."""
        gathered = []
        for batch in batches:
            self._run.budget.check()
            if self._takes_any and len(batch):
                return self._space.distinct(batch[:1])
            gathered.append(batch)
        return self._space.distinct(self._space.joined(gathered))


class FromTheGoal(Bidirectional):
    """Only the backward side grows, as when a table is built, wherever there is one."""

    @property
    def _next_side(self) -> KeptLayers:
        return self.backward or self.forward
