"""The forms in which kernels read heuristics. No kernel knows which kind of heuristic filled them.

    sums          a share for each symbol on each site, added up and divided
    look-ups      tables of distances, entered at a (row, column) that small tables carry through the moves
    keyed         tables of costs that add up, each entered at a sum of shares
    adjacencies   pairs of neighbours, counted for each move before it is made (`gaps.py`)
    journeys      distances between single pieces' places, from which sums are made for any goal
    projections   two tables of the distance between any two states, seen with sites merged

The first four are for one goal, and the others for questions that each bring their own.
"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple

import numpy as np

from .arrays import I32, I64, U8, U16, U64, Array, I32x3, States, U16x2, U32x2, Words
from .few_pieces import NO_WAY as UNREACHED
from .gaps import Adjacencies
from .jit import inline, kernel, short_loop, u64
from .moves import PROBE, Probes, Tallies, entry, tally

DEAD_END = 1 << 54  # the estimate of a state that has no way to a goal
STRANDED = 1 << 46  # the share that makes a state a dead end; real shares sum to less
MOST_ATOMS = 1024  # between pairs
FAR = 2 * MOST_ATOMS  # a journey that cannot be made
VIEW_BITS = 20  # of a projection's key
NO_WAY = 255  # in a projection

PLACE = np.dtype([("row", "u4"), ("column", "u2"), ("distance", "u2")])
STEP = np.dtype([("row", "u4"), ("shuffle", "u4")])
ENDS = np.dtype([("before", "u2"), ("after", "u2")])
TABLE = np.dtype(
    [(name, "u8") for name in ("first_step", "first_shuffle", "first_distance", "width", "shuffle_count")]
)


class Sums(NamedTuple):
    shares: Tallies
    divisors: I64  # [sum]


class Lookups(NamedTuple):
    """The look-ups of a group add up, and a move changes only one of them: that of the piece that pays."""

    first_lookup: U64  # [group], and one past the end
    payers: Annotated[Array, PROBE, 2]  # [group, rule]
    moved: U16  # [entry of a payer] -> lookup
    tables: Annotated[Array, TABLE, 1]  # [lookup]: where its table lies in the arrays below
    rule_as: U32x2  # [lookup, rule]: the rule as the look-up's symmetry sees it
    steps: Annotated[Array, STEP, 1]  # [row * rules + rule]
    shuffles: U16  # [column * shuffle count + shuffle] -> column
    distances: U8  # [row * width + column]
    cost_of: I64  # [distance]


class Keyed(NamedTuple):
    keys: Tallies  # [table] -> a state's index in it
    first: I64  # [table]
    costs: U16  # each is `worth` over `parts` of a cost of 1
    worth: int
    parts: int


class Terms(NamedTuple):
    """The estimate is the greatest of these, and of the groups of look-ups."""

    sums: Sums
    lookups: Lookups
    keyed: Keyed
    adjacencies: Adjacencies


class Strides(NamedTuple):
    """The counted pieces that the rules move. Entry 0 stands for no piece."""

    probes: Annotated[Array, PROBE, 2]  # [rule, one of those that move together]
    ends: Annotated[Array, ENDS, 1]  # [entry] -> the piece's atom before and after


class Journeys(NamedTuple):
    fields: Probes  # they give the atom on each site
    counted: I32  # [atom] -> 1 or 0
    distances: I32x3  # [0, a, b]: from b to a; [1, a, b]: from a to b


class Projections(NamedTuple):
    """A state has a key in each of two views. `pair_heuristics.py` draws how both are held in one sum."""

    weights: I64  # [atom]
    sums: Tallies  # the key, and then the number of each piece
    counts: I64  # [piece]: the tables hold only the states with so many
    places: U16x2  # [view, key]
    distances: Annotated[Array, np.uint8, 4]  # [0, view, a, b]: from b to a; [1, view, a, b]: from a to b


class PairTerms(NamedTuple):
    """The estimate is the greater of the two forms."""

    together: int  # the most counted pieces that one move takes along
    forward: Strides
    backward: Strides
    journeys: Journeys
    projections: Projections


@inline
def summed_estimate(sums: Sums, state: Words) -> int:
    bound = 0
    for which in range(len(sums.divisors)):
        short_loop()
        total, divisor = tally(sums.shares, which, state), sums.divisors[which]
        bound = max(bound, DEAD_END if total >= STRANDED else (total + divisor - 1) // divisor)
    return bound


@kernel
def summed_estimates(sums: Sums, states: States, out: I64) -> None:
    for index in range(len(states)):
        out[index] = summed_estimate(sums, states[index])


@inline
def keyed_estimate(keyed: Keyed, state: Words) -> int:
    total, is_dead = 0, False
    for table in range(len(keyed.first)):
        short_loop()
        cost = keyed.costs[u64(keyed.first[table] + tally(keyed.keys, table, state))]
        total, is_dead = total + cost, is_dead | (cost == UNREACHED)
    return DEAD_END if is_dead else (total * keyed.worth + keyed.parts - 1) // keyed.parts


@kernel
def keyed_estimates(keyed: Keyed, states: States, out: I64) -> None:
    for index in range(len(states)):
        out[index] = keyed_estimate(keyed, states[index])


@inline
def moved_lookup(lookups: Lookups, group: int, rule: int, state: Words) -> int:
    return u64(lookups.moved[entry(lookups.payers[group, rule], state, len(state))])


@inline
def step_index(lookups: Lookups, lookup: int, rule: int, before: Any) -> int:
    first = lookups.tables[lookup].first_step + before.row * u64(lookups.rule_as.shape[1])
    return first + lookups.rule_as[lookup, rule]


@inline
def take_step(lookups: Lookups, lookup: int, index: int, before: Any, after: Any) -> int:
    """Carry a place through a move, and return its index in the distances."""
    table, step = lookups.tables[lookup], lookups.steps[index]
    column = lookups.shuffles[table.first_shuffle + before.column * table.shuffle_count + step.shuffle]
    after.row, after.column = step.row, column
    return table.first_distance + step.row * table.width + column
