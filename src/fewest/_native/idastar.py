"""One iteration of IDA* (Korf, 1985): depth first, in move order, within a bound on the total cost.

It goes down a batch of nodes at a time, so that their waits for memory overlap. Each level holds the
children of a run of the nodes above it, in move order:

    level 0   | root |
    level 1   | a | b | c | d |          a and b are taken
    level 2   | a1 | a2 | b1 |           c and d wait until this level is used up

How a level grows is up to the caller: see `rule_search.py` and `group_search.py`.

Threads draw tickets, each a path from the root, and search below them. The lowest ticket that finds a goal
wins, so the answer does not depend on the threads.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np

from .arrays import I64, U32, Array, U32x2
from .jit import fetch_add, fetch_min, i64, inline, load_shared, u64

NEVER = 1 << 61
BATCH = 128  # a level stops growing once it has tried so many moves
END = FORBIDDEN = (1 << 32) - 1  # of a path; of a history
NEXT_TICKET, WINNING_TICKET, OUT_OF_LEVELS, SHARED_CELLS = 0, 8, 9, 16  # the first two a cache line apart
STOP = -2  # a winning ticket that no thread can beat

# `left` is what the bound leaves for the rest of the way.
NODE = np.dtype([("left", "i8"), ("parent", "u4"), ("rule", "u4"), ("history", "u4"), ("is_goal", "u4")])
LEVEL = np.dtype([("taken", "i8"), ("count", "i8"), ("expanded", "i8")])


class Histories(NamedTuple):
    """An automaton that reads a path, and forbids a move if an earlier path does the same."""

    opening: U32  # [first rule] -> history
    choice_of: U32  # [rule]
    following: U32x2  # [history, choice] -> history, or FORBIDDEN


class Trail(NamedTuple):
    """One thread's way down. The caller fills in the root, which is no goal."""

    nodes: Annotated[Array, NODE, 2]  # [depth, slot]
    levels: Annotated[Array, LEVEL, 1]  # [depth]
    found: U32x2  # [n, depth] -> rule, up to an END


class Tickets(NamedTuple):
    paths: U32x2  # [ticket, depth] -> rule, up to an END
    cut: int  # unless NEVER, nothing wins: the paths to this depth, and to goals above it, are only listed
    shared: I64


@inline
def history_after(histories: Histories, depth: int, history: int, rule: int) -> int:
    if depth == 0:
        return histories.opening[rule]
    return histories.following[history, histories.choice_of[rule]]


@inline
def _write_path(trail: Trail, depth: int, path: U32) -> None:
    slot, path[depth] = trail.levels[depth].taken, END
    for above in range(depth, 0, -1):
        path[above - 1], slot = trail.nodes[above, slot].rule, i64(trail.nodes[above, slot].parent)


@inline
def _keep_only(trail: Trail, depth: int, rule: int) -> None:
    level = trail.levels[depth]
    while level.taken < level.count and trail.nodes[depth, level.taken].rule != rule:
        level.taken += 1
    level.count = min(level.count, level.taken + 1)


@inline
def _below(
    grow: Callable[..., int], problem: Any, stack: Any, tickets: Tickets, ticket: int
) -> tuple[int, int]:
    """Returns how many paths it found, and the least amount by which the bound was passed."""
    trail, path = stack.trail, tickets.paths[ticket]
    depth, given, found, overshoot = i64(0), 0, 0, NEVER
    while path[given] != END:
        given += 1
    trail.levels[0].taken, trail.levels[0].count = 0, 1
    while depth >= 0 and load_shared(tickets.shared, WINNING_TICKET) >= ticket:
        level = trail.levels[u64(depth)]
        if level.taken == level.count:
            depth -= 1
        elif depth == tickets.cut or trail.nodes[depth, level.taken].is_goal:
            _write_path(trail, depth, trail.found[found])
            found, level.taken = found + 1, level.taken + 1
            if found == len(trail.found):
                break
        elif depth + 1 == len(trail.levels):
            fetch_add(tickets.shared, OUT_OF_LEVELS, 1)
            fetch_min(tickets.shared, WINNING_TICKET, STOP)
        else:
            # A batch ends before a goal, so that whatever comes earlier in move order is searched first.
            before, is_free = level.taken, depth >= given and tickets.cut == NEVER
            overshoot = min(overshoot, grow(problem, stack, depth, is_free))
            level.expanded += (level.taken - before) * (depth >= given)
            depth += 1
            trail.levels[depth].taken = 0
            if depth <= given:
                _keep_only(trail, depth, path[depth - 1])
    return found, overshoot


@inline
def descend(grow: Callable[..., int], problem: Any, stack: Any, tickets: Tickets) -> tuple[int, int, int]:
    """Search below one ticket after another, until one leads to any path for `trail.found`.

    `grow(problem, stack, depth, is_free)` takes nodes from a level, fills the next, and returns the least
    amount by which a child passed the bound. Unless it is free, it makes the moves that a ticket could name.

    Returns that ticket (or NEVER), the number of paths, and the least such amount.
    """
    overshoot = NEVER
    while True:
        ticket = fetch_add(tickets.shared, NEXT_TICKET, 1)
        if ticket >= min(len(tickets.paths), load_shared(tickets.shared, WINNING_TICKET)):
            return NEVER, 0, overshoot
        found, excess = _below(grow, problem, stack, tickets, ticket)
        overshoot = min(overshoot, excess)
        if found:
            fetch_min(tickets.shared, WINNING_TICKET, ticket)
            return ticket, found, overshoot
