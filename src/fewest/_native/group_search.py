"""Growing a level of IDA* where the moves form a group, with a table of symmetry classes.

Where positions can be inverted, a solution may grow at its end as well as its front:

    | moves at the front ... |   the rest   | ... moves at the back |

A node is the position that the rest must solve. A view is *tight* if it needs every move that is left. Then
the rest cannot end in a move that the view does not see, as it would be solved a move earlier. Likewise a
tight view of the inverse rules out first moves. Each node grows the end that has fewer moves to try.
"""

from __future__ import annotations

from typing import Annotated, NamedTuple

import numpy as np

from .arrays import U8, U32, U64, Array, U8x2, U8x3
from .class_table import Table, bit_of, bound_at, column_key, top_code
from .coordinates import key_in, slot_for
from .idastar import BATCH, Histories, Tickets, Trail, descend, history_after
from .jit import count_bits, i64, inline, kernel, lowest_bit, prefetch, short_loop, u64

MOST_RULES = 64  # a set of rules is one word
AT_THE_BACK = MOST_RULES  # is added to such a move's rule
# The rules worth trying at each end, and what the back's last move alone allows.
ENDS = np.dtype([("front", "u8"), ("back", "u8"), ("before_back", "u8")])
_WAY_IN = [("next_view", "u4"), ("key", "u8"), ("row", "u8"), ("bit", "u8")]  # to an entry of the table
TRY = np.dtype([("parent", "u4"), ("rule", "u4"), ("history", "u4"), *_WAY_IN, ("ends", ENDS)])
SOURCE = np.dtype([("piece", "u1"), ("turns", "u1")])


class Problem(NamedTuple):
    moves: U8x2  # [rule, facelet] -> facelet
    sources: Annotated[Array, SOURCE, 2]  # [rule, piece]: where the move takes that piece's home
    turned: U8x2  # [turns, facelet] -> facelet
    colours: U8  # [facelet]
    solved: U8  # [piece] -> colour
    histories: Histories
    after: U64  # [history] -> the rules that may follow
    before: U64  # [rule] -> the rules that it may follow
    table: Table
    plain_views: int  # the rest are of the inverse
    seen: U64  # [view] -> the rules that it sees
    grows_back: int


class Stack(NamedTuple):
    trail: Trail
    positions: U8x3  # [depth, slot]
    ends: Annotated[Array, ENDS, 2]  # [depth, slot]
    tries: Annotated[Array, TRY, 1]
    tried: U8x2  # [try] -> position
    alive: U32  # the tries that have passed so far


@inline
def _try_front(problem: Problem, stack: Stack, depth: int, parent: int, rule: int, slot: int) -> None:
    this, before, after = stack.tries[slot], stack.positions[depth, parent], stack.tried[slot]
    for piece in range(len(before)):
        short_loop()
        after[piece] = problem.moves[rule, before[piece]]
    this.rule, this.next_view = rule, problem.plain_views % len(problem.seen)
    this.history = history_after(problem.histories, depth, stack.trail.nodes[depth, parent].history, rule)
    this.ends.before_back = stack.ends[depth, parent].before_back


@inline
def _try_back(problem: Problem, stack: Stack, depth: int, parent: int, rule: int, slot: int) -> None:
    this, before, after = stack.tries[slot], stack.positions[depth, parent], stack.tried[slot]
    for piece in range(len(before)):
        short_loop()
        source = problem.sources[rule, piece]
        after[piece] = problem.turned[source.turns, before[source.piece]]
    this.rule, this.next_view = rule + u64(AT_THE_BACK), 0
    this.history = stack.trail.nodes[depth, parent].history
    this.ends.before_back = problem.before[rule]


@inline
def _list_tries(problem: Problem, stack: Stack, depth: int, may_grow_back: bool) -> int:
    """Each begins with the views of its other end, which its move changes most."""
    level, count = stack.trail.levels[depth], u64(0)
    while count < BATCH and level.taken < level.count and not stack.trail.nodes[depth, level.taken].is_goal:
        parent = u64(level.taken)
        ends = stack.ends[depth, parent]
        is_back = may_grow_back and count_bits(ends.back) < count_bits(ends.front)
        rules = ends.back if is_back else ends.front
        while rules:
            if is_back:
                _try_back(problem, stack, depth, parent, lowest_bit(rules), count)
            else:
                _try_front(problem, stack, depth, parent, lowest_bit(rules), count)
            this = stack.tries[count]
            this.parent, stack.alive[count] = parent, count
            this.ends.front, this.ends.back = problem.after[this.history], this.ends.before_back
            rules, count = rules & rules - u64(1), count + u64(1)
        level.taken += 1
    return i64(count)


@inline
def _find_entries(table: Table, stack: Stack, alive: U32) -> None:
    """Each loop asks for the memory that the next will read."""
    for index in alive:
        stack.tries[index].key = key_in(table.rows, stack.tries[index].next_view, stack.tried[index])
    for index in alive:
        this = stack.tries[index]
        this.row = slot_for(table.rows, this.key)
        prefetch(table.classes, this.row)
    for index in alive:
        this = stack.tries[index]
        this.row = table.classes[this.row]
        this.key = column_key(table, this.next_view, this.row, stack.tried[index])
    for index in alive:
        this = stack.tries[index]
        this.bit = bit_of(table, this.row, this.key)
        prefetch(table.codes.words, this.bit >> u64(6))


@inline
def _look_up(problem: Problem, stack: Stack, left: int, count: int) -> int:
    """Keep the tries that their next views let through."""
    _find_entries(problem.table, stack, stack.alive[:count])
    kept = 0
    for index in stack.alive[:count]:
        this = stack.tries[index]
        bound = bound_at(problem.table, this.bit, left)
        unseen = ~problem.seen[this.next_view] * u64(bound == left)
        is_plain = this.next_view < problem.plain_views
        this.ends.back &= ~(unseen * u64(is_plain))
        this.ends.front &= ~(unseen * u64(not is_plain))
        this.next_view = (this.next_view + 1) * (this.next_view + 1 < len(problem.seen))
        stack.alive[u64(kept)] = index
        kept += (bound <= left) & (this.ends.back != 0) & (this.ends.front != 0)
    return kept


@inline
def _is_solved(problem: Problem, position: U8) -> bool:
    is_solved = True
    for piece in range(len(position)):
        short_loop()
        is_solved &= problem.colours[position[piece]] == problem.solved[piece]
    return is_solved


@inline
def _grow(problem: Problem, stack: Stack, depth: int, is_free: bool) -> int:
    """No solution is shorter than the bound, so a goal can only be where no move is left."""
    left, made = stack.trail.nodes[0, 0].left - depth - 1, u64(0)
    count = _list_tries(problem, stack, depth, is_free and problem.grows_back != 0 and depth > 0)
    is_in_reach = 0 < left <= problem.table.base + i64(top_code(problem.table.codes))
    for _ in range(len(problem.seen) * is_in_reach):
        count = _look_up(problem, stack, left, count)
    for index in stack.alive[:count]:
        this, node, position = stack.tries[index], stack.trail.nodes[depth + 1, made], stack.tried[index]
        node.parent, node.rule, node.history = this.parent, this.rule, this.history
        node.is_goal = left == 0 and _is_solved(problem, position)
        stack.ends[depth + 1, made] = this.ends
        for piece in range(len(position)):
            short_loop()
            stack.positions[depth + 1, made, piece] = position[piece]
        made += u64(left > 0 or node.is_goal != 0)
    stack.trail.levels[depth + 1].count = made
    return 1


@kernel
def deepen_in_group(problem: Problem, stack: Stack, tickets: Tickets) -> tuple[int, int, int]:
    return descend(_grow, problem, stack, tickets)
