"""The one interface for lower bounds.

A new kind is one subclass in a file of its own, named once in `bound_kinds`. A* needs only its `estimates`.
IDA* and batches of pairs run inside kernels, so they read it in one of the forms of `_kernels/bounds.py`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from .._analysis.analysis import Analysis
from .._compile.cells import Cells
from .._compile.machine import Weight, compile_tallies
from .._compile.program import Program, program_of
from .._kernels import bounds as kernels
from .._kernels.arrays import Array
from .._kernels.gaps import Adjacencies
from .._model.goal import Goal
from .._model.guards import State
from .._runtime.run import Run
from .pair_terms import PairForm
from .ways import Ways


class Aim(NamedTuple):
    """A bound holds for this goal, and for every state with the same conserved pieces as the start."""

    analysis: Analysis  # of the rules, or of a game's relaxation
    goal: Goal
    start: State
    most_groups: int | None = None  # of look-ups, for a search that cannot afford many
    edges: Sequence[tuple[int, int]] = ()  # of the board
    cells: Cells | None = None  # for a search on cells; any other has a field for each site
    ways: Ways | None = None

    @property
    def program(self) -> Program:
        return program_of(self.analysis)

    def packed_start(self) -> Array:
        return (self.cells or self.program).packing.pack([self.start])

    def suits(self, analysis: Analysis, goal: Goal, start: State) -> bool:
        census = analysis.structure.conserved_census
        return analysis is self.analysis and goal == self.goal and census(start) == census(self.start)


class Shares(NamedTuple):
    """The bound is the sum of each site's share, over the divisor. STRANDED is the share of a dead end."""

    of: Weight
    divisor: int


class Bound:
    name: ClassVar[str]  # in the statistics
    has_tables: ClassVar[bool] = False  # then even its offers take time to plan
    reads_cells: ClassVar[bool] = False  # it is for a search on cells, and only for that
    only_prunes: ClassVar[bool] = False  # it says 0 or DEAD_END
    stands_alone: ClassVar[bool] = False  # it has a search of its own, which reads no other bound
    effort: float = 1  # how long a search must last to pay for an entry, against one of a bitmap
    entries = 0  # how much there is to build
    shares: Sequence[Shares] = ()
    lookups: kernels.Lookups | None = None
    keyed: kernels.Keyed | None = None
    adjacencies: Adjacencies | None = None

    def __init__(self, aim: Aim) -> None:
        self.aim = aim

    @classmethod
    def offers(cls, aim: Aim, sizes: Sequence[int]) -> list[Self]:
        """The bounds of this kind that suit the rules, not yet built, weakest first.

        A kind that builds tables offers a bound for each size of table.
        """
        return [cls(aim)]

    @classmethod
    def between_pairs(cls, program: Program, like: State) -> PairForm | None:
        """Its form, if any, for questions that bring their own goals. Most have the pieces of `like`."""
        return None

    @property
    def is_cached(self) -> bool:
        return False

    def build(self, run: Run) -> bool:
        """False if the bound turns out to be of no use for these rules."""
        return True

    def release(self) -> None:
        """Give up the tables until it is built again. Only a bound that stands alone is asked to."""

    def estimates(self, states: Array) -> Array:
        """For each packed state, no more than its cost to the goal. DEAD_END only if it has no way there.

        A kind that is a sum only sets its `shares`.
        """
        bounds = np.empty(len(states), np.int64)
        kernels.summed_bounds(self._sums, states, bounds)
        return bounds

    def covers(self, state: State) -> bool:
        """Whether the bound knows anything of this state. Where it does not, its estimate is 0."""
        return True

    def outdoes(self, other: Bound) -> bool:
        """Whether the other is so seldom greater that it is not worth its time."""
        return False

    def places(self, states: Array) -> Array:
        """[state, lookup]: where each state enters the look-ups, for a kind that has them."""
        raise NotImplementedError

    @cached_property
    def _sums(self) -> kernels.Sums:
        return compile_sums(self.shares, self.aim.program)


def compile_sums(shares: Sequence[Shares], program: Program) -> kernels.Sums:
    tallies = compile_tallies([each.of for each in shares], program.packing)
    return kernels.Sums(tallies, np.array([each.divisor for each in shares], np.int64))


def group_totals(lookups: kernels.Lookups, places: Array) -> Array:
    """[state, group]"""
    firsts = lookups.first_lookup[:-1].astype(np.int64)
    return np.add.reduceat(lookups.cost_of[places["distance"]], firsts, axis=1)
